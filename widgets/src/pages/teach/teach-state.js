// The Teach page's state: its mode, what is held and rated, and its requests to the kernel.

import { PageState } from "../../state/page-state.js";
import { StepClock } from "./step-clock.js";

/** @import { Repertoire, ShownCharacter, Step } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */

/** The page's modes: rating, watching the best actions, a blind comparison, and all the poses. */
export const MODES = ["Teach", "Perform", "Compare", "Poses"];

/**
 * The browser's side of Python's `TeachState`.
 *
 * Events: "scene" when the 3D scene must be built again; "status" with a message for the user; and
 * "change" for anything else.
 * @extends {PageState<"TeachState", "scene" | "status" | "change">}
 */
export class TeachState extends PageState {
  mode = MODES[0];
  /** @type {number | null} The index of the body part that ratings apply to, or null for all. */
  ratedPart = null;
  /** @type {Record<string, string>} The rival in a comparison: a `stand_in` or a `character`. */
  rival = { stand_in: "untrained" };
  /** @type {Repertoire[]} The poses that are available to each conversation on screen. */
  repertoires = [];
  /** @type {Record<string, string>} The parts of the situation that are held fixed, by name. */
  held = {};
  /**
   * Each step's ratings, by the body part that was rated.
   * @type {WeakMap<Step, Map<number | null, number>>}
   */
  given = new WeakMap();
  /** @type {[Step, Map<number | null, number>][]} Each rated step, with the ratings it had before. */
  #undoStack = [];

  /**
   * @param {Remote<"TeachState">} remote
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, session, signal) {
    super(remote, session);
    this.clock = new StepClock(() => this.ask(this.mode === "Teach" ? "next" : "perform"));
    remote.on(
      "character",
      () => ((this.held = {}), (this.ratedPart = null), this.begin(this.mode)),
      signal,
    );
  }

  /** The character that is being taught. It has no fields until the page has opened one. */
  get character() {
    return /** @type {ShownCharacter} */ (this.remote.get("character"));
  }

  /**
   * Return the text to show for a class or a choice of the vocabulary.
   * @param {string} name The stored name, which requests still need.
   */
  displayName = (name) =>
    new Map(Object.entries(this.character.displayNames ?? {})).get(name) ?? name;

  /** Whether a situation can be held in the current mode. */
  get canHold() {
    return this.mode === "Teach" || this.mode === "Perform";
  }

  /** Whether ratings are being taken. */
  get canRate() {
    return this.mode === "Teach" && !this.session.overview.readOnly;
  }

  /**
   * Start a new conversation in one of `MODES`.
   * @param {string} mode
   */
  async begin(mode) {
    if (!this.character.name) return;
    const alone = mode === "Teach" || mode === "Poses";
    const rival = mode === "Compare" ? this.rival : null;
    const repertoires = alone
      ? [this.character.repertoire]
      : await this.ask("start performance", { rival, held: this.held });
    if (!repertoires) return this.emit("change");
    if (mode !== this.mode) this.clock.toggle(!alone);
    Object.assign(this, { mode, repertoires });
    if (mode !== "Poses") this.clock.restart();
    this.emit("scene");
    this.emit("change");
  }

  /**
   * Make ratings apply to the body part with this index, or to all if it is null.
   * @param {number | null} part
   */
  ratePart(part) {
    this.ratedPart = part;
    this.emit("change");
  }

  /**
   * Hold these parts of the situation fixed, and move on to a step in which they apply.
   * @param {Record<string, string>} held
   */
  async hold(held) {
    this.held = held;
    this.emit("change");
    await this.ask("hold", { situation: held });
    if (this.mode === "Teach") this.clock.skip();
    else if (this.mode === "Perform") this.begin(this.mode);
  }

  /** Hold the situation on screen, or release whatever is held. */
  toggleHold() {
    const [{ names, choices }, step] = [this.character.states, this.clock.seen];
    const now = step?.state.map((choice, n) => [names[n], choices[n][choice]]) ?? [];
    this.hold(Object.keys(this.held).length ? {} : Object.fromEntries(now));
  }

  /**
   * Save a rating, from 1 to 5, for the step that the user last saw.
   * @param {number} rating
   */
  async rate(rating) {
    const [step, { ratedPart }, { names, choices }] = [
      this.clock.seen,
      this,
      this.character.actions,
    ];
    if (!step || !this.canRate) return;
    const part = ratedPart === null ? null : names[ratedPart];
    if (!(await this.ask("rate", { number: step.number, rating, part }))) return;
    const earlier = this.given.get(step) ?? new Map();
    this.#undoStack.push([step, earlier]);
    this.given.set(step, new Map(earlier).set(ratedPart, rating));
    const done = step.action.flatMap((choice, n) =>
      (ratedPart ?? n) === n && (choice || ratedPart !== null)
        ? `${names[n]}: ${this.displayName(choices[n][choice])}`
        : [],
    );
    this.emit("status", `Saved ${rating} for ${done.join(", ") || "standing at rest"}.`);
    this.emit("change");
  }

  /** Take back the user's last rating. */
  async undo() {
    const undone = this.canRate ? await this.ask("undo") : undefined;
    if (undone === undefined) return;
    const last = this.#undoStack.pop();
    if (last) this.given.set(...last);
    this.emit(
      "status",
      undone ? "Took back your last rating." : "You have no rating to take back.",
    );
    this.emit("change");
  }
}
