import { allowedStep } from "../scene/floor.js";
import { add, level, rotate } from "../scene/vectors.js";

/** @import { Headset } from "./headset.js" */
/** @import { Joint } from "../scene/skeleton.js" */

const [WALK, SNAP] = [1.3, Math.PI / 6];
const [PUSHED, LET_GO] = [0.7, 0.3];
const [THROW, GRAVITY, DOTS] = [7.5, 9.8, 14];

/**
 * The path of something thrown along a controller's aim, down to the floor.
 * @param {Joint} aim
 */
export function arcOf({ position, rotation }) {
  const speed = rotate(rotation, [0, 0, -THROW]);
  const flight =
    (speed[1] + Math.sqrt(speed[1] ** 2 + 2 * GRAVITY * Math.max(position[1], 0))) / GRAVITY;
  return Array.from({ length: DOTS }, (_, dot) => {
    const time = (flight * (dot + 1)) / DOTS;
    return add(add(position, speed, time), [0, (-GRAVITY * time ** 2) / 2, 0]);
  });
}

/** The left stick walks. The right one turns in steps, or is pushed to aim and let go to teleport. */
export class Moving {
  /** @type {(point: number[]) => boolean} */
  isFree = () => true;
  /** Whether the right stick is wanted for something else just now. */
  borrowed = () => false;
  /** @type {"rest" | "turned" | "aiming"} */
  #stick = "rest";
  /** @type {number[] | null} */
  #target = null;

  /** @param {Headset} headset */
  constructor(headset) {
    const { shapes, overlay } = (this.headset = headset);
    this.arc = shapes.group(overlay);
    for (let dot = 0; dot < DOTS; dot++)
      shapes.mark(this.arc, "ball", "#4f46d6", [0.025, 0.025, 0.025], [0, 0, 0]);
    this.spot = shapes.group(overlay);
    shapes.ring(this.spot, "#4f46d6", 0.2, 0.27, 0.9);
  }

  /**
   * @param {Joint} head As the headset reports it.
   * @param {number} seconds
   */
  update(head, seconds) {
    const { rig, left, right } = this.headset;
    const { position, rotation } = rig.inRoom(head);
    if (left.stick.some(Boolean)) {
      const step = [left.stick[0] * WALK * seconds, 0, -left.stick[1] * WALK * seconds];
      rig.position = add(
        rig.position,
        allowedStep(this.isFree, position, rotate(level(rotation), step)),
      );
    }
    const [across, ahead] = right.stick;
    if (Math.hypot(across, ahead) < LET_GO) {
      if (this.#target) {
        rig.stand(head, this.#target);
        this.headset.emit("jump", "teleported");
      }
      this.#stick = "rest";
    } else if (this.borrowed()) this.#stick = "turned";
    else if (this.#stick === "rest" && ahead > PUSHED) this.#stick = "aiming";
    else if (this.#stick === "rest" && Math.abs(across) > PUSHED) {
      this.#stick = "turned";
      rig.turn(head, -Math.sign(across) * SNAP);
      this.headset.emit("jump", "snap-turned");
    }
    this.#aim(this.#stick === "aiming" && right.local ? arcOf(rig.inRoom(right.local)) : []);
  }

  /** @param {number[][]} arc */
  #aim(arc) {
    const end = arc.at(-1);
    this.#target = end && this.isFree(end) ? end : null;
    [this.arc.visible, this.spot.visible] = [!!end, !!this.#target];
    arc.forEach((point, dot) => this.arc.children[dot].position.fromArray(point));
    if (end) this.spot.position.fromArray(end);
  }
}
