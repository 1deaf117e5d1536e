// Works out where in a room a person can stand, and where a dropped object lands.

import { add, DEGREE, fromAngles, toLocal } from "./vectors.js";

/** @import { Furniture, Room } from "../kernel/messages.js" */

/** The distance that a person keeps from walls and furniture, in metres. */
const BODY_RADIUS = 0.18;
const NO_OBSTACLE = ["rug", "picture", "window"];
/** @type {Record<string, number>} The height of each kind's surface, as a share of its own. */
const TOPS = { table: 1, counter: 1, box: 1, rug: 1, chair: 0.535, sofa: 0.52 };
/** How far below a surface an object may be released and still land on it, in metres. */
const SNAP_HEIGHT = 0.35;

/**
 * Return whether a point is over a piece of furniture, or within `margin` metres of that.
 * @type {(piece: Furniture, point: number[], margin: number) => boolean}
 */
function covers({ position, size, turn: degrees }, point, margin) {
  const [x, , z] = toLocal({ position, rotation: fromAngles(degrees * DEGREE) }, point);
  return Math.abs(x) < size[0] / 2 + margin && Math.abs(z) < size[2] / 2 + margin;
}

/**
 * Return whether a person can stand at a point, clear of the walls and the furniture.
 * @param {Room | null} room Without a room, every point is free.
 * @param {number[]} point
 */
export function isFree(room, point) {
  if (!room) return true;
  if ([0, 2].some((axis) => Math.abs(point[axis]) > room.size[axis] / 2 - BODY_RADIUS))
    return false;
  return !room.furniture.some(
    (p) => !NO_OBSTACLE.includes(p.kind) && covers(p, point, BODY_RADIUS),
  );
}

/**
 * Return the part of a step that can be taken, sliding along any obstacle. A person who is already
 * inside an obstacle, having leaned over a table, may always step.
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
 * Return the height at which an object released at `point` comes to rest, in metres. An object
 * released a little inside a table lands on top of it.
 * @param {Room} room
 * @param {number[]} point
 */
export function surfaceUnder(room, point) {
  const tops = room.furniture
    .filter((piece) => piece.kind in TOPS && covers(piece, point, 0))
    .map(({ kind, position, size }) => position[1] + TOPS[kind] * size[1]);
  return Math.max(0, ...tops.filter((top) => top < point[1] + SNAP_HEIGHT));
}
