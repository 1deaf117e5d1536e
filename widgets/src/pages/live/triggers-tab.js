// The Triggers tab: the rules beside a replay, with a timeline lane that shows where each would
// fire.

import { make } from "../../controls/dom.js";
import { Emitter } from "../../kernel/emitter.js";
import { TRAINED_ON_NOTES } from "../../timeline/lanes.js";
import { makeFrame } from "../../views/frame.js";
import { recordingList } from "../../views/recording-list.js";
import { replay } from "../../views/replay.js";
import { timeline } from "../../views/timeline.js";
import { Readings } from "./readings.js";
import { ruleEditor } from "./rule-editor.js";

/** @import { WidgetModel } from "../../kernel/contract.js" */
/** @import { Lane } from "../../timeline/lanes.js" */
/** @import { ViewContainer } from "../../views/frame.js" */
/** @import { ModelState } from "./model-state.js" */

/**
 * Build the tab inside `place`, and make N go to the next firing.
 * @param {ViewContainer} place
 * @param {WidgetModel<"Live">} model
 * @param {ModelState} modelState
 */
export async function triggersTab(place, model, modelState) {
  const { session } = modelState;
  const frame = makeFrame(place, session.playback, session, "wb-column wb-fill wb-inner");
  const preview = Object.assign(new Emitter(), {
    lanes: /** @type {Lane[] | undefined} */ (undefined),
  });
  /** @type {{time: number}[]} */
  let firings = [];

  async function refresh() {
    const { facts } = modelState;
    const { recording, actor } = session.labels;
    const bytes =
      facts.model &&
      recording &&
      (await modelState.ask("preview", { recording, actor, rules: facts.rules }));
    if (facts !== modelState.facts) return;
    [preview.lanes, firings] = [undefined, []];
    if (bytes && facts.model) {
      const readings = new Readings(facts.model, facts.rules);
      readings.add(bytes);
      const note = TRAINED_ON_NOTES.get(facts.seen ?? "") ?? "";
      preview.lanes = readings.lanes(note);
      firings = readings.firings;
    }
    preview.emit("lanes");
  }
  modelState.watch("facts", refresh, frame.signal);

  frame.commands.disagreement = (way) => {
    const { clock } = session.playback;
    const next =
      way > 0
        ? firings.find(({ time }) => time > clock.time + 1e-3)
        : firings.findLast(({ time }) => time < clock.time - 1e-3);
    if (next) clock.seek(next.time);
    else session.notify("No more triggers fire in that direction in this recording.");
  };

  const middle = make("div", "wb-middle");
  const parts = [recordingList(frame, session), middle, ruleEditor(modelState, frame)];
  const lanes = timeline(frame, session, preview);
  frame.root.append(make("div", "wb-studio wb-triggers", ...parts, lanes));
  middle.append(await replay(frame, model, session, { views: false }));
}
