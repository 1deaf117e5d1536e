// The Teach page's clock: which step is on screen, and which step a rating is meant for.

import { Emitter } from "../../kernel/emitter.js";

/** @import { Step } from "../../kernel/messages.js" */

/** The speeds at which a conversation can play. */
export const SPEEDS = [0.5, 0.75, 1, 1.5, 2, 3];
/** How long each action lasts. */
export const STEP_SECONDS = 3;
// Nobody can see a change, judge it and press a key in fewer real seconds than this.
const REACTION_SECONDS = 0.8;
const MAX_HISTORY = 40;

/**
 * Plays steps one after another, and keeps the recent ones so that they can be replayed.
 *
 * Events: "step" when a step begins, with whether it is a replay; and "state" for anything else.
 * @extends {Emitter<"step" | "state">}
 */
export class StepClock extends Emitter {
  playing = false;
  speed = 1;
  /** The seconds since the current step began. */
  age = 0;
  /** @type {Step[][]} The recent steps. Each entry has one step for each conversation on screen. */
  #history = [];
  #index = -1;
  /** The real seconds for which a rating still goes to the step before. */
  #reactionLeft = 0;
  /** @type {object | null} A token for the request that is under way, if there is one. */
  #request = null;

  /** @param {() => Promise<Step[] | undefined>} fetch Returns the next steps, or undefined on failure. */
  constructor(fetch) {
    super();
    this.fetch = fetch;
  }

  /**
   * The current step of each conversation.
   * @returns {Step[] | undefined}
   */
  get steps() {
    return this.#history[this.#index];
  }

  /**
   * The previous step of each conversation.
   * @returns {Step[] | undefined}
   */
  get before() {
    return this.#history[this.#index - 1];
  }

  /** The step that a rating is meant for. Just after a change, it is still the previous step. */
  get seen() {
    return ((this.#reactionLeft > 0 && this.before) || this.steps)?.[0];
  }

  /** Forget every step. */
  clear() {
    [this.#history, this.#index, this.#request, this.age] = [[], -1, null, 0];
  }

  /** Forget every step, and show a new one. */
  restart() {
    this.clear();
    return this.next();
  }

  /** Play or pause. */
  toggle(playing = !this.playing) {
    this.playing = playing;
    this.emit("state");
  }

  /**
   * Set how many times faster than real time the steps play.
   * @param {number} speed
   */
  setSpeed(speed) {
    this.speed = speed;
    this.emit("state");
  }

  /**
   * Advance the clock, and return whether anything is moving. When the clock is paused, the current
   * action still plays to its end.
   * @param {number} seconds The real time that has passed.
   */
  advance(seconds) {
    this.age += seconds * this.speed;
    if (this.#reactionLeft > 0 && (this.#reactionLeft -= seconds) <= 0) this.emit("state");
    if (this.playing && this.age >= STEP_SECONDS) this.next(true);
    return this.playing || this.age < STEP_SECONDS;
  }

  /**
   * Show the next step, and fetch it first if it is a new one.
   * @param {boolean} [automatic] Whether the clock moved on by itself, with no warning to the user.
   */
  async next(automatic = false) {
    if (this.#request) return;
    if (this.#index === this.#history.length - 1) {
      const request = (this.#request = {});
      const steps = await this.fetch();
      if (this.#request !== request) return;
      this.#request = null;
      if (!steps) return this.toggle(false);
      if (this.#history.push(steps) > MAX_HISTORY) (this.#history.shift(), this.#index--);
      // If the user paused while the step was being fetched, it is kept for later.
      if (automatic && !this.playing) return;
    }
    this.#reactionLeft = automatic
      ? Math.min(REACTION_SECONDS, (0.5 * STEP_SECONDS) / this.speed)
      : 0;
    this.#show(this.#index + 1, false);
  }

  /** Show a new step, passing over any old ones that lie ahead after a replay. */
  skip() {
    this.#index = this.#history.length - 1;
    return this.next();
  }

  /**
   * Pause, and play an earlier step again.
   * @param {0 | 1} back 0 is the step that the user last saw, and 1 the one before that.
   */
  replay(back) {
    const at = Math.max(this.#index - back - Number(this.#reactionLeft > 0 && !back), 0);
    [this.playing, this.#reactionLeft] = [false, 0];
    if (this.steps) this.#show(at, true);
  }

  /**
   * @param {number} at
   * @param {boolean} again
   */
  #show(at, again) {
    [this.#index, this.age] = [at, 0];
    this.emit("step", again);
    this.emit("state");
  }
}
