// Builds and blends the rotations of bones. They are quaternions [x, y, z, w], as in vectors.js.

import { add, cross, dot, multiply, rotate, turnBetween, unit } from "./vectors.js";

/** The rotation that changes nothing. */
export const UNTURNED = [0, 0, 0, 1];

/**
 * Return the rotation by `angle` radians about a unit vector.
 * @type {(axis: number[], angle: number) => number[]}
 */
export const aboutAxis = ([x, y, z], angle) => {
  const sine = Math.sin(angle / 2);
  return [x * sine, y * sine, z * sine, Math.cos(angle / 2)];
};

/**
 * Return the rotation that is `share` of the shorter way from `a` to `b`.
 * @type {(a: number[], b: number[], share: number) => number[]}
 */
export const between = (a, b, share) => {
  const towards = dot(a, b) < 0 ? -share : share;
  return unit(
    a.map((value, i) => value * (1 - share) + b[i] * towards),
    a,
  );
};

/**
 * Return the part of `vector` that is at right angles to the unit vector `axis`.
 * @type {(vector: number[], axis: number[]) => number[]}
 */
export const across = (vector, axis) => add(vector, axis, -dot(vector, axis));

/**
 * Return the rotation that turns -Z to the unit vector `along`, and +Y as near as it can to `up`.
 * @type {(along: number[], up: number[]) => number[]}
 */
export const pointing = (along, up) => {
  const swing = turnBetween([0, 0, -1], along);
  const top = rotate(swing, [0, 1, 0]);
  const roll = Math.atan2(dot(cross(top, up), along), dot(top, up));
  return multiply(aboutAxis(along, roll), swing);
};
