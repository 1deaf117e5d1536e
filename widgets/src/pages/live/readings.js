// A model's readings over time, as Python packs them, and the timeline lanes that show them.

import { clockText, plainNumber, percent } from "../../controls/formatting.js";
import { bufferOf } from "../../playback/motion.js";
import { WATCHED } from "../../timeline/events.js";
import { runsOf, spanAt } from "../../timeline/spans.js";

/** @import { LiveModel, RuleFields } from "../../kernel/messages.js" */
/** @import { Lane } from "../../timeline/lanes.js" */

/** The columns of a row. Each rule then has two: its level, and its state. */
const [TIME, PROBABILITY, VALUE, AVERAGE, FIRST_RULE] = [0, 1, 2, 3, 4];
/** A rule's state in the frame in which it fires. Otherwise it is 0 for off, or 1 for on. */
const FIRED = 2;

/** One person's readings, as a row of numbers for each of the model's frames. */
export class Readings {
  #rows = new Float32Array(0);

  /**
   * @param {LiveModel} model
   * @param {RuleFields[]} rules
   */
  constructor(model, rules) {
    this.model = model;
    this.rate = model.rate;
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

  /** The value and the time of each event that a model of events found, oldest first. */
  get events() {
    const { kind, delay } = this.model;
    return [...(kind === "event" ? this.column(VALUE).entries() : [])]
      .filter(([, value]) => value > WATCHED)
      .map(([frame, value]) => ({ value, time: this.start + frame / this.rate - delay }));
  }

  /**
   * Return the highest level that a rule can have, or that it needs if it counts events.
   * @param {RuleFields} rule
   */
  maxLevel(rule) {
    return scoreOf(rule, this.rules)?.most ?? Math.max(rule.reaches ?? 1, 1);
  }

  /**
   * Format a rule's level: as a number for a score or a count, and otherwise as a percentage.
   * @param {RuleFields} rule
   * @param {number} level
   */
  levelText(rule, level) {
    if (scoreOf(rule, this.rules)) return level.toFixed(this.maxLevel(rule) > 20 ? 0 : 1);
    return countsEvents(rule, this.model) ? String(level) : percent(level);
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
   * @param {string} note The text under the name of the model's lane.
   * @returns {Lane[]}
   */
  lanes(note) {
    const { rate, values, threshold, kind, levels } = this.model;
    const events = this.events.map(({ time, value }) => ({ start: time - this.start, value }));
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
        painter.part(0, 37).curve(probability, rate, 0, 1, levels ? null : threshold);
        if (levels) painter.part(0, 37).axis(levels);
        if (kind === "event") painter.part(38, 12).moments(events, values);
        else painter.part(39, 11).spans(answers);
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
    const { rate } = this;
    const [levels, states] = [0, 1].map((n) => this.column(FIRST_RULE + 2 * index + n));
    const switched = Int8Array.from(states, (state) => Math.sign(state));
    const on = runsOf(switched, rate).filter((run) => run.value);
    const count = states.filter((state) => state === FIRED).length;
    const times = ["never fires", "fires once"][count] ?? `fires ${count} times`;
    return {
      kind: "compared",
      name: rule.name,
      note: rule.kind === "score" ? `0 to ${plainNumber(rule.most ?? 0)}` : times,
      height: 32,
      paint: (painter) => {
        painter.fired(on);
        painter.curve(levels, rate, 0, this.maxLevel(rule), rule.reaches ?? null);
      },
      describe: (time) => {
        const run = spanAt(on, time);
        const level = this.levelText(rule, levels[Math.floor(time * rate)] ?? 0);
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
 * Return whether a rule follows one of an attitude's events, which it then counts.
 * @param {RuleFields} rule
 * @param {{kind: string, values: string[]}} attitude
 */
export function countsEvents({ when }, { kind, values }) {
  return kind === "event" && values.indexOf(when) > WATCHED;
}
