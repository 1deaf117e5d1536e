// Lets the user move and turn a level by dragging it in the 3D view.

import { button, buttonGroup, make } from "../../../controls/dom.js";
import { add, DEGREE, distance } from "../../../scene/vectors.js";
import { ScreenOverlay } from "../../../world/zones/screen-overlay.js";
import { aboutPivot, inMillimetres } from "./level-placing.js";
import { pointAtHeight } from "./zones/outlines.js";

/** @import { LayerHost } from "../../../world/layer.js" */
/** @import { Tab } from "../page.js" */
/** @import { Placing } from "./level-placing.js" */

/** @type {Record<string, string>} */
const TOOLS = {
  Look: "Dragging moves the camera",
  Move: "Dragging moves the level. The people's paths stay where they are",
  Turn: "Dragging rotates the level around the people",
};

/**
 * Add the tools that say what dragging does. The level follows the pointer in the browser alone,
 * and is saved when the pointer is released.
 * @param {LayerHost} host
 * @param {Tab<"LevelImportState">} tab
 * @param {() => number[]} pivot
 * @param {() => void} showWhole Moves the camera so that it shows all of the level.
 */
export function levelDragging(host, { remote, ask }, pivot, showWhole) {
  const { bridge, playback, element, signal } = host;
  const screen = new ScreenOverlay(host, () => {});
  let tool = "Look";
  const { buttons, mark } = buttonGroup(
    Object.keys(TOOLS),
    (name) => mark((tool = name)),
    (name) => TOOLS[name],
  );
  mark(tool);
  const whole = button("Whole level", "Show all of the level", showWhole);
  element.append(make("div", "wb-segments wb-level-tools", ...buttons, whole));

  /**
   * Return the point of the floor that is under the pointer, in the recordings' coordinates.
   * @param {PointerEvent} event
   */
  function floorPoint(event) {
    const [eye, direction] = screen.rayThrough(screen.pointerAt(event));
    const point = pointAtHeight(eye, direction, 0);
    return point && add([point[0], 0, point[1]], playback.origin);
  }

  /** @param {PointerEvent} down */
  function drag(down) {
    const [chosen, from] = [remote.get("chosen"), floorPoint(down)];
    const [model] = bridge.level.children;
    if (tool === "Look" || down.button || !chosen.name || !from || !model) return;
    const { name, placement } = chosen;
    // Without this, the camera's controls would get the mouse events that follow.
    down.preventDefault();
    bridge.controls.enabled = false;
    bridge.element.setPointerCapture(down.pointerId);
    const [centre, turned] = [pivot(), model.quaternion.clone()];
    /** @type {(point: number[]) => number} */
    const bearing = ([x, , z]) => Math.atan2(x - centre[0], z - centre[2]) / DEGREE;
    /** @type {Placing} */
    let placing = placement;
    /** @param {Placing} next */
    function preview(next) {
      placing = next;
      model.position.fromArray(next.move);
      model.quaternion.copy(turned);
      model.rotateY((next.turn - placement.turn) * DEGREE);
      host.redraw();
    }
    const dragging = new AbortController();
    const options = { signal: AbortSignal.any([signal, dragging.signal]) };
    /** @param {PointerEvent} event */
    function follow(event) {
      const to = floorPoint(event);
      if (!to) return;
      const turn = Math.round(placement.turn + bearing(to) - bearing(from ?? to));
      const move = inMillimetres(add(placement.move, add(to, from ?? to, -1)));
      preview(tool === "Move" ? { ...placement, move } : aboutPivot(placement, centre, { turn }));
    }
    async function save() {
      dragging.abort();
      bridge.controls.enabled = true;
      const { turn, move } = placing;
      if (turn === placement.turn && !distance(move, placement.move)) return;
      if ((await ask("place", { name, changes: { turn, move } })) === undefined) preview(placement);
    }
    bridge.element.addEventListener("pointermove", follow, options);
    bridge.element.addEventListener("lostpointercapture", save, options);
  }
  bridge.element.addEventListener("pointerdown", drag, { signal, capture: true });
}
