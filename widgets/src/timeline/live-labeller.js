import { Emitter } from "../kernel/emitter.js";

/** @import { Clock } from "../playback/clock.js" */
/** @import { Change } from "./spans.js" */

const CHECKPOINT_SECONDS = 5;

/**
 * Labels while playing: a value holds, over what is played, until the next key.
 *
 * Events: "change"; and "stroke" with the stretch, an id, and whether it is still growing. A long
 * stroke is sent as it grows, so that a closed tab loses only its last few seconds.
 */
export class LiveLabeller extends Emitter {
  /** @type {{value: number | null} | null} */
  held = null;
  /** @type {Change | null} */
  stroke = null;
  #id = "";
  #sent = 0;

  /** @param {Clock} clock */
  constructor(clock) {
    super();
    clock.on("played", (from, to) => this.#draw(from, to, clock.speed));
    clock.on("break", () => this.#finish());
    clock.on("end", () => this.lift());
  }

  /** @param {number | null} value Null clears. */
  hold(value) {
    if (this.held?.value === value) return;
    this.#finish();
    this.held = { value };
    this.emit("change");
  }

  lift() {
    if (!this.held) return;
    this.#finish();
    this.held = null;
    this.emit("change");
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {number} speed
   */
  #draw(from, to, speed) {
    if (!this.held) return;
    if (!this.stroke) [this.#id, this.#sent] = [Math.random().toString(36), from];
    this.stroke = { start: this.stroke?.start ?? from, end: to, value: this.held.value };
    if (to - this.#sent >= CHECKPOINT_SECONDS * speed) {
      this.#sent = to;
      this.emit("stroke", this.stroke, this.#id, true);
    }
  }

  #finish() {
    const { stroke } = this;
    this.stroke = null;
    if (stroke) this.emit("stroke", stroke, this.#id, false);
  }
}
