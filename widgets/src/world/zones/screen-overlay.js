// An element that lies over the 3D view, whose children follow points in the scene.

import { make, onResize } from "../../controls/dom.js";

/** @import { LayerHost } from "../layer.js" */

/** Keeps an element over the 3D view, and has its content placed again when the camera moves. */
export class ScreenOverlay {
  size = [0, 0];
  #camera;
  #point;
  /** @type {number[]} */
  #viewed = [];

  /**
   * @param {LayerHost} host
   * @param {() => void} place It is called after a frame is drawn, if anything has changed.
   */
  constructor({ bridge, redraw, signal }, place) {
    this.element = make("div", "wb-screen-overlay");
    this.#camera = bridge.camera;
    this.#point = new bridge.three.Vector();
    /** Have the content placed again, because it has changed. */
    this.refresh = () => ((this.#viewed = []), redraw());
    const view = bridge.element;
    view.after(this.element);
    const fit = () => {
      this.size = [view.offsetWidth, view.offsetHeight];
      const [left, top, width, height] = [view.offsetLeft, view.offsetTop, ...this.size];
      const box = Object.entries({ left, top, width, height });
      for (const [side, pixels] of box) this.element.style.setProperty(side, `${pixels}px`);
      this.refresh();
    };
    onResize(view, fit, signal);
    bridge.on("afterRender", () => {
      const { elements } = this.#camera.matrixWorld;
      if (this.#viewed.length && this.#viewed.every((number, n) => number === elements[n])) return;
      this.#viewed = [...elements];
      place();
    });
  }

  /**
   * Return the pixels from the left and the top at which a point of the scene is drawn, or null if
   * it is behind the camera.
   * @param {number[]} point
   */
  pixelsOf(point) {
    const { x, y, z } = this.#point.fromArray(point).project(this.#camera);
    return Math.abs(z) <= 1 ? [((1 + x) * this.size[0]) / 2, ((1 - y) * this.size[1]) / 2] : null;
  }

  /**
   * Return the pixels from the left and the top at which a pointer is.
   * @param {{clientX: number, clientY: number}} event
   */
  pointerAt({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /**
   * Return the camera's position, and the unit direction from there through a pixel.
   * @param {number[]} pixels
   * @returns {number[][]}
   */
  rayThrough([left, top]) {
    const { position } = this.#camera;
    this.#point.set((2 * left) / this.size[0] - 1, 1 - (2 * top) / this.size[1], 0);
    const direction = this.#point.unproject(this.#camera).sub(position).normalize();
    return [position.toArray(), direction.toArray()];
  }
}

/**
 * Move an element to a place in its `ScreenOverlay`, or hide it if there is none.
 * @param {HTMLElement} element
 * @param {number[] | null} pixels
 */
export function moveTo(element, pixels) {
  if (element.hidden !== !pixels) element.hidden = !pixels;
  if (pixels) element.style.transform = `translate(${pixels[0]}px, ${pixels[1]}px)`;
}
