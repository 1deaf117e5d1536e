// Plays a recording's audio.

import { Emitter } from "../kernel/emitter.js";
import { MediaFollower } from "./media-follower.js";

/** @import { PackedAudio } from "../kernel/messages.js" */
/** @import { Clock } from "./clock.js" */

/** A difference from the clock of fewer seconds is noticed less than its correction would be. */
const TOLERANCE = 0.08;

/**
 * Plays a recording's audio in step with the clock. It emits "state" when it loads, fails or is
 * muted.
 * @extends {Emitter<"state">}
 */
export class Sound extends Emitter {
  muted = false;
  failed = false;
  #isOffsetKnown = true;

  /**
   * @param {Clock} clock
   * @param {AbortSignal} [signal] Aborts when the sound is no longer needed.
   */
  constructor(clock, signal) {
    super();
    this.follower = new MediaFollower(clock, TOLERANCE, signal);
  }

  /** The element that plays the sound, or null if the recording has none. */
  get audio() {
    return this.follower.element;
  }

  /** @param {boolean} inHeadset As for `MediaFollower`. */
  set inHeadset(inHeadset) {
    this.follower.inHeadset = inHeadset;
  }

  /**
   * Replace the audio file. Null means that the recording has none.
   * @param {PackedAudio | null} file
   */
  load(file) {
    if (this.audio) URL.revokeObjectURL(this.audio.src);
    this.failed = false;
    const blob = file && new Blob([file.data], { type: file.type });
    this.follower.use(blob && new Audio(URL.createObjectURL(blob)));
    this.audio?.addEventListener("error", ({ target }) => {
      this.failed ||= target === this.audio;
      this.emit("state");
    });
    this.emit("state");
  }

  /**
   * Set the sound's time at the recording's start. With null, it is silent until that is known.
   * @param {number | null} offset
   */
  setOffset(offset) {
    this.#isOffsetKnown = offset !== null;
    this.follower.isWanted = this.#isOffsetKnown && !this.muted;
    this.follower.setOffset(offset ?? 0);
  }

  /** Mute or unmute the sound. */
  toggle() {
    this.muted = !this.muted;
    this.setOffset(this.#isOffsetKnown ? this.follower.offset : null);
    this.emit("state");
  }
}
