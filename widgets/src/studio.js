// The labelling page.

import { button, fill, make, say } from "./dom.js";
import { makeFrame } from "./frame.js";
import { recordingList } from "./recording-list.js";
import { rememberChoices } from "./remembering.js";
import { replay } from "./replay.js";
import { sessionOf } from "./session.js";
import { timeline } from "./timeline.js";
import { trainPanel } from "./train-panel.js";

/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "./session.js" */

/** @param {View} view */
export async function render(view) {
  const session = await sessionOf(view.model);
  const height = view.model.get("_height");
  const frame = makeFrame(view, session.playback, session, height ? "wb-alone" : "wb-page");
  const middle = make("div", "wb-middle");
  const parts = [header(frame, session), recordingList(frame, session), middle];
  frame.root.append(
    make("div", "wb-studio", {}, ...parts, trainPanel(frame, session), timeline(frame, session)),
  );
  if (height) frame.root.style.height = `${height}px`;
  else takeOverPage(frame, session);
  middle.append(await replay(frame, view.model, session), emptyState(frame, session));
}

/**
 * @param {Frame} frame
 * @param {Session} session
 */
function takeOverPage({ root, signal }, session) {
  // The keys work before the first click, and after a disabled control has dropped the focus.
  addEventListener(
    "keydown",
    (event) => {
      if (event.target !== document.body) return;
      root.focus();
      if (!root.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
    },
    { signal },
  );
  addEventListener("pointerover", () => document.activeElement === document.body && root.focus(), {
    signal,
  });
  /** @param {Event} event */
  const workbenchLeaving = (event) => {
    session.labelling.stop();
    if (!session.labelling.saving || session.link.state !== "up") return;
    // The browser asks whether to leave, and Voila is kept from ending the kernel mid-edit.
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // The dashboard's template calls this.
  Object.assign(window, { workbenchLeaving });
  rememberChoices(session, signal);
  const entitle = () => (document.title = `${session.overview.title} · Body Language Workbench`);
  session.watch("overview", entitle, signal);
}

/**
 * @param {Frame} frame
 * @param {Session} session
 */
function header({ root, signal }, session) {
  const [title, badges] = [make("span", "wb-title"), make("span", "wb-row wb-grow")];
  const name = make("input", "wb-input", { type: "text", size: 14 });
  const showName = () => (name.value = session.labels.annotator);
  name.onchange = () => session.select({ annotator: name.value }).then(showName);
  name.addEventListener("keydown", ({ key }) => key === "Enter" && root.focus());
  session.watch("labels", () => document.activeElement === name || showName(), signal);
  session.watch(
    "overview labels",
    () => {
      const { overview } = session;
      say(title, overview.title);
      title.title = overview.path;
      fill(
        badges,
        overview.simulated && make("span", "wb-badge", {}, "Simulated people and labels"),
        overview.readOnly && make("span", "wb-badge", {}, "Read-only"),
        invitation(session),
      );
    },
    signal,
  );
  return make(
    "header",
    "wb-header wb-row",
    {},
    make("h1", "", {}, "Body Language Workbench"),
    title,
    badges,
    make("label", "wb-row wb-soft", {}, "Labelling as", name),
  );
}

/** @param {Session} session */
function invitation(session) {
  const { toTry: attitude, readOnly } = session.overview;
  if (!attitude || readOnly || attitude === session.labels.attitude) return null;
  const [text, why] = [`Try labelling ${attitude}`, `Nobody has labelled ${attitude} yet`];
  return button(text, why, () => session.select({ attitude }), "wb-small");
}

/**
 * @param {Frame} frame
 * @param {Session} session
 */
function emptyState({ signal }, session) {
  const element = make("div", "wb-empty wb-stack");
  session.watch(
    "overview",
    () => {
      const { recordings, path } = session.overview;
      element.hidden = recordings.length > 0;
      fill(
        element,
        make("h2", "", {}, "No recordings yet"),
        make("p", "wb-soft", {}, "Import some in a terminal, and they will appear here."),
        make("code", "", {}, `workbench import "${path}" FOLDER --axes unity`),
      );
    },
    signal,
  );
  return element;
}
