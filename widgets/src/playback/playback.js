// Holds the recording that is being shown, and runs its clock and sound.

import { Emitter } from "../kernel/emitter.js";
import { onePerModel } from "../kernel/widget-models.js";
import { Clock } from "./clock.js";
import { Motion } from "./motion.js";
import { Sound } from "./sound.js";

/** @import { Traits, WidgetModel } from "../kernel/contract.js" */

// A tab that was hidden or stalled must not leap ahead: a held key would label unseen frames.
const LONGEST_FRAME = 0.5;

/**
 * The recording being shown and its clock, which all the views of a session share.
 *
 * Events: "motion" when the recording changes; "person" when the selected person does; "focus" with
 * a time range for the camera to show; and "frame" with a range to centre in the timeline and the
 * seconds to show around it.
 * @extends {Emitter<"motion" | "person" | "focus" | "frame">}
 */
export class Playback extends Emitter {
  clock = new Clock();
  sound = new Sound(this.clock);
  /** @type {Motion | null} */
  motion = null;
  person = "";
  /** Whether a headset is showing the recording. If so, the headset calls `tick`. */
  inHeadset = false;
  /** @type {string | undefined} */
  #key;
  #views = 0;
  #running = false;
  #last = 0;

  /** @param {WidgetModel<"Playback">} model */
  constructor(model) {
    super();
    const load = () => this.load(model.get("motion"), model.get("person"));
    /** Show the kernel's recording again, in place of one that was loaded ahead of it. */
    this.showKernelRecording = load;
    load();
    model.on("change:motion", load);
    model.on("change:person", () => {
      this.person = model.get("person");
      this.emit("person");
    });
    this.clock.on("state", () => this.#run());
  }

  /**
   * Show a packed recording. If it is already being shown it keeps playing, so a page may load a
   * recording before the kernel switches to it.
   * @param {Traits<"Playback">["motion"]} packed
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
   * Register a view until `signal` aborts. Playback pauses when the last view closes.
   * @param {AbortSignal} signal
   */
  shownUntil(signal) {
    this.#views += 1;
    signal.addEventListener("abort", () => --this.#views || this.clock.pause());
  }

  /**
   * Pause, and move one frame forward (1) or back (-1).
   * @param {1 | -1} direction
   */
  step(direction) {
    this.clock.pause();
    if (this.motion) this.clock.seek(this.motion.step(this.clock.time, direction));
  }

  /**
   * Hand the clock to a headset until `signal` aborts. A VR session stops the page's animation
   * frames, so the headset must call `tick` in its own.
   * @param {AbortSignal} signal
   */
  inHeadsetUntil(signal) {
    this.inHeadset = this.sound.inHeadset = true;
    signal.addEventListener("abort", () => {
      this.inHeadset = this.sound.inHeadset = false;
      this.clock.emit("state");
    });
  }

  /** Advance the clock by the real time since the last call. */
  tick() {
    const [last, now] = [this.#last, (this.#last = performance.now())];
    this.clock.advance(Math.min((now - last) / 1000, LONGEST_FRAME));
  }

  /** Start ticking in every animation frame, for as long as the clock is playing. */
  #run() {
    if (this.#running || !this.clock.playing || this.inHeadset) return;
    this.#running = true;
    this.#last = performance.now();
    const frame = () => {
      this.tick();
      this.#running = this.clock.playing && !this.inHeadset;
      if (this.#running) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }
}

/**
 * Return the one `Playback` of a widget model.
 * @type {(model: WidgetModel<"Playback">) => Playback}
 */
export const playbackOf = onePerModel((model) => new Playback(model));
