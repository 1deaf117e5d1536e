// Draws on 2D canvases in the colours of the page's light or dark theme.

import { onResize } from "./dom.js";

/**
 * The page's colours and font, as CSS values.
 * @typedef {object} Theme
 * @property {string} ink The colour of text.
 * @property {string} soft The colour of secondary text.
 * @property {string} line The colour of borders and grid lines.
 * @property {string} lane The background of a timeline lane.
 * @property {string} paper The background of the page.
 * @property {string} accent
 * @property {string} alert
 * @property {string} font
 */
/** @typedef {(ctx: CanvasRenderingContext2D, width: number, height: number, theme: Theme) => void} Draw Draws on a cleared canvas, in CSS pixels. */

/**
 * Redraw a canvas whenever its size or the theme changes, at most once a frame and at the screen's
 * full resolution.
 * @param {HTMLCanvasElement} canvas Its size must be set by CSS.
 * @param {Draw} draw
 * @param {AbortSignal} signal
 * @returns {() => void} A function that requests a redraw.
 */
export function keepDrawn(canvas, draw, signal) {
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let waiting = false;

  function paint() {
    waiting = false;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (signal.aborted || !width || !height) return;
    const [pixelWidth, pixelHeight] = [width, height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== pixelWidth || canvas.height !== pixelHeight) {
      Object.assign(canvas, { width: pixelWidth, height: pixelHeight });
    }
    ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    ctx.clearRect(0, 0, width, height);
    draw(ctx, width, height, themeOf(canvas));
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(paint);
    waiting = true;
  }

  onResize(canvas, redraw, signal);
  onThemeChange(redraw, signal);
  return redraw;
}

/**
 * Call `changed` whenever Jupyter switches between light and dark, until `signal` aborts.
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function onThemeChange(changed, signal) {
  // JupyterLab hides everything until the next frame, and a hidden element has no size to draw at.
  const themes = new MutationObserver(() => requestAnimationFrame(() => setTimeout(changed)));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => themes.disconnect());
}

/**
 * Return the theme that applies to `element`.
 * @param {Element} element
 * @returns {Theme}
 */
export function themeOf(element) {
  const style = getComputedStyle(element);
  const [ink, soft, line, lane, paper, accent, alert] = "ink soft line lane paper accent alert"
    .split(" ")
    .map((name) => style.getPropertyValue(`--wb-${name}`));
  return { ink, soft, line, lane, paper, accent, alert, font: `11px ${style.fontFamily}` };
}
