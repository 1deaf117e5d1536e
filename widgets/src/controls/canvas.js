import { onResize } from "./dom.js";

/** @typedef {{ink: string, soft: string, line: string, lane: string, paper: string, accent: string, alert: string, font: string}} Theme */

/**
 * Keeps a canvas sharp and in the page's theme, and draws it at most once a frame.
 * @param {HTMLCanvasElement} canvas Sized by CSS.
 * @param {(pen: CanvasRenderingContext2D, width: number, height: number, theme: Theme) => void} draw
 * @param {AbortSignal} signal
 * @returns {() => void} Asks for a redraw.
 */
export function keepDrawn(canvas, draw, signal) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let waiting = false;

  function paint() {
    waiting = false;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (signal.aborted || !width || !height) return;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    draw(pen, width, height, themeOf(canvas));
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
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function onThemeChange(changed, signal) {
  const themes = new MutationObserver(changed);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => themes.disconnect());
}

/**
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
