import assert from "node:assert/strict";
import { test } from "node:test";
import { ANKLE, ARM, skeletonOf, solveLimb } from "../../src/scene/skeleton.js";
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

const only = (parts) => (part) => parts[part] ?? null;
const level = (position) => ({ position, rotation: [0, 0, 0, 1] });

test("a lowered head bends the knees forwards, and a raised one lifts the feet", () => {
  const [low, high] = [1.0, 4.6].map((y) =>
    skeletonOf(only({ head: level([0, y, 0]) }), { eyeHeight: 1.6 }),
  );
  for (const { root, middle, end } of low.legs) {
    close(end[1], ANKLE);
    assert.ok(middle[2] < end[2] - 0.1 && root[2] > end[2]);
  }
  for (const { end } of high.legs) close(end[1], 3 + ANKLE);
});

test("an elbow never jumps as the hand circles in front of the body", () => {
  let last = null;
  for (let angle = 0; angle < 2 * Math.PI; angle += 0.02) {
    const position = [0.15 + 0.35 * Math.sin(angle), 1.4 + 0.35 * Math.cos(angle), -0.2];
    const parts = { head: level([0, 1.6, 0]), right_hand: { position, rotation: null } };
    const { middle } = skeletonOf(only(parts)).arms[1];
    assert.ok(!last || distance(last, middle) < 0.025, `It jumps at ${angle}.`);
    last = middle;
  }
});
