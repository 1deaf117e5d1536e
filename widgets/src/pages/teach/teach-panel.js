// The Teach page's side panel: which character is taught, what it has learned, and its exports.

import {
  button,
  download,
  dropdown,
  fill,
  icon,
  make,
  setOptions,
  setPressed,
  setText,
} from "../../controls/dom.js";
import { choice, field, textBox } from "../../controls/fields.js";
import { openForm, readChosenFile } from "../../controls/form-dialog.js";
import { percent } from "../../controls/formatting.js";

/** @import { TeachState } from "./teach-state.js" */

const LEARNERS = [
  ["factored", "factored: needs few ratings"],
  ["table", "table: the paper's first method"],
  ["sarsa", "sarsa: the paper's second method"],
];
const MAX_VOCABULARY_MEGABYTES = 1;

/**
 * Build the panel at the left of the Teach page.
 * @param {HTMLElement} root
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
export function teachPanel(root, teachState, signal) {
  const { remote, session } = teachState;
  const picker = dropdown("Character", (name) => teachState.ask("open", { name }).then(show));
  picker.classList.add("wb-grow");
  const edit = button(icon("pencil"), "Change this character", () =>
    characterDialog(root, teachState, false),
  );
  const add = button(icon("plus"), "New character", () => characterDialog(root, teachState, true));
  const recordHint = "Add a minute of the character's performance to this project";
  const record = button("Save a minute as a recording", recordHint, async () => {
    const name = await teachState.ask("record");
    if (name) teachState.emit("status", `Saved “${name}”, which is on the Label page.`);
  });
  const policyHint = "Download the character's best action in each situation, for a game";
  const policy = button([icon("download"), "Policy as JSON"], policyHint, async () =>
    download("policy.json", await teachState.ask("policy")),
  );
  const clipsHint = "Download an animation clip of each behaviour, on a humanoid skeleton";
  const clips = button([icon("download"), "Clips as glTF"], clipsHint, async () =>
    download("character.glb", await teachState.ask("clips")),
  );
  const [words, covered] = [make("ul", "wb-learned"), make("small", "wb-covered")];

  function show() {
    const [{ name }, learned] = [teachState.character, remote.get("learned")];
    setOptions(picker, [...new Set([...remote.get("names"), name ?? []].flat())], name);
    for (const one of [edit, add, record]) one.disabled = session.overview.readOnly;
    if (!learned.words) return;
    const nothing = learned.count
      ? "Nothing stands out yet. Keep rating."
      : "Nothing yet. A few dozen ratings are enough to start.";
    const lines = learned.words.length ? learned.words : [nothing];
    fill(words, ...lines.map((text) => make("li", "", text)));
    const { behaviours, situations, map, table } = learned.covered;
    const tableShare =
      table === undefined ? "" : ` They have reached ${percent(table)} of the table.`;
    const count = `${learned.count} ${learned.count === 1 ? "rating covers" : "ratings cover"}`;
    const shares = `${percent(behaviours)} of the behaviours, ${percent(situations)} of the situations`;
    setText(covered, `${count} ${shares} and ${percent(map)} of the map.${tableShare}`);
  }
  remote.watch("character names learned", show, signal);
  return make(
    "section",
    "wb-stack wb-left-panel",
    { "aria-label": "Character" },
    make("div", "wb-row wb-tight", picker, edit, add),
    situationPanel(teachState, signal),
    make("h3", "", "What the character has learned"),
    covered,
    words,
    policy,
    clips,
    record,
  );
}

/**
 * Build the lists that hold parts of the situation fixed, so that it can be rated many times.
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
function situationPanel(teachState, signal) {
  const toggle = () => teachState.toggleHold();
  const hold = button("Hold", "Stay in this situation (H)", toggle, "wb-small");
  const lists = make("div", "wb-holds");
  const shown = teachState.displayName;
  function build() {
    const { names = [], choices = [] } = teachState.character.states ?? {};
    const selects = names.map((name, n) => {
      const options = [["", `${shown(name)}: any`], ...choices[n].map((one) => [one, shown(one)])];
      return choice(`Hold ${shown(name)}`, options, "", (one) => {
        const held = Object.entries({ ...teachState.held, [name]: one });
        teachState.hold(Object.fromEntries(held.filter(([, chosen]) => chosen)));
      });
    });
    fill(lists, ...selects);
  }
  function show() {
    const all = [...lists.querySelectorAll("select")];
    all.forEach(
      (list, n) => (list.value = teachState.held[teachState.character.states.names[n]] ?? ""),
    );
    for (const control of [...all, hold]) control.disabled = !teachState.canHold;
    setPressed(hold, Object.keys(teachState.held).length > 0);
  }
  teachState.remote.watch("character", build, signal);
  teachState.on("change", show, signal);
  const heading = make("h3", "wb-grow", "Work on one situation");
  return make("div", "wb-stack wb-tight", make("div", "wb-row", heading, hold), lists);
}

/**
 * Open the dialog that makes a new character if `fresh` is true, or else changes the current one.
 * @param {HTMLElement} root
 * @param {TeachState} teachState
 * @param {boolean} fresh
 */
function characterDialog(root, teachState, fresh) {
  const { character, remote } = teachState;
  const name = textBox("Name", fresh ? "" : character.name);
  name.autofocus = true;
  const learner = choice("Learner", LEARNERS, fresh ? "factored" : character.learner);
  const file = make("input", "", { type: "file", accept: ".toml", "aria-label": "Vocabulary" });
  const fetchVocabulary = async () =>
    download("vocabulary.toml", await teachState.ask("vocabulary"));
  const note = "The ratings are kept, and the learner is trained on them again.";
  async function save() {
    const vocabulary = await readChosenFile(file, MAX_VOCABULARY_MEGABYTES);
    await remote.link.ask("save", { name: name.value, learner: learner.value, fresh }, vocabulary);
  }
  const content = [
    field("Name", name),
    field("Learner", learner),
    field("Your own vocabulary", file),
    button("Download the situations and poses, to extend", "", fetchVocabulary, "wb-small"),
    !fresh && make("small", "", note),
  ];
  const title = fresh ? "New character" : "Change this character";
  const { form, finish } = openForm(root, title, "Save", save, ...content);
  form.classList.add("wb-wide-form");

  const remove = button("Delete this character…", "", askToConfirm, "wb-quiet");
  function askToConfirm() {
    setText(remove, `Delete the character and ${remote.get("learned").count} ratings, for good`);
    remove.classList.add("wb-problem");
    // The second click of a double click confirms nothing.
    remove.onclick = ({ detail }) => detail > 1 || finish(remote.link.ask("remove"));
  }
  if (!fresh) form.append(remove);
}
