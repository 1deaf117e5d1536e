// The arithmetic of turning and scaling a level about a point, so that the point stays put.

import { add, DEGREE, fromAngles, rotate } from "../../../scene/vectors.js";

/** @typedef {{scale: number, turn: number, move: number[]}} Placing The numbers of Python's `Placement`. */

/**
 * Return the placing after a change that keeps the level's point at `pivot` where it is.
 * @param {Placing} placing
 * @param {number[]} pivot In the recordings' coordinates.
 * @param {{turn?: number, scale?: number}} wanted
 * @returns {Placing}
 */
export function aboutPivot(placing, pivot, { turn = placing.turn, scale = placing.scale }) {
  const arm = rotate(fromAngles((turn - placing.turn) * DEGREE), add(placing.move, pivot, -1));
  const move = add(pivot, arm, scale / placing.scale);
  return { scale, turn: turn - 360 * Math.ceil(turn / 360 - 0.5), move: inMillimetres(move) };
}

/**
 * Return a point rounded to whole millimetres.
 * @param {number[]} point
 */
export function inMillimetres(point) {
  return point.map((metres) => Math.round(1000 * metres) / 1000 + 0);
}
