// The Teach page's state: its mode, what is held and rated, and its requests to the kernel.

import { remoteOf } from "../../kernel/remote.js";
import { bufferOf } from "../../playback/motion.js";
import { PageState } from "../../state/page-state.js";
import { unpackClip } from "../../world/clip-player.js";
import { StepClock } from "./step-clock.js";

/** @import { WidgetModel } from "../../kernel/contract.js" */
/** @import { Performer, ShownCharacter, ShownClip } from "../../kernel/messages.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { AvatarClip } from "../../world/clip-player.js" */
/** @import { Behaviours } from "./bodies.js" */

/** The page's modes: rating, watching the best actions, a blind comparison, and all the poses. */
export const MODES = ["Teach", "Perform", "Compare", "Poses"];
// A clip's name can be far longer than the status line.
const LONGEST_IN_STATUS = 60;
/** What the status line says after an undo or a redo, and when there is no rating to change. */
const REVERSALS = {
  undo: ["Took back your last rating.", "You have no rating to take back."],
  redo: ["Restored the rating that you took back.", "You have no rating to restore."],
};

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
  /** @type {Behaviours[]} What the character can do in each conversation on screen. */
  behaviours = [];
  /** @type {Record<string, string>} The parts of the situation that are held fixed, by name. */
  held = {};
  /** @type {Performer[]} */
  #performers = [];
  /** @type {Map<string, Promise<AvatarClip | null>>} The clips that have been asked for. */
  #clips = new Map();
  #clipsFile = "";
  /** A token for the latest call of `begin`, which an earlier and slower one must not undo. */
  #attempt = {};

  /**
   * @param {WidgetModel<"TeachState">} model
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(model, session, signal) {
    const remote = remoteOf(model);
    super(remote, session);
    this.model = model;
    this.clock = new StepClock(() => this.ask(this.mode === "Teach" ? "next" : "perform"));
    remote.on(
      "character",
      () => {
        [this.held, this.ratedPart, this.#performers] = [{}, null, []];
        this.clock.clear();
        this.begin(this.mode);
      },
      signal,
    );
    remote.on("given", () => this.emit("change"), signal);
  }

  /** The character that is being taught. It has no fields until the page has opened one. */
  get character() {
    return /** @type {ShownCharacter} */ (this.remote.get("character"));
  }

  /** Whether the step that a rating is meant for has a clip that the avatar lacks. */
  get isClipMissing() {
    const clip = this.character.clips?.[this.clock.seen?.action[0] ?? -1];
    return !!clip && !this.remote.get("avatar").clips?.includes(clip.name);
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

  /** The user's rating of the step that they last saw, for the body part that is being rated. */
  get givenRating() {
    const part = this.ratedPart === null ? null : this.character.actions.names[this.ratedPart];
    const number = this.clock.seen?.number;
    return this.remote.get("given").find((one) => one[0] === number && one[1] === part)?.[2];
  }

  /** Whether ratings are being taken. */
  get canRate() {
    return this.mode === "Teach" && !this.session.overview.readOnly;
  }

  /**
   * Return one of the avatar's clips, or null if it lacks that. Each is fetched only once.
   * @param {ShownClip} clip
   * @returns {Promise<AvatarClip | null>}
   */
  async loadClip({ name, loop }) {
    const [{ file = "", clips }, key] = [this.remote.get("avatar"), `${loop} ${name}`];
    if (file !== this.#clipsFile) [this.#clips, this.#clipsFile] = [new Map(), file];
    if (!clips?.includes(name)) return null;
    const fetched =
      this.#clips.get(key) ??
      this.ask("clip keys", { name, loop }).then((bytes) => {
        if (bytes) return unpackClip(new Float32Array(bufferOf(bytes)), loop);
        this.#clips.delete(key);
        return null;
      });
    this.#clips.set(key, fetched);
    return fetched;
  }

  /** Build the scene again after an avatar has changed. The conversation goes on. */
  async followAvatars() {
    await this.ask("check avatar");
    const performers = this.#performers;
    const behaviours = await this.#behavioursOf(performers);
    if (performers !== this.#performers || !performers.length) return;
    this.behaviours = behaviours;
    this.emit("scene");
    this.emit("change");
  }

  /** @param {Performer[]} performers */
  #behavioursOf(performers) {
    return Promise.all(
      performers.map(async ({ repertoire, clips }) => ({
        repertoire,
        clips: await Promise.all(clips.map((clip) => this.loadClip(clip))),
      })),
    );
  }

  /**
   * Start a new conversation in one of `MODES`.
   * @param {string} mode
   */
  async begin(mode) {
    if (!this.character.name) return;
    const alone = mode === "Teach" || mode === "Poses";
    const rival = mode === "Compare" ? this.rival : null;
    const attempt = (this.#attempt = {});
    const performers = alone
      ? [this.character]
      : await this.ask("start performance", { rival, held: this.held });
    if (!performers) return this.emit("change");
    const behaviours = await this.#behavioursOf(performers);
    if (attempt !== this.#attempt) return;
    this.#performers = performers;
    if (mode !== this.mode) this.clock.toggle(!alone);
    Object.assign(this, { mode, behaviours });
    if (mode !== "Poses") this.clock.restart();
    this.emit("scene");
    this.emit("change");
  }

  /**
   * Make ratings apply to the body part with this index, or to all if it is null.
   * @param {number | null} part
   */
  ratePart(part) {
    // A clip moves the whole body.
    this.ratedPart = this.character.clips.length ? null : part;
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
    const done = step.action.flatMap((choice, n) =>
      (ratedPart ?? n) === n && (choice || ratedPart !== null || this.character.clips.length)
        ? `${names[n]}: ${this.displayName(choices[n][choice]).slice(0, LONGEST_IN_STATUS)}`
        : [],
    );
    this.emit(
      "status",
      `Saved a rating of ${rating} for ${done.join(", ") || "standing at rest"}.`,
    );
  }

  /**
   * Take back the user's last rating, or restore the one that was taken back last.
   * @param {"undo" | "redo"} way
   */
  async reverse(way) {
    const changed = this.canRate ? await this.ask(way) : undefined;
    if (changed !== undefined) this.emit("status", REVERSALS[way][changed ? 0 : 1]);
  }
}
