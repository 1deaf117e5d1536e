// The dialog that makes or changes a taught character: its name, learner and behaviours.

import { button, download, fill, make, setText } from "../../controls/dom.js";
import { choice, field, textBox } from "../../controls/fields.js";
import { openForm, readChosenFile } from "../../controls/form-dialog.js";
import { countText } from "../../controls/formatting.js";
import { clipPicker } from "./clip-picker.js";

/** @import { TeachState } from "./teach-state.js" */

const LEARNERS = [
  ["factored", "factored: needs few ratings"],
  ["table", "table: a published method, needs more ratings"],
  ["sarsa", "sarsa: a published method that plans ahead"],
];
const BEHAVIOURS = [
  ["poses", "The workbench's poses"],
  ["clips", "The avatar's clips"],
];
const VOCABULARY_NOTE =
  "A vocabulary is an optional file that lists the situations and the poses. To make your own, download the current one and edit it.";
const MAX_VOCABULARY_MEGABYTES = 1;

/**
 * Open the dialog that makes a new character if `fresh` is true, or else changes the current one.
 * @param {HTMLElement} root
 * @param {TeachState} teachState
 * @param {boolean} fresh
 * @param {boolean} [withClips] Whether it opens with the avatar's clips as the behaviours.
 */
export function characterDialog(root, teachState, fresh, withClips = false) {
  const { character, remote } = teachState;
  const closed = new AbortController();
  const name = textBox("Name", fresh ? "" : character.name);
  name.autofocus = true;
  const learner = choice("Learner", LEARNERS, fresh ? "factored" : character.learner);
  const file = make("input", "", { type: "file", accept: ".toml", "aria-label": "Vocabulary" });
  const behaviours = behavioursField(teachState, fresh, withClips, file, closed.signal);
  const fetchVocabulary = async () =>
    download("vocabulary.toml", await teachState.ask("vocabulary"));
  const note = "Your ratings are kept, and the character learns from them again.";
  async function save() {
    const vocabulary = await readChosenFile(file, MAX_VOCABULARY_MEGABYTES);
    const clips = vocabulary ? null : await behaviours.change();
    const details = { name: name.value, learner: learner.value, fresh, clips };
    await remote.link.ask("save", details, vocabulary);
  }
  const fields = make(
    "div",
    "wb-teach-fields",
    field("Name", name),
    field("Learner", learner, "The method by which the character learns from your ratings"),
    field("Behaviours", behaviours.select),
  );
  const content = [
    fields,
    behaviours.room,
    make(
      "div",
      "wb-teach-fields",
      field("Your own vocabulary", file),
      make("small", "", VOCABULARY_NOTE),
      button("Download the situations and poses, to extend", "", fetchVocabulary, "wb-small"),
    ),
    !fresh && make("small", "", note),
  ];
  const title = fresh ? "New character" : "Change this character";
  const { form, finish } = openForm(root, title, "Save", save, ...content);
  form.classList.add("wb-wide-form", "wb-teach-form");
  form.closest("dialog")?.addEventListener("close", () => closed.abort());

  const remove = button("Delete this character…", "", askToConfirm, "wb-quiet");
  function askToConfirm() {
    setText(
      remove,
      `Delete the character and ${countText(remote.get("learned").count ?? 0, "rating")}, for good`,
    );
    remove.classList.add("wb-problem");
    // The second click of a double click confirms nothing.
    remove.onclick = ({ detail }) => detail > 1 || finish(remote.link.ask("remove"));
  }
  if (!fresh) form.append(remove);
}

/**
 * Build the choice between poses and clips, and the `room` in which the clips are picked.
 * @param {TeachState} teachState
 * @param {boolean} fresh
 * @param {boolean} withClips
 * @param {HTMLInputElement} file A vocabulary that is chosen here says what the behaviours are.
 * @param {AbortSignal} signal
 */
function behavioursField(teachState, fresh, withClips, file, signal) {
  const current = fresh ? [] : teachState.character.clips;
  const first = withClips || current.length ? "clips" : "poses";
  const [select, room] = [choice("Behaviours", BEHAVIOURS, first, show), make("div")];
  /** @type {ReturnType<typeof clipPicker> | undefined} */
  let picker;

  function show() {
    select.disabled = !!file.files?.length;
    room.hidden = select.disabled || select.value !== "clips";
    if (room.hidden || picker) return;
    teachState.clock.toggle(false);
    picker = clipPicker(teachState, current, signal);
    picker.then(
      ({ element }) => fill(room, element),
      ({ message }) => fill(room, make("p", "wb-note wb-warning", message)),
    );
  }
  /** Return the clips to save, which are none for poses, or null if nothing is to change. */
  async function change() {
    if (select.value === "poses") return current.length ? [] : null;
    // A character whose avatar has gone keeps its clips, and can still be renamed.
    const chosen = (await (current.length ? picker?.catch(() => null) : picker))?.chosen();
    if (chosen?.length === 0) throw new Error("Tick at least two clips.");
    return chosen ?? null;
  }
  file.onchange = show;
  show();
  return { select, room, change };
}
