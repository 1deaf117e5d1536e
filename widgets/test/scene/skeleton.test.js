import assert from "node:assert/strict";
import { test } from "node:test";
import { ARM, skeletonOf, solveLimb } from "../../src/scene/skeleton.js";
import { distance } from "../../src/scene/vectors.js";

const close = (a, b) => assert.ok(Math.abs(a - b) < 1e-6, `${a} is not ${b}`);

test("bones keep their length wherever the target is", () => {
  for (let i = 0; i < 200; i++) {
    const target = [1, 2, 3].map((k) => 0.5 * Math.sin(i * k * 1.7));
    const { root, middle, end } = solveLimb([0, 0, 0], target, ARM, [0, -1, 0]);
    close(distance(root, middle), ARM[0]);
    close(distance(middle, end), ARM[1]);
    const far = Math.hypot(...target);
    if (far > 0.03 && far < ARM[0] + ARM[1]) close(distance(end, target), 0);
  }
});

test("a head alone gives a whole figure that stands beneath it", () => {
  const head = { position: [2, 1.6, -1], rotation: [0, 0, 0, 1] };
  const { chest, hips, legs, arms } = skeletonOf((part) => (part === "head" ? head : null));
  assert.ok(head.position[1] > chest.position[1] && chest.position[1] > hips.position[1]);
  for (const { end } of legs) assert.ok(distance(end, [2, 0, -1]) < 0.2);
  assert.ok(arms[0].end[0] < 2 && arms[1].end[0] > 2);
});

test("with nothing tracked there is no figure", () => {
  assert.equal(
    skeletonOf(() => null),
    null,
  );
});
