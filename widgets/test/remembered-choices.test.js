import assert from "node:assert/strict";
import { test } from "node:test";
import { choicesToResume } from "../src/state/remembered-choices.js";

const ann = { annotator: "ann", code: "K7QF", attitude: "wary", blind: "blind" };

test("a reloaded tab keeps its own choices", () => {
  const own = { ...ann, open: false };
  assert.equal(choicesToResume(own, { annotator: "bo" }), own);
});

test("a new or duplicated tab stays blind, but is nobody's", () => {
  const nobody = { blind: "blind", attitude: "wary" };
  assert.deepEqual(choicesToResume({}, ann), nobody);
  assert.deepEqual(choicesToResume({ ...ann, open: true }, {}), nobody);
});

test("outside blind mode a new tab carries on from the last", () => {
  const sighted = { ...ann, blind: "" };
  assert.equal(choicesToResume({}, sighted), sighted);
});
