// Turns pose definitions into an animated skeleton. Each class of poses is blended separately.

import { ARM, solveLimb } from "./skeleton.js";
import {
  add,
  clamp,
  distance,
  dot,
  fromAngles,
  multiply,
  rotate,
  toLocal,
  toWorld,
  unit,
} from "./vectors.js";

/** @import { Pose as BodyPose, Reach as LimbTarget, Repertoire } from "../kernel/messages.js" */
/** @import { Face } from "./figure.js" */
/** @import { Limb, Skeleton, Transform } from "./skeleton.js" */

/**
 * @typedef {[pose: BodyPose, weight: number]} WeightedPose
 * @typedef {Record<"hips" | "chest" | "head" | "floor", Transform> & Record<LimbTarget["at"], Transform>} Frames The transforms that a limb's target can be relative to.
 */
/**
 * @typedef {object} ExtraMovement Movements that are added to the poses for one frame.
 * @property {number[]} [look] Yaw and pitch that are added to the head's, in radians.
 * @property {number[]} [eyes] The same for the eyes, within the head.
 * @property {number[]} [startled] A yaw for the head, and its weight from 0 to 1 against the pose's own.
 * @property {number[][]} [feet] The offset of each foot during a step, in metres.
 * @property {boolean} [speaking]
 */

/** How long one step takes. */
export const STRIDE_SECONDS = 1;
const BLEND_SECONDS = 0.7;
const DESK_EDGE = -0.2;
/** A hand that a pose puts this far below the desk's top is in the lap. */
const LAP_DEPTH = 0.09;
const LEG = [0.42, 0.415];
const FLOOR = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
/** @type {[LimbTarget["at"], number[]][]} The radii of the ellipsoids that an arm must stay out of. */
const SOLIDS = [
  ["chest", [0.148, 0.18, 0.098]],
  ["hips", [0.152, 0.12, 0.102]],
  ["head", [0.098, 0.122, 0.107]],
];
const [CLEARANCE, PALM] = [0.018, [0, 0, -0.06]];

/** An animated body that holds one pose from each class, and blends smoothly into new ones. */
export class Actor {
  /** @type {{before: WeightedPose[], pose: BodyPose, age: number}[]} */
  #layers;

  /**
   * @param {Repertoire} repertoire
   * @param {number} [phase] Offsets the idle movements, so that actors do not breathe in step.
   */
  constructor({ rest, classes, desk }, phase = 0) {
    this.desk = desk;
    this.rest = rest;
    this.classes = classes;
    this.time = 37 * phase;
    this.pace = 1 + 0.15 * Math.sin(12.9 * phase);
    this.#layers = classes.map(([pose]) => ({ before: [], pose, age: Infinity }));
  }

  /**
   * Start blending into new poses, or with `atOnce` jump to them.
   * @param {ArrayLike<number>} choices The index of a pose in each class.
   * @param {boolean} [atOnce]
   */
  setPoses(choices, atOnce = false) {
    this.#layers = this.#layers.map((layer, n) => {
      const pose = this.classes[n][choices[n]];
      if (atOnce) return { before: [], pose, age: Infinity };
      return pose === layer.pose ? layer : { before: weightedPoses(layer), pose, age: 0 };
    });
  }

  /**
   * Move the blends and the idle movements on by `seconds`.
   * @param {number} seconds
   */
  advance(seconds) {
    this.time += seconds * this.pace;
    for (const layer of this.#layers) layer.age += seconds * this.pace;
  }

  /**
   * Return the current skeleton and face, for an actor who stands at the origin and faces -Z.
   * @param {ExtraMovement} [extra]
   * @returns {[Skeleton, Face]}
   */
  pose({ look = [0, 0], eyes = [0, 0], startled, feet, speaking = false } = {}) {
    const [layers, body] = [this.#layers.map(weightedPoses), [...this.rest.body]];
    /** @param {number} hertz */
    const wave = (hertz) => Math.sin(2 * Math.PI * hertz * this.time);
    for (const shares of layers) {
      for (const [pose, weight] of shares) {
        for (let n = 0; n < body.length; n++) body[n] += weight * pose.body[n];
        for (let n = 0; pose.hertz && n < 3; n++)
          body[9 + n] += weight * pose.swing[n] * wave(pose.hertz);
      }
    }
    const breath = wave(0.24);
    body[1] -= 0.012 * breath;
    body[2] += 0.015 * wave(0.09);
    body[7] += 0.003 * breath;
    body[9] += look[0] + 0.02 * wave(0.13);
    body[10] += look[1] + 0.012 * wave(0.19) + (speaking ? 0.02 * wave(1.7) : 0);

    if (startled?.[1]) {
      for (const n of [9, 10, 11, 13, 14]) body[n] *= 1 - startled[1];
      body[9] += startled[0] * startled[1];
    }
    // When the head turns far, the shoulders turn part of the way with it.
    body[2] += 0.5 * (body[9] - clamp(body[9], -0.8, 0.8));

    const frames = framesOf(body);
    const limbs = [0, 1, 2, 3].map((limb) => {
      const [side, targets] = [limb % 2 ? 1 : -1, this.#limbTargets(layers, limb)];
      const aim = blend(targets, frames, limb < 2 ? side : 0, wave);
      if (limb < 2) {
        const shoulder = toWorld(frames.chest, [side * 0.18, 0.13 + body[7], 0]);
        if (this.desk) aim.position = clearOfDesk(aim.position, targets, side, this.desk);
        return armOf(aim, shoulder, frames, side, this.desk);
      }
      const hip = toWorld(frames.hips, [side * 0.08, -0.05, 0]);
      const foot = feet ? add(aim.position, feet[limb - 2]) : aim.position;
      return { ...solveLimb(hip, foot, LEG, aim.bend), rotation: aim.rotation };
    });
    const mouth = speaking ? Math.abs(wave(2.1) * wave(0.83)) : 0;
    const face = {
      eyes: [eyes[0] + body[13], eyes[1] + body[14]],
      mouth,
      brows: clamp(body[12], -1, 1),
      blink: this.time % 4.3 > 4.17,
    };
    return [{ ...frames, arms: limbs.slice(0, 2), legs: limbs.slice(2) }, face];
  }

  /**
   * Return a limb's targets with weights that add up to 1. A later class of poses overrides an
   * earlier one, and the rest pose takes whatever weight is left.
   * @param {WeightedPose[][]} layers
   * @param {number} limb
   */
  #limbTargets(layers, limb) {
    /** @type {[LimbTarget, number][]} */
    const found = [];
    let free = 1;
    for (let n = layers.length - 1; n >= 0; n--) {
      const offered = free;
      for (const [{ limbs }, weight] of layers[n]) {
        const own = limbs[limb];
        if (own) (found.push([own, offered * weight]), (free -= offered * weight));
      }
    }
    if (free > 1e-6) found.push([/** @type {LimbTarget} */ (this.rest.limbs[limb]), free]);
    return found;
  }
}

/**
 * Return the poses that one class is blending between, each with its weight.
 * @param {{before: WeightedPose[], pose: BodyPose, age: number}} layer
 * @returns {WeightedPose[]}
 */
function weightedPoses({ before, pose, age }) {
  if (age >= BLEND_SECONDS) return [[pose, 1]];
  const done = ease(age / BLEND_SECONDS);
  /** @type {WeightedPose[]} */
  const fading = before.map(([old, weight]) => [old, weight * (1 - done)]);
  return [...fading.filter(([, weight]) => weight > 1e-6), [pose, done]];
}

/**
 * Return the smoothstep of `share`, which rises gently from 0 to 1.
 * @param {number} share
 */
export function ease(share) {
  const x = clamp(share, 0, 1);
  return x * x * (3 - 2 * x);
}

/**
 * Return the transforms of the hips, chest and head for a vector of body parameters. Python's
 * `body_frames` does the same, to save a performance as a recording.
 * @param {number[]} body
 * @returns {Frames}
 */
function framesOf([lean, curl, twist, side, x, y, z, , jut, yaw, pitch, roll]) {
  const hips = { position: [x, 0.95 + y, z], rotation: fromAngles(0.4 * twist, -lean, side) };
  const upper = fromAngles(twist, -lean - curl, 0.2 * side);
  const chest = {
    position: add(toWorld(hips, [0, 0.14, 0]), rotate(upper, [0, 0.18, 0])),
    rotation: upper,
  };
  const face = fromAngles(yaw, pitch, roll);
  const head = {
    position: add(toWorld(chest, [0, 0.22, -jut]), rotate(face, [0, 0.09, -0.02])),
    rotation: face,
  };
  return { hips, chest, head, floor: FLOOR };
}

/**
 * Return the weighted mean of a limb's targets. A hand is interpolated around the chest, so that it
 * passes its own side of the body and does not go through it.
 * @param {[LimbTarget, number][]} targets
 * @param {Frames} frames
 * @param {number} side -1 for the left hand, 1 for the right hand, and 0 for a foot.
 * @param {(hertz: number) => number} wave
 */
function blend(targets, frames, side, wave) {
  const aims = targets.map(([{ at, place, rotation, bend, grip, move, hertz }]) => ({
    position: toWorld(frames[at], hertz ? add(place, move, wave(hertz)) : place),
    rotation: multiply(frames[at].rotation, rotation),
    bend: side ? rotate(frames.chest.rotation, bend) : bend,
    grip,
  }));
  if (aims.length === 1) return aims[0];
  /** @type {(rows: number[][]) => number[]} */
  const mean = (rows) =>
    rows.reduce(
      (sum, row, n) => add(sum, row, targets[n][1]),
      rows[0].map(() => 0),
    );
  let position = mean(aims.map((aim) => aim.position));
  let bend = mean(aims.map((aim) => aim.bend));
  if (side) {
    const [spread] = mean(aims.map((aim) => [distance(aim.position, position)]));
    const [angle, radius, height] = mean(
      aims.map((aim) => {
        const [x, y, z] = toLocal(frames.chest, aim.position);
        const round = Math.atan2(side * x, -z);
        return [round < -2 ? round + 2 * Math.PI : round, Math.hypot(x, z), y];
      }),
    );
    const out = radius + 0.3 * spread;
    const around = [side * out * Math.sin(angle), height, -out * Math.cos(angle)];
    // It also passes in front of the shoulder, since an elbow would flip if the two came close.
    const tooClose = Math.max(0.34 - distance(around, [side * 0.18, 0.13, 0]), 0);
    position = toWorld(
      frames.chest,
      add(around, [side * 0.3, 0, -1], tooClose * Math.min(4 * spread, 1)),
    );
    // The elbow stays low on the way, so that the hand leads the movement.
    bend = add(bend, [0, -1, 0], 3 * spread);
  }
  const turns = aims.map(({ rotation }) =>
    dot(rotation, aims[0].rotation) < 0 ? rotation.map((v) => -v) : rotation,
  );
  return {
    position,
    rotation: unit(mean(turns), turns[0]),
    bend,
    grip: mean(aims.map((aim) => aim.grip)),
  };
}

/**
 * Return a wrist's position, moved out of the desk. A hand stays above the desk unless its pose is
 * in the lap, and draws back round the desk's edge on its way from one to the other.
 * @param {number[]} wrist
 * @param {[LimbTarget, number][]} targets
 * @param {number} side
 * @param {number} desk The height of the desk, in metres.
 */
function clearOfDesk([x, y, z], targets, side, desk) {
  const lap = desk - LAP_DEPTH;
  let inLap = 0;
  for (const [{ at, place }, weight] of targets)
    if (at === "floor" && place[1] < lap) inLap += weight;
  const over = clamp((DESK_EDGE + 0.09 - z) / 0.06, 0, 1);
  const above = Math.max(y, desk + 0.028 - 0.2 * (1 - over));
  const drawnBack = ease(Math.min(inLap, 1 - inLap) / 0.35) * ease((desk + 0.3 - y) / 0.15);
  return [
    x + drawnBack * side * Math.max(0.23 - side * x, 0),
    above + (Math.min(y, lap) - above) * ease((inLap - 0.15) / 0.7),
    z + drawnBack * Math.max(DESK_EDGE + 0.175 - z, 0),
  ];
}

/**
 * Return an arm that reaches for a target without entering the body or the desk. The hand is moved
 * out first, and then the elbow swings outwards until the forearm is clear too.
 * @param {ReturnType<typeof blend>} aim
 * @param {number[]} shoulder
 * @param {Frames} frames
 * @param {number} side
 * @param {number | null} desk The height of the desk in metres, if there is one.
 * @returns {Limb}
 */
function armOf({ position, rotation, bend, grip }, shoulder, frames, side, desk) {
  const palm = toWorld({ position, rotation }, PALM);
  let wrist = add(position, offsetOutOfBody(palm, frames) ?? [0, 0, 0]);
  wrist = add(wrist, offsetOutOfBody(wrist, frames) ?? [0, 0, 0]);
  let arm = solveLimb(shoulder, wrist, ARM, bend);
  for (let tries = 0; desk && tries < 6; tries++) {
    const sunk = depthInDesk(arm, desk);
    if (sunk < 0.003) break;
    bend = add(unit(bend), [side, 0.6, 0.3], 4 * sunk);
    arm = solveLimb(shoulder, wrist, ARM, bend);
  }
  for (let tries = 0; tries < 4; tries++) {
    const inside = offsetOutOfBody(add(arm.middle, add(arm.end, arm.middle, -1), 0.45), frames);
    if (!inside) break;
    const wide = add(unit(inside), rotate(frames.chest.rotation, [side * 0.5, 0, -0.5 * tries]));
    bend = add(unit(bend), wide, 30 * Math.hypot(...inside));
    arm = solveLimb(shoulder, wrist, ARM, bend);
  }
  return { ...arm, rotation, grip };
}

/**
 * Return how far an elbow that is over the desk is too low, or else how far the forearm is where it
 * crosses the desk's edge.
 * @param {{middle: number[], end: number[]}} arm
 * @param {number} desk
 */
function depthInDesk({ middle, end }, desk) {
  const edge = DESK_EDGE + 0.04;
  if (middle[2] < edge) return desk + 0.03 - middle[1];
  if (end[2] >= edge || end[1] < desk) return 0;
  const share = (middle[2] - edge) / (middle[2] - end[2]);
  return desk + 0.03 - 0.02 * Math.min(5 * share, 1) - middle[1] - share * (end[1] - middle[1]);
}

/**
 * Return the offset that moves a point out of the body, or null if it is outside already.
 * @param {number[]} point
 * @param {Record<string, Transform>} frames
 */
export function offsetOutOfBody(point, frames, clearance = CLEARANCE) {
  for (const [name, [a, b, c]] of SOLIDS) {
    const offset = add(point, frames[name].position, -1);
    if (dot(offset, offset) > 0.05) continue;
    const [x, y, z] = toLocal(frames[name], point);
    const depth = Math.hypot(x / (a + clearance), y / (b + clearance), z / (c + clearance));
    if (depth < 1) return add([0, 0, 0], offset, 1 / Math.max(depth, 0.1) - 1);
  }
  return null;
}

/**
 * Return the offset of each foot during a step, in which one leads and the other catches up. Return
 * undefined when no step is under way.
 * @param {number} metres The length of the step, forwards.
 * @param {number} done The step's progress, from 0 to 1.
 */
export function stride(metres, done) {
  if (!metres || done <= 0 || done >= 1) return undefined;
  return [2 * done - 1, 2 * done].map((own) => [
    0,
    0.06 * Math.sin(Math.PI * clamp(own, 0, 1)),
    -metres * (ease(own) - ease(done)),
  ]);
}
