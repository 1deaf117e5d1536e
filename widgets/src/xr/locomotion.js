// Moves the wearer through the room with the controllers' sticks.

import { allowedStep } from "../scene/floor.js";
import { add, rotate, yawOnly } from "../scene/vectors.js";

/** @import { Headset } from "./headset.js" */
/** @import { Transform } from "../scene/skeleton.js" */

const [WALK_SPEED, SNAP_ANGLE] = [1.3, Math.PI / 6];
const [PUSHED, RELEASED] = [0.7, 0.3];
const [THROW_SPEED, GRAVITY, DOTS] = [7.5, 9.8, 14];

/**
 * Return points on the teleport arc, which is the path of an object thrown along the controller's
 * ray until it reaches the floor.
 * @param {Transform} aim
 */
function teleportArc({ position, rotation }) {
  const speed = rotate(rotation, [0, 0, -THROW_SPEED]);
  const flight =
    (speed[1] + Math.sqrt(speed[1] ** 2 + 2 * GRAVITY * Math.max(position[1], 0))) / GRAVITY;
  return Array.from({ length: DOTS }, (_, dot) => {
    const time = (flight * (dot + 1)) / DOTS;
    return add(add(position, speed, time), [0, (-GRAVITY * time ** 2) / 2, 0]);
  });
}

/**
 * Walks with the left stick. The right stick turns in steps, or teleports when it is pushed forward
 * to aim and then released.
 */
export class Locomotion {
  /**
   * Return whether the wearer may stand at a point. The page sets this.
   * @type {(point: number[]) => boolean}
   */
  isFree = () => true;
  /** Return whether the page is using the right stick for something else. The page sets this. */
  isStickReserved = () => false;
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
   * Apply the sticks for one frame of this many seconds.
   * @param {Transform} head The head's pose in the headset's tracking space.
   * @param {number} seconds
   */
  update(head, seconds) {
    const { rig, left, right } = this.headset;
    const { position, rotation } = rig.inRoom(head);
    if (left.stick.some(Boolean)) {
      const step = [left.stick[0], 0, -left.stick[1]].map((push) => push * WALK_SPEED * seconds);
      const allowed = allowedStep(this.isFree, position, rotate(yawOnly(rotation), step));
      rig.position = add(rig.position, allowed);
    }
    const [across, ahead] = right.stick;
    if (Math.hypot(across, ahead) < RELEASED) {
      if (this.#target) {
        rig.stand(head, this.#target);
        this.headset.emit("jump", "teleported");
      }
      this.#stick = "rest";
    } else if (this.isStickReserved()) this.#stick = "turned";
    else if (this.#stick === "rest" && ahead > PUSHED) this.#stick = "aiming";
    else if (this.#stick === "rest" && Math.abs(across) > PUSHED) {
      this.#stick = "turned";
      rig.turn(head, -Math.sign(across) * SNAP_ANGLE);
      this.headset.emit("jump", "snap-turned");
    }
    this.#aim(this.#stick === "aiming" && right.local ? teleportArc(rig.inRoom(right.local)) : []);
  }

  /**
   * Draw the teleport arc, and remember its end as the target if the wearer can stand there.
   * @param {number[][]} arc
   */
  #aim(arc) {
    const end = arc.at(-1);
    this.#target = end && this.isFree(end) ? end : null;
    [this.arc.visible, this.spot.visible] = [!!end, !!this.#target];
    arc.forEach((point, dot) => this.arc.children[dot].position.fromArray(point));
    if (end) this.spot.position.fromArray(end);
  }
}
