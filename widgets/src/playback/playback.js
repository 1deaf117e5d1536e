import { Emitter } from "../kernel/emitter.js";
import { onePerModel } from "../kernel/widget-models.js";
import { Clock } from "./clock.js";
import { Motion } from "./motion.js";
import { Sound } from "./sound.js";

// A tab that was hidden or stalled must not leap ahead: a held key would label unseen frames.
const LONGEST_FRAME = 0.5;

/**
 * The recording on show and its clock. Events: "motion"; "person"; "focus", with a range for the
 * camera; and "frame", with a range for the middle of the timeline and the seconds to show.
 */
export class Playback extends Emitter {
  clock = new Clock();
  sound = new Sound(this.clock);
  /** @type {Motion | null} */
  motion = null;
  person = "";
  /** Whether a headset is showing it, and has the clock. */
  immersed = false;
  #key = "";
  #views = 0;
  #running = false;
  #last = 0;

  /** @param {any} model */
  constructor(model) {
    super();
    const load = () => this.load(model.get("motion"), model.get("person"));
    /** Shows what the kernel has, in place of anything loaded ahead of it. */
    this.catchUp = load;
    load();
    model.on("change:motion", load);
    model.on("change:person", () => {
      this.person = model.get("person");
      this.emit("person");
    });
    this.clock.on("state", () => this.#run());
  }

  /**
   * Poses that are on show already play on, so the page may load them ahead of the kernel.
   * @param {any} packed
   * @param {string} person
   */
  load(packed, person) {
    if (packed.key && packed.key === this.#key) return;
    this.#key = packed.key;
    this.clock.pause();
    this.person = person;
    this.motion = packed.name ? new Motion(packed) : null;
    this.sound.load(this.motion?.audio ?? null);
    this.emit("motion");
    this.clock.reset(this.motion?.duration ?? 0);
  }

  /**
   * Playing stops when the last view that called this closes.
   * @param {AbortSignal} signal
   */
  shownUntil(signal) {
    this.#views += 1;
    signal.addEventListener("abort", () => --this.#views || this.clock.pause());
  }

  /** @param {1 | -1} way */
  step(way) {
    this.clock.pause();
    if (this.motion) this.clock.seek(this.motion.step(this.clock.time, way));
  }

  /**
   * A headset stops the page's own frames, so it must call `tick` in its own.
   * @param {AbortSignal} signal
   */
  immersedUntil(signal) {
    this.immersed = this.sound.immersed = true;
    signal.addEventListener("abort", () => {
      this.immersed = this.sound.immersed = false;
      this.clock.emit("state");
    });
  }

  /** Moves the clock on by the time since the last call. */
  tick() {
    const [last, now] = [this.#last, (this.#last = performance.now())];
    this.clock.advance(Math.min((now - last) / 1000, LONGEST_FRAME));
  }

  #run() {
    if (this.#running || !this.clock.playing || this.immersed) return;
    this.#running = true;
    this.#last = performance.now();
    const frame = () => {
      this.tick();
      this.#running = this.clock.playing && !this.immersed;
      if (this.#running) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }
}

export const playbackOf = onePerModel((model) => new Playback(model));
