// A run of the audience as the page has it: the clock, the postures so far, and the controls' state.

import { Emitter } from "../../kernel/emitter.js";

/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @typedef {[time: number, member: number, degrees: number, seconds: number, cause: string]} Turn */
/** @typedef {string | Record<string, number>} Setting */
/** @typedef {{name: string, room: {size: number[], furniture: any[]}, seats: number[][], yaws: number[], speaker: number[], places: Record<string, number[]>, seed: number, simulated: boolean}} Scene */

export const STEP_SECONDS = 2;
const SAMPLE_SECONDS = 0.1;
const WORTH_KEEPING_SECONDS = 60;

/** Events: "run", for a new one; "step"; "turns", with those that are new; "overruled", when a plan ends; and "change". */
export class AudienceState extends Emitter {
  playing = false;
  time = 0;
  /** @type {number[][][]} Steps, members and parts, as places among the seated figure's poses. */
  poses = [];
  /** @type {{time: number, name: string}[]} */
  events = [];
  /** @type {number[][]} Members and attributes. */
  settings = [];
  /** @type {Set<number>} With nobody in it, the controls are for everyone. */
  chosen = new Set();
  /** @type {string | number[]} Where the next event happens, unless it is empty. */
  place = "";
  /** Whether the key and the microphone say that the speaker is silent. */
  silent = { key: false, microphone: false };
  /** @type {number | null} */
  engagement = null;
  /** @type {() => Record<string, number[]> | null} The speaker's parts, where they are known. */
  speaker = () => null;
  /** @type {[number, Record<string, number[]>][]} */
  #seen = [];
  #wasSilent = false;
  #asking = false;
  #changes = 0;
  #savedAt = 0;

  /**
   * @param {Remote} remote
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, session, signal) {
    super();
    this.remote = remote;
    this.session = session;
    /** @type {string[]} */
    this.attributes = Object.values(this.facts.groups).flat();
    remote.on("scene", () => (session.leaveErrorBehind(), this.load()), signal);
  }

  /** @returns {Scene} */
  get scene() {
    return this.remote.get("scene");
  }

  /** @returns {{groups: Record<string, string[]>, presets: Record<string, Record<string, number>>, codes: Record<string, string[]>, rooms: string[], repertoire: import("../../scene/actor.js").Repertoire}} */
  get facts() {
    return this.remote.get("facts");
  }

  get unsaved() {
    return this.time - this.#savedAt > WORTH_KEEPING_SECONDS;
  }

  /**
   * An attitude's preset leaves mood and personality alone, and any other sets its one attribute.
   * @param {string} preset
   */
  ownPart(preset) {
    const { presets, groups } = this.facts;
    const all = Object.entries(presets[preset]);
    const other = all.filter(
      ([name, value]) => !groups.attitude.includes(name) && value !== presets.neutral[name],
    );
    return Object.fromEntries(
      other.length ? other : all.filter(([name]) => groups.attitude.includes(name)),
    );
  }

  /** Those whom the controls are for. */
  get members() {
    return this.chosen.size ? [...this.chosen] : this.settings.map((_, n) => n);
  }

  /** Their mean setting of each attribute. */
  get setting() {
    const { members, settings } = this;
    /** @param {number} place */
    const mean = (place) =>
      members.reduce((sum, n) => sum + settings[n][place], 0) / members.length;
    return Object.fromEntries(
      this.attributes.map((name, place) => [name, Math.round(10 * mean(place)) / 10]),
    );
  }

  /**
   * Shows a failure, and then gives undefined.
   * @param {string} action
   * @param {object} [details]
   */
  ask(action, details) {
    const { time } = this;
    const answer = this.session.attempt(this.remote.link, action, details);
    if (["postures", "log", "record"].includes(action))
      answer.then((saved) => saved && (this.#savedAt = time));
    return answer;
  }

  async load() {
    [this.playing, this.#asking, this.#seen, this.#wasSilent] = [false, true, [], false];
    const news = await this.ask("so far");
    if (!news) return;
    Object.assign(this, {
      poses: news.poses,
      settings: news.settings,
      events: [],
      place: "",
      engagement: null,
    });
    [this.time, this.#asking] = [(this.poses.length - 1) * STEP_SECONDS, false];
    this.chosen.clear();
    this.#savedAt = 0;
    for (const name of ["run", "step", "change"]) this.emit(name);
  }

  toggle(playing = !this.playing) {
    this.playing = playing;
    this.emit("change");
  }

  /** @param {Iterable<number>} members */
  choose(members) {
    this.chosen = new Set(members);
    this.emit("change");
  }

  /** @param {Record<string, number>} setting */
  set(setting) {
    for (const [name, value] of Object.entries(setting)) {
      for (const member of this.members)
        this.settings[member][this.attributes.indexOf(name)] = value;
    }
    this.#changes += 1;
    this.ask("set", { setting, members: this.chosen.size ? this.members.map((n) => n + 1) : null });
    if (!this.chosen.size) (this.ask("plan", { points: [] }), this.emit("overruled"));
    this.toggle(true);
  }

  /** @param {string} event */
  async happen(event) {
    this.toggle(true);
    const turns = await this.ask("happen", { event, place: this.place || null, time: this.time });
    if (!turns) return;
    this.events.push({ time: this.time, name: event });
    // They are shown in full, however long the answer took.
    this.emit(
      "turns",
      turns.map((/** @type {Turn} */ [, ...rest]) => [this.time, ...rest]),
    );
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.playing) return false;
    const [before, due] = [this.time, this.poses.length * STEP_SECONDS];
    this.time = Math.min(before + seconds, due);
    const parts =
      Math.floor(before / SAMPLE_SECONDS) < Math.floor(this.time / SAMPLE_SECONDS) &&
      this.speaker();
    if (parts) this.#seen.push([this.time, parts]);
    if (this.time >= due && !this.#asking) this.#step();
    return true;
  }

  async #step() {
    const [silent, changes, { poses }] = [
      this.silent.key || this.silent.microphone,
      this.#changes,
      this,
    ];
    this.#asking = true;
    const news = await this.ask("step", { silent, speaker: this.#seen.splice(0) });
    if (poses !== this.poses) return;
    this.#asking = false;
    if (!news) return this.toggle(false);
    // A notebook, or another view, may have run it on.
    if (news.since !== poses.length * STEP_SECONDS) return this.load();
    if (silent !== this.#wasSilent)
      this.events.push({ time: this.time, name: silent ? "silence" : "speech" });
    poses.push(...news.poses);
    [this.#wasSilent, this.engagement] = [silent, news.engagement];
    if (changes === this.#changes) this.settings = news.settings;
    this.emit("turns", news.turns);
    this.emit("step");
    this.emit("change");
  }
}
