// Reads poses from three.js objects, and does the arithmetic of rotations without three.js.

/** @import { SceneObject } from "../body-language.js" */

/** @typedef {[x: number, y: number, z: number, w: number]} Rotation A quaternion. */
/** @typedef {[x: number, y: number, z: number, ...rotation: Rotation]} Pose */

/** @type {Pose} */
export const UNTRACKED = [NaN, NaN, NaN, NaN, NaN, NaN, NaN];
const HALF_RADIANS = Math.PI / 360;

/**
 * @param {SceneObject | null | undefined} object
 * @returns {Pose} Its pose in the world, or NaN if it is missing, or it or a parent is not visible.
 */
export function worldPose(object) {
  if (!object || !isVisible(object)) return UNTRACKED;
  object.updateWorldMatrix(true, false);
  const { elements } = object.matrixWorld;
  return [elements[12], elements[13], elements[14], ...worldRotation(object)];
}

/**
 * @param {SceneObject | null} object An object, or null for the world itself.
 * @returns {Rotation}
 */
export function worldRotation(object) {
  return object ? object.getWorldQuaternion(object.quaternion.clone()).toArray() : [0, 0, 0, 1];
}

/**
 * @param {Pose} pose
 * @returns {Pose} The pose after half a turn about its own Y axis.
 */
export function halfTurned([x, y, z, ...rotation]) {
  return [x, y, z, ...multiply(rotation, [0, 1, 0, 0])];
}

/**
 * @param {Rotation} a
 * @param {Rotation} b
 * @returns {Rotation} The rotation that applies `b` and then `a`.
 */
export function multiply([ax, ay, az, aw], [bx, by, bz, bw]) {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

/**
 * @param {Rotation} rotation
 * @returns {Rotation}
 */
export function inverse([x, y, z, w]) {
  return [-x, -y, -z, w];
}

/**
 * @param {number} yaw Degrees to the left of -Z.
 * @param {number} pitch Degrees upwards.
 * @returns {Rotation} The rotation of a head that looks that way.
 */
export function lookRotation(yaw, pitch) {
  const [y, x] = [yaw * HALF_RADIANS, pitch * HALF_RADIANS];
  return multiply([0, Math.sin(y), 0, Math.cos(y)], [Math.sin(x), 0, 0, Math.cos(x)]);
}

/**
 * @param {Pose} pose
 * @returns {number} Its heading, in degrees to the left of -Z.
 */
export function yawOf([, , , , y, , w]) {
  return Math.atan2(y, w) / HALF_RADIANS;
}

/**
 * @param {SceneObject | null} object
 * @returns {boolean}
 */
function isVisible(object) {
  return !object || (object.visible && isVisible(object.parent));
}
