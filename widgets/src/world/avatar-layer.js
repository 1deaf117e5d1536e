// Draws a replay's actors as their avatars.

import { openAvatars } from "./avatars.js";

/** @param {import("./layer.js").LayerHost} host */
export async function avatarLayer({ playback, bridge, signal, currentScene, redraw }) {
  const avatars = await openAvatars(playback, bridge, signal);
  // The replay has built its new scene by now, since it began to listen first.
  const cast = () => (currentScene()?.cast(avatars), redraw());
  playback.on("motion person", cast, signal);
  avatars.watch("change", cast, signal);
}
