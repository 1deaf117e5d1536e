// Vectors as [x, y, z] and rotations as [x, y, z, w], for the parts that need no three.js.

/** @type {(a: number[], b: number[], times?: number) => number[]} */
export const add = (a, b, times = 1) =>
  a.length === 3
    ? [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times]
    : a.map((value, i) => value + b[i] * times);

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
};

/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => {
  const offset = add(a, b, -1);
  return Math.sqrt(dot(offset, offset));
};

/** @type {(a: number[], fallback?: number[]) => number[]} */
export const unit = (a, fallback = [0, -1, 0]) => {
  const length = Math.sqrt(dot(a, a));
  return length > 1e-9 ? a.map((value) => value / length) : fallback;
};

/** @type {(rotation: number[], vector: number[]) => number[]} */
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
 * Only the turn about the vertical, as a rotation.
 * @type {(rotation: number[]) => number[]}
 */
export const level = ([, y, , w]) => unit([0, y, 0, w], [0, 0, 0, 1]);

/**
 * `b`, and then `a`.
 * @type {(a: number[], b: number[]) => number[]}
 */
export const multiply = ([ax, ay, az, aw], [bx, by, bz, bw]) => [
  aw * bx + ax * bw + ay * bz - az * by,
  aw * by - ax * bz + ay * bw + az * bx,
  aw * bz + ax * by - ay * bx + az * bw,
  aw * bw - ax * bx - ay * by - az * bz,
];

/** @type {(rotation: number[]) => number[]} */
export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

/**
 * In radians. Yaw 0 faces -Z and rises anticlockwise seen from above, and pitch rises upwards.
 * @type {(yaw: number, pitch?: number, roll?: number) => number[]}
 */
export const turn = (yaw, pitch = 0, roll = 0) => {
  const [y, p, r] = [yaw / 2, pitch / 2, roll / 2];
  const facing = multiply([0, Math.sin(y), 0, Math.cos(y)], [Math.sin(p), 0, 0, Math.cos(p)]);
  return multiply(facing, [0, 0, Math.sin(r), Math.cos(r)]);
};

/**
 * The yaw and pitch of a direction.
 * @type {(way: number[]) => [number, number]}
 */
export const anglesOf = ([x, y, z]) => [Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z))];

/** @type {(rotation: number[]) => number} */
export const yawOf = ([, y, , w]) => 2 * Math.atan2(y, w);

/** @type {(angle: number) => number} */
export const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * The point at `offset` in a pose's own axes.
 * @type {(pose: {position: number[], rotation: number[]}, offset: number[]) => number[]}
 */
export const from = ({ position, rotation }, offset) => add(position, rotate(rotation, offset));

/**
 * A point in a pose's own axes.
 * @type {(pose: {position: number[], rotation: number[]}, point: number[]) => number[]}
 */
export const within = ({ position, rotation }, point) =>
  rotate(inverse(rotation), add(point, position, -1));
