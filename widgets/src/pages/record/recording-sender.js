// Sends a recording to the kernel in pieces. It sends between frames, so that drawing never waits.

/** @import { Link } from "../../kernel/link.js" */
/** @typedef {{value: string | null, probability: number, on: string[], fired: string[]}} Answer */

const PAUSE_MS = 100;
const MAX_NUMBERS_PER_PIECE = 250_000;
const TRIES = 4;

/**
 * Send a request, and try again a few times if it fails, as it does when the connection drops.
 * @param {Pick<Link, "ask">} link
 * @param {Parameters<Link["ask"]>} request
 */
export async function askWithRetries(link, ...request) {
  for (let tries = 1; ; tries++) {
    try {
      return await link.ask(...request);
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
  /** @type {[time: number, name: string, actor: string][]} */
  events = [];
  /** @type {[start: number, end: number, text: string][]} */
  subtitles = [];
  #closed = false;

  /**
   * @param {Pick<Link, "ask">} link
   * @param {(answer: Answer) => void} answered Called with the live model's answer to a piece.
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
   * @param {Pick<Link, "ask">} link
   * @param {(answer: Answer) => void} answered
   */
  async #send(link, answered) {
    for (let number = 0; !this.#closed || this.rows.length; number++) {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      if (!this.rows.length) continue;
      const rows = this.rows.splice(0, Math.ceil(MAX_NUMBERS_PER_PIECE / this.rows[0].length));
      const notes = { number, events: this.events.splice(0), subtitles: this.subtitles.splice(0) };
      const answer = await askWithRetries(
        link,
        "piece",
        notes,
        Float64Array.from(rows.flat()).buffer,
      );
      if (answer) answered(answer);
    }
  }
}
