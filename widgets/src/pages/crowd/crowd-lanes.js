// The Crowd page's timeline: whom she looks at, and a lane for each person.

import { Emitter } from "../../kernel/emitter.js";
import { HERS } from "../../scene/recording-scene.js";
import { labelLane } from "../../timeline/lanes.js";
import { spanAt } from "../../timeline/spans.js";
import { ENGAGED } from "./crowd-state.js";

/** @import { CrowdState, Watched } from "./crowd-state.js" */
/** @import { Lane } from "../../timeline/lanes.js" */

/** Event: "lanes". */
export class CrowdLanes extends Emitter {
  /** These take the place of the labels' lane too. */
  whole = true;

  /**
   * @param {CrowdState} crowding
   * @param {AbortSignal} signal
   */
  constructor(crowding, signal) {
    super();
    this.crowding = crowding;
    crowding.on("watched", () => this.emit("lanes"), signal);
  }

  /** @returns {Lane[]} */
  get lanes() {
    const { watched, session } = this.crowding;
    if (!watched) return [labelLane(session)];
    const { people, labels, looks } = watched;
    const height = people.length > 8 ? 18 : 22;
    return people.map((actor, place) => {
      const chosen = actor === session.labels.actor;
      const spans = chosen ? session.labels.spans : labels[place];
      const looked = looks?.runs.filter(({ value }) => value === place) ?? [];
      const { tracked, keen } = stretchesOf(watched, place);
      const own = labelLane({ labels: { spans }, values: session.values });
      return {
        kind: chosen ? "labels" : "person",
        name: actor,
        actor,
        height,
        paint(painter) {
          painter.blocks(tracked, painter.theme.line);
          painter.part(0, height - 8).spans(spans, session.values);
          painter.part(height - 7, 2).blocks(keen, painter.theme.ink);
          painter.part(height - 4, 4).blocks(looked, HERS);
        },
        describe(time, reach) {
          const facts = [
            own.describe(time, reach),
            !spanAt(tracked, time) && "not tracked",
            spanAt(keen, time) && "scores high enough",
            spanAt(looked, time) && "she looks at them",
          ];
          return `${actor}: ${facts.filter(Boolean).join("; ") || "no label"}`;
        },
      };
    });
  }
}

/**
 * @param {Watched} watched
 * @param {number} place
 */
function stretchesOf({ scores, people, rate }, place) {
  /** @param {(score: number) => boolean} holds */
  const where = (holds) => {
    /** @type {{start: number, end: number, value: number}[]} */
    const found = [];
    for (let frame = 0, on = false; frame * people.length < scores.length; frame++) {
      const before = on;
      on = holds(scores[frame * people.length + place]);
      if (on && !before) found.push({ start: frame / rate, end: 0, value: 0 });
      if (on) found[found.length - 1].end = (frame + 1) / rate;
    }
    return found;
  };
  return { tracked: where((score) => score >= 0), keen: where((score) => score >= ENGAGED) };
}
