// Plays the workbench's exported clips on an AnimationMixer, with a layer for each class.

/** @import { AnimationAction, AnimationClip, Object3D } from "three" */
/** @import { AnimationTools, ClipLayer } from "../body-language.js" */

/**
 * @typedef {object} Fade A layer's cross-fade.
 * @property {Map<AnimationAction, number>} from Each action's weight when the fade began.
 * @property {AnimationAction} to
 * @property {number} seconds
 * @property {number} age
 */

// This is three.js's `LoopOnce`, which a game need not pass with its other tools.
const LOOP_ONCE = 2200;

/** Cross-fades within each layer. body-language.d.ts describes its public members. */
export class ClipLayers {
  #mixer;
  #clips;
  /** @type {Map<string, AnimationAction>} */
  #actions = new Map();
  /** @type {Map<string, Fade>} */
  #fades = new Map();

  /**
   * @param {object} figure
   * @param {{name: string}[]} animations
   * @param {ClipLayer[]} layers
   * @param {AnimationTools} tools
   */
  constructor(figure, animations, layers, tools) {
    const three = /** @type {typeof import("three")} */ (tools);
    this.#mixer = new three.AnimationMixer(/** @type {Object3D} */ (figure));
    this.#clips = /** @type {AnimationClip[]} */ (animations);
    // three.js adds actions in the order in which they started, so the additive ones all start now.
    for (const { bones, clips } of layers.filter(({ blend }) => blend === "additive")) {
      for (const name of clips) {
        const clip = this.#clipNamed(name).clone();
        clip.tracks = clip.tracks.filter((track) => bones.includes(track.name.split(".")[0]));
        this.#start(three.AnimationUtils.makeClipAdditive(clip, 0, this.#clipNamed("rest")));
      }
    }
    for (const name of layers.flatMap(({ held }) => held ?? [])) {
      this.#start(this.#clipNamed(name)).setLoop(LOOP_ONCE, 1).clampWhenFinished = true;
    }
  }

  /**
   * @param {string} layer
   * @param {string} clip
   */
  play(layer, clip, seconds = 0.7) {
    const to = this.#actions.get(clip) ?? this.#start(this.#clipNamed(clip));
    const last = this.#fades.get(layer);
    const from = new Map([...(last?.from.keys() ?? []), to].map((one) => [one, one.weight]));
    if (!to.weight) to.reset();
    this.#fades.set(layer, { from, to, seconds: last ? seconds : 0, age: 0 });
  }

  /** @param {number} seconds */
  update(seconds) {
    for (const fade of this.#fades.values()) {
      fade.age += seconds;
      const share = fade.age < fade.seconds ? fade.age / fade.seconds : 1;
      const eased = share * share * (3 - 2 * share);
      for (const [action, weight] of fade.from) {
        action.weight = (1 - eased) * weight + (action === fade.to ? eased : 0);
      }
    }
    this.#mixer.update(seconds);
  }

  /** @param {AnimationClip} clip */
  #start(clip) {
    const action = this.#mixer.clipAction(clip).setEffectiveWeight(0).play();
    this.#actions.set(clip.name, action);
    return action;
  }

  /** @param {string} name */
  #clipNamed(name) {
    const clip = this.#clips.find((one) => one.name === name);
    if (!clip) throw new Error(`The .glb file has no clip called ${name}. Export it again.`);
    return clip;
  }
}
