// A user's own plotly figure, with a mark that follows the playhead.

import { chart } from "../controls/chart.js";
import { make } from "../controls/dom.js";
import { linkedRemote } from "../kernel/remote.js";
import { playbackFrame } from "./frame.js";
import { nearestPoint, pointsOf, rowOf } from "./plot-points.js";

/** @import { PlotlyObject } from "../controls/chart.js" */
/** @import { View } from "./frame.js" */
/** @import { Point } from "./plot-points.js" */

const USUAL_HEIGHT = 320;

/**
 * Render the `Plot` widget. The marks are elements over the figure, since plotly takes too long to
 * draw it again in every frame.
 * @param {View<"Plot">} view
 */
export async function render(view) {
  const [{ root, playback, signal }, session] = await playbackFrame(view, "wb-alone wb-plot");
  const { clock } = playback;
  const remote = await linkedRemote(view.model, "_plot_state");
  const columns = remote.get("columns");
  const marks = make("div", "wb-plot-marks");
  const problem = make("p", "wb-problem", { role: "alert" });
  /** @type {Point[]} */
  let points = [];

  const isOfRecordingOnShow = () => remote.get("recording") === playback.motion?.name;

  /** @param {PlotlyObject} point */
  function clicked({ x, customdata }) {
    const row = columns.length
      ? rowOf(customdata, columns)
      : { recording: remote.get("recording"), time: x };
    if (!columns.length && isOfRecordingOnShow() && typeof x === "number") return clock.seek(x);
    session?.labelling.live.release();
    remote.link.ask("show", { row }).then(
      () => problem.replaceChildren(),
      (error) => problem.replaceChildren(`This point cannot be shown. ${error.message}`),
    );
  }

  function drawn() {
    points = columns.length ? pointsOf(figure._fullData, columns) : [];
    mark();
  }

  function mark() {
    const subplots = figure._fullLayout?._plots;
    if (!subplots) return;
    if (!columns.length && !isOfRecordingOnShow())
      return marks.replaceChildren(make("small", "", "This figure shows a different recording."));
    const nearest = nearestPoint(points, playback.motion?.name, playback.person, clock.time);
    const rings = nearest && subplots[nearest.subplot] ? [ring(subplots, nearest)] : [];
    const shown = columns.length ? rings : Object.values(subplots).map((s) => line(s, clock.time));
    marks.replaceChildren(...shown.filter((element) => element !== null));
  }

  const [element, draw] = chart(remote.link, signal, { clicked, drawn, zooms: true });
  /** @type {PlotlyObject} plotly.js keeps what it has drawn on the element. */
  const figure = element;
  function show() {
    const { data, layout } = remote.get("figure");
    const height = layout?.height ?? USUAL_HEIGHT;
    const margin = { l: 56, r: 16, t: layout?.title ? 48 : 24, b: 44 };
    element.style.height = `${height}px`;
    draw(
      data
        ? { data, layout: { ...layout, height, margin: isUsual(layout) ? margin : layout.margin } }
        : null,
    );
  }
  remote.watch("figure", show, signal);
  remote.on("recording", mark, signal);
  clock.on("time", mark, signal);
  playback.on("motion person", mark, signal);
  root.append(element, marks, problem);
}

/**
 * Return whether a figure has no margins of its own. Plotly Express sets only the top one.
 * @param {PlotlyObject} layout
 */
function isUsual({ margin = {} }) {
  return Object.keys(margin).every((side) => side === "t");
}

/**
 * Return a value's place along a plotly axis in pixels, or NaN if it is out of view.
 * @param {PlotlyObject} axis
 * @param {unknown} value
 */
function pixels(axis, value) {
  const along = axis.d2p(value);
  return along >= -1 && along <= axis._length + 1 ? axis._offset + along : NaN;
}

/**
 * Create the line that marks a time in one subplot, or return null if the time is out of view.
 * @param {PlotlyObject} subplot
 * @param {number} time
 */
function line({ xaxis, yaxis }, time) {
  const x = ["linear", "log"].includes(xaxis.type) ? pixels(xaxis, time) : NaN;
  if (Number.isNaN(x)) return null;
  const element = make("div", "wb-plot-line");
  element.style.cssText = `left: ${x}px; top: ${yaxis._offset}px; height: ${yaxis._length}px`;
  return element;
}

/**
 * Create the ring around a point, or return null if the point is out of view.
 * @param {PlotlyObject} subplots
 * @param {Point} point
 */
function ring(subplots, point) {
  const { xaxis, yaxis } = subplots[point.subplot];
  const [x, y] = [pixels(xaxis, point.x), pixels(yaxis, point.y)];
  if (Number.isNaN(x + y)) return null;
  const element = make("div", "wb-plot-ring");
  element.style.cssText = `left: ${x}px; top: ${y}px`;
  return element;
}
