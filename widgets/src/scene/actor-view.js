// A 3D view of actors who are posed as it is drawn, and not from a recording.

import { make, onResize } from "../controls/dom.js";
import { Emitter } from "../kernel/emitter.js";
import { linked } from "../kernel/widget-models.js";
import { light } from "./cameras.js";
import { Batch } from "./shape-batch.js";
import { Shapes } from "./shapes.js";
import { openBridge } from "./three-bridge.js";

/** @import { Bridge } from "./three-bridge.js" */
/**
 * @typedef {object} Show What is on the stage.
 * @property {(seconds: number) => boolean} advance Gives whether it is still moving.
 * @property {() => void} pose
 * @property {() => void} aim Points the camera.
 * @property {boolean} [fitted] Whether it must fill the view, whatever its size.
 */

const LONGEST_FRAME = 0.5;

/** Out of sight, time stands still. Event: "sight", when it comes into view or leaves it. */
export class ActorView extends Emitter {
  /** @type {Show | null} */
  show = null;
  /** Whether a headset is showing it, and calls `tick`. */
  immersed = false;
  tags = make("div", "wb-tags");
  size = [0, 0];
  /** @type {[HTMLElement, number[]][]} */
  #pinned = [];
  #running = false;
  #last = 0;

  /**
   * Null if there is no WebGL, which `element` then says.
   * @param {any} model A view's model that has a `_viewport`.
   * @param {HTMLElement} element
   * @param {AbortSignal} signal
   */
  static async open(model, element, signal) {
    try {
      return new ActorView(
        await openBridge(await linked(model, "_viewport"), signal),
        element,
        signal,
      );
    } catch (error) {
      const text = `The 3D view could not start. Is WebGL switched off in this browser? (${error})`;
      element.append(make("p", "wb-empty wb-stack", { role: "alert" }, text));
      return null;
    }
  }

  /**
   * @param {Bridge} bridge
   * @param {HTMLElement} element
   * @param {AbortSignal} signal
   */
  constructor(bridge, element, signal) {
    super();
    this.bridge = bridge;
    this.signal = signal;
    this.shapes = new Shapes(bridge.three);
    this.root = this.shapes.group(bridge.cast);
    this.batch = new Batch(bridge.three, bridge.cast);
    bridge.on("beforeRender", () => this.immersed || this.show?.pose());
    bridge.on("afterRender", () => this.#pinTags());
    const resized = () => {
      const [before, now] = [this.size, (this.size = [element.clientWidth, element.clientHeight])];
      if (this.inSight) bridge.resize(now[0], now[1]);
      if (this.inSight && (!before[0] || this.show?.fitted)) this.show?.aim();
      this.emit("sight");
      this.wake();
    };
    onResize(element, resized, signal);
    signal.addEventListener("abort", () => {
      bridge.cast.remove(this.root);
      this.batch.dispose();
      this.shapes.dispose();
    });
    // The picture has no elements, so this lets tests and tools ask what is drawn.
    Object.assign(this.tags, { theatre: this });
    element.prepend(bridge.element, this.tags);
  }

  get inSight() {
    return Math.min(...this.size) > 0 && !this.signal.aborted;
  }

  /**
   * @template {Show} T
   * @param {() => T} build It builds under `root`, and under that of `batch`.
   */
  stage(build) {
    this.root.remove(...this.root.children);
    this.batch.clear();
    this.tags.replaceChildren();
    this.#pinned = [];
    const show = build();
    this.show = show;
    this.batch.update();
    show.aim();
    this.wake();
    return show;
  }

  /**
   * @param {string} text
   * @param {number[]} point It may be changed in place.
   */
  pin(text, point) {
    const tag = this.tags.appendChild(make("span", "", {}, text));
    this.#pinned.push([tag, point]);
    return tag;
  }

  /**
   * @param {number[]} eye
   * @param {number[]} target
   * @param {number} reach How far from the origin shadows fall.
   */
  look(eye, target, reach, fov = 38) {
    const { camera, controls } = this.bridge;
    Object.assign(camera, { fov }).updateProjectionMatrix();
    camera.position.fromArray(eye);
    controls.target.fromArray(target);
    controls.update();
    light(this.bridge, reach);
    this.bridge.redraw();
  }

  /**
   * How far away something of this size fills the view.
   * @param {number} width
   * @param {number} height
   */
  distanceFor(width, height, fov = 38) {
    return (
      Math.max(width / this.bridge.camera.aspect, height) / 2 / Math.tan((fov * Math.PI) / 360)
    );
  }

  /** Draws frames until the show stands still. */
  wake() {
    if (this.#running) return;
    [this.#running, this.#last] = [true, performance.now()];
    const frame = () => {
      this.#running = this.inSight && !this.immersed && this.tick();
      if (this.inSight && !this.immersed) this.bridge.redraw();
      if (this.#running) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  tick() {
    const [last, now] = [this.#last, (this.#last = performance.now())];
    return this.show?.advance(Math.min((now - last) / 1000, LONGEST_FRAME)) ?? false;
  }

  #pinTags() {
    const [point, [width, height]] = [new this.bridge.three.Vector(), this.size];
    for (const [tag, place] of this.#pinned) {
      const { x, y, z } = point.fromArray(place).project(this.bridge.camera);
      tag.hidden = Math.abs(z) > 1;
      tag.style.transform = `translate(${((1 + x) * width) / 2}px, ${((1 - y) * height) / 2}px)`;
    }
  }
}
