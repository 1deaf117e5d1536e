// The Teach page's clock: which step is on show, and which one a rating is meant for.

import { Emitter } from "../../kernel/emitter.js";

/** @typedef {{number: number, state: number[], action: number[], his: number[], places: number[], speaking: boolean[]}} Step */

export const PACES = [0.5, 0.75, 1, 1.5, 2, 3];
const STEP_SECONDS = 3;
// Nobody sees a change, judges it and presses a key sooner than this, in real seconds.
const REACTION = 0.8;
const REMEMBERED = 40;

/** Events: "step", with whether it was gone back to; and "state", for anything else. */
export class StepClock extends Emitter {
  playing = false;
  speed = 1;
  /** Seconds into the step on show. */
  age = 0;
  /** @type {Step[][]} Each has a step for every pair on the stage. */
  #history = [];
  #at = -1;
  #late = 0;
  /** @type {object | null} */
  #asking = null;

  /** @param {() => Promise<Step[] | undefined>} fetch Gives the next steps, unless it fails. */
  constructor(fetch) {
    super();
    this.fetch = fetch;
  }

  /** @returns {Step[] | undefined} */
  get steps() {
    return this.#history[this.#at];
  }

  /** @returns {Step[] | undefined} */
  get before() {
    return this.#history[this.#at - 1];
  }

  /** Just after a change, that is still the step before. */
  get seen() {
    return ((this.#late > 0 && this.before) || this.steps)?.[0];
  }

  restart() {
    [this.#history, this.#at, this.#asking] = [[], -1, null];
    return this.next();
  }

  toggle(playing = !this.playing) {
    this.playing = playing;
    this.emit("state");
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.emit("state");
  }

  /**
   * When paused, an action is still played to its end. Gives whether anything is moving.
   * @param {number} seconds Of real time.
   */
  advance(seconds) {
    this.age += seconds * this.speed;
    if (this.#late > 0 && (this.#late -= seconds) <= 0) this.emit("state");
    if (this.playing && this.age >= STEP_SECONDS) this.next(true);
    return this.playing || this.age < STEP_SECONDS;
  }

  /** @param {boolean} [unasked] Whether the author had no warning of it. */
  async next(unasked = false) {
    if (this.#asking) return;
    if (this.#at === this.#history.length - 1) {
      const asking = (this.#asking = {});
      const steps = await this.fetch();
      if (this.#asking !== asking) return;
      this.#asking = null;
      if (!steps) return this.toggle(false);
      if (this.#history.push(steps) > REMEMBERED) (this.#history.shift(), this.#at--);
      // It is kept for later, if the author has stopped on a step in the meantime.
      if (unasked && !this.playing) return;
    }
    this.#late = unasked ? Math.min(REACTION, (0.5 * STEP_SECONDS) / this.speed) : 0;
    this.#show(this.#at + 1, false);
  }

  /** Passes over any steps that were gone back through. */
  skip() {
    this.#at = this.#history.length - 1;
    return this.next();
  }

  /** @param {0 | 1} back 0 is the step that the author last saw, and 1 the one before that. */
  replay(back) {
    const at = Math.max(this.#at - back - Number(this.#late > 0 && !back), 0);
    [this.playing, this.#late] = [false, 0];
    if (this.steps) this.#show(at, true);
  }

  /**
   * @param {number} at
   * @param {boolean} again
   */
  #show(at, again) {
    [this.#at, this.age] = [at, 0];
    this.emit("step", again);
    this.emit("state");
  }
}
