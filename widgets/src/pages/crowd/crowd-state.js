// The Crowd page's state: the chosen weights and gaze style, and the scores and gaze that result.

import { bufferOf } from "../../playback/motion.js";
import { PageState } from "../../state/page-state.js";
import { runsOf } from "../../timeline/spans.js";

/** @import { CrowdGaze, CrowdPresets, GazeStyle, PackedGaze, WhatIfGaze } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */

/** @typedef {CrowdPresets["published"]} Weights Each cue's weight, and the sum that is `needed`. */
/** @typedef {{name: string, score: number, cues: number[]}} PersonScore */
/** @typedef {Pick<WhatIfGaze, "target" | "reason"> & {people: PersonScore[], turn: number[] | null}} Moment `turn` has the yaw and pitch of the character's eyes and of its head, and its body's yaw, in degrees. */
/** @typedef {ReturnType<typeof unpackGaze>} RecordingGaze */

/** @typedef {Partial<Pick<CrowdState, "weights" | "style" | "source" | "model">>} Choice */

/** The score from which a person counts as engaged. */
export const ENGAGED_SCORE = 0.5;
/** The prefix that marks a source of scores as a model's title. */
export const MODEL_PREFIX = "model ";
const ANGLES = 5;

/**
 * The browser's side of Python's `CrowdState`.
 *
 * Events: "choice" when the weights, model or style change; "gaze" when a recording's scores and
 * gaze arrive; and "change" whenever the page must be redrawn.
 * @extends {PageState<"CrowdState", "choice" | "gaze" | "change">}
 */
export class CrowdState extends PageState {
  /** @type {Weights} */
  weights;
  /** @type {GazeStyle} */
  style;
  /** Where the weights came from: a preset, a model, or "" once they have been edited. */
  source = "published";
  /** @type {string | null} The title of a model without weights, if it gives the scores instead. */
  model = null;
  /**
   * How far each dragged person has moved: metres along X and Z, and degrees to their left.
   * @type {Map<string, number[]>}
   */
  moves = new Map();
  /** @type {RecordingGaze | null} */
  #gaze = null;
  /** @type {Uint8Array} */
  #cues = new Uint8Array();
  /** @type {Moment | null} The moment as it would be with the dragged people. */
  #whatIf = null;
  /**
   * The choice that the project has for an attitude, or is about to have.
   * @type {{attitude: string, choice: Choice}}
   */
  #saved = { attitude: "", choice: {} };
  /** The number of choices that have been made, and of those that have been saved. */
  #saves = { started: 0, ended: 0 };

  /**
   * @param {Remote<"CrowdState">} remote
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, session, signal) {
    super(remote, session);
    this.weights = { ...remote.get("presets").published };
    this.style = { ...remote.get("presets").style };
    const { playback } = session;
    /** Ask for the scores and gaze of the whole recording. */
    this.refresh = oneAtATime(async () => {
      const { recording } = session.labels;
      if (recording) await this.ask("gaze", { recording, ...this.#choice });
      if (this.moves.size) this.askWhatIf();
    });
    /** Ask what the character would do at the playhead, with the dragged people. */
    this.askWhatIf = oneAtATime(async () => {
      const moment = { recording: session.labels.recording, time: playback.clock.time };
      const moves = Object.fromEntries(this.moves);
      const found = await this.ask("what if", { ...moment, moves, ...this.#choice });
      if (!found || !this.moves.size) return;
      const cues = new Map(found.cues);
      const people = found.scores.map(([name, score]) => ({
        name,
        score,
        cues: cues.get(name) ?? [],
      }));
      this.#whatIf = { ...found, people };
      this.emit("change");
    });
    this.save = oneAtATime(async () => {
      const [{ attitude, choice }, { started }] = [this.#saved, this.#saves];
      if (attitude && !session.overview.readOnly)
        await this.ask("save choice", { attitude, ...choice });
      this.#saves.ended = started;
    });
    remote.watch("gaze", () => this.#unpack(), signal);
    playback.clock.on("time", () => this.moves.size && this.putBack(), signal);
  }

  /** The scores and gaze of the open recording, or null until they have been computed. */
  get recordingGaze() {
    return this.#gaze?.recording === this.session.playback.motion?.name ? this.#gaze : null;
  }

  /**
   * The names of the cues, in the order of each person's `cues`.
   * @returns {string[]}
   */
  get cueNames() {
    return Object.keys(this.weights).filter((name) => name !== "needed");
  }

  /**
   * Load the saved choice for the selected attitude, for which later choices are then saved.
   * @returns {Promise<Choice | null>} Null if this tab's own choice is the same, or is newer.
   */
  async loadChoice() {
    const [{ attitude }, saves] = [this.session.labels, this.#saves];
    const [before, saving] = [saves.started, saves.started > saves.ended];
    /** @type {Choice} */
    const choice = (attitude && (await this.ask("saved choice", { attitude }))) || {};
    if (attitude === this.#saved.attitude) {
      const same = JSON.stringify(choice) === JSON.stringify(this.#saved.choice);
      if (same || saving || saves.started > before || this.session.overview.readOnly) return null;
    }
    // What was chosen before the first load could not be saved yet, and must not be lost.
    const early = this.#saved.attitude ? {} : this.#saved.choice;
    const merged = withEarlyChoice(choice, early, this.remote.get("presets").style);
    this.#saved = { attitude, choice: merged };
    if (Object.keys(early).length) {
      saves.started += 1;
      this.save();
    }
    return merged;
  }

  /**
   * Apply a choice that the user made, and save it.
   * @param {Choice} choice
   */
  choose(choice) {
    this.show(choice);
    const { source, weights, model } = this;
    Object.assign(this.#saved.choice, choice.style ? choice : { source, weights, model });
    this.#saves.started += 1;
    this.save();
  }

  /**
   * Apply a choice without saving it.
   * @param {Choice} choice
   */
  show(choice) {
    Object.assign(this, choice);
    this.emit("choice");
    this.refresh();
  }

  /**
   * Pause, and move a person from where they were recorded, as `moves` describes.
   * @param {string} name
   * @param {number[]} move
   */
  move(name, move) {
    this.session.playback.clock.pause();
    this.moves.set(name, move);
    this.emit("change");
    this.askWhatIf();
  }

  /** Return everyone to where they were recorded. */
  putBack() {
    this.moves.clear();
    this.#whatIf = null;
    this.emit("change");
  }

  /**
   * Return the people's scores and the character's gaze at `time`, in seconds.
   * @param {number} time
   * @returns {Moment}
   */
  at(time) {
    const { recordingGaze } = this;
    if (!recordingGaze) return { people: [], target: null, reason: "", turn: null };
    if (this.#whatIf) return this.#whatIf;
    const { people, scores, rate, looks } = recordingGaze;
    const count = this.cueNames.length;
    const first =
      people.length * Math.floor(Math.min(time * rate + 1e-6, scores.length / people.length - 1));
    const present = people.flatMap((name, index) => {
      const [score, from] = [scores[first + index], (first + index) * count];
      const cues = Array.from(this.#cues.subarray(from, from + count), (cue) => cue / 255);
      return Number.isNaN(score) ? [] : [{ name, score, cues }];
    });
    if (!looks) return { people: present, target: null, reason: "", turn: null };
    const exact = Math.min(time * looks.rate + 1e-6, looks.targets.length - 1);
    const frame = Math.floor(exact);
    const turn = Array.from({ length: ANGLES }, (_, angle) => {
      const from = looks.turns[frame * ANGLES + angle];
      return from + (exact - frame) * ((looks.turns[(frame + 1) * ANGLES + angle] ?? from) - from);
    });
    const target = people[looks.targets[frame]];
    const reason = looks.reasonNames[looks.reasons[frame]];
    return { people: present, target: target ?? null, reason, turn };
  }

  /** The details of a request that say how to score people and how to look at them. */
  get #choice() {
    // With more than two values, the weights only approximate the model that they came from.
    const fitted = this.source.startsWith(MODEL_PREFIX)
      ? this.source.slice(MODEL_PREFIX.length)
      : null;
    return { scorer: fitted ?? this.weights, style: this.style };
  }

  /** Decode the binary arrays that the kernel sent. */
  #unpack() {
    const [gaze, cues] = [this.remote.get("gaze"), this.remote.get("cues")];
    this.#gaze = gaze.scores ? unpackGaze(gaze) : null;
    this.#cues = new Uint8Array(cues.data ? bufferOf(cues.data) : new ArrayBuffer(0));
    this.emit("gaze");
    this.emit("change");
  }
}

/**
 * Return a recording's scores and gaze with their binary arrays decoded.
 * @param {CrowdGaze} gaze
 */
function unpackGaze({ scores, looks, ...rest }) {
  return {
    ...rest,
    scores: new Float32Array(bufferOf(scores)),
    looks: looks && unpackLooks(looks),
  };
}

/**
 * Return the character's gaze in each frame, and as `runs` the spans that it spends on each person.
 * @param {PackedGaze} looks
 */
function unpackLooks(looks) {
  const targets = new Int16Array(bufferOf(looks.targets));
  const reasons = new Uint8Array(bufferOf(looks.reasons));
  const turns = new Float32Array(bufferOf(looks.turns));
  const runs = runsOf(targets, looks.rate).filter(({ value }) => value >= 0);
  return { ...looks, targets, reasons, turns, runs };
}

/**
 * Wrap `work` so that it never overlaps itself. Calls made while it runs cause one more run.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let [busy, again] = [false, false];
  return async function call() {
    again = true;
    if (busy) return;
    busy = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      busy = false;
    }
  };
}

/**
 * Return a saved choice with the changes that the user made before it had loaded.
 * @param {Choice} saved
 * @param {Choice} early
 * @param {GazeStyle} defaults The style that was on show until then.
 * @returns {Choice}
 */
export function withEarlyChoice(saved, early, defaults) {
  if (!early.style) return { ...saved, ...early };
  const changed = Object.entries(early.style).filter(
    ([key, value]) => value !== defaults[/** @type {keyof GazeStyle} */ (key)],
  );
  const style = { ...defaults, ...saved.style, ...Object.fromEntries(changed) };
  return { ...saved, ...early, style };
}

/**
 * Map each name to at most four characters, leaving out a prefix that all the names share.
 * @param {string[]} names
 */
export function shortNames(names) {
  const [prefix] = /^\D*/.exec(names[0] ?? "") ?? [""];
  const numbered = names.every((name) => name.startsWith(prefix) && name.length > prefix.length);
  /** @param {string} name */
  const shorten = (name) => (name.length > 4 ? name.slice(0, 3) : name);
  return new Map(names.map((name) => [name, shorten(numbered ? name.slice(prefix.length) : name)]));
}

/**
 * Return a sentence that says what the character is looking at.
 * @param {Moment} moment
 */
export function gazeText({ target, reason }) {
  if (!reason) return "";
  if (!target) return "The character is idle";
  const verb = { glancing: "glances at", sharing: "shares its attention with" }[reason];
  return `The character ${verb ?? "looks at"} ${target}`;
}
