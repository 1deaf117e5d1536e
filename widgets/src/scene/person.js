// Draws a person as only the parts that were tracked.

import { place } from "./shapes.js";

/** @import { Pose, TrackedActor } from "../playback/motion.js" */
/** @import { Shapes } from "./shapes.js" */
/** @import { ThreeObject } from "./three-bridge.js" */

/** The colour of the person who is being labelled. */
export const SELECTED_COLOUR = "#12a594";
/** The colour of every other person. */
export const OTHER_COLOUR = "#8d97a5";
const LIMBS = ["torso shoulder elbow wrist hand", "hips hip knee ankle foot"];

/**
 * Return the pairs of tracked joints to join with a bone. A head and hands alone get no bones.
 * @param {string[]} parts
 */
export function bonesAmong(parts) {
  const sided = ["left", "right"].flatMap((side) =>
    LIMBS.map((limb) => limb.split(" ").map((joint, i) => (i ? `${side}_${joint}` : joint))),
  );
  const limbs = sided.filter((chain) => parts.includes(chain[2]));
  const chains = limbs.length ? [["hips", "torso", "neck", "head"], ...limbs] : [];
  return chains
    .map((chain) => chain.filter((joint) => parts.includes(joint)))
    .flatMap((chain) => chain.slice(1).map((joint, i) => [chain[i], joint]));
}

/** The 3D objects of one tracked person: their parts, their bones and a marker on the floor. */
export class Person {
  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {TrackedActor} actor
   * @param {boolean} selected Whether this is the person being labelled.
   */
  constructor(shapes, parent, actor, selected) {
    const colour = selected ? SELECTED_COLOUR : OTHER_COLOUR;
    this.body = shapes.group(parent);
    this.parts = [...actor.parts]
      .filter(([name]) => name !== "gaze")
      .map(([name, track]) => ({
        name,
        track,
        ...buildPart(shapes, this.body, name, colour),
      }));
    this.head = this.parts.find(({ name }) => name === "head")?.object;
    this.shapes = shapes;
    this.bones = bonesAmong([...actor.parts.keys()]).map((ends) => ({
      tracks: ends.map((joint) => actor.parts.get(joint)),
      bone: shapes.solid(this.body, "cylinder", colour, [0.045, 1, 0.045]),
    }));
    // A floating head is hard to place by eye, so a mark on the floor shows what it is above.
    this.spot = shapes.group(parent);
    shapes.ring(this.spot, colour, 0.17, 0.21, 0.8);
    this.dropLine = shapes.mark(this.spot, "box", colour, [0.01, 1, 0.01], [0, 0, 0], 0.35);
    // People who share an avatar look alike, so a mark over the head shows who is being labelled.
    this.pointer = shapes.group(this.spot);
    this.pointer.visible = false;
    if (selected) shapes.mark(this.pointer, "ball", colour, [0.15, 0.15, 0.15], [0, 0.42, 0]);
  }

  /**
   * Say whether an avatar stands in for the person. If so, only their marks are drawn.
   * @param {boolean} isEmbodied
   */
  setEmbodied(isEmbodied) {
    this.body.visible = this.dropLine.visible = !isEmbodied;
    this.pointer.visible = isEmbodied;
  }

  /**
   * Move every part to its track's pose, and hide the parts that are not tracked.
   * @param {(track: number | undefined) => Pose | null} poseOf
   */
  show(poseOf) {
    for (const { object, front, track } of this.parts) {
      const pose = poseOf(track);
      place(object, pose);
      if (front) front.visible = !!pose?.rotation;
    }
    for (const { tracks, bone } of this.bones) {
      const [from, to] = tracks.map(poseOf);
      bone.visible = !!from && !!to;
      if (from && to) this.shapes.stretch(bone, from.position, to.position);
    }
    const { x, y, z } = this.head.position;
    this.spot.visible = this.head.visible;
    this.spot.position.set(x, 0, z);
    this.pointer.position.y = y;
    this.dropLine.position.y = y / 2;
    this.dropLine.scale.y = Math.max(y, 1e-3);
  }
}

/**
 * Build the shape of one body part. `front` is the piece that shows its direction, which is hidden
 * while the rotation is unknown.
 * @param {Shapes} shapes
 * @param {ThreeObject} parent
 * @param {string} name
 * @param {string} colour
 * @returns {{object: ThreeObject, front?: ThreeObject}}
 */
function buildPart(shapes, parent, name, colour) {
  if (name === "left_hand" || name === "right_hand") {
    return { object: buildHand(shapes, parent, colour, name === "left_hand" ? -1 : 1, 1.25) };
  }
  const object = shapes.group(parent);
  const front = shapes.group(object);
  if (name === "head") {
    shapes.solid(object, "ball", colour, [0.22, 0.26, 0.23]);
    shapes.solid(front, "box", "#fafafa", [0.21, 0.1, 0.12], [0, 0.015, -0.1]);
    shapes.solid(front, "box", "#20242b", [0.19, 0.08, 0.02], [0, 0.015, -0.157]);
    shapes.solid(front, "cylinder", "#fafafa", [0.228, 0.035, 0.24], [0, 0.02, 0]);
  } else if (name === "torso") {
    shapes.solid(object, "ball", colour, [0.38, 0.36, 0.2], [0, -0.03, 0]);
    shapes.solid(front, "ball", "#fafafa", [0.08, 0.08, 0.04], [0, 0, -0.095]);
  } else {
    shapes.solid(object, "ball", colour, [0.07, 0.07, 0.07]);
  }
  return { object, front };
}

/**
 * Build a simple hand and return its group. The fingers point along -Z, and +Y is the back of the
 * hand.
 * @param {Shapes} shapes
 * @param {ThreeObject} parent
 * @param {string} colour
 * @param {number} side -1 for the left hand, and 1 for the right.
 */
export function buildHand(shapes, parent, colour, side, scale = 1) {
  const hand = shapes.group(parent);
  hand.scale.setScalar(scale);
  shapes.solid(hand, "ball", colour, [0.08, 0.038, 0.15], [0, 0, -0.05]);
  const thumb = shapes.solid(hand, "ball", colour, [0.028, 0.028, 0.075]);
  thumb.position.set(-side * 0.042, 0, -0.035);
  thumb.rotation.y = side * 0.6;
  return hand;
}
