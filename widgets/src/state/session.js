import { Emitter } from "../kernel/emitter.js";
import { Link } from "../kernel/link.js";
import { linked, onePerModel } from "../kernel/widget-models.js";
import { bufferOf } from "../playback/motion.js";
import { playbackOf } from "../playback/playback.js";
import { Labelling } from "../timeline/labelling.js";
import { runsOf } from "../timeline/spans.js";

/** @import { Playback } from "../playback/playback.js" */
/** @import { Range, Span } from "../timeline/spans.js" */

/**
 * @typedef {object} Overview
 * @property {string} title
 * @property {string} path
 * @property {boolean} readOnly
 * @property {boolean} simulated Whether any recording is.
 * @property {boolean} allSimulated
 * @property {number} unnamed How many recordings name no participant.
 * @property {string | null} toTry An attitude of the sample that waits for its first label.
 * @property {{name: string, values: string[]}[]} attitudes
 * @property {Recipe[]} recipes
 * @property {string[]} featureSets
 * @property {string[]} nameWarnings On participants and annotators who are spelt in two ways.
 * @property {{name: string, code: string, shown: string, duration: number, people: string[], partial: boolean, participant: string, stage: string, about: string}[]} recordings
 */
/** @typedef {{name: string, about: string, features: string, baseline: boolean, settings: {name: string, value: any, about: string, choices: string[]}[]}} Recipe */
/** @typedef {Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "erasures" | "restores", number>} Changes Counts that rise. */
/** @typedef {{recording: string, actor: string, attitude: string, annotator: string, spans: Span[], tracks: [string, Span[]][], canUndo: boolean, canRedo: boolean}} Labels */
/** @typedef {{title: string, rate: number, probability: Float32Array, runs: Span[], threshold: number | null, seen: string}} Predictions */
/** @typedef {{title: string, recipe: string, annotator: string | null, groups: boolean, people: number, labelledSeconds: number, notes: string[], current: boolean, now: Predictions | null, last: Predictions | null, disagreements: Range[]}} Model */

/**
 * The browser's side of Python's `Session`. Each of its traits has an event of the same name, less
 * the underscore. "notice" carries a message for the person, and whether it is an error.
 */
export class Session extends Emitter {
  /** @type {Model | null} */
  model = null;
  /** @type {{name: string, data: Float32Array, rate: number}[]} */
  featureLanes = [];
  /** @type {(Span & {doubtful: boolean})[]} What the model proposes here. Event: "proposals". */
  proposals = [];
  #search = "";
  /** What the error on show came from, so that it can go when that succeeds. */
  #errorCause = "";
  /** @type {Promise<unknown> | null} */
  #switching = null;
  #widget;
  #trainer;

  /**
   * @param {any} widget
   * @param {any} trainer
   * @param {Playback} playback
   */
  constructor(widget, trainer, playback) {
    super();
    this.#widget = widget;
    this.#trainer = trainer;
    this.playback = playback;
    this.link = new Link(widget);
    this.#unpack();
    widget.on("change:_model change:_lanes", () => this.#unpack());
    for (const trait of [
      "_overview",
      "_changes",
      "_labels",
      "_coverage",
      "_annotators",
      "_damaged",
      "_model",
      "_lanes",
      "_problem",
      "auto",
      "blind",
    ]) {
      widget.on(`change:${trait}`, () => this.emit(trait.replace("_", "")));
    }
    for (const trait of ["choice", "unusual", "training", "scoring"]) {
      trainer.on(`change:${trait}`, () => this.emit(trait));
    }
    this.labelling = new Labelling(this);
    // What was typed to find a name would match no code, and the other way round.
    this.on("blind", () => (this.search = ""));
    this.on("damaged", () => this.damaged || this.clearError(this.#errorCause));
    // Event: "erasure". Either trait's event may come first, and this must come before both.
    let { erasures } = this.changes;
    this.on("changes overview", () => {
      if (erasures === this.changes.erasures) return;
      ({ erasures } = this.changes);
      this.emit("erasure");
    });
    const shown = () => JSON.stringify([this.labels.recording, this.labels.attitude, this.blind]);
    let last = shown();
    this.on("labels blind", () => last !== (last = shown()) && this.leaveErrorBehind());
  }

  /** @returns {Overview} */
  get overview() {
    return this.#widget.get("_overview");
  }

  /** @returns {Labels} */
  get labels() {
    return this.#widget.get("_labels");
  }

  /** @returns {Changes} */
  get changes() {
    return this.#widget.get("_changes");
  }

  /** A text that changes whenever the labels, the recordings or the attitudes do. */
  get dataVersion() {
    const { labels, recordings, attitudes } = this.changes;
    return JSON.stringify([labels, recordings, attitudes]);
  }

  /** @returns {{recipe: string, features: string, settings: Record<string, any>, annotator: string | null}} What Train uses. */
  get choice() {
    return this.#trainer.get("choice");
  }

  /** @returns {string[]} What is not usual in `choice`, in words. */
  get unusual() {
    return this.#trainer.get("unusual");
  }

  /** @returns {Map<string, {count: number, mine: boolean, others: boolean}>} How many have labelled each recording, and whether this annotator and others have done so blind. */
  get annotators() {
    return new Map(Object.entries(this.#widget.get("_annotators")));
  }

  /** Whether the annotator has yet to give a name. */
  get isGuest() {
    return /^guest \d+$/.test(this.labels.annotator);
  }

  /** @returns {boolean} Whether the project's database needs to be restored. */
  get damaged() {
    return this.#widget.get("_damaged");
  }

  /** What the list of recordings is narrowed to. Event: "search". */
  get search() {
    return this.#search;
  }

  set search(text) {
    this.#search = text;
    this.emit("search");
  }

  /** The values of the attitude on show. */
  get values() {
    return this.overview.attitudes.find(({ name }) => name === this.labels.attitude)?.values ?? [];
  }

  /** @returns {Map<string, string>} */
  get coverage() {
    return new Map(Object.entries(this.#widget.get("_coverage")));
  }

  /** @returns {string[]} */
  get featureNames() {
    return this.#widget.get("_lanes").names ?? [];
  }

  /** @returns {string} */
  get problem() {
    return this.#widget.get("_problem");
  }

  /** @returns {{busy: boolean, task?: string, fraction?: number, curves: [string, [number, number][]][], attitude?: string, problem?: string, cancelled?: boolean}} */
  get training() {
    return this.#trainer.get("training");
  }

  /** @returns {{busy: boolean, rows?: [string, (number | null)[]][], notes?: string[], changes?: Changes, problem?: string, cancelled?: boolean}} */
  get scoring() {
    return this.#trainer.get("scoring");
  }

  /** @returns {"" | "blind" | "test"} */
  get blind() {
    return this.#widget.get("blind");
  }

  set blind(how) {
    this.#widget.set("blind", how);
    this.#widget.save_changes();
  }

  /** The model of Python's `Guide`. */
  guide() {
    return linked(this.#widget, "_guide");
  }

  /** @returns {boolean} */
  get auto() {
    return this.#widget.get("auto");
  }

  set auto(on) {
    this.#widget.set("auto", on);
    this.#widget.save_changes();
  }

  /**
   * A request whose failure is shown on the page.
   * @param {string} action
   * @param {object} [details]
   */
  request(action, details) {
    return this.attempt(this.link, action, details);
  }

  /**
   * Makes a request. A failure gives undefined, and is shown until the same request succeeds.
   * @param {Pick<Link, "ask">} link
   * @param {Parameters<Link["ask"]>} request
   */
  attempt(link, ...request) {
    const [action] = request;
    return link.ask(...request).then(
      (result) => (this.clearError(action), result),
      (error) => this.showError(error.message, action),
    );
  }

  /**
   * @param {string} text
   * @param {string} cause What `clearError` is told once the cause has gone.
   */
  showError(text, cause) {
    this.#errorCause = cause;
    this.emit("notice", text, true);
  }

  /** @param {string} cause */
  clearError(cause) {
    if (cause !== this.#errorCause) return;
    this.#errorCause = "";
    this.emit("notice", "", true);
  }

  /** The person has moved on from what an error was about. That of a lost edit stays. */
  leaveErrorBehind() {
    if (this.#errorCause && this.#errorCause !== "edit") this.clearError(this.#errorCause);
  }

  /** @param {{recording?: string, attitude?: string, actor?: string, annotator?: string, lanes?: string[]}} choice */
  select(choice) {
    if (choice.lanes) return this.request("select", choice);
    this.labelling.stop();
    if (choice.recording) this.playback.clock.pause();
    const switching = this.request("select", choice).finally(() => {
      if (this.#switching === switching) this.#switching = null;
    });
    return (this.#switching = switching);
  }

  /**
   * A key pressed just after choosing a recording, person or attitude is meant for the new one.
   * @param {() => void} act
   */
  onceSwitched(act) {
    if (this.#switching && this.link.state === "up") {
      this.#switching.then(() => this.onceSwitched(act));
    } else act();
  }

  /** @param {{shown: string, about: string}} recording */
  isFound({ shown, about }) {
    return `${shown} ${about}`.toLowerCase().includes(this.search.trim().toLowerCase());
  }

  /** @param {number} way */
  nextRecording(way) {
    const { recording } = this.labels;
    const listed = this.overview.recordings.filter((r) => r.name === recording || this.isFound(r));
    const next = listed[listed.findIndex(({ name }) => name === recording) + way];
    if (next) this.select({ recording: next.name });
  }

  /** In blind mode: the next recording that this annotator has not labelled. One that someone else has labelled blind comes first, so that the two can be compared. */
  get nextToLabel() {
    const { annotators, overview, labels } = this;
    const place = overview.recordings.findIndex(({ name }) => name === labels.recording);
    const inTurn = [
      ...overview.recordings.slice(place + 1),
      ...overview.recordings.slice(0, place + 1),
    ];
    const open = inTurn.filter(({ name }) => !annotators.get(name)?.mine);
    return open.find(({ name }) => annotators.get(name)?.others) ?? open[0];
  }

  /** @param {string} recording */
  shownName(recording) {
    return this.overview.recordings.find(({ name }) => name === recording)?.shown ?? "a recording";
  }

  /** @param {number} way */
  nextPerson(way) {
    const { recording, actor } = this.labels;
    const people = this.overview.recordings.find(({ name }) => name === recording)?.people ?? [];
    if (people.length > 1)
      this.select({ actor: people.at((people.indexOf(actor) + way) % people.length) });
  }

  /**
   * Changes how this attitude is trained. It is rejected if the kernel refuses.
   * @param {{recipe?: string, features?: string | null, settings?: Record<string, any>}} change
   */
  chooseTraining(change) {
    const { recipe, features, settings } = this.choice;
    return this.link.ask("choose", { recipe, features, settings, ...change });
  }

  train() {
    this.labelling.pen.lift();
    this.request("train");
  }

  #unpack() {
    const [model, lanes] = [this.#widget.get("_model"), this.#widget.get("_lanes")];
    this.model = model.title
      ? {
          ...model,
          now: unpackPredictions(model.now),
          last: unpackPredictions(model.last),
          disagreements: (model.disagreements ?? []).map(
            (/** @type {number[]} */ [start, end]) => ({ start, end }),
          ),
        }
      : null;
    this.featureLanes = (lanes.shown ?? []).map((/** @type {any} */ { name, data }) => ({
      name,
      rate: lanes.rate,
      data: new Float32Array(bufferOf(data)),
    }));
  }
}

/**
 * @param {any} packed
 * @returns {Predictions | null}
 */
function unpackPredictions(packed) {
  if (!packed) return null;
  const runs = runsOf(new Int8Array(bufferOf(packed.decision)), packed.rate);
  return { ...packed, runs, probability: new Float32Array(bufferOf(packed.probability)) };
}

const sessionFor = onePerModel(async (widget) => {
  const [trainer, playback] = await Promise.all([
    linked(widget, "_train_state"),
    linked(widget, "_playback"),
  ]);
  return new Session(widget, trainer, playbackOf(playback));
});

/** @param {any} view A view's model. */
export async function sessionOf(view) {
  return sessionFor(await linked(view, "session"));
}

/**
 * Whether scores worked out `then` no longer describe the project.
 * @param {Changes | undefined} then
 * @param {Changes} now
 */
export function isOutdated(then, now) {
  if (!then) return true;
  return (
    now.labels > then.labels || now.recordings > then.recordings || now.attitudes > then.attitudes
  );
}
