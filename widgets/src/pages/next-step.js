// Works out which steps of making a detector are done, and what the user should do next.

import { keyOfValue } from "../controls/keys.js";
import { WATCHED } from "../timeline/events.js";

export const STEPS = /** @type {const} */ (["Import", "Label", "Train", "Check", "Export"]);

/** @typedef {(typeof STEPS)[number]} Step */
/** @typedef {"import" | "define" | "label" | "train" | "accept" | "export"} Action */
/**
 * @typedef {object} Progress How far the attitude on show has come.
 * @property {boolean} hasRecordings
 * @property {{name: string, kind: string, values: readonly string[]} | undefined} attitude
 * @property {Set<number>} labelled The indices of the values that have a label.
 * @property {"none" | "outdated" | "current"} model
 * @property {boolean} isChecked Whether the user has said that this model looks right.
 * @property {boolean} isExported Whether the user has exported or tried this model.
 */
/** @typedef {{step: Step | null, advice: string, action: Action}} NextStep `step` is null when all are done. */

/**
 * Return the step that the user has come to, a few sentences of advice, and what its button does.
 * @param {Progress} progress
 * @returns {NextStep}
 */
export function nextStep({ hasRecordings, attitude, labelled, model, isChecked, isExported }) {
  /** @type {(step: Step | null, action: Action, advice: string) => NextStep} */
  const next = (step, action, advice) => ({ step, action, advice });
  if (!hasRecordings)
    return next("Import", "import", "Import logs that record how your players moved.");
  if (!attitude) return next("Label", "define", "Choose what the detector should look for.");
  const missing = model === "none" && missingLabel(attitude, labelled);
  if (missing) return next("Label", "label", missing);
  if (model === "none")
    return next("Train", "train", "Label more examples if you can, and then train the model.");
  if (model === "outdated")
    return next("Train", "train", "The labels or recordings have changed. Train the model again.");
  if (isExported)
    return next(
      null,
      "define",
      "You have tried or exported this model. To improve it, label more people and train again.",
    );
  if (isChecked)
    return next("Export", "export", "Try the detector in an example game, or download it.");
  const check =
    "Play a recording, and compare the timeline's Model lane with what you see. Label any mistake.";
  return next("Check", "accept", check);
}

/**
 * Return how to make a label that a first model needs, or "" if none is missing.
 * @param {NonNullable<Progress["attitude"]>} attitude
 * @param {Set<number>} labelled
 */
function missingLabel({ kind, values }, labelled) {
  if (kind === "event") {
    if (!labelled.has(WATCHED))
      return "Press V, then Space to play. The model learns that what you play has no gestures except those you mark.";
    const value = values.findIndex((_, index) => !labelled.has(index));
    // A user who leaves out a gesture on purpose can still press Train.
    return value < 0
      ? ""
      : `Play the recording, and ${howToChoose(value, kind)} in the middle of each “${values[value]}”.`;
  }
  // A model that has seen only the ends of a scale hardly ever answers in between.
  const last = values.length - 1;
  const needed = new Set(kind === "scale" ? [last, 0, Math.floor(last / 2)] : [last, 0]);
  const value = [...needed].find((index) => !labelled.has(index));
  if (value === undefined || labelled.size >= needed.size) return "";
  const [name, act] = [`“${values[value]}”`, howToChoose(value, kind)];
  const wanted = kind === "scale" ? `that you would rate as ${name}` : `of ${name}`;
  return `Find a few seconds ${wanted}. Drag across them on the timeline, and ${act}.`;
}

/**
 * @param {number} value
 * @param {string} kind
 */
function howToChoose(value, kind) {
  const key = keyOfValue(value, kind);
  return key ? `press ${key}` : "click the value’s button";
}
