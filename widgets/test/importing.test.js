import assert from "node:assert/strict";
import { test } from "node:test";
import { upload } from "../src/controls/drop-zone.js";
import { onPage } from "../src/controls/findings.js";
import { detailsFromName } from "../src/pages/import/log-list.js";
import { bonesAmong } from "../src/scene/person.js";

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

test("a message names the page's control instead of the command's option", () => {
  assert.equal(onPage("Name one with --recording."), "Name one with “Recording”.");
  assert.equal(onPage("The file a--b.csv is empty."), "The file a--b.csv is empty.");
});

test("a name gives a participant and a stage", () => {
  assert.deepEqual(detailsFromName("P01_S2_take3"), { participant: "P01", stage: "S2" });
  assert.deepEqual(detailsFromName("ann"), { participant: "ann", stage: "" });
});

test("only a skeleton has bones, and they skip joints that it lacks", () => {
  assert.deepEqual(bonesAmong(["head", "torso", "left_hand", "right_hand"]), []);
  assert.deepEqual(bonesAmong(["head", "torso", "left_elbow", "left_hand"]), [
    ["torso", "head"],
    ["torso", "left_elbow"],
    ["left_elbow", "left_hand"],
  ]);
});
