import assert from "node:assert/strict";
import { test } from "node:test";

import { cutFor } from "../../src/world/cutaway.js";

const [TARGET, HEAD] = [
  [0, 0.85, 0],
  [0, 1.6, 0],
];
const isNear = ({ plane: [x, z, offset] }, point) => x * point[0] + z * point[1] > offset;

test("from outside, the ceiling and the wall on the camera's side are cut", () => {
  const cut = cutFor([6, 4, 0], TARGET, [HEAD]);
  assert.ok(cut.heights[1] < 2.2 && cut.heights[0] > 0.9);
  assert.deepEqual([isNear(cut, [3, 0]), isNear(cut, [-3, 0])], [true, false]);
});

test("from above no wall is cut, and from inside no ceiling is", () => {
  assert.ok(!isNear(cutFor([0, 9, 0.001], TARGET, [HEAD]), [0, 3]));
  assert.ok(cutFor([2, 2, 0], TARGET, [HEAD]).heights[1] > 100);
});

test("the floor of a person who has gone upstairs is not cut", () => {
  const [waist, ceilings] = cutFor([6, 9, 0], TARGET, [[0, 4.6, 0]]).heights;
  assert.ok(waist > 3 && ceilings > 4.6);
});
