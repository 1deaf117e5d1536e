// Draws the learning curves during training, one above another, each on its own scale.

import { keepDrawn } from "../controls/canvas.js";
import { make } from "../controls/dom.js";

/** @import { Frame } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

const MEANINGS = new Map([
  ["cloning loss", "how wrong the model is on the labels that it learns from"],
  ["reward", "how much the model's answers look like your labels"],
  [
    "discriminator accuracy",
    "how often a second model can tell this model's answers from your labels. At 0.5, they look the same",
  ],
]);
const [ALONE, STACKED] = [60, 36];

/**
 * Create the canvas that shows the learning curves of the current attitude.
 * @param {Frame} frame
 * @param {Session} session
 */
export function learningCurves({ signal }, session) {
  const canvas = make("canvas", "wb-curve", { role: "img" });
  const shown = () => {
    const { attitude, curves } = session.training;
    return attitude === session.labels.attitude ? curves : [];
  };
  /** @type {import("../controls/canvas.js").Draw} */
  const draw = (ctx, width, height, theme) => {
    const [curves, band] = [shown(), height / (shown().length || 1)];
    Object.assign(ctx, { font: theme.font, fillStyle: theme.soft, textAlign: "right" });
    Object.assign(ctx, { strokeStyle: theme.accent, lineWidth: 1.5, lineJoin: "round" });
    curves.forEach(([name, points], index) => {
      const values = points.map(([, value]) => value);
      const top = Math.max(...values);
      const bottom = curves.length > 1 ? Math.min(...values, 0.9 * top) : 0;
      const y = (/** @type {number} */ value) =>
        (index + 1) * band - 3 - ((band - 19) * (value - bottom)) / (top - bottom || 1);
      ctx.fillText(`${name} ${values.at(-1)?.toFixed(2)}`, width - 8, index * band + 13);
      ctx.beginPath();
      for (const [done, value] of points) ctx.lineTo(6 + (width - 12) * done, y(value));
      ctx.stroke();
    });
  };
  const redraw = keepDrawn(canvas, draw, signal);
  function show() {
    const names = shown().map(([name]) => name);
    canvas.classList.toggle("wb-detail", session.choice.recipe.startsWith("quick"));
    canvas.hidden = !names.length;
    canvas.style.height = `${Math.max(ALONE, STACKED * names.length)}px`;
    canvas.title = names
      .map((name) => [name, MEANINGS.get(name) ?? []].flat().join(": "))
      .join("\n");
    canvas.setAttribute("aria-label", `Learning curves: ${names.join(", ")}`);
    redraw();
  }
  session.watch("training labels choice", show, signal);
  return canvas;
}
