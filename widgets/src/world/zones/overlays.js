// What one replay has chosen to draw over its scene, and the kernel's answer for that choice.

import { Emitter } from "../../kernel/emitter.js";

/** @import { HeatmapChoice, PackedHeatmap } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/**
 * @typedef {object} OverlayChoices
 * @property {boolean} zones
 * @property {boolean} trails
 * @property {HeatmapChoice["heat"]} heat
 * @property {boolean} all Whether to add the other recordings.
 * @property {"all" | "each" | number} time All of the time, each value's, or one value's.
 */

/** A held key edits labels several times a second, so a request waits this many milliseconds. */
const SETTLING_MS = 150;

/**
 * The choices of one replay. Several replays share the kernel's one task, and take turns at it.
 *
 * Events: "change" after any change, and "answer" when there is something else to draw.
 * @extends {Emitter<"change" | "answer">}
 */
export class Overlays extends Emitter {
  /** @type {OverlayChoices} */
  choices = { zones: true, trails: false, heat: "", all: false, time: "all" };
  /** @type {{choice: HeatmapChoice, packed: PackedHeatmap} | null} What is to be drawn. */
  answer = null;
  /** Why the latest request was refused, if it was. */
  #refusal = "";
  /** The key that this replay last asked for. */
  #sent = "";
  #isSending = false;
  #timer = 0;
  #attitude = "";

  /**
   * @param {Remote<"ZoneState">} remote
   * @param {Session | null} session
   * @param {() => boolean} isVisible A hidden replay asks for nothing.
   * @param {AbortSignal} signal
   */
  constructor(remote, session, isVisible, signal) {
    super();
    this.remote = remote;
    this.session = session;
    this.isVisible = () => !signal.aborted && isVisible();
    const update = () => this.update();
    remote.on("heatmap status asked", update, signal);
    session?.on("changes labels blind overview", update, signal);
    session?.on("erasure", () => this.#setAnswer(null), signal);
  }

  /** Whether the time can be split by label. Blind mode hides the labels. */
  get canSplit() {
    return !!this.session?.attitude && !this.session.blind;
  }

  /** The time that is chosen, or "all" while it cannot be split. */
  get time() {
    return this.canSplit ? this.choices.time : "all";
  }

  /**
   * What to ask the kernel for, or null for nothing.
   * @returns {HeatmapChoice | null}
   */
  get wanted() {
    const { time, choices } = this;
    const { recording, attitude } = this.session?.labels ?? {};
    if (!recording || !(choices.trails || choices.heat)) return null;
    return {
      trails: choices.trails,
      heat: choices.heat,
      recording,
      all: choices.all,
      attitude: time === "all" ? null : (attitude ?? null),
      value: typeof time === "number" ? time : null,
    };
  }

  /**
   * Whether the answer is "current" or nothing is wanted, whether the kernel is "working" on it,
   * or whether that work has "stopped" without one.
   */
  get state() {
    const key = this.#key;
    if (!key || this.answer?.packed.key === key) return "current";
    const isOver = this.remote.get("asked") === key && !this.remote.get("status").busy;
    return this.#sent === key && !this.#isSending && (isOver || this.#refusal)
      ? "stopped"
      : "working";
  }

  /** Why the work stopped, or "" if it was cancelled. */
  get problem() {
    return this.#refusal || (this.remote.get("status").problem ?? "");
  }

  /** @param {Partial<OverlayChoices>} changes */
  choose(changes) {
    this.update();
    Object.assign(this.choices, changes);
    this.update();
  }

  /** Ask again for what was cancelled, or what failed. */
  retry() {
    this.#sent = "";
    this.update();
  }

  /** Take any new answer, drop one that is of something else, and ask for what is missing. */
  update() {
    const attitude = this.session?.labels.attitude ?? "";
    const { time } = this.choices;
    const isGone =
      attitude !== this.#attitude || Number(time) >= Number(this.session?.values.length);
    if (typeof time === "number" && isGone) this.choices.time = "each";
    this.#attitude = attitude;

    const [choice, packed] = [
      this.wanted,
      /** @type {PackedHeatmap} */ (this.remote.get("heatmap")),
    ];
    if (choice && packed.key === this.#key) {
      if (this.answer?.packed.key !== packed.key) this.#setAnswer({ choice, packed });
    } else if (JSON.stringify(choice) !== JSON.stringify(this.answer?.choice))
      this.#setAnswer(null);
    if (!choice && this.#sent) {
      if (this.#hasTask) this.remote.link.tell("cancel");
      this.#sent = "";
    }
    if (this.state === "working" && !this.#timer)
      this.#timer = setTimeout(() => ((this.#timer = 0), this.#ask()), SETTLING_MS);
    this.emit("change");
  }

  /** A text that changes whenever the answer would, or "" if nothing is wanted. */
  get #key() {
    const choice = this.wanted;
    if (!choice || !this.session) return "";
    const { recordings, assets, erasures, restores, labels, attitudes } = this.session.changes;
    const labelling = choice.attitude === null ? [] : [labels, attitudes];
    return JSON.stringify([choice, recordings, assets, erasures, restores, ...labelling]);
  }

  /** Whether the kernel is working on this replay's latest request. */
  get #hasTask() {
    return this.remote.get("status").busy && this.remote.get("asked") === this.#sent;
  }

  async #ask() {
    const [key, choice] = [this.#key, this.wanted];
    if (!choice || this.state !== "working" || this.#isSending || !this.isVisible()) return;
    if (this.remote.get("status").busy && (!this.#hasTask || key === this.#sent)) return;
    [this.#sent, this.#refusal, this.#isSending] = [key, "", true];
    await this.remote.link.ask("draw", { key, choice }).catch((e) => (this.#refusal = e.message));
    this.#isSending = false;
    this.update();
  }

  /** @param {Overlays["answer"]} answer */
  #setAnswer(answer) {
    if (answer === this.answer) return;
    this.answer = answer;
    this.emit("answer");
  }
}
