import assert from "node:assert/strict";
import { test } from "node:test";

import { nextStep } from "../../src/pages/next-step.js";

const STATE = { name: "interest", kind: "state", values: ["bored", "keen"] };
const GESTURES = { name: "greeting", kind: "event", values: ["none", "wave", "bow"] };
const NOTHING = {
  hasRecordings: false,
  attitude: undefined,
  labelled: new Set(),
  model: "none",
  isChecked: false,
  isExported: false,
};

test("each thing that the user does leads to the next step", () => {
  const doings = [
    [{}, "Import", /Import logs/],
    [{ hasRecordings: true }, "Label", /what the detector should look for/],
    [{ attitude: STATE }, "Label", /“keen”.*press 2/],
    [{ labelled: new Set([1]) }, "Label", /“bored”.*press 1/],
    [{ labelled: new Set([0, 1]) }, "Train", /train the model/],
    [{ model: "current" }, "Check", /Model lane/],
    [{ isChecked: true }, "Export", /example game/],
    [{ isExported: true }, null, /tried or exported/],
    [{ model: "outdated" }, "Train", /again/],
  ];
  let progress = NOTHING;
  for (const [change, step, advice] of doings) {
    progress = { ...progress, ...change };
    assert.equal(nextStep(progress).step, step);
    assert.match(nextStep(progress).advice, advice);
  }
});

test("gestures need watched time, and then a mark of each gesture", () => {
  const next = (...values) =>
    nextStep({ ...NOTHING, hasRecordings: true, attitude: GESTURES, labelled: new Set(values) });
  assert.match(next(1).advice, /Press V/);
  assert.match(next(0).advice, /press 1 .*“wave”/);
  assert.match(next(0, 1).advice, /press 2 .*“bow”/);
  assert.equal(next(0, 1, 2).step, "Train");
});

test("a level needs a label at each end and one in the middle", () => {
  const attitude = { name: "energy", kind: "scale", values: ["1", "2", "3", "4", "5"] };
  const next = (...values) =>
    nextStep({ ...NOTHING, hasRecordings: true, attitude, labelled: new Set(values) });
  assert.match(next().advice, /rate as “5”/);
  assert.match(next(4).advice, /rate as “1”/);
  assert.match(next(4, 0).advice, /rate as “3”/);
  assert.equal(next(4, 0, 1).step, "Train");
});
