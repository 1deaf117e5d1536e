// The model's current answer for the followed person, and the button that trains a new model.

import { button, dropdown, fill, make, setOptions, setText } from "../../controls/dom.js";
import { clockText, percent } from "../../controls/formatting.js";
import { setValueColours } from "../../controls/palette.js";
import { statusText, unusualChoices } from "../../views/train-panel.js";
import { levelText, maxLevel } from "./readings.js";

/** @import { StreamState } from "./stream-state.js" */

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
    const { title: model, values = [], problem } = remote.get("detecting");
    const [now, { names, firings }] = [streamState.readings?.now, streamState];
    setOptions(person, names, playback.person);
    person.hidden = names.length < 2;
    setText(title, model ? `${model} says` : "The model says");
    const hasValue = now && now.value >= 0;
    const placeholder =
      problem ?? (now ? "Not tracked" : session.model ? "Nothing yet" : "No model yet");
    setText(answer, hasValue ? values[now.value] : placeholder);
    answer.classList.toggle("wb-known", !!hasValue);
    setValueColours(answer, hasValue ? now.value : null);
    const allRules = now?.rules.map(({ rule }) => rule) ?? [];
    const rows = now && [
      meter(`Chance of ${values.at(-1)}`, now.probability, percent(now.probability)),
      meter("Over the last 5 s", now.average, percent(now.average)),
      ...now.rules.map(({ rule, level, on }) =>
        meter(
          rule.name,
          level / maxLevel(rule, allRules),
          on ? "on" : levelText(rule, allRules, level),
          on,
        ),
      ),
    ];
    fill(meters, ...(rows ?? []));
    if (newestFiring === firings[0]) return;
    newestFiring = firings[0];
    const lines = firings.map(({ actor, name, time }) =>
      make("div", "", `${clockText(time)} ${names.length > 1 ? `${actor}: ` : ""}${name}`),
    );
    fill(fired, lines.length > 0 && make("h3", "", "Fired"), ...lines);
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
