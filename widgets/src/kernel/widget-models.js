// Finds the widget models that views share, and keeps one browser-side object for each.

/** @import { Linked, TraitName, WidgetModel, WidgetName } from "./contract.js" */

/**
 * Return the model that a reference such as "IPY_MODEL_1a2b" stands for.
 * @param {{widget_manager: any}} model Any model on the same page.
 * @param {string} reference
 * @returns {Promise<any>}
 */
export function lookUp(model, reference) {
  return model.widget_manager.get_model(reference.slice("IPY_MODEL_".length));
}

/**
 * Return the model of the widget that a trait refers to.
 * @template {WidgetName} W
 * @template {TraitName<W>} T
 * @param {WidgetModel<W>} model
 * @param {T} trait
 * @returns {Promise<WidgetModel<Linked<W, T>>>}
 */
export function linked(model, trait) {
  return lookUp(model, String(model.get(trait)));
}

/**
 * Wrap `build` so that it is called only once for each model.
 *
 * A module is shared by the whole page, so state in a plain variable would mix up two notebooks.
 * @template T
 * @param {(model: any) => T} build
 * @returns {(model: any) => T}
 */
export function onePerModel(build) {
  const built = new WeakMap();
  return (model) => {
    if (!built.has(model)) built.set(model, build(model));
    return built.get(model);
  };
}
