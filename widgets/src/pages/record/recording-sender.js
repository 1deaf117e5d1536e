// Sends a recording to the kernel in pieces, between frames and never from inside one.

/** @import { Link } from "../../kernel/link.js" */
/** @typedef {{value: string | null, probability: number, on: string[], fired: string[]}} Answer */

const PAUSE_MS = 100;
const MOST_NUMBERS = 250_000;
const TRIES = 4;

/**
 * A request that is made again if the connection dropped under it.
 * @param {Pick<Link, "ask">} link
 * @param {Parameters<Link["ask"]>} request
 */
export async function insist(link, ...request) {
  for (let tries = 1; ; tries++) {
    try {
      return await link.ask(...request);
    } catch (error) {
      if (tries === TRIES) throw error;
    }
  }
}

/** One piece is on its way at a time. While the link is down the rest wait here, so none is lost. */
export class Sender {
  /** @type {number[][]} */
  rows = [];
  /** @type {[time: number, name: string, actor: string][]} */
  events = [];
  /** @type {[start: number, end: number, text: string][]} */
  subtitles = [];
  #closed = false;

  /**
   * @param {Pick<Link, "ask">} link
   * @param {(answer: Answer) => void} answered
   */
  constructor(link, answered) {
    /** Settles when all has arrived after `close`, or as soon as a piece cannot. */
    this.done = this.#send(link, answered);
  }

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
      const rows = this.rows.splice(0, Math.ceil(MOST_NUMBERS / this.rows[0].length));
      const notes = { number, events: this.events.splice(0), subtitles: this.subtitles.splice(0) };
      const answer = await insist(link, "piece", notes, Float64Array.from(rows.flat()).buffer);
      if (answer) answered(answer);
    }
  }
}
