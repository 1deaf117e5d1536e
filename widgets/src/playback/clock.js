// The playback clock. It has no timer of its own, so it can be tested without a browser.

import { Emitter } from "../kernel/emitter.js";

/** The playback speeds on offer, as multiples of real time. */
export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/**
 * The position of the playhead, in seconds, and whether and how it is moving.
 *
 * Events: "time" when the playhead moves; "state" when playing, speed or loop changes; "played"
 * with the start and end of the stretch just played; "break" when playback stops or the playhead
 * jumps; "seek" when it is moved other than by playing; and "end" when playback reaches the end.
 * @extends {Emitter<"time" | "state" | "played" | "break" | "seek" | "end">}
 */
export class Clock extends Emitter {
  time = 0;
  duration = 0;
  speed = 1;
  playing = false;
  /** @type {{start: number, end: number} | null} */
  loop = null;
  /** Whether to keep playing at the end, since a longer recording that is linked to it goes on. */
  waitsAtEnd = false;

  /**
   * Stop and go back to the start, for a recording of this duration.
   * @param {number} duration
   */
  reset(duration) {
    this.pause();
    this.duration = duration;
    this.setLoop(null);
    this.seek(0);
  }

  play() {
    if (this.playing || !this.duration) return;
    if (this.time >= this.duration && !this.waitsAtEnd) this.seek(0);
    this.playing = true;
    this.emit("state");
  }

  pause() {
    if (!this.playing) return;
    this.playing = this.waitsAtEnd = false;
    this.emit("break");
    this.emit("state");
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** @param {number} time */
  seek(time) {
    this.#jump(time);
    this.emit("seek");
  }

  /**
   * Move to where another clock has just played to. A short step forward counts as playing.
   * @param {number} time
   * @param {number} longest The most seconds of real time that such a step can take.
   */
  follow(time, longest) {
    const seconds = (time - this.time) / this.speed;
    if (this.playing && seconds >= 0 && seconds <= longest) this.advance(seconds);
    else this.#jump(time);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.emit("state");
  }

  /**
   * Switch to the next faster (1) or slower (-1) speed, if there is one.
   * @param {1 | -1} direction
   */
  changeSpeed(direction) {
    const beyond = SPEEDS.filter((speed) => (speed - this.speed) * direction > 0);
    this.setSpeed(beyond.at(direction > 0 ? 0 : -1) ?? this.speed);
  }

  /**
   * Repeat a range, or stop repeating if it is null or empty.
   * @param {{start: number, end: number} | null} range
   */
  setLoop(range) {
    const end = Math.min(range?.end ?? 0, this.duration);
    this.loop = range && end > range.start ? { start: range.start, end } : null;
    this.emit("state");
  }

  /**
   * Move the playhead on by `seconds` of real time, if the clock is playing.
   * @param {number} seconds
   */
  advance(seconds) {
    if (!this.playing) return;
    const { loop } = this;
    if (loop && (this.time < loop.start || this.time >= loop.end)) this.#jump(loop.start);
    const from = this.time;
    this.time = Math.min(from + seconds * this.speed, loop?.end ?? this.duration);
    if (this.time > from) this.emit("played", from, this.time);
    this.emit("time");
    if (!loop && this.time >= this.duration && !this.waitsAtEnd) {
      this.pause();
      this.emit("end");
    }
  }

  /** @param {number} time */
  #jump(time) {
    this.time = Math.min(Math.max(time, 0), this.duration);
    this.emit("break");
    this.emit("time");
  }
}
