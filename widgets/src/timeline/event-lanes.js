// The timeline's lanes for an event attitude: its labels, and a model's detections and mistakes.

import { clockText, percent, rangeText } from "../controls/formatting.js";
import { marksAndWatched, momentNear } from "./events.js";
import { spanAt } from "./spans.js";

/** @import { ShownEvent } from "../kernel/messages.js" */
/** @import { Predictions } from "../state/session.js" */
/** @import { Lane } from "./lanes.js" */
/** @import { Span } from "./spans.js" */
/** @typedef {Pick<Lane, "paint" | "describe">} Content */

/** @type {Record<ShownEvent["outcome"], string>} */
const OUTCOMES = {
  found: "where you marked it",
  missed: "missed",
  "false alarm": "a false alarm",
  unchecked: "in a part that is not marked as watched",
};

/**
 * Return the content of a lane of marks and watched time. Accepted guesses are drawn fainter.
 * @param {Span[]} spans
 * @param {string[]} values
 * @returns {Content}
 */
export function markedContent(spans, values) {
  const [{ marks, watched }, accepted] = [marksAndWatched(spans), spans.filter(isAccepted)];
  return {
    paint(painter) {
      const names = painter.height > 20 ? values : undefined;
      painter.eventLabels(
        spans.filter((span) => !isAccepted(span)),
        names,
      );
      painter.faded(() => painter.eventLabels(accepted, names), 0.65);
    },
    describe(time, reach) {
      const span = momentNear(marks, time, reach) ?? spanAt(marks, time) ?? spanAt(watched, time);
      if (!span) return "not watched";
      const how = isAccepted(span) ? "suggested by the model and answered " : "";
      return `${values[span.value]}, ${rangeText(span)}, ${how}by ${span.annotator}`;
    },
  };
}

/** @param {Span} span */
function isAccepted({ mark }) {
  return mark === "accepted";
}

/**
 * Return the content of a model's lane. A detection is hollow unless it finds a marked event.
 * @param {Predictions} now
 * @param {string[]} values
 * @returns {Content}
 */
export function detectionContent({ events, probability, rate, threshold }, values) {
  const detections = (events ?? [])
    .filter(({ outcome }) => outcome !== "missed")
    .map((one) => ({ ...one, start: one.time, end: one.time, hollow: one.outcome !== "found" }));
  return {
    paint(painter) {
      painter.part(0, 42).curve(probability, rate, 0, 1, threshold);
      painter.part(44, 14).moments(detections, values);
    },
    describe(time, reach) {
      const one = momentNear(detections, time, reach);
      if (!one) return `${percent(probability[Math.floor(time * rate)])} chance of an event here`;
      const found = `finds ${values[one.value]} (${percent(one.probability)})`;
      return `${found} at ${clockText(one.time)}, ${OUTCOMES[one.outcome]}`;
    },
  };
}

/**
 * Return the lane of a model's misses and false alarms.
 * @param {ShownEvent[]} events
 * @param {string[]} values
 * @returns {Lane}
 */
export function mistakesLane(events, values) {
  const mistakes = events
    .filter(({ outcome }) => outcome === "missed" || outcome === "false alarm")
    .map((one) => ({ ...one, name: one.outcome, start: one.time, end: one.time }));
  const missed = mistakes.filter(({ outcome }) => outcome === "missed").length;
  const isChecked = events.some(({ outcome }) => outcome !== "unchecked");
  return {
    kind: "disagree",
    name: isChecked ? `${missed} missed, ${mistakes.length - missed} false` : "Mistakes",
    height: 16,
    paint: (painter) => painter.events(mistakes, painter.theme.alert),
    describe(time, reach) {
      const one = momentNear(mistakes, time, reach);
      if (one) return `${values[one.value]}: ${OUTCOMES[one.outcome]}`;
      return mistakes.length ? "Press N for the next miss or false alarm" : "";
    },
  };
}
