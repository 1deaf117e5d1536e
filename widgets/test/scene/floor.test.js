import assert from "node:assert/strict";
import { test } from "node:test";
import { allowedStep, isFree } from "../../src/scene/floor.js";

const room = {
  size: [4, 3, 4],
  furniture: [{ kind: "table", position: [1, 0, 0], size: [2, 0.8, 0.5], turn: 90 }],
};

test("a step slides along a turned table, stops at a wall, and may leave either", () => {
  const free = (point) => isFree(room, point);
  assert.deepEqual(allowedStep(free, [0.5, 0, 0.8], [0.2, 0, 0.1]), [0, 0, 0.1]);
  assert.deepEqual(allowedStep(free, [-1.8, 0, 1.8], [-0.1, 0, 0.1]), [0, 0, 0]);
  assert.deepEqual(allowedStep(free, [1, 0, 0], [0.1, 0, 0]), [0.1, 0, 0]);
});
