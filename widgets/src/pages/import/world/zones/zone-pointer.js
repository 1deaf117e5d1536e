// Lets the pointer draw a zone, pick an object and move corners in the Zones tab's 3D view.

import { fill, make } from "../../../../controls/dom.js";
import { add } from "../../../../scene/vectors.js";
import { moveTo, ScreenOverlay } from "../../../../world/zones/screen-overlay.js";
import { encloses, pointAtHeight, rectangleBetween } from "./outlines.js";
import { seenPoint } from "./seen-point.js";
import { MOST_CORNERS } from "./zone-editing.js";

/** @import { LayerHost } from "../../../../world/layer.js" */
/** @import { ZoneEditing, ZoneShape } from "./zone-editing.js" */

/** The pointer may move this many pixels in a click, which also lands on a corner so near. */
const CLICK_PIXELS = 7;
const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, number[]>} The metres along x and z that each key moves a corner. */
const NUDGES = {
  ArrowLeft: [-0.05, 0],
  ArrowRight: [0.05, 0],
  ArrowUp: [0, -0.05],
  ArrowDown: [0, 0.05],
};

/** Draws the shape that is being edited over the 3D view, and handles the pointer there. */
export class ZonePointer {
  #path = document.createElementNS(SVG, "path");
  #handles = make("div");
  /** @type {number[] | null} The point on the floor where the next corner would go. */
  #hovered = null;
  /** @type {{pixels: number[], corner: number[] | null, isDrag: boolean} | null} */
  #press = null;

  /**
   * @param {LayerHost} host
   * @param {ZoneEditing} editing
   */
  constructor(host, editing) {
    const { bridge, playback, signal } = host;
    this.host = host;
    this.editing = editing;
    this.screen = new ScreenOverlay(host, () => this.#place());
    const svg = document.createElementNS(SVG, "svg");
    svg.setAttribute("class", "wb-zone-draft");
    svg.append(this.#path);
    this.screen.element.append(svg, this.#handles);
    bridge.element.addEventListener("pointerdown", (event) => this.#down(event), { signal });
    addEventListener("pointermove", (event) => this.#move(event), { signal });
    addEventListener("pointerup", (event) => this.#up(event), { signal });
    addEventListener("pointercancel", () => (this.#press = null), { signal });
    editing.on("change shape", () => this.#place(), signal);
    editing.onChange(
      "change",
      () => editing.selected,
      () => this.#bringIntoView(),
      signal,
    );
    playback.on("motion", this.screen.refresh, signal);
  }

  get #origin() {
    return this.host.playback.origin;
  }

  get #isDrawing() {
    return this.editing.tool === "draw" && !this.editing.isComplete;
  }

  /**
   * Return the pixels of a shape's corners at its top (1) or its bottom (0).
   * @param {ZoneShape} shape
   */
  #pixelsOf({ corners, heights }, end = 1) {
    const y = heights?.[end] ?? this.#origin[1];
    return corners.map(([x, z]) => this.screen.pixelsOf(add([x, y, z], this.#origin, -1)));
  }

  /**
   * Return the x and z under a pixel, on the floor or at a height.
   * @param {number[]} pixels
   */
  #cornerAt(pixels, height = this.#origin[1]) {
    const [eye, direction] = this.screen.rayThrough(pixels);
    return pointAtHeight(add(eye, this.#origin), direction, height);
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button) return;
    const pixels = this.screen.pointerAt(event);
    this.#press = { pixels, corner: this.#cornerAt(pixels), isDrag: false };
    // This keeps the press from the camera's controls.
    if (this.#isDrawing) event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const press = this.#press;
    if (!press && !this.#isDrawing) return;
    const pixels = this.screen.pointerAt(event);
    if (press) press.isDrag ||= !isNear(pixels, press.pixels);
    if (!this.#isDrawing) return;
    const isOver = event.composedPath().includes(this.host.bridge.element);
    this.#hovered = press || isOver ? this.#cornerAt(pixels) : null;
    this.#place();
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const [{ editing }, press] = [this, this.#press];
    if (!press) return;
    const rectangle = this.#rectangle;
    this.#press = null;
    if (rectangle) {
      editing.drawCorners(rectangle);
      editing.finishOutline();
    } else if (this.#isDrawing) this.#addCorner(this.screen.pointerAt(event));
    else if (press.isDrag) return;
    else if (editing.tool === "pick") this.#pick(press.pixels);
    else if (!editing.tool) editing.start("", this.#zoneAt(press.pixels));
  }

  /** The rectangle that is being dragged out, if one is. */
  get #rectangle() {
    const press = this.#press;
    const isFirst = this.#isDrawing && !this.editing.draft;
    return isFirst && press?.isDrag && press.corner && this.#hovered
      ? rectangleBetween(press.corner, this.#hovered)
      : null;
  }

  /**
   * Add a corner. A click on the first or the last corner ends the outline instead.
   * @param {number[]} pixels
   */
  #addCorner(pixels) {
    const { editing } = this;
    const [corners, corner] = [editing.draft?.corners ?? [], this.#cornerAt(pixels)];
    const drawn = this.#pixelsOf({ corners, heights: null });
    if ([drawn[0], drawn.at(-1)].some((end) => end && isNear(end, pixels))) editing.finishOutline();
    else if (corner) editing.drawCorners([...corners, corner]);
    if (editing.draft?.corners.length === MOST_CORNERS) editing.finishOutline();
  }

  /** @param {number[]} pixels */
  async #pick(pixels) {
    const { editing, host } = this;
    const seen = seenPoint(host.bridge, this.screen, pixels);
    if (!seen) return editing.tab.failed("Nothing is drawn there. Click on an object.");
    const [point, eye] = [seen, host.bridge.camera.position.toArray()].map((own) =>
      add(own, this.#origin),
    );
    editing.offer(await editing.tab.ask("objects at", { point, eye }));
  }

  /**
   * Return the name of the newest zone whose top is drawn at a pixel, or "".
   * @param {number[]} pixels
   */
  #zoneAt(pixels) {
    const isUnder = (/** @type {ZoneShape} */ zone) =>
      encloses(
        this.#pixelsOf(zone).filter((corner) => !!corner),
        pixels,
      );
    return this.editing.zones.findLast(isUnder)?.name ?? "";
  }

  /** Slide the camera to the selected zone, if none of its corners is in the picture. */
  #bringIntoView() {
    const { shape, selected } = this.editing;
    const isSeen = (/** @type {number[] | null} */ at) =>
      at?.every((pixels, axis) => pixels > 0 && pixels < this.screen.size[axis]);
    if (!selected || !shape) return;
    const drawn = this.#pixelsOf(shape);
    const middle = this.screen.size.map((pixels) => pixels / 2);
    if (
      drawn.some(isSeen) ||
      encloses(
        drawn.filter((at) => !!at),
        middle,
      )
    )
      return;
    const { camera, controls } = this.host.bridge;
    const [x, z] = [0, 1].map((axis) => mean(shape.corners.map((corner) => corner[axis])));
    const step = add([x, 0, z], add(controls.target.toArray(), this.#origin), -1).with(1, 0);
    for (const moved of [camera.position, controls.target])
      moved.fromArray(add(moved.toArray(), step));
    controls.update();
    this.screen.refresh();
  }

  /** Draw the shape's edges, and put a handle on each corner. */
  #place() {
    const { editing } = this;
    const isDrawing = this.#isDrawing;
    const shape = editing.shape ?? { corners: [], heights: null };
    const next = isDrawing && this.#hovered ? [this.#hovered] : [];
    const traced = { ...shape, corners: this.#rectangle ?? [...shape.corners, ...next] };
    const [top, bottom] = [1, 0].map((end) => this.#pixelsOf(traced, end));
    const uprights = shape.heights ? [bottom, ...top.map((at, n) => [at, bottom[n]])] : [];
    const lines = [top, ...uprights].filter((line) => line.length && line.every(Boolean));
    this.#path.setAttribute("d", lines.map((line) => `M${line.join("L")}Z`).join(""));

    const count = editing.canEdit ? shape.corners.length : 0;
    if (this.#handles.children.length !== count)
      fill(this.#handles, ...Array.from({ length: count }, (_, n) => this.#handle(n)));
    [...this.#handles.children].forEach((own, n) =>
      moveTo(/** @type {HTMLElement} */ (own), top[n]),
    );
    // A click on a corner must reach the view while the outline is unfinished.
    this.#handles.inert = isDrawing;
    this.host.element.dataset.tool = isDrawing || editing.tool === "pick" ? editing.tool : "";
  }

  /**
   * Create the handle of one corner, which is dragged, or moved with the arrow keys.
   * @param {number} index
   */
  #handle(index) {
    const { editing } = this;
    const title = "Drag this corner, or move it with the arrow keys";
    const names = { type: "button", title, "aria-label": `Corner ${index + 1}` };
    const handle = make("button", "wb-zone-corner", names);
    /** @type {ZoneShape | null} */
    let before = null;
    handle.onpointerdown = (event) => {
      before = editing.draft;
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const corner = this.#cornerAt(this.screen.pointerAt(event), editing.shape?.heights?.[1]);
      if (corner) editing.moveCorner(index, corner);
    };
    handle.onlostpointercapture = () => editing.draft !== before && editing.saveShape();
    handle.onkeydown = (event) => {
      const [step, corner] = [NUDGES[event.key], editing.shape?.corners[index]];
      if (!step || !corner) return;
      event.preventDefault();
      event.stopPropagation();
      editing.moveCorner(
        index,
        corner.map((at, axis) => Number((at + step[axis]).toFixed(3))),
      );
    };
    handle.onkeyup = ({ key }) => key in NUDGES && editing.saveShape();
    return handle;
  }
}

/** @type {(a: number[], b: number[]) => boolean} */
const isNear = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) <= CLICK_PIXELS;

/** @param {number[]} numbers */
const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;
