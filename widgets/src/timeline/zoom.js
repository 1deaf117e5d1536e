const CLOSEST = 1;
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

  /** @param {number} duration */
  fit(duration = this.duration) {
    this.duration = this.length = duration || 1;
    this.start = 0;
  }

  /** @param {number} time */
  x(time) {
    return ((time - this.start) / this.length) * this.width;
  }

  /**
   * @param {number} x
   * @returns {number} Within the recording.
   */
  time(x) {
    return Math.min(Math.max(this.start + (x / this.width) * this.length, 0), this.duration);
  }

  /**
   * @param {number} factor Above 1 goes closer.
   * @param {number} anchor The time that stays where it is.
   */
  scale(factor, anchor) {
    const share = Math.min(Math.max((anchor - this.start) / this.length, 0), 1);
    this.length = Math.min(Math.max(this.length / factor, CLOSEST), this.duration);
    this.moveTo(anchor - share * this.length);
  }

  /** @param {number} start */
  moveTo(start) {
    this.start = Math.min(Math.max(start, 0), this.duration - this.length);
  }

  /**
   * Turns the page if `time` is out of sight.
   * @param {number} time
   * @returns {boolean} Whether it moved.
   */
  reveal(time) {
    const before = this.start;
    if (time < this.start || time > this.end) this.moveTo(time - 0.1 * this.length);
    return this.start !== before;
  }

  /** Round times at least 70 pixels apart. */
  ticks() {
    const every = TICKS.find((t) => (t / this.length) * this.width >= 70) ?? this.length;
    const first = Math.ceil(this.start / every);
    const count = Math.floor(this.end / every) - first + 1;
    return { every, times: Array.from({ length: count }, (_, i) => (first + i) * every) };
  }
}
