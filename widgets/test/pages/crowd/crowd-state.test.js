import assert from "node:assert/strict";
import test from "node:test";

import { withEarlyChoice } from "../../../src/pages/crowd/crowd-state.js";

test("a slider that is moved before the saved choice loads keeps both", () => {
  const defaults = { dwell: 1.2, glance: 0.5 };
  const saved = { source: "equal", style: { dwell: 2, glance: 1.5 } };
  assert.deepEqual(withEarlyChoice(saved, { style: { dwell: 4.2, glance: 0.5 } }, defaults), {
    source: "equal",
    style: { dwell: 4.2, glance: 1.5 },
  });
  assert.deepEqual(withEarlyChoice(saved, {}, defaults), saved);
});
