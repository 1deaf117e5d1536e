// What to compare, and what to hold out.

import { button, dropdown, fill, make, offer, say } from "../../controls/dom.js";
import { taskStatus } from "../../controls/task-status.js";
import { choicesNotUsed } from "../../views/train-panel.js";

/** @import { Page } from "./page.js" */
/** @import { SavedModel } from "./model-history.js" */

const HOLDING_OUT = new Map([
  ["participant", ["People", "The honest test: it is scored on participants that it never saw."]],
  ["recording", ["Recordings", "The paper's way. A person can be on both sides, which flatters."]],
  [
    "each-recording",
    ["Each recording", "One at a time, as in the gaze paper. It trains once for each."],
  ],
  ["batch", ["A batch", "Shows whether it survives a change of set-up."]],
  ["stage", ["A stage", "A person can be on both sides, which flatters."]],
]);

const FEATURES =
  "Features are what a model sees. Social: where they look and how they move, relative to her. " +
  "Derived: the paper's nine measures. Raw: poses in the room. Cues: the Crowd page's eight.";

/** @param {Page} page */
export function contenderPicker(page) {
  const { session, comparer, signal } = page;
  /** Recipes with their features, as JSON. */
  const pairs = new Set(['["quick","social"]', '["paper","derived"]']);
  /** @type {Set<number>} */
  const ids = new Set();
  /** @type {SavedModel[]} */
  let saved = [];

  const [grid, models] = [
    make("table", "wb-grid"),
    make("div", "wb-stack wb-tight wb-saved-models"),
  ];
  const meaning = make("small", "");
  const explain = () => say(meaning, HOLDING_OUT.get(by.value)?.[1] ?? "");
  const by = dropdown("Hold out", explain);
  offer(by, [...HOLDING_OUT.keys()], "participant", (key) => HOLDING_OUT.get(key)?.[0] ?? key);
  explain();

  function showRecipes() {
    const { recipes, featureSets } = session.overview;
    const rows = recipes
      .filter(({ baseline }) => !baseline)
      .map(({ name, about }) => {
        const boxes = featureSets.map((features) =>
          make(
            "td",
            "",
            {},
            tick(pairs, JSON.stringify([name, features]), `${name} on ${features}`),
          ),
        );
        return make("tr", "", {}, make("th", "", { title: about }, name), ...boxes);
      });
    const headings = ["", ...featureSets].map((name) => make("th", "", { title: name }, name));
    fill(grid, make("tr", "wb-soft", {}, ...headings), ...rows);
  }
  session.watch("overview", showRecipes, signal);

  function chooseThePapers() {
    pairs.clear();
    for (const { name } of session.overview.recipes) {
      if (/^paper(-|$)/.test(name)) pairs.add(JSON.stringify([name, "derived"]));
    }
    pairs.add('["paper","raw"]');
    showRecipes();
  }

  page.keepFresh(models, async () => {
    saved = (await page.ask("models", { attitude: session.labels.attitude })) ?? [];
    const rows = saved.map(({ id, title, recipe, starred }) => {
      const name = make("span", "wb-grow", { title }, starred ? `★ ${title}` : title);
      return make(
        "label",
        "wb-check",
        {},
        tick(ids, id, title),
        name,
        make("small", "", {}, recipe),
      );
    });
    fill(models, ...rows, !rows.length && make("small", "", {}, "None has been trained yet."));
  });

  function start() {
    return page.ask("run", {
      attitude: session.labels.attitude,
      recipes: [...grid.querySelectorAll("input")]
        .filter((box) => box.checked)
        .map((box) => JSON.parse(box.value)),
      models: saved.filter(({ id }) => ids.has(id)).map(({ title }) => title),
      by: by.value,
    });
  }
  const run = button("Compare", "Train and score each of these", start, "wb-primary wb-train");
  const enable = () => (run.disabled = comparer.errand("running").busy || !session.labels.attitude);
  comparer.watch("running", enable, signal);
  session.on("labels", enable, signal);

  const preset = "The paper's four configurations, and its best on raw features";
  return make(
    "section",
    "wb-picker wb-stack",
    { "aria-label": "What to compare" },
    run,
    choicesNotUsed(session, signal),
    taskStatus(page.comparer, "running", () => page.ask("cancel"), signal, session),
    make("label", "wb-row", {}, make("h3", "wb-grow", {}, "Hold out"), by),
    meaning,
    make(
      "div",
      "wb-row",
      {},
      make("h3", "wb-grow", {}, "Recipes, by features"),
      button("The paper's", preset, chooseThePapers, "wb-small"),
    ),
    grid,
    make("small", "", {}, FEATURES),
    make("h3", "", {}, "Saved models"),
    models,
  );
}

/**
 * @template T
 * @param {Set<T>} chosen
 * @param {T} key
 * @param {string} name
 */
function tick(chosen, key, name) {
  const properties = { type: "checkbox", value: key, checked: chosen.has(key), "aria-label": name };
  const box = make("input", "", properties);
  box.onchange = () => void (box.checked ? chosen.add(key) : chosen.delete(key));
  return box;
}
