// Shows a taught character's behaviours on the figure that was exported with its policy.

import { ClipLayers } from "./clip-layers.js";

/** @import { AnimationTools, LoadedFigure } from "../body-language.js" */
/** @import { Policy } from "../core/policy.js" */

/** Plays each behaviour that a policy picks. body-language.d.ts describes its public members. */
export class TaughtCharacter {
  #layers;

  /**
   * @param {Policy} policy
   * @param {LoadedFigure} gltf
   * @param {AnimationTools} tools
   */
  constructor(policy, { scene, animations }, tools) {
    const about = scene.userData.body_language;
    if (!about?.layers) {
      throw new Error("This figure has no layers of clips. Give the .glb file from characters/.");
    }
    /** @readonly */
    this.policy = policy;
    const layers = (this.#layers = new ClipLayers(scene, animations, about.layers, tools));
    policy.on("behaviour", ({ name, clip }) => layers.play(name, clip, about.blend_seconds));
  }

  /**
   * @param {number} time The game's time.
   * @param {number} seconds The time since the last frame.
   */
  update(time, seconds) {
    this.policy.advance(time);
    this.#layers.update(seconds);
  }
}
