// Decides which lanes the timeline has, and what each one shows. The drawing is in lane-painter.js.

import { clockText, levelAt, rangeText } from "../controls/formatting.js";
import { addedLanes } from "./added-lanes.js";
import { detectionContent, markedContent, mistakesLane } from "./event-lanes.js";
import { soundLanes } from "./sound-lane.js";
import { spanAt } from "./spans.js";

/** @import { LanePainter } from "./lane-painter.js" */
/** @import { Playback } from "../playback/playback.js" */
/** @import { Predictions, Session } from "../state/session.js" */

/**
 * @typedef {object} Lane
 * @property {"ruler" | "labels" | "person" | "model" | "previous" | "compared" | "disagree" | "events" | "sound" | "feature"} kind
 * @property {string} name
 * @property {string} [actor] Clicking the lane selects this person.
 * @property {string} [note]
 * @property {string} [legend] Says what a mark in the lane means, while there is one.
 * @property {import("./spans.js").Range[]} [ranges] Clicking in one of these selects it.
 * @property {() => unknown} [remove] Takes the lane off the timeline.
 * @property {number} height
 * @property {(painter: LanePainter) => void} paint
 * @property {(time: number, reach: number) => string} describe Return the tooltip at `time`, give or take `reach` seconds.
 */

/** @type {Lane} */
const RULER = {
  kind: "ruler",
  name: "",
  height: 22,
  paint: (painter) => painter.ruler(),
  describe: (time) => clockText(time),
};
/** @type {Lane} */
const NOTHING_ADDED = {
  kind: "compared",
  name: "",
  height: 34,
  paint: (painter) => painter.note("Press “Show a feature…” to see a measurement here."),
  describe: () => "",
};
/** @type {Record<string, string>} */
const MARKS = {
  accepted: "a proposal that was accepted ",
  blind: "labelled in blind mode ",
  test: "set aside for testing ",
};
const ONLY_REMEMBERED =
  ", but only because it remembers your correction here. It may answer differently at similar moments.";
const NOT_TRACKED = "The person's head is not tracked here, so the model gives no answer.";
/**
 * The model lane's note, by what the model was trained on: this recording, this person or neither.
 */
export const TRAINED_ON_NOTES = new Map([
  ["recording", "trained on this recording"],
  ["person", "trained on this person"],
  ["", "has not seen this person"],
]);

/**
 * Return the timeline's lanes, from top to bottom.
 * @param {Playback} playback
 * @param {Session | null} session
 * @param {Lane[]} [models] Lanes to show in place of the latest model's.
 * @param {boolean} [replaceAll] Whether `models` replace all the other lanes except the ruler.
 * @returns {Lane[]}
 */
export function lanesOf(playback, session, models, replaceAll = false) {
  if (replaceAll) return [RULER, ...(models ?? [])];
  const last = [...eventLanes(playback), ...soundLanes(playback), ...addedLanes(playback)];
  if (!session) return [RULER, ...(last.length ? last : [NOTHING_ADDED])];
  return [
    RULER,
    labelLane(session),
    ...proposedLanes(session),
    ...(models ?? (session.blind ? [] : modelLanes(session))),
    ...annotatorLanes(session),
    ...last,
  ];
}

/**
 * Return the lane of the labels in force. Accepted guesses are drawn fainter than the rest, and
 * the weak agreement beside corrections is a thin line along the bottom.
 * @param {{labels: {spans: import("./spans.js").Span[], agreed?: import("./spans.js").Span[]}, values: string[], kind?: string}} session
 * @returns {Lane}
 */
export function labelLane({ labels: { spans, agreed = [] }, values, kind }) {
  if (kind === "event") return markedLane(spans, values);
  const direct = spans.filter(({ mark }) => mark !== "accepted");
  const accepted = spans.filter(({ mark }) => mark === "accepted");
  const keys = kind === "scale" ? "a value's key" : `1 for “${values[0]}” or 2 for “${values[1]}”`;
  const hint = `Play, then press ${keys}. Or drag here to select a time range.`;
  return {
    kind: "labels",
    name: "Labels",
    legend: agreed.length ? "thin line: uncorrected answers" : "",
    height: 36,
    paint(painter) {
      painter.faded(() => painter.part(31, 4).spans(agreed), 0.7);
      painter.spans(direct, values);
      painter.faded(() => painter.spans(accepted, values), 0.55);
      if (!spans.length && values.length) painter.note(hint);
    },
    describe(time) {
      const [span, weak] = [spanAt(spans, time), spanAt(agreed, time)];
      if (weak && !span) {
        return `This is not a label. The model answered “${values[weak.value]}” here. You corrected its answers nearby but left this one, so training treats it as probably right.`;
      }
      return span
        ? `${values[span.value]}, ${rangeText(span)}, ${MARKS[span.mark ?? ""] ?? ""}by ${span.annotator}`
        : "";
    },
  };
}

/**
 * Return the lane of an event attitude's labels.
 * @param {import("./spans.js").Span[]} spans
 * @param {string[]} values
 * @returns {Lane}
 */
function markedLane(spans, values) {
  const hint = `Nothing is marked yet. Press V, play the recording, and press 1 at each “${values[1]}”.`;
  const { paint, describe } = markedContent(spans, values);
  const orHint = (/** @type {LanePainter} */ p) => (spans.length ? paint(p) : p.note(hint));
  return {
    kind: "labels",
    name: "Labels",
    note: "shaded time was watched",
    height: 36,
    paint: orHint,
    describe,
  };
}

/**
 * Return the lane of labels that the model proposes, if there are any.
 * @param {Session} session
 * @returns {Lane[]}
 */
function proposedLanes({ proposals, values }) {
  /** @type {Lane} */
  const proposed = {
    kind: "compared",
    name: "Proposed",
    note: "red: the model is unsure",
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
 * Return a lane for each annotator, if there are several. They go below the model's lanes, so that
 * those do not move when an annotator is added.
 * @param {Session} session
 * @returns {Lane[]}
 */
function annotatorLanes({ labels: { tracks }, values, kind }) {
  return tracks.map(([name, spans]) => ({
    kind: "compared",
    name,
    height: 14,
    paint: (painter) => painter.spans(spans),
    describe: (time) => values[spanAt(spans, time)?.value ?? -1] ?? "",
    ...(kind === "event" && markedContent(spans, values)),
  }));
}

/**
 * Return the lanes of the latest model, the model before it, and the disagreements with the labels.
 * @param {Session} session
 * @returns {Lane[]}
 */
export function modelLanes({ model, values, overview }) {
  const { now, last, disagreements = [], remembered = [] } = model ?? {};
  const hint = "Press Train to see the model's answers for this recording.";
  return [
    explainingGaps(now, {
      kind: "model",
      name: model?.isEarlier ? `Earlier model: ${model.title}` : "Model",
      note: now ? TRAINED_ON_NOTES.get(now.seen) : "",
      legend: remembered.length ? "hatched: memory only" : "",
      height: 58,
      paint(painter) {
        if (!now) return painter.note(overview.readOnly ? "There is no model." : hint);
        painter
          .part(0, 44)
          .curve(now.probability, now.rate, 0, 1, now.levels ? null : now.threshold);
        if (now.levels) painter.part(0, 44).axis(now.levels);
        painter.part(46, 12).spans(now.runs);
        painter.hatch(remembered);
      },
      describe(time) {
        const run = now && spanAt(now.runs, time);
        if (!now || !run) return "";
        const height = now.probability[Math.floor(time * now.rate)];
        const memory = spanAt(remembered, time) ? ONLY_REMEMBERED : "";
        if (now.levels)
          return `level ${levelAt(height, now.levels)}, nearest to ${values[run.value]}${memory}`;
        const percentage = Math.round(100 * height);
        const of = now.threshold === null ? values[run.value] : values[1];
        return `says ${values[run.value]} (${percentage}% for ${of})${memory}`;
      },
      ...(now?.events && detectionContent(now, values)),
    }),
    explainingGaps(last, {
      kind: "previous",
      name: "Last model",
      height: 14,
      paint: (painter) =>
        painter.faded(() => painter[last?.events ? "moments" : "spans"](last?.runs ?? [])),
      describe(time) {
        const run = last && spanAt(last.runs, time);
        return run ? `said ${values[run.value]}` : "";
      },
    }),
    now?.events
      ? mistakesLane(now.events, values)
      : {
          kind: "disagree",
          name: now ? `Disagreements (${disagreements.length})` : "Disagreements",
          height: 14,
          ranges: disagreements,
          paint: (painter) => painter.alerts(disagreements),
          describe: () => (disagreements.length ? "Press N for the next disagreement" : ""),
        },
  ];
}

/**
 * Return a model's lane, with a tooltip that says why the lane is empty where it has no answer.
 * @param {Predictions | null | undefined} predictions
 * @param {Lane} lane
 * @returns {Lane}
 */
function explainingGaps(predictions, lane) {
  /** @param {number} time */
  const isGap = (time) =>
    Number.isNaN(predictions?.probability[Math.floor(time * predictions.rate)]);
  return {
    ...lane,
    describe: (time, reach) => (isGap(time) ? NOT_TRACKED : lane.describe(time, reach)),
  };
}

/**
 * Return the lane of the recording's events, if it has any.
 * @param {Playback} playback
 * @returns {Lane[]}
 */
function eventLanes(playback) {
  const events = playback.motion?.events ?? [];
  if (!events.length) return [];
  const describe = (/** @type {number} */ time, /** @type {number} */ reach) =>
    events
      .filter((event) => Math.abs(event.time - time) <= reach)
      .map(({ actor, name }) => (actor ? `${actor}: ${name}` : name))
      .join("; ");
  return [{ kind: "events", name: "Events", height: 16, paint: (p) => p.events(events), describe }];
}
