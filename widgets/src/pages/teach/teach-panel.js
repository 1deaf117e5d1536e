// Beside the stage: who is being taught, what is held, what she has learned, and her exports.

import { openDialog } from "../../controls/dialog.js";
import {
  button,
  download,
  dropdown,
  fill,
  icon,
  make,
  offer,
  press,
  say,
} from "../../controls/dom.js";
import { choice, field, textBox } from "../../controls/fields.js";
import { percent } from "../../controls/formatting.js";

/** @import { TeachState } from "./teach-state.js" */

const LEARNERS = [
  ["factored", "factored: needs few ratings"],
  ["table", "table: the paper's first"],
  ["sarsa", "sarsa: the paper's second"],
];
const MOST_BYTES = 1e6;

/**
 * @param {HTMLElement} root
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
export function teachPanel(root, teaching, signal) {
  const { remote, session } = teaching;
  const picker = dropdown("Character", (name) => teaching.ask("open", { name }).then(show));
  picker.classList.add("wb-grow");
  const writing = [
    button(icon("pencil"), "Change this character", () => characterDialog(root, teaching, false)),
    button(icon("plus"), "New character", () => characterDialog(root, teaching, true)),
    button("Save a minute as a recording", "Add her performance to this project", async () => {
      const name = await teaching.ask("record");
      if (name) teaching.emit("told", `Saved “${name}”, which is on the Label page.`);
    }),
  ];
  const policy = button(
    [icon("download"), "Policy as JSON"],
    "Her best actions, for a game",
    async () => {
      const bytes = await teaching.ask("policy");
      if (bytes) download("policy.json", bytes);
    },
  );
  const [words, covered] = [make("ul", "wb-learned"), make("small", "wb-covered")];

  function show() {
    const [{ name }, learned] = [teaching.pupil, remote.get("learned")];
    offer(picker, [...new Set([...remote.get("names"), name ?? []].flat())], name);
    for (const one of writing) one.disabled = session.overview.readOnly;
    if (!learned.words) return;
    const nothing = learned.count
      ? "Nothing stands out yet. Keep rating."
      : "Nothing yet. A few dozen ratings go a long way.";
    fill(
      words,
      ...(learned.words.length ? learned.words : [nothing]).map((/** @type {string} */ text) =>
        make("li", "", {}, text),
      ),
    );
    const { behaviours, situations, map, table } = learned.covered;
    const spread = table === undefined ? "" : ` They have reached ${percent(table)} of her table.`;
    say(
      covered,
      `${learned.count} ${learned.count === 1 ? "rating covers" : "ratings cover"} ${percent(behaviours)} of her behaviours, ${percent(situations)} of the situations and ${percent(map)} of the map.${spread}`,
    );
  }
  remote.watch("pupil names learned", show, signal);
  return make(
    "section",
    "wb-stack wb-teach-panel",
    { "aria-label": "Character" },
    make("div", "wb-row wb-tight", {}, picker, writing[0], writing[1]),
    situationPanel(teaching, signal),
    make("h3", "", {}, "What she has learned"),
    covered,
    words,
    policy,
    writing[2],
  );
}

/**
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
function situationPanel(teaching, signal) {
  const hold = button(
    "Hold",
    "Stay in this situation (H)",
    () => teaching.toggleHold(),
    "wb-small",
  );
  const lists = make("div", "wb-holds");
  function build() {
    const { names = [], choices = [] } = teaching.pupil.states ?? {};
    const each = names.map((name, n) =>
      choice(
        `Hold ${name}`,
        [["", `${name}: any`], ...choices[n].map((one) => [one])],
        "",
        (one) => {
          const held = Object.entries({ ...teaching.held, [name]: one });
          teaching.hold(Object.fromEntries(held.filter(([, chosen]) => chosen)));
        },
      ),
    );
    fill(lists, ...each);
  }
  function show() {
    const all = [...lists.querySelectorAll("select")];
    all.forEach((list, n) => (list.value = teaching.held[teaching.pupil.states.names[n]] ?? ""));
    for (const control of [...all, hold]) control.disabled = !teaching.canHold;
    press(hold, Object.keys(teaching.held).length > 0);
  }
  teaching.remote.watch("pupil", build, signal);
  teaching.on("change", show, signal);
  return make(
    "div",
    "wb-stack wb-tight",
    {},
    make("div", "wb-row", {}, make("h3", "wb-grow", {}, "Work on one situation"), hold),
    lists,
  );
}

/**
 * @param {HTMLElement} root
 * @param {TeachState} teaching
 * @param {boolean} fresh
 */
function characterDialog(root, teaching, fresh) {
  const { pupil, remote } = teaching;
  const name = Object.assign(
    textBox("Name", fresh ? "" : pupil.name, () => {}),
    { autofocus: true },
  );
  const learner = choice("Learner", LEARNERS, fresh ? "factored" : pupil.learner, () => {});
  const file = make("input", "", { type: "file", accept: ".toml", "aria-label": "Vocabulary" });
  const problem = make("p", "wb-problem", { role: "alert" });
  /** @type {(action: string, details?: object, data?: ArrayBuffer) => void} */
  const finish = (...request) =>
    void remote.link.ask(...request).then(
      () => dialog.close(),
      ({ message }) => say(problem, message),
    );
  const present = button(
    "Download her situations and poses, to extend",
    "",
    async () => download("vocabulary.toml", await teaching.ask("vocabulary")),
    "wb-small",
  );
  const remove = button(
    "Delete her…",
    "",
    () => {
      say(remove, `Delete her and ${remote.get("learned").count} ratings, for good`);
      remove.classList.add("wb-problem");
      // The second click of a double click confirms nothing.
      remove.onclick = ({ detail }) => detail > 1 || finish("remove");
    },
    "wb-quiet",
  );
  const form = make(
    "form",
    "wb-form wb-stack wb-character",
    {},
    field("Name", name),
    field("Learner", learner),
    field("Your own vocabulary", file),
    present,
    !fresh &&
      make("small", "", {}, "Her ratings are kept, and the learner is fitted to them afresh."),
    problem,
    make("button", "wb-button wb-primary", {}, "Save"),
    !fresh && remove,
  );
  const dialog = openDialog(root, fresh ? "New character" : "Change this character", form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [chosen] = file.files ?? [];
    if (chosen?.size > MOST_BYTES) return say(problem, `${chosen.name} is over the limit of 1 MB.`);
    finish(
      "save",
      { name: name.value, learner: learner.value, fresh },
      await chosen?.arrayBuffer(),
    );
  };
}
