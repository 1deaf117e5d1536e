// Turns the user's labelling commands into edits, and sends them to the kernel.

import { rangeText, stepText } from "../controls/formatting.js";
import { Emitter } from "../kernel/emitter.js";
import { LiveLabeller } from "./live-labeller.js";
import { nextRange, spanAt } from "./spans.js";

/** @import { Details } from "../kernel/contract.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Change } from "./spans.js" */
/** @typedef {{recording: string, actor: string, attitude: string}} Subject What a label belongs to. */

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
    if (link.state !== "up") return "You cannot label until the workbench answers.";
    if (overview.readOnly) return "This project is read-only.";
    if (this.#session.blind && this.#session.isGuest)
      return "Type your name at the top first, so that these labels are known to be yours.";
    if (playback.motion?.name !== labels.recording) return "There is no recording to label.";
    return labels.attitude ? "" : "Make an attitude first.";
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

  /** Release the held value and drop the selection. */
  stop() {
    this.live.release();
    this.#session.playback.select(null);
  }

  /**
   * Handle a value's key or button. Label the selection if there is one, unless playback has moved
   * outside it. Otherwise hold the value, so that it labels whatever is played next.
   * @param {number | null} value The value's index, or null to clear labels.
   */
  applyValue(value) {
    if ((value ?? 0) < this.#session.values.length && this.interceptValue?.(value)) return;
    if (!this.#allowed() || (value ?? 0) >= this.#session.values.length) return;
    const { selection } = this;
    const { playing, time } = this.#clock;
    if (selection && !(playing && (time < selection.start || time > selection.end))) {
      this.edit([{ ...selection, value }]);
    } else {
      this.#session.playback.select(null);
      this.live.hold(value);
    }
  }

  /** Clear the labels in the selection. */
  erase() {
    if (this.selection) this.edit([{ ...this.selection, value: null }]);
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
    if (done === null) this.#session.notify(`There is nothing of yours to ${action}.`);
    else if (done)
      this.#session.notify(`${action === "undo" ? "Undid" : "Redid"} ${stepText(done)}.`);
    return done;
  }

  /** Stop looping, or start looping the selection or else the span at the playhead. */
  toggleLoop() {
    const clock = this.#clock;
    if (clock.loop) return clock.setLoop(null);
    this.#session.playback.select(this.selection ?? spanAt(this.#session.labels.spans, clock.time));
    if (!this.selection)
      return this.#session.notify("Drag out a stretch on the timeline to loop it.");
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
    const from = this.#clock.time - (this.selection ? 0 : direction * 1e-3);
    const range = nextRange(model?.disagreements ?? [], from, direction);
    if (!range) {
      const agrees = "There are no disagreements here. Press ↓ for the next recording.";
      return this.#session.notify(model ? agrees : "Train a model first.");
    }
    this.#session.playback.select(range);
    this.#clock.seek(range.start);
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
      const whose = `This covers labels by ${covered.join(" and ")}`;
      if (covered.length)
        this.#session.notify(`${whose}, which stay in their own track. Ctrl+Z undoes it.`);
    } catch (error) {
      this.outcome = "failed";
      const why = /** @type {Error} */ (error).message;
      const shown = this.#session.listed(edit.recording)?.shown ?? "a recording";
      const where = `${rangeText(changes[0])} in ${shown}`;
      this.#session.showError(`The edit from ${where} was not saved. ${why}`, "edit");
      this.live.release();
    }
    this.#unconfirmed.delete(edit);
    this.emit("change");
  }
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
