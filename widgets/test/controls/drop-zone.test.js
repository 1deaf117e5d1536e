import assert from "node:assert/strict";
import { test } from "node:test";
import { upload } from "../../src/controls/drop-zone.js";

const files = [
  { path: "take/big.csv", file: new File([new Uint8Array(9_000_000)], "big.csv") },
  { path: "empty.csv", file: new File([], "empty.csv") },
];

test("files go in slices that the server will take, and an empty one goes too", async () => {
  const [sent, shown] = [[], []];
  const ask = async (action, details, data) => sent.push([action, details, data?.byteLength]);
  await upload({ ask }, files, (bytes) => shown.push(bytes), new AbortController().signal);
  assert.deepEqual(sent, [
    ["begin", { sizes: [9_000_000, 0] }, undefined],
    ["slice", { path: "take/big.csv", offset: 0 }, 4_000_000],
    ["slice", { path: "take/big.csv", offset: 4_000_000 }, 4_000_000],
    ["slice", { path: "take/big.csv", offset: 8_000_000 }, 1_000_000],
    ["slice", { path: "empty.csv", offset: 0 }, undefined],
  ]);
  assert.equal(shown.at(-1), 9_000_000);
});

test("nothing more is sent after Cancel", async () => {
  const [sending, sent] = [new AbortController(), []];
  const ask = async (action) => sent.push(action);
  await assert.rejects(upload({ ask }, files, () => sending.abort(), sending.signal));
  assert.deepEqual(sent, ["begin", "slice"]);
});
