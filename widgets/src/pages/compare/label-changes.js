// The History tab's card that shows how the labels changed between two models.

import { button, dropdown, fill, make, setOptions } from "../../controls/dom.js";
import { countText, lengthText } from "../../controls/formatting.js";
import { card, table } from "../../controls/tables.js";

/** @import { ModelRow } from "../../kernel/messages.js" */
/** @import { Page } from "./page.js" */

/**
 * Build the card.
 * @param {Page} page
 * @returns {[HTMLElement, (models: ModelRow[]) => void]} The card, and a function to list models in it.
 */
export function labelChanges({ ask, open }) {
  const body = make("div", "wb-stack wb-start");
  const [from, to] = ["From", "To"].map((name) => dropdown(name, show));
  /** @param {string} [value] */
  const valueText = (value) => value || "unlabelled";

  async function show() {
    const changes =
      from.value && (await ask("changes", { old: from.value, new: to.value || null }));
    if (!changes) return fill(body);
    if (!changes.count) return fill(body, make("p", "wb-soft", "The labels are the same."));
    const rows = changes.kinds.map(([before, after, seconds, count]) => [
      valueText(before),
      valueText(after),
      seconds ? lengthText(seconds) : countText(count, "moment"),
    ]);
    const moments = changes.moments.map((moment) => ({
      ...moment,
      about: `${valueText(moment.before)} → ${valueText(moment.after)}`,
    }));
    const title = `Labels that changed from ${from.value} to ${to.value || "today"}`;
    const text = changes.count === 1 ? "Watch the change" : `Watch the ${changes.count} changes`;
    const watch = button(text, title, () => open({ title, moments, count: changes.count }));
    fill(body, table(["Was", "Became", "How much"], rows), watch);
  }

  const tools = [make("span", "wb-soft", "from"), from, make("span", "wb-soft", "to"), to];
  return [
    card("What changed in the labels", tools, body),
    (models) => {
      const titles = models.map(({ title }) => title);
      const stillListed = titles.includes(from.value) && (!to.value || titles.includes(to.value));
      const defaults = titles.length > 1 ? [titles[1], titles[0]] : [titles[0], ""];
      const [old, recent] = stillListed ? [from.value, to.value] : defaults;
      setOptions(from, titles, old);
      setOptions(to, ["", ...titles], recent, (title) => title || "today");
      show();
    },
  ];
}
