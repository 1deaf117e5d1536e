// Chooses the avatar that each actor is drawn as, and builds figures of it.

import { Emitter } from "../kernel/emitter.js";
import { CHARACTER } from "../playback/motion.js";
import { Figure } from "../scene/figure.js";
import { AvatarFigure, loadAvatar } from "./avatars/avatar-figure.js";

/** @import { Remote } from "../kernel/remote.js" */
/** @import { Playback } from "../playback/playback.js" */
/** @import { Appearance } from "../scene/figure.js" */
/** @import { Shapes } from "../scene/shapes.js" */
/** @import { Bridge, ThreeObject } from "../scene/three-bridge.js" */
/** @import { LoadedAvatar } from "./avatars/avatar-figure.js" */

/** The roles of every tracked person, and of the members of an audience. */
export const [PEOPLE, AUDIENCE] = ["people", "audience"];

/**
 * The avatars that can be drawn. It emits "change" when figures must be built again.
 * @extends {Emitter<"change">}
 */
export class Avatars extends Emitter {
  /** @type {LoadedAvatar[]} */
  loaded = [];
  /** @type {Promise<LoadedAvatar[]> | null} */
  #loading = null;

  /**
   * @param {Remote<"AvatarState">} remote
   * @param {Bridge} bridge
   * @param {AbortSignal} signal
   */
  constructor(remote, bridge, signal) {
    super();
    this.remote = remote;
    remote.on("avatars", () => this.load(bridge), signal);
  }

  /**
   * Wait for the objects of the avatars that Python has sent. One that fails is left out.
   * @param {Bridge} bridge
   */
  async load(bridge) {
    const all = this.remote.get("avatars").map((avatar) => loadAvatar(avatar, bridge));
    const loading = (this.#loading = Promise.allSettled(all).then((results) =>
      results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : [])),
    ));
    const loaded = await loading;
    if (loading !== this.#loading) return;
    this.loaded = loaded;
    this.emit("change");
  }

  /**
   * Return a role's own avatars, or for a person the one for all people.
   * @param {string} role "character", "partner", "audience" or an actor's name.
   */
  of(role) {
    const own = this.loaded.filter(({ actors }) => actors.includes(role));
    if (own.length || role === CHARACTER || role === AUDIENCE) return own;
    return this.loaded.filter(({ actors }) => actors.includes(PEOPLE));
  }

  /**
   * Return a new figure of a role's avatar, or the built-in figure if it has none.
   * @param {string} role
   * @param {Shapes} shapes
   * @param {ThreeObject} parent It must not be part of a `ShapeBatch`.
   * @param {Appearance} [appearance] That of the built-in figure.
   */
  figureFor(role, shapes, parent, appearance) {
    const [avatar] = this.of(role);
    return avatar
      ? new AvatarFigure(avatar, shapes, parent)
      : new Figure(shapes, parent, appearance);
  }
}

/**
 * Return the avatars of a playback's project, once those that it has now are loaded.
 * @param {Playback} playback
 * @param {Bridge} bridge
 * @param {AbortSignal} signal
 */
export async function openAvatars(playback, bridge, signal) {
  const avatars = new Avatars(await playback.world.avatars, bridge, signal);
  await avatars.load(bridge);
  return avatars;
}
