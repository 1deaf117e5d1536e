// The model's current answer for the followed person, and the button that trains a new model.

import { button, dropdown, fill, make, setOptions, setText } from "../../controls/dom.js";
import { clockText, levelAt, percent } from "../../controls/formatting.js";
import { setValueColours } from "../../controls/palette.js";
import { statusText, unusualChoices } from "../../views/train-panel.js";

/** @import { Readings } from "./readings.js" */
/** @import { StreamState } from "./stream-state.js" */

const EVENT_SHOWN_SECONDS = 1.5;

/**
 * Build the panel at the right of the Stream tab.
 * @param {StreamState} streamState
 */
export function modelReadout(streamState) {
  const { remote, session, playback, signal } = streamState;
  const person = dropdown("Person", (name) => streamState.follow(name));
  const [title, answer] = [make("h3", "wb-grow"), make("div", "wb-answer")];
  const meters = make("div", "wb-stack wb-tight");
  const fired = make("div", "wb-fired wb-stack wb-tight", { role: "log" });
  const trainHint = "Train on the labels so far, and switch to the new model (T)";
  const train = button("Train", trainHint, () => streamState.ask("train"));
  const status = make("p", "wb-status", { role: "status" });
  let newestFiring = /** @type {unknown} */ (null);

  function show() {
    const { model, problem } = remote.get("detecting");
    const { readings, names, firings, time } = streamState;
    setOptions(person, names, playback.person);
    person.hidden = names.length < 2;
    setText(title, model ? `${model.title} says` : "The model says");
    const value = readings ? shownValue(readings, time) : -1;
    const waiting = readings?.now && (readings.now.value < 0 ? "Not tracked" : "No event");
    const placeholder = problem ?? waiting ?? (session.model ? "Nothing yet" : "No model yet");
    setText(answer, readings?.model.values[value] ?? placeholder);
    answer.classList.toggle("wb-known", value >= 0);
    setValueColours(answer, value >= 0 ? value : null);
    fill(meters, ...(readings ? metersOf(readings) : []));
    if (newestFiring === firings[0]) return;
    newestFiring = firings[0];
    const lines = firings.map(({ actor, name, time }) =>
      make("div", "", `${clockText(time)} ${names.length > 1 ? `${actor}: ` : ""}${name}`),
    );
    fill(
      fired,
      lines.length > 0 && make("h3", "", model?.kind === "event" ? "Events and triggers" : "Fired"),
      ...lines,
    );
  }
  streamState.watch("change", show, signal);

  function showTraining() {
    const saving = remote.get("saving");
    const problem = saving.problem || session.trainingProblem;
    train.disabled = session.overview.readOnly;
    setText(status, problem || (saving.busy ? "Saving…" : statusText(session)));
    status.classList.toggle("wb-problem", !!problem);
    show();
  }
  session.watch("training model labels overview", showTraining, signal);
  remote.on("saving", showTraining, signal);
  const header = make("div", "wb-row", title, person);
  const parts = [
    header,
    answer,
    meters,
    fired,
    train,
    unusualChoices(streamState, session),
    status,
  ];
  return make("section", "wb-side-panel wb-stack", { "aria-label": "Now" }, ...parts);
}

/**
 * Return the index of the value to show, or -1 for none. An event stays long enough to be read.
 * @param {Readings} readings
 * @param {number} time
 */
function shownValue({ model, now, events }, time) {
  if (model.kind !== "event") return now?.value ?? -1;
  return events.findLast((one) => time - one.time < model.delay + EVENT_SHOWN_SECONDS)?.value ?? -1;
}

/**
 * Build a bar for the model's latest answer, and one for each rule.
 * @param {Readings} readings
 */
function metersOf(readings) {
  const { now, model } = readings;
  if (!now) return [];
  const { probability: share, average } = now;
  const chance = `Chance of ${model.kind === "event" ? "an event" : model.values.at(-1)}`;
  return [
    model.levels
      ? meter("Level", share, levelAt(share, model.levels))
      : meter(chance, share, percent(share)),
    model.kind === "state" && meter("Over the last 5 s", average, percent(average)),
    ...now.rules.map(({ rule, level, on }) =>
      meter(
        rule.name,
        level / readings.maxLevel(rule),
        on ? "on" : readings.levelText(rule, level),
        on,
      ),
    ),
  ];
}

/**
 * Build a labelled bar that is filled to `share`, from 0 to 1.
 * @param {string} name
 * @param {number} share
 * @param {string} text
 */
function meter(name, share, text, on = false) {
  const bar = make("div", "wb-bar");
  bar.style.setProperty("--share", `${100 * share}%`);
  const labels = [name, text].map((label) => make("span", "", label));
  return make("div", `wb-meter ${on ? "wb-on" : ""}`, ...labels, bar);
}
