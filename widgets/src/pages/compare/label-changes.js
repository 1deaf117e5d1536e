// What changed in the labels between two models.

import { button, dropdown, fill, make, offer } from "../../controls/dom.js";
import { lengthText } from "../../controls/formatting.js";
import { card, table } from "../../controls/tables.js";

/** @import { Page } from "./page.js" */
/** @import { SavedModel } from "./model-history.js" */

/**
 * @param {Page} page
 * @returns {[HTMLElement, (models: SavedModel[]) => void]} Its card, and a way to give it the models.
 */
export function labelChanges({ ask, open }) {
  const body = make("div", "wb-stack wb-start");
  const [from, to] = ["From", "To"].map((name) => dropdown(name, show));
  /** @param {string} value */
  const named = (value) => value || "unlabelled";

  async function show() {
    const found = from.value && (await ask("changes", { old: from.value, new: to.value || null }));
    if (!found) return fill(body);
    if (!found.count) return fill(body, make("p", "wb-soft", {}, "The labels are the same."));
    /** @type {[string, string, number][]} */
    const kinds = found.kinds;
    const rows = kinds.map(([before, after, seconds]) => [
      named(before),
      named(after),
      lengthText(seconds),
    ]);
    const moments = found.moments.map((/** @type {any} */ moment) => ({
      ...moment,
      about: `${named(moment.before)} → ${named(moment.after)}`,
    }));
    const title = `Labels that changed from ${from.value} to ${to.value || "today"}`;
    const face = found.count === 1 ? "Watch the change" : `Watch the ${found.count} changes`;
    const watch = button(face, title, () => open({ title, moments, count: found.count }));
    fill(body, table(["Was", "Became", "How much"], rows), watch);
  }

  const tools = [make("span", "wb-soft", {}, "from"), from, make("span", "wb-soft", {}, "to"), to];
  return [
    card("What changed in the labels", tools, body),
    (models) => {
      const titles = models.map(({ title }) => title);
      const kept = titles.includes(from.value) && (!to.value || titles.includes(to.value));
      const usual = titles.length > 1 ? [titles[1], titles[0]] : [titles[0], ""];
      const [old, recent] = kept ? [from.value, to.value] : usual;
      offer(from, titles, old);
      offer(to, ["", ...titles], recent, (title) => title || "today");
      show();
    },
  ];
}
