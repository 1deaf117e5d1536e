import assert from "node:assert/strict";
import { test } from "node:test";
import { Footsteps } from "../../src/scene/footsteps.js";
import { distance, fromAngles } from "../../src/scene/vectors.js";

// It stands for 2 s, walks for 5 s and stands again, swaying all the time.
const walker = (time) => ({
  position: [0.04 * Math.sin(3 * time), 1.6, -1.1 * Math.min(Math.max(time - 2, 0), 5)],
  rotation: fromAngles(0.2 * Math.sin(time)),
});
const times = Array.from({ length: 500 }, (_, n) => n / 50);

test("a foot on the floor does not slide, and one foot is always on it", () => {
  const footsteps = new Footsteps(walker);
  const frames = times.map((time) => footsteps.at(time).map(({ position }) => position));
  frames.slice(1).forEach((soles, n) => {
    const isDown = soles.map(([, y], side) => y + frames[n][side][1] < 1e-9);
    assert.ok(soles.some(([, y]) => y < 1e-9));
    for (const side of [0, 1])
      assert.ok(!isDown[side] || distance(soles[side], frames[n][side]) < 1e-6, `${times[n]} s`);
  });
  for (const side of [0, 1]) assert.ok(distance(frames[10][side], frames[60][side]) < 1e-6);
  for (const sole of frames.at(-1)) assert.ok(distance(sole, [0, 0, -5.5]) < 0.25);
});

test("a moment is the same whether it is played up to or jumped to", () => {
  const [played, scrubbed] = [new Footsteps(walker), new Footsteps(walker)];
  const backwards = times.toReversed().map((time) => scrubbed.at(time));
  assert.deepEqual(
    times.map((time) => played.at(time)),
    backwards.toReversed(),
  );
});

test("a body whose direction is unknown has no steps", () => {
  assert.equal(new Footsteps(() => ({ position: [0, 1, 0], rotation: null })).at(3), null);
});
