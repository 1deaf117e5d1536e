// The Zones tab's work in hand: the tool in use, the zone that is selected, and an unsaved shape.

import { Emitter } from "../../../../kernel/emitter.js";
import { freeName } from "./outlines.js";

/** @import { Result } from "../../../../kernel/contract.js" */
/** @import { Remote } from "../../../../kernel/remote.js" */
/** @import { Tab } from "../../page.js" */
/** @typedef {{corners: number[][], heights: number[] | null}} ZoneShape It is in the recordings' coordinates. */
/** @typedef {Result<"ZoneImportState", "named object">} FoundObject Its title, name, corners and heights. */

export const MOST_CORNERS = 32;

/**
 * The state of editing. "change" is emitted after any change, and "shape" after only a move.
 * @extends {Emitter<"change" | "shape">}
 */
export class ZoneEditing extends Emitter {
  /** @type {"" | "draw" | "pick"} */
  tool = "";
  /** The name of the saved zone that is selected, or "". */
  selected = "";
  /** @type {ZoneShape | null} A new zone, or the selected one while its corner is being moved. */
  draft = null;
  /** Whether the new zone's outline is finished, so that it can be named and saved. */
  isComplete = false;
  /** The name that is offered for the new zone. */
  suggestedName = "";
  /** The name that the user has typed for it, which stays if they pick something else. */
  typedName = "";
  /** @type {FoundObject[]} The things at the point that was picked. */
  candidates = [];

  /**
   * @param {Tab<"ZoneImportState">} tab
   * @param {Remote<"ZoneState">} state
   */
  constructor(tab, state) {
    super();
    this.tab = tab;
    this.state = state;
    state.on("zones", () => this.emit("change"), tab.signal);
    // Another recording may have another level, and so other objects.
    const endPicking = () => this.tool === "pick" && !this.isComplete && this.start();
    tab.session.playback.on("motion", endPicking, tab.signal);
  }

  get zones() {
    return this.state.get("zones");
  }

  /** The shape whose corners can be moved, if there is one. */
  get shape() {
    return this.draft ?? this.zones.find(({ name }) => name === this.selected) ?? null;
  }

  get canEdit() {
    return !this.tab.session.overview.readOnly;
  }

  /**
   * Drop any unsaved shape, and take up a tool or select a zone.
   * @param {ZoneEditing["tool"]} [tool]
   * @param {string} [selected]
   */
  start(tool = "", selected = "") {
    Object.assign(this, { tool, selected, draft: null, isComplete: false, candidates: [] });
    this.typedName = "";
    this.tab.failed("");
    this.emit("change");
  }

  /** @param {number[][]} corners The corners so far of a zone that is being drawn. */
  drawCorners(corners) {
    this.draft = corners.length ? { corners, heights: null } : null;
    this.emit("change");
  }

  /** End the outline that is being drawn, if it has enough corners. */
  finishOutline() {
    if (this.tool === "draw" && Number(this.draft?.corners.length) >= 3) this.#complete("zone");
  }

  /**
   * Offer the things that were picked, and take one of them as the new zone.
   * @param {FoundObject[] | undefined} candidates
   */
  offer(candidates, index = 0) {
    if (!candidates || this.tool !== "pick") return;
    const [, name, corners, heights] = candidates[index];
    Object.assign(this, { candidates, draft: { corners, heights } });
    this.#complete(name || "object");
  }

  /**
   * Move one of the corners of `shape`, without saving that.
   * @param {number} index
   * @param {number[]} corner
   */
  moveCorner(index, corner) {
    const { shape } = this;
    if (!shape) return;
    this.draft = { corners: shape.corners.with(index, corner), heights: shape.heights };
    this.emit("shape");
  }

  /** @param {number[]} heights */
  setHeights(heights) {
    this.draft = this.shape && { corners: this.shape.corners, heights };
    return this.saveShape();
  }

  /** Save the selected zone's new shape. If that is refused, it goes back to the one it had. */
  async saveShape() {
    const { draft, selected } = this;
    if (draft && selected) {
      await this.tab.ask("change", { name: selected, ...draft });
      if (this.draft === draft) this.draft = null;
    }
    this.emit("change");
  }

  /**
   * Save the new zone. If that is refused, it stays on screen to be corrected.
   * @param {string} name
   */
  async add(name) {
    const saved = this.draft && (await this.tab.ask("add", { name, ...this.draft }));
    if (saved) this.start("", saved);
  }

  /**
   * @param {string} name
   * @param {string} newName
   */
  async rename(name, newName) {
    const saved = await this.tab.ask("change", { name, new_name: newName });
    if (saved && this.selected === name) this.selected = saved;
    this.emit("change");
  }

  /** @param {string} name */
  #complete(name) {
    const taken = this.zones.map((zone) => zone.name);
    Object.assign(this, { isComplete: true, suggestedName: freeName(name, taken) });
    this.emit("change");
  }
}
