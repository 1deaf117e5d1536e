// Where the stream comes from: a game, or one of the project's recordings played out.

import { button, dropdown, fill, make, offer, say } from "../../controls/dom.js";
import { choice, field, numberBox, textBox, tickBox } from "../../controls/fields.js";
import { remarks } from "../../controls/findings.js";
import { ENGINES } from "./export-dialog.js";

/** @import { StreamState } from "./stream-state.js" */

/** @param {StreamState} incoming */
export function sourcePanel(incoming) {
  const { remote, session, signal } = incoming;
  const settings = {
    port: remote.get("status").port,
    axes: ENGINES[0][0],
    open_: false,
    send_to: "",
    character: "",
  };
  const listen = () => {
    const place = settings.character.split(/[\s,;]+/).filter(Boolean);
    return incoming.ask("listen", {
      ...settings,
      send_to: settings.send_to || null,
      character: place.length ? place : null,
    });
  };
  const isListening = () => remote.get("status").listening;
  const toggle = button("Listen", "", () => (isListening() ? incoming.ask("stop") : listen()));
  const [state, notes] = [
    make("p", "wb-stream-state", { role: "status" }),
    make("div", "wb-stack wb-tight"),
  ];
  const form = make(
    "fieldset",
    "wb-stack wb-tight",
    {},
    field(
      "Engine",
      choice("Engine", ENGINES, settings.axes, (axes) => (settings.axes = axes)),
      "Whose axes the poses are in",
    ),
    field(
      "Port",
      numberBox("Port", settings.port, (port) => (settings.port = port)),
    ),
    field(
      "Answer to",
      textBox("Answer to", "", (to) => (settings.send_to = to), "the sender"),
      "A port, or HOST:PORT",
    ),
    field(
      "She is at",
      textBox("She is at", "", (at) => (settings.character = at), "x y z"),
      "Her head, if the stream lacks her",
    ),
    tickBox("Let other machines send", false, (on) => (settings.open_ = on)),
  );

  const recording = dropdown("Recording to play", () => {});
  const speed = choice(
    "Speed of playing",
    ["1", "2", "4"].map((n) => [n, `${n}×`]),
    "1",
    () => {},
  );
  const play = button(
    "Play it out",
    "",
    async () => {
      if (remote.get("playing").busy) return void incoming.ask("stop playing");
      if (isListening() || (await listen()))
        incoming.ask("play", { recording: recording.value, speed: Number(speed.value) });
    },
    "wb-grow",
  );
  const trial = make(
    "div",
    "wb-stack wb-tight",
    {},
    make("h3", "", {}, "Or try it with a recording"),
    recording,
    make("div", "wb-row wb-tight", {}, play, speed),
  );
  session.watch(
    "overview",
    () => {
      const names = session.overview.recordings.map(({ name }) => name);
      offer(
        recording,
        names,
        names.includes(recording.value) ? recording.value : session.labels.recording,
      );
      trial.hidden = !names.length;
    },
    signal,
  );

  remote.watch(
    "status playing",
    () => {
      const { listening, arriving, host, port, dropped = {}, warnings = [] } = remote.get("status");
      const { busy, problem } = remote.get("playing");
      say(toggle, listening ? "Stop listening" : "Listen");
      toggle.classList.toggle("wb-primary", !listening);
      form.disabled = listening;
      say(play, busy ? "Stop playing" : "Play it out");
      say(
        state,
        !listening ? "Not listening" : `${arriving ? "Receiving" : "Waiting"} on ${host}:${port}`,
      );
      state.dataset.state = !listening ? "off" : arriving ? "on" : "waiting";
      const counts = Object.entries(dropped).map(([why, count]) => `${count} ${why}`);
      fill(
        notes,
        counts.length > 0 && make("small", "", {}, `Dropped: ${counts.join(", ")}`),
        ...remarks("problem", [problem]),
        ...remarks("warning", warnings),
      );
    },
    signal,
  );
  const more = make("details", "", {}, make("summary", "wb-soft", {}, "Connection"), form);
  const heading = make("h3", "", {}, "Poses from a game, over OSC");
  return make(
    "section",
    "wb-live-panel wb-source wb-stack",
    { "aria-label": "Source" },
    heading,
    toggle,
    state,
    notes,
    more,
    trial,
  );
}
