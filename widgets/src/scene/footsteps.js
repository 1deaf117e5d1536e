// Plans where the feet of a body would have been, so that they step and do not slide. The plan is
// made from the whole recording, so a moment looks the same however the playhead got there.

import { between } from "./rotations.js";
import { add, distance, fromAngles, toWorld, wrapAngle, yawOf } from "./vectors.js";

/** @import { Pose } from "../playback/motion.js" */
/** @import { Transform } from "./skeleton.js" */
/** @typedef {Transform & {start: number}} Step When a foot leaves for a place, and that place. */

const [STEP_SECONDS, CHECK_SECONDS] = [0.36, 0.12];
/** A foot steps once it is this many metres or radians from where it would be at ease. */
const [STRAY, TWIST] = [0.15, 0.6];
/** A foot that is further than this from the body, as after a teleport, is pulled along. */
const LONGEST_REACH = 0.45;
const [HALF_STANCE, LIFT] = [0.1, 0.07];

/** The steps of one body's two feet. They are planned as far as they have been asked for. */
export class Footsteps {
  /** @type {Step[][]} */
  #steps = [[], []];
  #plannedTo = 0;
  #bodyAt;

  /** @param {(time: number) => Pose | null} bodyAt The pose of a point above the feet. */
  constructor(bodyAt) {
    this.#bodyAt = bodyAt;
  }

  /**
   * Return the left and the right sole at `time`, or null if the body's direction is unknown.
   * @param {number} time
   * @returns {Transform[] | null}
   */
  at(time) {
    while (this.#plannedTo <= time) this.#plan();
    const atEase = this.#atEase(time);
    return atEase && atEase.map((ideal, side) => this.#sole(this.#steps[side], time, ideal));
  }

  /**
   * Return where the soles would be if the body stood still at `time`.
   * @param {number} time
   */
  #atEase(time) {
    const body = this.#bodyAt(time);
    if (!body?.rotation) return null;
    const floor = {
      position: body.position.with(1, 0),
      rotation: fromAngles(yawOf(body.rotation)),
    };
    return [-1, 1].map((side) => ({
      ...floor,
      position: toWorld(floor, [side * HALF_STANCE, 0, 0]),
    }));
  }

  /** Start a step with the foot that needs one most, or else wait a little. */
  #plan() {
    const start = this.#plannedTo;
    const soon = this.#atEase(start + STEP_SECONDS / 2);
    const needs = this.#steps.map((steps, side) => {
      const [last, ideal] = [steps.at(-1), soon?.[side]];
      if (!ideal || !last) return ideal ? Infinity : 0;
      const twist = Math.abs(wrapAngle(yawOf(last.rotation) - yawOf(ideal.rotation)));
      return Math.hypot(distance(last.position, ideal.position) / STRAY, twist / TWIST);
    });
    const side = needs[1] > needs[0] ? 1 : 0;
    if (!soon || needs[side] < 1) return void (this.#plannedTo += CHECK_SECONDS);
    if (needs[side] === Infinity) return void this.#steps[side].push({ ...soon[side], start: -1 });
    // The foot lands where the body will be halfway through the other foot's step.
    const landing = this.#atEase(start + 1.5 * STEP_SECONDS) ?? soon;
    this.#steps[side].push({ ...landing[side], start });
    this.#plannedTo += STEP_SECONDS;
  }

  /**
   * @param {Step[]} steps
   * @param {number} time
   * @param {Transform} ideal
   * @returns {Transform}
   */
  #sole(steps, time, ideal) {
    if (!steps.length) return ideal;
    let [index, last] = [0, steps.length - 1];
    while (index < last) {
      const middle = (index + last + 1) >> 1;
      if (steps[middle].start <= time) index = middle;
      else last = middle - 1;
    }
    const [from, to] = [steps[Math.max(index - 1, 0)], steps[index]];
    const done = Math.min((time - to.start) / STEP_SECONDS, 1);
    const share = (1 - Math.cos(Math.PI * done)) / 2;
    const place = add(from.position, add(to.position, from.position, -1), share);
    const kept = Math.min(LONGEST_REACH / distance(place, ideal.position), 1);
    const lift = LIFT * Math.min(0.4 + distance(from.position, to.position), 1);
    return {
      position: add(ideal.position, add(place, ideal.position, -1), kept).with(
        1,
        lift * Math.sin(Math.PI * done),
      ),
      rotation: between(from.rotation, to.rotation, share),
    };
  }
}
