// The Train panel's controls for choosing a recipe, its features and its settings.

import { button, dropdown, fill, make, setOptions, setText } from "../controls/dom.js";

/** @import { Frame } from "./frame.js" */
/** @import { Recipe, Session } from "../state/session.js" */

/**
 * Create the list of recipes, with the features and settings in a section that unfolds.
 * @param {Frame} frame
 * @param {Session} session
 */
export function recipePicker({ signal }, session) {
  const problem = make("p", "wb-problem", { role: "alert" });
  const clearProblem = () => setText(problem, "");
  const form = make("div", "wb-settings");
  /** @type {(() => void)[]} */
  let fields = [];
  let built = "";

  /** @param {Promise<unknown>} request */
  const showOutcome = (request) =>
    request.then(clearProblem, (error) => (setText(problem, error.message), show()));
  const recipes = dropdown("Recipe", (recipe) => showOutcome(session.chooseRecipe(recipe)));
  const features = dropdown("Features", (base) =>
    showOutcome(session.trainLink.ask("choose input", { base })),
  );

  /**
   * Create the control for one setting, and register the function that updates it.
   * @param {Recipe["settings"][number]} setting
   */
  function field({ name, value: usual, about, choices }) {
    const kind = { number: "number", boolean: "checkbox" }[String(typeof usual)] ?? "text";
    const input = make("input", "wb-input", { type: kind, step: "any" });
    const control = choices.length ? make("select", "wb-select") : input;
    let isBeingTyped = false;
    input.oninput = () => (isBeingTyped = true);
    input.onblur = () => (isBeingTyped = false);
    control.onchange = () => {
      isBeingTyped = false;
      const typed = kind === "number" && input.value ? Number(input.value) : control.value;
      const value = kind === "checkbox" ? input.checked : typed;
      showOutcome(session.adjustTraining({ settings: { [name]: value } }));
    };
    fields.push(() => {
      const value = session.choice.settings[name] ?? usual;
      if (control instanceof HTMLSelectElement) setOptions(control, choices, value);
      else if (!isBeingTyped) Object.assign(input, { value, checked: value === true });
      control.classList.toggle("wb-changed", value !== usual);
    });
    const title = `${about} (usually ${usual})`;
    return make("label", "", make("span", "", { title }, name.replaceAll("_", " ")), control);
  }

  function show() {
    const { overview, choice, inputs, kind } = session;
    const recipe = overview.recipes.find(({ name }) => name === choice.recipe);
    if (!recipe) return;
    const suited = overview.recipes.filter((one) => one === recipe || one.kinds.includes(kind));
    const names = suited.map(({ name }) => name);
    if (String(names) !== String([...recipes.options].map(({ value }) => value)))
      fill(recipes, ...optionGroups(suited));
    recipes.value = recipe.name;
    setOptions(features, [...new Set([...overview.featureSets, inputs.base])], inputs.base);
    recipes.title = recipe.about;
    if (built !== recipe.name) {
      [built, fields] = [recipe.name, []];
      const settings = Object.fromEntries(recipe.settings.map(({ name, value }) => [name, value]));
      const reset = () => showOutcome(session.chooseRecipe(recipe.name, settings));
      fill(
        form,
        make("small", "", recipe.about),
        make("label", "", "features", features),
        ...recipe.settings.map(field),
        button("Reset", "Go back to the usual settings", reset, "wb-small"),
      );
    }
    for (const showField of fields) showField();
  }
  session.watch("overview choice inputs labels", show, signal);
  session.onChange("labels", () => session.labels.attitude, clearProblem, signal);
  session.on("choice", clearProblem, signal);

  const details = make("details", "", make("summary", "", "Settings"), form);
  // The settings fold when training starts, or they would push its progress out of sight.
  const isBusy = () => session.training.busy;
  session.onChange("training", isBusy, () => isBusy() && (details.open = false), signal);
  return make("div", "wb-recipe", recipes, problem, details);
}

/**
 * Create an option for each recipe, under the heading of its group.
 * @param {Recipe[]} recipes
 */
function optionGroups(recipes) {
  return [...new Set(recipes.map(({ group }) => group))].map((label) => {
    const options = recipes
      .filter(({ group }) => group === label)
      .map(({ name, about }) => make("option", "", { value: name, title: about }, name));
    return make("optgroup", "", { label }, ...options);
  });
}
