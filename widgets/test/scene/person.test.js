import assert from "node:assert/strict";
import { test } from "node:test";
import { bonesAmong } from "../../src/scene/person.js";

test("only a skeleton has bones, and they skip joints that it lacks", () => {
  assert.deepEqual(bonesAmong(["head", "torso", "left_hand", "right_hand"]), []);
  assert.deepEqual(bonesAmong(["head", "torso", "left_elbow", "left_hand"]), [
    ["torso", "head"],
    ["torso", "left_elbow"],
    ["left_elbow", "left_hand"],
  ]);
});
