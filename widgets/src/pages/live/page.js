// The Live page: the stream, the triggers, and the export of a model.

import { button, dropdown, fill, icon, make, offer, onResize, tabs } from "../../controls/dom.js";
import { Emitter } from "../../kernel/emitter.js";
import { remoteOf } from "../../kernel/remote.js";
import { linked } from "../../kernel/widget-models.js";
import { sessionOf } from "../../state/session.js";
import { makeRoot } from "../../views/frame.js";
import { openExport } from "./export-dialog.js";
import { streamTab } from "./stream-tab.js";
import { triggersTab } from "./triggers-tab.js";

/** @import { View } from "../../views/frame.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Rule } from "./readings.js" */
/** @import { Session } from "../../state/session.js" */

/**
 * @typedef {object} Facts
 * @property {string | null} attitude
 * @property {[number, string][]} models
 * @property {number | null} chosen Null follows the latest.
 * @property {{title: string, rate: number, threshold: number | null} | null} model
 * @property {string | null} seen
 * @property {Rule[]} rules
 */

/** The attitude's models and triggers, read again whenever they may have changed. Event: "facts". */
export class ExportState extends Emitter {
  /** @type {Facts} */
  facts = { attitude: null, models: [], chosen: null, model: null, seen: null, rules: [] };

  /**
   * @param {Remote} remote
   * @param {Session} session
   */
  constructor(remote, session) {
    super();
    this.remote = remote;
    this.session = session;
  }

  /**
   * Shows a failure, and then gives undefined.
   * @param {string} action
   * @param {object} [details]
   */
  ask(action, details) {
    return this.session.attempt(this.remote.link, action, details);
  }

  /** @param {number | null} model Null follows the latest. */
  async choose(model) {
    await this.ask("choose", { model });
    await this.refresh();
  }

  async refresh() {
    this.facts = (await this.ask("describe")) ?? this.facts;
    this.emit("facts");
  }
}

/** @param {View} view */
export async function render(view) {
  const { model, signal } = view;
  const [session, height] = [await sessionOf(model), model.get("_height")];
  const root = makeRoot(view, session, `wb-live wb-column ${height ? "wb-alone" : "wb-fill"}`);
  if (height) root.style.height = `${height}px`;
  const shipping = new ExportState(remoteOf(await linked(model, "_export_state")), session);
  const receiver = remoteOf(await linked(model, "_stream_state"));

  let described = "";
  const check = () => {
    const { attitude, recording, actor } = session.labels;
    const { models, attitudes, recordings } = session.changes;
    const state = JSON.stringify([attitude, recording, actor, models, attitudes, recordings]);
    if (!root.getClientRects().length || state === described) return;
    described = state;
    shipping.refresh();
  };
  session.on("changes labels", check, signal);
  onResize(root, check, signal);
  // Train is pressed to have its model take over, even from one that was picked by name.
  receiver.on("saving", () => receiver.get("saving").busy && shipping.choose(null), signal);

  const [stream, triggers] = [0, 1].map(() => make("div", "wb-pages"));
  let built = false;
  /** @param {string} name */
  function show(name) {
    [stream.hidden, triggers.hidden] = [name !== "Stream", name === "Stream"];
    session.labelling.stop();
    session.playback.clock.pause();
    if (!triggers.hidden && !built) triggersTab({ el: triggers, signal }, model, shipping);
    built ||= !triggers.hidden;
    /** @type {HTMLElement} */ ((stream.hidden ? triggers : stream).firstChild)?.focus();
  }

  const pickers = modelPickers(shipping, signal);
  const exporting = button([icon("download"), "Export…"], "Make an ONNX file for a game", () =>
    openExport(root, shipping),
  );
  shipping.watch("facts", () => (exporting.disabled = !shipping.facts.model), signal);
  const bar = [tabs("Live", ["Stream", "Triggers"], "Stream", show), make("span", "wb-grow")];
  root.append(
    make("div", "wb-row wb-compare-bar", {}, ...bar, ...pickers, exporting),
    stream,
    triggers,
  );
  triggers.hidden = true;
  await streamTab({ el: stream, signal }, model, session, receiver);
}

/**
 * @param {ExportState} shipping
 * @param {AbortSignal} signal
 */
function modelPickers(shipping, signal) {
  const { session } = shipping;
  const attitude = dropdown("Attitude", (attitude) => session.select({ attitude }));
  const model = dropdown("Model", (id) => shipping.choose(id ? Number(id) : null));
  shipping.watch(
    "facts",
    () => {
      const { facts } = shipping;
      const names = session.overview.attitudes.map(({ name }) => name);
      offer(attitude, names, facts.attitude ?? "");
      const options = [["", "The latest model"], ...facts.models];
      fill(model, ...options.map(([value, title]) => make("option", "", { value }, title)));
      model.value = String(facts.chosen ?? "");
      [attitude.hidden, model.hidden] = [!facts.attitude, !facts.model];
    },
    signal,
  );
  return [attitude, model];
}
