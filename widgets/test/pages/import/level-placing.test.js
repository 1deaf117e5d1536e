import assert from "node:assert/strict";
import { test } from "node:test";

import { aboutPivot } from "../../../src/pages/import/world/level-placing.js";

test("turning and scaling leave the level's point at the pivot where it is", () => {
  // The file's point (1, 0, 0) is at (3, 0, 0). Turned left and doubled, it is 2 m along -Z.
  const placing = { scale: 1, turn: 0, move: [2, 0, 0] };
  const changed = aboutPivot(placing, [3, 0, 0], { turn: 90, scale: 2 });
  assert.deepEqual(changed, { scale: 2, turn: 90, move: [3, 0, 2] });
  assert.deepEqual(aboutPivot(changed, [3, 0, 0], { turn: 360, scale: 1 }), placing);
});

test("a turn is given from -180 to 180 degrees", () => {
  const placing = { scale: 1, turn: 0, move: [0, 0, 0] };
  const turns = [270, 180, -180].map((turn) => aboutPivot(placing, [0, 0, 0], { turn }).turn);
  assert.deepEqual(turns, [-90, 180, 180]);
});
