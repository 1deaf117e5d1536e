import { Emitter } from "../kernel/emitter.js";

/** @import { Clock } from "./clock.js" */

const DRIFT = 0.25;

/** Plays a recording's audio along with the clock. Event: "state". */
export class Sound extends Emitter {
  /** @type {HTMLAudioElement | null} */
  audio = null;
  muted = false;
  failed = false;
  /** Whether it plays on in a hidden tab, which is how a headset's browser may leave it. */
  immersed = false;

  /** @param {Clock} clock */
  constructor(clock) {
    super();
    this.clock = clock;
    clock.on("time state", () => this.#follow());
    // The clock stands still in a hidden tab, so the sound must too.
    document.addEventListener("visibilitychange", () => this.#follow());
  }

  /** @param {{data: DataView<ArrayBuffer>, type: string} | null} file */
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

  toggle() {
    this.muted = !this.muted;
    this.#follow();
    this.emit("state");
  }

  #follow() {
    const { audio, clock } = this;
    if (!audio || this.failed) return;
    if (
      !clock.playing ||
      this.muted ||
      (document.hidden && !this.immersed) ||
      clock.time >= audio.duration
    ) {
      audio.pause();
      return;
    }
    if (audio.playbackRate !== clock.speed) audio.playbackRate = clock.speed;
    if (
      !audio.seeking &&
      Math.abs(audio.currentTime - clock.time) > DRIFT * Math.max(clock.speed, 1)
    ) {
      audio.currentTime = clock.time;
    }
    // It is refused if a pause overtakes it, and the next frame tries again.
    if (audio.paused) audio.play().catch(() => {});
  }
}
