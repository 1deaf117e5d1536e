import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptedCharacter } from "../../../src/pages/record/scripted-character.js";
import { add, distance, dot, rotate, unit } from "../../../src/scene/vectors.js";

const near = (a, b, within = 1e-9) => assert.ok(distance(a, b) < within, `${a} is not ${b}`);
const ahead = ({ rotation }) => rotate(rotation, [0, 0, -1]);

test("the character faces the person and points at a thing, alike at any frame rate", () => {
  const build = {
    heights: { head: 1.58, torso: 1.27, hips: 0.95 },
    shoulder: [0.18, 0.13, 0],
    arm: 0.54,
    looking: 3,
    resting: [[0.24, -0.38, 0, 0, 0, 0]],
    gaze: {
      ignore_beyond: 2.4,
      fade_width: 0.5,
      body_share: 0.6,
      max_body_yaw: 0.9,
      max_thing_yaw: 0.6,
      hips_share: 0.9,
      max_neck_yaw: 1.2,
      pitch_share: 0.8,
      pointing_yaw: [-1.4, 0.4],
      pointing_pitch: [-0.9, 0.9],
      pointing_roll: -0.7,
    },
  };
  const [person, lamp] = [
    [1.5, 1.6, -2],
    [-2, 1.4, -2],
  ];
  const script = [{ start: 4, end: 9, text: "There.", thing: "lamp", points: true }];
  const after = (seconds, rate) => {
    const character = new ScriptedCharacter(
      build,
      { position: [0, 0], turn: 0 },
      script,
      () => lamp,
    );
    const frames = Array.from({ length: seconds * rate + 1 }, (_, n) => n / rate);
    return frames.map((time) => character.pose(time, 1 / rate, person)).at(-1);
  };
  const aimsAt = (part, point) => dot(ahead(part), unit(add(point, part.position, -1))) > 0.99;
  assert.ok(aimsAt(after(3, 90).head, person));
  const pointing = after(6, 90);
  assert.ok(aimsAt(pointing.head, lamp) && aimsAt(pointing.left_hand, lamp));
  near(after(6, 15).left_hand.position, pointing.left_hand.position, 0.01);
});
