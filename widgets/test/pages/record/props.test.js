import assert from "node:assert/strict";
import { test } from "node:test";
import { Props } from "../../../src/pages/record/props.js";
import { distance, fromAngles } from "../../../src/scene/vectors.js";

const room = {
  size: [4, 3, 4],
  furniture: [{ kind: "table", position: [1, 0, 0], size: [2, 0.8, 0.5], turn: 90 }],
};
const near = (a, b, within = 1e-9) => assert.ok(distance(a, b) < within, `${a} is not ${b}`);

test("a prop follows the hand that closed on it, and falls on what is beneath", () => {
  const props = new Props(room, [{ name: "cup", size: [0.1, 0.1, 0.1], centre: [0, 1.5, 0] }]);
  const hand = (position, trigger, yaw = 0) =>
    props.update([{ pose: { position, rotation: fromAngles(yaw) }, trigger, grip: 0 }], 0.1);
  assert.deepEqual([...hand([1, 1, 1], 1), ...hand([0, 1.5, 0.1], 1)], []);
  hand([0, 1.5, 0.1], 0);
  assert.deepEqual(hand([0, 1.5, 0.1], 1), [{ side: 0, text: "picked up cup" }]);
  hand([1.1, 1.5, 0.8], 1, Math.PI / 2);
  near(props.all[0].pose.position, [1, 1.5, 0.8]);
  for (let n = 0; n < 10; n++) hand([0, 0, 0], 0);
  near(props.all[0].pose.position, [1, 0.85, 0.8]);
});
