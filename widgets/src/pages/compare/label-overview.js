// The Labels tab: how much time has each label, by stage and by person.

import { chart } from "../../controls/chart.js";
import { fill, make, setText } from "../../controls/dom.js";
import { numberText, percent } from "../../controls/formatting.js";
import { card, emptyPlaceholder, recordTable } from "../../controls/tables.js";

/** @import { Cell } from "../../controls/tables.js" */
/** @import { Page } from "./page.js" */

/**
 * Build the tab, which refreshes itself while it is visible.
 * @param {Page} page
 */
export function labelOverview(page) {
  const { session } = page;
  const watch = (/** @type {string[]} */ [recording]) =>
    page.open({ title: recording, recording, moments: [], count: 0 });
  const [[byStage, drawStages], [byPerson, drawPeople]] = [0, 1].map(() =>
    chart(page.compareState.link, page.signal, { clicked: (point) => watch(point.customdata) }),
  );
  const [stages, people] = [make("div", "wb-stack"), make("div")];
  const hint = () => make("small", "", "Each point is a recording. Click one to watch it.");
  const cards = [
    card("By stage", [], make("div", "wb-halves", stages, byStage), hint()),
    card("By person", [], byPerson, hint(), people),
  ];
  const advice = "Label a few examples, and a summary will appear here.";
  const nothing = emptyPlaceholder("Nothing is labelled yet", advice);
  const element = make("div", "wb-sheet", { tabIndex: 0 }, nothing, ...cards);
  for (const part of [nothing, ...cards]) part.hidden = true;

  page.keepFresh(element, async () => {
    const { attitude } = session.labels;
    const overview = attitude && (await page.ask("overview", { attitude }));
    nothing.hidden = !!overview;
    for (const part of cards) part.hidden = !overview;
    if (!overview) return;

    const [total, ...groups] = overview.tables;
    const tables = groups.map(({ columns, rows }) =>
      recordTable({ columns, rows: [...rows, ...total.rows] }, cellText),
    );
    fill(people, tables.pop());
    const heading = /** @type {Element} */ (cards[0].querySelector("h2"));
    setText(heading, tables.length ? `By ${groups[0].columns[0]}` : "In all");
    fill(stages, ...tables, !tables.length && recordTable(total, cellText));
    drawStages(overview.charts[0]);
    drawPeople(overview.charts[1]);
  });
  return element;
}

/**
 * Format a cell of a summary table.
 * @param {Cell} cell
 * @param {string} column
 */
function cellText(cell, column) {
  if (column.startsWith("share ")) return percent(cell);
  return column === "minutes" ? numberText(cell, 1) : String(cell) || "none";
}
