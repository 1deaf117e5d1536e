// A participant at a desk: the keys walk, the mouse looks, and a hand appears to carry props.

import { allowedStep } from "../../scene/floor.js";
import { add, clamp, distance, fromAngles, rotate, toLocal, toWorld } from "../../scene/vectors.js";

/** @import { MovingProp } from "./props.js" */
/** @import { ScenarioScene } from "./scenario-scene.js" */
/** @import { Body } from "./study-run.js" */

/** The mouse and keyboard as a device, with the instructions that the participant is shown. */
export const AT_A_DESK = {
  name: "mouse and keyboard",
  controls:
    "Walk with W A S D or the arrow keys. Drag to look around, or press R and F to look up and down. Press E to pick up or put down what is in the middle of the view. Press Esc to end the current part of the scenario early.",
};

// In metres, metres per second, radians per second, and radians per pixel.
const [EYE_HEIGHT, WALK_SPEED, TURN_SPEED, LOOK_SPEED] = [1.65, 1.3, 1.8, 0.004];
// In radians per second, and radians.
const [TILT_SPEED, MAX_PITCH] = [0.8, 1.4];
const [REACH_METRES, AIM_RADIANS, REACH_SECONDS] = [1.8, 0.22, 0.3];
// Where the hand starts, and where it carries a prop, in the head's axes.
const RESTING = [0.22, -0.55, -0.15];
const CARRYING = [0.14, -0.2, -0.6];
/**
 * Each key's movement: to the right, backwards, anticlockwise, and the head upwards.
 * @type {Record<string, number[]>}
 */
const MOVES = {
  KeyW: [0, -1, 0],
  ArrowUp: [0, -1, 0],
  KeyS: [0, 1, 0],
  ArrowDown: [0, 1, 0],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  ArrowLeft: [0, 0, 1],
  ArrowRight: [0, 0, -1],
  KeyR: [0, 0, 0, 1],
  KeyF: [0, 0, 0, -1],
};

/** Turns the mouse and keys into the poses of a head and a right hand. */
export class FirstPerson {
  position = [0, EYE_HEIGHT, 0];
  /** @type {Set<string>} The codes of the movement keys that are down. */
  keys = new Set();
  #yaw = 0;
  #pitch = 0;
  #speed = [0, 0, 0];
  #grasped = [0, 0, 0];
  /**
   * The prop in the hand, and the seconds since it was reached for.
   * @type {{prop: MovingProp, age: number} | null}
   */
  #taking = null;

  /** The head's pose in the room. */
  get head() {
    return { position: this.position, rotation: fromAngles(this.#yaw, this.#pitch) };
  }

  /**
   * Stand at a scene's entrance, with empty hands.
   * @param {ScenarioScene} scene
   */
  enter({ entrance, yaw }) {
    this.position = [entrance[0], EYE_HEIGHT, entrance[2]];
    [this.#yaw, this.#pitch, this.#speed, this.#taking] = [yaw, -0.12, [0, 0, 0], null];
  }

  /**
   * Return whether the key with this code moves the participant.
   * @param {string} code
   */
  static isMovementKey(code) {
    return Object.hasOwn(MOVES, code);
  }

  /**
   * Turn the head by a movement of the mouse.
   * @param {number} right In pixels.
   * @param {number} down
   */
  look(right, down) {
    this.#yaw -= LOOK_SPEED * right;
    this.#pitch = clamp(this.#pitch - LOOK_SPEED * down, -MAX_PITCH, MAX_PITCH);
  }

  /**
   * Return the text that says what the E key would do now, or "" if it would do nothing.
   * @param {ScenarioScene} scene
   */
  hint(scene) {
    const prop = this.#taking?.prop ?? this.#inSight(scene);
    return prop ? `E: ${this.#taking ? "put down" : "pick up"} the ${prop.name}` : "";
  }

  /**
   * Put down the prop in the hand, or pick up the one in the middle of the view.
   * @param {ScenarioScene} scene
   */
  toggleGrab(scene) {
    const prop = this.#taking ? null : this.#inSight(scene);
    this.#taking = prop ? { prop, age: 0 } : null;
  }

  /**
   * Move for `seconds` as the keys say, and return the body's new poses.
   * @param {ScenarioScene} scene
   * @param {number} seconds
   * @returns {Body}
   */
  step(scene, seconds) {
    const moves = [...this.keys].map((key) => MOVES[key]);
    const [right, back, turning] = moves.reduce((sum, move) => add(sum, move), [0, 0, 0]);
    const pace = WALK_SPEED / Math.max(Math.hypot(right, back), 1);
    const wanted = [right * pace, TURN_SPEED * turning, back * pace];
    this.#speed = add(this.#speed, add(wanted, this.#speed, -1), 1 - Math.exp(-10 * seconds));
    this.#yaw += this.#speed[1] * seconds;
    const tilt = moves.reduce((sum, [, , , up = 0]) => sum + up, 0);
    this.#pitch = clamp(this.#pitch + TILT_SPEED * tilt * seconds, -MAX_PITCH, MAX_PITCH);
    const step = rotate(fromAngles(this.#yaw), add([0, 0, 0], this.#speed, seconds));
    this.position = add(this.position, allowedStep(scene.isFree, this.position, step));
    const none = { pose: null, trigger: 0, grip: 0 };
    return { head: this.head, eye: this.position, hands: [none, this.#hand(seconds) ?? none] };
  }

  /**
   * Advance the hand, which reaches for a prop, closes on it and brings it in front of the eyes.
   * Return null if no prop is being taken.
   * @param {number} seconds
   */
  #hand(seconds) {
    if (!this.#taking) return null;
    const { head } = this;
    const { prop, age } = this.#taking;
    const reaching = age < REACH_SECONDS;
    this.#taking.age = reaching ? Math.min(age + seconds, REACH_SECONDS) : age + seconds;
    const share = Math.min(this.#taking.age / REACH_SECONDS - (reaching ? 0 : 1), 1);
    const [start, end] = reaching
      ? [toWorld(head, RESTING), add(prop.pose.position, [0, prop.size[1] / 2, 0])]
      : [this.#grasped, toWorld(head, CARRYING)];
    const position = add(start, add(end, start, -1), share);
    if (reaching) this.#grasped = position;
    const trigger = this.#taking.age >= REACH_SECONDS ? 1 : 0;
    return { pose: { position, rotation: fromAngles(this.#yaw) }, trigger, grip: 0 };
  }

  /**
   * Return the prop within reach that is nearest the middle of the view, if there is one.
   * @param {ScenarioScene} scene
   */
  #inSight({ props }) {
    const { head } = this;
    /** @param {MovingProp} prop */
    const angleTo = ({ pose }) => {
      const [x, y, z] = toLocal(head, pose.position);
      return Math.atan2(Math.hypot(x, y), -z);
    };
    const near = props.all.filter(
      (t) => distance(t.pose.position, head.position) < REACH_METRES && angleTo(t) < AIM_RADIANS,
    );
    return near.sort((a, b) => angleTo(a) - angleTo(b))[0];
  }
}
