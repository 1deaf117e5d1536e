// Chooses where the stream comes from: a game, or a recording that the workbench plays as a stream.

import { axesFields } from "../../controls/axes-fields.js";
import { button, dropdown, fill, make, setOptions, setText } from "../../controls/dom.js";
import { choice, field, numberBox, textBox, tickBox } from "../../controls/fields.js";
import { remarks } from "../../controls/findings.js";
import { plainNumber } from "../../controls/formatting.js";

/** @import { Details } from "../../kernel/contract.js" */
/** @import { StreamState } from "./stream-state.js" */

/** Build the part of the panel that shows the WebSocket's address, with a button to copy it. */
function webAddress() {
  const address = textBox("Address for a web game", "");
  address.readOnly = true;
  address.classList.add("wb-grow");
  address.onfocus = () => address.select();
  const copy = button("Copy", "Copy the address for a web game", () => {
    address.select();
    // The newer clipboard API is missing from pages that are served without HTTPS.
    setText(copy, document.execCommand("copy") ? "Copied" : "Copy");
    // The labelling keys do nothing while a text box has the focus.
    copy.focus();
  });
  copy.onpointerleave = () => setText(copy, "Copy");
  const purpose =
    "A game in a browser sends its poses to this address. Paste the address into the game's " +
    "live link, and keep it private.";
  const row = make("div", "wb-row wb-tight", address, copy);
  const element = make("div", "wb-stack wb-tight", row, make("small", "wb-soft", purpose));
  /** @param {string} url The address, or nothing to hide this part. */
  function show(url) {
    element.hidden = !url;
    if (address.value !== url) address.value = url;
  }
  return { element, show };
}

/**
 * Build the panel at the left of the Stream tab.
 * @param {StreamState} streamState
 */
export function sourcePanel(streamState) {
  const { remote, session, signal } = streamState;
  const settings = {
    port: remote.get("status").port ?? null,
    open_: false,
    send_to: "",
    character: "",
  };
  function listen() {
    const position = settings.character.split(/[\s,;]+/).filter(Boolean);
    const character = position.length ? position : null;
    const details = {
      ...settings,
      ...engine.chosen(),
      send_to: settings.send_to || null,
      character,
    };
    // The kernel checks what was typed, and explains what is wrong with it.
    return streamState.ask("listen", /** @type {Details<"StreamState", "listen">} */ (details));
  }
  const isListening = () => remote.get("status").listening;
  const listenHint = "Start or stop receiving poses, which your game sends as OSC network messages";
  const toggle = button("Listen", listenHint, () =>
    isListening() ? streamState.ask("stop") : listen(),
  );
  const state = make("p", "wb-stream-state", { role: "status" });
  const notes = make("div", "wb-stack wb-tight");
  const engine = axesFields();
  const port = numberBox("Port", settings.port, (port) => (settings.port = port));
  const answerTo = textBox("Answer to", "", (to) => (settings.send_to = to), "the sender");
  const character = textBox("Character is at", "", (at) => (settings.character = at), "x y z");
  const form = make(
    "fieldset",
    "wb-stack wb-tight",
    engine.element,
    field("Port", port, "The network port to which your game sends its poses"),
    field(
      "Answer to",
      answerTo,
      "Where to send the model's answers: a port such as 9001, or an address and a port",
    ),
    field(
      "Character is at",
      character,
      "Where the character's head is, as x y z. Type this if your game does not send the character's position",
    ),
    tickBox("Let other machines send", false, (on) => (settings.open_ = on)),
  );

  const web = webAddress();

  const recording = dropdown("Recording to play");
  const speeds = ["1", "2", "4"].map((n) => [n, `${n}×`]);
  const speed = choice("Speed of playing", speeds, "1");
  async function togglePlaying() {
    if (remote.get("playing").busy) return void streamState.ask("stop playing");
    if (isListening() || (await listen()))
      streamState.ask("play", { recording: recording.value, speed: Number(speed.value) });
  }
  const playHint = "Send the recording's poses to the model, as a game would";
  const play = button("Play as a stream", playHint, togglePlaying, "wb-grow");
  const playSection = make(
    "div",
    "wb-stack wb-tight",
    make("h3", "", "Or try it with a recording"),
    recording,
    make("div", "wb-row wb-tight", play, speed),
  );
  function showRecordings() {
    const names = session.overview.recordings.map(({ name }) => name);
    const current = names.includes(recording.value) ? recording.value : session.labels.recording;
    setOptions(recording, names, current);
    playSection.hidden = !names.length;
  }
  session.watch("overview", showRecordings, signal);

  function showStatus() {
    const { listening, arriving, host, port, dropped = {}, warnings = [] } = remote.get("status");
    const { websocket, websocket_problem } = remote.get("status");
    const { busy, problem } = remote.get("playing");
    web.show(websocket ?? "");
    setText(toggle, listening ? "Stop listening" : "Listen");
    toggle.classList.toggle("wb-primary", !listening);
    form.disabled = !!listening;
    setText(play, busy ? "Stop playing" : "Play as a stream");
    const activity = arriving ? "Receiving" : "Waiting";
    setText(state, listening ? `${activity} on ${host}:${port}` : "Not listening");
    state.dataset.state = !listening ? "off" : arriving ? "on" : "waiting";
    const counts = Object.entries(dropped).map(([why, count]) => `${plainNumber(count)} ${why}`);
    fill(
      notes,
      counts.length > 0 && make("small", "", `Dropped: ${counts.join(", ")}`),
      ...remarks("problem", [problem]),
      ...remarks("warning", [...warnings, websocket_problem]),
    );
  }
  remote.watch("status playing", showStatus, signal);
  const connection = make("details", "", make("summary", "wb-soft", "Connection"), form);
  const heading = make("h3", "", "Poses from a running game");
  const parts = [heading, toggle, state, notes, web.element, connection, playSection];
  return make("section", "wb-side-panel wb-source wb-stack", { "aria-label": "Source" }, ...parts);
}
