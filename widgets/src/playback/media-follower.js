// Keeps an audio or a video element in step with a clock.

/** @import { Clock } from "./clock.js" */

/** Seconds that the element may differ from the clock, at normal speed, before it is moved. */
const DRIFT = 0.25;
/** A change of speed corrects a smaller difference, until it is down to this many seconds. */
const SETTLED = 0.012;
/** A file rounds its frames' times, so a seek aims this many seconds into the frame. */
const INTO_FRAME = 0.001;
const LONGEST_LEAD = 3;

/**
 * Return the share of the clock's speed at which to play, to make up a difference from it.
 * @param {number} ahead The real seconds by which the element is ahead of the clock.
 * @param {number} before The share until now.
 * @param {number} tolerance The difference that is left alone.
 */
function catchUpShare(ahead, before, tolerance) {
  if (Math.abs(ahead) < (before === 1 ? tolerance : SETTLED)) return 1;
  // There are only two steps each way, since every change of speed can be heard.
  return 1 - Math.sign(ahead) * (Math.abs(ahead) > 2 * tolerance ? 0.25 : 0.1);
}

/** Makes a media element's position, speed and paused state match a clock's. */
export class MediaFollower {
  /** @type {HTMLMediaElement | null} */
  element = null;
  /** The element's time when the clock is at 0, in seconds. */
  offset = 0;
  /** Whether anyone sees or hears the element. If not, it waits. */
  isWanted = true;
  /** Whether to keep playing in a hidden tab, since a headset's browser may hide the tab in VR. */
  inHeadset = false;
  /** @type {Clock | null} A clock that is followed for now, in place of the usual one. */
  borrower = null;
  #clock;
  #tolerance;
  #share = 1;
  /** Whether the clock has jumped or stopped since the element was last moved. */
  #hasJumped = true;
  /** When the latest seek began, in milliseconds, and how many seconds the one before it took. */
  #seekBegan = 0;
  #seekSeconds = 0;

  /**
   * @param {Clock} clock
   * @param {number} tolerance The seconds by which the element may differ while it plays.
   * @param {AbortSignal} [signal] Aborts when the element is no longer needed.
   */
  constructor(clock, tolerance, signal) {
    this.#tolerance = tolerance;
    this.#clock = clock;
    this.#listenTo(clock, signal);
    // The clock stands still in a hidden tab, so the element must too.
    document.addEventListener("visibilitychange", () => this.sync(), { signal });
  }

  /** The time that the element should be at, which may be before its start or after its end. */
  get time() {
    return this.borrower?.time ?? this.#clock.time + this.offset;
  }

  /**
   * Follow with another element, or with none. The old one stops loading.
   * @param {HTMLMediaElement | null} element
   */
  use(element) {
    this.element?.removeAttribute("src");
    this.element?.load();
    this.element = element;
    [this.#hasJumped, this.#seekSeconds] = [true, 0];
    element?.addEventListener("loadedmetadata", () => this.sync());
    element?.addEventListener("seeked", () => {
      this.#seekSeconds = (performance.now() - this.#seekBegan) / 1000;
      this.sync();
    });
  }

  /** @param {number} offset */
  setOffset(offset) {
    this.#hasJumped ||= offset !== this.offset;
    this.offset = offset;
    this.sync();
  }

  /**
   * Follow another clock, which runs in the element's own time, until `signal` aborts.
   * @param {Clock} clock
   * @param {AbortSignal} signal
   */
  lendTo(clock, signal) {
    /** @param {Clock | null} borrower */
    const follow = (borrower) => {
      [this.borrower, this.#hasJumped] = [borrower, true];
      this.sync();
    };
    this.#listenTo(clock, signal);
    signal.addEventListener("abort", () => this.borrower === clock && follow(null));
    follow(clock);
  }

  /** Bring the element into step. This is called in every frame while the clock plays. */
  sync() {
    const { element, time } = this;
    if (!element?.readyState || element.error) return;
    const { playing, speed } = this.borrower ?? this.#clock;
    const isNoticed = this.isWanted && (!document.hidden || this.inHeadset);
    const isRunning = isNoticed && playing && time >= 0 && time < element.duration;
    if (!isRunning) element.pause();
    // A seek is never interrupted, or dragging the playhead would show no picture until it stopped.
    if (!isNoticed || element.seeking) return;
    const ahead = element.currentTime - time;
    if (!isRunning) {
      const place = Math.min(Math.max(time, 0) + INTO_FRAME, element.duration);
      const isInside = time >= 0 && time < element.duration;
      const tolerance = isInside ? INTO_FRAME / 2 : DRIFT;
      if (this.#hasJumped && Math.abs(element.currentTime - place) > tolerance) this.#seek(place);
      this.#hasJumped = playing;
      return;
    }
    if (Math.abs(ahead) > (this.#hasJumped ? this.#tolerance : DRIFT) * Math.max(speed, 1)) {
      // The clock goes on during a seek, so a slow video would never catch up without a lead.
      const lead = this.#hasJumped ? 0 : Math.min(this.#seekSeconds, LONGEST_LEAD) * speed;
      // It has arrived early, and only has to wait.
      if (!this.#hasJumped && ahead > 0 && ahead <= LONGEST_LEAD * speed) return element.pause();
      this.#seek(time + lead);
    } else this.#share = catchUpShare(ahead / speed, this.#share, this.#tolerance);
    this.#hasJumped = false;
    if (element.playbackRate !== speed * this.#share) element.playbackRate = speed * this.#share;
    // play() would rewind an element that has ended. It is rejected if a pause comes first, and
    // then the next frame tries again.
    if (element.paused && !element.ended) element.play().catch(() => {});
  }

  /**
   * @param {Clock} clock
   * @param {AbortSignal} [signal]
   */
  #listenTo(clock, signal) {
    const isFollowed = () => clock === (this.borrower ?? this.#clock);
    clock.on("break", () => (this.#hasJumped ||= isFollowed()), signal);
    clock.on("time state", () => this.sync(), signal);
  }

  /** @param {number} time */
  #seek(time) {
    [this.#seekBegan, this.#share] = [performance.now(), 1];
    if (this.element) this.element.currentTime = time;
  }
}
