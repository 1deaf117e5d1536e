// Turns a character's body, head and eyes by the angles that a detector or a live link gives.

import { wrap } from "../core/turning.js";
import { inverse, lookRotation, multiply, worldRotation, yawOf } from "./poses.js";

/** @import { Gaze, GazeObjects, SceneObject } from "../body-language.js" */
/** @import { Actor } from "./actor.js" */
/** @import { Rotation } from "./poses.js" */

/** The angles come at the model's rate, and are eased with this time constant in between. */
const EASING_SECONDS = 0.07;
/** These limit the head and eyes of a figure that has no body or head to turn. */
const [NECK_REACH, EYE_REACH] = [70, 35];
const ANGLES = /** @type {const} */ (["bodyYaw", "headYaw", "headPitch", "eyeYaw", "eyePitch"]);

/** Adds gaze to a figure's animation. body-language.d.ts describes its public members. */
export class GazeRig {
  #character;
  #objects;
  #angles = { bodyYaw: 0, headYaw: 0, headPitch: 0, eyeYaw: 0, eyePitch: 0 };
  /** @type {{object: SceneObject, before: Rotation, after: Rotation}[]} */
  #turned = [];

  /**
   * @param {{gaze: Gaze | null}} source
   * @param {Actor} character
   * @param {GazeObjects} objects
   */
  constructor(source, character, objects) {
    this.source = source;
    this.#character = character;
    this.#objects = objects;
  }

  get target() {
    return this.source.gaze?.target ?? "";
  }

  /** Take the gaze off each object again, unless the game has posed that object since. */
  restore() {
    for (const { object, before, after } of this.#turned.splice(0)) {
      const isUntouched = object.quaternion.toArray().every((x, n) => x === after[n]);
      if (isUntouched) object.quaternion.set(...before);
    }
  }

  /**
   * Turn the objects, which must have been restored.
   * @param {number} seconds The time since the last frame.
   */
  apply(seconds) {
    this.#ease(seconds);
    const [torso, ownHead] = ["torso", "head"].map((part) => yawOf(this.#character.poseOf(part)));
    const facing = Number.isNaN(torso) ? ownHead : torso;
    if (Number.isNaN(facing)) return;
    // Each turn is made in the world's frame, so a bone's own axes do not matter.
    const toFront = lookRotation(-facing, 0);
    const goals = this.#turns().map(([object, yaw, pitch]) => {
      const turn = multiply(lookRotation(facing + yaw, pitch), toFront);
      return { object, goal: multiply(turn, worldRotation(object)) };
    });
    for (const { object, goal } of goals) {
      const before = object.quaternion.toArray();
      const after = multiply(inverse(worldRotation(object.parent)), goal);
      object.quaternion.set(...after);
      this.#turned.unshift({ object, before, after });
    }
  }

  /** @param {number} seconds */
  #ease(seconds) {
    const share = 1 - Math.exp(-seconds / EASING_SECONDS);
    for (const name of ANGLES) {
      const now = this.#angles[name];
      this.#angles[name] = wrap(now + share * wrap((this.source.gaze?.[name] ?? 0) - now));
    }
  }

  /** @returns {[object: SceneObject, yaw: number, pitch: number][]} Parents come first. */
  #turns() {
    const { body, head, eyes = [] } = this.#objects;
    const angles = this.#angles;
    const bodyYaw = body ? angles.bodyYaw : 0;
    const headYaw = head ? within(NECK_REACH, bodyYaw, angles.headYaw) : bodyYaw;
    const eyeYaw = within(EYE_REACH, headYaw, angles.eyeYaw);
    /** @type {[SceneObject, number, number][]} */
    const turns = [];
    if (body) turns.push([body, bodyYaw, 0]);
    if (head) turns.push([head, headYaw, angles.headPitch]);
    for (const eye of eyes) if (eye) turns.push([eye, eyeYaw, angles.eyePitch]);
    return turns;
  }
}

/**
 * The angle nearest to `wanted` that is no further than `reach` from `centre`.
 * @type {(reach: number, centre: number, wanted: number) => number}
 */
const within = (reach, centre, wanted) =>
  centre + Math.min(Math.max(wrap(wanted - centre), -reach), reach);
