import { place } from "../scene/shapes.js";
import { add, anglesOf, from, inverse, rotate, turn, within } from "../scene/vectors.js";

/** @import { Joint } from "../scene/skeleton.js" */
/** @import { Controller } from "./controller.js" */
/** @import { Headset } from "./headset.js" */

/** @typedef {[x: number, y: number, width: number, height: number]} Box In pixels. */
/**
 * @typedef {object} Target
 * @property {string} name
 * @property {Box} box
 * @property {(hand: Controller) => void} [press]
 * @property {(share: number) => void} [drag] Called with how far across it is held.
 */

export const INK = {
  paper: "#1c1f26",
  lane: "#30353f",
  text: "#f2f4f7",
  soft: "#b4bbc8",
  accent: "#9d97ff",
  alert: "#ff7d92",
};
const FONT = 'system-ui, Roboto, "Liberation Sans", sans-serif';

/** A canvas in the scene, which can be pointed at. It is painted only when its content changes. */
export class Panel {
  /** @type {Target[]} */
  targets = [];
  /** @type {Joint | null} */
  pose = null;
  /** The part that is painted, from the top. */
  used;
  #shown = "";

  /**
   * @param {Headset} headset
   * @param {[number, number]} pixels Powers of two, which small print needs to stay smooth.
   * @param {number} metres Across.
   * @param {boolean} [throughWalls] Whether it shows even from behind things in the room.
   */
  constructor(headset, [width, height], metres, throughWalls = true) {
    const { shapes, eyes } = headset;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.width = width;
    this.height = height;
    this.used = height;
    this.scale = metres / width;
    this.texture = Object.assign(new eyes.kinds.Texture(canvas), { anisotropy: 8 });
    this.root = shapes.group(headset.overlay);
    const screen = shapes.screen(this.root, this.texture, [metres, height * this.scale]);
    screen.position.y = (-height * this.scale) / 2;
    // Drawn first, so that hands and the wrist still come in front of it.
    if (throughWalls) [screen.material.depthTest, screen.renderOrder] = [false, -1];
    this.root.visible = false;
    headset.panels.push(this);
    headset.signal.addEventListener("abort", () => this.texture.dispose());
  }

  /** @param {Joint | null} pose Of the middle of its top edge, facing +Z. Null hides it. */
  put(pose) {
    place(this.root, (this.pose = pose));
  }

  /**
   * @param {string} content Says all that the picture depends on.
   * @param {() => void} draw
   */
  paint(content, draw) {
    if (content === this.#shown) return;
    [this.#shown, this.targets] = [content, []];
    this.pen.clearRect(0, 0, this.width, this.height);
    draw();
    this.texture.needsUpdate = true;
  }

  /**
   * @param {Box} box
   * @param {string} colour
   */
  fill(box, colour, radius = 14) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.roundRect(...box, radius);
    this.pen.fill();
  }

  /**
   * One line, shortened to fit.
   * @param {string} text
   * @param {Box} box
   * @param {number} size
   * @param {{colour?: string, align?: "left" | "center" | "right", bold?: boolean}} [style]
   */
  write(text, [x, y, width, height], size, { colour = INK.text, align = "left", bold } = {}) {
    const { pen } = this;
    const over = this.measure(text, size, bold) / width;
    const shown = over > 1.2 ? `${text.slice(0, Math.floor((text.length * 1.15) / over))}…` : text;
    Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
    pen.fillText(
      shown,
      x + { left: 0, center: 0.5, right: 1 }[align] * width,
      y + height / 2 + 2,
      width,
    );
  }

  /**
   * @param {string} text
   * @param {number} size
   */
  measure(text, size, bold = false) {
    this.pen.font = `${bold ? 700 : 500} ${size}px ${FONT}`;
    return this.pen.measureText(text).width;
  }

  /**
   * @param {string} name
   * @param {Box} box
   * @param {Target["press"] | null} press Null shows it as unavailable.
   */
  button(name, box, press, colour = INK.lane, ink = INK.text) {
    this.fill(box, colour);
    const inside = /** @type {Box} */ ([box[0] + 8, box[1], box[2] - 16, box[3]]);
    this.write(name, inside, 34, { colour: press ? ink : "#6c7482", align: "center", bold: true });
    if (press) this.targets.push({ name, box, press });
  }

  /**
   * A pixel's place in the panel's own axes.
   * @param {number} x
   * @param {number} y
   */
  offsetOf(x, y, lift = 0) {
    return [(x - this.width / 2) * this.scale, -y * this.scale, lift];
  }

  /**
   * Where an aim meets it, if it does and there is something to press.
   * @param {Joint} aim
   */
  hit(aim) {
    if (!this.pose || !this.targets.length) return null;
    const start = within(this.pose, aim.position);
    const way = rotate(inverse(this.pose.rotation), rotate(aim.rotation, [0, 0, -1]));
    const length = -start[2] / way[2];
    const [across, up] = add(start, way, length);
    const [x, y] = [across / this.scale + this.width / 2, -up / this.scale];
    if (!(way[2] < 0 && length > 0 && x >= 0 && x <= this.width && y >= 0 && y <= this.used))
      return null;
    const target = this.targets.find(
      ({ box }) => x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + box[3],
    );
    return { panel: this, length, x, target };
  }
}

/**
 * A pose that faces the `eye`, `lift` metres up its own face from `position`.
 * @param {number[]} position
 * @param {number[]} eye
 * @returns {Joint}
 */
export function facing(position, eye, lift = 0) {
  const rotation = turn(...anglesOf(add(position, eye, -1)));
  return { position: from({ position, rotation }, [0, lift, 0]), rotation };
}
