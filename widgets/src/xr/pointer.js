// The beam with which a headset's controller points at panels.

import { place } from "../scene/shapes.js";
import { clamp, toWorld } from "../scene/vectors.js";

/** @import { Controller } from "./controller.js" */
/** @import { Headset } from "./headset.js" */

/** A beam from one hand, visible only while it points at a panel. The trigger presses buttons. */
export class Pointer {
  enabled = true;
  #dragging = "";
  #over = "";

  /**
   * @param {Headset} headset
   * @param {Controller} hand
   */
  constructor(headset, hand) {
    const { shapes, overlay } = headset;
    this.headset = headset;
    this.hand = hand;
    this.root = shapes.group(overlay);
    this.beam = shapes.mark(this.root, "box", "#ffffff", [0.002, 0.002, 1], [0, 0, 0], 0.6);
    this.dot = shapes.mark(this.root, "ball", "#ffffff", [1, 1, 1], [0, 0, 0], 0.99);
    this.glow = shapes.mark(overlay, "box", "#ffffff", [1, 1, 1e-4], [0, 0, 0], 0.2);
    // A panel that shows through a wall must not have its pointer hidden by that wall.
    for (const mark of [this.dot, this.glow]) mark.material.depthTest = false;
  }

  /** Draw the beam for this frame, and press or drag whatever it points at. */
  update() {
    const { hand } = this;
    const aim = this.enabled ? hand.pose : null;
    const hits = aim ? this.headset.panels.flatMap((panel) => panel.hit(aim) ?? []) : [];
    const [hit] = hits.sort((a, b) => a.length - b.length);
    place(this.root, hit ? aim : null);
    this.glow.visible = false;
    if (!hand.holds("trigger")) this.#dragging = "";
    if (!hit) return;
    const { panel, length, target, x } = hit;
    [this.beam.scale.z, this.beam.position.z, this.dot.position.z] = [length, -length / 2, -length];
    this.dot.scale.setScalar(14 * panel.scale);
    if (target?.press && panel.pose) {
      const [left, top, width, height] = target.box;
      const centre = toWorld(panel.pose, panel.offsetOf(left + width / 2, top + height / 2));
      place(this.glow, { position: centre, rotation: panel.pose.rotation });
      this.glow.scale.set(width * panel.scale, height * panel.scale, 1e-4);
      if (this.#over !== target.name) hand.vibrate(0.1, 10);
    }
    this.#over = target?.name ?? "";
    if (target && hand.pressed("trigger")) {
      this.#dragging = target.name;
      hand.vibrate(0.3, 20);
      target.press?.(hand);
    }
    const held = panel.targets.find(({ name }) => name === this.#dragging);
    held?.drag?.(clamp((x - held.box[0]) / held.box[2], 0, 1));
  }
}
