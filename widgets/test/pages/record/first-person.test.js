import assert from "node:assert/strict";
import { test } from "node:test";
import { FirstPerson } from "../../../src/pages/record/first-person.js";
import { rotate } from "../../../src/scene/vectors.js";

test("R and F tilt the head up and down, and do not move the participant", () => {
  const person = new FirstPerson();
  const heightOfGaze = (key, seconds) => {
    person.keys = new Set([key]);
    return rotate(person.step({ isFree: () => true }, seconds).head.rotation, [0, 0, -1])[1];
  };
  assert.ok(heightOfGaze("KeyR", 1) > 0.5);
  assert.ok(heightOfGaze("KeyF", 60) < -0.95);
  assert.deepEqual(person.position, new FirstPerson().position);
});
