// Shows a recording's video in a replay.

/** @param {import("./layer.js").LayerHost} host */
export async function videoLayer(host) {
  void host;
}
