// Lets a game listen for events by name.

/** @template {Record<string, unknown>} Events What each event's listeners are given. */
export class Emitter {
  /** @type {Map<keyof Events, ((detail: any) => void)[]>} */
  #listeners = new Map();

  /** @param {(keyof Events)[]} names */
  constructor(names) {
    for (const name of names) this.#listeners.set(name, []);
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on(name, listener) {
    if (!this.#listeners.has(name)) {
      const names = [...this.#listeners.keys()].join(", ");
      throw new Error(`There is no event called ${String(name)}. The events are ${names}.`);
    }
    const others = () => (this.#listeners.get(name) ?? []).filter((one) => one !== listener);
    this.#listeners.set(name, [...others(), listener]);
    return () => void this.#listeners.set(name, others());
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} detail
   */
  emit(name, detail) {
    for (const listener of this.#listeners.get(name) ?? []) listener(detail);
  }
}
