// Arithmetic on plain arrays: vectors are [x, y, z] and rotations are quaternions [x, y, z, w].
// Angles are in radians, +Y is up and -Z is forward.

/** One degree, in radians. */
export const DEGREE = Math.PI / 180;

/**
 * Return `a + b * times`. Three elements are the usual case, and are written out for speed.
 * @type {(a: number[], b: number[], times?: number) => number[]}
 */
export const add = (a, b, times = 1) =>
  a.length === 3
    ? [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times]
    : a.map((value, i) => value + b[i] * times);

/**
 * Return the dot product of two vectors.
 * @type {(a: number[], b: number[]) => number}
 */
export const dot = (a, b) => {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
};

/**
 * Return the cross product of two vectors.
 * @type {(a: number[], b: number[]) => number[]}
 */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/**
 * Return the distance between two points.
 * @type {(a: number[], b: number[]) => number}
 */
export const distance = (a, b) => {
  const offset = add(a, b, -1);
  return Math.sqrt(dot(offset, offset));
};

/**
 * Return a vector scaled to length 1, or `fallback` if it has no length.
 * @type {(a: number[], fallback?: number[]) => number[]}
 */
export const unit = (a, fallback = [0, -1, 0]) => {
  const length = Math.sqrt(dot(a, a));
  return length > 1e-9 ? a.map((value) => value / length) : fallback;
};

/**
 * Return a vector rotated by a quaternion.
 * @type {(rotation: number[], vector: number[]) => number[]}
 */
export const rotate = (q, v) => {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
};

/**
 * Return only the part of a rotation that is about the vertical.
 * @type {(rotation: number[]) => number[]}
 */
export const yawOnly = (rotation) => fromAngles(yawOf(rotation));

/**
 * Return the rotation that applies `b` and then `a`.
 * @type {(a: number[], b: number[]) => number[]}
 */
export const multiply = ([ax, ay, az, aw], [bx, by, bz, bw]) => [
  aw * bx + ax * bw + ay * bz - az * by,
  aw * by - ax * bz + ay * bw + az * bx,
  aw * bz + ax * by - ay * bx + az * bw,
  aw * bw - ax * bx - ay * by - az * bz,
];

/**
 * Return the rotation that undoes a rotation.
 * @type {(rotation: number[]) => number[]}
 */
export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

/**
 * Return the smallest rotation that turns one unit vector into another.
 * @type {(from: number[], to: number[]) => number[]}
 */
export const turnBetween = (from, to) => {
  const w = 1 + dot(from, to);
  // Between opposite vectors, half a turn about any axis across them will do.
  const axis = cross(from, w > 1e-9 ? to : Math.abs(from[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]);
  const length = Math.sqrt(dot(axis, axis) + w * w);
  return [axis[0] / length, axis[1] / length, axis[2] / length, w / length];
};

/**
 * Return the rotation with this yaw, pitch and roll. Yaw 0 faces -Z and increases anticlockwise as
 * seen from above. Pitch increases upwards.
 * @type {(yaw: number, pitch?: number, roll?: number) => number[]}
 */
export const fromAngles = (yaw, pitch = 0, roll = 0) => {
  const [y, p, r] = [yaw / 2, pitch / 2, roll / 2];
  const facing = multiply([0, Math.sin(y), 0, Math.cos(y)], [Math.sin(p), 0, 0, Math.cos(p)]);
  return multiply(facing, [0, 0, Math.sin(r), Math.cos(r)]);
};

/**
 * Return the yaw and pitch of a direction.
 * @type {(direction: number[]) => [number, number]}
 */
export const anglesOf = ([x, y, z]) => [Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z))];

/**
 * Return a rotation's angle about the vertical, between -2π and 2π.
 * @type {(rotation: number[]) => number}
 */
export const yawOf = ([, y, , w]) => 2 * Math.atan2(y, w);

/**
 * Return the same angle between -π and π.
 * @type {(angle: number) => number}
 */
export const wrapAngle = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

/**
 * Return `value` limited to a range.
 * @type {(value: number, least: number, most: number) => number}
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Convert a point from a pose's own axes to the world's.
 * @type {(pose: {position: number[], rotation: number[]}, offset: number[]) => number[]}
 */
export const toWorld = ({ position, rotation }, offset) => add(position, rotate(rotation, offset));

/**
 * Convert a point from the world's axes to a pose's own.
 * @type {(pose: {position: number[], rotation: number[]}, point: number[]) => number[]}
 */
export const toLocal = ({ position, rotation }, point) =>
  rotate(inverse(rotation), add(point, position, -1));
