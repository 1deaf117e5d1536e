// Draws the zones, the trails and the heatmaps in a replay.

import { onResize } from "../controls/dom.js";
import { onePerModel } from "../kernel/widget-models.js";
import { heatmapLegend } from "./zones/heatmap-legend.js";
import { drawHeatmaps } from "./zones/heatmap-marks.js";
import { overlayButton } from "./zones/overlay-controls.js";
import { Overlays } from "./zones/overlays.js";
import { drawZones } from "./zones/zone-marks.js";

/** @import { LayerHost } from "./layer.js" */

/**
 * Return what a replay has chosen to draw, which its page may change too.
 * @type {(host: LayerHost) => Promise<Overlays>}
 */
export const overlaysOf = onePerModel(async (/** @type {LayerHost} */ host) => {
  const { playback, session, element, signal } = host;
  const isVisible = () => element.getClientRects().length > 0;
  const overlays = new Overlays(await playback.world.zones, session, isVisible, signal);
  onResize(element, () => overlays.update(), signal);
  return overlays;
});

/** @param {LayerHost} host */
export async function zoneLayer(host) {
  const overlays = await overlaysOf(host);
  drawHeatmaps(host, overlays);
  drawZones(host, overlays);
  host.tools.append(overlayButton(overlays, host.signal));
  host.element.append(heatmapLegend(overlays, host.signal));
}
