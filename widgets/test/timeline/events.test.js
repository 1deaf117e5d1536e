import assert from "node:assert/strict";
import { test } from "node:test";
import { keyOfValue, valueOfKey } from "../../src/controls/keys.js";
import {
  eventEdgeNear,
  momentNear,
  momentsAfter,
  moveEventEdge,
  moveMoment,
} from "../../src/timeline/events.js";
import { matchingLanes } from "../../src/timeline/lane-picker.js";

const watched = { start: 0, end: 10, value: 0 };
const [nod, wave] = [
  { start: 4, end: 4, value: 1 },
  { start: 9.8, end: 9.8, value: 2 },
];
const bow = { start: 6, end: 7, value: 3 };
const SPANS = [watched, nod, bow, wave];

test("a moment is dragged in preference to the edge of the watched time beneath it", () => {
  assert.equal(eventEdgeNear(SPANS, 9.95, 0.3)?.span, wave);
  assert.equal(eventEdgeNear(SPANS, 6.1, 0.3)?.span, bow);
  assert.equal(eventEdgeNear(SPANS, 0.1, 0.3)?.span, watched);
  assert.equal(momentNear(SPANS, 6, 0.5), null);
});

test("a second nudge finds the moment where the first one, still unsaved, put it", () => {
  const first = moveMoment(nod, 4.05);
  const moved = momentNear(momentsAfter(SPANS, first), 4.05, 0.5);
  assert.ok(moved);
  const times = momentsAfter(SPANS, [...first, ...moveMoment(moved, 4.1), watched]).map(
    ({ start }) => start,
  );
  assert.deepEqual(times, [9.8, 4.1]);
});

test("shortening watched time keeps its marks, and shortening a mark keeps the time watched", () => {
  const { changes } = moveEventEdge(SPANS, { span: watched, side: "end" }, 8);
  assert.deepEqual(changes, [{ start: 8, end: 10, value: null }, wave]);
  const shorter = moveEventEdge(SPANS, { span: bow, side: "end" }, 6.5);
  assert.deepEqual(shorter.changes, [{ start: 6.5, end: 7, value: null }, watched]);
});

test("each value's key gives that value", () => {
  for (const kind of ["state", "event"])
    for (const value of [1, 2, 8])
      assert.equal(valueOfKey(Number(keyOfValue(value, kind)) - 1, kind), value);
  assert.deepEqual([keyOfValue(0, "event"), keyOfValue(9, "state")], ["V", ""]);
});

test("a search needs every word, in a lane's title or its group's", () => {
  /** @type {import("../../src/kernel/messages.js").LaneGroup[]} */
  const groups = [
    {
      title: "head movement",
      lanes: [
        ["a", "speed"],
        ["b", "nodding"],
      ],
    },
    { title: "signals", lanes: [["c", "Speed of the car"]] },
  ];
  const found = (/** @type {string} */ text) =>
    matchingLanes(groups, text).flatMap(({ lanes }) => lanes.map(([name]) => name));
  assert.deepEqual([found("SPEED"), found("speed head "), found("tail")], [["a", "c"], ["a"], []]);
});
