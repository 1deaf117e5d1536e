// Makes some of a widget's traits the browser's own. `jslink` can then follow them in every frame,
// and the kernel hears nothing.

/**
 * Stop a model from sending the named traits to the kernel, and from taking the kernel's values.
 * @param {any} model An ipywidgets model. `jslink` calls its `save_changes` after every change.
 * @param {string[]} names
 */
export function keepInBrowser(model, names) {
  for (const method of ["save", "set_state"]) {
    const original = model[method].bind(model);
    /** @type {(state: object, options: unknown) => unknown} */
    model[method] = (state, options) => {
      const others = Object.entries(state).filter(([name]) => !names.includes(name));
      return original(Object.fromEntries(others), options);
    };
  }
}
