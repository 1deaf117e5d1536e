// The help dialog, which lists the keyboard shortcuts and mouse gestures.

import { openDialog } from "./dialog.js";
import { make } from "./dom.js";
import { KEYS } from "./keys.js";

/** @type {[gesture: string, meaning: string][]} */
const MOUSE = [
  ["Drag the ruler", "Move the playhead"],
  ["Drag a lane", "Select a stretch"],
  ["Click a label", "Select its stretch"],
  ["Drag an edge", "Make a label longer or shorter"],
  ["Drag an event", "Move the event"],
  ["Wheel", "Zoom. Hold Shift to scroll sideways"],
];

/**
 * Open the help dialog for a table of keys. The default table also gets the timeline's mouse
 * gestures.
 * @param {HTMLElement} root
 * @param {import("./keys.js").KeyTable} [table]
 */
export function showHelp(root, table = KEYS) {
  /** @type {(title: string, rows: [Node[] | string, string][]) => HTMLElement} */
  const section = (title, rows) => {
    const cells = rows.flatMap(([keys, text]) => [
      make("dt", "", ...[keys].flat()),
      make("dd", "", text),
    ]);
    return make("section", "", make("h3", "", title), make("dl", "", ...cells));
  };
  /** @param {string} shown */
  const caps = (shown) =>
    shown.split(" ").map((key) => make(key === "…" ? "span" : "kbd", "", key));
  const sections = [...new Set(table.map(([group]) => group))].map((title) => {
    const rows = table.filter(([group]) => group === title);
    return section(
      title,
      rows.map(([, shown, text]) => [caps(shown), text]),
    );
  });
  const mouse = table === KEYS && section("Mouse", MOUSE);
  const dialog = openDialog(root, "Keys", make("div", "wb-keys", ...sections, mouse));
  dialog.addEventListener("keydown", ({ key }) => key === "?" && dialog.close());
}
