// Each member's postures over time, with the events above them.

import { keepDrawn } from "../../controls/canvas.js";
import { fill, make, say } from "../../controls/dom.js";
import { choice } from "../../controls/fields.js";
import { clockText } from "../../controls/formatting.js";
import { colourOf } from "../../controls/palette.js";
import { STEP_SECONDS } from "./audience-state.js";

/** @import { AudienceState } from "./audience-state.js" */

const [GUTTER, TOP, LEAST_STEPS, MOST_STEPS] = [28, 16, 60, 450];
const ATTENTION = ["looking away", "facing the speaker", "fidgeting"];
const OVERALL = "attention";

/**
 * As `facing` and `fidgeting` in codes.py.
 * @param {number[]} poses
 */
const attentionOf = ([, gaze, arms, , legs]) =>
  arms >= 11 || legs === 2 ? 2 : Number(gaze % 4 === 0);

/**
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
export function audienceLanes(rehearsal, signal) {
  const { codes, repertoire } = rehearsal.facts;
  const parts = Object.keys(codes);
  const canvas = make("canvas", "", {
    role: "img",
    "aria-label": "Each member's postures over time",
  });
  const [key, tip] = [make("div", "wb-row wb-posture-key"), make("small", "wb-posture-tip")];
  const shown = choice(
    "Colour by",
    [OVERALL, ...parts].map((name) => [name]),
    OVERALL,
    () => (explain(), redraw()),
  );
  /** @type {(poses: number[], part: number) => number} */
  const codeOf = (poses, part) => poses[part] % codes[parts[part]].length;
  const window = () => {
    const steps = Math.min(Math.max(rehearsal.poses.length, LEAST_STEPS), MOST_STEPS);
    const first = Math.max(rehearsal.poses.length - steps, 0);
    return {
      first,
      wide: (canvas.clientWidth - GUTTER) / steps,
      tall: (canvas.clientHeight - TOP) / rehearsal.settings.length,
      steps,
    };
  };

  const redraw = keepDrawn(
    canvas,
    (pen, width, height, theme) => {
      const [{ first, wide, tall, steps }, part] = [window(), parts.indexOf(shown.value)];
      const poses = rehearsal.poses.slice(first);
      /** @param {number[]} own */
      const valueOf = (own) => (part < 0 ? attentionOf(own) : codeOf(own, part));
      Object.assign(pen, { font: theme.font, textBaseline: "middle", fillStyle: theme.lane });
      pen.fillRect(GUTTER, TOP, width, height);
      rehearsal.settings.forEach((_, member) => {
        const top = TOP + member * tall;
        pen.globalAlpha = rehearsal.chosen.size && !rehearsal.chosen.has(member) ? 0.35 : 1;
        for (let start = 0, end = 1; start < poses.length; start = end++) {
          const value = valueOf(poses[start][member]);
          while (end < poses.length && valueOf(poses[end][member]) === value) end++;
          pen.fillStyle = colourOf(value);
          pen.fillRect(
            GUTTER + start * wide,
            top,
            (end - start) * wide,
            tall > 4 ? tall - 1 : tall,
          );
        }
        pen.fillStyle = theme.soft;
        if ((member + 1) % Math.ceil(11 / tall) === 0)
          pen.fillText(String(member + 1), 4, top + tall / 2);
      });
      pen.globalAlpha = 1;
      const every = steps > 150 ? 30 : 15;
      for (let step = Math.ceil(first / every) * every; step < first + steps; step += every) {
        pen.fillText(clockText(step * STEP_SECONDS, 0), GUTTER + (step - first) * wide, TOP / 2);
      }
      /** @type {number[]} How far each row of names has been filled. */
      const filled = [];
      for (const { time, name } of rehearsal.events) {
        const x = GUTTER + (time / STEP_SECONDS - first) * wide;
        if (x < GUTTER) continue;
        const row = [...filled, 0].findIndex((end) => end <= x);
        const [top, size] = [TOP * (row + 1), pen.measureText(name).width + 8];
        filled[row] = x + size;
        pen.fillStyle = theme.paper;
        pen.fillRect(x, top, size, TOP);
        pen.fillStyle = theme.ink;
        pen.fillRect(x, top, 1.5, height);
        pen.fillText(name, x + 4, top + TOP / 2);
      }
    },
    signal,
  );

  function explain() {
    const part = parts.indexOf(shown.value);
    const names =
      part < 0
        ? ATTENTION
        : codes[shown.value].map((code, n, all) =>
            all.length > 6 ? code : repertoire.classes[part][n].name,
          );
    fill(
      key,
      ...names.map((name, n) => {
        const swatch = make("i", "wb-swatch");
        swatch.style.background = colourOf(n);
        return make("small", "wb-row wb-tight", {}, swatch, name);
      }),
    );
  }
  /** @param {MouseEvent} event */
  const under = ({ offsetX, offsetY }) => {
    const { first, wide, tall } = window();
    return [first + Math.floor((offsetX - GUTTER) / wide), Math.floor((offsetY - TOP) / tall)];
  };
  canvas.onpointermove = (event) => {
    const [step, member] = under(event);
    const poses = rehearsal.poses[step]?.[member];
    const names = poses && parts.map((_, part) => repertoire.classes[part][poses[part]].name);
    say(
      tip,
      names
        ? `Member ${member + 1} at ${clockText(step * STEP_SECONDS, 0)}: ${names.join(", ")}`
        : "",
    );
  };
  canvas.onpointerleave = () => say(tip, "");
  canvas.onclick = (event) => {
    const [, member] = under(event);
    if (rehearsal.settings[member]) rehearsal.choose(rehearsal.chosen.has(member) ? [] : [member]);
  };
  explain();
  rehearsal.on("change turns", redraw, signal);
  return make(
    "section",
    "wb-postures",
    { "aria-label": "Postures" },
    make("div", "wb-row", {}, shown, key, tip),
    canvas,
  );
}
