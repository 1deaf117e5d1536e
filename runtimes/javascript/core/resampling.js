// Resamples a game's moments at a model's frames, as the workbench resamples a recording.

/** Times that are closer than this many seconds are the same moment. */
export const TOLERANCE = 1e-6;
const MAX_GAP_SECONDS = 0.5;
const MAX_GAP_STEPS = 3;
const STEPS_KEPT = 15;

/** The times of the game's latest moment, and of the model frame that is being worked out. */
export class Clock {
  now = -Infinity;
  frameTime = 0;
  #steps = new Float64Array(STEPS_KEPT);
  #stepCount = 0;

  /** @param {number} rate Model frames a second. */
  constructor(rate) {
    this.rate = rate;
  }

  /** Whether the model frame falls on the latest moment. */
  get isOnMoment() {
    return this.now - this.frameTime <= TOLERANCE;
  }

  /** @param {number} time The time of a new moment. */
  tick(time) {
    if (this.now > -Infinity) this.#steps[this.#stepCount++ % STEPS_KEPT] = time - this.now;
    this.now = time;
  }

  /** Forget the earlier moments. */
  restart() {
    this.now = -Infinity;
    this.#stepCount = 0;
  }

  /**
   * @param {number} seconds
   * @returns {boolean} Whether a gap is within half a second, or three of the game's median steps.
   */
  canBridge(seconds) {
    if (seconds <= MAX_GAP_SECONDS + TOLERANCE) return true;
    const count = Math.min(this.#stepCount, STEPS_KEPT);
    let tooShort = 0;
    for (let n = 0; n < count; n++) {
      if (seconds > MAX_GAP_STEPS * this.#steps[n] + TOLERANCE) tooShort++;
    }
    return 2 * tooShort < count;
  }
}

/** A position, a rotation or a channel: its numbers at this moment, and when it was last known. */
export class Track {
  isSet = false;
  lastTime = -Infinity;

  /** @param {1 | 3 | 4} size Four numbers are a unit quaternion. */
  constructor(size) {
    this.now = new Float64Array(size);
    this.last = new Float64Array(size);
  }

  /** @param {number} time The time of the moment that ends. */
  endMoment(time) {
    if (!this.isSet) return;
    const spare = this.last;
    this.last = this.now;
    this.now = spare;
    this.lastTime = time;
    this.isSet = false;
  }

  /**
   * Write the numbers at the clock's model frame, if they are known then.
   * @param {Clock} clock
   * @param {Float64Array} out
   * @param {number} first Where in `out` they go.
   * @returns {boolean} Whether they are known.
   */
  sample(clock, out, first) {
    const { now, last } = this;
    const age = clock.frameTime - this.lastTime;
    const span = clock.now - this.lastTime;
    let ofLast = 0;
    let ofNow = 1;
    if (!this.isSet) {
      // Trackers tick at different times, so a very recent sample still counts.
      if (age >= 0.5 / clock.rate || !clock.canBridge(age)) return false;
      for (let n = 0; n < last.length; n++) out[first + n] = last[n];
      return true;
    }
    if (!clock.isOnMoment) {
      if (!clock.canBridge(span)) return false;
      ofNow = age / span;
      ofLast = 1 - ofNow;
      if (now.length === 4) {
        const cosine = last[0] * now[0] + last[1] * now[1] + last[2] * now[2] + last[3] * now[3];
        const angle = Math.max(Math.acos(Math.min(Math.abs(cosine), 1)), 1e-9);
        const sine = Math.sin(angle);
        ofLast = Math.sin(ofLast * angle) / sine;
        ofNow = Math.sin(ofNow * angle) / (cosine < 0 ? -sine : sine);
      }
    }
    for (let n = 0; n < now.length; n++) out[first + n] = ofLast * last[n] + ofNow * now[n];
    return true;
  }
}
