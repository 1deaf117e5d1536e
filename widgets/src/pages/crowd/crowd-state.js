// What the Crowd page shows at any moment, and the choices that it comes from.

import { Emitter } from "../../kernel/emitter.js";
import { bufferOf } from "../../playback/motion.js";
import { runsOf } from "../../timeline/spans.js";

/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { Span } from "../../timeline/spans.js" */

/** @typedef {Record<string, number>} Weights */
/** @typedef {{name: string, score: number, cues: number[]}} Present */
/** @typedef {{people: Present[], target: string | null, reason: string, turn: number[] | null}} Moment `turn` is the yaw and pitch of her eyes and head, and her body's yaw, in degrees. */
/** @typedef {{rate: number, targets: Int16Array, reasons: Uint8Array, reasonNames: string[], turns: Float32Array, runs: Span[]}} Looks */
/** @typedef {{recording: string, people: string[], rate: number, scores: Float32Array, labels: Span[][], looks: Looks | null, tally?: number[][], problem?: string}} Watched */

/** @typedef {Partial<Pick<CrowdState, "weights" | "style" | "source" | "model">>} Choice */

export const ENGAGED = 0.5;
export const MODEL = "model ";
const ANGLES = 5;

/** Events: "choice" of weights, model or style; "watched", with a fresh gaze; and any "change". */
export class CrowdState extends Emitter {
  /** @type {Weights} */
  weights;
  /** @type {Record<string, any>} */
  style;
  /** Where the weights came from, such as a preset or a model's title. Empty once they are changed. */
  source = "published";
  /** @type {string | null} The title of a model that has no weights, and stands in for them. */
  model = null;
  /** @type {Map<string, number[]>} Metres along X and Z and degrees, by which people are moved. */
  moves = new Map();
  /** @type {Watched | null} */
  #watched = null;
  /** @type {Uint8Array} */
  #cues = new Uint8Array();
  /** @type {Moment | null} */
  #supposed = null;
  /** @type {{attitude: string, choice: Choice}} What the project has, or is about to have, for an attitude. */
  #saved = { attitude: "", choice: {} };
  /** How many choices have been made, and how many of those have reached the project. */
  #saves = { started: 0, ended: 0 };

  /**
   * @param {Remote} remote
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, session, signal) {
    super();
    this.remote = remote;
    this.session = session;
    this.weights = { ...remote.get("presets").published };
    this.style = { ...remote.get("presets").style };
    const { playback } = session;
    /** Asks for the whole recording again. */
    this.refresh = oneAtATime(async () => {
      const { recording } = session.labels;
      if (recording) await this.ask("watch", { recording, ...this.#choice });
      if (this.moves.size) this.suppose();
    });
    this.suppose = oneAtATime(async () => {
      const moment = { recording: session.labels.recording, time: playback.clock.time };
      const moves = Object.fromEntries(this.moves);
      const found = await this.ask("suppose", { ...moment, moves, ...this.#choice });
      if (!found || !this.moves.size) return;
      const cues = new Map(found.cues);
      /** @type {(row: [string, number]) => Present} */
      const present = ([name, score]) => ({ name, score, cues: cues.get(name) });
      this.#supposed = { ...found, people: found.scores.map(present) };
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

  /** Null until the recording on show has been worked out. */
  get watched() {
    return this.#watched?.recording === this.session.playback.motion?.name ? this.#watched : null;
  }

  /** @returns {string[]} */
  get cueNames() {
    return Object.keys(this.weights).filter((name) => name !== "needed");
  }

  /**
   * Shows a failure, and then gives undefined.
   * @param {string} action
   * @param {object} [details]
   */
  ask(action, details) {
    return this.session.attempt(this.remote.link, action, details);
  }

  /**
   * Reads what was last chosen for the attitude on show, and saves later choices for that.
   * @returns {Promise<Choice | null>} Null if this tab's own choice is the same, or is newer.
   */
  async recall() {
    const [{ attitude }, saves] = [this.session.labels, this.#saves];
    const [before, saving] = [saves.started, saves.started > saves.ended];
    /** @type {Choice} */
    const choice = (attitude && (await this.ask("saved choice", { attitude }))) || {};
    if (attitude === this.#saved.attitude) {
      const same = JSON.stringify(choice) === JSON.stringify(this.#saved.choice);
      if (same || saving || saves.started > before || this.session.overview.readOnly) return null;
    }
    this.#saved = { attitude, choice };
    return choice;
  }

  /**
   * The person's own choice, which is saved.
   * @param {Choice} choice
   */
  choose(choice) {
    this.show(choice);
    const { source, weights, model } = this;
    Object.assign(this.#saved.choice, choice.style ? choice : { source, weights, model });
    this.#saves.started += 1;
    this.save();
  }

  /** @param {Choice} choice */
  show(choice) {
    Object.assign(this, choice);
    this.emit("choice");
    this.refresh();
  }

  /**
   * @param {string} name
   * @param {number[]} move
   */
  move(name, move) {
    this.session.playback.clock.pause();
    this.moves.set(name, move);
    this.emit("change");
    this.suppose();
  }

  putBack() {
    this.moves.clear();
    this.#supposed = null;
    this.emit("change");
  }

  /**
   * @param {number} time
   * @returns {Moment}
   */
  at(time) {
    const { watched } = this;
    if (!watched) return { people: [], target: null, reason: "", turn: null };
    if (this.#supposed) return this.#supposed;
    const { people, scores, rate, looks } = watched;
    const count = this.cueNames.length;
    const first =
      people.length * Math.floor(Math.min(time * rate + 1e-6, scores.length / people.length - 1));
    const present = people.flatMap((name, place) => {
      const [score, from] = [scores[first + place], (first + place) * count];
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
    const [target, reason] = [
      people[looks.targets[frame]],
      looks.reasonNames[looks.reasons[frame]],
    ];
    return { people: present, target: target ?? null, reason, turn };
  }

  get #choice() {
    // With more than two values, the weights are only a sketch of the model that they came from.
    const fitted = this.source.startsWith(MODEL) ? this.source.slice(MODEL.length) : null;
    return { judge: fitted ?? this.weights, style: this.style };
  }

  #unpack() {
    const [gaze, cues] = [this.remote.get("gaze"), this.remote.get("cues")];
    if (!gaze.recording)
      return void ((this.#watched = null), this.emit("watched"), this.emit("change"));
    const { looks } = gaze;
    const targets = looks && new Int16Array(bufferOf(looks.targets));
    this.#cues = new Uint8Array(bufferOf(cues.data));
    this.#watched = {
      ...gaze,
      scores: new Float32Array(bufferOf(gaze.scores)),
      looks: looks && {
        ...looks,
        targets,
        reasons: new Uint8Array(bufferOf(looks.reasons)),
        turns: new Float32Array(bufferOf(looks.turns)),
        runs: runsOf(targets, looks.rate).filter(({ value }) => value >= 0),
      },
    };
    this.emit("watched");
    this.emit("change");
  }
}

/**
 * Calls that come while one is under way are answered by one more, after it.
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
 * What is left of each name without the start that they all share.
 * @param {string[]} names
 */
export function shortNames(names) {
  const [stem] = /^\D*/.exec(names[0] ?? "") ?? [""];
  const numbered = names.every((name) => name.startsWith(stem) && name.length > stem.length);
  /** @param {string} name */
  const cut = (name) => (name.length > 4 ? name.slice(0, 3) : name);
  return new Map(names.map((name) => [name, cut(numbered ? name.slice(stem.length) : name)]));
}

/** @param {Moment} moment */
export function gazeText({ target, reason }) {
  if (!reason) return "";
  if (!target) return "She is idle";
  const does = { glancing: "glances at", sharing: "shares her attention with" }[reason];
  return `She ${does ?? "looks at"} ${target}`;
}
