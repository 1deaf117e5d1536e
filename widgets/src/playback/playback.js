// Holds the recording that is being shown, and runs its clock, sound and video.

import { Emitter } from "../kernel/emitter.js";
import { linkedRemote, remoteOf } from "../kernel/remote.js";
import { onePerModel } from "../kernel/widget-models.js";
import { Clock } from "./clock.js";
import { Motion, bufferOf } from "./motion.js";
import { PlayheadReporter } from "./playhead-reporter.js";
import { showPlayheadInTraits } from "./playhead-traits.js";
import { Sound } from "./sound.js";
import { Video } from "./video.js";

/** @import { Traits, WidgetModel } from "../kernel/contract.js" */
/** @import { Playhead, Waveform } from "../kernel/messages.js" */
/** @import { Remote } from "../kernel/remote.js" */
/** @typedef {{start: number, end: number}} Range */

// A tab that was hidden or stalled must not leap ahead: a held key would label unseen frames.
const LONGEST_FRAME = 0.5;
const [SLOWEST, FASTEST] = [0.1, 8];
// This is true while any clock on the page advances, and so while `jslink` passes its time on.
let isTicking = false;

/**
 * The recording being shown and its clock, which all the views of a session share.
 *
 * Events: "motion" when the recording changes; "person" when the selected person does; "focus" with
 * a time range for the camera to show; and "frame" with a range to centre in the timeline and the
 * seconds to show around it. "selection" says that the selection has changed, and "followed" that
 * the playhead was moved by another's playing. "media" says that the video, the sound, their
 * offsets or the waveform may have changed.
 * @extends {Emitter<"motion" | "person" | "focus" | "frame" | "selection" | "followed" | "media">}
 */
export class Playback extends Emitter {
  #closing = new AbortController();
  clock = new Clock();
  sound = new Sound(this.clock, this.#closing.signal);
  /** @type {Range | null} */
  selection = null;
  /** @type {Motion | null} */
  motion = null;
  /** @type {(Omit<Waveform, "peaks"> & {peaks: Uint8Array}) | null} */
  waveform = null;
  person = "";
  /** Whether a headset is showing the recording. If so, the headset calls `tick`. */
  inHeadset = false;
  /** Identifies the poses on show. */
  key = "";
  /** @type {Remote<"MediaState"> | null} */
  #media = null;
  #views = 0;
  #running = false;
  #last = 0;
  /** When another playhead's playing last moved this one, in milliseconds. */
  #followedAt = -Infinity;
  /** Whether the time that was last asked for is past the end of this recording. */
  #isPastEnd = false;

  /** @param {WidgetModel<"Playback">} model */
  constructor(model) {
    super();
    const load = () => this.load(model.get("motion"), model.get("person"));
    /** Show the kernel's recording again, in place of one that was loaded ahead of it. */
    this.showKernelRecording = load;
    /** Python's `Playback`, which has the lanes that were added to the timeline. */
    this.remote = remoteOf(model);
    /** The states of the user's own world. Each is a promise, as its model has to be looked up. */
    this.world = {
      level: linkedRemote(model, "level"),
      avatars: linkedRemote(model, "avatars"),
      media: linkedRemote(model, "media"),
      zones: linkedRemote(model, "zones"),
    };
    const baseUrl = () => model.widget_manager.kernel?.serverSettings?.baseUrl ?? "/";
    this.video = new Video(this.clock, this.sound, baseUrl, this.#closing.signal);
    this.world.media.then((media) => {
      this.#media = media;
      const show = () => (this.#showMedia(), this.remote.emit("lanes"));
      media.watch("shown waveform", show, this.#closing.signal);
    });
    load();
    this.clock.on("state", () => this.#run());
    const reporter = new PlayheadReporter(model, this);
    showPlayheadInTraits(model, this);
    model.on("change:motion", () => (load(), reporter.followKernel(true)));
    // A change that comes with new poses is meant for those.
    model.on("change:playhead", () => model.hasChanged("motion") || reporter.followKernel(false));
    model.on("comm:close", () => (this.load({}, ""), this.#closing.abort()));
    model.on("change:person", () => {
      this.person = model.get("person");
      this.emit("person");
    });
  }

  /** The point of the recordings' coordinates that is at the centre of the scene. */
  get origin() {
    return this.motion?.origin ?? [0, 0, 0];
  }

  /** The playhead, as the traits of a session or a view have it. */
  get playhead() {
    const { clock, selection } = this;
    /** @type {Playhead["selection"]} */
    const range = selection && [selection.start, selection.end];
    return { time: clock.time, playing: clock.playing, speed: clock.speed, selection: range };
  }

  /**
   * Make changes to the playhead that came from Python or from `jslink`. One that makes no sense is
   * ignored.
   * @param {Partial<Playhead>} changes
   */
  setPlayhead({ time, playing, speed, selection }) {
    const { clock } = this;
    if (playing === false) clock.pause();
    if (selection !== undefined && String(selection) !== String(this.playhead.selection)) {
      const [start, end] = Array.isArray(selection) ? selection : [0, 0];
      const range = { start: Math.max(start, 0), end: Math.min(end, clock.duration) };
      this.select(range.end > range.start ? range : null);
    }
    if (speed && speed !== clock.speed && speed >= SLOWEST && speed <= FASTEST)
      clock.setSpeed(speed);
    if (typeof time === "number" && Number.isFinite(time) && time !== clock.time)
      this.#moveTo(time);
    if (!playing || clock.playing) return;
    clock.waitsAtEnd = this.#isPastEnd && clock.time >= clock.duration;
    if (clock.waitsAtEnd) this.#followedAt = performance.now();
    clock.play();
  }

  /**
   * Select a time range, or nothing. A loop that is playing moves to the new selection.
   * @param {Range | null} range
   */
  select(range) {
    this.selection = range && { start: range.start, end: range.end };
    if (this.clock.loop) this.clock.setLoop(this.selection);
    this.emit("selection");
  }

  /**
   * Show a packed recording. If it is already being shown it keeps playing, so a page may load a
   * recording before the kernel switches to it.
   * @param {Traits<"Playback">["motion"]} packed
   * @param {string} person
   */
  load(packed, person) {
    if (packed.key && packed.key === this.key) return;
    this.key = packed.key ?? "";
    this.clock.pause();
    this.select(null);
    this.person = person;
    this.motion = packed.name ? new Motion(packed) : null;
    this.sound.load(this.motion?.audio ?? null);
    this.#showMedia();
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
    this.inHeadset = this.sound.inHeadset = this.video.follower.inHeadset = true;
    signal.addEventListener("abort", () => {
      this.inHeadset = this.sound.inHeadset = this.video.follower.inHeadset = false;
      this.clock.emit("state");
    });
  }

  /** Advance the clock by the real time since the last call. */
  tick() {
    const [last, now] = [this.#last, (this.#last = performance.now())];
    this.clock.waitsAtEnd = now - this.#followedAt < 1000 * LONGEST_FRAME;
    isTicking = true;
    try {
      this.clock.advance(Math.min((now - last) / 1000, LONGEST_FRAME));
    } finally {
      isTicking = false;
    }
  }

  /**
   * Use the kernel's video, offsets and waveform, if they belong to the poses on show. They may not,
   * since they arrive apart from the poses, and a page may load poses ahead of the kernel.
   */
  #showMedia() {
    const [shown, waveform] = [this.#media?.get("shown"), this.#media?.get("waveform")];
    const isOurs = (/** @type {string | undefined} */ poses) => this.key.startsWith(`${poses} `);
    // A recording that is in no project has neither a video nor an offset.
    const media = shown && (!shown.poses || isOurs(shown.poses)) ? shown : null;
    this.sound.setOffset(media && (media.soundOffset ?? 0));
    this.video.show(media);
    const peaks = new Uint8Array(waveform?.peaks ? bufferOf(waveform.peaks) : new ArrayBuffer(0));
    this.waveform =
      media && waveform?.poses && isOurs(waveform.poses) ? { ...waveform, peaks } : null;
    this.emit("media");
  }

  /** @param {number} time */
  #moveTo(time) {
    const { clock } = this;
    if (clock.loop && (time < clock.loop.start || time > clock.loop.end)) clock.setLoop(null);
    this.#isPastEnd = time > clock.duration;
    if (!isTicking) return clock.seek(time);
    // If both clocks are playing, this one must not add the same real time again.
    this.#last = this.#followedAt = performance.now();
    clock.waitsAtEnd = clock.playing;
    clock.follow(time, LONGEST_FRAME);
    this.emit("followed");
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
