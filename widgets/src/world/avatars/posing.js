// Fits an avatar's humanoid bones to a skeleton whose proportions may be quite different. Each bone
// gets a position, and a rotation away from the bind pose that Python measured in `AvatarRig`.

import { aboutAxis, across, between, pointing, UNTURNED } from "../../scene/rotations.js";
import { ANKLE, ARM, EYE_HEIGHT, solveLimb } from "../../scene/skeleton.js";
import {
  add,
  clamp,
  distance,
  dot,
  fromAngles,
  inverse,
  multiply,
  rotate,
  turnBetween,
  unit,
  wrapAngle,
  yawOnly,
} from "../../scene/vectors.js";

/** @import { AvatarRig } from "../../kernel/messages.js" */
/** @import { Face } from "../../scene/figure.js" */
/** @import { Limb, Skeleton, Transform } from "../../scene/skeleton.js" */

const ZERO = [0, 0, 0];
const SPINE = ["spine", "chest", "upper_chest"];
/** An avatar with a large head is at most this many times as tall as the tracked eyes are high. */
const TALLEST = 1.25;
/** The widest that a head is drawn, and how far above the seat eyes are, in metres. */
const [WIDEST_HEAD, WIDEST_SEATED_HEAD, SEATED_EYES] = [0.7, 0.5, 0.7];
/** The shares by which an arm or a leg may lengthen, and by which a leg shortens before it bends. */
const [ARM_STRETCH, LEG_STRETCH, LEG_GIVE] = [0.1, 0.04, 0.03];
/** A limb that starts this far from the skeleton's, in metres, begins to copy only its direction. */
const [SIMILAR, DIFFERENT] = [0.14, 0.34];
/** The limits of a wrist's bend and of an eye's turn, in radians. */
const [WRIST_BEND, EYE_TURN] = [1.2, 0.55];
/** @type {Record<string, number[]>} The curl of each of a finger's joints in a fist, in radians. */
const FIST = { finger: [1.35, 1.6, 1], thumb: [0.45, 0.6, 0.7] };
const [RELAXED_GRIP, SHORTEST_BONE] = [0.2, 0.002];

/**
 * Return the height in metres at which an avatar's eyes are level with an actor's. One with a
 * very large head is drawn smaller.
 * @param {AvatarRig} rig
 */
export function fittedHeight(rig, eyeHeight = EYE_HEIGHT) {
  return Math.min(eyeHeight / rig.viewpoint[1], eyeHeight * TALLEST, WIDEST_HEAD / rig.head_width);
}

/**
 * Return the height in metres at which an avatar fits one of an audience's seats.
 * @param {AvatarRig} rig
 */
export function seatedHeight(rig) {
  const trunk = rig.viewpoint[1] - (rig.joints.left_upper_leg ?? rig.joints.hips)[1];
  return Math.min(
    fittedHeight(rig),
    SEATED_EYES / Math.abs(trunk),
    WIDEST_SEATED_HEAD / rig.head_width,
  );
}

/** One pose of an avatar, in the skeleton's coordinates. */
export class AvatarPose {
  /** @type {Record<string, Transform>} */
  bones = {};

  /**
   * @param {AvatarRig} rig
   * @param {Skeleton} skeleton
   * @param {object} options
   * @param {number} options.height The avatar's height in metres.
   * @param {Face} [options.face]
   * @param {boolean} [options.isSeated] Whether its hips, and not its head, are put in place.
   */
  constructor(rig, skeleton, { height, face = {}, isSeated = false }) {
    this.rig = rig;
    this.height = height;
    this.isSeated = isSeated;
    this.ground = skeleton.ground ?? 0;
    /** The height of its eyes as a share of the height of the skeleton's. */
    this.stature = (height * rig.viewpoint[1]) / (skeleton.eyeHeight ?? EYE_HEIGHT);
    this.#trunk(skeleton);
    ["left", "right"].forEach((name, n) => {
      const side = 2 * n - 1;
      this.#arm(name, side, skeleton.arms[n], skeleton.chest.rotation);
      if (rig.joints[`${name}_upper_leg`]) this.#leg(name, skeleton.legs[n]);
      if (rig.joints[`${name}_eye`]) this.#eye(`${name}_eye`, face.eyes ?? ZERO);
    });
    this.#fingers(skeleton.arms);
  }

  /**
   * Call `write` with the position and quaternion, relative to its parent, of each posed node.
   * @param {(node: number, position: number[], rotation: number[]) => void} write
   */
  forEachNode(write) {
    const { rig, bones, height } = this;
    for (const { node, bone, carrier, origin, to_parent, before, after } of rig.driven) {
      const own = bones[bone];
      const above = bones[carrier] ?? { position: ZERO, rotation: UNTURNED };
      const back = inverse(above.rotation);
      const offset = rotate(back, add(this.#carried(bone, origin), above.position, -1));
      const [x, y, z] = add(rig.joints[carrier] ?? ZERO, offset, 1 / height);
      const position = to_parent.map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]);
      write(node, position, multiply(multiply(before, multiply(back, own.rotation)), after));
    }
  }

  /**
   * Return where a point of the bind pose is, if it moves with a bone.
   * @param {string} bone
   * @param {number[]} point
   */
  #carried(bone, point) {
    const { position, rotation } = this.bones[bone];
    return add(position, rotate(rotation, add(point, this.rig.joints[bone], -1)), this.height);
  }

  /**
   * Return where a bone's joint is, once its parent has been posed.
   * @param {string} bone
   */
  #jointOf(bone) {
    return this.#carried(this.rig.parents[bone], this.rig.joints[bone]);
  }

  /**
   * Return the lengths in metres from each of a limb's joints to the next.
   * @param {string[]} chain
   */
  #lengths(chain) {
    const { joints } = this.rig;
    const spans = chain.slice(1).map((bone, n) => distance(joints[chain[n]], joints[bone]));
    return spans.map((span) => Math.max(this.height * span, SHORTEST_BONE));
  }

  /**
   * Bend the spine, and then move it so that the head is where it was tracked.
   * @param {Skeleton} skeleton
   */
  #trunk({ head, chest, hips, legs }) {
    const { rig, bones, height, ground } = this;
    const spine = SPINE.filter((bone) => rig.joints[bone]);
    const lower = between(hips.rotation, chest.rotation, spine.length ? 0 : 0.6);
    bones.hips = { position: ZERO, rotation: lower };
    /** @type {(bone: string, rotation: number[]) => unknown} */
    const turn = (bone, rotation) => (bones[bone] = { position: this.#jointOf(bone), rotation });
    spine.forEach((bone, n) => turn(bone, between(lower, chest.rotation, (n + 1) / spine.length)));
    if (rig.joints.neck) turn("neck", between(chest.rotation, head.rotation, 0.45));
    turn("head", head.rotation);

    const eyes = head.position.with(1, ground + (head.position[1] - ground) * this.stature);
    const shift = add(eyes, this.#carried("head", rig.viewpoint), -1);
    if (rig.joints.left_upper_leg) {
      const seat = middleOf(this.#jointOf("left_upper_leg"), this.#jointOf("right_upper_leg"));
      const legHeight = height * rig.joints.left_upper_leg[1];
      if (this.isSeated) shift.splice(0, 3, ...add(middleOf(legs[0].root, legs[1].root), seat, -1));
      else if (!rig.joints.left_lower_leg) shift[1] = ground + legHeight - seat[1];
      else shift[1] = Math.max(shift[1], ground + 0.2 * legHeight - seat[1]);
    }
    for (const bone of Object.values(bones)) bone.position = add(bone.position, shift);
  }

  /**
   * @param {string} name
   * @param {number} side
   * @param {Limb} arm
   * @param {number[]} chest
   */
  #arm(name, side, arm, chest) {
    const { rig, bones } = this;
    const [clavicle, upper, lower, hand] = ARM_BONES[name];
    const reach = add(arm.target ?? arm.end, arm.root, -1);
    if (rig.joints[clavicle]) {
      // The shoulder rises with a raised arm, and comes forwards with one that reaches.
      const [, y, z] = rotate(inverse(chest), reach).map((n) =>
        clamp(n / (ARM[0] + ARM[1]), -1, 1),
      );
      const shrug = fromAngles(-side * 0.22 * z, 0, side * (y > 0 ? 0.4 : 0.1) * y);
      const { rotation } = bones[rig.parents[clavicle]];
      bones[clavicle] = { position: this.#jointOf(clavicle), rotation: multiply(rotation, shrug) };
    }
    const wanted = add(arm.root, reach);
    if (!rig.joints[upper]) {
      if (rig.joints[lower]) bones[lower] = { position: wanted, rotation: chest };
      return this.#aim(hand, wanted, arm.rotation);
    }

    const chain = rig.joints[lower] ? [upper, lower, hand] : [upper, hand];
    const [root, lengths] = [this.#jointOf(upper), this.#lengths(chain)];
    const length = lengths[0] + (lengths[1] ?? 0);
    const hanging = Math.max(-unit(reach)[1], 0) ** 2;
    const clear = Math.max(this.height * (rig.girth - Math.abs(rig.joints[upper][0])) - 0.06, 0);
    const copied = add(
      add(root, reach, length / (ARM[0] + ARM[1])),
      rotate(yawOnly(chest), [side * clear * hanging, 0, 0]),
    );
    const isCopied = arm.isResting || chain.length < 3;
    const target = towards(wanted, copied, isCopied ? 1 : unlikeness(root, arm.root));
    const stretch = clamp((1.01 * distance(root, target)) / length, 1, 1 + ARM_STRETCH);
    const { end, frames } = this.#limb(chain, root, target, stretch, bendOf(arm, chest, 1));

    // The forearm takes half of the hand's twist, so that the skin at the wrist keeps its shape.
    const forearm = frames[frames.length - 1];
    const along = rotate(forearm, [0, 0, -1]);
    const fingers = rotate(arm.rotation, [0, 0, -1]);
    const excess = Math.max(1 - WRIST_BEND / Math.acos(clamp(dot(fingers, along), -1, 1)), 0);
    this.#aim(
      hand,
      end,
      multiply(between(UNTURNED, turnBetween(fingers, along), excess), arm.rotation),
    );
    if (chain.length < 3) return void (bones[hand].rotation = bones[upper].rotation);
    const [x, y, z, w] = multiply(bones[hand].rotation, inverse(bones[lower].rotation));
    const twist = wrapAngle(2 * Math.atan2(dot([x, y, z], along), w));
    const share = Math.sign(twist) * Math.min(Math.abs(twist) / 2, Math.PI - Math.abs(twist));
    bones[lower].rotation = multiply(aboutAxis(along, share), bones[lower].rotation);
  }

  /**
   * @param {string} name
   * @param {Limb} leg
   */
  #leg(name, leg) {
    const { rig, bones, height } = this;
    const [upper, lower, foot, toes] = LEG_BONES[name];
    const chain = rig.joints[lower] ? [upper, lower, foot] : [upper, foot];
    const [root, lengths] = [this.#jointOf(upper), this.#lengths(chain)];
    const length = lengths[0] + (lengths[1] ?? 0);
    const wanted = leg.target ?? leg.end;
    const ownLength = distance(leg.root, leg.middle) + distance(leg.middle, leg.end);
    const copied = add(root, add(wanted, leg.root, -1), length / ownLength);
    const share = this.isSeated ? 0 : unlikeness(root, leg.root);
    const lift = Math.max(wanted[1] - ANKLE - this.ground, 0);
    const sole = this.ground + lift * (1 + share * (length / ownLength - 1));
    let target = towards(wanted, copied, share).with(1, sole + height * rig.joints[foot][1]);
    if (this.isSeated) {
      // The thigh lies along the seat, and a shin that cannot reach the floor hangs.
      const knee = add(root, unit(add(leg.middle, leg.root, -1)), lengths[0]);
      const ankle = add(knee, unit(add(leg.end, leg.middle, -1)), lengths[1] ?? 0);
      const isNear = clamp(2 - (ankle[1] - target[1]) / 0.06, 0, 1);
      target = ankle.with(1, ankle[1] + isNear * (target[1] - ankle[1]));
    }

    // A leg that cannot reach the floor lifts its heel.
    const [ball, short] = [
      height * rig.foot_length,
      distance(root, target) - length * (1 + LEG_STRETCH),
    ];
    const heel = ball ? Math.asin(clamp(short / ball, 0, 0.6)) : 0;
    const tipped = multiply(leg.rotation, fromAngles(0, -heel));
    const fromBall = [0, height * rig.joints[foot][1], ball];
    target = add(add(target, rotate(leg.rotation, fromBall), -1), rotate(tipped, fromBall));

    // A knee bends a lot for a small drop of the head, so the leg first gives a little.
    const need = distance(root, target) / length;
    const give = 1 - LEG_GIVE * clamp((need - 0.85) / 0.1, 0, 1);
    const stretch = clamp(need / 0.997, give, 1 + LEG_STRETCH);
    const { end } = this.#limb(chain, root, target, stretch, bendOf(leg, leg.rotation, -1));
    bones[foot] = { position: end, rotation: tipped };
    if (rig.joints[toes]) bones[toes] = { position: this.#jointOf(toes), rotation: leg.rotation };
  }

  /**
   * Pose the one or two long bones of a limb. Return its end, and the frame of each bone.
   * @param {string[]} chain
   * @param {number[]} root
   * @param {number[]} target
   * @param {number} stretch The factor by which the bones are lengthened.
   * @param {number[]} bend
   */
  #limb(chain, root, target, stretch, bend) {
    const lengths = this.#lengths(chain).map((length) => length * stretch);
    const along = unit(add(target, root, -1));
    const { middle, end } =
      lengths.length > 1
        ? solveLimb(root, target, lengths, bend)
        : { middle: null, end: add(root, along, lengths[0]) };
    const points = middle ? [root, middle, end] : [root, end];
    const outwards = unit(across(bend, along));
    const frames = lengths.map((_, n) => {
      const way = unit(add(points[n + 1], points[n], -1));
      // Both bones turn about one hinge, however far the joint is bent.
      const frame = pointing(way, rotate(turnBetween(along, way), outwards));
      this.#aim(chain[n], points[n], frame);
      return frame;
    });
    return { end, frames };
  }

  /**
   * Pose a bone so that its frame in `AvatarRig.frames` gets the rotation `frame`.
   * @param {string} bone
   * @param {number[]} position
   * @param {number[]} frame
   */
  #aim(bone, position, frame) {
    this.bones[bone] = { position, rotation: multiply(frame, inverse(this.rig.frames[bone])) };
  }

  /**
   * @param {string} bone
   * @param {number[]} angles
   */
  #eye(bone, angles) {
    const [yaw, pitch] = angles.map((n) => clamp(n, -EYE_TURN, EYE_TURN) * this.rig.eye_range);
    const rotation = multiply(this.bones.head.rotation, fromAngles(yaw, pitch));
    this.bones[bone] = { position: this.#jointOf(bone), rotation };
  }

  /** @param {Limb[]} arms */
  #fingers(arms) {
    for (const { bone, parent, axis, curled } of this.rig.knuckles) {
      const grips = arms[bone.startsWith("left") ? 0 : 1].grip;
      const grip = grips?.[bone.includes("index") ? 0 : 1] ?? RELAXED_GRIP;
      const fist = FIST[bone.includes("thumb") ? "thumb" : "finger"][Number(bone.at(-1)) - 1];
      const rotation = multiply(this.bones[parent].rotation, aboutAxis(axis, grip * fist - curled));
      this.bones[bone] = { position: this.#jointOf(bone), rotation };
    }
  }
}

/** @type {(parts: string[]) => Record<string, string[]>} */
const bySide = (parts) =>
  Object.fromEntries(
    ["left", "right"].map((side) => [side, parts.map((part) => `${side}_${part}`)]),
  );
const ARM_BONES = bySide(["shoulder", "upper_arm", "lower_arm", "hand"]);
const LEG_BONES = bySide(["upper_leg", "lower_leg", "foot", "toes"]);

/** @type {(a: number[], b: number[], share: number) => number[]} */
const towards = (a, b, share) => add(a, add(b, a, -1), share);
/** @type {(a: number[], b: number[]) => number[]} */
const middleOf = (a, b) => towards(a, b, 0.5);

/**
 * Return from 0 to 1 how far a limb should copy the skeleton's direction, and not its end's place.
 * @type {(root: number[], skeletonRoot: number[]) => number}
 */
const unlikeness = (root, skeletonRoot) =>
  clamp((distance(root, skeletonRoot) - SIMILAR) / (DIFFERENT - SIMILAR), 0, 1);

/**
 * Return the direction in which a skeleton's limb bends. A straight one bends along `rotation`'s Z.
 * @param {Limb} limb
 * @param {number[]} rotation
 * @param {number} z
 */
function bendOf({ bend, root, middle, end }, rotation, z) {
  if (bend) return bend;
  const bulge = across(add(middle, root, -1), unit(add(end, root, -1)));
  return add(bulge, rotate(rotation, [0, 0, z]), 0.01);
}
