// A person or the character in a three.js scene: its parts, its channels and its game events.

import { Emitter } from "../core/emitter.js";
import { CHARACTER, splitKey } from "../core/names.js";
import { halfTurned, worldPose } from "./poses.js";
import { XRTracking } from "./xr-tracking.js";

/** @import { ActorOptions, PoseReceiver, SceneObject } from "../body-language.js" */
/** @import { Pose } from "./poses.js" */

const OPTIONS = ["name", "head", "leftHand", "rightHand", "parts", "height", "facesPlusZ", "xr"];

/** Supplies one actor's poses. body-language.d.ts describes its public members. */
export class Actor {
  /**
   * Each `FrameLoop` that has this actor listens here, so that each gets every event once.
   * @type {Emitter<{event: string, jump: undefined}>}
   */
  happenings = new Emitter(["event", "jump"]);
  #facesPlusZ;
  #tracking;
  /** @type {Map<string, number>} */
  #channels = new Map();
  /** @type {Map<string, string>} */
  #texts = new Map();

  /** @param {Omit<ActorOptions, "name">} options */
  static character(options) {
    return new Actor({ ...options, name: CHARACTER });
  }

  /** @param {ActorOptions} options */
  constructor(options) {
    const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
    if (unknown) {
      throw new Error(`An Actor has no option ${unknown}. Its options are ${OPTIONS.join(", ")}.`);
    }
    const { name = "user", head, leftHand, rightHand, parts, height, facesPlusZ, xr } = options;
    if (!name.trim() || name.includes(".")) {
      throw new Error(`"${name}" cannot be an actor's name, which needs some text and no dot.`);
    }
    /** @readonly */
    this.name = name;
    /** @type {Record<string, SceneObject | null | undefined>} */
    this.parts = { head, left_hand: leftHand, right_hand: rightHand, ...parts };
    for (const [part, object] of Object.entries(this.parts)) {
      if (object && !object.matrixWorld) throw new Error(`${name}'s ${part} is not an Object3D.`);
    }
    this.#facesPlusZ = facesPlusZ;
    this.#tracking = xr && new XRTracking(xr, () => this.recentre());
    if (height) this.setChannel("height", height);
  }

  /**
   * @param {string} name
   * @param {number} value
   */
  setChannel(name, value) {
    this.#channels.set(this.#keyOf(name), value);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  setText(name, text) {
    this.#texts.set(this.#keyOf(name), String(text));
  }

  /** @param {string} name */
  addEvent(name) {
    this.#keyOf(name);
    this.happenings.emit("event", name);
  }

  recentre() {
    this.happenings.emit("jump", undefined);
  }

  /**
   * @param {string} part
   * @returns {Pose} The pose of the part's object in the world, with -Z as its front.
   */
  poseOf(part) {
    const pose = worldPose(this.parts[part]);
    return this.#facesPlusZ && !part.endsWith("_hand") ? halfTurned(pose) : pose;
  }

  /**
   * Set this moment's parts, channels and texts on each receiver.
   * @param {PoseReceiver[]} receivers
   */
  writeTo(receivers) {
    const worn = this.#tracking?.read(this.parts.head?.parent ?? null);
    for (const part of Object.keys(this.parts)) {
      const pose = worn?.parts[part] ?? this.poseOf(part);
      for (const receiver of receivers) receiver.setPart(`${this.name}.${part}`, ...pose);
    }
    for (const receiver of receivers) {
      for (const [name, value] of Object.entries(worn?.channels ?? {})) {
        receiver.setChannel(`${this.name}.${name}`, value);
      }
      for (const [key, value] of this.#channels) receiver.setChannel(key, value);
      for (const [key, text] of this.#texts) receiver.setText(key, text);
    }
  }

  /**
   * A name that cannot be used is refused here, where the game gives it, and not in a later frame.
   * @param {string} name
   */
  #keyOf(name) {
    return splitKey(`${this.name}.${name}`).join(".");
  }
}
