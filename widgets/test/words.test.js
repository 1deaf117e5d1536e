import assert from "node:assert/strict";
import { test } from "node:test";
import { clockText, lengthText } from "../src/words.js";

test("times round before they are split into minutes", () => {
  assert.deepEqual(
    [clockText(72.44), clockText(59.97), clockText(5, 0)],
    ["1:12.4", "1:00.0", "0:05"],
  );
});

test("short lengths are in seconds and long ones in minutes", () => {
  assert.deepEqual([lengthText(90), lengthText(600)], ["90 s", "10 min"]);
});
