// The browser's side of the Compare page's state.

import { Remote } from "../../kernel/remote.js";
import { linked, onePerModel } from "../../kernel/widget-models.js";

/** @import { Changes } from "../../state/session.js" */
/** @typedef {{busy: boolean, task?: string, fraction?: number, problem?: string, cancelled?: boolean}} BackgroundTask */
/** @typedef {{columns: string[], rows: any[][]}} Records */
/** @typedef {{call: string, claim: string, grounds: string}} Verdict */
/**
 * @typedef {object} Results
 * @property {string} attitude
 * @property {string} title
 * @property {string[]} values
 * @property {string[]} classes The values and Mix, as a confusion matrix has them.
 * @property {number} rate
 * @property {boolean} sharesPeople
 * @property {string[]} notes
 * @property {Verdict[]} verdicts
 * @property {number} labelFlicker
 * @property {Record<string, any>[]} rows Python's `Entry.summary()`, with `name` and `saved`.
 * @property {Record<string, string[]>} groups The stages and the batches.
 * @property {(Records & {title: string})[]} statistics
 * @property {(Records & {name: string, key: string})[]} weights
 * @property {string} statisticsNote
 * @property {Changes} changes
 * @property {number} seconds How long it took.
 */

/** The browser's side of Python's `CompareState`. */
export class CompareState extends Remote {
  /**
   * The last comparison, or null if there has been none.
   * @returns {Results | null}
   */
  get results() {
    const results = this.get("results");
    return results.rows ? results : null;
  }

  /**
   * Each saved model's F1 scores on the current labels, and the state of the project then.
   * @returns {{attitude?: string, changes?: Changes, rows?: [id: number, f1: (number | null)[], note: string][]}}
   */
  get scores() {
    return this.get("scores");
  }
}

const stateForWidget = onePerModel((widget) => new CompareState(widget));

/**
 * Return the `CompareState` that a view links to.
 * @param {any} view A view's model.
 */
export async function compareStateOf(view) {
  return stateForWidget(await linked(view, "_compare_state"));
}
