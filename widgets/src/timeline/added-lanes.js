// The lanes that a user adds to the timeline: features, channels, and their own data from Python.

import { rangeText } from "../controls/formatting.js";
import { bufferOf } from "../playback/motion.js";

/** @import { PackedLane } from "../kernel/messages.js" */
/** @import { Playback } from "../playback/playback.js" */
/** @import { Lane } from "./lanes.js" */
/** @typedef {Pick<Lane, "note" | "height" | "ranges" | "paint" | "describe">} Content */

/** @param {number} number */
const short = (number) => String(Number(number.toPrecision(3)));

/**
 * Return the added lanes, each with a way to remove it.
 * @param {Playback} playback
 * @returns {Lane[]}
 */
export function addedLanes({ remote }) {
  return remote.get("lanes").shown.map((packed) => ({
    kind: "feature",
    name: packed.title,
    remove: () => remote.link.ask("remove lane", { name: packed.name }).catch(() => {}),
    ...(packed.curve ? curveContent(packed, packed.curve) : spansContent(packed)),
  }));
}

/**
 * @param {PackedLane} packed
 * @param {DataView<ArrayBuffer>} bytes
 * @returns {Content}
 */
function curveContent({ title, rate = 1 }, bytes) {
  const data = new Float32Array(bufferOf(bytes));
  // A comparison with a gap, which is NaN, is false.
  const low = data.reduce((least, value) => (value < least ? value : least), Infinity);
  const high = data.reduce((most, value) => (value > most ? value : most), -Infinity);
  return {
    note: `${short(low)} to ${short(high)}`,
    height: 34,
    paint: (painter) => painter.curve(data, rate, low, high, null),
    describe(time) {
      const value = data[Math.min(Math.round(time * rate), data.length - 1)];
      return Number.isNaN(value) ? "" : `${title}: ${short(value)}`;
    },
  };
}

/**
 * Return the content of a lane of spans and moments, or of an empty lane that says why it is.
 * @param {PackedLane} packed
 * @returns {Content}
 */
function spansContent({ note, spans = [], values = [] }) {
  const all = spans.map(([start, end, value]) => ({ start, end, value }));
  const ranges = all.filter(({ start, end }) => end > start);
  const moments = all
    .filter(({ start, end }) => end === start)
    .map(({ start, value }) => ({ time: start, name: values[value], actor: null }));
  return {
    height: 26,
    ranges,
    paint(painter) {
      if (note) painter.note(note);
      painter.spans(ranges, values);
      painter.events(moments);
    },
    describe(time, reach) {
      const within = ranges.filter(({ start, end }) => start <= time && time < end);
      const near = moments.filter((moment) => Math.abs(moment.time - time) <= reach);
      const texts = within.map((span) => `${values[span.value]} ${rangeText(span)}`.trim());
      return [...texts, ...near.map(({ name }) => name)].slice(0, 5).join("; ");
    },
  };
}
