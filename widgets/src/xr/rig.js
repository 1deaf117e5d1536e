// Places a headset's wearer in the room.

import { add, fromAngles, multiply, rotate, toWorld, yawOf } from "../scene/vectors.js";

/** @import { Transform } from "../scene/skeleton.js" */

/**
 * The pose of the headset's tracking space in the room. Walking, turning and teleporting move it.
 */
export class Rig {
  position = [0, 0, 0];
  rotation = [0, 0, 0, 1];

  /**
   * Convert a pose from the headset's tracking space to the room's axes.
   * @param {Transform} pose
   * @returns {Transform}
   */
  inRoom({ position, rotation }) {
    return { position: toWorld(this, position), rotation: multiply(this.rotation, rotation) };
  }

  /**
   * Move the rig so that the head is above `point` and, if `yaw` is given, faces that way.
   * @param {Transform} head The head's pose in the headset's tracking space.
   * @param {number[]} point
   * @param {number} [yaw]
   */
  stand(head, point, yaw) {
    if (yaw !== undefined) this.rotation = fromAngles(yaw - yawOf(head.rotation));
    const [x, , z] = add(point, rotate(this.rotation, head.position), -1);
    this.position = [x, 0, z];
  }

  /**
   * Turn the rig by `angle` radians about the head, which stays where it is.
   * @param {Transform} head
   * @param {number} angle
   */
  turn(head, angle) {
    const { position, rotation } = this.inRoom(head);
    this.stand(head, position, yawOf(rotation) + angle);
  }
}
