// The browser's side of the Live page's choice of model, its triggers and its export.

import { Emitter } from "../../kernel/emitter.js";

/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Rule } from "./readings.js" */
/** @import { Session } from "../../state/session.js" */

/**
 * @typedef {object} Facts
 * @property {string | null} attitude
 * @property {[number, string][]} models
 * @property {number | null} chosen Null follows the latest.
 * @property {{title: string, rate: number, threshold: number | null} | null} model
 * @property {string | null} seen
 * @property {Rule[]} rules
 */

/**
 * The browser's side of Python's `ExportState`: the attitude's models and triggers. It emits
 * "facts" each time that it has read them.
 */
export class ExportState extends Emitter {
  /** @type {Facts} */
  facts = { attitude: null, models: [], chosen: null, model: null, seen: null, rules: [] };

  /**
   * @param {Remote} remote
   * @param {Session} session
   */
  constructor(remote, session) {
    super();
    this.remote = remote;
    this.session = session;
  }

  /**
   * Send a request. If it fails, show the error and return undefined.
   * @param {string} action
   * @param {object} [details]
   */
  ask(action, details) {
    return this.session.attempt(this.remote.link, action, details);
  }

  /**
   * Use the model that has this id, for the stream, the triggers and the export.
   * @param {number | null} model Null always uses the latest model.
   */
  async choose(model) {
    await this.ask("choose", { model });
    await this.refresh();
  }

  /** Read the models and triggers from the kernel again. */
  async refresh() {
    this.facts = (await this.ask("describe")) ?? this.facts;
    this.emit("facts");
  }
}
