// The base class for objects that emit events.

/** @import { EventNames } from "./contract.js" */

/**
 * A source of named events. A listener is removed when its signal aborts, as its view closes.
 * @template {string} [Event=string] The names of the events, if tsc is to check them.
 */
export class Emitter {
  /** @type {Map<string, Set<(...details: any[]) => void>>} */
  #listeners = new Map();

  /**
   * Call `listener` on each of the named events.
   * @template {string} Names
   * @param {EventNames<Names, Event>} names One or more, with spaces between.
   * @param {(...details: any[]) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(names, listener, signal) {
    for (const name of names.split(" ")) {
      const listeners = this.#listeners.get(name) ?? new Set();
      this.#listeners.set(name, listeners.add(listener));
      signal?.addEventListener("abort", () => listeners.delete(listener));
    }
  }

  /**
   * Call `listener` now, and again on each of the named events.
   * @template {string} Names
   * @param {EventNames<Names, Event>} names
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  watch(names, listener, signal) {
    this.on(names, listener, signal);
    listener();
  }

  /**
   * Call `listener` on those of the named events after which `read` returns something different.
   * @template {string} Names
   * @param {EventNames<Names, Event>} names
   * @param {() => unknown} read Its results are compared as JSON.
   * @param {() => void} listener
   * @param {AbortSignal} [signal]
   */
  onChange(names, read, listener, signal) {
    let last = JSON.stringify(read());
    this.on(names, () => last !== (last = JSON.stringify(read())) && listener(), signal);
  }

  /**
   * Call the listeners of an event with `details`.
   * @param {Event} name
   * @param {...unknown} details
   */
  emit(name, ...details) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) listener(...details);
  }
}
