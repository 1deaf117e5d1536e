import assert from "node:assert/strict";
import { test } from "node:test";
import {
  edgeNear,
  moveEdge,
  nextRange,
  runsOf,
  spanAt,
  withEdgeAt,
} from "../../src/timeline/spans.js";

const span = (start, end, value) => ({ start, end, value });
const spans = [span(0, 10, 0), span(10, 20, 1), span(30, 40, 0)];
const dragged = (index, side, time) => moveEdge(spans, { span: spans[index], side }, time);

test("an edge that is set by key keeps the other edge, unless it has passed it", () => {
  const selection = { start: 2, end: 5 };
  assert.deepEqual(withEdgeAt(null, "start", 2, 30), { start: 2, end: 30 });
  assert.deepEqual(withEdgeAt(selection, "end", 9, 30), { start: 2, end: 9 });
  assert.deepEqual(withEdgeAt(selection, "start", 9, 30), { start: 9, end: 30 });
  assert.deepEqual(withEdgeAt(selection, "end", 1, 30), { start: 0, end: 1 });
  assert.equal(withEdgeAt(selection, "end", 0, 30), null);
});

test("a span includes its start and not its end", () => {
  assert.equal(spanAt(spans, 10), spans[1]);
  assert.equal(spanAt(spans, 20), null);
});

test("of two edges that touch, the pointer takes the one of the span that it is in", () => {
  assert.deepEqual(edgeNear(spans, 9.8, 0.5), { span: spans[0], side: "end" });
  assert.deepEqual(edgeNear(spans, 10.2, 0.5), { span: spans[1], side: "start" });
  assert.deepEqual(edgeNear(spans, 29.7, 0.5), { span: spans[2], side: "start" });
  assert.equal(edgeNear(spans, 15, 100), null);
});

test("growing a span labels, and shrinking it clears or hands over to its neighbour", () => {
  assert.deepEqual(dragged(1, "end", 25).changes, [span(10, 25, 1)]);
  assert.deepEqual(dragged(1, "end", 15).changes, [span(15, 20, null)]);
  assert.deepEqual(dragged(1, "start", 12).changes, [span(0, 12, 0)]);
  assert.deepEqual(dragged(1, "start", 10).changes, []);
});

test("an edge cannot be dragged past the other", () => {
  for (const side of ["start", "end"]) {
    for (let time = 0; time <= 60; time += 2.5) {
      const { moved } = dragged(2, side, time);
      assert.ok(moved.end > moved.start);
    }
  }
});

test("the next range wraps round, in both directions", () => {
  assert.equal(nextRange(spans, 10, 1), spans[2]);
  assert.equal(nextRange(spans, 30, 1), spans[0]);
  assert.equal(nextRange(spans, 10, -1), spans[0]);
  assert.equal(nextRange(spans, 0, -1), spans[2]);
  assert.equal(nextRange([], 0, 1), null);
});

test("frames become runs", () => {
  assert.deepEqual(runsOf([0, 0, 1, 1, 1], 2), [span(0, 1, 0), span(1, 2.5, 1)]);
  assert.deepEqual(runsOf([], 2), []);
});
