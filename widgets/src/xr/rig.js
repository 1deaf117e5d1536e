import { add, from, multiply, rotate, turn, yawOf } from "../scene/vectors.js";

/** @import { Joint } from "../scene/skeleton.js" */

/** Where the headset's own floor lies in the room. Walking, turning and teleporting move it. */
export class Rig {
  position = [0, 0, 0];
  rotation = [0, 0, 0, 1];

  /**
   * @param {Joint} pose As the headset reports it.
   * @returns {Joint}
   */
  inRoom({ position, rotation }) {
    return { position: from(this, position), rotation: multiply(this.rotation, rotation) };
  }

  /**
   * Puts the head over `point`, and with a `yaw` faces it that way.
   * @param {Joint} head As the headset reports it.
   * @param {number[]} point
   * @param {number} [yaw]
   */
  stand(head, point, yaw) {
    if (yaw !== undefined) this.rotation = turn(yaw - yawOf(head.rotation));
    const [x, , z] = add(point, rotate(this.rotation, head.position), -1);
    this.position = [x, 0, z];
  }

  /**
   * Turns about the head, which stays where it is.
   * @param {Joint} head
   * @param {number} angle
   */
  turn(head, angle) {
    const { position, rotation } = this.inRoom(head);
    this.stand(head, position, yawOf(rotation) + angle);
  }
}
