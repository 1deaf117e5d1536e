// The built-in figure: a stylised person, made of a skinned body and head, and posed from a skeleton.

import { buildHair, HAIRCUTS, hangHair } from "./figure/hair.js";
import { buildHead, HEAD_JOINT_COUNT, placeFeatures } from "./figure/head.js";
import { JOINT_COUNT, placeJoints } from "./figure/joints.js";
import { buildLimbs } from "./figure/limbs.js";
import { MeshBuilder } from "./figure/mesh-builder.js";
import { OUTFITS } from "./figure/outfits.js";
import { buildTorso } from "./figure/torso.js";
import { place } from "./shapes.js";

export { HAIRCUTS, OUTFITS };

/** @import { Shapes } from "./shapes.js" */
/** @import { Skeleton } from "./skeleton.js" */
/** @import { ThreeObject } from "./three-bridge.js" */
/** @typedef {{skin: string, top: string, legs: string, hair: string, cut: string, outfit: string}} Appearance Colours, and the names of a haircut and an outfit. */
/** @typedef {{eyes?: number[], mouth?: number, brows?: number, blink?: boolean}} Face `eyes` are yaw and pitch in the head, in radians. `brows` are sad below 0 and stern above. */

/** @type {Appearance} The character's default appearance. */
export const CHARACTER_APPEARANCE = {
  skin: "#f3c6a5",
  top: "#b8506b",
  legs: "#474b63",
  hair: "#4a3229",
  cut: "bun",
  outfit: "jumper",
};
/** @type {Appearance} The appearance of the character's conversation partner. */
export const PARTNER_APPEARANCE = {
  skin: "#b9855f",
  top: "#12a594",
  legs: "#5a5f66",
  hair: "#26211f",
  cut: "short",
  outfit: "shirt",
};

/** The 3D objects of one figure. Figures with the same outfit or haircut share its geometry. */
export class Figure {
  #body;

  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {Appearance} [appearance]
   */
  constructor(shapes, parent, appearance = CHARACTER_APPEARANCE) {
    const { skin, top, legs, hair, cut, outfit } = appearance;
    const palette = ["#ffffff", skin, top, legs, hair];
    this.root = shapes.group(parent);
    this.#body = shapes.skinned(this.root, `body ${outfit}`, palette, JOINT_COUNT, () => {
      const mesh = new MeshBuilder(shapes.detail === 1);
      buildTorso(mesh, OUTFITS[outfit]);
      buildLimbs(mesh, OUTFITS[outfit]);
      return mesh.arrays;
    });
    this.head = shapes.skinned(this.root, `head ${cut}`, palette, HEAD_JOINT_COUNT, () => {
      const mesh = new MeshBuilder(shapes.detail === 1);
      buildHead(mesh);
      buildHair(mesh, HAIRCUTS[cut]);
      return mesh.arrays;
    });
  }

  /**
   * Move the figure to match a skeleton, or hide it if there is none.
   * @param {Skeleton | null} skeleton
   * @param {Face} [face]
   */
  pose(skeleton, face = {}) {
    this.root.visible = !!skeleton;
    if (!skeleton) return;
    placeJoints(this.#body.skin, skeleton);
    place(this.head, skeleton.head);
    placeFeatures(this.head.skin, face);
    hangHair(this.head.skin, skeleton.head.rotation);
  }
}
