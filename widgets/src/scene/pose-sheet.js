// Shows a grid of poses, each with its name. While paused, a gesture is held at its widest.

import { Actor, ease, stride } from "./actor.js";
import { Figure } from "./figure.js";

/** @import { Repertoire } from "../kernel/messages.js" */
/** @import { ActorView } from "./actor-view.js" */
/** @import { ThreeObject } from "./three-bridge.js" */
/** @typedef {{name: string, choices: number[], hertz: number, leans: boolean, step?: number}} SheetEntry */

/** The degrees across the view. They are few, so that every figure is seen from nearly one side. */
const HORIZONTAL_FOV = 16;

/**
 * Return a sheet entry for each pose of one class, with the other classes at their first pose.
 * @param {Repertoire} repertoire
 * @param {number} classIndex The index of the class.
 * @returns {SheetEntry[]}
 */
export function entriesOf({ classes }, classIndex) {
  return classes[classIndex].map((pose, n) => ({
    name: pose.name,
    choices: classes.map((_, own) => (own === classIndex ? n : 0)),
    leans: classes[classIndex].some(({ body }) => body[0]),
    hertz: Math.max(pose.hertz, ...pose.limbs.map((limb) => limb?.hertz ?? 0)),
  }));
}

/**
 * The content of an `ActorView` that has one figure for each entry, in a grid that fits the view.
 */
export class PoseSheet {
  fitted = true;
  #time = 0.5;

  /**
   * @param {ActorView} view
   * @param {Repertoire} repertoire
   * @param {SheetEntry[]} entries
   * @param {() => boolean} playing
   * @param {{cell: number[], furnish?: (parent: ThreeObject) => void}} [setting] `cell` is a grid cell's
   *   width and height in metres, and `furnish` adds furniture to a cell.
   */
  constructor(view, repertoire, entries, playing, { cell, furnish } = { cell: [1.3, 2.2] }) {
    const { shapes, batch, bridge } = (this.view = view);
    /** @param {number} columns */
    const sizeOf = (columns) => [columns * cell[0], Math.ceil(entries.length / columns) * cell[1]];
    const needs = entries.map((_, n) =>
      Math.max(sizeOf(n + 1)[0] / bridge.camera.aspect, sizeOf(n + 1)[1]),
    );
    const columns = needs.indexOf(Math.min(...needs)) + 1;
    this.size = sizeOf(columns);
    this.cellWidth = cell[0];
    this.playing = playing;
    this.models = entries.map(({ name, choices, hertz, leans, step = 0 }, n) => {
      const [actor, stand] = [new Actor(repertoire), shapes.group(batch.root)];
      const x = ((n % columns) + 0.5) * cell[0] - this.size[0] / 2;
      const y = this.size[1] / 2 - (Math.floor(n / columns) + 0.9) * cell[1];
      stand.position.set(x - (furnish ? 0.18 : 0), y, 0);
      stand.rotation.y = Math.PI + (step || leans ? 1.1 : 0.55);
      furnish?.(stand);
      actor.setPoses(choices, true);
      actor.time = hertz && 0.25 / hertz;
      view.addLabel(name, [x, y - 0.06, 0]).className = "wb-beneath";
      return { actor, step, figure: new Figure(shapes, stand) };
    });
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.playing()) return false;
    this.#time += seconds;
    for (const { actor } of this.models) actor.advance(seconds);
    return true;
  }

  pose() {
    const done = this.#time % 1.8;
    for (const { actor, figure, step } of this.models) {
      figure.root.position.z = 0.4 * step * ease(done);
      figure.pose(...actor.pose({ feet: stride(-0.4 * step, done) }));
    }
    this.view.batch.update();
  }

  aim() {
    const fov = HORIZONTAL_FOV / this.view.bridge.camera.aspect;
    const away = this.view.distanceFor(this.size[0], this.size[1] * 1.12, fov);
    const pixels = this.view.size[1] / (2 * away * Math.tan((fov * Math.PI) / 360));
    this.view.tags.style.setProperty("--cell", `${this.cellWidth * pixels}px`);
    const lift = 0.04 * this.size[1];
    this.view.setCamera([0, lift + 0.08 * away, away], [0, lift, 0], 1, fov);
  }
}
