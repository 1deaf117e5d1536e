// Finds the point of the scene that is drawn at a pixel. It asks the graphics card, so that it
// passes over whatever is cut away or faces the other way, exactly as the picture does.

import { add } from "../../../../scene/vectors.js";
import { Marks, Triangles } from "../../../../world/zones/marks.js";

/** @import { Bridge } from "../../../../scene/three-bridge.js" */
/** @import { ScreenOverlay } from "../../../../world/zones/screen-overlay.js" */

const STEPS = 256;
const CORNERS = [
  [-5, -3],
  [5, -3],
  [0, 6],
];

/**
 * Return the point in the scene's coordinates, or null if nothing is drawn there.
 *
 * Small triangles are drawn over the pixel at ever greater distances, each with its number as its
 * colour. The last one that nothing hides is the one that shows. A second pass narrows that down.
 * @param {Bridge} bridge
 * @param {ScreenOverlay} screen
 * @param {number[]} pixels
 */
export function seenPoint(bridge, screen, pixels) {
  const centre = pixels.map((at) => Math.floor(at) + 0.5);
  const [eye, direction] = screen.rayThrough(centre);
  const rays = CORNERS.map(([x, y]) => screen.rayThrough([centre[0] + x, centre[1] + y])[1]);
  const done = new AbortController();
  const probe = new Marks(bridge.three, bridge.scene, done.signal, { isExact: true });

  /** @type {(near: number, far: number) => number | null} */
  function depthBetween(near, far) {
    const [triangles, depthAt] = [new Triangles(), logarithmic(near, far)];
    for (let step = 0; step < STEPS; step++) {
      const corners = rays.map((ray) => add(eye, ray, depthAt(step)));
      triangles.polygon(corners, [step / (STEPS - 1), 0, 1]);
    }
    probe.show(triangles, 1);
    const [step, green, blue] = colourAt(bridge.drawNow(), centre, screen.size[0]);
    return green === 0 && blue === 255 && step < STEPS - 1 ? depthAt(step + 0.5) : null;
  }
  const rough = depthBetween(1.5 * bridge.camera.near, 0.95 * bridge.camera.far);
  const depth = rough && (depthBetween(0.96 * rough, 1.04 * rough) ?? rough);
  done.abort();
  bridge.drawNow();
  return depth ? add(eye, direction, depth) : null;
}

/** @type {(near: number, far: number) => (step: number) => number} */
const logarithmic = (near, far) => (step) => near * (far / near) ** (step / (STEPS - 1));

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} pixels
 * @param {number} width The width at which the canvas is shown.
 */
function colourAt(canvas, pixels, width) {
  const [x, y] = pixels.map((at) => Math.floor((at * canvas.width) / width));
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  context?.drawImage(canvas, x, y, 1, 1, 0, 0, 1, 1);
  return context?.getImageData(0, 0, 1, 1).data ?? [];
}
