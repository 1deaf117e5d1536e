// The browser's side of the Compare page's state.

import { Remote } from "../../kernel/remote.js";
import { linked, onePerModel } from "../../kernel/widget-models.js";

/** @import { WidgetModel } from "../../kernel/contract.js" */

/**
 * The browser's side of Python's `CompareState`.
 * @extends {Remote<"CompareState">}
 */
export class CompareState extends Remote {
  /** The last comparison, or null if there has been none. */
  get results() {
    const results = this.get("results");
    return results.rows ? results : null;
  }
}

const stateForWidget = onePerModel((widget) => new CompareState(widget));

/**
 * Return the `CompareState` that a view links to.
 * @param {WidgetModel<"Compare">} view
 */
export async function compareStateOf(view) {
  return stateForWidget(await linked(view, "_compare_state"));
}
