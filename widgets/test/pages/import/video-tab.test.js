import assert from "node:assert/strict";
import { test } from "node:test";
import { matchVideos } from "../../../src/pages/import/world/video-tab.js";

function match(names, shown) {
  const files = names.map((name) => ({ name }));
  const { matched, unmatched } = matchVideos(files, ["P01", "p01", "P02"], shown);
  return [matched.map(({ recording }) => recording), unmatched.map(({ name }) => name)];
}

test("videos go to the recordings of their names, one each", () => {
  const names = ["p01.mp4", "p02-converted.MOV", "P02.avi", "cam.mp4"];
  assert.deepEqual(match(names, "P01"), [
    ["p01", "P02"],
    ["P02.avi", "cam.mp4"],
  ]);
});

test("a lone video of another name goes to the recording on show", () => {
  assert.deepEqual(match(["cam.mp4"], "P02"), [["P02"], []]);
});
