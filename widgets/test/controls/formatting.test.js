import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clockText,
  delayText,
  lengthText,
  numberText,
  percent,
  plainNumber,
  sizeText,
  stepText,
  wrapText,
  wordsOfName,
} from "../../src/controls/formatting.js";

test("a name wraps after its separators and between the words of camel case", () => {
  assert.deepEqual(wordsOfName("HeadLog__P01.csv"), ["Head", "Log__", "P01", ".csv"]);
  assert.deepEqual(wordsOfName("take 1.5"), ["take 1.5"]);
});

test("times round before they are split into minutes", () => {
  assert.deepEqual(
    [clockText(72.44), clockText(59.97), clockText(5, 0)],
    ["1:12.4", "1:00.0", "0:05"],
  );
});

test("short lengths are in seconds and long ones in minutes", () => {
  assert.deepEqual([lengthText(90), lengthText(600)], ["90 s", "10 min"]);
});

test("a delay is in words, and a missing figure is a dash", () => {
  assert.deepEqual([1.25, 0, null].map(delayText), ["1.3 s late", "on time", "–"]);
  assert.deepEqual(
    [percent(0), percent(null), numberText(0, 2), numberText(null, 2)],
    ["0%", "–", "0.00", "–"],
  );
  assert.deepEqual([8, 22_400, 3_260_000].map(sizeText), ["< 1 kB", "22 kB", "3.3 MB"]);
});

test("an undo says what kind of step it took back, and all of it", () => {
  const step = { spans: 3, recordings: ["a"], start: 2, end: 65 };
  assert.equal(
    stepText({ ...step, origin: "accepted" }),
    "accepting 3 spans from 0:02.0 to 1:05.0",
  );
  const wide = { ...step, recordings: ["a", "b"] };
  assert.equal(stepText({ ...wide, origin: "import" }), "an import of 3 spans in 2 recordings");
  assert.match(stepText({ ...wide, origin: "restore" }), /^“Go back to here”.* in 2 recordings$/);
});

test("text is broken at spaces, and inside a word only if that is too long", () => {
  const lines = wrapText("a bc def\n\nghijklm", (line) => line.length <= 4);
  assert.deepEqual(lines, ["a bc", "def", "", "ghij", "klm"]);
});

test("a number in a sentence has no exponent and no rounding noise", () => {
  const numbers = [1e6, 1234567.8, 1e-7, 0.1 + 0.2, 0.3 - 0.1 - 0.2];
  assert.deepEqual(numbers.map(plainNumber), ["1,000,000", "1,234,568", "0.0000001", "0.3", "0"]);
});
