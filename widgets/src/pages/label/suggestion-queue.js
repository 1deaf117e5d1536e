// The "Label next" queue, as a widget of its own.

import { button, fill, make } from "../../controls/dom.js";
import { sessionOf } from "../../state/session.js";
import { makeFrame } from "../../views/frame.js";
import { queueTool } from "./guide-queue.js";
import { onStaleQueue, openTool, toolStatus } from "./guide-tool.js";

/** @import { View } from "../../views/frame.js" */

const ABOUT =
  "The workbench plays the short clips that the model will learn most from. To label a whole clip, press a value's number key.";

/**
 * Render the `SuggestionQueue` widget. It waits to be started, since it takes over the replay.
 * @param {View<"SuggestionQueue">} view
 */
export async function render(view) {
  const session = await sessionOf(view.model);
  const frame = makeFrame(view, session.playback, session, "wb-alone wb-part");
  const panel = make("div", "wb-guide wb-stack");
  const title = make("h2", "wb-grow", "Label next");
  /** @type {AbortController | null} */
  let running = null;

  function stop() {
    running?.abort();
    running = null;
    const begin = button("Start", "Start the queue (Q)", start, "wb-primary");
    begin.disabled = session.overview.readOnly || !!session.blind;
    const why = session.blind ? "There are no suggestions in blind mode." : ABOUT;
    const text = session.overview.readOnly ? "This project is read-only." : why;
    fill(panel, make("div", "wb-row", title), make("p", "wb-soft", text), begin);
  }

  async function start() {
    stop();
    if (session.blind || session.overview.readOnly) return;
    const signal = AbortSignal.any([(running = new AbortController()).signal, frame.signal]);
    const tool = await openTool("queue", frame, session, signal);
    if (!tool) return;
    const heading = make("div", "wb-row", title, button("Stop", "", stop, "wb-quiet wb-small"));
    fill(panel, heading, tool.body, toolStatus(tool));
    queueTool(tool);
  }

  const restart = () => running && start();
  session.watch("blind erasure", stop, frame.signal);
  session.onChange("labels", () => session.labels.attitude, restart, frame.signal);
  onStaleQueue(session, restart, frame.signal);
  Object.assign(frame.commands, { queue: start, list: stop });
  frame.root.append(panel);
}
