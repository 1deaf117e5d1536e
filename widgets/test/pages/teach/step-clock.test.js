import assert from "node:assert/strict";
import { test } from "node:test";

import { StepClock } from "../../../src/pages/teach/step-clock.js";

async function started() {
  let number = 0;
  const clock = new StepClock(async () => /** @type {any} */ ([{ number: ++number }]));
  await clock.restart();
  clock.toggle();
  /** @param {number} seconds */
  const wait = async (seconds) => {
    for (let frame = 0; frame < seconds * 10; frame++) await Promise.resolve(clock.advance(0.1));
  };
  return { clock, wait };
}

test("a rating just after a change goes to the action that was seen", async () => {
  const { clock, wait } = await started();
  await wait(3.4);
  assert.deepEqual([clock.steps?.[0].number, clock.seen?.number], [2, 1]);
  await wait(0.7);
  assert.equal(clock.seen?.number, 2);
});

test("but not after a change that the user asked for", async () => {
  const { clock } = await started();
  await clock.next();
  assert.equal(clock.seen?.number, 2);
});

test("a replay shows what was seen, stays on it, and then goes on in order", async () => {
  const { clock, wait } = await started();
  await wait(3.4);
  clock.replay(0);
  await wait(9);
  assert.deepEqual([clock.seen?.number, clock.advance(0)], [1, false]);
  await clock.next();
  assert.equal(clock.seen?.number, 2);
});
