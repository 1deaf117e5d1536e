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

/** @param {HTMLElement} root */
export function showHelp(root) {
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
  const groups = [...new Set(KEYS.map(([group]) => group))].map((title) =>
    section(
      title,
      KEYS.filter(([group]) => group === title).map(([, shown, text]) => [caps(shown), text]),
    ),
  );
  const mouse = section(
    "Mouse",
    MOUSE.map(([what, text]) => [[new Text(what)], text]),
  );
  const dialog = openDialog(root, "Keys", make("div", "wb-keys", {}, ...groups, mouse));
  dialog.addEventListener("keydown", ({ key }) => key === "?" && dialog.close());
}
