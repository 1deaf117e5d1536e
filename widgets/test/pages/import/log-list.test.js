import assert from "node:assert/strict";
import { test } from "node:test";
import { detailsFromName } from "../../../src/pages/import/log-list.js";

test("a name gives a participant and a stage", () => {
  assert.deepEqual(detailsFromName("P01_S2_take3"), { participant: "P01", stage: "S2" });
  assert.deepEqual(detailsFromName("ann"), { participant: "ann", stage: "" });
});
