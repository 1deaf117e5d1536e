// A 3D view of actors whose poses are computed in each frame, not read from a recording.

import { failureMessage, make, onResize } from "../controls/dom.js";
import { Emitter } from "../kernel/emitter.js";
import { fitShadows } from "./cameras.js";
import { ShapeBatch } from "./shape-batch.js";
import { Shapes } from "./shapes.js";
import { openBridge } from "./three-bridge.js";

/** @import { Bridge, HasViewport } from "./three-bridge.js" */
/**
 * @typedef {object} SceneContent What an `ActorView` draws.
 * @property {(seconds: number) => boolean} advance Move time on, and return whether anything is still moving.
 * @property {() => void} pose Update the 3D objects, just before they are drawn.
 * @property {() => void} aim Position the camera.
 * @property {() => void} [dispose] Free what it holds, when it is replaced or the view closes.
 * @property {boolean} [fitted] Whether to position the camera again whenever the view is resized.
 */

const LONGEST_FRAME = 0.5;

/**
 * Draws and animates its content, and pauses while it is hidden. It emits "sight" when its size
 * changes, which includes being shown or hidden.
 * @extends {Emitter<"sight">}
 */
export class ActorView extends Emitter {
  /** @type {SceneContent | null} */
  content = null;
  /** Whether a headset is showing the content. If so, the headset calls `tick`. */
  inHeadset = false;
  tags = make("div", "wb-tags");
  size = [0, 0];
  /** @type {[HTMLElement, number[]][]} */
  #labels = [];
  #running = false;
  #last = 0;

  /**
   * Create a view inside `element`. If WebGL cannot start, show a message there and return null.
   * @param {HasViewport} model
   * @param {HTMLElement} element
   * @param {AbortSignal} signal
   */
  static async open(model, element, signal) {
    try {
      const bridge = await openBridge(model, "_viewport", signal);
      return new ActorView(bridge, element, signal);
    } catch (error) {
      const text = `The 3D view could not start. Is WebGL switched off in this browser? (${error})`;
      element.append(failureMessage(text));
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
    this.root = this.shapes.group(bridge.root);
    this.batch = new ShapeBatch(bridge.three, bridge.root);
    bridge.on("beforeRender", () => this.inHeadset || this.content?.pose());
    bridge.on("afterRender", () => this.#placeLabels());
    const resized = () => {
      const [before, now] = [this.size, (this.size = [element.clientWidth, element.clientHeight])];
      if (this.visible) bridge.resize(now[0], now[1]);
      if (this.visible && (!before[0] || this.content?.fitted)) this.content?.aim();
      this.emit("sight");
      this.animate();
    };
    onResize(element, resized, signal);
    signal.addEventListener("abort", () => {
      this.content?.dispose?.();
      bridge.root.remove(this.root);
      this.batch.dispose();
      this.shapes.dispose();
    });
    // A canvas has no child elements to inspect, so this lets tests and tools ask what is drawn.
    Object.assign(this.tags, { actorView: this });
    element.prepend(bridge.element, this.tags);
  }

  /** Whether the view is open and visible. */
  get visible() {
    return Math.min(...this.size) > 0 && !this.signal.aborted;
  }

  /**
   * Replace the view's content with what `build` returns, and return that.
   * @template {SceneContent} T
   * @param {() => T} build It adds its objects to `root` or to `batch.root`.
   */
  setContent(build) {
    this.content?.dispose?.();
    this.root.remove(...this.root.children);
    this.batch.clear();
    this.tags.replaceChildren();
    this.#labels = [];
    const content = build();
    this.content = content;
    this.batch.update();
    content.aim();
    this.animate();
    return content;
  }

  /**
   * Add a text label that follows a point in the scene, and return its element.
   * @param {string} text
   * @param {number[]} point The caller may change it in place, to move the label.
   */
  addLabel(text, point) {
    const tag = this.tags.appendChild(make("span", "", text));
    this.#labels.push([tag, point]);
    return tag;
  }

  /**
   * Put the camera at `eye`, looking at `target`. `fov` is the vertical field of view in degrees.
   * @param {number[]} eye
   * @param {number[]} target
   * @param {number} reach The radius around the origin within which shadows are drawn, in metres.
   */
  setCamera(eye, target, reach, fov = 38) {
    const { camera, controls } = this.bridge;
    Object.assign(camera, { fov }).updateProjectionMatrix();
    camera.position.fromArray(eye);
    controls.target.fromArray(target);
    controls.update();
    fitShadows(this.bridge, reach);
    this.bridge.redraw();
  }

  /**
   * Return the camera distance at which a rectangle of this size just fits the view, in metres.
   * @param {number} width
   * @param {number} height
   */
  distanceFor(width, height, fov = 38) {
    const extent = Math.max(width / this.bridge.camera.aspect, height);
    return extent / 2 / Math.tan((fov * Math.PI) / 360);
  }

  /** Draw animation frames until the content stops moving. */
  animate() {
    if (this.#running) return;
    [this.#running, this.#last] = [true, performance.now()];
    const frame = () => {
      this.#running = this.visible && !this.inHeadset && this.tick();
      if (this.visible && !this.inHeadset) this.bridge.redraw();
      if (this.#running) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  /**
   * Advance the content by the real time since the last call, and return whether it is still
   * moving.
   */
  tick() {
    const [last, now] = [this.#last, (this.#last = performance.now())];
    return this.content?.advance(Math.min((now - last) / 1000, LONGEST_FRAME)) ?? false;
  }

  /** Move each text label to where its point appears on the screen. */
  #placeLabels() {
    const [point, [width, height]] = [new this.bridge.three.Vector(), this.size];
    for (const [tag, place] of this.#labels) {
      const { x, y, z } = point.fromArray(place).project(this.bridge.camera);
      tag.hidden = Math.abs(z) > 1;
      tag.style.transform = `translate(${((1 + x) * width) / 2}px, ${((1 - y) * height) / 2}px)`;
    }
  }
}
