// Records a game into the browser's storage as it is played, and hands recordings over as files.

import { Moment } from "../core/moment.js";
import { PoseReceiver } from "../core/pose-receiver.js";
import { Recorder } from "../core/recorder.js";
import { AXES } from "./axes.js";
import { RecordingStore, withoutHeader } from "./recording-store.js";

/** @import { StoredRecording } from "../body-language.js" */
/** @import { Entry } from "./recording-store.js" */

const FLUSH_MILLISECONDS = 500;
const LONGEST_STEM = 40;
const DOWNLOAD_MILLISECONDS = 60_000;

/** Starts and stops takes. body-language.d.ts describes its public members. */
export class BrowserRecorder extends PoseReceiver {
  /** @type {(error: Error) => void} */
  onProblem = (error) => console.error(error.message);
  #store = new RecordingStore();
  /** @type {Take | null} */
  #take = null;

  get isRecording() {
    return this.#take !== null;
  }

  get seconds() {
    return this.#take?.seconds ?? 0;
  }

  /** @param {Record<string, string>} metadata */
  async start(metadata = {}) {
    if (this.#take) throw new Error("A recording is already being made. Stop it first.");
    const take = new Take(this.#store, metadata, ({ message }) => {
      if (this.#take === take) this.#take = null;
      this.onProblem(
        new Error(`The recording has stopped, and what was saved is kept. ${message}`),
      );
    });
    this.#take = take;
    try {
      return await take.begin();
    } catch (error) {
      if (this.#take === take) this.#take = null;
      throw error;
    }
  }

  async stop() {
    const take = this.#take;
    this.#take = null;
    return take && take.finish();
  }

  recordings() {
    return this.#store.list();
  }

  /** @param {{id: number}} recording */
  file({ id }) {
    return this.#store.file(id);
  }

  /** @param {{id: number}} recording */
  async download(recording) {
    const file = await this.file(recording);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  }

  /** @param {{id: number}} recording */
  async delete({ id }) {
    if (this.#take?.id === id) throw new Error("This recording is being made. Stop it first.");
    await this.#store.delete(id);
  }

  /** @type {PoseReceiver["setPart"]} */
  setPart(key, ...pose) {
    this.#take?.recorder.setPart(key, ...pose);
  }

  /** @type {PoseReceiver["setChannel"]} */
  setChannel(key, value) {
    this.#take?.recorder.setChannel(key, value);
  }

  /** @type {PoseReceiver["recentre"]} */
  recentre(actor) {
    this.#take?.recorder.recentre(actor);
  }

  /** @type {PoseReceiver["advance"]} */
  advance(time) {
    this.#take?.advance(time);
  }
}

/** One recording while it is made. It ends at the first piece that cannot be stored. */
class Take {
  #store;
  #onFailure;
  /** @type {Entry | null} */
  #entry = null;
  /** @type {Promise<Entry>} */
  #created;
  #unsaved = "";
  #pieceCount = 0;
  #saved = Promise.resolve();
  /** It follows the recorder's clock, to give the recording's length. */
  #clock = new Moment();
  #listening = new AbortController();
  #hasFailed = false;

  /**
   * @param {RecordingStore} store
   * @param {Record<string, string>} metadata
   * @param {(error: Error) => void} onFailure
   */
  constructor(store, metadata, onFailure) {
    this.#store = store;
    this.#onFailure = onFailure;
    this.recorder = new Recorder((text) => this.#write(text), AXES, metadata);
    this.recorder.flush();
    const header = this.#unsaved;
    this.#unsaved = "";
    const name = fileName(metadata, new Date());
    this.#created = store.create({ name, header, seconds: 0, isFinished: false });
  }

  get id() {
    return this.#entry?.id;
  }

  get seconds() {
    return Math.max(this.#clock.time, 0);
  }

  /** @returns {Promise<StoredRecording>} */
  async begin() {
    this.#entry = await this.#created;
    // The recorder flushes by the game's clock, which stands still in a pause or a hidden tab.
    const flush = () => this.recorder.flush();
    const timer = setInterval(flush, FLUSH_MILLISECONDS);
    const { signal } = this.#listening;
    signal.onabort = () => clearInterval(timer);
    document.addEventListener("visibilitychange", flush, { signal });
    addEventListener("pagehide", flush, { signal });
    return withoutHeader(this.#entry);
  }

  /** @param {number} time */
  advance(time) {
    this.#clock.end(time);
    this.recorder.advance(time);
  }

  /** @returns {Promise<StoredRecording>} */
  async finish() {
    const entry = await this.#created;
    this.#listening.abort();
    this.recorder.flush();
    await this.#saved;
    entry.isFinished = !this.#hasFailed;
    this.#write("");
    await this.#saved;
    return { ...withoutHeader(entry), isFinished: !this.#hasFailed };
  }

  /** @param {string} text */
  #write(text) {
    this.#unsaved += text;
    if (!this.#entry || this.#hasFailed) return;
    this.#entry.seconds = this.seconds;
    const saving = this.#store.append({ ...this.#entry }, this.#pieceCount++, this.#unsaved);
    this.#saved = saving.catch((error) => this.#fail(error));
    this.#unsaved = "";
  }

  /** @param {Error} error */
  #fail(error) {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    this.#listening.abort();
    this.#onFailure(error);
  }
}

/**
 * @param {Record<string, string>} metadata
 * @param {Date} date
 * @returns {string} A name that is safe on any system, such as "P01_cafe_2030-01-31_09-05-00.csv".
 */
function fileName({ participant, stage }, date) {
  const words = [participant, stage].join(" ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["recording"];
  const stem = [...words.join("_")].slice(0, LONGEST_STEM).join("");
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return `${stem}_${local.slice(0, 19).replace("T", "_").replaceAll(":", "-")}.csv`;
}
