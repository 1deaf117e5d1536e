// Converts between times and pixels on the timeline.

import { clamp } from "../scene/vectors.js";

/** The shortest stretch that can be shown, in seconds. */
const SHORTEST_VIEW = 1;
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200];

/** The stretch of a recording that the timeline shows across `width` pixels. */
export class Zoom {
  start = 0;
  length = 1;
  duration = 1;
  width = 1;

  get end() {
    return this.start + this.length;
  }

  /**
   * Show the whole of a recording of this duration.
   * @param {number} duration
   */
  fit(duration = this.duration) {
    this.duration = this.length = duration || 1;
    this.start = 0;
  }

  /**
   * Return the position of a time, in pixels from the left.
   * @param {number} time
   */
  x(time) {
    return ((time - this.start) / this.length) * this.width;
  }

  /**
   * Return the time at a position in pixels, limited to the recording.
   * @param {number} x
   * @returns {number}
   */
  time(x) {
    return clamp(this.start + (x / this.width) * this.length, 0, this.duration);
  }

  /**
   * Zoom in or out around a time.
   * @param {number} factor A factor above 1 zooms in.
   * @param {number} anchor The time that stays where it is.
   */
  scale(factor, anchor) {
    const share = clamp((anchor - this.start) / this.length, 0, 1);
    this.length = clamp(this.length / factor, SHORTEST_VIEW, this.duration);
    this.moveTo(anchor - share * this.length);
  }

  /**
   * Scroll so that the view begins at `start`, or as near as the recording allows.
   * @param {number} start
   */
  moveTo(start) {
    this.start = clamp(start, 0, this.duration - this.length);
  }

  /**
   * Scroll to `time` if it is out of view.
   * @param {number} time
   * @returns {boolean} Whether the view moved.
   */
  reveal(time) {
    const before = this.start;
    if (time < this.start || time > this.end) this.moveTo(time - 0.1 * this.length);
    return this.start !== before;
  }

  /** Return round times for the ruler, at least 70 pixels apart, and the interval between them. */
  ticks() {
    const every = TICKS.find((t) => (t / this.length) * this.width >= 70) ?? this.length;
    const first = Math.ceil(this.start / every);
    const count = Math.floor(this.end / every) - first + 1;
    return { every, times: Array.from({ length: count }, (_, i) => (first + i) * every) };
  }
}
