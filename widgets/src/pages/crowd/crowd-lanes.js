// The Crowd page's timeline: a lane for each person, which also shows when the character looks at
// them.

import { Emitter } from "../../kernel/emitter.js";
import { CHARACTER_COLOUR } from "../../scene/recording-scene.js";
import { labelLane } from "../../timeline/lanes.js";
import { runsOf, spanAt } from "../../timeline/spans.js";
import { ENGAGED_SCORE } from "./crowd-state.js";

/** @import { Lane } from "../../timeline/lanes.js" */
/** @import { CrowdState, RecordingGaze } from "./crowd-state.js" */

/** The timeline's lanes for a crowd. It emits "lanes" when they change. */
export class CrowdLanes extends Emitter {
  /** These lanes replace the timeline's own lane of labels too. */
  whole = true;

  /**
   * @param {CrowdState} crowdState
   * @param {AbortSignal} signal
   */
  constructor(crowdState, signal) {
    super();
    this.crowdState = crowdState;
    crowdState.on("gaze", () => this.emit("lanes"), signal);
  }

  /**
   * A lane for each person, or only the usual lane of labels until the gaze has been computed.
   * @returns {Lane[]}
   */
  get lanes() {
    const { recordingGaze, session } = this.crowdState;
    if (!recordingGaze) return [labelLane(session)];
    const { people, labels, looks } = recordingGaze;
    const height = people.length > 8 ? 18 : 22;
    return people.map((actor, index) => {
      const chosen = actor === session.labels.actor;
      const spans = chosen ? session.labels.spans : labels[index];
      const looked = looks?.runs.filter(({ value }) => value === index) ?? [];
      const { tracked, engaged } = spansOfPerson(recordingGaze, index);
      const labelsOnly = labelLane({ labels: { spans }, values: session.values });
      return {
        kind: chosen ? "labels" : "person",
        name: actor,
        actor,
        height,
        paint(painter) {
          painter.blocks(tracked, painter.theme.line);
          painter.part(0, height - 8).spans(spans, session.values);
          painter.part(height - 7, 2).blocks(engaged, painter.theme.ink);
          painter.part(height - 4, 4).blocks(looked, CHARACTER_COLOUR);
        },
        describe(time, reach) {
          const facts = [
            labelsOnly.describe(time, reach),
            !spanAt(tracked, time) && "not tracked",
            spanAt(engaged, time) && "counts as engaged",
            spanAt(looked, time) && "the character looks at them",
          ];
          return `${actor}: ${facts.filter(Boolean).join("; ") || "no label"}`;
        },
      };
    });
  }
}

/**
 * Return the spans in which the person at `index` is tracked, and counts as engaged.
 * @param {RecordingGaze} recordingGaze
 * @param {number} index
 */
function spansOfPerson({ scores, people, rate }, index) {
  /** @param {(score: number) => boolean} test */
  const spansWhere = (test) => {
    const passed = new Uint8Array(scores.length / people.length).map((_, frame) =>
      Number(test(scores[frame * people.length + index])),
    );
    return runsOf(passed, rate).filter(({ value }) => value);
  };
  return {
    tracked: spansWhere((score) => score >= 0),
    engaged: spansWhere((score) => score >= ENGAGED_SCORE),
  };
}
