// The Stream tab: incoming poses in 3D, the model's answer, and the keys that label the stream.

import { make } from "../../controls/dom.js";
import { valueOfKey } from "../../controls/keys.js";
import { linked } from "../../kernel/widget-models.js";
import { playbackOf } from "../../playback/playback.js";
import { WATCHED } from "../../timeline/events.js";
import { makeFrame } from "../../views/frame.js";
import { heldValueBorder, replay } from "../../views/replay.js";
import { modelReadout } from "./model-readout.js";
import { sourcePanel } from "./source-panel.js";
import { streamLanes } from "./stream-lanes.js";
import { StreamState } from "./stream-state.js";

/** @import { WidgetModel } from "../../kernel/contract.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { ViewContainer } from "../../views/frame.js" */

/**
 * Build the tab inside `place`.
 * @param {ViewContainer} place
 * @param {WidgetModel<"Live">} model
 * @param {Session} session
 * @param {Remote<"StreamState">} remote
 */
export async function streamTab(place, model, session, remote) {
  const playback = playbackOf(await linked(await linked(model, "_stream_state"), "playback"));
  const frame = makeFrame(place, playback, null, "wb-column wb-fill");
  const { commands, signal } = frame;
  const streamState = new StreamState(remote, playback, session, signal);
  // The usual keys do not apply, as a stream cannot be paused or rewound.
  for (const name of Object.keys(commands)) delete commands[name];
  commands.value = (place) => streamState.applyValue(valueOfKey(place, session.kind));
  commands.watched = () => session.kind === "event" && streamState.applyValue(WATCHED);
  commands.undo = () => session.kind === "event" && streamState.ask("unmark");
  commands.stop = () => streamState.hold(null);
  commands.train = () => streamState.ask("train");

  const advice =
    "Watch your model detect things as a player moves. Press Listen and send poses from your game. To use a recording instead, press “Play as a stream”.";
  const lines = [make("h2", "", "No poses yet"), make("p", "wb-soft", advice)];
  const empty = make("div", "wb-empty wb-stack", ...lines);
  playback.watch("motion", () => (empty.hidden = !!playback.motion), signal);
  const middle = make("div", "wb-middle");
  const parts = [
    sourcePanel(streamState),
    middle,
    modelReadout(streamState),
    streamLanes(streamState),
  ];
  frame.root.append(make("div", "wb-studio wb-stream", ...parts));
  const scene = await replay(frame, model, null, { views: false, stage: "_stream_viewport" });
  const [border, showHeld] = heldValueBorder();
  remote.watch("holds", () => showHeld(streamState.held, session.values), signal);
  scene.append(border);
  middle.append(scene, empty);
}
