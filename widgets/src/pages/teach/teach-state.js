// What the Teach page is doing, and its requests to the kernel.

import { Emitter } from "../../kernel/emitter.js";
import { StepClock } from "./step-clock.js";

/** @import { Repertoire } from "../../scene/actor.js" */
/** @import { Step } from "./step-clock.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @typedef {{names: string[], choices: string[][]}} Classes */
/** @typedef {{name: string, learner: string, states: Classes, actions: Classes, repertoire: Repertoire, steps: number[][], opened: number}} Pupil */

export const MODES = ["Teach", "Perform", "Compare", "Poses"];

/** Events: "stage", when other actors are called for; "told", with news; and "change". */
export class TeachState extends Emitter {
  mode = MODES[0];
  /** @type {number | null} The class of action that the next rating is of. */
  aim = null;
  /** @type {{stand_in?: string, character?: string}} */
  rival = { stand_in: "untrained" };
  /** @type {Repertoire[]} */
  repertoires = [];
  /** @type {Record<string, string>} */
  held = {};
  /** @type {WeakMap<Step, Map<number | null, number>>} */
  given = new WeakMap();
  /** @type {Map<number | null, number>[]} */
  #earlier = [];
  /** @type {Step[]} */
  #rated = [];

  /**
   * @param {Remote} remote
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, session, signal) {
    super();
    this.remote = remote;
    this.session = session;
    this.lesson = new StepClock(() => this.ask(this.mode === "Teach" ? "next" : "perform"));
    remote.on("pupil", () => ((this.held = {}), (this.aim = null), this.begin(this.mode)), signal);
  }

  /** @returns {Pupil} */
  get pupil() {
    return this.remote.get("pupil");
  }

  get canHold() {
    return this.mode === "Teach" || this.mode === "Perform";
  }

  get canRate() {
    return this.mode === "Teach" && !this.session.overview.readOnly;
  }

  /**
   * Shows a failure, and then gives undefined.
   * @param {string} action
   * @param {object} [details]
   */
  ask(action, details) {
    return this.session.attempt(this.remote.link, action, details);
  }

  /** @param {string} mode */
  async begin(mode) {
    if (!this.pupil.name) return;
    const alone = mode === "Teach" || mode === "Poses";
    const rival = mode === "Compare" ? this.rival : null;
    const repertoires = alone
      ? [this.pupil.repertoire]
      : await this.ask("stage", { rival, held: this.held });
    if (!repertoires) return this.emit("change");
    if (mode !== this.mode) this.lesson.toggle(!alone);
    Object.assign(this, { mode, repertoires });
    if (mode !== "Poses") this.lesson.restart();
    this.emit("stage");
    this.emit("change");
  }

  /** @param {number | null} aim */
  aimAt(aim) {
    this.aim = aim;
    this.emit("change");
  }

  /** @param {Record<string, string>} held */
  async hold(held) {
    this.held = held;
    this.emit("change");
    await this.ask("hold", { situation: held });
    if (this.mode === "Teach") this.lesson.skip();
    else if (this.mode === "Perform") this.begin(this.mode);
  }

  /** Holds the situation on show, or lets go of what is held. */
  toggleHold() {
    const [{ names, choices }, step] = [this.pupil.states, this.lesson.seen];
    const now = step?.state.map((choice, n) => [names[n], choices[n][choice]]) ?? [];
    this.hold(Object.keys(this.held).length ? {} : Object.fromEntries(now));
  }

  /** @param {number} rating */
  async rate(rating) {
    const [step, { aim }, { names, choices }] = [this.lesson.seen, this, this.pupil.actions];
    if (!step || !this.canRate) return;
    const part = aim === null ? null : names[aim];
    if (!(await this.ask("rate", { number: step.number, rating, part }))) return;
    const earlier = this.given.get(step) ?? new Map();
    this.#earlier.push(earlier);
    this.#rated.push(step);
    this.given.set(step, new Map(earlier).set(aim, rating));
    const done = step.action.flatMap((choice, n) =>
      (aim ?? n) === n && (choice || aim !== null) ? `${names[n]}: ${choices[n][choice]}` : [],
    );
    this.emit("told", `Saved ${rating} for ${done.join(", ") || "standing at rest"}.`);
    this.emit("change");
  }

  async undo() {
    const undone = this.canRate ? await this.ask("undo") : undefined;
    if (undone === undefined) return;
    const [step, earlier] = [this.#rated.pop(), this.#earlier.pop()];
    if (step && earlier) this.given.set(step, earlier);
    this.emit("told", undone ? "Took back your last rating." : "You have no rating to take back.");
    this.emit("change");
  }
}
