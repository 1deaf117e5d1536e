// The left side of the Label page: the list of recordings, or the guide tool that is open.

import { button, dropdown, fill, icon, make, setOptions, setText } from "../../controls/dom.js";
import { tickBox } from "../../controls/fields.js";
import { openOnArrowKeys } from "../../controls/focus.js";
import { recordingList } from "../../views/recording-list.js";
import { finishTool } from "./guide-finish.js";
import { queueTool } from "./guide-queue.js";
import { reportTool } from "./guide-reports.js";
import { onStaleQueue, openTool, toolStatus } from "./guide-tool.js";

/** @import { Tool } from "./guide-tool.js" */
/** @import { Frame } from "../../views/frame.js" */
/** @import { Session } from "../../state/session.js" */

/** @type {Record<string, string>} */
const TITLES = {
  queue: "Label next",
  finish: "Finish this recording",
  similar: "More like this",
  check: "Check these labels",
  rivals: "Find conflicting labels",
  why: "Why?",
  matters: "What matters",
  done: "Am I done?",
  annotators: "Annotators",
  history: "Label history",
  blind: "Blind mode",
};
const ONLY_FOR_SPANS = ["finish", "rivals"];

/**
 * Create the list of recordings with the guide's buttons, and the panel in which a tool opens.
 * @param {Frame} frame
 * @param {Session} session
 */
export function guidedList(frame, session) {
  const [list, panel] = [recordingList(frame, session), make("div", "wb-guide wb-stack")];
  const title = make("h2", "wb-grow");
  let opened = new AbortController();
  let current = "";

  function close() {
    // The control that has the focus is about to be hidden.
    if (element.contains(document.activeElement)) frame.root.focus({ preventScroll: true });
    opened.abort();
    session.dismissError();
    current = "";
    [list.hidden, panel.hidden] = [false, true];
    element.classList.remove("wb-guiding");
  }

  /** @param {string} name */
  async function open(name) {
    if (session.blind) return;
    close();
    const signal = AbortSignal.any([(opened = new AbortController()).signal, frame.signal]);
    const tool = await openTool(name, frame, session, signal);
    if (!tool) return;
    current = name;
    const back = button(icon("left"), "Back to the recordings", close, "wb-quiet");
    const status = name !== "blind" && toolStatus(tool);
    setText(title, TITLES[name]);
    fill(panel, make("div", "wb-row wb-tight", back, title), tool.body, status);
    [list.hidden, panel.hidden] = [true, false];
    element.classList.add("wb-guiding");
    const build = { queue: queueTool, finish: finishTool, blind: blindTool }[name] ?? reportTool;
    build(tool);
  }

  const more = dropdown("More tools", (name) => (open(name), (more.value = "")));
  openOnArrowKeys(more);
  const suits = (/** @type {string} */ name) =>
    session.kind !== "event" || !ONLY_FOR_SPANS.includes(name);
  const next = button("Label next", "Label the clips that the model will learn most from (Q)", () =>
    open("queue"),
  );
  next.disabled = session.overview.readOnly;
  const leave = button("Leave blind mode", "", () => (session.blind = ""), "wb-grow");
  const why =
    "Go to a recording that you have not labelled. Recordings that someone else has labelled in blind mode come first";
  function goOn() {
    const recording = session.nextToLabel?.name;
    if (recording !== session.labels.recording) return session.select({ recording });
    session.notify("This is the recording to label next. Press ↓ to skip it.");
  }
  const onward = button("Next to label", why, goOn);
  const aside = make("small", "wb-whole-width");
  const tools = make("div", "wb-guide-tools", next, more, onward, aside, leave);
  list.append(tools);
  const element = make("div", "wb-side", list, panel);
  close();

  let { attitude } = session.labels;
  session.on("erasure", close, frame.signal);
  function show() {
    setOptions(
      more,
      ["", ...Object.keys(TITLES).slice(1).filter(suits)],
      "",
      (name) => TITLES[name] ?? "More…",
    );
    next.hidden = more.hidden = !!session.blind;
    onward.hidden = leave.hidden = aside.hidden = !session.blind;
    onward.disabled = !session.nextToLabel;
    const isTest = session.blind === "test";
    setText(
      aside,
      isTest
        ? "New labels will be used only for scoring."
        : "New labels will be used for training.",
    );
    tools.hidden = !session.overview.recordings.length;
    if (current && (session.blind || !suits(current))) close();
    else if (current && attitude !== session.labels.attitude) open(current);
    attitude = session.labels.attitude;
  }
  onStaleQueue(session, () => current === "queue" && open(current), frame.signal);
  session.watch("blind labels overview annotators", show, frame.signal);
  Object.assign(frame.commands, {
    queue: () => open("queue"),
    why: () => open("why"),
    list: close,
  });
  return element;
}

/**
 * Explain blind mode, and offer to start it.
 * @param {Tool} tool
 */
function blindTool({ body, session }) {
  let aside = false;
  const start = () => (session.blind = aside ? "test" : "blind");
  const about =
    "Blind mode hides whatever could influence your labels: the recordings' names and stages, the model's answers, and other people's labels. Each recording has a code instead of a name. Everyone who labels gets the same codes, in the same order.";
  const offer = "Set the new labels aside as a test set, which is used only to score models";
  fill(
    body,
    make("p", "", about),
    make("p", "wb-soft", "Check that the name at the top is yours."),
    tickBox(offer, false, (on) => (aside = on)),
    button("Start", "Start labelling blind", start, "wb-primary"),
  );
}
