// Each person's cues and score at the playhead, as bars.

import { keepDrawn } from "../../controls/canvas.js";
import { make } from "../../controls/dom.js";
import { colourOf } from "../../controls/palette.js";
import { HERS } from "../../scene/recording-scene.js";
import { ENGAGED, shortNames } from "./crowd-state.js";

/** @import { CrowdState } from "./crowd-state.js" */

const [NAME, SCORE, HEADING, TALLEST] = [30, 40, 60, 20];

/**
 * @param {CrowdState} crowding
 * @param {AbortSignal} signal
 */
export function cueBars(crowding, signal) {
  const { session } = crowding;
  const { clock } = session.playback;
  const canvas = make("canvas", "wb-cue-bars", { role: "img", "aria-label": "Each person's cues" });
  const redraw = keepDrawn(
    canvas,
    (pen, width, height, theme) => {
      const [{ people, target }, cues] = [crowding.at(clock.time), crowding.cueNames];
      const wide = (width - NAME - SCORE) / cues.length;
      Object.assign(pen, { font: theme.font, textBaseline: "middle", fillStyle: theme.soft });
      [...cues, "score"].forEach((cue, n) => {
        pen.save();
        pen.translate(NAME + n * wide + 6, HEADING - 6);
        pen.rotate(-0.66);
        pen.fillText(cue, 0, 0, 72);
        pen.restore();
      });
      if (!people.length) pen.fillText("Nobody is tracked just now.", NAME, HEADING + 14);
      // Where not everyone fits, the keenest are shown, still in their own order.
      const room = Math.max(Math.floor((height - HEADING) / 12), 1);
      /** @param {typeof people[0]} one */
      const rank = ({ name, score }) => (name === session.labels.actor ? 2 : score);
      const keenest = people.toSorted((a, b) => rank(b) - rank(a)).slice(0, room);
      const rows = people.filter((one) => keenest.includes(one));
      const tall = Math.min((height - HEADING) / rows.length, TALLEST);
      const names = shortNames(crowding.watched?.people ?? []);
      rows.forEach(({ name, score, cues }, row) => {
        const top = HEADING + row * tall;
        /** @type {(x: number, length: number, colour: string) => void} */
        const bar = (x, length, colour) => {
          pen.fillStyle = colour;
          pen.fillRect(x, top + 2, length, tall - 4);
        };
        if (name === target) bar(0, 3, HERS);
        cues.forEach((cue, n) => {
          bar(NAME + n * wide, wide - 3, theme.line);
          bar(NAME + n * wide, cue * (wide - 3), theme.accent);
        });
        if (score >= ENGAGED) bar(width - SCORE, SCORE - 4, colourOf(1));
        pen.fillStyle = theme.ink;
        pen.fillText(names.get(name) ?? "", 7, top + tall / 2);
        pen.fillStyle = score >= ENGAGED ? "#15181d" : theme.ink;
        pen.fillText(score.toFixed(2), width - SCORE + 5, top + tall / 2);
      });
    },
    signal,
  );
  clock.on("time", redraw, signal);
  crowding.on("change", redraw, signal);
  return canvas;
}
