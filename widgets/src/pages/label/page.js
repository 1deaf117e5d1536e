// The Label page: the recordings, the replay, the Train panel and the timeline.

import { button, fill, make } from "../../controls/dom.js";
import { rememberChoices } from "../../state/remembered-choices.js";
import { sessionOf } from "../../state/session.js";
import { goToPage, makeFrame } from "../../views/frame.js";
import { attachToWindow, header } from "../../views/page-header.js";
import { replay } from "../../views/replay.js";
import { timeline } from "../../views/timeline.js";
import { trainPanel } from "../../views/train-panel.js";
import { guidedList } from "./guide.js";

/** @import { Frame, View } from "../../views/frame.js" */
/** @import { Session } from "../../state/session.js" */

/**
 * Render the `Studio` widget, at a fixed height in a notebook or else filling the window.
 * @param {View<"Studio">} view
 */
export async function render(view) {
  const session = await sessionOf(view.model);
  const height = view.model.get("_height");
  if (!height) await rememberChoices(session, view.signal);
  const classes = `wb-column ${height ? "wb-alone" : "wb-page"}`;
  const frame = makeFrame(view, session.playback, session, classes);
  frame.root.append(header(frame, session));
  if (height) frame.root.style.height = `${height}px`;
  else attachToWindow(frame, session);
  await fillStudio(frame, view.model, session);
}

/**
 * Add the four parts of the Label page to a frame.
 * @param {Frame} frame
 * @param {import("../../scene/three-bridge.js").HasViewport} model
 * @param {Session} session
 */
export async function fillStudio(frame, model, session) {
  const middle = make("div", "wb-middle");
  const parts = [guidedList(frame, session), middle, trainPanel(frame, session)];
  frame.root.append(make("div", "wb-studio", ...parts, timeline(frame, session)));
  middle.append(await replay(frame, model, session), emptyState(frame, session));
}

/**
 * Create the message that covers the replay while the project has no recordings.
 * @param {Frame} frame
 * @param {Session} session
 */
function emptyState({ root, signal }, session) {
  const advice = "Import some with Import(project), and they will appear here.";
  const element = make("div", "wb-empty wb-stack");
  function show() {
    element.hidden = session.overview.recordings.length > 0;
    const next = root.closest(".wb-pages")
      ? button("Import recordings", "", () => goToPage(root, "Import"), "wb-primary")
      : make("p", "wb-soft", advice);
    fill(element, make("h2", "", "No recordings yet"), next);
  }
  session.watch("overview", show, signal);
  return element;
}
