// Plays a recording's audio.

import { Emitter } from "../kernel/emitter.js";

/** @import { PackedAudio } from "../kernel/messages.js" */
/** @import { Clock } from "./clock.js" */

/** Seconds that the audio may differ from the clock, at normal speed, before it is moved. */
const DRIFT = 0.25;

/**
 * Plays a recording's audio in step with the clock. It emits "state" when it loads, fails or is
 * muted.
 * @extends {Emitter<"state">}
 */
export class Sound extends Emitter {
  /** @type {HTMLAudioElement | null} */
  audio = null;
  muted = false;
  failed = false;
  /** Whether to keep playing in a hidden tab, since a headset's browser may hide the tab in VR. */
  inHeadset = false;

  /**
   * @param {Clock} clock
   * @param {AbortSignal} [signal] Aborts when the sound is no longer needed.
   */
  constructor(clock, signal) {
    super();
    this.clock = clock;
    clock.on("time state", () => this.#sync());
    // The clock stands still in a hidden tab, so the sound must too.
    document.addEventListener("visibilitychange", () => this.#sync(), { signal });
  }

  /**
   * Replace the audio file. Null means that the recording has none.
   * @param {PackedAudio | null} file
   */
  load(file) {
    if (this.audio) {
      this.audio.pause();
      URL.revokeObjectURL(this.audio.src);
    }
    this.failed = false;
    this.audio = file && new Audio(URL.createObjectURL(new Blob([file.data], { type: file.type })));
    this.audio?.addEventListener("error", ({ target }) => {
      this.failed = target === this.audio;
      this.emit("state");
    });
    this.emit("state");
  }

  /** Mute or unmute the sound. */
  toggle() {
    this.muted = !this.muted;
    this.#sync();
    this.emit("state");
  }

  /** Make the audio's position, speed and paused state match the clock's. */
  #sync() {
    const { audio, clock } = this;
    if (!audio || this.failed) return;
    const hidden = document.hidden && !this.inHeadset;
    if (!clock.playing || this.muted || hidden || clock.time >= audio.duration)
      return audio.pause();
    if (audio.playbackRate !== clock.speed) audio.playbackRate = clock.speed;
    const drifted = Math.abs(audio.currentTime - clock.time) > DRIFT * Math.max(clock.speed, 1);
    if (drifted && !audio.seeking) audio.currentTime = clock.time;
    // play() is rejected if a pause comes first. The next frame tries again.
    if (audio.paused) audio.play().catch(() => {});
  }
}
