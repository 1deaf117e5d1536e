// Arithmetic on the labels of an event attitude, whose marks lie on top of the watched stretches.

import { edgeNear, moveEdge } from "./spans.js";

/** @import { Change, Edge, Span } from "./spans.js" */

/** The index of the value that says that a stretch was watched. */
export const WATCHED = 0;
/** What the pages call that value. */
export const WATCHED_NAME = "watched";
/** A moment is at the playhead if it is within this many seconds. */
export const MOMENT_REACH = 0.5;

/** @param {{start: number, end: number}} range */
export const isMoment = ({ start, end }) => start === end;

/**
 * Split labels into the marked events and the watched stretches.
 * @template {{value: number | null}} T
 * @param {T[]} spans
 */
export function marksAndWatched(spans) {
  const marks = spans.filter(({ value }) => value !== WATCHED);
  return { marks, watched: spans.filter(({ value }) => value === WATCHED) };
}

/**
 * Return the moment that is nearest to `time`, or null if none is within `reach` seconds.
 * @template {{start: number, end: number}} T
 * @param {T[]} spans
 * @param {number} time
 * @param {number} reach
 */
export function momentNear(spans, time, reach) {
  const distance = (/** @type {T} */ { start }) => Math.abs(start - time);
  const near = spans.filter((span) => isMoment(span) && distance(span) <= reach);
  return near.sort((a, b) => distance(a) - distance(b)).at(0) ?? null;
}

/**
 * Return the moments as they will be once `changes` have been saved.
 * @param {Span[]} spans
 * @param {Change[]} changes
 */
export function momentsAfter(spans, changes) {
  let moments = spans.filter(isMoment);
  for (const { start, end, value } of marksAndWatched(changes).marks) {
    moments = moments.filter(
      (one) => one.start !== start && (one.start < start || one.start >= end),
    );
    if (start === end && value !== null) moments.push({ start, end, value });
  }
  return moments;
}

/**
 * Return the changes that move a moment to `time`.
 * @param {Span} moment
 * @param {number} time
 * @returns {Change[]}
 */
export function moveMoment({ start, value }, time) {
  const removed = { start, end: start, value: null };
  return time === start ? [] : [removed, { start: time, end: time, value }];
}

/**
 * Return the moment or the edge that the pointer would drag. A mark comes before watched time.
 * @param {Span[]} spans
 * @param {number} time
 * @param {number} reach
 * @returns {Edge | null}
 */
export function eventEdgeNear(spans, time, reach) {
  const [moment, { marks, watched }] = [momentNear(spans, time, reach), marksAndWatched(spans)];
  if (moment) return { span: moment, side: "start" };
  return edgeNear(marks, time, reach) ?? edgeNear(watched, time, reach);
}

/**
 * Drag a moment or an edge, as `moveEdge` does. What lies above or beneath it stays as it is.
 * @param {Span[]} spans
 * @param {Edge} edge
 * @param {number} time
 * @returns {{moved: Span, changes: Change[]}}
 */
export function moveEventEdge(spans, edge, time) {
  const { span } = edge;
  if (isMoment(span))
    return { moved: { ...span, start: time, end: time }, changes: moveMoment(span, time) };
  const { moved, changes } = moveEdge([span], edge, time);
  const freed = changes.find(({ value }) => value === null);
  if (!freed) return { moved, changes };
  const { marks, watched } = marksAndWatched(spans);
  const kept = (span.value === WATCHED ? marks : watched)
    .filter(({ start, end }) => start < freed.end && end >= freed.start)
    .map(({ start, end, value }) => ({ start, end, value }));
  return { moved, changes: [freed, ...kept] };
}
