// Finds the widget models that views share, and keeps one browser-side object for each.

/**
 * @param {any} model
 * @param {string} reference Such as "IPY_MODEL_1a2b".
 * @returns {Promise<any>}
 */
export function lookUp(model, reference) {
  return model.widget_manager.get_model(reference.slice("IPY_MODEL_".length));
}

/**
 * The model that a trait refers to.
 * @param {any} model
 * @param {string} trait
 */
export function linked(model, trait) {
  return lookUp(model, model.get(trait));
}

/**
 * Modules belong to the whole page, so state is keyed by model, or two notebooks would share it.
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
