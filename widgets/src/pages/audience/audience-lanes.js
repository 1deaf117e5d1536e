// The Audience page's timeline: each member's postures over time, with the events above them.

import { keepDrawn } from "../../controls/canvas.js";
import { fill, make, setText } from "../../controls/dom.js";
import { choice } from "../../controls/fields.js";
import { clockText } from "../../controls/formatting.js";
import { colourOf } from "../../controls/palette.js";
import { runsOf } from "../../timeline/spans.js";
import { STEP_SECONDS } from "./audience-state.js";

/** @import { Draw } from "../../controls/canvas.js" */
/** @import { AudienceState } from "./audience-state.js" */

const [GUTTER, TOP, MIN_STEPS, MAX_STEPS] = [28, 16, 60, 450];
const ATTENTION = ["looking away", "facing the speaker", "fidgeting"];
const OVERALL = "attention";

/**
 * Return the index in `ATTENTION` of a member's poses, by the same rules as `facing` and
 * `fidgeting` in Python's `audience/codes.py`.
 * @param {number[]} poses
 */
const attentionOf = ([, gaze, arms, , legs]) =>
  arms >= 11 || legs === 2 ? 2 : Number(gaze % 4 === 0);

/**
 * Build the timeline, with its legend and its choice of which body part to colour by.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
export function audienceLanes(audienceState, signal) {
  const { codes, repertoire } = audienceState.facts;
  const parts = Object.keys(codes);
  const label = "Each member's postures over time";
  const canvas = make("canvas", "", { role: "img", "aria-label": label });
  const [legend, tip] = [make("div", "wb-row wb-posture-key"), make("small", "wb-posture-tip")];
  const options = [OVERALL, ...parts].map((name) => [name]);
  const colourBy = choice("Colour by", options, OVERALL, () => (showLegend(), redraw()));
  /** @type {(poses: number[], part: number) => number} */
  const codeOf = (poses, part) => poses[part] % codes[parts[part]].length;
  /** Return the steps that are in view, and the size in pixels of one member's step. */
  function layout() {
    const steps = Math.min(Math.max(audienceState.poses.length, MIN_STEPS), MAX_STEPS);
    const first = Math.max(audienceState.poses.length - steps, 0);
    const stepWidth = (canvas.clientWidth - GUTTER) / steps;
    const rowHeight = (canvas.clientHeight - TOP) / audienceState.settings.length;
    return { first, steps, stepWidth, rowHeight };
  }

  const redraw = keepDrawn(canvas, draw, signal);
  /** @type {Draw} */
  function draw(ctx, width, height, theme) {
    const { first, stepWidth, rowHeight, steps } = layout();
    const part = parts.indexOf(colourBy.value);
    const poses = audienceState.poses.slice(first);
    /** @param {number[]} memberPoses */
    const valueOf = (memberPoses) =>
      part < 0 ? attentionOf(memberPoses) : codeOf(memberPoses, part);
    Object.assign(ctx, { font: theme.font, textBaseline: "middle", fillStyle: theme.lane });
    ctx.fillRect(GUTTER, TOP, width, height);
    audienceState.settings.forEach((_, member) => {
      const top = TOP + member * rowHeight;
      ctx.globalAlpha = audienceState.chosen.size && !audienceState.chosen.has(member) ? 0.35 : 1;
      const values = poses.map((step) => valueOf(step[member]));
      for (const { start, end, value } of runsOf(values, 1)) {
        ctx.fillStyle = colourOf(value);
        const gap = rowHeight > 4 ? 1 : 0;
        ctx.fillRect(GUTTER + start * stepWidth, top, (end - start) * stepWidth, rowHeight - gap);
      }
      ctx.fillStyle = theme.soft;
      if ((member + 1) % Math.ceil(11 / rowHeight) === 0)
        ctx.fillText(String(member + 1), 4, top + rowHeight / 2);
    });
    ctx.globalAlpha = 1;
    const tickSteps = steps > 150 ? 30 : 15;
    for (
      let step = Math.ceil(first / tickSteps) * tickSteps;
      step < first + steps;
      step += tickSteps
    ) {
      ctx.fillText(clockText(step * STEP_SECONDS, 0), GUTTER + (step - first) * stepWidth, TOP / 2);
    }
    /** @type {number[]} The x at which each row of event names ends so far. */
    const rowEnds = [];
    for (const { time, name } of audienceState.events) {
      const x = GUTTER + (time / STEP_SECONDS - first) * stepWidth;
      if (x < GUTTER) continue;
      const row = [...rowEnds, 0].findIndex((end) => end <= x);
      const [top, size] = [TOP * (row + 1), ctx.measureText(name).width + 8];
      rowEnds[row] = x + size;
      ctx.fillStyle = theme.paper;
      ctx.fillRect(x, top, size, TOP);
      ctx.fillStyle = theme.ink;
      ctx.fillRect(x, top, 1.5, height);
      ctx.fillText(name, x + 4, top + TOP / 2);
    }
  }

  function showLegend() {
    const part = parts.indexOf(colourBy.value);
    const names =
      part < 0
        ? ATTENTION
        : codes[colourBy.value].map((code, n, all) =>
            all.length > 6 ? code : repertoire.classes[part][n].name,
          );
    const entries = names.map((name, n) => {
      const swatch = make("i", "wb-swatch");
      swatch.style.background = colourOf(n);
      return make("small", "wb-row wb-tight", swatch, name);
    });
    fill(legend, ...entries);
  }
  /** @param {MouseEvent} event */
  const cellAt = ({ offsetX, offsetY }) => {
    const { first, stepWidth, rowHeight } = layout();
    return [
      first + Math.floor((offsetX - GUTTER) / stepWidth),
      Math.floor((offsetY - TOP) / rowHeight),
    ];
  };
  canvas.onpointermove = (event) => {
    const [step, member] = cellAt(event);
    const poses = audienceState.poses[step]?.[member];
    const names = poses && parts.map((_, part) => repertoire.classes[part][poses[part]].name);
    const time = clockText(step * STEP_SECONDS, 0);
    setText(tip, names ? `Member ${member + 1} at ${time}: ${names.join(", ")}` : "");
  };
  canvas.onpointerleave = () => setText(tip, "");
  canvas.onclick = (event) => {
    const [, member] = cellAt(event);
    if (audienceState.settings[member])
      audienceState.choose(audienceState.chosen.has(member) ? [] : [member]);
  };
  showLegend();
  audienceState.on("change turns", redraw, signal);
  const header = make("div", "wb-row", colourBy, legend, tip);
  return make("section", "wb-postures", { "aria-label": "Postures" }, header, canvas);
}
