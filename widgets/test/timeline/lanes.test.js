import assert from "node:assert/strict";
import { test } from "node:test";
import { labelLane, modelLanes } from "../../src/timeline/lanes.js";

const values = ["low", "high"];

test("weak agreement is described as not being a label", () => {
  const spans = [{ start: 5, end: 8, value: 1, annotator: "wren" }];
  const lane = labelLane({ labels: { spans, agreed: [{ start: 0, end: 5, value: 0 }] }, values });
  assert.match(lane.describe(2, 0), /^This is not a label\. The model answered “low”/);
  assert.match(lane.describe(6, 0), /^high, .*by wren$/);
  assert.equal(lane.describe(9, 0), "");
  assert.ok(lane.legend);
  assert.ok(!labelLane({ labels: { spans }, values }).legend);
});

test("the model's lane says where an answer is only remembered", () => {
  const runs = [{ start: 0, end: 4, value: 1 }];
  const now = { runs, rate: 1, probability: Float32Array.of(1, 1, 1, 1), threshold: 0.5 };
  const laneWith = (remembered) => modelLanes({ model: { now, remembered }, values })[0];
  const lane = laneWith([{ start: 1, end: 2 }]);
  assert.match(lane.describe(1.5, 0), /says high.*only because it remembers/);
  assert.equal(lane.describe(3, 0), "says high (100% for high)");
  assert.ok(lane.legend);
  assert.ok(!laneWith([]).legend);
});

test("the models' lanes say why they have no answer while the head is not tracked", () => {
  const runs = [{ start: 1, end: 2, value: 1 }];
  const now = { runs, rate: 1, probability: Float32Array.of(NaN, 1), threshold: 0.5 };
  for (const lane of modelLanes({ model: { now, last: now }, values }).slice(0, 2)) {
    assert.match(lane.describe(0.5, 0), /head is not tracked/);
    assert.match(lane.describe(1.5, 0), /^sa(ys|id) high/);
  }
});
