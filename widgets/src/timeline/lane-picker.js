// The dialog that lists the signals and features by group, to search them and show them as lanes.

import { openDialog } from "../controls/dialog.js";
import { button, fill, make, setText } from "../controls/dom.js";
import { tickBox } from "../controls/fields.js";

/** @import { LaneGroup } from "../kernel/messages.js" */
/** @import { Playback } from "../playback/playback.js" */

/** A search that finds up to this many lanes shows them all unfolded. */
const MOST_UNFOLDED = 60;

/**
 * Return the groups with only the lanes whose title, or whose group's, has every word of `search`.
 * @param {LaneGroup[]} groups
 * @param {string} search
 */
export function matchingLanes(groups, search) {
  const words = search.toLowerCase().split(/\s+/);
  const matches = (/** @type {string} */ text) =>
    words.every((w) => text.toLowerCase().includes(w));
  return groups
    .map(({ title, lanes }) => ({
      title,
      lanes: lanes.filter(([, own]) => matches(`${title} ${own}`)),
    }))
    .filter(({ lanes }) => lanes.length);
}

/**
 * Create the button that opens the dialog.
 * @param {HTMLElement} root
 * @param {Playback} playback
 */
export function lanePickerButton(root, playback) {
  const hint = "Show a measurement, such as the distance to the character, on the timeline";
  return button("Show a feature…", hint, () => openLanePicker(root, playback), "wb-quiet");
}

/**
 * @param {HTMLElement} root
 * @param {Playback} playback
 */
async function openLanePicker(root, { remote }) {
  const properties = { type: "search", placeholder: "Find", "aria-label": "Find a feature" };
  const search = make("input", "wb-input", properties);
  const problem = make("p", "wb-problem", { role: "alert" });
  const list = make("div", "wb-lane-groups");
  openDialog(root, "Signals and features", make("div", "wb-form wb-stack", search, problem, list));
  search.focus();
  /** @param {Error} error */
  const failed = ({ message }) => setText(problem, message);
  const groups = (await remote.link.ask("offered lanes").catch(failed)) ?? [];
  const isShown = (/** @type {string} */ name) =>
    remote.get("lanes").shown.some((lane) => lane.name === name);

  /** @param {LaneGroup["lanes"][number]} lane */
  function laneBox([name, title]) {
    const box = tickBox(title, isShown(name), (on) => {
      setText(problem, "");
      const request = on
        ? remote.link.ask("add lane", { signal: name })
        : remote.link.ask("remove lane", { name });
      request.catch((error) => (failed(error), (box.input.checked = !on)));
    });
    return box;
  }

  function show() {
    const found = matchingLanes(groups, search.value);
    const isShort = found.flatMap(({ lanes }) => lanes).length <= MOST_UNFOLDED;
    const sections = found.map(({ title, lanes }) => {
      const open =
        (isShort && !!search.value) ||
        ["signals", "zones"].includes(title) ||
        lanes.some(([name]) => isShown(name));
      const summary = make("summary", "", title, make("small", "", String(lanes.length)));
      return make("details", "", { open }, summary, ...lanes.map(laneBox));
    });
    const none = "Nothing has that name. Try another word, such as “head” or “activity”.";
    fill(list, ...sections, !found.length && make("p", "wb-soft", none));
  }
  search.oninput = show;
  show();
}
