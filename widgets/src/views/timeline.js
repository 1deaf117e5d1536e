// The timeline: its toolbar, its lanes and the playhead.

import { keepDrawn } from "../controls/canvas.js";
import { button, dropdown, fill, icon, make, setOptions, setText } from "../controls/dom.js";
import { sessionOf } from "../state/session.js";
import { handlePointer, handleScrollBar, handleWheel } from "../timeline/gestures.js";
import { LanePainter } from "../timeline/lane-painter.js";
import { lanesOf } from "../timeline/lanes.js";
import { timelineToolbar } from "../timeline/toolbar.js";
import { Zoom } from "../timeline/zoom.js";
import { makeFrame } from "./frame.js";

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
  const session = await sessionOf(view.model);
  const frame = makeFrame(view, session.playback, session, "wb-alone");
  frame.root.append(timeline(frame, session));
}

/**
 * Create the timeline. The lanes are drawn only when they change, so the playhead and the selection
 * have a canvas of their own above them.
 * @param {Frame} frame
 * @param {Session} session
 * @param {Emitter & {lanes: Lane[] | undefined, whole?: boolean}} [compared] Lanes to show in
 *   place of the model's, or with `whole` in place of all others. It emits "lanes" when they
 *   change.
 */
export function timeline(frame, session, compared) {
  const { playback, signal, commands } = frame;
  const { clock } = playback;
  const { labelling } = session;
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
    whole.part(own.top, own.height).unsaved([...labelling.unsaved, ...dragged]);
    if (labelling.selection) whole.selection(labelling.selection);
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
    lanes = lanesOf(session, compared?.lanes, compared?.whole).map((lane) => {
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
  session.on("overview labels model lanes proposals blind", layOut, signal);
  compared?.on("lanes", layOut, signal);
  labelling.on("change", drawOverlay, signal);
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
  handlePointer(surface, session, zoom, {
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

  const gutter = make("div", "wb-gutter", featurePicker(frame, session), names);
  const body = make("div", "wb-timeline-body", gutter, surface);
  return make("section", "wb-timeline", timelineToolbar(frame, session), body, bar);
}

/**
 * Create the label to the left of a lane. A feature's lane also gets a button that hides it.
 * @param {Lane} lane
 * @param {Session} session
 */
export function laneName({ kind, name, note, height, actor }, session) {
  const others = () => session.featureLanes.map((lane) => lane.name).filter((n) => n !== name);
  const hide = () => session.select({ lanes: others() });
  const title = kind === "feature" ? session.displayName(name) : name;
  const lines = [make("div", "", title), note && make("small", "", note)];
  const text = make("div", "wb-grow", { title }, ...lines);
  const close = kind === "feature" && button(icon("close"), `Hide ${title}`, hide, "wb-quiet");
  const element = make("div", `wb-row wb-lane-${kind}`, text, close);
  element.style.height = `${height}px`;
  if (actor) element.onclick = () => session.select({ actor });
  return element;
}

/**
 * Create the drop-down list that adds a feature's lane to the timeline.
 * @param {Frame} frame
 * @param {Session} session
 */
function featurePicker({ signal }, session) {
  const shown = () => session.featureLanes.map(({ name }) => name);
  const picker = dropdown("Show a feature", (name) =>
    session.select({ lanes: [...shown(), name] }),
  );
  function show() {
    const hidden = session.featureNames.filter((name) => !shown().includes(name));
    setOptions(
      picker,
      ["", ...hidden],
      "",
      (name) => session.displayName(name) || "Show a feature…",
    );
  }
  session.watch("lanes", show, signal);
  return picker;
}
