// The scores of the model on show, on people that it has not seen.

import { fill, make, setText } from "../controls/dom.js";
import { numberText } from "../controls/formatting.js";
import { isOutdated, sessionOf } from "../state/session.js";
import { makeFrame } from "./frame.js";

/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

/** The label and the tooltip of each row of scores. */
const ROWS = new Map([
  ["this model", ["This model", "Trained in the same way as the model on show"]],
  ["last model", ["Last model", "The model before it, scored on the same labels"]],
  ["head-angle", ["Simple rule", "Uses only how far the head is turned from the character"]],
  ["majority", ["Most common", "Always guesses the most common value"]],
]);

/**
 * Render the `Scores` widget.
 * @param {View<"Scores">} view
 */
export async function render(view) {
  const session = await sessionOf(view.model);
  const frame = makeFrame(view, session.playback, session, "wb-alone wb-narrow");
  const about = make("p", "wb-soft");
  function show() {
    const { model, labels } = session;
    setText(about, model ? `${model.title} (${model.recipe}), for ${labels.attitude}` : "");
  }
  session.watch("model labels", show, frame.signal);
  frame.root.append(make("section", "wb-train-panel wb-stack", about, scoreTable(frame, session)));
}

/**
 * Create the table of F1 scores on held-out people, with the notes beneath it.
 * @param {Frame} frame
 * @param {Session} session
 */
export function scoreTable({ signal }, session) {
  const [table, notes] = [make("table", "wb-scores"), make("p", "wb-soft wb-notes")];
  function show() {
    const { rows, busy, problem, cancelled, notes: remarks = [] } = session.scoring;
    table.setAttribute("aria-busy", String(busy));
    fill(table, ...(rows ? scoreRows(rows, session.values) : []));
    const meaning = rows
      ? "F1 runs from 0 to 1, and higher is better."
      : "Scores come after training.";
    // If the labels have changed since, the problem may no longer apply.
    const advice = problem && (session.model?.current ? problem : "Train again to get scores.");
    const state = (busy && "Scoring…") || (cancelled && "Scoring was cancelled.") || advice;
    const each = rows && session.values.length > 2 ? [eachValue(rows[0][1], session.values)] : [];
    const old = rows && isOutdated(session.scoring.changes, session.changes);
    const age = old ? ["These scores are from before the latest changes."] : [];
    setText(notes, state || [...age, ...each, meaning, ...remarks].join(" "));
  }
  session.watch("scoring overview labels model changes", show, signal);
  const heading = make("h3", "", "On people it has not seen");
  return make("div", "wb-stack wb-tight", heading, table, notes);
}

/**
 * Return a sentence that gives the F1 score of each value.
 * @param {(number | null)[]} f1 Null for a value that has no labels.
 * @param {string[]} values
 */
function eachValue(f1, values) {
  return `${values.map((name, i) => `${name}: ${f1[i]?.toFixed(2) ?? "no labels"}`).join(", ")}.`;
}

/**
 * Create the rows of the score table. Two values get a column each. More values share one column,
 * which holds the mean over those that have labels.
 * @param {NonNullable<import("../kernel/messages.js").ScoringStatus["rows"]>} rows
 * @param {string[]} values
 */
function scoreRows(rows, values) {
  const each = values.length === 2;
  const headings = (each ? values : ["mean"]).map((name) =>
    make("th", "", { title: `F1 of ${name}` }, name),
  );
  const body = rows.map(([name, f1]) => {
    const [usualLabel, meaning] = ROWS.get(name) ?? [name, name];
    // The most common value can differ from fold to fold, and then there is no one value to name.
    const guessed = name === "majority" ? values.filter((_, index) => f1[index]) : [];
    const label = guessed.length === 1 ? `Always “${guessed[0]}”` : usualLabel;
    const known = f1.filter((score) => score !== null);
    const shown = each ? f1 : [known.reduce((a, b) => a + b, 0) / (known.length || 1)];
    const title = `${meaning}\n${eachValue(f1, values)}`;
    const bar = make("div", "wb-bar");
    bar.style.setProperty("--share", `${100 * (shown.at(-1) ?? 0)}%`);
    const cells = shown.map((score) => make("td", "", numberText(score, 2)));
    const classes = name === "this model" ? "wb-current" : "";
    return make("tr", classes, { title }, make("th", "", label, bar), ...cells);
  });
  return [make("tr", "wb-soft", make("th", "", "F1"), ...headings), ...body];
}
