// The Stream tab: the poses in 3D as they come, the model's answer, and the keys that label them.

import { make } from "../../controls/dom.js";
import { linked } from "../../kernel/widget-models.js";
import { playbackOf } from "../../playback/playback.js";
import { makeFrame } from "../../views/frame.js";
import { heldFrame, replay } from "../../views/replay.js";
import { readout } from "./readout.js";
import { sourcePanel } from "./source-panel.js";
import { streamLanes } from "./stream-lanes.js";
import { StreamState } from "./stream-state.js";

/** @import { Place } from "../../views/frame.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */

/**
 * @param {Place} place
 * @param {any} model
 * @param {Session} session
 * @param {Remote} remote
 */
export async function streamTab(place, model, session, remote) {
  const playback = playbackOf(await linked(await linked(model, "_stream_state"), "playback"));
  const frame = makeFrame(place, playback, null, "wb-column wb-fill");
  const { commands, signal } = frame;
  const incoming = new StreamState(remote, playback, session, signal);
  // A stream cannot be paused or wound.
  for (const name of Object.keys(commands)) delete commands[name];
  commands.value = (value) => incoming.hold(value);
  commands.stop = () => incoming.hold(null);
  commands.train = () => incoming.ask("train");

  const empty = make("div", "wb-empty wb-stack");
  empty.append(
    make("h2", "", {}, "No poses yet"),
    make(
      "p",
      "wb-soft",
      {},
      "Press Listen and send poses from your game, or play a recording out.",
    ),
  );
  playback.watch("motion", () => (empty.hidden = !!playback.motion), signal);
  const middle = make("div", "wb-middle");
  const parts = [sourcePanel(incoming), middle, readout(incoming), streamLanes(incoming)];
  frame.root.append(make("div", "wb-studio wb-stream", {}, ...parts));
  const scene = await replay(frame, model, null, { views: false, stage: "_stream_viewport" });
  const [border, hold] = heldFrame();
  remote.watch("holds", () => hold(incoming.held, session.values), signal);
  scene.append(border);
  middle.append(scene, empty);
}
