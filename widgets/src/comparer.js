import { linked, onePerModel } from "./models.js";
import { Remote } from "./remote.js";

/** @import { Changes } from "./session.js" */
/** @typedef {{busy: boolean, task?: string, fraction?: number, problem?: string, cancelled?: boolean}} Errand */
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

/** The browser's side of Python's `Comparer`. */
export class Comparer extends Remote {
  /**
   * @param {"running" | "rescoring"} name
   * @returns {Errand}
   */
  errand(name) {
    return this.get(name);
  }

  /** @returns {Results | null} */
  get results() {
    const results = this.get("results");
    return results.rows ? results : null;
  }

  /** @returns {{attitude?: string, changes?: Changes, rows?: [id: number, f1: (number | null)[], note: string][]}} */
  get scores() {
    return this.get("scores");
  }
}

/**
 * Whether scores worked out `then` no longer describe the project.
 * @param {Changes | undefined} then
 * @param {Changes} now
 */
export function isOutdated(then, now) {
  if (!then) return true;
  return (
    now.labels > then.labels || now.recordings > then.recordings || now.attitudes > then.attitudes
  );
}

const comparerFor = onePerModel((widget) => new Comparer(widget));

/** @param {any} view A view's model. */
export async function comparerOf(view) {
  return comparerFor(await linked(view, "_comparer"));
}
