// The browser's side of the Live page's choice of model and its triggers.

import { PageState } from "../../state/page-state.js";

/** @import { ModelChoice } from "../../kernel/messages.js" */

/**
 * The browser's side of Python's `ModelState`: the attitude's models and triggers. It emits
 * "facts" each time that it has read them.
 * @extends {PageState<"ModelState", "facts">}
 */
export class ModelState extends PageState {
  /** @type {ModelChoice} */
  facts = { attitude: null, models: [], chosen: null, model: null, seen: null, rules: [] };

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
