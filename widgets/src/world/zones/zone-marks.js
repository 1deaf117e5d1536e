// Draws the zones and the objects, with their names.

import { fill, make, onResize } from "../../controls/dom.js";
import { add } from "../../scene/vectors.js";
import { rgbOf, ZONE_COLOUR } from "./heat-colours.js";
import { Marks, Triangles } from "./marks.js";
import { moveTo, ScreenOverlay } from "./screen-overlay.js";

/** @import { ShownZone } from "../../kernel/messages.js" */
/** @import { LayerHost } from "../layer.js" */
/** @import { Overlays } from "./overlays.js" */

const COLOUR = rgbOf(ZONE_COLOUR);
/** The widths of a floor zone's outline and of an object's edges, in metres. */
const [OUTLINE, EDGE] = [0.028, 0.014];

/**
 * Keep the project's zones in the scene, while `overlays` has them switched on.
 * @param {LayerHost} host
 * @param {Overlays} overlays
 */
export function drawZones(host, overlays) {
  const { bridge, playback, signal } = host;
  const { remote } = overlays;
  const [faces, edges] = [0, 1].map(() => new Marks(bridge.three, bridge.root, signal));
  /** @type {{label: HTMLElement, point: number[]}[]} */
  let names = [];
  /** @type {number[]} The left and the bottom of the insets, which are in the same picture. */
  let insetCorner = [Infinity, 0];
  const screen = new ScreenOverlay(host, () => {
    for (const { label, point } of names) {
      const at = screen.pixelsOf(point);
      moveTo(label, at && (at[0] < insetCorner[0] || at[1] > insetCorner[1]) ? at : null);
    }
  });

  function build() {
    const origin = playback.motion?.origin;
    const shown = origin && overlays.choices.zones ? remote.get("zones") : [];
    const zones = shown.map((zone) => inScene(zone, origin ?? []));
    const [filled, lines] = [new Triangles(), new Triangles()];
    for (const zone of zones) {
      addFaces(zone, filled);
      // A white border keeps an edge clear on a heatmap, and on a level of any colour.
      addEdges(zone, lines, [1, 1, 1], 1.8);
      addEdges(zone, lines, COLOUR, 1);
    }
    // A tint would change the colours of a heatmap.
    faces.show(filled, overlays.choices.heat ? 0 : 0.12);
    edges.show(lines, 0.95);
    names = zones.map((zone) => ({
      label: make("span", "wb-zone-name", { hidden: true }, zone.name),
      point: middleOf(zone),
    }));
    fill(screen.element, ...names.map(({ label }) => label));
    screen.refresh();
  }
  remote.watch("zones", build, signal);
  playback.on("motion", build, signal);
  overlays.onChange(
    "change",
    () => [overlays.choices.zones, !overlays.choices.heat],
    build,
    signal,
  );

  const insets = /** @type {HTMLElement} */ (host.element.querySelector(".wb-insets"));
  function avoidInsets() {
    const { left, bottom, width } = insets.getBoundingClientRect();
    insetCorner = width
      ? screen.pointerAt({ clientX: left - 30, clientY: bottom + 10 })
      : [0, -Infinity];
    screen.refresh();
  }
  for (const element of [insets, screen.element]) onResize(element, avoidInsets, signal);
}

/**
 * Return a zone in the scene's coordinates.
 * @param {ShownZone} zone
 * @param {number[]} origin
 * @returns {ShownZone}
 */
function inScene({ name, corners, heights, fill: triangles }, [x, y, z]) {
  const moved = (/** @type {number[]} */ corner) => [corner[0] - x, corner[1] - z];
  return {
    name,
    corners: corners.map(moved),
    heights: heights && heights.map((height) => height - y),
    fill: triangles.map((triangle) => triangle.map(moved)),
  };
}

/**
 * @param {ShownZone} zone
 * @param {Triangles} faces
 */
function addFaces({ corners, heights, fill: triangles }, faces) {
  const raised = (/** @type {number[]} */ [x, z]) => [x, heights?.[1] ?? 0, z];
  for (const triangle of triangles) faces.polygon(triangle.map(raised), COLOUR);
  if (heights) for (const [from, to] of sidesOf(corners)) faces.wall(from, to, heights, COLOUR);
}

/**
 * @param {ShownZone} zone
 * @param {Triangles} edges
 * @param {number[]} colour
 * @param {number} scale The factor by which the edges are widened.
 */
function addEdges({ corners, heights }, edges, colour, scale) {
  const half = (scale * EDGE) / 2;
  for (const [from, to] of sidesOf(corners)) {
    if (!heights) {
      edges.strip(from, to, 0, scale * OUTLINE, colour);
      continue;
    }
    // Each edge is two strips that cross, so that it can be seen from any side.
    for (const y of heights) {
      edges.strip(from, to, y, 2 * half, colour);
      edges.wall(from, to, [y - half, y + half], colour);
    }
    const [x, z] = from;
    edges.wall([x - half, z], [x + half, z], heights, colour);
    edges.wall([x, z - half], [x, z + half], heights, colour);
  }
}

/** @param {number[][]} corners */
function sidesOf(corners) {
  return corners.map((from, n) => [from, corners[(n + 1) % corners.length]]);
}

/**
 * Return the centre of the area of a zone's top.
 * @param {ShownZone} zone
 */
function middleOf({ heights, fill: triangles }) {
  let [sum, total] = [[0, 0, 0], 0];
  for (const [a, b, c] of triangles) {
    const area = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    sum = add(sum, [a[0] + b[0] + c[0], 0, a[1] + b[1] + c[1]], area / 3);
    total += area;
  }
  return [sum[0] / total, heights?.[1] ?? 0, sum[2] / total];
}
