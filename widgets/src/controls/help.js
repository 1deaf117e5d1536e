import { openDialog } from "./dialog.js";
import { make } from "./dom.js";
import { KEYS } from "./keys.js";

const MOUSE = [
  ["Drag the ruler", "Scrub"],
  ["Drag a lane", "Select a stretch"],
  ["Click a span", "Select it"],
  ["Drag its edge", "Move the edge"],
  ["Wheel", "Zoom; with Shift, pan"],
];

/**
 * @param {HTMLElement} root
 * @param {import("./keys.js").KeyTable} [table]
 */
export function showHelp(root, table = KEYS) {
  /** @type {(title: string, rows: [Node[], string][]) => HTMLElement} */
  const section = (title, rows) => {
    const cells = rows.flatMap(([keys, text]) => [
      make("dt", "", {}, ...keys),
      make("dd", "", {}, text),
    ]);
    return make("section", "", {}, make("h3", "", {}, title), make("dl", "", {}, ...cells));
  };
  /** @param {string} shown */
  const caps = (shown) =>
    shown.split(" ").map((key) => make(key === "…" ? "span" : "kbd", "", {}, key));
  const groups = [...new Set(table.map(([group]) => group))].map((title) =>
    section(
      title,
      table.filter(([group]) => group === title).map(([, shown, text]) => [caps(shown), text]),
    ),
  );
  const mouse = section(
    "Mouse",
    MOUSE.map(([what, text]) => [[new Text(what)], text]),
  );
  const dialog = openDialog(
    root,
    "Keys",
    make("div", "wb-keys", {}, ...groups, table === KEYS && mouse),
  );
  dialog.addEventListener("keydown", ({ key }) => key === "?" && dialog.close());
}
