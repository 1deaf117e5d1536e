// Vectors as [x, y, z] and rotations as [x, y, z, w], for the parts that need no three.js.

/** @type {(a: number[], b: number[], times?: number) => number[]} */
export const add = (a, b, times = 1) => a.map((value, i) => value + b[i] * times);

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => Math.hypot(...add(a, b, -1));

/** @type {(a: number[], fallback?: number[]) => number[]} */
export const unit = (a, fallback = [0, -1, 0]) => {
  const length = Math.hypot(...a);
  return length > 1e-9 ? a.map((value) => value / length) : fallback;
};

/** @type {(a: number[], b: number[]) => number[]} */
const cross = ([ax, ay, az], [bx, by, bz]) => [
  ay * bz - az * by,
  az * bx - ax * bz,
  ax * by - ay * bx,
];

/** @type {(rotation: number[], vector: number[]) => number[]} */
export const rotate = (rotation, vector) => {
  const turned = cross(rotation, vector);
  return add(add(vector, turned, 2 * rotation[3]), cross(rotation, turned), 2);
};

/**
 * Only the turn about the vertical, as a rotation.
 * @type {(rotation: number[]) => number[]}
 */
export const level = ([, y, , w]) => unit([0, y, 0, w], [0, 0, 0, 1]);
