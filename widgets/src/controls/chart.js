// Draws the plotly figures that Python makes. plotly.js is fetched from the kernel once for the
// page, when the first chart needs it.

import { onThemeChange, themeOf } from "./canvas.js";
import { make, onResize, setText } from "./dom.js";

/** @import { Answers, Result } from "../kernel/contract.js" */
/** @typedef {Answers<"CompareState", "plotly">} PlotlyLink A link to a widget that can send plotly.js. */
/** @typedef {Result<"CompareState", "spread">} PlotlyFigure A figure's `data` and `layout`. */
/** @typedef {any} PlotlyObject An object of plotly.js, for which there are no type declarations. */

/** @type {Promise<PlotlyObject> | null} */
let loading = null;

/**
 * Return the plotly.js library, fetching it from the kernel the first time.
 * @param {PlotlyLink} link
 */
function plotly(link) {
  loading ??= link.ask("plotly", {}).then(
    (bytes) => {
      // `define` is hidden so that plotly.js does not register itself with Voila's require.js.
      const module = { exports: {} };
      const run = new Function("module", "exports", "define", new TextDecoder().decode(bytes));
      run(module, module.exports);
      return module.exports;
    },
    (error) => {
      loading = null;
      throw error;
    },
  );
  return loading;
}

/**
 * Create a chart that follows its element's width and the page's theme.
 * @param {PlotlyLink} link
 * @param {AbortSignal} signal
 * @param {object} [options]
 * @param {(point: PlotlyObject) => void} [options.clicked] Called with the point that was clicked.
 * @param {() => void} [options.drawn] Called after each drawing, zoom or pan.
 * @param {boolean} [options.zooms] Whether it has plotly's tools for zooming.
 * @returns {[HTMLElement, (figure: PlotlyFigure | null) => void]} The element, and a function that shows a figure
 *   in it.
 */
export function chart(link, signal, { clicked, drawn, zooms = false } = {}) {
  /** @type {PlotlyObject} plotly.js adds methods such as `on` to it. */
  const element = make("div", clicked ? "wb-chart wb-clickable" : "wb-chart");
  /** @type {PlotlyFigure | null} */
  let figure = null;

  async function draw() {
    if (!figure || !element.clientWidth) return;
    const library = await plotly(link).catch((error) => setText(element, error.message));
    if (!library || !element.clientWidth) return;
    if (signal.aborted) return;
    const { soft, line } = themeOf(element);
    const { data, layout } = structuredClone(figure);
    const font = { color: soft, size: 12, family: getComputedStyle(element).fontFamily };
    // Whatever a figure sets itself comes before the theme.
    layout.font = { ...font, ...layout.font };
    layout.paper_bgcolor ??= "rgba(0,0,0,0)";
    layout.plot_bgcolor ??= "rgba(0,0,0,0)";
    for (const axis of new Set(["xaxis", "yaxis", ...Object.keys(layout)])) {
      if (/^[xy]axis\d*$/.test(axis))
        layout[axis] = { gridcolor: line, zerolinecolor: line, ...layout[axis] };
    }
    Object.assign(layout, { width: element.clientWidth }, zooms || { dragmode: false });
    layout.uirevision ??= zooms;
    const config = { displayModeBar: zooms && "hover", displaylogo: false, typesetMath: false };
    await library.react(element, data, layout, config);
    for (const event of ["plotly_click", "plotly_afterplot"]) element.removeAllListeners(event);
    element.on("plotly_click", (/** @type {PlotlyObject} */ { points }) => clicked?.(points[0]));
    element.on("plotly_afterplot", () => drawn?.());
    drawn?.();
  }

  signal.addEventListener("abort", () =>
    loading?.then(
      (library) => library.purge(element),
      () => {},
    ),
  );
  onResize(element, draw, signal);
  onThemeChange(draw, signal);
  return [
    element,
    (next) => {
      figure = next;
      draw();
    },
  ];
}
