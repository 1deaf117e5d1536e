// The Train panel: the Train button, the recipe, the progress and the scores.

import { button, fill, icon, make, setText } from "../controls/dom.js";
import { tickBox } from "../controls/fields.js";
import { lengthText, numberText } from "../controls/formatting.js";
import { isOutdated, sessionOf } from "../state/session.js";
import { makeFrame } from "./frame.js";
import { recipePicker } from "./recipe-picker.js";
import { learningCurves } from "./training-curves.js";

/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

/** The label and the tooltip of each row of scores. */
const ROWS = new Map([
  ["this model", ["This model", "Trained in the same way as the latest model"]],
  ["last model", ["Last model", "The model before it, scored on the same labels"]],
  ["head-angle", ["Simple rule", "Uses only how far the head is turned from the character"]],
  ["majority", ["Most common", "Always guesses the most common value"]],
]);

/**
 * Render the `TrainPanel` widget.
 * @param {View<"TrainPanel">} view
 */
export async function render(view) {
  const session = await sessionOf(view.model);
  const frame = makeFrame(view, session.playback, session, "wb-alone wb-narrow");
  frame.root.append(trainPanel(frame, session));
}

/**
 * Create the Train panel.
 * @param {Frame} frame
 * @param {Session} session
 */
export function trainPanel(frame, session) {
  const { signal } = frame;
  const start = () => session.train();
  const train = button("Train", "Train on the labels (T)", start, "wb-primary wb-grow wb-train");
  const cancel = button("Cancel", "Cancel", () => session.request("cancel"), "wb-quiet wb-small");
  const auto = tickBox("Auto", session.auto, (on) => (session.auto = on));
  auto.title = "Train again after each edit";
  const progress = make("progress", "wb-grow", { max: 1, "aria-label": "Training" });
  const status = make("p", "wb-status", { role: "status" });

  function show() {
    const { training, scoring, link, overview, trainingProblem: problem } = session;
    train.disabled = link.state !== "up" || overview.readOnly;
    auto.input.disabled = train.disabled;
    auto.input.checked = session.auto;
    progress.value = training.busy ? (training.fraction ?? 0) : 0;
    cancel.disabled = !training.busy && !scoring.busy;
    setText(status, problem || statusText(session));
    status.classList.toggle("wb-problem", !!problem);
  }
  session.watch("training scoring model labels overview auto blind choice", show, signal);
  session.link.on("state", show, signal);

  return make(
    "section",
    "wb-train-panel wb-stack",
    { "aria-label": "Train" },
    make("div", "wb-row", train, auto),
    unusualChoices(frame, session),
    recipePicker(frame, session),
    make("div", "wb-row", progress, cancel),
    status,
    learningCurves(frame, session),
    scores(frame, session),
  );
}

/**
 * Create the list of training choices that differ from the defaults, each with a button to clear
 * it.
 * @param {{signal: AbortSignal}} place
 * @param {Session} session
 */
export function unusualChoices({ signal }, session) {
  const list = make("ul", "wb-unusual", { "aria-label": "Unusual training choices" });
  /** @param {string} text */
  function item(text) {
    const clear = () => session.request("clear choice", { text });
    const cross = button(icon("close"), `Clear “${text}”`, clear, "wb-quiet");
    const label = make("span", "wb-grow", text);
    return make("li", "wb-row", label, !session.overview.readOnly && cross);
  }
  function show() {
    fill(list, ...session.unusual.map(item));
    list.hidden = !session.unusual.length;
  }
  session.watch("unusual", show, signal);
  return list;
}

/**
 * Create a note for another page that trains, saying that the Train panel's choices do not apply
 * there.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function choicesNotUsed(session, signal) {
  const note = make("small", "wb-remark");
  function show() {
    setText(note, `Train’s own choices do not apply here: ${session.unusual.join("; ")}.`);
    note.hidden = !session.unusual.length;
  }
  session.watch("unusual", show, signal);
  return note;
}

/**
 * Return the sentences that describe the training under way, or else the current model.
 * @param {Session} session
 */
export function statusText({ training, model, labels, overview, blind, choice }) {
  if (blind) return "The model is hidden while you label blind.";
  if (training.busy) return `${training.task}…`;
  if (training.cancelled && training.attitude === labels.attitude) {
    return model ? "Cancelled. The model is as it was." : "Cancelled.";
  }
  if (!model && overview.readOnly) return "No model has been trained.";
  if (!model) return "No model yet. Label a few seconds of each value, then press Train.";
  const [one, many] = model.groups ? ["group", "groups"] : ["person", "people"];
  const people = `${model.people} ${model.people === 1 ? one : many}`;
  const name = model.recipe === "quick" ? model.title : `${model.title}, ${model.recipe}`;
  if (!model.people) return `The model (${name}) has the weights that were set for it.`;
  const learned = `The model (${name}) learned from ${lengthText(model.labelledSeconds)} of ${people}.`;
  const who =
    model.annotator === "majority" ? "the majority" : model.annotator && `only ${model.annotator}`;
  const whose = who || choice.annotator ? [`It used ${who ?? "everyone"}'s labels.`] : [];
  const stale = model.current ? [] : ["The labels or recordings have changed since."];
  return [learned, ...whose, ...model.notes, ...stale].join(" ");
}

/**
 * Create the table of F1 scores on held-out people, with the notes beneath it.
 * @param {Frame} frame
 * @param {Session} session
 */
function scores({ signal }, session) {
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
