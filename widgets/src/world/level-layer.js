// Draws the level in a replay.

/** @param {import("./layer.js").LayerHost} host */
export async function levelLayer(host) {
  void host;
}
