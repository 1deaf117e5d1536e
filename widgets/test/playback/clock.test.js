import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../src/playback/clock.js";

function playing(duration) {
  const clock = new Clock();
  clock.reset(duration);
  clock.play();
  return clock;
}

test("time runs at the chosen speed, which stops at 0.25 and 8", () => {
  const clock = playing(100);
  for (let i = 0; i < 9; i++) clock.changeSpeed(1);
  clock.advance(1);
  assert.equal(clock.time, 8);
  for (let i = 0; i < 9; i++) clock.changeSpeed(-1);
  clock.advance(1);
  assert.equal(clock.time, 8.25);
});

test("playback stops at the end, and starts again from the beginning", () => {
  const clock = playing(2);
  clock.advance(5);
  assert.deepEqual([clock.time, clock.playing], [2, false]);
  clock.toggle();
  assert.deepEqual([clock.time, clock.playing], [0, true]);
});

test("a loop plays nothing outside itself", () => {
  const clock = playing(100);
  const played = [];
  clock.on("played", (from, to) => played.push([from, to]));
  clock.setLoop({ start: 10, end: 13 });
  for (let i = 0; i < 3; i++) clock.advance(2);
  assert.deepEqual(played.flat(), [10, 12, 12, 13, 10, 12]);
});

test("seeking stays within the recording, and a paused clock stands still", () => {
  const clock = playing(10);
  clock.pause();
  clock.seek(-Infinity);
  clock.advance(1);
  assert.equal(clock.time, 0);
  clock.seek(Infinity);
  assert.equal(clock.time, 10);
});
