// The browser's side of the Live page's choice of model, its triggers and its export.

import { Emitter } from "../../kernel/emitter.js";

/** @import { Ask } from "../../kernel/contract.js" */
/** @import { ModelChoice } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */

/**
 * The browser's side of Python's `ExportState`: the attitude's models and triggers. It emits
 * "facts" each time that it has read them.
 * @extends {Emitter<"facts">}
 */
export class ExportState extends Emitter {
  /** @type {ModelChoice} */
  facts = { attitude: null, models: [], chosen: null, model: null, seen: null, rules: [] };

  /**
   * @param {Remote<"ExportState">} remote
   * @param {Session} session
   */
  constructor(remote, session) {
    super();
    this.remote = remote;
    this.session = session;
  }

  /**
   * Send a request. If it fails, show the error and return undefined.
   * @type {Ask<"ExportState", undefined>}
   */
  ask = (action, ...rest) => this.session.attempt(this.remote.link, action, ...rest);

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
