// Arithmetic on sorted spans that do not overlap. Times are seconds, and an end is excluded.

/** @typedef {{start: number, end: number}} Range */
/** @typedef {Range & {value: number, annotator?: string, mark?: string}} Span */
/** @typedef {Range & {value: number | null}} Change A null value clears. */
/** @typedef {{span: Span, side: "start" | "end"}} Edge */

const SHORTEST = 0.05;

/**
 * @param {Span[]} spans
 * @param {number} time
 */
export function spanAt(spans, time) {
  return spans.find(({ start, end }) => start <= time && time < end) ?? null;
}

/**
 * The nearest edge within `reach`. Of two that touch, that of the span which `time` is in.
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
 * What dragging an edge to `time` changes. A neighbour that touches the edge follows it.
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
  const grown = neighbour && {
    start: neighbour.start,
    end: neighbour.end,
    value: neighbour.value,
    [facing]: to,
  };
  return { moved, changes: [grown ?? freed] };
}

/**
 * The first range that starts after `time`, or the last that starts before it. It wraps round.
 * @param {Range[]} ranges
 * @param {number} time
 * @param {1 | -1} way
 */
export function nextRange(ranges, time, way) {
  const ordered = way > 0 ? ranges : ranges.toReversed();
  return ordered.find(({ start }) => (start - time) * way > 1e-6) ?? ordered[0] ?? null;
}

/**
 * A value for each frame, as spans.
 * @param {ArrayLike<number>} values
 * @param {number} rate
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
