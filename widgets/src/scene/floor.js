// Where in a room one can stand, and where a dropped thing lands.

import { add, turn, within } from "./vectors.js";

/** @typedef {{kind: string, position: number[], size: number[], turn: number}} Piece */
/** @typedef {{size: number[], furniture: Piece[]}} Plan */

const BODY = 0.18;
const NO_OBSTACLE = ["rug", "picture", "window"];
/** @type {Record<string, number>} The share of its height at which a piece holds things. */
const TOPS = { table: 1, counter: 1, box: 1, rug: 1, chair: 0.535, sofa: 0.52 };
const LIFTED = 0.35;

/** @type {(piece: Piece, point: number[], margin: number) => boolean} */
function covers({ position, size, turn: degrees }, point, margin) {
  const [x, , z] = within({ position, rotation: turn((degrees * Math.PI) / 180) }, point);
  return Math.abs(x) < size[0] / 2 + margin && Math.abs(z) < size[2] / 2 + margin;
}

/**
 * @param {Plan | null} room With none, anywhere will do.
 * @param {number[]} point
 */
export function isFree(room, point) {
  if (!room) return true;
  if ([0, 2].some((axis) => Math.abs(point[axis]) > room.size[axis] / 2 - BODY)) return false;
  return !room.furniture.some((p) => !NO_OBSTACLE.includes(p.kind) && covers(p, point, BODY));
}

/**
 * As much of a step as can be taken, sliding along what is in the way. Someone who has leaned into
 * a table is free to step out of it.
 * @param {(point: number[]) => boolean} free
 * @param {number[]} start
 * @param {number[]} step
 */
export function allowedStep(free, start, [x, , z]) {
  const tries = [
    [x, 0, z],
    [x, 0, 0],
    [0, 0, z],
  ];
  return tries.find((step) => !free(start) || free(add(start, step))) ?? [0, 0, 0];
}

/**
 * The height that a thing comes to rest on. One let go a little inside a table goes on top of it.
 * @param {Plan} room
 * @param {number[]} point
 */
export function surfaceUnder(room, point) {
  const tops = room.furniture
    .filter((piece) => piece.kind in TOPS && covers(piece, point, 0))
    .map(({ kind, position, size }) => position[1] + TOPS[kind] * size[1]);
  return Math.max(0, ...tops.filter((top) => top < point[1] + LIFTED));
}
