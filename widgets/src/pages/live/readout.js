// What the model makes of the followed person now, and the button that retrains it.

import { button, dropdown, fill, make, offer, say } from "../../controls/dom.js";
import { clockText, percent } from "../../controls/formatting.js";
import { colourOf, inkOn } from "../../controls/palette.js";
import { statusText, unusualChoices } from "../../views/train-panel.js";
import { levelText, topOf } from "./readings.js";

/** @import { StreamState } from "./stream-state.js" */

/** @param {StreamState} incoming */
export function readout(incoming) {
  const { remote, session, playback, signal } = incoming;
  const person = dropdown("Person", (name) => incoming.follow(name));
  const [title, answer] = [make("h3", "wb-grow"), make("div", "wb-answer")];
  const [meters, fired] = [
    make("div", "wb-stack wb-tight"),
    make("div", "wb-fired wb-stack wb-tight", { role: "log" }),
  ];
  const train = button("Train", "Train on the labels so far. The new model takes over (T)", () =>
    incoming.ask("train"),
  );
  const status = make("p", "wb-status", { role: "status" });
  let latest = /** @type {unknown} */ (null);

  function show() {
    const { title: model, values = [], problem } = remote.get("detecting");
    const [now, { names, firings }] = [incoming.readings?.now, incoming];
    offer(person, names, playback.person);
    person.hidden = names.length < 2;
    say(title, model ? `${model} says` : "The model says");
    const known = now && now.value >= 0;
    const nothing =
      problem ?? (now ? "Not tracked" : session.model ? "Nothing yet" : "No model yet");
    say(answer, known ? values[now.value] : nothing);
    answer.classList.toggle("wb-known", !!known);
    answer.style.setProperty("--value", colourOf(known ? now.value : null));
    answer.style.setProperty("--on-value", inkOn(known ? now.value : null));
    const all = now?.rules.map(({ rule }) => rule) ?? [];
    const rows = now && [
      meter(`Chance of ${values.at(-1)}`, now.probability, percent(now.probability)),
      meter("Over the last 5 s", now.average, percent(now.average)),
      ...now.rules.map(({ rule, level, on }) =>
        meter(rule.name, level / topOf(rule, all), on ? "on" : levelText(rule, all, level), on),
      ),
    ];
    fill(meters, ...(rows ?? []));
    if (latest === firings[0]) return;
    latest = firings[0];
    const lines = firings.map(({ actor, name, time }) =>
      make("div", "", {}, `${clockText(time)} ${names.length > 1 ? `${actor}: ` : ""}${name}`),
    );
    fill(fired, lines.length > 0 && make("h3", "", {}, "Fired"), ...lines);
  }
  incoming.watch("change", show, signal);

  function showTraining() {
    const { training, labels, overview } = session;
    const saving = remote.get("saving");
    const problem = saving.problem || (training.attitude === labels.attitude && training.problem);
    train.disabled = overview.readOnly;
    say(status, problem || (saving.busy ? "Saving…" : statusText(session)));
    status.classList.toggle("wb-problem", !!problem);
    show();
  }
  session.watch("training model labels overview", showTraining, signal);
  remote.on("saving", showTraining, signal);
  const parts = [
    make("div", "wb-row", {}, title, person),
    answer,
    meters,
    fired,
    train,
    unusualChoices(incoming, session),
    status,
  ];
  return make("section", "wb-live-panel wb-stack", { "aria-label": "Now" }, ...parts);
}

/**
 * @param {string} name
 * @param {number} share
 * @param {string} text
 */
function meter(name, share, text, on = false) {
  const bar = make("div", "wb-bar");
  bar.style.setProperty("--share", `${100 * share}%`);
  return make(
    "div",
    `wb-meter ${on ? "wb-on" : ""}`,
    {},
    make("span", "", {}, name),
    make("span", "", {}, text),
    bar,
  );
}
