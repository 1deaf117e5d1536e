// Sends a recording to the kernel in pieces. It sends between frames, so that drawing never waits.

/** @import { Arguments, Details, RequestName } from "../../kernel/contract.js" */
/** @import { Link } from "../../kernel/link.js" */
/** @import { LatestReading } from "../../kernel/messages.js" */
/** @typedef {Details<"RecordState", "add piece">} Piece */

const PAUSE_MS = 100;
const MAX_NUMBERS_PER_PIECE = 250_000;
const TRIES = 4;

/**
 * Send a request, and try again a few times if it fails, as it does when the connection drops.
 * @template {RequestName<"RecordState">} R
 * @param {Pick<Link<"RecordState">, "ask">} link
 * @param {R} action
 * @param {Arguments<"RecordState", R>} rest
 */
export async function askWithRetries(link, action, ...rest) {
  for (let tries = 1; ; tries++) {
    try {
      return await link.ask(action, ...rest);
    } catch (error) {
      if (tries === TRIES) throw error;
    }
  }
}

/**
 * Queues a recording's rows and sends them, one piece at a time. While the connection is down they
 * wait here, so that none is lost.
 */
export class RecordingSender {
  /** @type {number[][]} */
  rows = [];
  /** @type {Piece["events"]} Each is [time, name, actor]. */
  events = [];
  /** @type {Piece["subtitles"]} Each is [start, end, text]. */
  subtitles = [];
  #closed = false;

  /**
   * @param {Pick<Link<"RecordState">, "ask">} link
   * @param {(answer: LatestReading) => void} answered Called with the live model's answer to a piece.
   */
  constructor(link, answered) {
    /** Resolves after `close`, once every row has arrived. Rejects if a piece cannot be sent. */
    this.done = this.#send(link, answered);
  }

  /** Say that no more rows will be added. */
  close() {
    this.#closed = true;
  }

  /**
   * @param {Pick<Link<"RecordState">, "ask">} link
   * @param {(answer: LatestReading) => void} answered
   */
  async #send(link, answered) {
    for (let number = 0; !this.#closed || this.rows.length; number++) {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      if (!this.rows.length) continue;
      const rows = this.rows.splice(0, Math.ceil(MAX_NUMBERS_PER_PIECE / this.rows[0].length));
      const notes = { number, events: this.events.splice(0), subtitles: this.subtitles.splice(0) };
      const answer = await askWithRetries(
        link,
        "add piece",
        notes,
        Float64Array.from(rows.flat()).buffer,
      );
      if (answer) answered(answer);
    }
  }
}
