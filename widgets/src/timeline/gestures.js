// Handles the mouse on the timeline: seeking, selecting, dragging edges, zooming and scrolling.

import { eventEdgeNear, isMoment, marksAndWatched, moveEventEdge } from "./events.js";
import { edgeNear, moveEdge, spanAt } from "./spans.js";

/** @import { Lane } from "./lanes.js" */
/** @import { Playback } from "../playback/playback.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Change } from "./spans.js" */
/** @import { Zoom } from "./zoom.js" */
/** @typedef {{move: (time: number) => void, drop?: () => void, click?: () => void}} Gesture */

const REACH_PIXELS = 6;
const DRAG_PIXELS = 3;

/**
 * Handle clicks, drags and hovering on the timeline's lanes.
 * @param {HTMLElement} surface
 * @param {Playback} playback
 * @param {Session | null} session Without one, there are no labels to edit.
 * @param {Zoom} zoom
 * @param {object} timeline
 * @param {(y: number) => Lane | undefined} timeline.laneAt Return the lane at a height in pixels.
 * @param {(changes: Change[]) => void} timeline.preview Draw the changes of a drag under way.
 * @param {(text: string, x: number, y: number) => void} timeline.tip Show a tooltip.
 */
export function handlePointer(surface, playback, session, zoom, { laneAt, preview, tip }) {
  const { clock } = playback;
  /** @type {{gesture: Gesture, x: number, moved: boolean} | null} */
  let active = null;

  /**
   * Return what is under the pointer: its position, the time, the lane and any draggable edge.
   * @param {PointerEvent} event
   */
  function under(event) {
    const box = surface.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const [time, lane] = [Math.round(zoom.time(x) * 1000) / 1000, laneAt(y)];
    const reach = (REACH_PIXELS * zoom.length) / zoom.width;
    const editable = session && lane?.kind === "labels" && !session.labelling.blockedReason;
    const find = session?.kind === "event" ? eventEdgeNear : edgeNear;
    const edge = editable ? find(session.labels.spans, time, reach) : null;
    return { x, y, time, lane, reach, edge };
  }

  /**
   * Start the gesture that suits the place where the button went down.
   * @param {ReturnType<typeof under>} place
   * @returns {Gesture}
   */
  function begin({ time: from, lane, edge }) {
    if (lane?.kind === "ruler") {
      if (!clock.loop) playback.select(null);
      clock.seek(from);
      return { move: (time) => clock.seek(time) };
    }
    const spans = session?.labels.spans ?? [];
    const ofEvents = session?.kind === "event";
    const moment = edge && isMoment(edge.span) ? edge.span : null;
    const click = () => {
      const showsLabels = lane?.actor || lane?.kind === "labels";
      // If watched time were selected, the next key would make all of it one event.
      const labels = ofEvents ? marksAndWatched(spans).marks : spans;
      playback.select(moment ? null : spanAt(showsLabels ? labels : (lane?.ranges ?? []), from));
      clock.seek(moment?.start ?? from);
    };
    /** @type {Change[]} */
    let changes = [];
    const move = (/** @type {number} */ time) => {
      clock.pause();
      if (edge) {
        const result = (ofEvents ? moveEventEdge : moveEdge)(spans, edge, time);
        preview((changes = result.changes));
        playback.select(ofEvents ? null : result.moved);
        clock.seek(result.moved[edge.side]);
      } else {
        const [start, end] = [Math.min(from, time), Math.max(from, time)];
        playback.select(end > start ? { start, end } : null);
        clock.seek(time);
      }
    };
    return { click, move, drop: () => session?.labelling.edit(changes) };
  }

  /**
   * Delay each step of a gesture until any switch has finished. A gesture in another person's lane
   * must wait until that person is the one being labelled.
   * @param {() => Gesture} start
   * @returns {Gesture}
   */
  function onceChosen(start) {
    if (!session) return start();
    /** @type {Gesture} */
    let gesture;
    session.afterSelection(() => (gesture = start()));
    return {
      move: (time) => session.afterSelection(() => gesture.move(time)),
      drop: () => session.afterSelection(() => gesture.drop?.()),
      click: () => session.afterSelection(() => gesture.click?.()),
    };
  }

  surface.onpointerdown = (event) => {
    if (event.button !== 0 || !playback.motion) return;
    const place = under(event);
    const actor = place.lane?.actor;
    if (session && actor && actor !== session.labels.actor) session.select({ actor });
    active = { gesture: onceChosen(() => begin(place)), x: place.x, moved: false };
    surface.setPointerCapture(event.pointerId);
    tip("", 0, 0);
  };
  surface.onpointermove = (event) => {
    const { x, y, time, lane, reach, edge } = under(event);
    if (active) {
      active.moved ||= Math.abs(x - active.x) > DRAG_PIXELS;
      if (active.moved) active.gesture.move(time);
      return;
    }
    surface.style.cursor = edge ? "ew-resize" : lane?.kind === "ruler" ? "pointer" : "crosshair";
    tip(playback.motion ? (lane?.describe(time, reach) ?? "") : "", x, y);
  };
  surface.onpointerup = () => (active?.moved ? active.gesture.drop : active?.gesture.click)?.();
  surface.onlostpointercapture = () => {
    active = null;
    preview([]);
  };
  surface.onpointerleave = () => tip("", 0, 0);
}

/**
 * Make the wheel zoom the timeline, or pan it with Shift or a sideways scroll. In a notebook, the
 * wheel scrolls the page as usual until the view has been clicked.
 * @param {HTMLElement} surface
 * @param {HTMLElement} root
 * @param {Zoom} zoom
 * @param {() => void} changed
 */
export function handleWheel(surface, root, zoom, changed) {
  const onWheel = (/** @type {WheelEvent} */ event) => {
    if (!root.contains(document.activeElement) && !event.ctrlKey) return;
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map((d) => (event.deltaMode ? d * 30 : d));
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) {
      zoom.moveTo(zoom.start + ((across || down) * zoom.length) / zoom.width);
    } else {
      zoom.scale(Math.exp(-down / 300), zoom.time(event.offsetX));
    }
    changed();
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * Make `track` work as the scroll bar of the zoomed timeline.
 * @param {HTMLElement} track
 * @param {Zoom} zoom
 * @param {() => void} changed
 */
export function handleScrollBar(track, zoom, changed) {
  /** @param {PointerEvent} event */
  const timeAt = ({ clientX }) => {
    const { left, width } = track.getBoundingClientRect();
    return ((clientX - left) / width) * zoom.duration;
  };
  let grabOffset = 0;
  const move = (/** @type {PointerEvent} */ event) => {
    if (!track.hasPointerCapture(event.pointerId)) return;
    zoom.moveTo(timeAt(event) - grabOffset);
    changed();
  };
  track.onpointermove = move;
  track.onpointerdown = (event) => {
    grabOffset = timeAt(event) - zoom.start;
    if (grabOffset < 0 || grabOffset > zoom.length) grabOffset = zoom.length / 2;
    track.setPointerCapture(event.pointerId);
    move(event);
  };
}
