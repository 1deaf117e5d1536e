// Shows the playhead in the traits of a session and its views, which is what `jslink` follows.

import { keepInBrowser } from "../kernel/browser-traits.js";
import { lookUp } from "../kernel/widget-models.js";

/** @import { WidgetModel } from "../kernel/contract.js" */
/** @import { Playback } from "./playback.js" */

/**
 * Keep the playhead's traits of every follower of a `Playback` equal to the playhead, both ways.
 * @param {WidgetModel<"Playback">} model
 * @param {Playback} playback
 */
export function showPlayheadInTraits(model, playback) {
  const names = Object.keys(playback.playhead);
  const joined = new Set();
  /** @type {Set<any>} */
  const followers = new Set();
  const show = () => followers.forEach((follower) => follower.set(playback.playhead));

  /** @param {string} reference */
  async function join(reference) {
    if (joined.has(reference)) return;
    joined.add(reference);
    // The widget may have been closed since the list was sent.
    const follower = await lookUp(model, reference).catch(() => null);
    if (!follower) return;
    keepInBrowser(follower, names);
    for (const name of names) {
      follower.on(`change:${name}`, () => playback.setPlayhead({ [name]: follower.get(name) }));
    }
    follower.on("comm:close", () => followers.delete(follower));
    followers.add(follower);
    show();
  }

  const joinAll = () => model.get("followers").forEach(join);
  model.on("change:followers", joinAll);
  joinAll();
  playback.clock.on("time state", show);
  playback.on("selection", show);
}
