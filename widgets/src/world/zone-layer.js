// Draws the zones, the trails and the heatmaps in a replay.

/** @param {import("./layer.js").LayerHost} host */
export async function zoneLayer(host) {
  void host;
}
