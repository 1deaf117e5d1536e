// The timeline: its toolbar, its lanes and the playhead.

import { keepDrawn } from "../controls/canvas.js";
import { button, fill, icon, make, setText } from "../controls/dom.js";
import { handlePointer, handleScrollBar, handleWheel } from "../timeline/gestures.js";
import { LanePainter } from "../timeline/lane-painter.js";
import { lanePickerButton } from "../timeline/lane-picker.js";
import { lanesOf } from "../timeline/lanes.js";
import { plainToolbar, timelineToolbar } from "../timeline/toolbar.js";
import { Zoom } from "../timeline/zoom.js";
import { playbackFrame } from "./frame.js";

/** @import { Draw } from "../controls/canvas.js" */
/** @import { Emitter } from "../kernel/emitter.js" */
/** @import { Frame, View } from "./frame.js" */
/** @import { Lane } from "../timeline/lanes.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Change } from "../timeline/spans.js" */

/** The space between two lanes, in pixels. */
export const LANE_GAP = 4;

/**
 * Render the `Timeline` widget.
 * @param {View<"Timeline">} view
 */
export async function render(view) {
  const [frame, session] = await playbackFrame(view, "wb-alone");
  frame.root.append(timeline(frame, session));
}

/**
 * Create the timeline. The lanes are drawn only when they change, so the playhead and the selection
 * have a canvas of their own above them.
 * @param {Frame} frame
 * @param {Session | null} session Without one, there are no labels and no model.
 * @param {Emitter & {lanes: Lane[] | undefined, whole?: boolean}} [compared] Lanes to show in
 *   place of the model's, or with `whole` in place of all others. It emits "lanes" when they
 *   change.
 */
export function timeline(frame, session, compared) {
  const { playback, signal, commands } = frame;
  const { clock } = playback;
  const zoom = new Zoom();
  /** @type {(Lane & {top: number})[]} */
  let lanes = [];
  /** @type {Change[]} */
  let dragged = [];

  const [base, overlay] = [make("canvas"), make("canvas")];
  const [names, tip, thumb] = ["wb-lane-names", "wb-tip", "wb-thumb"].map((c) => make("div", c));
  const surface = make("div", "wb-lanes", { role: "img", "aria-label": "Timeline" });
  surface.append(base, overlay, tip);
  const bar = make("div", "wb-scroll", thumb);

  /** @type {Draw} */
  const paintLanes = (ctx, width, _, theme) => {
    zoom.width = width;
    for (const lane of playback.motion ? lanes : []) {
      const painter = new LanePainter(ctx, theme, zoom, lane.top, lane.height);
      if (lane.kind !== "ruler") painter.background();
      lane.paint(painter);
    }
  };
  /** @type {Draw} */
  const paintOverlay = (ctx, width, height, theme) => {
    if (!playback.motion) return;
    zoom.width = width;
    const whole = new LanePainter(ctx, theme, zoom, 0, height);
    const own = lanes.find(({ kind }) => kind === "labels") ?? lanes[1];
    whole.part(own.top, own.height).unsaved([...(session?.labelling.unsaved ?? []), ...dragged]);
    if (playback.selection) whole.selection(playback.selection);
    whole.playhead(clock.time);
  };
  const drawLanes = keepDrawn(base, paintLanes, signal);
  const drawOverlay = keepDrawn(overlay, paintOverlay, signal);

  function drawAll() {
    drawLanes();
    drawOverlay();
    thumb.style.left = `${(100 * zoom.start) / zoom.duration}%`;
    thumb.style.width = `${(100 * zoom.length) / zoom.duration}%`;
    bar.style.visibility = zoom.length < zoom.duration ? "visible" : "hidden";
  }

  function layOut() {
    let top = 0;
    lanes = lanesOf(playback, session, compared?.lanes, compared?.whole).map((lane) => {
      top += lane.height + LANE_GAP;
      return { ...lane, top: top - lane.height - LANE_GAP };
    });
    surface.style.height = `${top - LANE_GAP}px`;
    fill(names, ...lanes.slice(1).map((lane) => laneName(lane, session)));
    drawAll();
  }

  function showRecording() {
    zoom.fit(playback.motion?.duration ?? 0);
    layOut();
  }

  playback.watch("motion", showRecording, signal);
  playback.remote.on("lanes", layOut, signal);
  playback.on("selection", drawOverlay, signal);
  session?.on("overview labels model proposals blind", layOut, signal);
  compared?.on("lanes", layOut, signal);
  session?.labelling.on("change", drawOverlay, signal);
  clock.on("time", () => (zoom.reveal(clock.time) ? drawAll() : drawOverlay()), signal);
  commands.zoom = (factor) => {
    if (factor) zoom.scale(factor, clock.time);
    else zoom.fit();
    drawAll();
  };

  /** @type {(range: {start: number, end: number}, seconds: number) => void} */
  const centreOn = ({ start, end }, seconds) => {
    zoom.length = Math.min(seconds, zoom.duration);
    zoom.moveTo((start + end - zoom.length) / 2);
    drawAll();
  };
  playback.on("frame", centreOn, signal);

  handleWheel(surface, frame.root, zoom, drawAll);
  handleScrollBar(bar, zoom, drawAll);
  handlePointer(surface, playback, session, zoom, {
    laneAt: (y) => lanes.find(({ top, height }) => y < top + height + LANE_GAP / 2),
    preview(changes) {
      dragged = changes;
      drawOverlay();
    },
    tip(text, x, y) {
      setText(tip, text);
      tip.style.left = `${Math.max(Math.min(x + 12, zoom.width - tip.offsetWidth), 0)}px`;
      tip.style.top = `${Math.max(y - 32, 0)}px`;
    },
  });

  const gutter = make("div", "wb-gutter", lanePickerButton(frame.root, playback), names);
  const body = make("div", "wb-timeline-body", gutter, surface);
  const toolbar = session ? timelineToolbar(frame, session) : plainToolbar(frame);
  return make("section", "wb-timeline", toolbar, body, bar);
}

/**
 * Create the label to the left of a lane. An added lane also gets a button that hides it.
 * @param {Lane} lane
 * @param {Session | null} session
 */
export function laneName({ kind, name, note, legend, height, actor, remove }, session) {
  const notes = [note, legend].map((line) => line && make("div", "", make("small", "", line)));
  const lines = [make("div", "", name), ...notes];
  const text = make("div", "wb-grow", { title: name }, ...lines);
  const close = remove && button(icon("close"), `Hide ${name}`, remove, "wb-quiet");
  const element = make("div", `wb-row wb-lane-${kind}`, text, close);
  element.style.height = `${height}px`;
  if (actor) element.onclick = () => session?.select({ actor });
  return element;
}
