// Draws the plotly figures that Python makes. plotly.js is fetched from the kernel once for the
// page, when the first chart needs it.

import { onThemeChange, themeOf } from "./canvas.js";
import { make, onResize, setText } from "./dom.js";

/** @import { Result } from "../kernel/contract.js" */
/** @import { Link } from "../kernel/link.js" */
/** @typedef {Result<"CompareState", "spread">} PlotlyFigure A figure's `data` and `layout`. */
/** @typedef {any} PlotlyObject An object of plotly.js, for which there are no type declarations. */

/** @type {Promise<PlotlyObject> | null} */
let loading = null;

/**
 * Return the plotly.js library, fetching it from the kernel the first time.
 * @param {Link<"CompareState">} link
 */
function plotly(link) {
  loading ??= link.ask("plotly").then(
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
 * @param {{compareState: {link: Link<"CompareState">}, signal: AbortSignal}} page
 * @param {(about: PlotlyObject) => void} [clicked] Called with the `customdata` of the point that was
 *   clicked.
 * @returns {[HTMLElement, (figure: PlotlyFigure | null) => void]} The element, and a function that shows a figure
 *   in it.
 */
export function chart({ compareState, signal }, clicked) {
  /** @type {PlotlyObject} plotly.js adds methods such as `on` to it. */
  const element = make("div", clicked ? "wb-chart wb-clickable" : "wb-chart");
  /** @type {PlotlyFigure | null} */
  let figure = null;

  async function draw() {
    if (!figure || !element.clientWidth) return;
    const library = await plotly(compareState.link).catch((error) =>
      setText(element, error.message),
    );
    if (!library || !element.clientWidth) return;
    const { soft, line } = themeOf(element);
    const { data, layout } = structuredClone(figure);
    const font = { color: soft, size: 12, family: getComputedStyle(element).fontFamily };
    Object.assign(layout, { font, width: element.clientWidth, dragmode: false });
    layout.paper_bgcolor = layout.plot_bgcolor = "rgba(0,0,0,0)";
    layout.yaxis.gridcolor = line;
    await library.react(element, data, layout, { displayModeBar: false, typesetMath: false });
    element.removeAllListeners("plotly_click");
    element.on("plotly_click", (/** @type {PlotlyObject} */ { points }) =>
      clicked?.(points[0].customdata),
    );
  }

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
