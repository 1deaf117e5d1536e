// Lets a headset and its controllers control a run.

import { Captions, CardPanel } from "../../xr/boards.js";

/** @import { Controller } from "../../xr/controller.js" */
/** @import { Headset } from "../../xr/headset.js" */
/** @import { ScenarioView } from "./scenario-scene.js" */
/** @import { StudyRun } from "./study-run.js" */

/** A headset as a device, with the instructions that the participant is shown. */
const IN_A_HEADSET = {
  name: "headset",
  controls:
    "Pick things up with the trigger or grip button. Walk with the left stick. Turn with the right stick, or push it forwards to teleport. Hold B to end the current part early.",
};
/** A stage ends once B has been held, or the headset's menu has been open, for this long. */
const [STOPPING_SECONDS, MENU_SECONDS] = [1, 2];

/**
 * Step and draw a run in each of the headset's frames, until the headset is left.
 * @param {StudyRun} run
 * @param {Headset} headset
 * @param {ScenarioView} view
 */
export function runInHeadset(run, headset, view) {
  const { signal } = headset;
  const hands = [headset.left, headset.right];
  const board = new CardPanel(headset);
  const [subtitles, readouts] = [new Captions(headset), new Captions(headset, 0.5)];
  let [stopping, blurred] = [0, 0];
  /** @param {Controller} hand */
  const handOf = ({ tracked, pose, trigger, grip, pinch }) => ({
    pose: tracked ? pose : null,
    trigger,
    grip,
    pinch,
  });

  headset.on("frame", (now, seconds) => {
    const { head, tracked } = headset;
    const body = { head: tracked ? head : null, eye: head.position, hands: hands.map(handOf) };
    run.step(now, seconds, body);
    stopping = headset.right.holds("upper") ? stopping + seconds : 0;
    if (stopping > STOPPING_SECONDS) run.recorder?.stop("It was stopped.");
    blurred = headset.session.visibilityState === "visible-blurred" ? blurred + seconds : 0;
    if (blurred > MENU_SECONDS) run.stopStage("The headset's menu was open.");
    view.show(run.scene, head.position);
    board.show(run.card, seconds);
    subtitles.show([{ text: run.subtitle }], seconds);
    readouts.show(run.readouts, seconds);
  });
  headset.on("jump", (how) => run.recorder?.note(how));
  headset.on("menu", () => run.recorder?.note("opened the headset's menu"));
  headset.on("away", () => run.stopStage("The headset came off."));
  headset.locomotion.isFree = (point) => run.scene.isFree(point);
  run.on("handled", (side) => hands[side].vibrate(0.4, 30), signal);
  run.on("scene", () => headset.standAt(run.scene.entrance, run.scene.yaw), signal);
  run.on("over", () => headset.leave(), signal);
  run.use(IN_A_HEADSET);
}
