// The part of the Export dialog that opens the web example with the model on show.

import { button, fill, icon, make, setText } from "../controls/dom.js";
import { remarks } from "../controls/findings.js";
import { taskStatus } from "../controls/task-status.js";
import { examplePage, ExampleTab } from "./example-tab.js";

/** @import { Remote } from "../kernel/remote.js" */
/** @import { Session } from "../state/session.js" */
/** @import { ModelOnShow } from "./export-dialog.js" */
/** @typedef {{ticket: string, title: string, hasRecording: boolean, tab: ExampleTab}} ExampleOrder */

/**
 * Build the button, with its progress and its outcome.
 * @param {Remote<"ExportState">} remote
 * @param {Session} session
 * @param {ModelOnShow} model
 * @param {() => void} changed Called when `isBusy` may have changed.
 * @param {AbortSignal} signal It aborts when the dialog closes.
 */
export function examplePanel(remote, session, model, changed, signal) {
  /** @type {ExampleOrder | null} The press of the button that is still being answered. */
  let order = null;
  /** Whether Python is working on `order`. */
  let isWorking = false;
  const start = button([icon("play"), "Try it in the web example"], "", send, "wb-primary");
  const [about, outcome] = [make("p", "wb-soft"), make("div")];
  const cancel = () => remote.link.tell("cancel");
  const status = make("div", "", taskStatus(remote, "exporting", cancel, signal));

  /**
   * Finish with the order, and show its outcome.
   * @param {HTMLElement[]} content
   */
  function end(...content) {
    [order, isWorking] = [null, false];
    fill(outcome, ...content);
    changed();
  }

  /** @param {string} [problem] There is none if the user has cancelled. */
  function abandon(problem) {
    order?.tab.close();
    end(...remarks("problem", [problem]));
  }

  function send() {
    const [title, ticket] = [model.title() ?? "", String(Math.random())];
    const { recording, actor } = session.labels;
    order = { ticket, title, hasRecording: !!recording, tab: new ExampleTab() };
    fill(outcome);
    changed();
    return remote.link
      .ask("try example", { ticket, title, recording, actor })
      .catch((error) => abandon(error.message));
  }

  /** @param {ExampleOrder} ready */
  async function open(ready) {
    const sources = new TextDecoder().decode(await remote.link.ask("fetch", { file: 0 }));
    const recording = ready.hasRecording ? await remote.link.ask("fetch", { file: 1 }) : null;
    if (order !== ready) return;
    const href = examplePage(session, JSON.parse(sources), recording);
    const isShown = ready.tab.show(href);
    const text = isShown
      ? `The example has opened in a new tab, with the model “${ready.title}”. `
      : `The example is ready with the model “${ready.title}”, but its tab was blocked or closed. `;
    const link = make("a", "", { href, target: "_blank" }, "Open the example");
    if (isShown) link.append(" again");
    end(make("p", "", { role: "status" }, text, link));
    session.emit("exported", ready.title);
  }

  /** @param {boolean} isExporting Whether the rest of the dialog is busy. */
  function show(isExporting) {
    start.disabled = isExporting || !!order || !model.title();
    const replayed = session.labels.recording
      ? "the recording that you have open"
      : "a scripted player";
    const text = model.title()
      ? `A small game opens in a new tab, and runs the model on ${replayed}. Nothing is downloaded.`
      : "The example needs a model. Label a few examples, and press Train.";
    setText(about, text);
    [status.hidden, outcome.hidden] = [!isWorking, !outcome.firstChild];
  }

  function followWork() {
    if (!order) return;
    const { busy, problem, cancelled } = remote.get("exporting");
    const hasEnded = isWorking && !busy;
    isWorking = busy;
    const isMade = !problem && !cancelled && remote.get("latest")?.ticket === order.ticket;
    if (hasEnded && !isMade) abandon(problem);
    else if (hasEnded) open(order).catch((error) => abandon(error.message));
    changed();
  }

  remote.on("exporting", followWork, signal);
  session.on("erasure", () => abandon(), signal);
  signal.addEventListener("abort", () => {
    if (isWorking) cancel();
    abandon();
  });
  const element = make("div", "wb-example wb-stack", start, about, status, outcome);
  return { element, show, isBusy: () => !!order };
}
