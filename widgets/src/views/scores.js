// The scores of the model on show, on people that it has not seen.

import { fill, make, setText } from "../controls/dom.js";
import { numberText, percent } from "../controls/formatting.js";
import { readPreference, savePreference } from "../state/preferences.js";
import { isOutdated, sessionOf } from "../state/session.js";
import { makeFrame } from "./frame.js";

/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

const DETAILS_OPEN = "detailed scores";
const F1_MEANING =
  "F1 combines how much the model finds with how often it is right. It runs from 0 to 1, and higher is better.";

/** The label and the tooltip of each row of scores. */
const ROWS = new Map([
  [
    "this model",
    [
      "This model",
      "Copies of this model were trained on some of the people, and scored on the others",
    ],
  ],
  ["last model", ["Last model", "The previous model, scored on the same labels"]],
  ["head-angle", ["Simple rule", "Uses only how far the head is turned from the character"]],
  ["majority", ["Most common", "Always guesses the most common value"]],
]);

/** @typedef {[label: string, tooltip: string, format: (score: number | null) => string]} ShownMeasure */
/** @type {ShownMeasure} */
export const RECALL = [
  "Events found",
  "Recall: the share of the marked events that the model finds",
  percent,
];
/** @type {ShownMeasure} */
export const PRECISION = [
  "Reports right",
  "Precision: the share of the model's detections that are right",
  percent,
];

/**
 * The rows of the scores of events: the measure, its label, its tooltip and its format.
 * @type {[string, ...ShownMeasure][]}
 */
const EVENT_ROWS = [
  ["recall", ...RECALL],
  ["precision", ...PRECISION],
  [
    "mean F1",
    "Mean F1",
    "F1 combines the two rows above. This is the average F1 of all the kinds of event",
    (x) => numberText(x, 2),
  ],
  [
    "false alarms a minute",
    "False alarms/min",
    "How many events the model wrongly detects in each minute that is marked as watched",
    (x) => numberText(x, 1),
  ],
  [
    "delay s",
    "Delay, s",
    "How many seconds after an event the model detects it",
    (x) => numberText(x, 1),
  ],
];

/** @typedef {NonNullable<import("../kernel/messages.js").ScoringStatus["measures"]>} Measures */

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
  const scores = scoreSummary(frame, session);
  frame.root.append(make("section", "wb-train-panel wb-stack", about, scores));
}

/**
 * Create the scores on held-out people: a few plain sentences, and a table that folds out.
 * @param {Frame} frame
 * @param {Session} session
 */
export function scoreSummary({ signal }, session) {
  const [lead, notes] = [make("p", "wb-score-lead"), make("p", "wb-soft wb-notes")];
  const [table, key] = [make("table"), make("p", "wb-soft wb-notes")];
  const details = make("details", "", make("summary", "wb-soft", "Detailed scores"), table, key);
  details.open = readPreference(DETAILS_OPEN, false);
  details.ontoggle = () => savePreference(DETAILS_OPEN, details.open);
  const heading = make("h3", "", "On people it has not seen");
  const element = make("div", "wb-stack wb-tight wb-scores", heading, lead, notes, details);
  function show() {
    const { scoring, values, kind } = session;
    const { rows, measures = [], words = "", standing = "", notes: remarks = [] } = scoring;
    element.setAttribute("aria-busy", String(scoring.busy));
    const measured = () => (kind === "event" ? eventRows(measures) : scaleRows(measures));
    fill(table, ...(measures.length ? measured() : rows ? scoreRows(rows, values) : []));
    details.hidden = lead.hidden = !rows;
    setText(lead, words);
    // The counts of changes include other attitudes, which leave this model current.
    const isOld = isOutdated(scoring.changes, session.changes) && !session.model?.current;
    const age = isOld ? ["These scores are from before the latest changes."] : [];
    setText(notes, whyNoScores(session) || [...age, standing, ...remarks].join(" "));
    const first = kind === "event" ? 1 : 0;
    const hasEach = rows && values.length > 2;
    const each = hasEach ? `F1 of ${eachValue(rows[0][1].slice(first), values.slice(first))}` : "";
    setText(key, kind === "scale" ? "" : `${F1_MEANING} ${each}`);
  }
  session.watch("scoring overview labels model changes", show, signal);
  return element;
}

/**
 * Return why there are no finished scores to show, or an empty string if there are some.
 * @param {Session} session
 */
function whyNoScores({ scoring: { busy, cancelled, problem, rows }, model }) {
  if (busy) return "Scoring…";
  if (cancelled) return "Scoring was cancelled.";
  // If the labels have changed since, the problem may no longer apply.
  if (problem) return model?.current ? problem : "Train again to get scores.";
  return rows ? "" : "Scores appear here after training.";
}

/**
 * Create the rows of a table with a column for this model's scores of events, and the last one's.
 * @param {Measures} measures
 */
function eventRows(measures) {
  const headings = measures.map(([name]) =>
    make("th", "", { title: ROWS.get(name)?.[1] }, name.split(" ")[0]),
  );
  const body = EVENT_ROWS.map(([measure, label, title, text]) => {
    const cells = measures.map(([, own], i) =>
      make("td", i ? "" : "wb-current", text(own[measure])),
    );
    return make("tr", "", { title }, make("th", "", label), ...cells);
  });
  return [make("tr", "wb-soft", make("th"), ...headings), ...body];
}

/**
 * Create the rows of a table of each model's error and correlation on a scale.
 * @param {Measures} measures
 */
function scaleRows(measures) {
  const error = make(
    "th",
    "",
    { title: "How far the model's level is from your label, on average" },
    "error",
  );
  const correlation = make("th", "", { title: "Correlation with the labels" }, "corr.");
  const body = measures.map(([name, own]) => {
    const [label, title] = ROWS.get(name) ?? [name, name];
    const cells = [own["mean error"], own.correlation].map((x) => make("td", "", numberText(x, 2)));
    return make(
      "tr",
      name === "this model" ? "wb-current" : "",
      { title },
      make("th", "", label),
      ...cells,
    );
  });
  return [make("tr", "wb-soft", make("th"), error, correlation), ...body];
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
