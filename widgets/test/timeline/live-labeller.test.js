import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../src/playback/clock.js";
import { LiveLabeller } from "../../src/timeline/live-labeller.js";

function setUp() {
  const clock = new Clock();
  const labeller = new LiveLabeller(clock);
  const sent = [];
  labeller.on("stroke", ({ start, end, value }, id, growing) =>
    sent.push({ span: [start, end, value], id, growing }),
  );
  clock.reset(60);
  clock.play();
  return { clock, labeller, sent, spans: () => sent.map(({ span }) => span) };
}

test("a value holds until the next key, with no gap between them", () => {
  const { clock, labeller, spans } = setUp();
  clock.advance(1);
  labeller.hold(0);
  clock.advance(2);
  labeller.hold(1);
  clock.advance(1);
  labeller.release();
  clock.advance(1);
  assert.deepEqual(spans(), [
    [1, 3, 0],
    [3, 4, 1],
  ]);
});

test("what is jumped over is not labelled", () => {
  const { clock, labeller, spans } = setUp();
  labeller.hold(1);
  clock.advance(1);
  clock.seek(30);
  clock.advance(1);
  clock.pause();
  assert.deepEqual(spans(), [
    [0, 1, 1],
    [30, 31, 1],
  ]);
});

test("a long stroke is sent as it grows, under one id", () => {
  const { clock, labeller, sent } = setUp();
  labeller.hold(1);
  for (let i = 0; i < 12; i++) clock.advance(1);
  labeller.release();
  assert.deepEqual(
    sent.map(({ span, growing }) => [span[1], growing]),
    [
      [5, true],
      [10, true],
      [12, false],
    ],
  );
  assert.equal(new Set(sent.map(({ id }) => id)).size, 1);
});

test("the end of the recording releases the held value", () => {
  const { clock, labeller, spans } = setUp();
  clock.seek(59);
  labeller.hold(null);
  clock.advance(3);
  assert.deepEqual(spans(), [[59, 60, null]]);
  assert.equal(labeller.held, null);
});
