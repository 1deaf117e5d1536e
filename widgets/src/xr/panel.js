// Flat panels in VR, on which text and buttons are painted.

import { place } from "../scene/shapes.js";
import { add, anglesOf, fromAngles, inverse, rotate, toLocal, toWorld } from "../scene/vectors.js";

/** @import { Transform } from "../scene/skeleton.js" */
/** @import { Controller } from "./controller.js" */
/** @import { Headset } from "./headset.js" */

/** @typedef {[x: number, y: number, width: number, height: number]} Box A rectangle, in pixels. */
/**
 * An area of a panel that responds to the pointer.
 * @typedef {object} Target
 * @property {string} name
 * @property {Box} box
 * @property {(hand: Controller) => void} [press]
 * @property {(share: number) => void} [drag] Called while the trigger is held, with the position across it from 0 to 1.
 */

/** The colours of panels, which are always dark. */
export const COLOURS = {
  paper: "#1c1f26",
  lane: "#30353f",
  text: "#f2f4f7",
  soft: "#b4bbc8",
  accent: "#9d97ff",
  alert: "#ff7d92",
};
const FONT = 'system-ui, Roboto, "Liberation Sans", sans-serif';

/**
 * A canvas in the 3D scene that the wearer can point at. It is painted only when its content
 * changes.
 */
export class Panel {
  /** @type {Target[]} */
  targets = [];
  /** @type {Transform | null} */
  pose = null;
  /** The height of the part that is painted, in pixels from the top. */
  used;
  #shown = "";

  /**
   * @param {Headset} headset
   * @param {[number, number]} pixels The width and height. Small text is smooth only if they are
   *   powers of two.
   * @param {number} metres The panel's width in the room.
   * @param {boolean} [throughWalls] Whether it is visible even behind objects in the room.
   */
  constructor(headset, [width, height], metres, throughWalls = true) {
    const { shapes, stereo } = headset;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.width = width;
    this.height = height;
    this.used = height;
    this.scale = metres / width;
    this.texture = Object.assign(new stereo.constructors.Texture(canvas), { anisotropy: 8 });
    this.root = shapes.group(headset.overlay);
    const screen = shapes.screen(this.root, this.texture, [metres, height * this.scale]);
    screen.position.y = (-height * this.scale) / 2;
    // Drawn first, so that hands and the wrist still come in front of it.
    if (throughWalls) [screen.material.depthTest, screen.renderOrder] = [false, -1];
    this.root.visible = false;
    headset.panels.push(this);
    headset.signal.addEventListener("abort", () => this.texture.dispose());
  }

  /**
   * Move the panel, or hide it if `pose` is null.
   * @param {Transform | null} pose The pose of the middle of its top edge. The panel faces +Z.
   */
  setPose(pose) {
    place(this.root, (this.pose = pose));
  }

  /**
   * Clear the panel and call `draw`, unless `content` is the same as last time.
   * @param {string} content A key that changes whenever the picture should.
   * @param {() => void} draw
   */
  paint(content, draw) {
    if (content === this.#shown) return;
    [this.#shown, this.targets] = [content, []];
    this.ctx.clearRect(0, 0, this.width, this.height);
    draw();
    this.texture.needsUpdate = true;
  }

  /**
   * Paint a rounded rectangle.
   * @param {Box} box
   * @param {string} colour
   */
  fill(box, colour, radius = 14) {
    this.ctx.fillStyle = colour;
    this.ctx.beginPath();
    this.ctx.roundRect(...box, radius);
    this.ctx.fill();
  }

  /**
   * Paint one line of text in a box, squeezed or shortened to fit. `size` is in pixels.
   * @param {string} text
   * @param {Box} box
   * @param {number} size
   * @param {{colour?: string, align?: "left" | "center" | "right", bold?: boolean}} [style]
   */
  write(text, [x, y, width, height], size, { colour = COLOURS.text, align = "left", bold } = {}) {
    const { ctx } = this;
    const over = this.measure(text, size, bold) / width;
    const shown = over > 1.2 ? `${text.slice(0, Math.floor((text.length * 1.15) / over))}…` : text;
    Object.assign(ctx, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
    const anchor = x + { left: 0, center: 0.5, right: 1 }[align] * width;
    ctx.fillText(shown, anchor, y + height / 2 + 2, width);
  }

  /**
   * Set the font, and return the width of the text in pixels.
   * @param {string} text
   * @param {number} size
   */
  measure(text, size, bold = false) {
    this.ctx.font = `${bold ? 700 : 500} ${size}px ${FONT}`;
    return this.ctx.measureText(text).width;
  }

  /**
   * Paint a button, and make it respond to the pointer.
   * @param {string} name
   * @param {Box} box
   * @param {Target["press"] | null} press If it is null, the button is shown as disabled.
   */
  button(name, box, press, colour = COLOURS.lane, ink = COLOURS.text) {
    this.fill(box, colour);
    const inside = /** @type {Box} */ ([box[0] + 8, box[1], box[2] - 16, box[3]]);
    this.write(name, inside, 34, { colour: press ? ink : "#6c7482", align: "center", bold: true });
    if (press) this.targets.push({ name, box, press });
  }

  /**
   * Return a pixel's position in the panel's own axes, in metres, `lift` in front of the surface.
   * @param {number} x
   * @param {number} y
   */
  offsetOf(x, y, lift = 0) {
    return [(x - this.width / 2) * this.scale, -y * this.scale, lift];
  }

  /**
   * Return where a controller's ray meets the panel: its length, the pixel's x and any target
   * there. Return null if the ray misses, or if the panel has no targets.
   * @param {Transform} aim
   */
  hit(aim) {
    if (!this.pose || !this.targets.length) return null;
    const start = toLocal(this.pose, aim.position);
    const direction = rotate(inverse(this.pose.rotation), rotate(aim.rotation, [0, 0, -1]));
    const length = -start[2] / direction[2];
    const [across, up] = add(start, direction, length);
    const [x, y] = [across / this.scale + this.width / 2, -up / this.scale];
    if (!(direction[2] < 0 && length > 0 && x >= 0 && x <= this.width && y >= 0 && y <= this.used))
      return null;
    const target = this.targets.find(
      ({ box }) => x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + box[3],
    );
    return { panel: this, length, x, target };
  }
}

/**
 * Return a pose at `position` that faces `eye`, moved `lift` metres along its own up axis.
 * @param {number[]} position
 * @param {number[]} eye
 * @returns {Transform}
 */
export function facing(position, eye, lift = 0) {
  const rotation = fromAngles(...anglesOf(add(position, eye, -1)));
  return { position: toWorld({ position, rotation }, [0, lift, 0]), rotation };
}
