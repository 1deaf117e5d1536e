import assert from "node:assert/strict";
import { test } from "node:test";
import { onPage } from "../../src/controls/findings.js";

test("a message names the page's control instead of the command's option", () => {
  assert.equal(onPage("Name one with --recording."), "Name one with “Recording”.");
  assert.equal(onPage("The file a--b.csv is empty."), "The file a--b.csv is empty.");
});
