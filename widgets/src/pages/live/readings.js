// A model's readings over time, as Python packed them, and the lanes that show them.

import { clockText, percent } from "../../controls/formatting.js";
import { bufferOf } from "../../playback/motion.js";
import { runsOf, spanAt } from "../../timeline/spans.js";

/** @import { Lane } from "../../timeline/lanes.js" */
/**
 * A trigger or a score, with the fields of Python's classes.
 * @typedef {{kind: "trigger" | "score", name: string, when: string} & Record<string, any>} Rule
 */

const [TIME, PROBABILITY, VALUE, AVERAGE, FIRST_RULE] = [0, 1, 2, 3, 4];
const FIRED = 2;

/** One person's, a row for each model frame. Lanes count time from the first row, at `start`. */
export class Readings {
  #rows = new Float32Array(0);

  /**
   * @param {number} rate
   * @param {Rule[]} rules
   */
  constructor(rate, rules) {
    this.rate = rate;
    this.rules = rules;
    this.width = FIRST_RULE + 2 * rules.length;
  }

  get start() {
    return this.#rows[TIME] ?? 0;
  }

  /**
   * Frames that were skipped become rows with no value.
   * @param {DataView} bytes
   * @param {number} [keep] The most seconds to hold.
   */
  add(bytes, keep = Infinity) {
    const [{ width, rate }, old, more] = [this, this.#rows, new Float32Array(bufferOf(bytes))];
    if (!more.length || more.length % width) return;
    const due = old.length ? Math.round((more[TIME] - old[old.length - width]) * rate) - 1 : 0;
    const joined = due >= 0 && due < keep * rate;
    const [before, skipped] = joined ? [old.length, due] : [0, 0];
    const rows = new Float32Array(before + skipped * width + more.length);
    rows.set(old.subarray(0, before));
    for (let frame = 0; frame < skipped; frame++) {
      rows[before + frame * width + TIME] = more[TIME] - (skipped - frame) / rate;
      rows[before + frame * width + VALUE] = -1;
    }
    rows.set(more, before + skipped * width);
    this.#rows = rows.subarray(Math.max(rows.length - Math.ceil(keep * rate) * width, 0));
  }

  /** @param {number} place */
  column(place) {
    const length = this.#rows.length / this.width;
    return Float32Array.from({ length }, (_, frame) => this.#rows[frame * this.width + place]);
  }

  /** The last frame. */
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

  /** Each time that a trigger fired, in order. */
  get firings() {
    const found = this.rules.flatMap(({ name }, i) =>
      [...this.column(FIRST_RULE + 2 * i + 1).entries()]
        .filter(([, state]) => state === FIRED)
        .map(([frame]) => ({ name, time: this.start + frame / this.rate })),
    );
    return found.sort((a, b) => a.time - b.time);
  }

  /**
   * @param {string[]} values
   * @param {number | null} threshold
   * @param {string} note
   * @returns {Lane[]}
   */
  lanes(values, threshold, note) {
    const { rate } = this;
    const probability = this.column(PROBABILITY);
    const said = runsOf(Int8Array.from(this.column(VALUE)), rate).filter((run) => run.value >= 0);
    /** @type {Lane} */
    const model = {
      kind: "model",
      name: "Model",
      note,
      height: 50,
      paint(painter) {
        painter.part(0, 37).curve(probability, rate, 0, 1, threshold);
        painter.part(39, 11).spans(said);
      },
      describe: (time) => values[spanAt(said, time)?.value ?? -1] ?? "",
    };
    return [model, ...this.rules.map((rule, place) => this.#ruleLane(rule, place))];
  }

  /**
   * @param {Rule} rule
   * @param {number} place
   * @returns {Lane}
   */
  #ruleLane(rule, place) {
    const { rate, rules } = this;
    const [levels, states] = [0, 1].map((n) => this.column(FIRST_RULE + 2 * place + n));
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
        painter.curve(levels, rate, 0, topOf(rule, rules), rule.reaches ?? null);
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
 * The score that a rule is, or follows.
 * @param {Rule} rule
 * @param {Rule[]} rules
 */
export function scoreOf(rule, rules) {
  if (rule.kind === "score") return rule;
  return rules.find(({ kind, name }) => kind === "score" && name === rule.when);
}

/**
 * The highest that a rule's level can be.
 * @param {Rule} rule
 * @param {Rule[]} rules
 * @returns {number}
 */
export function topOf(rule, rules) {
  return scoreOf(rule, rules)?.most ?? 1;
}

/**
 * @param {Rule} rule
 * @param {Rule[]} rules
 * @param {number} level
 */
export function levelText(rule, rules, level) {
  return scoreOf(rule, rules) ? level.toFixed(topOf(rule, rules) > 20 ? 0 : 1) : percent(level);
}
