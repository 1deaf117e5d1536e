import assert from "node:assert/strict";
import { test } from "node:test";

import { Readings } from "../../../src/pages/live/readings.js";

const RULES = [{ kind: "trigger", name: "opens", when: "high" }];
const rows = (...frames) =>
  new DataView(
    new Float32Array(frames.flatMap(([time, state]) => [time, 0.5, 1, 0.5, 1, state])).buffer,
  );

test("firings keep their times across a gap, and old rows are dropped", () => {
  const readings = new Readings({ rate: 2 }, RULES);
  readings.add(rows([10, 2], [10.5, 1]), 4);
  readings.add(rows([13, 2]), 4);
  assert.deepEqual(
    readings.firings.map(({ time }) => time),
    [10, 13],
  );
  assert.deepEqual([...readings.column(2)], [1, 1, -1, -1, -1, -1, 1]);
  readings.add(rows([13.5, 1], [14, 1]), 4);
  assert.deepEqual(readings.firings, [{ name: "opens", time: 13 }]);
  assert.equal(readings.now.rules[0].on, true);
});

test("rows of another width, as just after a rule is added, are left out", () => {
  const readings = new Readings({ rate: 2 }, []);
  readings.add(rows([0, 0]));
  assert.equal(readings.now, null);
});
