// Estimates all of a body's joints from the parts that were tracked.

import { aboutAxis, across, between, pointing, UNTURNED } from "./rotations.js";
import {
  add,
  clamp,
  cross,
  distance,
  fromAngles,
  multiply,
  rotate,
  toLocal,
  toWorld,
  turnBetween,
  unit,
  wrapAngle,
  yawOf,
  yawOnly,
} from "./vectors.js";

/** @import { Pose } from "../playback/motion.js" */
/** @typedef {{position: number[], rotation: number[]}} Transform Metres, and a quaternion xyzw. */
/**
 * @typedef {object} Limb
 * @property {number[]} root
 * @property {number[]} middle
 * @property {number[]} end
 * @property {number[]} rotation That of the hand or the foot.
 * @property {number[]} [grip] How far the index finger and the other fingers are curled, from 0 to 1.
 * @property {number[]} [bend] The direction in which the middle joint bends, even while it is straight.
 * @property {number[]} [target] The point that it reaches for, which a longer limb may get to.
 * @property {boolean} [isResting] Whether it hangs at ease, because it is not tracked.
 */
/**
 * @typedef {object} Skeleton Limbs are left, then right.
 * @property {Transform} head
 * @property {Transform} chest
 * @property {Transform} hips
 * @property {Limb[]} arms
 * @property {Limb[]} legs
 * @property {number} [eyeHeight] The height of the head when this body stands straight.
 * @property {number} [ground] The height that it stands at, if that is above the floor.
 */
/** @typedef {(part: string) => Pose | null} PoseOf */

/** The lengths of the upper arm and the forearm, in metres. */
export const ARM = [0.29, 0.27];
/** The height of the ankle, and that of the head of a body that does not say, in metres. */
export const [ANKLE, EYE_HEIGHT] = [0.07, 1.58];
const SIDES = /** @type {const} */ ([
  [-1, "left"],
  [1, "right"],
]);
/** How far the head can turn from the hips, and the hips from a foot, in radians. */
const [NECK_TURN, LEG_TURN] = [1, 0.8];
/** A tracked ankle is taken to be on the floor until it is this far above its usual height. */
const ANKLE_NOISE = 0.06;
const TIPTOE = 0.1;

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
  const outwards = unit(across(bend, along), [1, 0, 0]);
  const lift = Math.sqrt(Math.max(upper ** 2 - toJoint ** 2, 0));
  const middle = add(add(root, along, toJoint), outwards, lift);
  return { root, middle, end: add(root, along, span), bend: outwards };
}

/**
 * Return a whole skeleton. An untracked part rests where it would on a person standing at ease.
 * @param {PoseOf} poseOf
 * @param {object} [known] What the rest of a recording says about the body.
 * @param {number} [known.eyeHeight] With it, a lower head means a crouch, and not shorter legs.
 * @param {Transform[] | null} [known.steps] Where the two soles are.
 * @returns {Skeleton | null} Null if neither the head nor the torso is tracked.
 */
export function skeletonOf(poseOf, { eyeHeight, steps } = {}) {
  const trunk = trunkOf(poseOf, eyeHeight, steps);
  if (!trunk) return null;
  const { head, chest, hips, stance, crouch } = trunk;
  const ground = stance.position[1];
  const bone = clamp((hips.position[1] - ground + crouch - 0.05 - ANKLE) * 0.505, 0.36, 0.56);
  // An arm that is not tracked swings with the opposite leg.
  const [left, right] = steps?.map(({ position }) => toLocal(stance, position)[2]) ?? [0, 0];
  const swing = 0.3 * (left - right);
  const arms = SIDES.map(([side, name]) => armOf(poseOf, name, side, chest, side * swing));
  const legs = SIDES.map(([side, name], n) => {
    const { position, rotation } = steps?.[n] ?? stance;
    const place = steps ? add(position, [0, ground, 0]) : toWorld(stance, [side * 0.1, 0, 0]);
    const sole = { position: place, rotation };
    return legOf(poseOf, name, toWorld(hips, [side * 0.08, -0.05, 0]), bone, sole, stance);
  });
  return { head, chest, hips, arms, legs, eyeHeight, ground };
}

/**
 * Return the head, chest and hips, the point on the floor that they stand over, and the metres by
 * which the head is lowered.
 * @param {PoseOf} poseOf
 * @param {number | undefined} eyeHeight
 * @param {Transform[] | null | undefined} steps
 */
function trunkOf(poseOf, eyeHeight, steps) {
  const [face, torso, pelvis] = ["head", "torso", "hips"].map((part) => poseOf(part));
  const top = face?.position ?? (torso && add(torso.position, [0, 0.31, 0]));
  if (!top) return null;
  const crouch = Math.max((eyeHeight ?? 0) - top[1], 0);
  const upperYaw = torso?.rotation ? yawOf(torso.rotation) : yawAcross(poseOf, "shoulder");
  const lowerYaw = pelvis?.rotation ? yawOf(pelvis.rotation) : yawAcross(poseOf, "hip");
  const lookYaw = face?.rotation ? yawOf(face.rotation) : (yawAcross(poseOf, "hand") ?? 0);
  const feetYaw = steps ? yawOf(between(steps[0].rotation, steps[1].rotation, 0.5)) : lookYaw;
  const twist = clamp(wrapAngle(feetYaw - lookYaw), -NECK_TURN, NECK_TURN);
  const hipYaw = lowerYaw ?? upperYaw ?? lookYaw + twist;
  const chestYaw = upperYaw ?? lowerYaw ?? lookYaw + 0.65 * twist;

  // A body that crouches leans forwards, which keeps its weight over its feet.
  const lean = clamp(0.9 * (crouch - 0.05), 0, 0.5);
  const leaning = turnBetween(
    [0, 1, 0],
    pelvis
      ? unit(add(poseOf("neck")?.position ?? top, pelvis.position, -1))
      : rotate(fromAngles(hipYaw, -lean), [0, 1, 0]),
  );
  const upper = torso?.rotation ?? multiply(leaning, fromAngles(chestYaw));
  const looking = face?.rotation ?? yawOnly(upper);
  const nape = add(top, rotate(looking, [0, -0.09, 0.02]));
  const chest = {
    position: torso?.position ?? add(nape, rotate(upper, [0, -0.22, 0])),
    rotation: upper,
  };
  const head = { position: face?.position ?? toWorld(chest, [0, 0.31, -0.02]), rotation: looking };
  const hips = {
    position: pelvis?.position ?? toWorld(chest, [0, -0.32, 0]),
    rotation:
      pelvis?.rotation ?? multiply(torso?.rotation ? UNTURNED : leaning, fromAngles(hipYaw)),
  };
  // A head that is higher than on tiptoe is in a jump, or on stairs.
  const raised = Math.max(top[1] - (eyeHeight ?? top[1]), 0);
  const ground = raised * clamp(raised / TIPTOE - 1, 0, 1);
  const over = add(hips.position, add(nape, hips.position, -1), lean).with(1, ground);
  return { head, chest, hips, crouch, stance: { position: over, rotation: fromAngles(hipYaw) } };
}

/**
 * Return the yaw of a body from its left and right `joint`, or undefined if either is not tracked.
 * @param {PoseOf} poseOf
 * @param {string} joint
 */
function yawAcross(poseOf, joint) {
  const [left, right] = SIDES.map(([, name]) => poseOf(`${name}_${joint}`)?.position);
  return left && right && Math.atan2(left[2] - right[2], right[0] - left[0]);
}

/**
 * Return an arm that reaches for its tracked hand, or else hangs.
 * @param {PoseOf} poseOf
 * @param {string} name
 * @param {number} side
 * @param {Transform} chest
 * @param {number} swing How far back a hanging hand is, in metres.
 * @returns {Limb}
 */
function armOf(poseOf, name, side, chest, swing) {
  const [hand, wrist, elbow] = ["hand", "wrist", "elbow"].map((part) => poseOf(`${name}_${part}`));
  const root = toWorld(chest, [side * 0.18, 0.13, 0]);
  const hanging = add(
    root,
    rotate(yawOnly(chest.rotation), [side * 0.06, swing ** 2 - 0.54, swing - 0.05]),
  );
  const target = (wrist ?? hand)?.position ?? hanging;
  const [along, turned] = [unit(add(target, root, -1)), hand?.rotation ?? wrist?.rotation];
  // The elbow of an arm that reaches ahead is down and out. It swings from there with the arm, so
  // that it never flips.
  const ahead = rotate(chest.rotation, unit([side * 0.45, -0.35, -0.8]));
  let bend = rotate(turnBetween(ahead, along), rotate(chest.rotation, [side * 0.3, -0.8, 0.52]));
  if (turned) bend = add(bend, rotate(turned, [0, 0, 1]), 0.3);
  if (elbow)
    bend = add(bend, bulge(poseOf(`${name}_shoulder`)?.position ?? root, elbow, target), 60);
  const arm = solveLimb(root, target, ARM, bend);
  const forearm = unit(add(arm.end, arm.middle, -1));
  const knuckles = wrist && hand ? unit(add(hand.position, wrist.position, -1), forearm) : forearm;
  // A hand whose rotation is unknown continues the forearm, with its palm a little downwards.
  const outer = rotate(aboutAxis(forearm, -side * 0.35), cross(along, arm.bend));
  const rotation = turned ?? pointing(unit(add(forearm, knuckles)), add([0, 0, 0], outer, -side));
  return { ...arm, target, rotation, isResting: !hand && !wrist };
}

/**
 * Return a leg that stands on its tracked ankle or foot, or else on `sole`.
 * @param {PoseOf} poseOf
 * @param {string} name
 * @param {number[]} root
 * @param {number} bone The length of the thigh and of the shin.
 * @param {Transform} sole
 * @param {Transform} stance
 * @returns {Limb}
 */
function legOf(poseOf, name, root, bone, sole, stance) {
  const [foot, ankle, knee] = ["foot", "ankle", "knee"].map((part) => poseOf(`${name}_${part}`));
  const [tracked, facing] = [ankle ?? foot, yawOf(stance.rotation)];
  const toes = ankle && foot && add(foot.position, ankle.position, -1);
  const ahead = toes && add(toes, rotate(stance.rotation, [0, 0, -0.05]));
  const yaw = ahead ? Math.atan2(-ahead[0], -ahead[2]) : yawOf(tracked?.rotation ?? sole.rotation);
  const rotation = fromAngles(facing + clamp(wrapAngle(yaw - facing), -LEG_TURN, LEG_TURN));
  const above = (tracked?.position[1] ?? 0) - ANKLE;
  const target = tracked
    ? tracked.position.with(1, ANKLE + above * clamp(above / ANKLE_NOISE - 1, 0, 1))
    : add(sole.position, [0, ANKLE, 0]);
  let bend = add(
    rotate(rotation, [0, 0.2, -1]),
    rotate(stance.rotation, [name === "left" ? -0.4 : 0.4, 0, -1]),
  );
  if (knee) bend = add(bend, bulge(poseOf(`${name}_hip`)?.position ?? root, knee, target), 40);
  return { ...solveLimb(root, target, [bone, bone], bend), target, rotation };
}

/**
 * Return the offset of a tracked elbow or knee from the line between its limb's ends.
 * @param {number[]} start
 * @param {Pose} joint
 * @param {number[]} end
 */
function bulge(start, joint, end) {
  return across(add(joint.position, start, -1), unit(add(end, start, -1)));
}
