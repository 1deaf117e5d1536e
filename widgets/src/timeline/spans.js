// Arithmetic on sorted spans that do not overlap. Times are seconds, and an end is excluded.

/** @import { LabelRow, SpanEdit } from "../kernel/messages.js" */
/** @typedef {{start: number, end: number}} Range */
/** @typedef {Range & {value: number} & Partial<LabelRow>} Span A label, or a run of a model's answers. */
/** @typedef {SpanEdit} Change A new value for a range. A null value clears the labels. */
/** @typedef {{span: Span, side: "start" | "end"}} Edge */

/** The shortest that a span can be dragged to, in seconds. */
const SHORTEST = 0.05;

/**
 * Return a selection that has one of its edges at `time`. The other edge stays where it was, if
 * that leaves something selected. Otherwise the selection runs to that end of the recording.
 * @param {Range | null} selection
 * @param {"start" | "end"} edge
 * @param {number} time
 * @param {number} duration The length of the recording.
 * @returns {Range | null} Null if it would be empty.
 */
export function withEdgeAt(selection, edge, time, duration) {
  const ranges = [selection ?? [], { start: 0, end: duration }].flat();
  const moved = ranges.map(({ start, end }) => ({ start, end, [edge]: time }));
  return moved.find(({ start, end }) => start < end) ?? null;
}

/**
 * Return the span that contains `time`, or null.
 * @template {Range} T
 * @param {T[]} spans
 * @param {number} time
 */
export function spanAt(spans, time) {
  return spans.find(({ start, end }) => start <= time && time < end) ?? null;
}

/**
 * Return the nearest edge within `reach` seconds of `time`. Where two spans touch, return the edge
 * of the one that contains `time`.
 * @param {Span[]} spans
 * @param {number} time
 * @param {number} reach
 * @returns {Edge | null}
 */
export function edgeNear(spans, time, reach) {
  const inside = spanAt(spans, time);
  // The middle of a short span is left for selecting it.
  let nearest = inside ? Math.min(reach, (inside.end - inside.start) / 3) : reach;
  /** @type {Edge | null} */
  let best = null;
  for (const span of inside ? [inside] : spans) {
    for (const side of /** @type {const} */ (["start", "end"])) {
      const distance = Math.abs(span[side] - time);
      if (distance <= nearest) [best, nearest] = [{ span, side }, distance];
    }
  }
  return best;
}

/**
 * Return the span as it is after its edge is dragged to `time`, and the changes that make it so. A
 * neighbour that touches the edge grows into any space that is freed.
 * @param {Span[]} spans
 * @param {Edge} edge
 * @param {number} time
 * @returns {{moved: Span, changes: Change[]}}
 */
export function moveEdge(spans, { span, side }, time) {
  const least = Math.min(SHORTEST, span.end - span.start);
  const to =
    side === "start" ? Math.min(time, span.end - least) : Math.max(time, span.start + least);
  const moved = { start: span.start, end: span.end, value: span.value, [side]: to };
  if (to === span[side]) return { moved, changes: [] };
  if (moved.end - moved.start > span.end - span.start) return { moved, changes: [moved] };
  const facing = side === "start" ? "end" : "start";
  const neighbour = spans.find((other) => other[facing] === span[side]);
  const freed = { start: Math.min(to, span[side]), end: Math.max(to, span[side]), value: null };
  const { start, end, value } = neighbour ?? freed;
  return { moved, changes: [neighbour ? { start, end, value, [facing]: to } : freed] };
}

/**
 * Return the first range that starts after `time` (1) or the last that starts before it (-1),
 * wrapping round at the ends. Return null if there are no ranges.
 * @param {Range[]} ranges
 * @param {number} time
 * @param {1 | -1} direction
 */
export function nextRange(ranges, time, direction) {
  const ordered = direction > 0 ? ranges : ranges.toReversed();
  return ordered.find(({ start }) => (start - time) * direction > 1e-6) ?? ordered[0] ?? null;
}

/**
 * Convert one value for each frame into spans of equal values.
 * @param {ArrayLike<number>} values
 * @param {number} rate Frames a second.
 * @returns {Span[]}
 */
export function runsOf(values, rate) {
  const runs = [];
  for (let first = 0, frame = 1; frame <= values.length; frame++) {
    if (values[frame] === values[first]) continue;
    runs.push({ start: first / rate, end: frame / rate, value: values[first] });
    first = frame;
  }
  return runs;
}
