// The Stream tab's scrolling timeline, with the buttons that label and record the stream.

import { keepDrawn } from "../../controls/canvas.js";
import { button, fill, make, setPressed, setText } from "../../controls/dom.js";
import { textBox, valueButton } from "../../controls/fields.js";
import { clockText } from "../../controls/formatting.js";
import { LanePainter } from "../../timeline/lane-painter.js";
import { Zoom } from "../../timeline/zoom.js";
import { goToLabel } from "../../views/frame.js";
import { LANE_GAP, laneName } from "../../views/timeline.js";
import { SECONDS_IN_VIEW } from "./stream-state.js";

/** @import { Draw } from "../../controls/canvas.js" */
/** @import { Lane } from "../../timeline/lanes.js" */
/** @import { StreamState } from "./stream-state.js" */

const RULER_HEIGHT = 22;
const STATE_HINT =
  "Press a value’s key, such as 1, to label the stream with that value from now on. This also starts recording.";
const EVENT_HINT =
  "Press V to record. Make a gesture, and press its key at the same time. Do each about five times, then press T to train.";

/**
 * Build the timeline, which shows the last `SECONDS_IN_VIEW` seconds.
 * @param {StreamState} streamState
 */
export function streamLanes(streamState) {
  const { remote, session, playback, signal } = streamState;
  const [canvas, names] = [make("canvas"), make("div", "wb-lane-names")];
  const label = "The latest labels and answers of the model";
  const surface = make("div", "wb-lanes", { role: "img", "aria-label": label }, canvas);
  /** @type {Lane[]} */
  let lanes = [];

  /** @type {Lane} */
  const labels = {
    kind: "labels",
    name: "Labels",
    height: 30,
    describe: () => "",
    paint(painter) {
      const spans = [...remote.get("holds"), ...remote.get("moments")]
        .filter(
          (held) => held.actor === playback.person && held.attitude === session.labels.attitude,
        )
        .map((held) => ({ end: streamState.time, ...held }));
      const ofEvents = session.kind === "event";
      painter[ofEvents ? "eventLabels" : "spans"](spans, session.values);
      if (!spans.length && session.values.length) painter.note(ofEvents ? EVENT_HINT : STATE_HINT);
    },
  };

  const redraw = keepDrawn(canvas, draw, signal);
  /** @type {Draw} */
  function draw(ctx, width, _, theme) {
    const start = Math.max(streamState.time - SECONDS_IN_VIEW, 0);
    /** @param {number} from */
    const view = (from) =>
      Object.assign(new Zoom(), { width, length: SECONDS_IN_VIEW, start: start - from });
    new LanePainter(ctx, theme, view(0), 0, RULER_HEIGHT).ruler();
    let top = RULER_HEIGHT + LANE_GAP;
    for (const lane of lanes) {
      const from = lane === labels ? 0 : (streamState.readings?.start ?? 0);
      const painter = new LanePainter(ctx, theme, view(from), top, lane.height);
      painter.background();
      lane.paint(painter);
      top += lane.height + LANE_GAP;
    }
  }

  function show() {
    const before = lanes.map(({ name }) => name).join();
    lanes = [labels, ...(streamState.readings?.lanes("") ?? [])];
    if (before !== lanes.map(({ name }) => name).join()) {
      fill(names, ...lanes.map((lane) => laneName({ ...lane, note: "" }, session)));
      surface.style.height = `${lanes.reduce((sum, { height }) => sum + height + LANE_GAP, RULER_HEIGHT)}px`;
    }
    redraw();
  }
  streamState.watch("change", show, signal);
  const body = make(
    "div",
    "wb-timeline-body",
    { tabIndex: 0 },
    make("div", "wb-gutter", names),
    surface,
  );
  return make("section", "wb-timeline", toolbar(streamState), body);
}

/**
 * Build the row above the timeline: a button for each value, and the recording controls.
 * @param {StreamState} streamState
 */
function toolbar(streamState) {
  const { remote, session, signal } = streamState;
  const keys = make("div", "wb-row wb-tight wb-values");
  const toggleRecording = () =>
    remote.get("status").recording
      ? streamState.ask("stop recording")
      : streamState.ask("record", { participant: streamState.participant });
  const recordHint = "Record the stream into the project";
  const record = button("Record", recordHint, toggleRecording, "wb-record");
  const participant = textBox("Participant", "", (code) => (streamState.participant = code));
  participant.title =
    "A code for the person in the next recording, such as P01. The workbench needs it to score the model on people that it was not trained on";
  participant.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") /** @type {HTMLElement} */ (participant.closest(".wb")).focus();
  });
  const outcome = make("span", "wb-grow wb-hint wb-soft", { role: "status" });
  /** @type {() => Promise<void>} */
  const openSaved = () => goToLabel(open, session, remote.get("status").saved ?? "");
  const open = button("Open it", "Open this recording on the Label page", openSaved, "wb-small");

  function showKeys() {
    const { kind } = session;
    const values = session.values.map((name, value) => {
      const title = kind === "event" && value ? `Mark ${name} now` : `Label ${name} from now on`;
      return valueButton(value, name, title, () => streamState.applyValue(value), kind);
    });
    values.forEach((element, value) => setPressed(element, streamState.held?.value === value));
    const stop = valueButton(null, "stop", "Stop labelling", () => streamState.hold(null));
    const lack = "To label the stream, first add something to detect on the Label page.";
    fill(keys, ...values, values.length ? stop : make("span", "wb-soft", lack));
  }
  session.watch("overview labels", showKeys, signal);
  remote.on("holds", showKeys, signal);
  function showStatus() {
    const { listening, recording, outcome: ended = "", saved } = remote.get("status");
    setText(record, recording ? "Stop recording" : "Record");
    setPressed(record, !!recording);
    record.disabled = !listening || session.overview.readOnly;
    participant.disabled = !!recording;
    participant.placeholder = remote.get("status").participant || "Participant";
    const length = clockText(remote.get("tick").recorded ?? 0, 0);
    setText(outcome, recording ? `${recording}, ${length}` : ended);
    outcome.title = ended;
    open.hidden = !saved;
  }
  remote.watch("status tick", showStatus, signal);
  const recorder = make("div", "wb-row wb-divided", participant, record);
  return make("div", "wb-row wb-toolbar", keys, recorder, outcome, open);
}
