// Gathers one moment's parts and channels, for a recorder or a live link to write.

import { CHARACTER, splitKey } from "./names.js";
import { checkTime, isRotation, isTracked, LARGEST, RESTART_SECONDS } from "./pose-receiver.js";

/** Moments that follow one another more closely than this are thinned out. */
const SHORTEST_STEP = 1 / 130;
/** After the game's clock has started again, the moments go on this many seconds later. */
const RESTART_GAP = 2;

/** The parts and channels that were set since the last moment, on a clock that always rises. */
export class Moment {
  /** The seconds from the first moment to the latest. */
  time = -Infinity;
  /** The game's time minus `time`. */
  offset = 0;
  /** @type {Map<string, Map<string, number[]>>} */
  #actors = new Map();

  /**
   * @param {string} key
   * @param {number[]} pose A position and a quaternion.
   */
  setPart(key, pose) {
    const [actor, name] = splitKey(key);
    const own = this.#numbersOf(actor);
    const length = Math.hypot(...pose.slice(3));
    if (!isTracked(pose[0], pose[1], pose[2], length)) own.delete(name);
    else own.set(name, isRotation(length) ? pose : pose.slice(0, 3));
  }

  /**
   * @param {string} key
   * @param {number} value
   */
  setChannel(key, value) {
    const [actor, name] = splitKey(key);
    const own = this.#numbersOf(actor);
    if (Math.abs(value) < LARGEST) own.set(name, [Number(value)]);
  }

  /**
   * End the moment. If it comes too soon, its parts are dropped and its channels wait.
   * @param {number} gameTime
   * @returns {[actor: string, numbers: Map<string, number[]>][] | null} What each actor has, with
   *   the character first, or null if it came too soon.
   */
  end(gameTime) {
    checkTime(gameTime);
    if (this.time === -Infinity) this.offset = gameTime;
    const step = gameTime - this.offset - this.time;
    if (step < -RESTART_SECONDS) {
      this.offset = gameTime - this.time - RESTART_GAP;
    } else if (step < SHORTEST_STEP) {
      for (const own of this.#actors.values()) {
        for (const [name, numbers] of own) if (numbers.length > 1) own.delete(name);
      }
      return null;
    }
    this.time = gameTime - this.offset;
    const actors = [...this.#actors];
    this.#actors.clear();
    return actors.sort(([a], [b]) => Number(b === CHARACTER) - Number(a === CHARACTER));
  }

  /** @param {string} actor */
  #numbersOf(actor) {
    let own = this.#actors.get(actor);
    if (!own) this.#actors.set(actor, (own = new Map()));
    return own;
  }
}
