// Estimates all of the character's joints from the parts that were tracked.

import { add, clamp, distance, dot, rotate, toWorld, unit, yawOnly } from "./vectors.js";

/** @import { Pose } from "../playback/motion.js" */
/** @typedef {{position: number[], rotation: number[]}} Transform Metres, and a quaternion xyzw. */
/** @typedef {{root: number[], middle: number[], end: number[], rotation: number[], grip?: number[]}} Limb `grip` is how far the index finger and the other fingers are curled, from 0 to 1. */
/** @typedef {{head: Transform, chest: Transform, hips: Transform, arms: Limb[], legs: Limb[]}} Skeleton Limbs are left, then right. */

/** The lengths of the upper arm and the forearm, in metres. */
export const ARM = [0.29, 0.27];
const ANKLE = 0.07;
const UPRIGHT = [0, 0, 0, 1];

/**
 * Solve two-bone inverse kinematics: return the three joint positions of a limb that starts at
 * `root` and reaches for `target`, with its middle joint bent in the direction `bend`.
 * @param {number[]} root
 * @param {number[]} target
 * @param {number[]} lengths
 * @param {number[]} bend
 */
export function solveLimb(root, target, [upper, lower], bend) {
  const along = unit(add(target, root, -1));
  const span = clamp(distance(root, target), Math.abs(upper - lower) + 1e-3, upper + lower);
  const toJoint = (span ** 2 + upper ** 2 - lower ** 2) / (2 * span);
  const outwards = unit(add(bend, along, -dot(bend, along)), [1, 0, 0]);
  const lift = Math.sqrt(Math.max(upper ** 2 - toJoint ** 2, 0));
  const middle = add(add(root, along, toJoint), outwards, lift);
  return { root, middle, end: add(root, along, span) };
}

/**
 * Return a whole skeleton. An untracked part rests where it would on a person standing at ease.
 * @param {(part: string) => Pose | null} poseOf
 * @returns {Skeleton | null} Null if neither the head nor the torso is tracked.
 */
export function skeletonOf(poseOf) {
  const [trackedHead, torso] = [poseOf("head"), poseOf("torso")];
  const anchor = torso ?? trackedHead;
  if (!anchor) return null;
  const facing = torso?.rotation ?? yawOnly(trackedHead?.rotation ?? UPRIGHT);
  /** @type {(pose: Pose | null, position: number[], rotation: number[]) => Transform} */
  const joint = (pose, position, rotation) => ({
    position: pose?.position ?? position,
    rotation: pose?.rotation ?? rotation,
  });

  const chest = joint(torso, toWorld({ ...anchor, rotation: facing }, [0, -0.31, 0.02]), facing);
  const head = joint(trackedHead, toWorld(chest, [0, 0.31, -0.02]), facing);
  const hips = joint(poseOf("hips"), toWorld(chest, [0, -0.32, 0]), yawOnly(facing));
  const stance = {
    position: [hips.position[0], ANKLE, hips.position[2]],
    rotation: yawOnly(hips.rotation),
  };

  const arms = [-1, 1].map((side) => {
    const hand = poseOf(side < 0 ? "left_hand" : "right_hand");
    const target = hand?.position ?? toWorld(chest, [side * 0.24, -0.41, -0.05]);
    const bend = rotate(chest.rotation, [side * 0.5, -0.6, 0.6]);
    const arm = solveLimb(toWorld(chest, [side * 0.18, 0.13, 0]), target, ARM, bend);
    return { ...arm, rotation: hand?.rotation ?? hanging(stance.rotation, side) };
  });
  const legs = [-1, 1].map((side) => {
    const bone = clamp((hips.position[1] - 0.05 - ANKLE) * 0.505, 0.36, 0.56);
    const [hip, foot] = [
      toWorld(hips, [side * 0.08, -0.05, 0]),
      toWorld(stance, [side * 0.1, 0, 0]),
    ];
    const bend = rotate(stance.rotation, [0, 0, -1]);
    return { ...solveLimb(hip, foot, [bone, bone], bend), rotation: stance.rotation };
  });
  return { head, chest, hips, arms, legs };
}

/**
 * Return the rotation of a hand that hangs with its fingers down and its palm to the thigh.
 * @param {number[]} turn The body's rotation, which must be about the vertical only.
 * @param {number} side
 */
function hanging([, y, , w], side) {
  const [a, b] = [(w - side * y) / 2, (w + side * y) / 2];
  return [-b, -side * a, -side * a, b];
}
