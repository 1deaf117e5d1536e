// The browser's side of Python's `Session`, which all the views of one page share.

import { Emitter } from "../kernel/emitter.js";
import { Link } from "../kernel/link.js";
import { linkedRemote } from "../kernel/remote.js";
import { linked, lookUp, onePerModel } from "../kernel/widget-models.js";
import { bufferOf } from "../playback/motion.js";
import { playbackOf } from "../playback/playback.js";
import { WATCHED, WATCHED_NAME } from "../timeline/events.js";
import { Labelling } from "../timeline/labelling.js";
import { runsOf } from "../timeline/spans.js";

/** @import { Arguments, Details, Reference, RequestName, Result, Traits, WidgetModel, WidgetName } from "../kernel/contract.js" */
/** @import { ListedRecipe, ListedRecording, PackedPredictions, ShownLabels, ShownModel } from "../kernel/messages.js" */
/** @import { Playback } from "../playback/playback.js" */
/** @import { Range, Span } from "../timeline/spans.js" */

/** @typedef {Traits<"Session">["_overview"]} Overview */
/** @typedef {ListedRecipe} Recipe */
/** @typedef {Traits<"Session">["_changes"]} Changes The number of changes to each part of the project. */
/**
 * @typedef {Omit<ShownLabels, Selected | "spans" | "tracks"> & Record<Selected, string> & {spans: Span[], tracks: [string, Span[]][]}} Labels
 * The selection and its labels. In an empty project the `Selected` fields are null despite this type.
 */
/** @typedef {keyof Pick<ShownLabels, "recording" | "actor" | "attitude">} Selected */
/** @typedef {Omit<PackedPredictions, "probability"> & {probability: Float32Array, runs: Span[]}} Predictions */
/** @typedef {Omit<ShownModel, "now" | "last" | "disagreements" | "remembered"> & {now: Predictions | null, last: Predictions | null, disagreements: Range[], remembered: Range[]}} Model */
/** @typedef {Exclude<keyof Traits<"Session">, "_export_state" | "_guide" | "_playback" | "_train_state">} SessionTrait */
/** @typedef {SessionTrait extends infer T ? (T extends `_${infer Name}` ? Name : T) : never} TraitEvent */
/** @typedef {TraitEvent | keyof Traits<"TrainState"> | "notice" | "erasure" | "search" | "proposals" | "leaving" | "exported"} SessionEvent */

/**
 * What is selected, with its labels, model and training.
 *
 * Each trait of Python's `Session` and `TrainState` has an event of the same name, less any
 * underscore. "notice" carries a message for the user, and whether it is an error. "erasure" says
 * that a participant has been erased.
 * @extends {Emitter<SessionEvent>}
 */
export class Session extends Emitter {
  /** @type {Model | null} */
  model = null;
  /** @type {(Span & {doubtful: boolean})[]} The spans that the model proposes. Event: "proposals". */
  proposals = [];
  #search = "";
  /** The request that caused the error on show. The error is cleared when that request succeeds. */
  #errorCause = "";
  /** @type {Promise<unknown> | null} */
  #switching = null;
  #widget;
  #trainState;

  /**
   * @param {WidgetModel<"Session">} widget
   * @param {WidgetModel<"TrainState">} trainState
   * @param {Playback} playback
   */
  constructor(widget, trainState, playback) {
    super();
    this.#widget = widget;
    this.#trainState = trainState;
    this.playback = playback;
    this.link = new Link(widget);
    /** The link for choosing how to train. */
    this.trainLink = new Link(trainState);
    this.#unpack();
    widget.on("change:_model", () => this.#unpack());
    for (const model of /** @type {any[]} */ ([widget, trainState])) {
      for (const trait of Object.keys(model.attributes)) {
        const event = /** @type {SessionEvent} */ (trait.replace(/^_/, ""));
        model.on(`change:${trait}`, () => this.emit(event));
      }
    }
    this.labelling = new Labelling(this);
    // A search for a name would match no blind code, and the other way round.
    this.on("blind", () => (this.search = ""));
    this.on("damaged", () => this.damaged || this.clearError(this.#errorCause));
    // Either trait's event may come first, and "erasure" must come before other listeners hear it.
    const erasures = () => this.changes.erasures;
    this.onChange("changes overview", erasures, () => this.emit("erasure"));
    this.on("blind", () => this.dismissError());
    this.#dismissErrorOnLeaving("recording");
    this.#dismissErrorOnLeaving("attitude");
  }

  /** The project's recordings, attitudes and recipes. */
  get overview() {
    return this.#widget.get("_overview");
  }

  /** The selected recording, person, attitude and annotator, and their labels. */
  get labels() {
    return /** @type {Labels} */ (this.#widget.get("_labels"));
  }

  /** The number of changes that each part of the project has had. */
  get changes() {
    return this.#widget.get("_changes");
  }

  /** A text that changes whenever the labels, the recordings or the attitudes do. */
  get dataVersion() {
    const { labels, recordings, attitudes } = this.changes;
    return JSON.stringify([labels, recordings, attitudes]);
  }

  /** The recipe, features, settings and annotator that the Train button uses. */
  get choice() {
    return this.#trainState.get("choice");
  }

  /** The feature set and the further inputs in `choice`. */
  get inputs() {
    return this.#trainState.get("inputs");
  }

  /** A description of each part of `choice` that is not the default. */
  get unusual() {
    return this.#trainState.get("unusual");
  }

  /** How many annotators labelled each recording, and whether this one and others did so blind. */
  get annotators() {
    return new Map(Object.entries(this.#widget.get("_annotators")));
  }

  /** Whether the annotator has yet to give a name. */
  get isGuest() {
    return /^guest \d+$/.test(this.labels.annotator);
  }

  /** Whether the project's database needs to be restored. */
  get damaged() {
    return this.#widget.get("_damaged");
  }

  /** The text that filters the list of recordings. Event: "search". */
  get search() {
    return this.#search;
  }

  set search(text) {
    this.#search = text;
    this.emit("search");
  }

  /** The attitude on show, or undefined if the project has none. */
  get attitude() {
    return this.overview.attitudes.find(({ name }) => name === this.labels.attitude);
  }

  /** The kind of the attitude on show: "state", "event" or "scale". */
  get kind() {
    return this.attitude?.kind ?? "state";
  }

  /** The names to show for the values of the attitude on show. */
  get values() {
    const values = this.attitude?.values ?? [];
    return this.kind === "event" ? values.with(WATCHED, WATCHED_NAME) : values;
  }

  /** The people in the selected recording. */
  get people() {
    return this.listed(this.labels.recording)?.people ?? [];
  }

  /** A string for each labelled recording, with a letter for the value in each slice of time. */
  get coverage() {
    return new Map(Object.entries(this.#widget.get("_coverage")));
  }

  /** A lasting problem with the project, or an empty string. */
  get problem() {
    return this.#widget.get("_problem");
  }

  /** The progress and the curves of the latest training. */
  get training() {
    return this.#trainState.get("training");
  }

  /** Why the latest training failed, if it did and was of the selected attitude. */
  get trainingProblem() {
    return this.training.attitude === this.labels.attitude && this.training.problem;
  }

  /** The latest model's scores on unseen people, or the progress towards them. */
  get scoring() {
    return this.#trainState.get("scoring");
  }

  /** What the latest corrections did to a model. It is empty if there were none. */
  get effect() {
    return this.#trainState.get("effect");
  }

  /** The kind of blind mode, or an empty string outside it. */
  get blind() {
    return this.#widget.get("blind");
  }

  set blind(how) {
    this.#widget.set("blind", how);
    this.#widget.save_changes();
  }

  /** Return the `Remote` of Python's `GuideState`. */
  guide() {
    return linkedRemote(this.#widget, "_guide");
  }

  /** Return the `Remote` of Python's `ExportState`. */
  exportState() {
    return linkedRemote(this.#widget, "_export_state");
  }

  /** Whether to train again after each edit. */
  get auto() {
    return this.#widget.get("auto");
  }

  set auto(on) {
    this.#widget.set("auto", on);
    this.#widget.save_changes();
  }

  /**
   * Make one of the session's own requests, as `attempt` does.
   * @template {RequestName<"Session">} R
   * @param {R} action
   * @param {Arguments<"Session", R>} rest
   */
  request(action, ...rest) {
    return this.attempt(this.link, action, ...rest);
  }

  /**
   * Make a request. If it fails, return undefined, and show the error until the request succeeds.
   * @template {WidgetName} W
   * @template {RequestName<W>} R
   * @param {Link<W>} link
   * @param {R} action
   * @param {Arguments<W, R>} rest
   * @returns {Promise<Result<W, R> | undefined>}
   */
  attempt(link, action, ...rest) {
    return link.ask(action, ...rest).then(
      (result) => (this.clearError(action), result),
      (error) => void this.showError(error.message, action),
    );
  }

  /**
   * Show a message on the page for a few seconds.
   * @param {string} text
   */
  notify(text) {
    this.emit("notice", text, false);
  }

  /**
   * Show an error on the page, until `clearError` is called with the same cause.
   * @param {string} text
   * @param {string} cause
   */
  showError(text, cause) {
    this.#errorCause = cause;
    this.emit("notice", text, true);
  }

  /**
   * Clear the error on show, if it has this cause.
   * @param {string} cause
   */
  clearError(cause) {
    if (cause !== this.#errorCause) return;
    this.#errorCause = "";
    this.emit("notice", "", true);
  }

  /** Clear the error on show because the user has moved on, unless it is about a lost edit. */
  dismissError() {
    if (this.#errorCause && this.#errorCause !== "edit") this.clearError(this.#errorCause);
  }

  /**
   * Dismiss the error on show whenever one recording, or one attitude, gives way to another.
   *
   * A project's first one does not count. The kernel selects it when it next polls the project,
   * which may be just after the user has caused an error.
   * @param {"recording" | "attitude"} what
   */
  #dismissErrorOnLeaving(what) {
    let shown = this.labels[what];
    this.on("labels", () => {
      if (shown && shown !== this.labels[what]) this.dismissError();
      shown = this.labels[what];
    });
  }

  /**
   * Change what is selected.
   * @param {Details<"Session", "select">} choice
   */
  select(choice) {
    this.labelling.stop();
    if (choice.recording) this.playback.clock.pause();
    const switching = this.request("select", choice).finally(() => {
      if (this.#switching === switching) this.#switching = null;
    });
    return (this.#switching = switching);
  }

  /**
   * Show a person in a recording, select a stretch and put the playhead at its start.
   * @param {string} recording
   * @param {string} actor
   * @param {Range} range
   */
  async goToMoment(recording, actor, range) {
    await this.select({ recording, actor });
    this.playback.select(range);
    this.playback.clock.seek(range.start);
  }

  /**
   * Call `act` once any change of selection is done, because a key pressed just after choosing a
   * recording, person or attitude is meant for the new one.
   * @param {() => void} act
   */
  afterSelection(act) {
    if (this.#switching && this.link.state === "up") {
      this.#switching.then(() => this.afterSelection(act));
    } else act();
  }

  /**
   * Return whether a recording matches the search.
   * @param {Pick<ListedRecording, "shown" | "about">} recording
   */
  matchesSearch({ shown, about }) {
    return `${shown} ${about}`.toLowerCase().includes(this.search.trim().toLowerCase());
  }

  /**
   * Select the next or the previous of the recordings that match the search.
   * @param {number} direction 1 or -1.
   */
  nextRecording(direction) {
    const { recording } = this.labels;
    const listed = this.overview.recordings.filter(
      (r) => r.name === recording || this.matchesSearch(r),
    );
    const next = listed[listed.findIndex(({ name }) => name === recording) + direction];
    if (next) this.select({ recording: next.name });
  }

  /**
   * The next recording that this annotator has not labelled blind. One that someone else has
   * labelled blind comes first, so that the two can be compared.
   */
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

  /**
   * Return a recording's entry in the overview, or undefined if the project no longer has it.
   * @param {string | null} recording
   */
  listed(recording) {
    return this.overview.recordings.find(({ name }) => name === recording);
  }

  /**
   * Return what to call a cue, as Python's `display_name` does.
   * @param {string} name The stored name, which requests still need.
   */
  displayName(name) {
    const shown = new Map(Object.entries(this.overview.displayNames)).get(name) ?? name;
    return this.model?.hasPartner ? shown.replace("the character", "the partner") : shown;
  }

  /**
   * Select the next or the previous person in the recording, wrapping round at the ends.
   * @param {number} direction 1 or -1.
   */
  nextPerson(direction) {
    const { people, labels } = this;
    if (people.length > 1)
      this.select({ actor: people.at((people.indexOf(labels.actor) + direction) % people.length) });
  }

  /**
   * Choose the recipe that Train will use for this attitude, with that recipe's usual features. The
   * promise is rejected if the kernel refuses.
   * @param {string} recipe
   * @param {Record<string, unknown>} [settings]
   */
  chooseRecipe(recipe, settings = {}) {
    return this.trainLink.ask("choose", { recipe, features: null, settings });
  }

  /**
   * Change the features or some settings. Only the change is sent, since `choice` lags behind
   * changes that the kernel has not answered yet. The promise is rejected if the kernel refuses.
   * @param {Details<"TrainState", "adjust choice">} change
   */
  adjustTraining(change) {
    return this.trainLink.ask("adjust choice", change);
  }

  /** End any label that a held key is making, and start training. */
  train() {
    this.labelling.live.release();
    this.request("train");
  }

  /** Decode the binary data in the model's trait. */
  #unpack() {
    const model = this.#widget.get("_model");
    this.model = model.title
      ? {
          ...model,
          now: unpackPredictions(model.now),
          last: unpackPredictions(model.last),
          disagreements: (model.disagreements ?? []).map(([start, end]) => ({ start, end })),
          remembered: (model.remembered ?? []).map(([start, end]) => ({ start, end })),
        }
      : null;
  }
}

/**
 * Decode a model's binary predictions, and join its decisions into spans.
 * @param {PackedPredictions | undefined} packed
 * @returns {Predictions | null}
 */
function unpackPredictions(packed) {
  if (!packed) return null;
  const decisions = new Int8Array(bufferOf(packed.decision));
  // A negative decision means that there is no answer, because the head is not tracked.
  const runs = runsOf(decisions, packed.rate).filter(({ value }) => value >= 0);
  const shown = packed.events ? runs.filter(({ value }) => value !== WATCHED) : runs;
  return { ...packed, runs: shown, probability: new Float32Array(bufferOf(packed.probability)) };
}

const sessionFor = onePerModel(async (/** @type {WidgetModel<"Session">} */ widget) => {
  const [trainState, playback] = await Promise.all([
    linked(widget, "_train_state"),
    linked(widget, "_playback"),
  ]);
  return new Session(widget, trainState, playbackOf(playback));
});

/**
 * Return the session that a view shows.
 * @param {{get(trait: "session"): Reference<"Session">, widget_manager: unknown}} view A view's model.
 */
export async function sessionOf(view) {
  return sessionFor(await lookUp(view, view.get("session")));
}

/**
 * Return whether scores that were computed `then` no longer describe the project `now`.
 * @param {Changes | undefined} then
 * @param {Changes} now
 */
export function isOutdated(then, now) {
  if (!then) return true;
  return (
    now.labels > then.labels || now.recordings > then.recordings || now.attitudes > then.attitudes
  );
}
