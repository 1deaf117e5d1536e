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
import { choice } from "../../controls/fields.js";
import { percent } from "../../controls/formatting.js";
import { characterDialog } from "./character-dialog.js";

/** @import { TeachState } from "./teach-state.js" */

const PURPOSE =
  "Teach a character how to behave in a conversation. It tries out actions, and learns from your ratings. You need not rate every action.";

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
  const ownHint = "Make a character whose behaviours are the avatar's own animation clips";
  const teachClips = () => characterDialog(root, teachState, true, true);
  const useClips = button("Teach with the avatar's clips…", ownHint, teachClips);
  const recordHint = "Add a minute of the character's performance to this project";
  const record = button("Save a minute as a recording", recordHint, async () => {
    const name = await teachState.ask("record");
    if (name) teachState.emit("status", `Saved “${name}”. You can open it on the Label page.`);
  });
  const policyHint = "Download the character's best action in each situation, for a game";
  const policy = button([icon("download"), "Policy as JSON"], policyHint, async () =>
    download("policy.json", await teachState.ask("policy")),
  );
  const clipsHint = "Download the character's 3D model, with an animation clip of each behaviour";
  const clips = button([icon("download"), "Clips as glTF"], clipsHint, async () =>
    download("character.glb", await teachState.ask("clips")),
  );
  const [words, covered] = [make("ul", "wb-learned"), make("small", "wb-covered")];

  function show() {
    const [{ name }, learned] = [teachState.character, remote.get("learned")];
    setOptions(picker, [...new Set([...remote.get("names"), name ?? []].flat())], name);
    picker.title = name ?? "";
    for (const one of [edit, add, useClips, record]) one.disabled = session.overview.readOnly;
    const hasClips = (remote.get("avatar").clips ?? []).length > 1;
    useClips.hidden = !hasClips || teachState.character.clips?.length > 0;
    if (!learned.words) return;
    const nothing = learned.count
      ? "The character has no clear preference yet. Keep rating."
      : "The character has learned nothing yet. A few dozen ratings are enough to start.";
    const lines = learned.words.length ? learned.words : [nothing];
    fill(words, ...lines.map((text) => make("li", "", text)));
    const { behaviours, situations, map, table } = learned.covered;
    const tableShare =
      table === undefined
        ? ""
        : ` Your ratings have changed ${percent(table)} of the numbers that the character can learn.`;
    const count = `${learned.count} ${learned.count === 1 ? "rating covers" : "ratings cover"}`;
    const shares = `${percent(behaviours)} of the behaviours, ${percent(situations)} of the situations`;
    setText(covered, `${count} ${shares} and ${percent(map)} of the dots on the map.${tableShare}`);
  }
  remote.watch("character names learned avatar", show, signal);
  return make(
    "section",
    "wb-stack wb-left-panel",
    { "aria-label": "Character" },
    make("small", "", PURPOSE),
    make("div", "wb-row wb-tight", picker, edit, add),
    useClips,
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
