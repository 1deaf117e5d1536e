/** Named events, whose listeners leave when their view closes. */
export class Emitter {
  /** @type {Map<string, Set<(...details: any[]) => void>>} */
  #listeners = new Map();

  /**
   * @param {string} names One or more, with spaces between.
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
   * Calls `listener` now as well as on each event.
   * @param {string} names
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  watch(names, listener, signal) {
    this.on(names, listener, signal);
    listener();
  }

  /**
   * @param {string} name
   * @param {...unknown} details
   */
  emit(name, ...details) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) listener(...details);
  }
}
