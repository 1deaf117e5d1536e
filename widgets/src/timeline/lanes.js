// Which lanes the timeline has, and what is in them. Drawing is in lane-painter.js.

import { clockText, rangeText } from "../controls/formatting.js";
import { spanAt } from "./spans.js";

/** @import { Painter } from "./lane-painter.js" */
/** @import { Session } from "../state/session.js" */

/**
 * @typedef {object} Lane
 * @property {"ruler" | "labels" | "person" | "model" | "previous" | "compared" | "disagree" | "events" | "feature"} kind
 * @property {string} name
 * @property {string} [actor] Using it chooses this person.
 * @property {string} [note]
 * @property {number} height
 * @property {(painter: Painter) => void} paint
 * @property {(time: number, reach: number) => string} describe What the pointer is over.
 */

/** @type {Record<string, string>} */
const MARKS = { accepted: "a guess accepted ", blind: "made blind ", test: "set aside " };
export const SEEN = new Map([
  ["recording", "trained on this recording"],
  ["person", "trained on this person"],
  ["", "has not seen this person"],
]);

/**
 * @param {Session} session
 * @param {Lane[]} [models] Lanes to show in place of the latest model's.
 * @param {boolean} [whole] Whether they take the place of all the others.
 * @returns {Lane[]}
 */
export function lanesOf(session, models = session.blind ? [] : modelLanes(session), whole = false) {
  /** @type {Lane} */
  const ruler = {
    kind: "ruler",
    name: "",
    height: 22,
    paint: (p) => p.ruler(),
    describe: (t) => clockText(t),
  };
  if (whole) return [ruler, ...models];
  return [
    ruler,
    labelLane(session),
    ...proposedLanes(session),
    ...models,
    ...annotatorLanes(session),
    ...eventLanes(session),
    ...featureLanes(session),
  ];
}

/**
 * @param {{labels: {spans: import("./spans.js").Span[]}, values: string[]}} session
 * @returns {Lane}
 */
export function labelLane({ labels: { spans }, values }) {
  return {
    kind: "labels",
    name: "Labels",
    height: 36,
    paint(painter) {
      painter.spans(
        spans.filter(({ mark }) => mark !== "accepted"),
        values,
      );
      painter.faded(
        () =>
          painter.spans(
            spans.filter(({ mark }) => mark === "accepted"),
            values,
          ),
        0.55,
      );
      if (!spans.length && values.length) {
        painter.note(
          `Play, then press 1 for ${values[0]} or 2 for ${values[1]}. Or drag out a stretch here.`,
        );
      }
    },
    describe(time) {
      const span = spanAt(spans, time);
      return span
        ? `${values[span.value]}, ${rangeText(span)}, ${MARKS[span.mark ?? ""] ?? ""}by ${span.annotator}`
        : "";
    },
  };
}

/**
 * What the model proposes.
 * @param {Session} session
 * @returns {Lane[]}
 */
function proposedLanes({ proposals, values }) {
  /** @type {Lane} */
  const proposed = {
    kind: "compared",
    name: "Proposed",
    note: "red is doubtful",
    height: 30,
    paint(painter) {
      painter.part(0, 20).unsaved(proposals);
      painter.part(20, 11).alerts(proposals.filter(({ doubtful }) => doubtful));
    },
    describe: (time) => values[spanAt(proposals, time)?.value ?? -1] ?? "",
  };
  return proposals.length ? [proposed] : [];
}

/**
 * One for each annotator, where there are several. They come below the model's, which stay put.
 * @param {Session} session
 * @returns {Lane[]}
 */
function annotatorLanes({ labels: { tracks }, values }) {
  return tracks.map(([name, spans]) => ({
    kind: "compared",
    name,
    height: 14,
    paint: (painter) => painter.spans(spans),
    describe: (time) => values[spanAt(spans, time)?.value ?? -1] ?? "",
  }));
}

/**
 * @param {Session} session
 * @returns {Lane[]}
 */
function modelLanes({ model, values, overview }) {
  const { now, last, disagreements = [] } = model ?? {};
  return [
    {
      kind: "model",
      name: "Model",
      note: now ? SEEN.get(now.seen) : "",
      height: 58,
      paint(painter) {
        if (!now)
          return painter.note(
            overview.readOnly
              ? "There is no model."
              : "Press Train to see what the model makes of this recording.",
          );
        painter.part(0, 44).curve(now.probability, now.rate, 0, 1, now.threshold);
        painter.part(46, 12).spans(now.runs);
      },
      describe(time) {
        const run = now && spanAt(now.runs, time);
        if (!now || !run) return "";
        const chance = Math.round(100 * now.probability[Math.floor(time * now.rate)]);
        const of = now.threshold === null ? values[run.value] : values[1];
        return `says ${values[run.value]} (${chance}% for ${of})`;
      },
    },
    {
      kind: "previous",
      name: "Last model",
      height: 14,
      paint: (painter) => painter.faded(() => painter.spans(last?.runs ?? [])),
      describe(time) {
        const run = last && spanAt(last.runs, time);
        return run ? `said ${values[run.value]}` : "";
      },
    },
    {
      kind: "disagree",
      name: now ? `Disagreements (${disagreements.length})` : "Disagreements",
      height: 14,
      paint: (painter) => painter.alerts(disagreements),
      describe: () => (disagreements.length ? "Press N for the next disagreement" : ""),
    },
  ];
}

/**
 * @param {Session} session
 * @returns {Lane[]}
 */
function eventLanes({ playback }) {
  const events = playback.motion?.events ?? [];
  if (!events.length) return [];
  const describe = (/** @type {number} */ time, /** @type {number} */ reach) =>
    events
      .filter((event) => Math.abs(event.time - time) <= reach)
      .map(({ actor, name }) => (actor ? `${actor}: ${name}` : name))
      .join("; ");
  return [{ kind: "events", name: "Events", height: 16, paint: (p) => p.events(events), describe }];
}

/**
 * @param {Session} session
 * @returns {Lane[]}
 */
function featureLanes({ featureLanes }) {
  /** @param {number} number */
  const short = (number) => String(Number(number.toPrecision(3)));
  return featureLanes.map(({ name, data, rate }) => {
    const low = data.reduce((a, b) => Math.min(a, b));
    const high = data.reduce((a, b) => Math.max(a, b));
    return {
      kind: "feature",
      name,
      note: `${short(low)} to ${short(high)}`,
      height: 34,
      paint: (painter) => painter.curve(data, rate, low, high, null),
      describe: (time) =>
        `${name}: ${short(data[Math.min(Math.round(time * rate), data.length - 1)])}`,
    };
  });
}
