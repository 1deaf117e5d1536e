// The Train panel: the Train button, the recipe, the progress and the scores.

import { button, fill, icon, make, setText } from "../controls/dom.js";
import { tickBox } from "../controls/fields.js";
import { lengthText } from "../controls/formatting.js";
import { exportButton } from "../export/export-dialog.js";
import { sessionOf } from "../state/session.js";
import { correctionEffect } from "./correction-effect.js";
import { makeFrame } from "./frame.js";
import { inputPicker } from "./input-picker.js";
import { recipePicker } from "./recipe-picker.js";
import { scoreSummary } from "./scores.js";
import { learningCurves } from "./training-curves.js";

/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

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
  const exporting = exportButton(frame, session);
  exporting.classList.add("wb-small");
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
    inputPicker(frame, session),
    make("div", "wb-row", progress, cancel, exporting),
    status,
    scoreSummary(frame, session),
    correctionEffect(frame, session),
    learningCurves(frame, session),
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
    const clear = () => session.attempt(session.trainLink, "clear choice", { text });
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
    setText(
      note,
      `These choices from the Label page’s Train panel are not used here: ${session.unusual.join("; ")}.`,
    );
    note.hidden = !session.unusual.length;
  }
  session.watch("unusual", show, signal);
  return note;
}

/**
 * Return the sentences that describe the training under way, or else the current model.
 * @param {Session} session
 */
export function statusText({ training, model, labels, overview, blind, choice, kind }) {
  if (blind) return "The model is hidden while you label blind.";
  if (training.busy) return `${training.task}…`;
  if (training.cancelled && training.attitude === labels.attitude) {
    return model ? "Cancelled. The model has not changed." : "Cancelled.";
  }
  if (!model && overview.readOnly) return "No model has been trained.";
  if (!model && kind === "event")
    return "No model yet. Mark each gesture a few times, then press Train. Five examples are often enough.";
  if (!model) return "No model yet. Label a few seconds of each value, then press Train.";
  const [one, many] = model.groups ? ["group", "groups"] : ["person", "people"];
  const people = `${model.people} ${model.people === 1 ? one : many}`;
  const name = ["quick", "quick-events"].includes(model.recipe)
    ? model.title
    : `${model.title}, ${model.recipe}`;
  if (!model.people)
    return `The model (${name}) was not trained. Its weights were set on the Crowd page.`;
  const learned = `${model.isEarlier ? "You are looking at an earlier model. " : ""}The model (${name}) learned from ${lengthText(model.labelledSeconds)} of labels on ${people}.`;
  const who =
    model.annotator === "majority" ? "the majority" : model.annotator && `only ${model.annotator}`;
  const whose = who || choice.annotator ? [`It used ${who ?? "everyone"}'s labels.`] : [];
  const changes = model.zoneChanges?.length
    ? [...model.zoneChanges, "Train again to use the zones as they are now."]
    : ["The labels or recordings have changed since it was trained."];
  const stale = model.current ? [] : changes;
  return [
    learned,
    `It uses the feature set “${model.features}”.`,
    ...whose,
    ...model.notes,
    ...stale,
  ].join(" ");
}
