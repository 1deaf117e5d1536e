// Reads a headset and its controllers from three.js's WebXR manager.

import { multiply, UNTRACKED, worldRotation } from "./poses.js";

/** @import { SceneObject, XRManager } from "../body-language.js" */
/** @import { Pose } from "./poses.js" */

const BUTTONS = ["trigger", "grip"];

/** The poses and buttons of the person who wears the headset. */
export class XRTracking {
  #xr;
  #onJump;
  /** @type {XRReferenceSpace | null} */
  #space = null;
  /**
   * The input sources whose positions have been measured. Some kinds only ever have an estimate.
   * @type {WeakSet<XRInputSource>}
   */
  #measured = new WeakSet();

  /**
   * @param {XRManager} xr
   * @param {() => void} onJump It is called before poses that are in a new or recentred space.
   */
  constructor(xr, onJump) {
    this.#xr = xr;
    this.#onJump = onJump;
  }

  /**
   * @param {SceneObject | null} rig The object that carries the player, or null if there is none.
   * @returns {{parts: Record<string, Pose>, channels: Record<string, number>} | null} The head,
   *   hands and buttons in this frame, or null if there is no session.
   */
  read(rig) {
    const space = this.#xr.isPresenting ? /** @type {any} */ (this.#xr.getReferenceSpace()) : null;
    if (space !== this.#space) this.#follow(space);
    if (!space) return null;
    const frame = /** @type {XRFrame | null} */ (this.#xr.getFrame());
    const viewer = frame?.getViewerPose(space);
    const head = viewer && !viewer.emulatedPosition ? inWorld(viewer, rig) : UNTRACKED;
    /** @type {Record<string, Pose>} */
    const parts = { head, left_hand: UNTRACKED, right_hand: UNTRACKED };
    /** @type {Record<string, number>} */
    const channels = {};
    for (const source of frame?.session.inputSources ?? []) {
      const side = source.handedness;
      if (side === "none") continue;
      // The Record page takes a hand's pose from the same space, so its models suit this game.
      const pose = frame?.getPose(source.targetRaySpace, space);
      if (pose && !pose.emulatedPosition) this.#measured.add(source);
      const isLost = !pose || (pose.emulatedPosition && this.#measured.has(source));
      if (!isLost) parts[`${side}_hand`] = inWorld(pose, rig);
      for (const [n, name] of BUTTONS.entries()) {
        channels[`${side}_${name}`] = source.gamepad?.buttons[n]?.value ?? 0;
      }
    }
    return { parts, channels };
  }

  /** @param {XRReferenceSpace | null} space */
  #follow(space) {
    // A game may move smoothly by making a new offset space in each frame, which is not a jump.
    if (!space || !this.#space) this.#onJump();
    this.#space?.removeEventListener("reset", this.#onJump);
    space?.addEventListener("reset", this.#onJump);
    this.#space = space;
  }
}

/**
 * @param {XRPose} pose
 * @param {SceneObject | null} rig
 * @returns {Pose}
 */
function inWorld({ transform: { position: p, orientation: q } }, rig) {
  const rotation = multiply(worldRotation(rig), [q.x, q.y, q.z, q.w]);
  if (!rig) return [p.x, p.y, p.z, ...rotation];
  const m = rig.matrixWorld.elements;
  const [x, y, z] = [0, 1, 2].map((n) => m[n] * p.x + m[4 + n] * p.y + m[8 + n] * p.z + m[12 + n]);
  return [x, y, z, ...rotation];
}
