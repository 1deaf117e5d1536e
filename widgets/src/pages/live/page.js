// The Live page: the stream, the triggers, and the export of a model.

import { dropdown, fill, make, panelTabs, setOptions } from "../../controls/dom.js";
import { exportButton } from "../../export/export-dialog.js";
import { linkedRemote } from "../../kernel/remote.js";
import { sessionOf } from "../../state/session.js";
import { pageRoot, refreshWhileVisible } from "../../views/page-layout.js";
import { ModelState } from "./model-state.js";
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
  const modelState = new ModelState(await linkedRemote(model, "_model_state"), session);
  const streamRemote = await linkedRemote(model, "_stream_state");

  function inputs() {
    const { attitude, recording, actor } = session.labels;
    const { models, attitudes, recordings } = session.changes;
    return [attitude, recording, actor, models, attitudes, recordings];
  }
  refreshWhileVisible(root, { session, signal }, inputs, () => modelState.refresh());
  // Someone who presses Train wants to use the new model, even if they had chosen an older one.
  streamRemote.on(
    "saving",
    () => streamRemote.get("saving").busy && modelState.choose(null),
    signal,
  );

  const [stream, triggers] = [0, 1].map(() => make("div", "wb-pages"));
  let built = false;
  function switched() {
    session.labelling.stop();
    session.playback.clock.pause();
    if (!triggers.hidden && !built) triggersTab({ el: triggers, signal }, model, modelState);
    built ||= !triggers.hidden;
    /** @type {HTMLElement} */ ((stream.hidden ? triggers : stream).firstChild)?.focus();
  }

  const pickers = modelPickers(modelState, signal);
  const exporting = exportButton({ root, signal }, session, {
    title: () => modelState.facts.model?.title,
    watch: (changed, until) => modelState.watch("facts", changed, until),
  });
  const nav = panelTabs("Live", { Stream: stream, Triggers: triggers }, switched);
  const bar = [nav, make("span", "wb-grow")];
  const header = make("div", "wb-row wb-page-bar", ...bar, ...pickers, exporting);
  root.append(header, stream, triggers);
  await streamTab({ el: stream, signal }, model, session, streamRemote);
}

/**
 * Build the lists that choose the attitude and the model.
 * @param {ModelState} modelState
 * @param {AbortSignal} signal
 */
function modelPickers(modelState, signal) {
  const { session } = modelState;
  const attitude = dropdown("Attitude", (attitude) => session.select({ attitude }));
  const model = dropdown("Model", (id) => modelState.choose(id ? Number(id) : null));
  function show() {
    const { facts } = modelState;
    const names = session.overview.attitudes.map(({ name }) => name);
    setOptions(attitude, names, facts.attitude ?? "");
    const options = [["", "The latest model"], ...facts.models];
    fill(model, ...options.map(([value, title]) => make("option", "", { value }, title)));
    model.value = String(facts.chosen ?? "");
    [attitude.hidden, model.hidden] = [!facts.attitude, !facts.model];
  }
  modelState.watch("facts", show, signal);
  return [attitude, model];
}
