// The Triggers tab: the rules beside a replay, with a lane for each on the timeline.

import { make } from "../../controls/dom.js";
import { Emitter } from "../../kernel/emitter.js";
import { SEEN } from "../../timeline/lanes.js";
import { makeFrame } from "../../views/frame.js";
import { recordingList } from "../../views/recording-list.js";
import { replay } from "../../views/replay.js";
import { timeline } from "../../views/timeline.js";
import { Readings } from "./readings.js";
import { ruleEditor } from "./rule-editor.js";

/** @import { Place } from "../../views/frame.js" */
/** @import { Lane } from "../../timeline/lanes.js" */
/** @import { ExportState } from "./page.js" */

/**
 * @param {Place} place
 * @param {any} model
 * @param {ExportState} shipping
 */
export async function triggersTab(place, model, shipping) {
  const { session } = shipping;
  const frame = makeFrame(place, session.playback, session, "wb-column wb-fill wb-inner");
  const preview = Object.assign(new Emitter(), {
    lanes: /** @type {Lane[] | undefined} */ (undefined),
  });
  /** @type {{time: number}[]} */
  let firings = [];

  async function refresh() {
    const { facts } = shipping;
    const { recording, actor } = session.labels;
    const bytes =
      facts.model &&
      recording &&
      (await shipping.ask("preview", { recording, actor, rules: facts.rules }));
    if (facts !== shipping.facts) return;
    [preview.lanes, firings] = [undefined, []];
    if (bytes && facts.model) {
      const readings = new Readings(facts.model.rate, facts.rules);
      readings.add(bytes);
      preview.lanes = readings.lanes(
        session.values,
        facts.model.threshold,
        SEEN.get(facts.seen ?? "") ?? "",
      );
      firings = readings.firings;
    }
    preview.emit("lanes");
  }
  shipping.watch("facts", refresh, frame.signal);

  frame.commands.disagreement = (way) => {
    const { clock } = session.playback;
    const next =
      way > 0
        ? firings.find(({ time }) => time > clock.time + 1e-3)
        : firings.findLast(({ time }) => time < clock.time - 1e-3);
    if (next) clock.seek(next.time);
    else session.emit("notice", "No more triggers fire that way in this recording.", false);
  };

  const middle = make("div", "wb-middle");
  const parts = [recordingList(frame, session), middle, ruleEditor(shipping, frame)];
  frame.root.append(
    make("div", "wb-studio wb-triggers", {}, ...parts, timeline(frame, session, preview)),
  );
  middle.append(await replay(frame, model, session, { views: false }));
}
