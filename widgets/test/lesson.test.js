import assert from "node:assert/strict";
import { test } from "node:test";

import { StepClock } from "../src/pages/teach/step-clock.js";

async function started() {
  let number = 0;
  const lesson = new StepClock(async () => /** @type {any} */ ([{ number: ++number }]));
  await lesson.restart();
  lesson.toggle();
  /** @param {number} seconds */
  const wait = async (seconds) => {
    for (let frame = 0; frame < seconds * 10; frame++) await Promise.resolve(lesson.advance(0.1));
  };
  return { lesson, wait };
}

test("a rating just after a change goes to the action that was seen", async () => {
  const { lesson, wait } = await started();
  await wait(3.4);
  assert.deepEqual([lesson.steps?.[0].number, lesson.seen?.number], [2, 1]);
  await wait(0.7);
  assert.equal(lesson.seen?.number, 2);
});

test("but not after a change that the author asked for", async () => {
  const { lesson } = await started();
  await lesson.next();
  assert.equal(lesson.seen?.number, 2);
});

test("a replay shows what was seen, stays on it, and then goes on in order", async () => {
  const { lesson, wait } = await started();
  await wait(3.4);
  lesson.replay(0);
  await wait(9);
  assert.deepEqual([lesson.seen?.number, lesson.advance(0)], [1, false]);
  await lesson.next();
  assert.equal(lesson.seen?.number, 2);
});
