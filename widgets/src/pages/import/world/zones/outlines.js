// The geometry of drawing a zone: where a ray meets the floor, and what an outline encloses.

/** A point further than this many metres away is too near the horizon to have been meant. */
const FURTHEST = 500;

/**
 * Return the x and z, to the centimetre, at which a ray reaches a height, or null if it does not.
 * @param {number[]} start
 * @param {number[]} direction
 * @param {number} height
 */
export function pointAtHeight(start, direction, height) {
  const reach = (height - start[1]) / direction[1];
  if (!(reach > 0 && reach < FURTHEST)) return null;
  return [0, 2].map((axis) => Math.round(100 * (start[axis] + reach * direction[axis])) / 100);
}

/**
 * Return the corners of the rectangle that has these two opposite corners.
 * @param {number[]} first
 * @param {number[]} last
 */
export function rectangleBetween(first, last) {
  return [first, [last[0], first[1]], last, [first[0], last[1]]];
}

/**
 * Return whether a point is inside an outline.
 * @param {number[][]} outline
 * @param {number[]} point
 */
export function encloses(outline, [x, y]) {
  const crossed = outline.filter((from, n) => {
    const to = outline[(n + 1) % outline.length];
    const share = (y - from[1]) / (to[1] - from[1]);
    return from[1] > y !== to[1] > y && from[0] + share * (to[0] - from[0]) > x;
  });
  return crossed.length % 2 === 1;
}

/**
 * Return `name`, or that with the first number which makes it differ from all those `taken`.
 * @param {string} name
 * @param {string[]} taken
 */
export function freeName(name, taken) {
  const used = new Set(taken.map((other) => other.toLowerCase()));
  let free = name;
  for (let number = 2; used.has(free.toLowerCase()); number++) free = `${name} ${number}`;
  return free;
}
