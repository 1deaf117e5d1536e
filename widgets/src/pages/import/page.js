// The Import page: logs, labels, and the recordings that the project has.

import { make, tabs } from "../../controls/dom.js";
import { remoteOf } from "../../kernel/remote.js";
import { linked } from "../../kernel/widget-models.js";
import { sessionOf } from "../../state/session.js";
import { goToLabel, makeRoot } from "../../views/frame.js";
import { setPageHeight } from "../../views/page-layout.js";
import { labelImport } from "./label-import.js";
import { logImport } from "./log-import.js";
import { recordingManager } from "./manage-recordings.js";

/** @import { Remote } from "../../kernel/remote.js" */
/** @import { View } from "../../views/frame.js" */
/** @import { Session } from "../../state/session.js" */

/**
 * What each of the page's tabs is built from.
 * @typedef {object} Tab
 * @property {HTMLElement} element
 * @property {Session} session
 * @property {Remote} remote
 * @property {AbortSignal} signal
 * @property {(problem: string) => void} failed Shows an error, or clears it if the text is empty.
 * @property {(action: string, details?: object, data?: ArrayBuffer) => Promise<any>} ask Sends a request. If it fails, shows the error and returns undefined.
 * @property {(recording: string, attitudes: string[]) => Promise<void>} label Opens a recording on the Label page.
 */

const TRAITS = {
  Recordings: "_logs",
  Labels: "_labels",
  "In the project": "_recording_list_state",
};

/**
 * Draw the Import page.
 * @param {View} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const root = makeRoot(view, session, "wb-import wb-column");
  setPageHeight(root, model.get("_height"));

  /** @param {string} problem */
  const failed = (problem) =>
    problem ? session.showError(problem, "import") : session.clearError("import");
  /** @type {Tab["label"]} */
  const label = (recording, attitudes) => goToLabel(root, session, recording, attitudes);
  const names = Object.keys(TRAITS);
  const made = await Promise.all(
    Object.values(TRAITS).map(async (trait) => {
      const remote = remoteOf(await linked(model, trait));
      /** @type {Tab["ask"]} */
      const ask = (...request) => {
        failed("");
        return remote.link.ask(...request).catch((error) => failed(error.message));
      };
      return { element: make("div", "wb-tab-body"), session, remote, signal, failed, ask, label };
    }),
  );
  /** @param {string} name */
  const show = (name) => {
    failed("");
    made.forEach(({ element }, i) => (element.hidden = names[i] !== name));
  };
  show(names[0]);
  const nav = tabs("What to import", names, names[0], show);
  const bar = make("div", "wb-row wb-page-bar", {}, nav);
  root.append(bar, ...made.map(({ element }) => element));
  labelImport(made[1]);
  recordingManager(made[2]);
  await logImport(made[0], model);
}
