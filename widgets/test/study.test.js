import assert from "node:assert/strict";
import { test } from "node:test";

import { wrapped } from "../src/controls/formatting.js";
import { Things } from "../src/pages/record/props.js";
import { Sender } from "../src/pages/record/recording-sender.js";
import { ScriptedCharacter } from "../src/pages/record/scripted-character.js";
import { allowedStep, isFree } from "../src/scene/floor.js";
import { add, distance, dot, rotate, turn, unit } from "../src/scene/vectors.js";
import { Rig } from "../src/xr/rig.js";

const room = {
  size: [4, 3, 4],
  furniture: [{ kind: "table", position: [1, 0, 0], size: [2, 0.8, 0.5], turn: 90 }],
};
const near = (a, b, within = 1e-9) => assert.ok(distance(a, b) < within, `${a} is not ${b}`);
const ahead = ({ rotation }) => rotate(rotation, [0, 0, -1]);

test("the rig stands a head anywhere, and turns about it", () => {
  for (let n = 0; n < 20; n++) {
    const [rig, head] = [new Rig(), { position: [Math.sin(n), 1.6, n / 9], rotation: turn(n) }];
    rig.stand(head, [2, 0, -1], Math.PI / 2);
    near(ahead(rig.inRoom(head)), [-1, 0, 0]);
    rig.turn(head, -Math.PI / 2);
    near(ahead(rig.inRoom(head)), [0, 0, -1]);
    near(rig.inRoom(head).position, [2, 1.6, -1]);
  }
});

test("a step slides along a turned table, stops at a wall, and may leave either", () => {
  const free = (point) => isFree(room, point);
  assert.deepEqual(allowedStep(free, [0.5, 0, 0.8], [0.2, 0, 0.1]), [0, 0, 0.1]);
  assert.deepEqual(allowedStep(free, [-1.8, 0, 1.8], [-0.1, 0, 0.1]), [0, 0, 0]);
  assert.deepEqual(allowedStep(free, [1, 0, 0], [0.1, 0, 0]), [0.1, 0, 0]);
});

test("a thing follows the hand that closed on it, and falls on what is beneath", () => {
  const things = new Things(room, [{ name: "cup", size: [0.1, 0.1, 0.1], centre: [0, 1.5, 0] }]);
  const hand = (position, trigger, yaw = 0) =>
    things.update([{ pose: { position, rotation: turn(yaw) }, trigger, grip: 0 }], 0.1);
  assert.deepEqual([...hand([1, 1, 1], 1), ...hand([0, 1.5, 0.1], 1)], []);
  hand([0, 1.5, 0.1], 0);
  assert.deepEqual(hand([0, 1.5, 0.1], 1), [{ side: 0, text: "picked up cup" }]);
  hand([1.1, 1.5, 0.8], 1, Math.PI / 2);
  near(things.all[0].pose.position, [1, 1.5, 0.8]);
  for (let n = 0; n < 10; n++) hand([0, 0, 0], 0);
  near(things.all[0].pose.position, [1, 0.85, 0.8]);
});

test("she faces the person and points at a thing, alike at any frame rate", () => {
  const build = {
    heights: { head: 1.58, torso: 1.27, hips: 0.95 },
    shoulder: [0.18, 0.13, 0],
    arm: 0.54,
    looking: 3,
    resting: [[0.24, -0.38, 0, 0, 0, 0]],
  };
  const [person, lamp] = [
    [1.5, 1.6, -2],
    [-2, 1.4, -2],
  ];
  const script = [{ start: 4, end: 9, text: "There.", thing: "lamp", points: true }];
  const after = (seconds, rate) => {
    const her = new ScriptedCharacter(build, { position: [0, 0], turn: 0 }, script, () => lamp);
    const frames = Array.from({ length: seconds * rate + 1 }, (_, n) => n / rate);
    return frames.map((time) => her.pose(time, 1 / rate, person)).at(-1);
  };
  const aimsAt = (part, point) => dot(ahead(part), unit(add(point, part.position, -1))) > 0.99;
  assert.ok(aimsAt(after(3, 90).head, person));
  const pointing = after(6, 90);
  assert.ok(aimsAt(pointing.head, lamp) && aimsAt(pointing.left_hand, lamp));
  near(after(6, 15).left_hand.position, pointing.left_hand.position, 0.01);
});

test("a piece that was lost is sent again, and nothing overtakes it", async () => {
  const sent = [];
  const ask = async (_, { number }, data) => {
    sent.push([number, ...new Float64Array(data)]);
    if (sent.length > 1) return null;
    sender.rows.push([2]);
    sender.close();
    throw new Error("The connection dropped.");
  };
  const sender = new Sender({ ask }, () => {});
  sender.rows.push([0], [1]);
  await sender.done;
  assert.deepEqual(sent, [
    [0, 0, 1],
    [0, 0, 1],
    [1, 2],
  ]);
});

test("text is broken at spaces, and inside a word only if that is too long", () => {
  const lines = wrapped("a bc def\n\nghijklm", (line) => line.length <= 4);
  assert.deepEqual(lines, ["a bc", "def", "", "ghij", "klm"]);
});
