// Keeps a headset's panels in view as the head moves.

import { add, distance, fromAngles, toWorld, wrapAngle, yawOf } from "../scene/vectors.js";
import { facing } from "./panel.js";

/** @import { Headset } from "./headset.js" */

const [EASING, SETTLED, STRAYED] = [4, 0.04, 0.3];

/**
 * Keeps panels in front of the wearer by following the head with a delay. Fixing them to the head
 * would cause motion sickness.
 */
export class HeadFollower {
  #yaw = 0;
  /** @type {number[] | null} */
  #position = null;
  #catchingUp = false;

  /**
   * @param {Headset} headset
   * @param {number} slack How far the head may turn before the panels follow, in radians.
   */
  constructor(headset, slack) {
    this.headset = headset;
    this.slack = slack;
  }

  /** Put the panels straight ahead of the wearer at the next update. */
  reset() {
    this.#position = null;
  }

  /**
   * Move towards the head's pose, given the time since the last frame.
   * @param {number} seconds
   */
  update(seconds) {
    const { position, rotation } = this.headset.local;
    if (!this.#position) [this.#position, this.#yaw] = [position, yawOf(rotation)];
    const [off, away] = [
      wrapAngle(yawOf(rotation) - this.#yaw),
      distance(position, this.#position),
    ];
    this.#catchingUp = this.#catchingUp
      ? Math.abs(off) + away > SETTLED
      : Math.abs(off) > this.slack || away > STRAYED;
    if (!this.#catchingUp) return;
    const share = 1 - Math.exp(-EASING * seconds);
    this.#yaw += share * off;
    this.#position = add(this.#position, add(position, this.#position, -1), share);
  }

  /**
   * Return the pose in the room of a panel that faces the wearer, raised by `lift` metres.
   * @param {number[]} offset The panel's position relative to the head, in metres, with -Z ahead.
   */
  at(offset, lift = 0) {
    const position = this.#position ?? this.headset.local.position;
    const eye = this.headset.rig.inRoom({ position, rotation: fromAngles(this.#yaw) });
    return facing(toWorld(eye, offset), eye.position, lift);
  }
}
