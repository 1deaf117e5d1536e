// The Compare page's side panel: which recipes and models to compare, and what to test them on.

import {
  button,
  dropdown,
  fill,
  make,
  setOptions,
  setText,
  wrappingName,
} from "../../controls/dom.js";
import { arrowKeysForRows } from "../../controls/focus.js";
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
    "Each model is scored on people that it was not trained on. This is the fairest test.",
  ],
  recording: [
    "Recordings",
    `Each model is scored on recordings that it was not trained on, as in the paper by Dobre, Gillies and Pan. ${SAME_PEOPLE}`,
  ],
  "each-recording": [
    "Each recording",
    "Each recording is scored by a model that was trained on all the other recordings. This trains one model for each recording.",
  ],
  batch: [
    "A batch",
    "A batch is a group of recordings that were made with one set-up. This test shows whether a model still works with a different set-up.",
  ],
  stage: [
    "A stage",
    `Each model is scored on a stage of the study that it was not trained on. ${SAME_PEOPLE}`,
  ],
};

const GRID_HINT =
  "Each row is a recipe, which is a way to train a model. Each column is a set of features, which are the measurements that the model sees.";
const FEATURE_MEANINGS = [
  "“auto” is the set that the Train button would choose.",
  "“social” measures where a person looks and how they move, relative to the character.",
  "“derived” has the nine measurements that are used in the paper by Dobre, Gillies and Pan.",
  "“raw” has the positions and rotations in the room.",
  "“cues” has the eight measurements that the Crowd page uses, such as distance.",
  "“movement” measures how the person moved in the last two seconds.",
  "“posture” measures how the person holds their body.",
];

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
  arrowKeysForRows(grid, "tr");
  arrowKeysForRows(models, "label");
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
      const name = wrappingName("span", "wb-grow", starred ? `★ ${title}` : title);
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
  const run = button(
    "Compare",
    "Train and score everything that is ticked",
    start,
    "wb-primary wb-train",
  );
  const enable = () =>
    (run.disabled = compareState.get("running").busy || !session.labels.attitude);
  compareState.watch("running", enable, signal);
  session.on("labels", enable, signal);

  const papersHint = "Tick the five combinations that the paper by Dobre, Gillies and Pan compares";
  const papers = button("The paper’s recipes", papersHint, tickPaperRecipes, "wb-small");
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
    make("small", "", GRID_HINT),
    make(
      "details",
      "wb-feature-meanings wb-soft",
      make("summary", "", "What each set of features has"),
      ...FEATURE_MEANINGS.map((text) => make("p", "", text)),
    ),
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
