import { Emitter } from "./emitter.js";
import { Link } from "./link.js";
import { onePerModel } from "./widget-models.js";

/** The browser's side of a Python object that answers requests. Each trait has an event. */
export class Remote extends Emitter {
  #widget;

  /** @param {any} widget */
  constructor(widget) {
    super();
    this.#widget = widget;
    this.link = new Link(widget);
    for (const trait of Object.keys(widget.attributes)) {
      widget.on(`change:${trait}`, () => this.emit(trait));
    }
  }

  /** @param {string} trait */
  get(trait) {
    return this.#widget.get(trait);
  }
}

export const remoteOf = onePerModel((widget) => new Remote(widget));
