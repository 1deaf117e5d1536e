// The browser's side of an audience's run: the clock, the postures so far, and the controls'
// values.

import { PageState } from "../../state/page-state.js";

/** @import { Arguments, Details } from "../../kernel/contract.js" */
/** @import { AudienceUpdate } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @typedef {AudienceUpdate["turns"][number]} Turn A head's turn: [time, member, degrees, seconds, cause]. */
/** @typedef {Details<"AudienceState", "set">["setting"]} Setting A preset's name, or attributes' values. */

/** The seconds between one set of postures and the next, as in Python. */
export const STEP_SECONDS = 2;
const SAMPLE_SECONDS = 0.1;
/** Leaving the page asks for confirmation if more of the run than this is unsaved. */
const MAX_UNSAVED_SECONDS = 60;

/**
 * The browser's side of Python's `AudienceState`. It has the clock, and asks for each step.
 *
 * Events: "run" when a new run has loaded; "step" after each step; "turns" with new head turns;
 * "planEnded" when a setting for everyone ends the plan; "looks" with a change of looks, or null to
 * shuffle them; "headset" when a headset is put on; and "change" for anything else.
 * @extends {PageState<"AudienceState", "run" | "step" | "turns" | "planEnded" | "looks" | "headset" | "change">}
 */
export class AudienceState extends PageState {
  playing = false;
  time = 0;
  /** @type {number[][][]} The index of each pose, by step, member and body part. */
  poses = [];
  /** @type {{time: number, name: string}[]} */
  events = [];
  /** @type {number[][]} Each member's value of each attribute, from 0 to 10. */
  settings = [];
  /**
   * The members that the controls apply to. If it is empty, they apply to all.
   * @type {Set<number>}
   */
  chosen = new Set();
  /**
   * Where the next event happens: a name, [x, z] in metres, or "" for the default.
   * @type {string | number[]}
   */
  place = "";
  /** Whether the key and the microphone say that the speaker is silent. */
  silent = { key: false, microphone: false };
  /** @type {number | null} The detector's probability that the speaker is engaged. */
  engagement = null;
  /**
   * Returns the poses of the speaker's body parts, or null if they are not known.
   * @type {() => Record<string, number[]> | null}
   */
  speaker = () => null;
  /** @type {[number, Record<string, number[]>][]} The speaker's poses since the last step. */
  #speakerSamples = [];
  #wasSilent = false;
  #waiting = false;
  #settingEdits = 0;
  #savedAt = 0;

  /**
   * @param {Remote<"AudienceState">} remote
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, session, signal) {
    super(remote, session);
    /** @type {string[]} */
    this.attributes = Object.values(this.facts.groups).flat();
    remote.on("scene", () => (session.dismissError(), this.load()), signal);
  }

  /** The room, the seats and whatever else stays the same during a run. */
  get scene() {
    return this.remote.get("scene");
  }

  /** The attributes, presets, posture codes and poses, which are the same in every run. */
  get facts() {
    return this.remote.get("facts");
  }

  /** Whether enough of the run is unsaved to warn before the page is left. */
  get unsaved() {
    return this.time - this.#savedAt > MAX_UNSAVED_SECONDS;
  }

  /**
   * Return the attributes that a preset's button sets.
   *
   * A preset of attitude leaves mood and personality alone. Any other sets only its own attribute.
   * @param {string} preset
   */
  attributesOfPreset(preset) {
    const { presets, groups } = this.facts;
    const all = Object.entries(presets[preset]);
    const attitude = all.filter(([name]) => groups.attitude.includes(name));
    const other = all.filter(
      ([name, value]) => !groups.attitude.includes(name) && value !== presets.neutral[name],
    );
    return Object.fromEntries(other.length ? other : attitude);
  }

  /** The indices of the members that the controls apply to. */
  get members() {
    return this.chosen.size ? [...this.chosen] : this.settings.map((_, n) => n);
  }

  /** The mean value of each attribute over those members. */
  get setting() {
    const { members, settings } = this;
    /** @param {number} i */
    const mean = (i) => members.reduce((sum, n) => sum + settings[n][i], 0) / members.length;
    const entries = this.attributes.map((name, i) => [name, Math.round(10 * mean(i)) / 10]);
    return Object.fromEntries(entries);
  }

  /**
   * Download the run or save it as a recording, after which it no longer counts as unsaved.
   * If that fails, show the error and return undefined.
   * @template {"postures" | "log" | "schedule" | "record"} R
   * @param {R} action
   * @param {Arguments<"AudienceState", R>} rest
   */
  async save(action, ...rest) {
    const { time } = this;
    const saved = await this.ask(action, ...rest);
    if (saved) this.#savedAt = time;
    return saved;
  }

  /** Fetch the run so far from the kernel, and pause at its end. */
  async load() {
    [this.playing, this.#waiting, this.#speakerSamples, this.#wasSilent] = [false, true, [], false];
    const update = await this.ask("update so far");
    if (!update) return;
    const { poses, settings } = update;
    Object.assign(this, { poses, settings, events: [], place: "", engagement: null });
    [this.time, this.#waiting] = [(this.poses.length - 1) * STEP_SECONDS, false];
    this.chosen.clear();
    this.#savedAt = 0;
    for (const name of /** @type {const} */ (["run", "step", "change"])) this.emit(name);
  }

  /** Play or pause. */
  toggle(playing = !this.playing) {
    this.playing = playing;
    this.emit("change");
  }

  /** Switch the key that says whether the speaker is silent. */
  toggleSilence() {
    this.silent.key = !this.silent.key;
    this.emit("change");
  }

  /**
   * Make the controls apply to these members, or to everyone if there are none.
   * @param {Iterable<number>} members
   */
  choose(members) {
    this.chosen = new Set(members);
    this.emit("change");
  }

  /**
   * Set attributes of the chosen members, and play. Setting them for everyone ends the plan.
   * @param {Record<string, number>} setting
   */
  set(setting) {
    for (const [name, value] of Object.entries(setting)) {
      for (const member of this.members)
        this.settings[member][this.attributes.indexOf(name)] = value;
    }
    this.#settingEdits += 1;
    this.ask("set", { setting, members: this.chosen.size ? this.members.map((n) => n + 1) : null });
    if (!this.chosen.size) (this.ask("plan", { points: [] }), this.emit("planEnded"));
    this.toggle(true);
  }

  /**
   * Apply a preset to the chosen members.
   * @param {string} preset
   */
  usePreset(preset) {
    this.set(this.attributesOfPreset(preset));
  }

  /**
   * Make a noise, "door" or "phone", happen now at the chosen place.
   * @param {string} event
   */
  async startEvent(event) {
    this.toggle(true);
    const turns = await this.ask("cause event", {
      event,
      place: this.place || null,
      time: this.time,
    });
    if (!turns) return;
    this.events.push({ time: this.time, name: event });
    // The turns start now, so that they are shown in full however long the answer took.
    const fromNow = turns.map(([, ...rest]) => [this.time, ...rest]);
    this.emit("turns", fromNow);
  }

  /**
   * Advance the clock, ask for the next step when it is due, and return whether it is playing.
   * @param {number} seconds
   */
  advance(seconds) {
    if (!this.playing) return false;
    const [before, due] = [this.time, this.poses.length * STEP_SECONDS];
    this.time = Math.min(before + seconds, due);
    const sampleDue = Math.floor(before / SAMPLE_SECONDS) < Math.floor(this.time / SAMPLE_SECONDS);
    const parts = sampleDue && this.speaker();
    if (parts) this.#speakerSamples.push([this.time, parts]);
    if (this.time >= due && !this.#waiting) this.#step();
    return true;
  }

  /** Ask the kernel for the next step, and add it to the run. */
  async #step() {
    const silent = this.silent.key || this.silent.microphone;
    const settingEdits = this.#settingEdits;
    const { poses } = this;
    this.#waiting = true;
    const update = await this.ask("step", { silent, speaker: this.#speakerSamples.splice(0) });
    if (poses !== this.poses) return;
    this.#waiting = false;
    if (!update) return this.toggle(false);
    // A notebook or another view may have advanced the run.
    if (update.since !== poses.length * STEP_SECONDS) return this.load();
    if (silent !== this.#wasSilent)
      this.events.push({ time: this.time, name: silent ? "silence" : "speech" });
    poses.push(...update.poses);
    [this.#wasSilent, this.engagement] = [silent, update.engagement];
    if (settingEdits === this.#settingEdits) this.settings = update.settings;
    this.emit("turns", update.turns);
    this.emit("step");
    this.emit("change");
  }
}
