// How much is labelled as what, by stage and by person.

import { chart } from "../../controls/chart.js";
import { fill, make, say } from "../../controls/dom.js";
import { figure, percent } from "../../controls/formatting.js";
import { card, nothingYet, recordTable } from "../../controls/tables.js";

/** @import { Page } from "./page.js" */
/** @import { Records } from "./compare-state.js" */

/** @param {Page} page */
export function labelOverview(page) {
  const { session } = page;
  const watch = (/** @type {string[]} */ [recording]) =>
    page.open({ title: recording, recording, moments: [], count: 0 });
  const [[byStage, drawStages], [byPerson, drawPeople]] = [0, 1].map(() => chart(page, watch));
  const [stages, people] = [make("div", "wb-stack"), make("div", "")];
  const hint = () => make("small", "", {}, "Each point is a recording. Click one to watch it.");
  const cards = [
    card("By stage", [], make("div", "wb-halves", {}, stages, byStage), hint()),
    card("By person", [], byPerson, hint(), people),
  ];
  const nothing = nothingYet(
    "Nothing is labelled yet",
    "Label a few stretches, and they will be summed up here.",
  );
  const element = make("div", "wb-sheet", {}, nothing, ...cards);
  for (const part of [nothing, ...cards]) part.hidden = true;

  page.keepFresh(element, async () => {
    const { attitude } = session.labels;
    const found = attitude && (await page.ask("overview", { attitude }));
    nothing.hidden = !!found;
    for (const part of cards) part.hidden = !found;
    if (!found) return;
    /** @type {Records[]} */
    const [total, ...groups] = found.tables;
    const tables = groups.map(({ columns, rows }) =>
      recordTable({ columns, rows: [...rows, ...total.rows] }, text),
    );
    fill(people, tables.pop());
    say(
      /** @type {Element} */ (cards[0].querySelector("h2")),
      tables.length ? `By ${groups[0].columns[0]}` : "In all",
    );
    fill(stages, ...tables, !tables.length && recordTable(total, text));
    drawStages(found.charts[0]);
    drawPeople(found.charts[1]);
  });
  return element;
}

/**
 * @param {any} cell
 * @param {string} column
 */
function text(cell, column) {
  if (column.startsWith("share ")) return percent(cell);
  return column === "minutes" ? figure(cell, 1) : String(cell) || "none";
}
