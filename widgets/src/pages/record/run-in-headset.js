// Lets a headset drive a run.

import { Board, Captions } from "../../xr/boards.js";

/** @import { ScenarioView } from "./scenario-scene.js" */
/** @import { Run } from "./study-run.js" */
/** @import { Controller } from "../../xr/controller.js" */
/** @import { Headset } from "../../xr/headset.js" */

export const IN_A_HEADSET = {
  name: "headset",
  controls:
    "A trigger or a grip picks things up. The left stick walks. The right stick turns, or push it to teleport. Hold B to stop a part early.",
};
const [STOPPING_SECONDS, MENU_SECONDS] = [1, 2];

/**
 * @param {Run} run
 * @param {Headset} headset
 * @param {ScenarioView} view
 */
export function runInHeadset(run, headset, view) {
  const { signal } = headset;
  const hands = [headset.left, headset.right];
  const board = new Board(headset);
  const [subtitles, readouts] = [new Captions(headset), new Captions(headset, 0.5)];
  let [stopping, blurred] = [0, 0];
  /** @param {Controller} hand */
  const seen = ({ tracked, pose, trigger, grip }) => ({
    pose: tracked ? pose : null,
    trigger,
    grip,
  });

  headset.on("frame", (now, seconds) => {
    const { head, tracked } = headset;
    run.step(now, seconds, {
      head: tracked ? head : null,
      eye: head.position,
      hands: hands.map(seen),
    });
    stopping = headset.right.holds("upper") ? stopping + seconds : 0;
    if (stopping > STOPPING_SECONDS) run.take?.stop("It was stopped.");
    blurred = headset.session.visibilityState === "visible-blurred" ? blurred + seconds : 0;
    if (blurred > MENU_SECONDS) run.cut("The headset's menu was open.");
    view.show(run.set, head.position);
    board.show(run.card, seconds);
    subtitles.show([{ text: run.subtitle }], seconds);
    readouts.show(run.readouts, seconds);
  });
  headset.on("jump", (how) => run.take?.note(how));
  headset.on("menu", () => run.take?.note("opened the headset's menu"));
  headset.on("away", () => run.cut("The headset came off."));
  headset.moving.isFree = (point) => run.set.isFree(point);
  run.on("handled", (side) => hands[side].tick(0.4, 30), signal);
  run.on("set", () => headset.standAt(run.set.entrance, run.set.yaw), signal);
  run.on("over", () => headset.leave(), signal);
  run.use(IN_A_HEADSET);
}
