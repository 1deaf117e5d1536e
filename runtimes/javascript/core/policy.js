// Plays a character that was taught on the Teach page: a situation goes in, and behaviours come out.

import { Emitter } from "./emitter.js";
import { parseJson } from "./model-file.js";
import { checkTime } from "./pose-receiver.js";

/**
 * @typedef {object} PolicyFile
 * @property {number} format
 * @property {number} step_seconds
 * @property {Record<string, string[]>} states
 * @property {Record<string, string[]>} actions
 * @property {Record<string, Record<string, string>>} [clips]
 * @property {{state: Record<string, string>, actions: Record<string, string>[]}[]} policy
 */

/**
 * @typedef {object} Behaviour
 * @property {string} name The class of behaviour, such as "head".
 * @property {string} choice What the character does in that class.
 * @property {string} clip The name of its animation clip.
 */

const VERSION = 1;
const DAMAGED = "This is not a taught character's file, or it is damaged. Export it again.";

/** Picks one of the best actions for the situation every few seconds, as Perform does. */
export class Policy {
  /**
   * Gives the number from 0 up to 1 with which an action is picked.
   * @type {() => number}
   */
  random = Math.random;
  #file;
  #situation;
  /** @type {Map<string, string>} */
  #behaviours = new Map();
  #chosenAt = Infinity;
  /** @type {Emitter<{behaviour: Behaviour}>} */
  #events = new Emitter(["behaviour"]);

  /**
   * @param {string} text The content of a file in characters/.
   * @returns {Policy}
   * @throws {Error} If the file is damaged, or newer than this runtime.
   */
  static fromJson(text) {
    const file = parseJson(text, DAMAGED);
    if (file.format > VERSION) {
      throw new Error(
        `The character's file has version ${file.format}, which is newer than this runtime's ` +
          `${VERSION}. Export the whole package again.`,
      );
    }
    if (!isWhole(file)) throw new Error(DAMAGED);
    return new Policy(file);
  }

  /** @param {PolicyFile} file */
  constructor(file) {
    this.#file = file;
    /** The choices of each class of situation. Each class starts at its first. */
    this.situations = file.states;
    this.#situation = new Map(Object.entries(file.states).map(([name, own]) => [name, own[0]]));
  }

  /**
   * Listen for each behaviour that changes.
   * @param {"behaviour"} name
   * @param {(behaviour: Behaviour) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on(name, listener) {
    return this.#events.on(name, listener);
  }

  /**
   * @param {string} name A class of situation, such as "distance".
   * @param {string} choice One of its choices.
   */
  setSituation(name, choice) {
    if (!this.#situation.has(name)) {
      const known = [...this.#situation.keys()].join(", ");
      throw new Error(`There is no class of situation called ${name}. There are ${known}.`);
    }
    if (!this.situations[name].includes(choice)) {
      throw new Error(
        `${name} has no choice ${choice}. It has ${this.situations[name].join(", ")}.`,
      );
    }
    this.#situation.set(name, choice);
  }

  /**
   * @param {string} name A class of behaviour, such as "head".
   * @returns {string} What the character does in that class, or "" before the first choice.
   */
  behaviour(name) {
    return this.#behaviours.get(name) ?? "";
  }

  /**
   * Choose again if the last action has had its time.
   * @param {number} time The game's time, in seconds.
   */
  advance(time) {
    checkTime(time);
    if (time >= this.#chosenAt && time - this.#chosenAt < this.#file.step_seconds) return;
    this.#chosenAt = time;
    this.choose();
  }

  /** Pick an action for the situation now. */
  choose() {
    const situation = [...this.#situation];
    const row = this.#file.policy.find(({ state }) => situation.every(([k, x]) => state[k] === x));
    if (!row) throw new Error(DAMAGED);
    const action = row.actions[Math.floor(this.random() * row.actions.length)];
    const changed = Object.entries(action).filter(([k, x]) => this.#behaviours.get(k) !== x);
    this.#behaviours = new Map(Object.entries(action));
    for (const [name, choice] of changed) {
      const clip = this.#file.clips?.[name]?.[choice] ?? "";
      this.#events.emit("behaviour", { name, choice, clip });
    }
  }
}

/**
 * @param {any} file
 * @returns {boolean} Whether a policy's file has an action for each of its situations.
 */
function isWhole({ step_seconds: seconds, states, actions, policy }) {
  if (!(seconds > 0 && states && actions && Array.isArray(policy))) return false;
  /** @type {(classes: object, chosen: any) => boolean} */
  const choosesFrom = (classes, chosen) =>
    Object.entries(classes).every(([name, choices]) => choices?.includes?.(chosen?.[name]));
  /** @type {(row: any) => boolean} */
  const isRow = (row) =>
    choosesFrom(states, row?.state) &&
    row.actions?.length > 0 &&
    [...row.actions].every((action) => choosesFrom(actions, action));
  const count = Object.values(states).reduce((total, choices) => total * choices?.length, 1);
  return policy.length === count && policy.every(isRow);
}
