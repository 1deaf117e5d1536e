// Confusion matrices. Clicking a cell opens the moments that it counts.

import { button, dropdown, fill, make, setOptions, wrappingName } from "../../controls/dom.js";
import { card, table } from "../../controls/tables.js";

/** @import { Details } from "../../kernel/contract.js" */
/** @import { ShownComparison } from "../../kernel/messages.js" */
/** @import { Page } from "./page.js" */

/**
 * Build the card that has a confusion matrix for each contender.
 * @param {Page} page
 * @param {ShownComparison} results
 */
export function confusionMatrices({ ask, open }, { classes, groups, kind }) {
  const container = make("div", "wb-matrices");
  const filters = Object.keys(groups).flatMap((key) => groups[key].map((name) => [key, name]));
  const filter = dropdown("Recordings", show);
  setOptions(filter, ["", ...filters.map((_, i) => String(i))], "", (i) =>
    i ? filters[Number(i)].join(" ") : "all recordings",
  );
  filter.hidden = !filters.length;

  async function show() {
    const where = filter.value ? Object.fromEntries([filters[Number(filter.value)]]) : {};

    const results = (await ask("matrices", where)) ?? [];
    fill(container, ...results.map(([name, seconds]) => matrix(name, seconds, where)));
  }

  /**
   * @param {string} name
   * @param {number[][]} seconds
   * @param {Details<"CompareState", "matrices">} where
   */
  function matrix(name, seconds, where) {
    /** @type {(label: number, answer: number) => HTMLElement} */
    const cell = (label, answer) => {
      const count = seconds[label][answer];
      const title = `Labelled ${classes[label]}, and ${name} says ${classes[answer]}`;
      const watch = async () => {
        const moments = await ask("moments", { name, label, answer, ...where });
        if (moments) open({ ...moments, title, compared: name });
      };
      const style = label === answer ? "wb-cell wb-correct" : "wb-cell";
      const element = button(count.toLocaleString(), title, watch, style);
      const share = Math.sqrt(count / Math.max(...seconds.flat()));
      element.style.setProperty("--share", `${45 * share}%`);
      element.disabled = !count;
      return element;
    };
    const rows = classes.map((value, label) => [
      value,
      ...classes.map((_, answer) => cell(label, answer)),
    ]);
    const grid = table(["answer →\nlabel ↓", ...classes], rows, "wb-matrix");
    return make("div", "", wrappingName("h3", "", name), grid);
  }

  show();
  const meaning =
    kind === "event"
      ? "Each number counts events. The row “none” has the false alarms, and the column “none” has the missed events."
      : "Each number counts seconds. “Mix” counts the seconds in which no value lasts for three quarters of the time.";
  const hint = `Each row is your label, and each column is the model's answer. ${meaning} Click a cell to watch those moments.`;
  return card("Where they go wrong", [filter], container, make("small", "", hint));
}
