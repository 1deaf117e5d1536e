import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Emitter } from "../../src/kernel/emitter.js";
import { Clock } from "../../src/playback/clock.js";
import { PlayheadReporter } from "../../src/playback/playhead-reporter.js";
import { nearestPoint, pointsOf } from "../../src/views/plot-points.js";

function setUp() {
  const values = { time: 0, playing: false, report_rate: 0 };
  const [sent, listeners, shared] = [[], {}, { values, revisions: {} }];
  const clock = Object.assign(new Clock(), { duration: 100 });
  const playback = Object.assign(new Emitter(), { clock, key: "walk" });
  Object.defineProperty(playback, "playhead", {
    get: () => ({ time: clock.time, playing: clock.playing }),
  });
  playback.setPlayhead = ({ time }) => time === undefined || clock.seek(time);
  const model = {
    get: () => shared,
    on: (event, listener) => (listeners[event] = listener),
    send: (request) => sent.push(request),
    widget_manager: {},
  };
  const reporter = new PlayheadReporter(model, playback);
  const answer = async () => (listeners["msg:custom"]({ id: sent.at(-1).id }), settled());
  const times = () => sent.map((request) => request.with.values.time);
  return { clock, reporter, shared, answer, times };
}

test("a slow kernel is told of the first seek and the last", async () => {
  const { clock, answer, times } = setUp();
  for (const time of [1, 2, 3, 4]) {
    clock.seek(time);
    await settled();
  }
  await answer();
  await answer();
  assert.deepEqual(times(), [1, 4]);
});

test("playing and looping are reported only when they start and stop", async () => {
  const { clock, answer, times } = setUp();
  clock.setLoop({ start: 0, end: 2 });
  clock.play();
  await settled();
  await answer();
  for (let step = 0; step < 9; step++) (clock.advance(0.5), await settled());
  clock.pause();
  await settled();
  await answer();
  assert.deepEqual(times(), [undefined, 0.5]);
});

test("a change from Python is followed once, and is not reported back", async () => {
  const { clock, reporter, shared, times } = setUp();
  Object.assign(shared, { values: { ...shared.values, time: 30 }, revisions: { time: 1 } });
  reporter.followKernel(false);
  await settled();
  assert.deepEqual([clock.time, times()], [30, []]);
  clock.time = 40;
  reporter.followKernel(false);
  assert.equal(clock.time, 40);
});

test("a speed that Python set steps to the next one on offer", () => {
  const clock = new Clock();
  const stepped = (direction) => (clock.setSpeed(1.5), clock.changeSpeed(direction), clock.speed);
  assert.deepEqual([stepped(1), stepped(-1)], [2, 1]);
});

test("a plot's nearest point is of the recording on show", () => {
  const customdata = [
    ["a", 0, 5],
    ["a", 5, 9],
    ["b", 6, 7],
  ];
  const trace = { visible: true, x: [1, 2, 3], y: [0, 0, 0], xaxis: "x", yaxis: "y", customdata };
  const points = pointsOf([trace], ["recording", "start", "end"]);
  const found = [
    ["a", 4],
    ["a", 5],
    ["a", 50],
    ["b", 0],
    ["c", 0],
  ];
  const xs = found.map(([name, time]) => nearestPoint(points, name, "user", time)?.x);
  assert.deepEqual(xs, [1, 2, 2, 3, undefined]);
});
