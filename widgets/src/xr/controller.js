/** @import { Joint } from "../scene/skeleton.js" */

// Places in WebXR's standard gamepad. "lower" is X or A, and "upper" is Y or B.
const BUTTONS = { trigger: 0, grip: 1, lower: 4, upper: 5 };
const DEAD_ZONE = 0.15;

/** @typedef {keyof typeof BUTTONS} Key */

/**
 * @param {XRRigidTransform} transform
 * @returns {Joint}
 */
export function poseOf({ position: p, orientation: q }) {
  return { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w] };
}

/** One hand's controller, read once a frame. */
export class Controller {
  /** @type {Joint | null} Its aim, in the headset's own space. */
  local = null;
  /** @type {Joint | null} The same in the room. */
  pose = null;
  /** False while the headset only guesses where it is, unless it has never done better. */
  tracked = false;
  #measures = false;
  trigger = 0;
  grip = 0;
  /** Right and forward. */
  stick = [0, 0];
  /** @type {Gamepad | undefined} */
  #pad;
  /** @type {boolean[]} */
  #before = [];
  /** @type {boolean[]} */
  #now = [];

  /** @param {XRHandedness} side */
  constructor(side) {
    this.side = side;
  }

  /**
   * @param {XRFrame} frame
   * @param {XRReferenceSpace} space
   */
  read(frame, space) {
    const source = [...frame.session.inputSources].find((s) => s.handedness === this.side);
    const found = source && frame.getPose(source.targetRaySpace, space);
    this.local = found ? poseOf(found.transform) : null;
    this.#measures ||= !!found && !found.emulatedPosition;
    this.tracked = !!found && !(this.#measures && found.emulatedPosition);
    const { buttons = [], axes = [] } = (this.#pad = source?.gamepad) ?? {};
    [this.#before, this.#now] = [this.#now, Array.from(buttons, (button) => !!button?.pressed)];
    this.trigger = buttons[BUTTONS.trigger]?.value ?? 0;
    this.grip = buttons[BUTTONS.grip]?.value ?? 0;
    this.stick = [axes[2] ?? 0, -(axes[3] ?? 0)].map((v) => (Math.abs(v) > DEAD_ZONE ? v : 0));
  }

  /** @param {Key} key */
  holds(key) {
    return !!this.#now[BUTTONS[key]];
  }

  /**
   * Whether it went down in this frame.
   * @param {Key} key
   */
  pressed(key) {
    return this.holds(key) && !this.#before[BUTTONS[key]];
  }

  tick(strength = 0.6, milliseconds = 40) {
    Promise.resolve(this.#pad?.hapticActuators?.[0]?.pulse(strength, milliseconds)).catch(() => {});
  }
}
