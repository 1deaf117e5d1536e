// The base class of the state that a page keeps in the browser.

import { Emitter } from "../kernel/emitter.js";

/** @import { Arguments, RequestName, WidgetName } from "../kernel/contract.js" */
/** @import { Remote } from "../kernel/remote.js" */
/** @import { Session } from "./session.js" */

/**
 * The browser's side of a page's state in Python.
 * @template {WidgetName} W The Python class.
 * @template {string} Event The names of the events that it emits.
 * @extends {Emitter<Event>}
 */
export class PageState extends Emitter {
  /**
   * @param {Remote<W>} remote
   * @param {Session} session
   */
  constructor(remote, session) {
    super();
    this.remote = remote;
    this.session = session;
  }

  /**
   * Send a request. If it fails, show the error and return undefined.
   * @template {RequestName<W>} R
   * @param {R} action
   * @param {Arguments<W, R>} rest
   */
  ask(action, ...rest) {
    return this.session.attempt(this.remote.link, action, ...rest);
  }
}
