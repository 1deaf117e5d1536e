// A model's readings over time, as Python packs them, and the timeline lanes that show them.

import { clockText, percent } from "../../controls/formatting.js";
import { bufferOf } from "../../playback/motion.js";
import { runsOf, spanAt } from "../../timeline/spans.js";

/** @import { RuleFields } from "../../kernel/messages.js" */
/** @import { Lane } from "../../timeline/lanes.js" */

/** The columns of a row. Each rule then has two: its level, and its state. */
const [TIME, PROBABILITY, VALUE, AVERAGE, FIRST_RULE] = [0, 1, 2, 3, 4];
/** A rule's state in the frame in which it fires. Otherwise it is 0 for off, or 1 for on. */
const FIRED = 2;

/** One person's readings, as a row of numbers for each of the model's frames. */
export class Readings {
  #rows = new Float32Array(0);

  /**
   * @param {number} rate Frames per second.
   * @param {RuleFields[]} rules
   */
  constructor(rate, rules) {
    this.rate = rate;
    this.rules = rules;
    this.width = FIRST_RULE + 2 * rules.length;
  }

  /** The time of the first row, in seconds. The lanes count time from here. */
  get start() {
    return this.#rows[TIME] ?? 0;
  }

  /**
   * Append packed rows. Any frames that were skipped become rows with no value.
   * @param {DataView} bytes
   * @param {number} [keepSeconds] Only this many seconds of the newest rows are kept.
   */
  add(bytes, keepSeconds = Infinity) {
    const [{ width, rate }, old, added] = [this, this.#rows, new Float32Array(bufferOf(bytes))];
    if (!added.length || added.length % width) return;
    const missing = old.length ? Math.round((added[TIME] - old[old.length - width]) * rate) - 1 : 0;
    const continues = missing >= 0 && missing < keepSeconds * rate;
    const [before, skipped] = continues ? [old.length, missing] : [0, 0];
    const rows = new Float32Array(before + skipped * width + added.length);
    rows.set(old.subarray(0, before));
    for (let frame = 0; frame < skipped; frame++) {
      rows[before + frame * width + TIME] = added[TIME] - (skipped - frame) / rate;
      rows[before + frame * width + VALUE] = -1;
    }
    rows.set(added, before + skipped * width);
    this.#rows = rows.subarray(Math.max(rows.length - Math.ceil(keepSeconds * rate) * width, 0));
  }

  /**
   * Return one column's number in every row.
   * @param {number} index
   */
  column(index) {
    const length = this.#rows.length / this.width;
    return Float32Array.from({ length }, (_, frame) => this.#rows[frame * this.width + index]);
  }

  /** The newest reading, or null if there is none. */
  get now() {
    if (!this.#rows.length) return null;
    const row = this.#rows.subarray(-this.width);
    const rules = this.rules.map((rule, i) => ({
      rule,
      level: row[FIRST_RULE + 2 * i],
      on: row[FIRST_RULE + 2 * i + 1] > 0,
    }));
    return { probability: row[PROBABILITY], value: row[VALUE], average: row[AVERAGE], rules };
  }

  /** The name and time of each firing of a trigger, oldest first. */
  get firings() {
    const firings = this.rules.flatMap(({ name }, i) =>
      [...this.column(FIRST_RULE + 2 * i + 1).entries()]
        .filter(([, state]) => state === FIRED)
        .map(([frame]) => ({ name, time: this.start + frame / this.rate })),
    );
    return firings.sort((a, b) => a.time - b.time);
  }

  /**
   * Return a timeline lane for the model, followed by one for each rule.
   * @param {string[]} values
   * @param {number | null} threshold
   * @param {string} note The text under the name of the model's lane.
   * @returns {Lane[]}
   */
  lanes(values, threshold, note) {
    const { rate } = this;
    const probability = this.column(PROBABILITY);
    const answers = runsOf(Int8Array.from(this.column(VALUE)), rate).filter(
      (run) => run.value >= 0,
    );
    /** @type {Lane} */
    const model = {
      kind: "model",
      name: "Model",
      note,
      height: 50,
      paint(painter) {
        painter.part(0, 37).curve(probability, rate, 0, 1, threshold);
        painter.part(39, 11).spans(answers);
      },
      describe: (time) => values[spanAt(answers, time)?.value ?? -1] ?? "",
    };
    return [model, ...this.rules.map((rule, index) => this.#ruleLane(rule, index))];
  }

  /**
   * @param {RuleFields} rule
   * @param {number} index
   * @returns {Lane}
   */
  #ruleLane(rule, index) {
    const { rate, rules } = this;
    const [levels, states] = [0, 1].map((n) => this.column(FIRST_RULE + 2 * index + n));
    const switched = Int8Array.from(states, (state) => Math.sign(state));
    const on = runsOf(switched, rate).filter((run) => run.value);
    const count = states.filter((state) => state === FIRED).length;
    const times = ["never fires", "fires once"][count] ?? `fires ${count} times`;
    return {
      kind: "compared",
      name: rule.name,
      note: rule.kind === "score" ? `0 to ${rule.most}` : times,
      height: 32,
      paint(painter) {
        painter.fired(on);
        painter.curve(levels, rate, 0, maxLevel(rule, rules), rule.reaches ?? null);
      },
      describe(time) {
        const run = spanAt(on, time);
        const level = levelText(rule, rules, levels[Math.floor(time * rate)] ?? 0);
        return `${rule.name}: ${level}${run ? `, fired at ${clockText(run.start)}` : ""}`;
      },
    };
  }
}

/**
 * Return the rule itself if it is a score, or else the score that it follows, if any.
 * @param {RuleFields} rule
 * @param {RuleFields[]} rules
 */
export function scoreOf(rule, rules) {
  if (rule.kind === "score") return rule;
  return rules.find(({ kind, name }) => kind === "score" && name === rule.when);
}

/**
 * Return the highest level that a rule can have.
 * @param {RuleFields} rule
 * @param {RuleFields[]} rules
 * @returns {number}
 */
export function maxLevel(rule, rules) {
  return scoreOf(rule, rules)?.most ?? 1;
}

/**
 * Format a rule's level: as a number for a score, and otherwise as a percentage.
 * @param {RuleFields} rule
 * @param {RuleFields[]} rules
 * @param {number} level
 */
export function levelText(rule, rules, level) {
  return scoreOf(rule, rules) ? level.toFixed(maxLevel(rule, rules) > 20 ? 0 : 1) : percent(level);
}
