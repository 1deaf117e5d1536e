// Draws a replay's actors as their avatars.

/** @param {import("./layer.js").LayerHost} host */
export async function avatarLayer(host) {
  void host;
}
