// The movements that the Avatar tab shows, as a headset and two controllers would track them.

import { Footsteps } from "../../../scene/footsteps.js";
import { EYE_HEIGHT, skeletonOf } from "../../../scene/skeleton.js";
import { fromAngles, multiply, toWorld } from "../../../scene/vectors.js";

/** @import { Transform } from "../../../scene/skeleton.js" */
/** @typedef {(time: number) => Record<string, Transform>} Movement The tracked parts at a time. */

/** Each movement but the walk repeats after this many seconds. */
const PERIOD = 4;
const [WALK_RADIUS, WALK_SPEED] = [0.55, 0.7];

/** @type {(time: number) => number} It rises from 0 to 1 and falls again. */
const swell = (time) => (1 - Math.cos((2 * Math.PI * time) / PERIOD)) / 2;

/** @type {(position: number[], yaw: number, pitch?: number, roll?: number) => Transform} */
const part = (position, yaw, pitch, roll) => ({ position, rotation: fromAngles(yaw, pitch, roll) });

/** @type {Record<string, Movement>} */
const MOVEMENTS = {
  Reach(time) {
    const [up, out] = [swell(time), swell(time + PERIOD / 2)];
    const raised = [0.26 + 0.14 * up, 0.92 + 0.85 * up, -0.1 - 0.3 * Math.sin(0.8 * Math.PI * up)];
    return {
      head: part([0, EYE_HEIGHT, 0], 0.3 * (out - up), 0.2 * up - 0.1),
      right_hand: part(raised, 0, 2.4 * up - 1.1, 1.2 * (up - 1)),
      left_hand: part([-0.25, 1.05 + 0.2 * out, -0.22 - 0.26 * out], 0, 0, 1.2 + 1.2 * out),
    };
  },
  Stand: (time) => ({ head: part([0, EYE_HEIGHT, 0], 0.9 * swell(time) - 0.45) }),
  Walk(time) {
    const yaw = (time * WALK_SPEED) / WALK_RADIUS;
    const position = toWorld(part([0, EYE_HEIGHT - 0.02, 0], yaw), [WALK_RADIUS, 0, 0]);
    return { head: part(position, yaw) };
  },
  Crouch(time) {
    const low = swell(time);
    const head = part([0, EYE_HEIGHT - 0.6 * low, -0.1 * low], 0, -0.4 * low);
    const position = [0.22, 0.92 - 0.45 * low, -0.1 - 0.3 * low];
    const rotation = multiply(fromAngles(0, 0.5 * low - 1.2), fromAngles(0, 0, -1.2));
    return { head, right_hand: { position, rotation } };
  },
};
/** The names of the movements. */
export const MOVEMENT_NAMES = Object.keys(MOVEMENTS);

/**
 * Return a function that gives the skeleton of one of the movements at a time.
 * @param {string} name
 */
export function movementNamed(name) {
  const movement = MOVEMENTS[name];
  const footsteps = new Footsteps((time) => movement(time).head);
  /** @param {number} time */
  return (time) => {
    const [parts, steps] = [movement(time), footsteps.at(time)];
    return skeletonOf((one) => parts[one] ?? null, { eyeHeight: EYE_HEIGHT, steps });
  };
}
