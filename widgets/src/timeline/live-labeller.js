// Labels a recording while it plays.

import { Emitter } from "../kernel/emitter.js";
import { WATCHED_NAME } from "./events.js";

/** @import { Clock } from "../playback/clock.js" */
/** @import { Change } from "./spans.js" */

const CHECKPOINT_SECONDS = 5;

const newId = () => Math.random().toString(36);

/**
 * Describe a held value, as "Labelling high", "Counting as watched" or "Clearing".
 * @param {{value: number | null}} held
 * @param {string[]} names The names of the attitude's values.
 */
export function heldText({ value }, names) {
  if (value === null) return "Clearing";
  return `${!value && names[0] === WATCHED_NAME ? "Counting as" : "Labelling"} ${names[value]}`;
}

/**
 * Labels during playback: a held value applies to everything that is played until the next key. A
 * stroke is one unbroken stretch that is labelled in this way.
 *
 * Events: "change" when the held value changes; and "stroke" with the stretch, its id and whether
 * it is still growing. A long stroke is emitted as it grows, so that closing the tab loses only its
 * last few seconds.
 * @extends {Emitter<"change" | "stroke">}
 */
export class LiveLabeller extends Emitter {
  /** @type {{value: number | null} | null} */
  held = null;
  /** @type {Change | null} */
  stroke = null;
  #id = newId();
  #sent = 0;

  /** @param {Clock} clock */
  constructor(clock) {
    super();
    clock.on("played", (from, to) => this.#extend(from, to, clock.speed));
    clock.on("break", () => this.#finish());
    clock.on("end", () => this.release());
  }

  /**
   * End any stroke under way, and label what is played from now on with `value`.
   * @param {number | null} value The value's index, or null to clear labels.
   */
  hold(value) {
    if (this.held?.value === value) return;
    this.#finish();
    this.held = { value };
    this.emit("change");
  }

  /**
   * End any stroke under way, and return the id that the next one will have. An edit with that id
   * is undone together with it.
   */
  split() {
    this.#finish();
    return this.#id;
  }

  /** End any stroke under way, and stop labelling. */
  release() {
    if (!this.held) return;
    this.#finish();
    this.held = null;
    this.emit("change");
  }

  /**
   * Extend the stroke over a stretch that has just been played.
   * @param {number} from
   * @param {number} to
   * @param {number} speed
   */
  #extend(from, to, speed) {
    if (!this.held) return;
    if (!this.stroke) this.#sent = from;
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
    this.#id = newId();
  }
}
