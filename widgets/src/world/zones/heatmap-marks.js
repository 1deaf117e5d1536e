// Draws the trails and the heatmap that the kernel sent.

import { colourOf } from "../../controls/palette.js";
import { bufferOf } from "../../playback/motion.js";
import { blend, rampOf, rgbOf, scaleOf, TRAIL_COLOUR } from "./heat-colours.js";
import { Marks, Triangles } from "./marks.js";

/** @import { PackedHeatmap } from "../../kernel/messages.js" */
/** @import { LayerHost } from "../layer.js" */
/** @import { Overlays } from "./overlays.js" */

/** With more segments than this, trails are drawn thinner and fainter, so that busy routes show. */
const CROWDED = 3000;
const OPACITY = 0.92;

/**
 * Keep the answer of `overlays` in the scene. Nothing is done while the recording plays.
 * @param {LayerHost} host
 * @param {Overlays} overlays
 */
export function drawHeatmaps({ bridge, playback, redraw, signal }, overlays) {
  // A tile is seen only from the side that was looked at, so those on ceilings and near walls hide
  // nothing.
  const tiles = new Marks(bridge.three, bridge.root, signal, { isOneSided: true });
  const trails = new Marks(bridge.three, bridge.root, signal);

  function place() {
    const [x, y, z] = playback.origin;
    const [anchorX, anchorZ] = overlays.answer?.packed.anchor ?? [0, 0];
    trails.mesh.position.set(anchorX - x, 0, anchorZ - z);
    tiles.mesh.position.copy(trails.mesh.position);
    if (overlays.answer?.choice.heat === "looked") tiles.mesh.position.y = -y;
    redraw();
  }

  function build() {
    const { choice, packed } = overlays.answer ?? {};
    const isSplit = !!choice?.attitude;
    const crowding = Math.max((packed?.segmentValues.byteLength ?? 0) / CROWDED, 1);
    tiles.show(
      packed ? heatTriangles(packed, isSplit, choice?.heat === "looked") : new Triangles(),
      1,
    );
    const width = Math.max(0.03 / crowding ** 0.4, 0.012);
    trails.show(
      packed ? trailTriangles(packed, isSplit, width) : new Triangles(),
      0.85 / crowding ** 0.3,
    );
    place();
  }
  overlays.on("answer", build, signal);
  playback.on("motion", place, signal);
}

/**
 * @param {PackedHeatmap} packed
 * @param {boolean} isSplit
 * @param {boolean} fades Whether tiles with little time fade. Gaze reaches almost every surface.
 */
function heatTriangles(packed, isSplit, fades) {
  const triangles = new Triangles();
  const [tiles, seconds] = [packed.tiles, packed.tileSeconds].map(floatsOf);
  if (!seconds.length) return triangles;
  const { shareOf } = scaleOf(seconds);
  /** @type {number[][][]} */
  const ramps = [];
  new Int8Array(bufferOf(packed.tileValues)).forEach((value, n) => {
    const corners = [0, 3, 6, 9].map((at) => [...tiles.subarray(12 * n + at, 12 * n + at + 3)]);
    ramps[value] ??= rampOf(isSplit ? value : null);
    const share = shareOf(seconds[n]);
    triangles.polygon(
      corners,
      blend(ramps[value], share),
      fades ? Math.min(0.2 + 0.9 * share, OPACITY) : OPACITY,
    );
  });
  return triangles;
}

/**
 * @param {PackedHeatmap} packed
 * @param {boolean} isSplit
 * @param {number} width
 */
function trailTriangles(packed, isSplit, width) {
  const [triangles, ends] = [new Triangles(), floatsOf(packed.segments)];
  /** @type {number[][]} */
  const colours = [];
  new Int8Array(bufferOf(packed.segmentValues)).forEach((value, n) => {
    colours[value] ??= rgbOf(isSplit ? colourOf(value) : TRAIL_COLOUR);
    triangles.strip(ends.subarray(4 * n), ends.subarray(4 * n + 2), 0, width, colours[value]);
  });
  return triangles;
}

/** @param {DataView} bytes */
export function floatsOf(bytes) {
  return new Float32Array(bufferOf(bytes));
}
