// Keeps Python's copy of the playhead current, and follows the changes that Python makes to it.

import { Link } from "../kernel/link.js";

/** @import { WidgetModel } from "../kernel/contract.js" */
/** @import { Playhead } from "../kernel/messages.js" */
/** @import { Playback } from "./playback.js" */

// A playhead that only follows another is reported once that one has stood still for this long.
const STILL_MS = 600;

/**
 * The browser's side of the playhead in Python's `Playback`.
 *
 * It reports a seek, a selection or a change of state at once, and the time while playing only if
 * `report_rate` asks for it. One report is under way at a time, so a slow kernel gets the latest.
 */
export class PlayheadReporter {
  #model;
  #playback;
  #link;
  /** @type {Playhead} What Python has, or will have once the report under way arrives. */
  #known;
  /** The latest of Python's changes that has been followed. */
  #revision = 0;
  /** @type {"idle" | "sending" | "behind"} */
  #state = "idle";
  #sentAt = 0;
  #stillTimer = 0;

  /**
   * @param {WidgetModel<"Playback">} model
   * @param {Playback} playback
   */
  constructor(model, playback) {
    this.#model = model;
    this.#playback = playback;
    this.#link = new Link(model);
    this.#known = model.get("playhead").values;
    playback.setPlayhead(this.#known);
    this.followKernel(false);
    playback.clock.on("seek state", () => this.#report());
    playback.clock.on("time", () => this.#reportIfDue());
    playback.on("selection", () => this.#report());
    playback.on("followed", () => {
      clearTimeout(this.#stillTimer);
      this.#stillTimer = setTimeout(() => playback.clock.playing || this.#report(), STILL_MS);
    });
  }

  /**
   * Make the changes that Python has made since the last call.
   * @param {boolean} isNewRecording Whether Python has switched recording, and so reset its copy.
   */
  followKernel(isNewRecording) {
    const { values, revisions } = this.#model.get("playhead");
    const isNew = (/** @type {[string, unknown]} */ [name]) => revisions[name] > this.#revision;
    const changes = Object.fromEntries(Object.entries(values).filter(isNew));
    this.#revision = Math.max(this.#revision, ...Object.values(revisions));
    this.#known = isNewRecording ? values : { ...this.#known, ...changes };
    this.#playback.setPlayhead(changes);
    if (isNewRecording) this.#report();
  }

  #reportIfDue() {
    if (performance.now() - this.#sentAt >= 1000 / this.#known.report_rate) this.#report();
  }

  /** Send the playhead once the present event has been handled, unless Python has it already. */
  async #report() {
    if (this.#state !== "idle") return void (this.#state = "behind");
    this.#state = "sending";
    await null;
    const { playhead } = this.#playback;
    const known = new Map(Object.entries(this.#known));
    // Another tab of the notebook has a clock of its own, and may have changed the rest.
    const changes = Object.entries(playhead).filter(([n, v]) => String(v) !== String(known.get(n)));
    this.#state = "sending";
    if (changes.length) {
      [this.#known, this.#sentAt] = [{ ...this.#known, ...playhead }, performance.now()];
      const values = Object.fromEntries(changes);
      const details = { key: this.#playback.key, revision: this.#revision, values };
      // The views say so themselves if the kernel has gone.
      await this.#link.ask("report", details).catch(() => {});
    }
    const isBehind = /** @type {string} */ (this.#state) === "behind";
    this.#state = "idle";
    if (isBehind) this.#report();
  }
}
