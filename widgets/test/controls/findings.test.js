import assert from "node:assert/strict";
import { test } from "node:test";
import { withControlNames, withPartNames } from "../../src/controls/findings.js";

test("body parts are named in words, and columns keep their names", () => {
  assert.equal(withPartNames("user.left_hand is user.head.x"), "The left hand is user.head.x");
  assert.equal(withPartNames("It is character.head."), "It is the character's head.");
});

test("a message names the page's control instead of the command's option", () => {
  assert.equal(withControlNames("Name one with --recording."), "Name one with “Recording”.");
  assert.equal(withControlNames("The file a--b.csv is empty."), "The file a--b.csv is empty.");
});

test("advice to use the Import page points to the plan instead", () => {
  const advice =
    "It has no character.head, so models cannot tell. Place it with --character X Y Z.";
  assert.match(withControlNames(advice), /^It has no character\. .* click the plan [^-]*$/);
});

test("an engine is named as the page's list names it", () => {
  const advice = "Choose unreal if Unreal wrote the log. Choose z_up for Vicon. Choose one.";
  assert.equal(
    withControlNames(advice),
    "Choose “Unreal” if Unreal wrote the log. Choose “Z up” for Vicon. Choose one.",
  );
});
