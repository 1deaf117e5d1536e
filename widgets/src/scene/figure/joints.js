// Places the joints of the figure's body from a skeleton. A limb has a joint on each side of its
// elbow or knee as well as one in it, so that it bends in a curve.

import { aboutAxis, between } from "../rotations.js";
import { ARM, solveLimb } from "../skeleton.js";
import {
  add,
  clamp,
  distance,
  fromAngles,
  inverse,
  multiply,
  rotate,
  toWorld,
  turnBetween,
  unit,
} from "../vectors.js";

/** @import { Limb, Skeleton, Transform } from "../skeleton.js" */
/** @import { Skin } from "../skinning.js" */

let count = 0;
/** @type {(joints: number) => number[]} */
const next = (joints) => Array.from({ length: joints }, () => count++);

/** The numbers of the spine's joints. */
export const [HIPS, WAIST, CHEST, NECK] = next(4);
/** The numbers of the joints on the left side, and then on the right. Each list runs outwards. */
export const SIDE_JOINTS = [-1, 1].map((side) => ({
  side,
  shoulderBlade: next(1)[0],
  arm: next(8),
  index: next(3),
  fingers: next(3),
  thumb: next(2),
  leg: next(7),
  foot: next(1)[0],
}));
export const JOINT_COUNT = count;

/** How far each joint of an arm is from the shoulder, and each of a leg from the hip, in metres. */
export const ARM_STATIONS = [-0.075, 0, 0.075, 0.254, 0.29, 0.326, 0.54, 0.58];
export const LEG_STATIONS = [-0.08, 0, 0.1, 0.365, 0.42, 0.475, 0.835];
/** How far each joint of a finger is from the wrist. */
export const FINGER_STATIONS = [0.075, 0.112, 0.138];
/** The right shoulder's place on the chest, and the top of the neck's place in the head. */
export const [SHOULDER, NAPE] = [
  [0.167, 0.106, 0.004],
  [0, -0.06, 0.026],
];
/** The least and the greatest distance from the chest's centre to the top of the neck. */
const NECK_LENGTHS = [0.235, 0.27];
/** The thumb's root in the right hand, and the length of its first bone. */
const [THUMB_ROOT, THUMB_BONE] = [[-0.017, -0.005, -0.018], 0.048];
export const THUMB_STATIONS = [0, THUMB_BONE];
const [FORWARD, DOWN] = [
  [0, 0, -1],
  [0, -1, 0],
];

/**
 * Place every joint of the body.
 * @param {Skin} skin
 * @param {Skeleton} skeleton
 */
export function placeJoints(skin, skeleton) {
  const { head, chest, hips, arms, legs } = withUsualNeck(skeleton);
  // In a long or a short torso the waist stays near the hips, so that the top meets the trousers.
  const waist = toWorld(hips, [0, 0.14, 0]);
  const slack = add(toWorld(chest, [0, -0.18, 0]), waist, -1);
  skin.place(HIPS, hips.position, hips.rotation);
  skin.place(WAIST, add(waist, slack, 0.2), halfway(hips.rotation, chest.rotation));
  skin.place(CHEST, chest.position, chest.rotation);
  skin.place(NECK, toWorld(head, NAPE), head.rotation);
  SIDE_JOINTS.forEach((joints, n) => {
    placeArm(skin, joints, arms[n], chest);
    placeFingers(skin, joints, arms[n]);
    placeLeg(skin, joints, legs[n], hips);
  });
}

/**
 * Return a skeleton whose chest and shoulders have moved until its neck has a usual length. A
 * tracked torso may be anywhere from the navel to the collar, and people differ in height.
 * @param {Skeleton} skeleton
 * @returns {Skeleton}
 */
function withUsualNeck(skeleton) {
  const { head, chest, arms } = skeleton;
  const nape = toWorld(head, NAPE);
  const length = distance(nape, chest.position);
  const excess = length - clamp(length, NECK_LENGTHS[0], NECK_LENGTHS[1]);
  if (!excess) return skeleton;
  const up = unit(add(nape, chest.position, -1), [0, 1, 0]);
  return {
    ...skeleton,
    chest: { ...chest, position: add(chest.position, up, excess) },
    arms: arms.map((arm) => {
      const bend = add(add(arm.middle, arm.root, -1), add(arm.middle, arm.end, -1));
      return {
        ...arm,
        ...solveLimb(
          add(arm.root, up, excess),
          arm.end,
          ARM,
          add(bend, rotate(chest.rotation, [0, 0, 0.001])),
        ),
      };
    }),
  };
}

/**
 * Place an arm. Its shoulder rises as the elbow does, and comes forward with it.
 * @param {Skin} skin
 * @param {typeof SIDE_JOINTS[0]} joints
 * @param {Limb} limb
 * @param {Transform} chest
 */
function placeArm(skin, { side, shoulderBlade, arm }, { root, middle, end, rotation }, chest) {
  const [, up, back] = rotate(inverse(chest.rotation), unit(add(middle, root, -1)));
  const rise = 0.06 * clamp((up + 0.7) / 1.3, 0, 1);
  // A skeleton's shoulder is 0.18 m from the spine and 0.13 m up, at the corner of the body.
  const shift = [
    side * (SHOULDER[0] - 0.18 - 0.1 * rise),
    SHOULDER[1] - 0.13 + rise,
    SHOULDER[2] + 0.022 * back,
  ];
  const shoulder = add(root, rotate(chest.rotation, shift));
  const inner = toWorld(chest, [0, SHOULDER[1], SHOULDER[2]]);
  const sideways = multiply(chest.rotation, fromAngles((-side * Math.PI) / 2));
  const [across, upper, lower] = [
    add(shoulder, inner, -1),
    add(middle, shoulder, -1),
    add(end, middle, -1),
  ].map((bone) => unit(bone));
  const collarbone = aimed(sideways, FORWARD, across);
  const upperArm = aimed(collarbone, FORWARD, upper);
  const forearm = aimed(upperArm, FORWARD, lower);
  const wrist = aimed(rotation, FORWARD, lower);
  // The upper arm takes half of the hand's twist, so that the forearm is not wrung thin.
  const halfTwist = halfway([0, 0, 0, 1], multiply(inverse(forearm), wrist));
  // The side of the chest follows a raised arm outwards, which rounds the armpit.
  skin.place(shoulderBlade, add(shoulder, across, 0.45 * rise), chest.rotation);
  placeBend(skin, arm[0], shoulder, [across, upper], [collarbone, upperArm], ARM_STATIONS[2], 0.21);
  const turns = [multiply(upperArm, halfTwist), multiply(forearm, halfTwist)];
  placeBend(skin, arm[3], middle, [upper, lower], turns, ARM_STATIONS[4] - ARM_STATIONS[3], 0.14);
  skin.place(arm[6], add(end, lower, -0.02), wrist);
  skin.place(arm[7], toWorld({ position: end, rotation }, [0, 0, -0.02]), rotation);
}

/**
 * Place a hand's fingers, and its thumb, which closes over them in a fist.
 * @param {Skin} skin
 * @param {typeof SIDE_JOINTS[0]} joints
 * @param {Limb} limb
 */
function placeFingers(
  skin,
  { side, index, fingers, thumb },
  { end, rotation, grip = [0.2, 0.25] },
) {
  const hand = { position: end, rotation };
  [index, fingers].forEach((joints, n) => {
    const curl = grip[n];
    const first = toWorld(hand, [0, 0, -FINGER_STATIONS[0]]);
    const [proximal, middle] = [1.45, 3].map((angle) => multiply(rotation, pitched(-angle * curl)));
    const second = add(first, rotate(proximal, FORWARD), FINGER_STATIONS[1] - FINGER_STATIONS[0]);
    const third = add(second, rotate(middle, FORWARD), FINGER_STATIONS[2] - FINGER_STATIONS[1]);
    skin.place(joints[0], first, halfway(rotation, proximal));
    skin.place(joints[1], second, halfway(proximal, middle));
    skin.place(joints[2], third, multiply(middle, pitched(-0.7 * curl)));
  });
  const closed = grip[1];
  const root = toWorld(hand, [side * THUMB_ROOT[0], THUMB_ROOT[1], THUMB_ROOT[2]]);
  const base = multiply(rotation, fromAngles(side * (0.75 - 0.4 * closed), -0.25 - 0.45 * closed));
  const tip = multiply(rotation, fromAngles(side * (0.42 - 1.1 * closed), -0.2 - 0.45 * closed));
  skin.place(thumb[0], root, base);
  skin.place(thumb[1], add(root, rotate(base, FORWARD), THUMB_BONE), tip);
}

/**
 * Place a leg and its foot.
 * @param {Skin} skin
 * @param {typeof SIDE_JOINTS[0]} joints
 * @param {Limb} limb
 * @param {Transform} hips
 */
function placeLeg(skin, { leg, foot }, { root, middle, end, rotation }, hips) {
  const [upper, lower] = [unit(add(middle, root, -1)), unit(add(end, middle, -1))];
  const thigh = aimed(hips.rotation, DOWN, upper);
  const shin = aimed(thigh, DOWN, lower);
  skin.place(leg[0], add(root, rotate(hips.rotation, DOWN), LEG_STATIONS[0]), hips.rotation);
  skin.place(leg[1], root, halfway(hips.rotation, thigh));
  skin.place(leg[2], add(root, upper, LEG_STATIONS[2]), thigh);
  placeBend(
    skin,
    leg[3],
    middle,
    [upper, lower],
    [thigh, shin],
    LEG_STATIONS[4] - LEG_STATIONS[3],
    0.16,
  );
  skin.place(leg[6], end, shin);
  skin.place(foot, end, rotation);
}

/**
 * Place the three joints of a shoulder, an elbow or a knee.
 * @param {Skin} skin
 * @param {number} first The number of the first joint.
 * @param {number[]} corner Where the two bones meet.
 * @param {number[][]} directions The bones' directions.
 * @param {number[][]} turns The bones' rotations.
 * @param {number} reach How far along each bone the bend goes.
 * @param {number} cut How far the curve cuts the corner, as a share of `reach`.
 */
function placeBend(skin, first, corner, [upper, lower], [before, after], reach, cut) {
  skin.place(first, add(corner, upper, -reach), before);
  skin.place(first + 1, add(corner, add(lower, upper, -1), cut * reach), halfway(before, after));
  skin.place(first + 2, add(corner, lower, reach), after);
}

/**
 * Return `rotation`, swung by the least angle that points its `axis` in a direction.
 * @type {(rotation: number[], axis: number[], direction: number[]) => number[]}
 */
const aimed = (rotation, axis, direction) =>
  multiply(turnBetween(rotate(rotation, axis), direction), rotation);

/** @type {(a: number[], b: number[]) => number[]} */
const halfway = (a, b) => between(a, b, 0.5);

/** @type {(angle: number) => number[]} */
const pitched = (angle) => aboutAxis([1, 0, 0], angle);
