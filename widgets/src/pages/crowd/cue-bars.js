// A bar chart of each person's cues and score at the playhead.

import { keepDrawn } from "../../controls/canvas.js";
import { make } from "../../controls/dom.js";
import { colourOf } from "../../controls/palette.js";
import { CHARACTER_COLOUR } from "../../scene/recording-scene.js";
import { ENGAGED_SCORE, shortNames } from "./crowd-state.js";

/** @import { Draw } from "../../controls/canvas.js" */
/** @import { CrowdState } from "./crowd-state.js" */

/**
 * The widths of the name and score columns, and the heights of the heading and a row, in pixels.
 */
const [NAME_WIDTH, SCORE_WIDTH, HEADING_HEIGHT, MAX_ROW_HEIGHT] = [30, 40, 68, 20];

/**
 * Build the chart, which redraws itself as the recording plays.
 * @param {CrowdState} crowdState
 * @param {AbortSignal} signal
 */
export function cueBars(crowdState, signal) {
  const { session } = crowdState;
  const { clock } = session.playback;
  const canvas = make("canvas", "wb-cue-bars", { role: "img", "aria-label": "Each person's cues" });
  const redraw = keepDrawn(canvas, draw, signal);
  /** @type {Draw} */
  function draw(ctx, width, height, theme) {
    const [{ people, target }, cues] = [crowdState.at(clock.time), crowdState.cueNames];
    const columnWidth = (width - NAME_WIDTH - SCORE_WIDTH) / cues.length;
    Object.assign(ctx, { font: theme.font, textBaseline: "middle", fillStyle: theme.soft });
    [...cues, "score"].forEach((cue, n) => {
      ctx.save();
      ctx.translate(NAME_WIDTH + n * columnWidth + 6, HEADING_HEIGHT - 6);
      ctx.rotate(-0.9);
      ctx.fillText(cue, 0, 0, 76);
      ctx.restore();
    });
    if (!people.length)
      ctx.fillText("Nobody is tracked just now.", NAME_WIDTH, HEADING_HEIGHT + 14);
    // If not everyone fits, show the selected person and the highest scores, in the usual order.
    const maxRows = Math.max(Math.floor((height - HEADING_HEIGHT) / 12), 1);
    /** @param {typeof people[0]} one */
    const rank = ({ name, score }) => (name === session.labels.actor ? 2 : score);
    const highest = people.toSorted((a, b) => rank(b) - rank(a)).slice(0, maxRows);
    const rows = people.filter((one) => highest.includes(one));
    const rowHeight = Math.min((height - HEADING_HEIGHT) / rows.length, MAX_ROW_HEIGHT);
    const names = shortNames(crowdState.recordingGaze?.people ?? []);
    rows.forEach(({ name, score, cues }, row) => {
      const top = HEADING_HEIGHT + row * rowHeight;
      /** @type {(x: number, length: number, colour: string) => void} */
      const bar = (x, length, colour) => {
        ctx.fillStyle = colour;
        ctx.fillRect(x, top + 2, length, rowHeight - 4);
      };
      if (name === target) bar(0, 3, CHARACTER_COLOUR);
      cues.forEach((cue, n) => {
        bar(NAME_WIDTH + n * columnWidth, columnWidth - 3, theme.line);
        bar(NAME_WIDTH + n * columnWidth, cue * (columnWidth - 3), theme.accent);
      });
      if (score >= ENGAGED_SCORE) bar(width - SCORE_WIDTH, SCORE_WIDTH - 4, colourOf(1));
      ctx.fillStyle = theme.ink;
      ctx.fillText(names.get(name) ?? "", 7, top + rowHeight / 2);
      ctx.fillStyle = score >= ENGAGED_SCORE ? "#15181d" : theme.ink;
      ctx.fillText(score.toFixed(2), width - SCORE_WIDTH + 5, top + rowHeight / 2);
    });
  }
  clock.on("time", redraw, signal);
  crowdState.on("change", redraw, signal);
  return canvas;
}
