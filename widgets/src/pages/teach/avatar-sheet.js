// Shows the character's avatar once for each of its behaviours, in a grid with their names.

import { ease, stride } from "../../scene/actor.js";
import { CHARACTER_APPEARANCE } from "../../scene/figure.js";
import { characterBody, disposeBody, PosedBody } from "./bodies.js";
import { STEP_SECONDS } from "./step-clock.js";

/** @import { ActorView } from "../../scene/actor-view.js" */
/** @import { SheetEntry } from "../../scene/pose-sheet.js" */
/** @import { Avatars } from "../../world/avatars.js" */
/** @import { Behaviours } from "./bodies.js" */

const [CELL_WIDTH, CELL_HEIGHT, FOV] = [1.7, 2.4, 9];
// While paused, each clip shows the pose at this share of its length.
const STILL_SHARE = 0.5;

/** The content of an `ActorView` that does for an avatar what `PoseSheet` does for the figure. */
export class AvatarSheet {
  fitted = true;
  #time = 0.5;

  /**
   * @param {ActorView} view
   * @param {Avatars} avatars
   * @param {Behaviours} behaviours
   * @param {SheetEntry[]} entries
   * @param {() => boolean} playing
   */
  constructor(view, avatars, behaviours, entries, playing) {
    const shape = (view.bridge.camera.aspect * CELL_HEIGHT) / CELL_WIDTH;
    const columns = Math.min(Math.ceil(Math.sqrt(entries.length * shape)), entries.length);
    this.size = [columns * CELL_WIDTH, Math.ceil(entries.length / columns) * CELL_HEIGHT];
    this.view = view;
    this.playing = playing;
    this.cells = entries.map((entry, n) => {
      const stand = view.shapes.group(view.root);
      const x = ((n % columns) + 0.5) * CELL_WIDTH - this.size[0] / 2;
      const y = this.size[1] / 2 - (Math.floor(n / columns) + 0.85) * CELL_HEIGHT;
      stand.position.set(x, y, 0);
      stand.rotation.y = Math.PI + (entry.step || entry.leans ? 1.1 : 0.55);
      const figure = avatars.figureFor("character", view.shapes, stand, CHARACTER_APPEARANCE);
      const [body, clip] = [characterBody(figure, behaviours), behaviours.clips[n]];
      body.perform(entry.choices, true);
      body.advance(clip ? STILL_SHARE * clip.seconds : entry.hertz && 0.25 / entry.hertz);
      figure.root.visible = clip !== null;
      const label = view.addLabel(entry.name, [x, y - 0.06, 0]);
      label.className = "wb-beneath wb-teach-sheet-name";
      return { ...entry, body, isHeld: clip?.loop === false, seconds: clip?.seconds ?? 0, age: 0 };
    });
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.playing()) return false;
    this.#time += seconds;
    for (const cell of this.cells) {
      cell.body.advance(seconds);
      // A clip that holds its last pose is shown again and again, with a pause between.
      if (!cell.isHeld || (cell.age += seconds) < Math.max(cell.seconds + 1, STEP_SECONDS))
        continue;
      cell.age = 0;
      cell.body.perform(cell.choices, true);
    }
    return true;
  }

  pose() {
    const done = this.#time % 1.8;
    for (const { body, step = 0 } of this.cells) {
      if (body instanceof PosedBody) body.figure.root.position.z = 0.4 * step * ease(done);
      body.pose({ feet: stride(-0.4 * step, done) });
    }
  }

  aim() {
    const away = this.view.distanceFor(this.size[0], this.size[1] * 1.12, FOV);
    const pixels = this.view.size[1] / (2 * away * Math.tan((FOV * Math.PI) / 360));
    this.view.tags.style.setProperty("--cell", `${CELL_WIDTH * pixels}px`);
    const middle = 0.04 * this.size[1];
    this.view.setCamera([0, middle + 0.08 * away, away], [0, middle, 0], 1, FOV);
  }

  /** Free the figures. */
  dispose() {
    for (const { body } of this.cells) disposeBody(body);
  }
}
