import assert from "node:assert/strict";
import { test } from "node:test";

import { Object3D } from "three";

import { ClipPlayer, FADE_SECONDS, unpackClip } from "../../src/world/clip-player.js";

/** @param {number} degrees */
const turn = (degrees) => {
  const half = (degrees * Math.PI) / 360;
  return [0, 0, Math.sin(half), Math.cos(half)];
};
/** @type {(loop: boolean, seconds: number, ...channels: number[][]) => any} */
const clipOf = (loop, seconds, ...channels) =>
  unpackClip(new Float32Array([seconds, ...channels.flat()]), loop);
/** @type {(actual: number, expected: number) => void} */
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-3, `${actual}`);

const RISE = [0, 0, 0, 2, 0, 2, 0, 0, 0, 0, 4, 0];
const TURN = [1, 1, 0, 2, 0, 1, ...turn(0), ...turn(120).map((part) => -part)];

function figure() {
  const nodes = [new Object3D(), new Object3D()];
  nodes[0].position.y = 1;
  const player = new ClipPlayer(nodes);
  /** @param {number} seconds */
  const after = (seconds) => {
    player.advance(seconds);
    player.pose();
    return { height: nodes[0].position.y, degrees: (nodes[1].rotation.z * 180) / Math.PI };
  };
  return { player, after };
}

test("a clip loops, or holds its last pose, and is not restarted by being chosen again", () => {
  for (const [loop, height] of /** @type {const} */ ([
    [true, 1],
    [false, 4],
  ])) {
    const [{ player, after }, clip] = [figure(), clipOf(loop, 2, RISE)];
    player.play(clip, true);
    near(after(1.5).height, 3);
    player.play(clip);
    near(after(1).height, height);
  }
});

test("a rotation turns steadily the short way, and a stepped key holds until the next", () => {
  const { player, after } = figure();
  player.play(clipOf(false, 2, TURN, RISE.with(2, 1)), true);
  const early = after(0.25);
  near(early.degrees, 30);
  near(early.height, 0);
  near(after(2).height, 4);
});

test("a cross-fade returns to rest whatever the new clip does not move", () => {
  const { player, after } = figure();
  player.play(clipOf(false, 2, RISE), true);
  after(5);
  player.play(clipOf(false, 1, TURN));
  near(after(0).height, 4);
  near(after(FADE_SECONDS / 2).height, 2.5);
  near(after(FADE_SECONDS / 2).height, 1);
});

test("a fade that is interrupted does not jump, and a node that is not there is passed over", () => {
  const { player, after } = figure();
  const clips = [clipOf(true, 2, RISE), clipOf(false, 1, TURN, RISE.with(0, 9)), null];
  for (let n = 0; n < 30; n++) {
    const before = after(0.03 * (n % 11));
    player.play(clips[n % 3]);
    near(after(0).height, before.height);
    near(after(0).degrees, before.degrees);
  }
});
