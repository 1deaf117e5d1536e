// Builds tables, and the titled cards that hold them.

import { make } from "./dom.js";

/** @import { TableData } from "../kernel/messages.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {TableData["rows"][number][number]} Cell */

/**
 * Create a table. A heading is a name, or a name and its tooltip.
 * @param {(string | [name: string, meaning: string])[]} headings
 * @param {(Child | Child[])[][]} rows
 * @param {string} [classes]
 */
export function table(headings, rows, classes = "") {
  const top = headings.map((heading) => {
    const [name, title = ""] = [heading].flat();
    return make("th", "", { title, scope: "col" }, name);
  });
  const body = rows.map((cells) =>
    make("tr", "", ...cells.map((cell) => make("td", "", ...[cell].flat()))),
  );
  const element = make("table", `wb-table ${classes}`, make("tr", "", ...top), ...body);
  return make("div", "wb-table-room", element);
}

/**
 * Create a table from a DataFrame that Python sent, with `text` formatting each cell.
 * @param {TableData} records
 * @param {(cell: Cell, column: string) => string} text
 */
export function recordTable({ columns, rows }, text) {
  const texts = rows.map((cells) => columns.map((column, i) => text(cells[i], column)));
  return table(columns, texts);
}

/**
 * Create a section with a title.
 * @param {string} title
 * @param {Child[]} tools Shown beside the title.
 * @param {...Child} content
 */
export function card(title, tools, ...content) {
  const top = make("div", "wb-row wb-wrap", make("h2", "wb-grow", title), ...tools);
  return make("section", "wb-card wb-stack", { "aria-label": title }, top, ...content);
}

/**
 * Create the placeholder for a part of a page that has nothing to show yet.
 * @param {string} title
 * @param {string} advice
 */
export function emptyPlaceholder(title, advice) {
  const content = [make("h2", "", title), make("p", "wb-soft", advice)];
  return make("div", "wb-nothing wb-stack", ...content);
}
