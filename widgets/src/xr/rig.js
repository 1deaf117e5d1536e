import { add, from, multiply, rotate, turn, yawOf } from "../scene/vectors.js";

/** @import { Joint } from "../scene/skeleton.js" */

/**
 * The pose of the headset's tracking space in the room. Walking, turning and teleporting move it.
 */
export class Rig {
  position = [0, 0, 0];
  rotation = [0, 0, 0, 1];

  /**
   * Convert a pose from the headset's tracking space to the room's axes.
   * @param {Joint} pose
   * @returns {Joint}
   */
  inRoom({ position, rotation }) {
    return { position: from(this, position), rotation: multiply(this.rotation, rotation) };
  }

  /**
   * Move the rig so that the head is above `point` and, if `yaw` is given, faces that way.
   * @param {Joint} head The head's pose in the headset's tracking space.
   * @param {number[]} point
   * @param {number} [yaw]
   */
  stand(head, point, yaw) {
    if (yaw !== undefined) this.rotation = turn(yaw - yawOf(head.rotation));
    const [x, , z] = add(point, rotate(this.rotation, head.position), -1);
    this.position = [x, 0, z];
  }

  /**
   * Turn the rig by `angle` radians about the head, which stays where it is.
   * @param {Joint} head
   * @param {number} angle
   */
  turn(head, angle) {
    const { position, rotation } = this.inRoom(head);
    this.stand(head, position, yawOf(rotation) + angle);
  }
}
