import assert from "node:assert/strict";
import { test } from "node:test";
import { commandFor } from "../../src/controls/keys.js";

test("digits pick values, and 0 clears", () => {
  assert.deepEqual(commandFor({ key: "1" }), ["value", 0]);
  assert.deepEqual(commandFor({ key: "0" }), ["value", null]);
});

test("other keyboards' digits and brackets work", () => {
  assert.deepEqual(commandFor({ key: "é", code: "Digit2" }), ["value", 1]);
  assert.deepEqual(commandFor({ key: "2", code: "Digit2", shiftKey: true }), ["value", 1]);
  assert.deepEqual(commandFor({ key: "]", ctrlKey: true, altKey: true }), ["speed", 1]);
  assert.deepEqual(commandFor({ key: "?", shiftKey: true }), ["help"]);
});

test("Cmd stands in for Ctrl", () => {
  assert.deepEqual(commandFor({ key: "z", metaKey: true }), ["undo"]);
  assert.deepEqual(commandFor({ key: "Z", metaKey: true, shiftKey: true }), ["redo"]);
});

test("the browser keeps its own shortcuts", () => {
  for (const key of ["1", "t", "+"]) assert.equal(commandFor({ key, ctrlKey: true }), null);
  assert.equal(commandFor({ key: "ArrowLeft", altKey: true }), null);
});
