// The last moments of the stream, scrolling by, under the keys that label and record it.

import { keepDrawn } from "../../controls/canvas.js";
import { button, fill, make, press, say } from "../../controls/dom.js";
import { textBox, valueButton } from "../../controls/fields.js";
import { clockText } from "../../controls/formatting.js";
import { Painter } from "../../timeline/lane-painter.js";
import { Zoom } from "../../timeline/zoom.js";
import { goToLabel } from "../../views/frame.js";
import { laneName, LANE_GAP } from "../../views/timeline.js";
import { SECONDS_IN_VIEW } from "./stream-state.js";

/** @import { StreamState } from "./stream-state.js" */
/** @import { Lane } from "../../timeline/lanes.js" */

const RULER = 22;

/** @param {StreamState} incoming */
export function streamLanes(incoming) {
  const { remote, session, playback, signal } = incoming;
  const [canvas, names] = [make("canvas", ""), make("div", "wb-lane-names")];
  const surface = make(
    "div",
    "wb-lanes",
    { role: "img", "aria-label": "The last moments" },
    canvas,
  );
  /** @type {Lane[]} */
  let lanes = [];

  /** @type {Lane} */
  const labels = {
    kind: "labels",
    name: "Labels",
    height: 30,
    describe: () => "",
    paint(painter) {
      const own = remote
        .get("holds")
        .filter(
          (/** @type {any} */ held) =>
            held.actor === playback.person && held.attitude === session.labels.attitude,
        );
      painter.spans(
        own.map((/** @type {any} */ held) => ({ end: incoming.time, ...held })),
        session.values,
      );
      if (!own.length && session.values.length)
        painter.note("Press a value’s key to label from now on. That records the stream too.");
    },
  };

  const draw = keepDrawn(
    canvas,
    (pen, width, _, theme) => {
      const start = Math.max(incoming.time - SECONDS_IN_VIEW, 0);
      /** @param {number} from */
      const view = (from) =>
        Object.assign(new Zoom(), { width, length: SECONDS_IN_VIEW, start: start - from });
      new Painter(pen, theme, view(0), 0, RULER).ruler();
      let top = RULER + LANE_GAP;
      for (const lane of lanes) {
        const from = lane === labels ? 0 : (incoming.readings?.start ?? 0);
        const painter = new Painter(pen, theme, view(from), top, lane.height);
        painter.background();
        lane.paint(painter);
        top += lane.height + LANE_GAP;
      }
    },
    signal,
  );

  incoming.watch(
    "change",
    () => {
      const { values, threshold } = remote.get("detecting");
      const before = lanes.map(({ name }) => name).join();
      lanes = [labels, ...(incoming.readings?.lanes(values, threshold, "") ?? [])];
      if (before !== lanes.map(({ name }) => name).join()) {
        fill(names, ...lanes.map((lane) => laneName({ ...lane, note: "" }, session)));
        surface.style.height = `${lanes.reduce((sum, { height }) => sum + height + LANE_GAP, RULER)}px`;
      }
      draw();
    },
    signal,
  );
  const body = make("div", "wb-timeline-body", {}, make("div", "wb-gutter", {}, names), surface);
  return make("section", "wb-timeline", {}, toolbar(incoming), body);
}

/** @param {StreamState} incoming */
function toolbar(incoming) {
  const { remote, session, signal } = incoming;
  const keys = make("div", "wb-row wb-tight wb-values");
  const isRecording = () => remote.get("status").recording;
  const record = button(
    "Record",
    "Record the stream into the project",
    () =>
      isRecording()
        ? incoming.ask("stop recording")
        : incoming.ask("record", { participant: incoming.participant }),
    "wb-record",
  );
  const participant = textBox(
    "Participant",
    "",
    (code) => (incoming.participant = code),
    "Participant",
  );
  participant.title = "Whom the next recording is of. Scores need it to keep people apart";
  participant.addEventListener(
    "keydown",
    ({ key }) => key === "Enter" && /** @type {HTMLElement} */ (participant.closest(".wb")).focus(),
  );
  const outcome = make("span", "wb-grow wb-hint wb-soft", { role: "status" });
  const open = button(
    "Open it",
    "Go to it on the Label page",
    () => goToLabel(open, session, remote.get("status").saved),
    "wb-small",
  );

  function showKeys() {
    const values = session.values.map((name, value) =>
      valueButton(value, name, `Label ${name} from now on`, () => incoming.hold(value)),
    );
    values.forEach((element, value) => press(element, incoming.held?.value === value));
    fill(
      keys,
      ...values,
      values.length > 0 && valueButton(null, "stop", "Stop labelling", () => incoming.hold(null)),
    );
  }
  session.watch("overview labels", showKeys, signal);
  remote.on("holds", showKeys, signal);
  remote.watch(
    "status tick",
    () => {
      const { listening, recording, outcome: ended = "", saved } = remote.get("status");
      say(record, recording ? "Stop recording" : "Record");
      press(record, !!recording);
      record.disabled = !listening || session.overview.readOnly;
      participant.disabled = !!recording;
      say(
        outcome,
        recording ? `${recording}, ${clockText(remote.get("tick").recorded ?? 0, 0)}` : ended,
      );
      outcome.title = ended;
      open.hidden = !saved;
    },
    signal,
  );
  return make(
    "div",
    "wb-row wb-toolbar",
    {},
    keys,
    make("div", "wb-row wb-divided", {}, participant, record),
    outcome,
    open,
  );
}
