import { rangeText, stepText } from "../controls/formatting.js";
import { Emitter } from "../kernel/emitter.js";
import { LiveLabeller } from "./live-labeller.js";
import { nextRange, spanAt } from "./spans.js";

/** @import { Session } from "../state/session.js" */
/** @import { Change, Range } from "./spans.js" */
/** @typedef {{recording: string, actor: string, attitude: string}} Subject */

/** The selection, the held key, and edits on their way to the disk. Event: "change". */
export class Labelling extends Emitter {
  /** @type {Range | null} */
  selection = null;
  /** @type {"none" | "saved" | "failed"} How the last edit ended. */
  outcome = "none";
  /** @type {Set<Subject & {changes: Change[]}>} */
  #unconfirmed = new Set();
  /** @type {((value: number | null) => boolean) | null} The guide's say on a value's key: true if it has taken it. */
  takeValue = null;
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
    this.pen = new LiveLabeller(this.#clock);
    this.pen.on("change", () => this.emit("change"));
    this.pen.on("stroke", (change, stroke, unfinished) => {
      const save = () => this.#save([change], { stroke, unfinished });
      // A checkpoint waits for the frame to end, and is not needed if its stroke has ended too.
      if (unfinished) setTimeout(() => this.pen.stroke?.start === change.start && save());
      else save();
    });
    session.link.on("state", () => (this.obstacle ? this.pen.lift() : this.emit("change")));
    session.on("labels", () => {
      if (isSame(this.#subject, session.labels)) return;
      // A stroke under way belongs to what was on show when it was drawn.
      this.stop();
      this.#subject = subjectOf(session);
    });
  }

  /** Why no label can be taken just now, if that is so. */
  get obstacle() {
    const { link, overview, labels, playback } = this.#session;
    if (link.state !== "up") return "No labels can be taken until the workbench answers.";
    if (overview.readOnly) return "This project is read-only.";
    if (this.#session.blind && this.#session.isGuest)
      return "Type your name at the top first, so that these labels are known to be yours.";
    if (playback.motion?.name !== labels.recording) return "There is no recording to label.";
    return labels.attitude ? "" : "Make an attitude first.";
  }

  get saving() {
    return this.#unconfirmed.size > 0;
  }

  /** What is drawn as not yet saved. */
  get unsaved() {
    const here = [...this.#unconfirmed].filter((edit) => isSame(edit, this.#subject));
    return [
      ...here.flatMap(({ changes }) => changes),
      ...(this.pen.stroke ? [this.pen.stroke] : []),
    ];
  }

  /** @param {Range | null} range */
  select(range) {
    if (range) this.pen.lift();
    this.selection = range && { start: range.start, end: range.end };
    if (this.#clock.loop) this.#clock.setLoop(this.selection);
    this.emit("change");
  }

  stop() {
    this.pen.lift();
    this.select(null);
  }

  /**
   * A value's key or button. It goes to the selection, unless playback has moved on from that.
   * @param {number | null} value Null clears.
   */
  give(value) {
    if ((value ?? 0) < this.#session.values.length && this.takeValue?.(value)) return;
    if (!this.#allowed() || (value ?? 0) >= this.#session.values.length) return;
    const { selection } = this;
    const { playing, time } = this.#clock;
    if (selection && !(playing && (time < selection.start || time > selection.end))) {
      this.edit([{ ...selection, value }]);
    } else {
      this.select(null);
      this.pen.hold(value);
    }
  }

  erase() {
    if (this.selection) this.edit([{ ...this.selection, value: null }]);
  }

  /** @param {Change[]} changes */
  edit(changes) {
    if (changes.length && this.#allowed()) this.#save(changes);
  }

  /**
   * @param {"undo" | "redo"} action
   * @returns {Promise<(Range & {recordings: string[], actor: string}) | null | undefined>} The step, if there was one.
   */
  async reverse(action) {
    if (this.#session.link.state !== "up") return;
    this.stop();
    const done = await this.#session.request("reverse", { action });
    if (done === null) this.#tell(`There is nothing of yours to ${action}.`);
    else if (done) this.#tell(`${action === "undo" ? "Undid" : "Redid"} ${stepText(done)}.`);
    return done;
  }

  toggleLoop() {
    const clock = this.#clock;
    if (clock.loop) return clock.setLoop(null);
    this.select(this.selection ?? spanAt(this.#session.labels.spans, clock.time));
    if (!this.selection) return this.#tell("Drag out a stretch on the timeline to loop it.");
    clock.setLoop(this.selection);
    clock.play();
  }

  /** @param {1 | -1} way */
  toDisagreement(way) {
    const { model } = this.#session;
    // One that starts right at the playhead is passed over only once it has been visited.
    const from = this.#clock.time - (this.selection ? 0 : way * 1e-3);
    const range = nextRange(model?.disagreements ?? [], from, way);
    if (!range) {
      const agrees = "There are no disagreements here. Press ↓ for the next recording.";
      return this.#tell(model ? agrees : "Train a model first.");
    }
    this.select(range);
    this.#clock.seek(range.start);
  }

  #allowed() {
    if (this.obstacle) this.#tell(this.obstacle);
    return !this.obstacle;
  }

  /** @param {string} text */
  #tell(text) {
    this.#session.emit("notice", text, false);
  }

  /**
   * @param {Change[]} changes
   * @param {object} [extra]
   */
  async #save(changes, extra = {}) {
    const edit = { ...this.#subject, changes };
    this.#unconfirmed.add(edit);
    this.emit("change");
    try {
      /** @type {string[]} */
      const covered = await this.#session.link.ask("edit", { ...edit, ...extra });
      this.outcome = "saved";
      this.#session.clearError("edit");
      if (covered.length)
        this.#tell(
          `This covers labels by ${covered.join(" and ")}, which stay in their own track. Ctrl+Z undoes it.`,
        );
    } catch (error) {
      this.outcome = "failed";
      const why = /** @type {Error} */ (error).message;
      const where = `${rangeText(changes[0])} in ${this.#session.shownName(edit.recording)}`;
      this.#session.showError(`The edit from ${where} was not saved. ${why}`, "edit");
      this.pen.lift();
    }
    this.#unconfirmed.delete(edit);
    this.emit("change");
  }
}

/** @param {Session} session */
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
