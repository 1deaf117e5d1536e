// The Import page: logs, labels, and the recordings that the project has.

import { make, panelTabs } from "../../controls/dom.js";
import { linkedRemote } from "../../kernel/remote.js";
import { sessionOf } from "../../state/session.js";
import { goToLabel } from "../../views/frame.js";
import { pageRoot } from "../../views/page-layout.js";
import { labelImport } from "./label-import.js";
import { logImport } from "./log-import.js";
import { recordingManager } from "./manage-recordings.js";

/** @import { Ask, WidgetName } from "../../kernel/contract.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { View } from "../../views/frame.js" */

/**
 * What each of the page's tabs is built from.
 * @template {WidgetName} W The Python class that answers the tab's requests.
 * @typedef {object} Tab
 * @property {HTMLElement} element
 * @property {Session} session
 * @property {Remote<W>} remote
 * @property {AbortSignal} signal
 * @property {(problem: string) => void} failed Shows an error, or clears it if the text is empty.
 * @property {Ask<W, undefined>} ask Sends a request. If it fails, shows the error and returns undefined.
 * @property {(recording: string, attitudes: string[]) => Promise<void>} label Opens a recording on the Label page.
 */

/**
 * Draw the Import page.
 * @param {View<"Import">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const root = pageRoot(view, session, "wb-import wb-column");

  /** @param {string} problem */
  const failed = (problem) =>
    problem ? session.showError(problem, "import") : session.clearError("import");
  /**
   * @template {WidgetName} W
   * @param {Remote<W>} remote
   * @returns {Tab<W>}
   */
  function tabFor(remote) {
    return {
      element: make("div", "wb-tab-body"),
      session,
      remote,
      signal,
      failed,
      ask(action, ...rest) {
        failed("");
        return remote.link.ask(action, ...rest).catch((error) => void failed(error.message));
      },
      label: (recording, attitudes) => goToLabel(root, session, recording, attitudes),
    };
  }
  const logs = tabFor(await linkedRemote(model, "_logs"));
  const labels = tabFor(await linkedRemote(model, "_labels"));
  const recordings = tabFor(await linkedRemote(model, "_recording_list_state"));
  const panels = {
    Recordings: logs.element,
    Labels: labels.element,
    "In the project": recordings.element,
  };
  const nav = panelTabs("What to import", panels, () => failed(""));
  root.append(make("div", "wb-row wb-page-bar", nav), ...Object.values(panels));
  labelImport(labels);
  recordingManager(recordings);
  await logImport(logs, model);
}
