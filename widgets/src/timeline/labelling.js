// Turns the user's labelling commands into edits, and sends them to the kernel.

import { placeText, stepText } from "../controls/formatting.js";
import { Emitter } from "../kernel/emitter.js";
import { MOMENT_REACH, momentNear, momentsAfter, moveMoment, WATCHED } from "./events.js";
import { LiveLabeller } from "./live-labeller.js";
import { nextRange, spanAt } from "./spans.js";

/** @import { Details } from "../kernel/contract.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Change } from "./spans.js" */
/** @typedef {{recording: string, actor: string, attitude: string}} Subject What a label belongs to. */

const NUDGE_SECONDS = 0.05;
const LONGEST_EVENT_SECONDS = 5;
/** While paused, a key changes the moment that is this close instead of marking another. */
const SAME_MOMENT_SECONDS = 0.15;
/** While playing, the same key within this time is taken as a slip of the finger. */
const DOUBLE_PRESS_SECONDS = 0.3;

/**
 * The state of labelling: the selection, the held value, and the edits that the kernel has not yet
 * confirmed. It emits "change" when any of them changes.
 * @extends {Emitter<"change">}
 */
export class Labelling extends Emitter {
  /** @type {"none" | "saved" | "failed"} How the last edit ended. */
  outcome = "none";
  /** @type {Set<Subject & {changes: Change[]}>} */
  #unconfirmed = new Set();
  /**
   * A guide tool sets this to handle value keys first. It returns true if it handled the key.
   * @type {((value: number | null) => boolean) | null}
   */
  interceptValue = null;
  #session;
  #clock;
  /** @type {Subject} */
  #subject;

  /** @param {Session} session */
  constructor(session) {
    super();
    this.#session = session;
    this.#clock = session.playback.clock;
    this.#subject = subjectOf(session);
    this.live = new LiveLabeller(this.#clock);
    this.live.on("change", () => this.emit("change"));
    this.live.on("stroke", (change, stroke, unfinished) => {
      const save = () => this.#save([change], { stroke, unfinished });
      // A partial save waits for the frame to end, and is skipped if the stroke has ended by then.
      if (unfinished) setTimeout(() => this.live.stroke?.start === change.start && save());
      else save();
    });
    session.link.on("state", () =>
      this.blockedReason ? this.live.release() : this.emit("change"),
    );
    session.playback.on("selection", () => {
      if (this.selection) this.live.release();
      this.emit("change");
    });
    session.on("labels", () => {
      if (isSame(this.#subject, session.labels)) return;
      // A stroke under way belongs to what was on show when it was drawn.
      this.live.release();
      this.#subject = subjectOf(session);
    });
  }

  /** The selected time range, or null. */
  get selection() {
    return this.#session.playback.selection;
  }

  /** The reason why labelling is not possible just now, or an empty string if it is. */
  get blockedReason() {
    const { link, overview, labels, playback } = this.#session;
    if (link.state !== "up") return "The workbench is not answering, so you cannot label yet.";
    if (overview.readOnly) return "This project is read-only.";
    if (this.#session.blind && this.#session.isGuest)
      return "Type your name at the top first, so that your labels are saved under your name.";
    if (playback.motion?.name !== labels.recording) return "There is no recording to label.";
    return labels.attitude
      ? ""
      : "Make an attitude first: press “New attitude”, and say what you want to detect.";
  }

  /** Whether an edit is waiting for the kernel's confirmation. */
  get saving() {
    return this.#unconfirmed.size > 0;
  }

  /** The changes to draw as not yet saved: unconfirmed edits, and the stroke under way. */
  get unsaved() {
    const here = [...this.#unconfirmed].filter((edit) => isSame(edit, this.#subject));
    return here.flatMap(({ changes }) => changes).concat(this.live.stroke ?? []);
  }

  /** The marked moment at the playhead, allowing for edits that are not yet saved, or null. */
  get moment() {
    const moments = momentsAfter(this.#session.labels.spans, this.unsaved);
    return momentNear(moments, this.#clock.time, MOMENT_REACH);
  }

  /** Release the held value and drop the selection. */
  stop() {
    this.live.release();
    this.#session.playback.select(null);
  }

  /**
   * Handle a value's key or button. Label the selection if there is one, unless playback has moved
   * outside it. Otherwise hold the value, so that it labels whatever is played next, or mark it
   * at the playhead if it is an event.
   * @param {number | null} value The value's index, or null to clear labels.
   */
  applyValue(value) {
    if ((value ?? 0) < this.#session.values.length && this.interceptValue?.(value)) return;
    if (!this.#allowed() || (value ?? 0) >= this.#session.values.length) return;
    const { selection } = this;
    const { playing, time } = this.#clock;
    if (selection && !(playing && (time < selection.start || time > selection.end))) {
      this.edit([{ ...selection, value }]);
      const isLong = selection.end - selection.start > LONGEST_EVENT_SECONDS;
      if (this.#session.kind === "event" && value && isLong)
        this.#session.notify(
          "The whole selection is now one long event. The model treats its middle as the moment of the event. Ctrl+Z undoes this.",
        );
      return;
    }
    this.#session.playback.select(null);
    if (this.#session.kind !== "event" || value === null) this.live.hold(value);
    else if (value !== WATCHED) this.#mark(value);
    else if (this.live.held?.value === WATCHED) this.live.release();
    else this.live.hold(WATCHED);
  }

  /** Clear the labels in the selection, or else remove the moment at the playhead. */
  erase() {
    const range = this.selection ?? this.moment;
    if (range) this.edit([{ start: range.start, end: range.end, value: null }]);
  }

  /**
   * Move the moment at the playhead a little earlier (-1) or later (1), and the playhead with it.
   * @param {number} direction
   */
  nudge(direction) {
    if (this.#session.kind !== "event" || !this.#allowed()) return;
    const [{ moment }, clock] = [this, this.#clock];
    if (!moment)
      return this.#session.notify("Click an event on the timeline first. These keys then move it.");
    const wanted = Math.round(1000 * (moment.start + direction * NUDGE_SECONDS)) / 1000;
    const time = Math.min(Math.max(wanted, 0), clock.duration);
    clock.pause();
    this.edit(moveMoment(moment, time));
    clock.seek(time);
  }

  /**
   * Save changes to the labels, or tell the user why that is not possible.
   * @param {Change[]} changes
   */
  edit(changes) {
    if (changes.length && this.#allowed()) this.#save(changes);
  }

  /**
   * Undo or redo the annotator's last step, and tell them what it was.
   * @param {"undo" | "redo"} action
   * @returns The step. It is null if there was none, and undefined if the request failed.
   */
  async undoOrRedo(action) {
    if (this.#session.link.state !== "up") return;
    this.stop();
    const done = await this.#session.request("undo or redo", { action });
    if (done === null) this.#session.notify(`You have no edits to ${action}.`);
    else if (done)
      this.#session.notify(`${action === "undo" ? "Undid" : "Redid"} ${stepText(done)}.`);
    return done;
  }

  /** Stop looping, or start looping the selection or else the span at the playhead. */
  toggleLoop() {
    const clock = this.#clock;
    if (clock.loop) return clock.setLoop(null);
    const { kind, labels, playback } = this.#session;
    // If watched time were selected, the next key would make all of it one event.
    if (kind !== "event") playback.select(this.selection ?? spanAt(labels.spans, clock.time));
    if (!this.selection)
      return this.#session.notify(
        "First select the part to repeat: drag on the timeline, or press I at its start and O at its end.",
      );
    clock.setLoop(this.selection);
    clock.play();
  }

  /**
   * Select the next (1) or previous (-1) stretch where the model disagrees with the labels.
   * @param {1 | -1} direction
   */
  toDisagreement(direction) {
    const { model } = this.#session;
    // A disagreement that starts exactly at the playhead is skipped only once it has been selected.
    const isEvent = this.#session.kind === "event";
    const from = this.#clock.time - (this.selection || isEvent ? 0 : direction * 1e-3);
    const range = nextRange(model?.disagreements ?? [], from, direction);
    if (!range) {
      const agrees =
        "The model does not disagree with any label here. Press ↓ for the next recording.";
      const lacking = this.#session.blind ? "Blind mode hides the model." : "Train a model first.";
      return this.#session.notify(model ? agrees : lacking);
    }
    this.#session.playback.select(isEvent ? null : range);
    if (isEvent) this.live.release();
    this.#clock.seek(range.start);
    if (isEvent) this.#session.notify(mistakeText(this.#session, range.start));
  }

  /**
   * Mark an event at the playhead. Undo takes it back with any time that is watched after it.
   * @param {number} value
   */
  #mark(value) {
    const [{ moment }, { playing, time: now }] = [this, this.#clock];
    const isThere = moment && !playing && Math.abs(moment.start - now) < SAME_MOMENT_SECONDS;
    const isRepeat = moment?.value === value && Math.abs(moment.start - now) < DOUBLE_PRESS_SECONDS;
    if (playing && isRepeat) return;
    const time = isThere ? moment.start : now;
    if (this.live.held?.value === null) this.live.release();
    this.#save([{ start: time, end: time, value }], { stroke: this.live.split() });
    if (!this.live.held && !spanAt(this.#session.labels.spans, time))
      this.#session.notify(
        "The event is marked. Press V before you play, so that the model also learns from the parts with no events.",
      );
  }

  /** Return whether labelling is possible. If it is not, tell the user why. */
  #allowed() {
    if (this.blockedReason) this.#session.notify(this.blockedReason);
    return !this.blockedReason;
  }

  /**
   * Send an edit to the kernel. It is drawn as unsaved until the answer arrives.
   * @param {Change[]} changes
   * @param {Pick<Details<"Session", "edit">, "stroke" | "unfinished">} [extra]
   */
  async #save(changes, extra = {}) {
    const edit = { ...this.#subject, changes };
    this.#unconfirmed.add(edit);
    this.emit("change");
    try {
      const covered = await this.#session.link.ask("edit", { ...edit, ...extra });
      this.outcome = "saved";
      this.#session.clearError("edit");
      const whose = `Your edit overrides labels by ${covered.join(" and ")}`;
      if (covered.length)
        this.#session.notify(
          `${whose}. Their labels are kept in their own lane. Ctrl+Z undoes your edit.`,
        );
    } catch (error) {
      this.outcome = "failed";
      const why = /** @type {Error} */ (error).message;
      const shown = this.#session.listed(edit.recording)?.shown ?? "a recording";
      const where = `${placeText(changes[0])} in ${shown}`;
      this.#session.showError(`The edit ${where} was not saved. ${why}`, "edit");
      this.live.release();
    }
    this.#unconfirmed.delete(edit);
    this.emit("change");
  }
}

/**
 * Return a sentence about the model's miss or false alarm at `time`, which says how to correct it.
 * @param {Session} session
 * @param {number} time
 */
function mistakeText({ model, values }, time) {
  const event = model?.now?.events?.find((one) => one.time === time && one.outcome !== "found");
  if (!event) return "";
  const name = values[event.value];
  return event.outcome === "missed"
    ? `The model missed this ${name}. If you marked it by mistake, press Delete.`
    : `The model finds ${name} here, but your labels do not. If the model is right, press ${event.value} to mark it.`;
}

/**
 * Return the recording, person and attitude that the session is showing.
 * @param {Session} session
 */
function subjectOf({ labels: { recording, actor, attitude } }) {
  return { recording, actor, attitude };
}

/**
 * @param {Subject} a
 * @param {Subject} b
 */
function isSame(a, b) {
  return a.recording === b.recording && a.actor === b.actor && a.attitude === b.attitude;
}
