// A copy of a user's avatar in a 3D scene, which is posed as the built-in figure is.

import { place } from "../../scene/shapes.js";
import { AvatarPose, fittedHeight, seatedHeight } from "./posing.js";

/** @import { SentAvatar } from "../../kernel/messages.js" */
/** @import { Face } from "../../scene/figure.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { Skeleton } from "../../scene/skeleton.js" */
/** @import { Bridge, ThreeObject } from "../../scene/three-bridge.js" */
/** @typedef {SentAvatar & Record<"nodes" | "skeletons" | "meshes", ThreeObject[]>} LoadedAvatar An avatar with the three.js objects of its widgets. */

/** A hidden head is scaled by this, since a part of a skinned mesh cannot be switched off. */
const VANISHING = 1e-4;

/**
 * Return an avatar with its three.js objects, once pythreejs has built them.
 * @param {SentAvatar} avatar
 * @param {Bridge} bridge
 * @returns {Promise<LoadedAvatar>}
 */
export async function loadAvatar(avatar, bridge) {
  const { model } = avatar;
  const references = [
    model.nodes,
    model.skins.map((s) => s.skeleton),
    model.meshes.map((m) => m.mesh),
  ];
  const [nodes, skeletons, meshes] = await Promise.all(
    references.map((list) => Promise.all(list.map(bridge.objectOf))),
  );
  return { ...avatar, nodes, skeletons, meshes };
}

/** One figure of an avatar. It has its own bones, and shares the geometries and the materials. */
export class AvatarFigure {
  /** Whether it sits on a seat that the skeleton's hips are on. */
  isSeated = false;
  #isPosed = false;
  #isTall = false;
  #model;
  #skeletons;

  /**
   * @param {LoadedAvatar} avatar
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   */
  constructor(avatar, shapes, parent) {
    const { model } = (this.avatar = avatar);
    this.root = shapes.group(parent);
    this.#model = Object.assign(shapes.group(this.root), { matrixAutoUpdate: false });
    /** @type {ThreeObject[]} The objects of the file's nodes, by their index. */
    this.nodes = avatar.nodes.map((node) =>
      Object.assign(new node.constructor(), { name: node.name }),
    );
    model.parents.forEach((above, n) =>
      (above === null ? this.#model : this.nodes[above]).add(this.nodes[n]),
    );
    const Matrix = this.root.matrix.constructor;
    this.#skeletons = model.skins.map(
      ({ joints, inverse_binds }, n) =>
        new avatar.skeletons[n].constructor(
          joints.map((joint) => this.nodes[joint]),
          inverse_binds.map((numbers) => new Matrix().fromArray(numbers)),
        ),
    );
    model.meshes.forEach(({ node, skin }, n) => {
      if (!avatar.drawn_nodes.includes(node)) return;
      const { constructor: Mesh, geometry, material, name } = avatar.meshes[n];
      // three.js would cull a skinned mesh by where its bind pose is.
      const flags = { name, castShadow: true, frustumCulled: skin === null };
      const mesh = Object.assign(new Mesh(geometry, material), flags);
      if (skin !== null) mesh.bind(this.#skeletons[skin], new Matrix());
      (skin === null ? this.nodes[node] : this.#model).add(mesh);
    });
    /** It has the pose of the skeleton's head. Hiding it hides the avatar's head. */
    this.head = shapes.group(this.root);
    let isShown = true;
    Object.defineProperty(this.head, "visible", {
      get: () => isShown,
      set: (visible) => {
        if (visible !== isShown) this.#showHead((isShown = visible));
      },
    });
    this.rest();
  }

  /**
   * Move the avatar to match a skeleton, or hide it if there is none.
   * @param {Skeleton | null} skeleton
   * @param {Face} [face]
   */
  pose(skeleton, face) {
    this.root.visible = !!skeleton;
    if (!skeleton) return;
    const { nodes, isSeated, avatar } = this;
    if (!this.#isPosed) {
      avatar.rig.bind_pose.forEach((numbers, n) => {
        nodes[n].position.fromArray(numbers);
        nodes[n].quaternion.fromArray(numbers, 3);
        nodes[n].scale.fromArray(numbers, 7);
      });
    }
    const height = isSeated
      ? seatedHeight(avatar.rig)
      : (avatar.height ?? fittedHeight(avatar.rig, skeleton.eyeHeight));
    const pose = new AvatarPose(avatar.rig, skeleton, { height, face, isSeated });
    pose.forEachNode((node, position, rotation) => {
      nodes[node].position.fromArray(position);
      nodes[node].quaternion.fromArray(rotation);
    });
    this.#placeModel(avatar.rig.placement, height);
    place(this.head, skeleton.head);
    [this.#isPosed, this.#isTall] = [true, pose.stature > 1.03];
  }

  /** Give every node the file's own transform. The model stands on `root`'s origin, facing -Z. */
  rest() {
    const { nodes, rig, height } = this.avatar;
    this.nodes.forEach((node, n) => {
      for (const part of ["position", "quaternion", "scale"]) node[part].copy(nodes[n][part]);
    });
    this.#placeModel(rig.rest_placement, height ?? fittedHeight(rig));
    [this.#isPosed, this.root.visible] = [false, true];
  }

  /** Take the figure out of its scene, and free its bones on the graphics card. */
  dispose() {
    this.root.parent?.remove(this.root);
    for (const skeleton of this.#skeletons) skeleton.boneTexture?.dispose();
  }

  /**
   * @param {number[]} placement
   * @param {number} height
   */
  #placeModel(placement, height) {
    this.#model.matrix.fromArray(placement.map((value, n) => (n < 15 ? value * height : 1)));
    this.#model.matrixWorldNeedsUpdate = true;
  }

  /** @param {boolean} visible */
  #showHead(visible) {
    // The view from the tracked head would be inside the body of an avatar that is taller.
    this.#model.visible = visible || !this.#isTall;
    const { driven, bind_pose } = this.avatar.rig;
    for (const { node, bone } of driven) {
      if (bone !== "head" && !bone.endsWith("eye")) continue;
      this.nodes[node].scale.fromArray(bind_pose[node], 7).multiplyScalar(visible ? 1 : VANISHING);
    }
  }
}
