// The Compare page's side panel: which recipes and models to compare, and what to test them on.

import { button, dropdown, fill, make, setOptions, setText } from "../../controls/dom.js";
import { taskStatus } from "../../controls/task-status.js";
import { choicesNotUsed } from "../../views/train-panel.js";

/** @import { ModelRow } from "../../kernel/messages.js" */
/** @import { Page } from "./page.js" */

const SAME_PEOPLE =
  "The same person may be in the training and the test data, so scores may be too high.";
/** @type {Record<string, [name: string, hint: string]>} The ways to choose the test data. */
const SPLITS = {
  participant: [
    "People",
    "The fairest test: each model is scored on people it was not trained on.",
  ],
  recording: ["Recordings", `This is the paper's method. ${SAME_PEOPLE}`],
  "each-recording": [
    "Each recording",
    "Each recording is the test data in turn, as in the gaze paper. This trains once for each.",
  ],
  batch: ["A batch", "This shows whether a model still works when the recording set-up changes."],
  stage: ["A stage", SAME_PEOPLE],
};

const FEATURES_HINT =
  "Features are what a model sees. Auto: those that Train would choose. Movement: the shape of " +
  "the last two seconds. Posture: how the body is held. Social: where a person looks and how they move, relative to " +
  "the character. Derived: the paper's nine measures. Raw: poses in the room. " +
  "Cues: the Crowd page's eight cues.";

/**
 * Build the panel that chooses the contenders and starts a comparison.
 * @param {Page} page
 */
export function contenderPicker(page) {
  const { session, compareState, signal } = page;
  /** The ticked pairs of a recipe and its features, as JSON. */
  const forStates = new Set(['["quick","auto"]', '["paper","derived"]']);
  const forEvents = new Set(['["quick-events","auto"]']);
  const ticked = () => (session.kind === "event" ? forEvents : forStates);
  /** @type {Set<number>} The ids of the ticked saved models. */
  const modelIds = new Set();
  /** @type {ModelRow[]} */
  let saved = [];

  const grid = make("table", "wb-grid");
  const models = make("div", "wb-stack wb-tight wb-saved-models");
  const splitHint = make("small");
  const showSplitHint = () => setText(splitHint, SPLITS[by.value][1]);
  const by = dropdown("Hold out", showSplitHint);
  setOptions(by, Object.keys(SPLITS), "participant", (key) => SPLITS[key][0]);
  showSplitHint();

  function showRecipes() {
    const { recipes, featureSets } = session.overview;
    const rows = recipes
      .filter(({ baseline, kinds }) => !baseline && kinds.includes(session.kind))
      .map(({ name, about }) => {
        const boxes = featureSets.map((features) => {
          const box = checkbox(
            ticked(),
            JSON.stringify([name, features]),
            `${name} on ${features}`,
          );
          return make("td", "", box);
        });
        return make("tr", "", make("th", "", { title: about }, name), ...boxes);
      });
    const headings = ["", ...featureSets].map((name) => make("th", "", { title: name }, name));
    fill(grid, make("tr", "wb-soft", ...headings), ...rows);
  }
  session.watch("overview", showRecipes, signal);
  session.onChange("labels", () => session.kind, showRecipes, signal);

  function tickPaperRecipes() {
    const pairs = ticked();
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
      const note = make("small", "", { title: recipe }, recipe);
      return make("label", "wb-check", checkbox(modelIds, id, title), name, note);
    });
    fill(models, ...rows, !rows.length && make("small", "", "No model has been trained yet."));
  });

  function start() {
    return page.ask("run", {
      attitude: session.labels.attitude,
      recipes: [...grid.querySelectorAll("input")]
        .filter((box) => box.checked)
        .map((box) => JSON.parse(box.value)),
      models: saved.filter(({ id }) => modelIds.has(id)).map(({ title }) => title),
      by: by.value,
    });
  }
  const run = button("Compare", "Train and score each of these", start, "wb-primary wb-train");
  const enable = () =>
    (run.disabled = compareState.get("running").busy || !session.labels.attitude);
  compareState.watch("running", enable, signal);
  session.on("labels", enable, signal);

  const papersHint = "Tick the paper's four configurations, and the best of them on raw features";
  const papers = button("As in the paper", papersHint, tickPaperRecipes, "wb-small");
  return make(
    "section",
    "wb-picker wb-stack",
    { "aria-label": "What to compare" },
    run,
    choicesNotUsed(session, signal),
    taskStatus(compareState, "running", () => page.ask("cancel"), signal, session),
    make("label", "wb-row", make("h3", "wb-grow", "Hold out"), by),
    splitHint,
    make("div", "wb-row", make("h3", "wb-grow", "Recipes, by features"), papers),
    grid,
    make("small", "", FEATURES_HINT),
    make("h3", "", "Saved models"),
    models,
  );
}

/**
 * Build a checkbox that adds `key` to the set `chosen`, or removes it.
 * @template T
 * @param {Set<T>} chosen
 * @param {T} key
 * @param {string} name
 */
function checkbox(chosen, key, name) {
  const properties = { type: "checkbox", value: key, checked: chosen.has(key), "aria-label": name };
  const box = make("input", "", properties);
  box.onchange = () => void (box.checked ? chosen.add(key) : chosen.delete(key));
  return box;
}
