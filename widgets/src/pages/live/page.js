// The Live page: the stream, the triggers, and the export of a model.

import { button, dropdown, fill, icon, make, panelTabs, setOptions } from "../../controls/dom.js";
import { linkedRemote } from "../../kernel/remote.js";
import { sessionOf } from "../../state/session.js";
import { pageRoot, refreshWhileVisible } from "../../views/page-layout.js";
import { openExport } from "./export-dialog.js";
import { ExportState } from "./export-state.js";
import { streamTab } from "./stream-tab.js";
import { triggersTab } from "./triggers-tab.js";

/** @import { View } from "../../views/frame.js" */

/**
 * Draw the Live page.
 * @param {View<"Live">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const root = pageRoot(view, session, "wb-live wb-column");
  const exportState = new ExportState(await linkedRemote(model, "_export_state"), session);
  const streamRemote = await linkedRemote(model, "_stream_state");

  function inputs() {
    const { attitude, recording, actor } = session.labels;
    const { models, attitudes, recordings } = session.changes;
    return [attitude, recording, actor, models, attitudes, recordings];
  }
  refreshWhileVisible(root, { session, signal }, inputs, () => exportState.refresh());
  // Someone who presses Train wants to use the new model, even if they had chosen an older one.
  streamRemote.on(
    "saving",
    () => streamRemote.get("saving").busy && exportState.choose(null),
    signal,
  );

  const [stream, triggers] = [0, 1].map(() => make("div", "wb-pages"));
  let built = false;
  function switched() {
    session.labelling.stop();
    session.playback.clock.pause();
    if (!triggers.hidden && !built) triggersTab({ el: triggers, signal }, model, exportState);
    built ||= !triggers.hidden;
    /** @type {HTMLElement} */ ((stream.hidden ? triggers : stream).firstChild)?.focus();
  }

  const pickers = modelPickers(exportState, signal);
  const exportButton = button([icon("download"), "Export…"], "Make an ONNX file for a game", () =>
    openExport(root, exportState),
  );
  exportState.watch("facts", () => (exportButton.disabled = !exportState.facts.model), signal);
  const nav = panelTabs("Live", { Stream: stream, Triggers: triggers }, switched);
  const bar = [nav, make("span", "wb-grow")];
  const header = make("div", "wb-row wb-page-bar", ...bar, ...pickers, exportButton);
  root.append(header, stream, triggers);
  await streamTab({ el: stream, signal }, model, session, streamRemote);
}

/**
 * Build the lists that choose the attitude and the model.
 * @param {ExportState} exportState
 * @param {AbortSignal} signal
 */
function modelPickers(exportState, signal) {
  const { session } = exportState;
  const attitude = dropdown("Attitude", (attitude) => session.select({ attitude }));
  const model = dropdown("Model", (id) => exportState.choose(id ? Number(id) : null));
  function show() {
    const { facts } = exportState;
    const names = session.overview.attitudes.map(({ name }) => name);
    setOptions(attitude, names, facts.attitude ?? "");
    const options = [["", "The latest model"], ...facts.models];
    fill(model, ...options.map(([value, title]) => make("option", "", { value }, title)));
    model.value = String(facts.chosen ?? "");
    [attitude.hidden, model.hidden] = [!facts.attitude, !facts.model];
  }
  exportState.watch("facts", show, signal);
  return [attitude, model];
}
