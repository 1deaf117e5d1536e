import assert from "node:assert/strict";
import { test } from "node:test";
import { Motion } from "../../src/playback/motion.js";

/** One head, from rows of time, x and the quaternion's w. */
function motionOf(...rows) {
  const poses = rows.flatMap(([, x, w = 1]) => [x, 0, 0, 0, 0, 0, w]);
  return new Motion({
    rate: 10,
    gap: 0.5,
    times: new DataView(Float64Array.from(rows, ([time]) => time).buffer),
    poses: new DataView(Float32Array.from(poses).buffer),
    actors: [{ name: "user", parts: ["head"] }],
    props: [],
  });
}

test("a pose between frames is blended, the short way round", () => {
  const { position, rotation } = motionOf([0, 0, 1], [0.25, 2, -1]).pose(0, 0.125);
  assert.deepEqual([position[0], Math.abs(rotation[3])], [1, 1]);
});

test("nothing is drawn across a gap or while untracked", () => {
  const motion = motionOf([0, 0], [0.1, NaN], [0.2, 1], [5, 9]);
  assert.equal(motion.pose(0, 0.05).position[0], 0);
  assert.equal(motion.pose(0, 0.15), null);
  assert.equal(motion.pose(0, 3), null);
  assert.equal(motion.pose(0, 5).position[0], 9);
  assert.equal(motion.pose(motion.trackOf("user", "torso"), 0), null);
});

test("a part with no rotation has only a position", () => {
  assert.equal(motionOf([0, 1, NaN], [0.1, 1, NaN]).pose(0, 0.05).rotation, null);
});

test("stepping lands on recorded frames", () => {
  const motion = motionOf([0, 0], [0.1, 0], [0.3, 0]);
  const steps = [motion.step(0.2, -1), motion.step(0.2, 1), motion.step(0.1, -1)];
  assert.deepEqual(steps, [0.1, 0.3, 0]);
  assert.equal(motion.step(0.3, 1), 0.3);
});

test("the next tracked frame is found after untracked frames and after a gap", () => {
  const motion = motionOf([0, NaN], [0.25, NaN], [0.5, 1], [5, 9], [5.25, NaN]);
  assert.deepEqual(
    [0, 3, 5.25].map((time) => motion.nextTracked(0, time)),
    [0.5, 5, undefined],
  );
});

test("a track has a rotation if any of its frames has one", () => {
  const motion = motionOf([0, 0], [0.1, 0]);
  motion.poses.fill(NaN, 3, 7);
  assert.ok(motion.hasRotation(0));
  motion.poses.fill(NaN, 10, 14);
  assert.ok(!motion.hasRotation(0));
});
