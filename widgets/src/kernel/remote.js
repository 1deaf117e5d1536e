// The browser's side of a Python `SharedState`.

import { Emitter } from "./emitter.js";
import { Link } from "./link.js";
import { linked, onePerModel } from "./widget-models.js";

/** @import { TraitName, Traits, WidgetModel, WidgetName } from "./contract.js" */

/**
 * A Python widget's traits, and a link for its requests. Each trait has an event of the same name.
 * @template {WidgetName} W The widget's Python class.
 * @template {string} [Extra=never] The names of any further events that a page emits on it.
 * @extends {Emitter<TraitName<W> | Extra>}
 */
export class Remote extends Emitter {
  #model;

  /** @param {WidgetModel<W>} model */
  constructor(model) {
    super();
    this.#model = model;
    this.link = new Link(model);
    for (const trait of /** @type {TraitName<W>[]} */ (Object.keys(model.attributes))) {
      model.on(/** @type {any} */ (`change:${trait}`), () => this.emit(trait));
    }
  }

  /**
   * Return the present value of a trait.
   * @template {TraitName<W>} T
   * @param {T} trait
   * @returns {Traits<W>[T]}
   */
  get(trait) {
    return this.#model.get(trait);
  }
}

/**
 * Return the one `Remote` of a widget's model.
 * @type {<W extends WidgetName>(model: WidgetModel<W>) => Remote<W>}
 */
export const remoteOf = onePerModel((model) => new Remote(model));

/**
 * Return the `Remote` of the widget that a trait refers to.
 * @template {WidgetName} W
 * @template {TraitName<W>} T
 * @param {WidgetModel<W>} model
 * @param {T} trait
 */
export async function linkedRemote(model, trait) {
  return remoteOf(await linked(model, trait));
}
