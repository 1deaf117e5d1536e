// A jointed mannequin, posed from a skeleton.

import { place } from "./shapes.js";
import { add, clamp, dot, toWorld, unit } from "./vectors.js";

/** @import { Shapes } from "./shapes.js" */
/** @import { Limb, Skeleton } from "./skeleton.js" */
/** @import { ThreeObject } from "./three-bridge.js" */
/** @typedef {{skin: string, top: string, legs: string, hair: string, cut: string}} Appearance Colours, and the name of a haircut. */
/** @typedef {{eyes?: number[], mouth?: number, brows?: number, blink?: boolean}} Face `eyes` are yaw and pitch in the head, in radians. `brows` are sad below 0 and stern above. */

/** @type {Appearance} The character's default appearance. */
export const CHARACTER_APPEARANCE = {
  skin: "#fbd3b4",
  top: "#b8506b",
  legs: "#474b63",
  hair: "#4a3229",
  cut: "bun",
};
/** @type {Appearance} The appearance of the character's conversation partner. */
export const PARTNER_APPEARANCE = {
  skin: "#b9855f",
  top: "#12a594",
  legs: "#5a5f66",
  hair: "#26211f",
  cut: "short",
};
const [DARK, LIPS] = ["#2b2624", "#9c4a4a"];
const SIDES = [-1, 1];

/**
 * The ellipsoids of each haircut: a size and a centre, in metres.
 * @type {Record<string, number[][]>}
 */
export const HAIRCUTS = {
  short: [[0.203, 0.185, 0.215, 0, 0.043, 0.014]],
  bun: [
    [0.208, 0.22, 0.215, 0, 0.027, 0.02],
    [0.11, 0.11, 0.11, 0, 0.085, 0.125],
  ],
  long: [
    [0.212, 0.22, 0.215, 0, 0.027, 0.02],
    [0.225, 0.31, 0.15, 0, -0.045, 0.055],
  ],
  curly: [[0.255, 0.225, 0.24, 0, 0.052, 0.032]],
};

/** The 3D objects of a mannequin, with a face, fingers and feet. */
export class Figure {
  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {Appearance} [appearance]
   */
  constructor(shapes, parent, appearance = CHARACTER_APPEARANCE) {
    const { skin, top, legs } = appearance;
    this.shapes = shapes;
    this.root = shapes.group(parent);
    this.head = shapes.group(this.root);
    this.face = buildHead(shapes, this.head, appearance);
    this.chest = shapes.group(this.root);
    shapes.solid(this.chest, "ball", top, [0.295, 0.36, 0.195]);
    this.hips = shapes.solid(this.root, "ball", legs, [0.305, 0.24, 0.205]);
    this.neck = shapes.solid(this.root, "cylinder", skin, [0.072, 1, 0.072]);
    this.waist = shapes.solid(this.root, "taper", top, [0.25, 1, 0.175]);
    this.collars = SIDES.map(() => shapes.solid(this.root, "taper", top, [0.125, 1, 0.125]));
    this.hands = SIDES.map((side) => buildHand(shapes, this.root, skin, side));
    this.arms = this.hands.map(({ hand }) => this.#limb([top, skin], 0.088, hand));
    this.legs = SIDES.map(() => {
      const foot = shapes.group(this.root);
      shapes.solid(foot, "ball", DARK, [0.09, 0.085, 0.24], [0, -0.03, -0.05]);
      return this.#limb([legs, legs], 0.145, foot);
    });
  }

  /**
   * Move the mannequin to match a skeleton, or hide it if there is none.
   * @param {Skeleton | null} skeleton
   * @param {Face} [face]
   */
  pose(skeleton, face = {}) {
    this.root.visible = !!skeleton;
    if (!skeleton) return;
    const { head, chest, hips, arms, legs } = skeleton;
    const nape = toWorld(chest, [0, 0.12, 0.005]);
    place(this.head, head);
    place(this.chest, chest);
    place(this.hips, hips);
    this.face(face);
    this.shapes.stretch(this.neck, nape, toWorld(head, [0, -0.04, 0.02]));
    // `stretch` would lose the direction that the body faces, so the waist is placed by hand.
    const sign = Math.sign(dot(hips.rotation, chest.rotation));
    const rotation = unit(add(hips.rotation, chest.rotation, sign), hips.rotation);
    place(this.waist, {
      position: toWorld({ position: toWorld(hips, [0, 0.04, 0]), rotation }, [0, 0.11, 0]),
      rotation,
    });
    this.waist.scale.y = 0.24;
    arms.forEach((limb, side) => {
      const [index = 0.2, rest = 0.2] = limb.grip ?? [];
      this.arms[side](limb);
      this.shapes.stretch(this.collars[side], toWorld(chest, [0, 0.135, 0.005]), limb.root);
      this.hands[side].index.rotation.x = -2.2 * index;
      this.hands[side].rest.rotation.x = -2.2 * rest;
    });
    legs.forEach((limb, side) => this.legs[side](limb));
  }

  /**
   * Build an arm or a leg, and return a function that poses it.
   * @param {string[]} colours The colours of the upper and the lower bone.
   * @param {number} width
   * @param {ThreeObject} tip The hand or foot.
   * @returns {(limb: Limb) => void}
   */
  #limb([upperColour, lowerColour], width, tip) {
    /** @type {(kind: "ball" | "taper", colour: string, size: number) => ThreeObject} */
    const part = (kind, colour, size) =>
      this.shapes.solid(this.root, kind, colour, [size, size, size]);
    const socket = part("ball", upperColour, width * 1.04);
    const upper = part("taper", upperColour, width);
    const joint = part("ball", upperColour, width * 0.78);
    const lower = part("taper", lowerColour, width * 0.74);
    return ({ root, middle, end, rotation }) => {
      socket.position.fromArray(root);
      joint.position.fromArray(middle);
      this.shapes.stretch(upper, root, middle);
      this.shapes.stretch(lower, middle, end);
      place(tip, { position: end, rotation });
    };
  }
}

/**
 * Build a head, and return a function that sets its expression. Dark hair behind a paler face shows
 * its direction from across the room.
 * @param {Shapes} shapes
 * @param {ThreeObject} head
 * @param {Appearance} look
 * @returns {(face: Face) => void}
 */
function buildHead(shapes, head, { skin, hair, cut }) {
  /** @type {(colour: string, size: number[], centre: number[]) => ThreeObject} */
  const feature = (colour, size, centre) =>
    Object.assign(shapes.solid(head, "ball", colour, size, centre), { castShadow: false });
  shapes.solid(head, "ball", skin, [0.19, 0.24, 0.21]);
  for (const ball of HAIRCUTS[cut] ?? [])
    shapes.solid(head, "ball", hair, ball.slice(0, 3), ball.slice(3));
  feature(skin, [0.026, 0.038, 0.04], [0, -0.022, -0.101]);
  const lips = feature(LIPS, [0.044, 0.01, 0.02], [0, -0.063, -0.083]);
  const eyes = SIDES.map((side) => ({
    white: feature("#ffffff", [0.042, 0.034, 0.02], [side * 0.038, 0.006, -0.091]),
    iris: feature(DARK, [0.023, 0.027, 0.012], [side * 0.038, 0.006, -0.098]),
    brow: feature(hair, [0.046, 0.009, 0.016], [side * 0.039, 0.036, -0.089]),
  }));
  return ({ eyes: [yaw, pitch] = [0, 0], mouth = 0, brows = 0, blink = false }) => {
    lips.scale.y = 0.01 + 0.022 * mouth;
    eyes.forEach(({ white, iris, brow }, n) => {
      [white.scale.y, iris.scale.y] = blink ? [0.004, 0.005] : [0.034, 0.027];
      iris.position.x = SIDES[n] * 0.038 - 0.018 * clamp(yaw, -0.6, 0.6);
      iris.position.y = 0.006 + 0.014 * clamp(pitch, -0.5, 0.5);
      brow.rotation.z = SIDES[n] * (0.35 * brows - 0.06);
    });
  };
}

/**
 * Build a hand with fingers that can curl. They point along -Z, and +Y is the back of the hand.
 * @param {Shapes} shapes
 * @param {ThreeObject} parent
 * @param {string} skin
 * @param {number} side -1 for the left hand, and 1 for the right.
 * @returns The hand, and the knuckles that curl its `index` finger and the `rest`.
 */
function buildHand(shapes, parent, skin, side) {
  const hand = shapes.group(parent);
  shapes.solid(hand, "ball", skin, [0.08, 0.038, 0.115], [0, 0, -0.04]);
  const thumb = shapes.solid(hand, "ball", skin, [0.026, 0.026, 0.075]);
  thumb.position.set(-side * 0.042, -0.006, -0.045);
  thumb.rotation.y = side * 0.6;
  /** @type {(x: number, width: number) => ThreeObject} */
  const fingers = (x, width) => {
    const knuckle = shapes.group(hand);
    knuckle.position.set(side * x, 0, -0.078);
    shapes.solid(knuckle, "ball", skin, [width, 0.025, 0.105], [0, 0, -0.032]);
    return knuckle;
  };
  return { hand, index: fingers(-0.024, 0.022), rest: fingers(0.01, 0.056) };
}
