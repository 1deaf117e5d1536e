// Writes a game's poses, channels and events as a table that the workbench imports as it is.

import { Moment } from "./moment.js";
import { PoseReceiver } from "./pose-receiver.js";

const HEADER = "time,actor,name,value,px,py,pz,qx,qy,qz,qw\n";
const CELLS = 11;
const FLUSH_SECONDS = 0.5;

/** Records moments, and hands the text on twice a second, so that a crash loses little. */
export class Recorder extends PoseReceiver {
  #moment = new Moment();
  #write;
  #text = HEADER;
  #flushed = -Infinity;

  /**
   * @param {(text: string) => void} write Adds text to the end of a .csv file.
   * @param {string} axes The name of the game's axes.
   * @param {Record<string, string>} metadata Such as the `participant` and the `stage`.
   */
  constructor(write, axes, metadata = {}) {
    super();
    this.#write = write;
    const fields = { "body language recording": "1", axes, ...metadata };
    for (const [name, value] of Object.entries(fields)) {
      if (value !== "") this.#addRow(["", "", textCell(name), textCell(String(value))]);
    }
  }

  /** @type {PoseReceiver["setPart"]} */
  setPart(key, ...pose) {
    this.#moment.setPart(key, pose);
  }

  /** @type {PoseReceiver["setChannel"]} */
  setChannel(key, value) {
    this.#moment.setChannel(key, value);
  }

  /** @type {PoseReceiver["recentre"]} */
  recentre(actor) {
    this.setEvent(actor, "recentred");
  }

  /** @type {PoseReceiver["advance"]} */
  advance(time) {
    const actors = this.#moment.end(time);
    if (!actors) return;
    const when = numberCell(this.#moment.time);
    for (const [actor, own] of actors) {
      for (const [name, numbers] of own) {
        const cells = numbers.map(numberCell);
        if (numbers.length > 1) cells.unshift("");
        this.#addRow([when, textCell(actor), textCell(name), ...cells]);
      }
    }
    if (actors.every(([, own]) => !own.size)) this.#addRow([when]);
    if (this.#moment.time - this.#flushed >= FLUSH_SECONDS) this.flush();
  }

  /** Write all that is still held. Call this when the recording ends. */
  flush() {
    const text = this.#text;
    this.#text = "";
    this.#flushed = this.#moment.time;
    if (text) this.#write(text);
  }

  /** @param {string[]} cells */
  #addRow(cells) {
    this.#text += `${cells.join(",")}${",".repeat(CELLS - cells.length)}\n`;
  }
}

/** @param {number} number */
function numberCell(number) {
  return String(Math.round(number * 1e6) / 1e6);
}

/**
 * @param {string} text
 * @returns {string} The text on one line, in a form that no spreadsheet runs as a formula.
 */
function textCell(text) {
  const cell = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^[=+\-@]/, "'$&");
  return /[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
