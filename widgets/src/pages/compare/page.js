// The Compare page: three tabs, and the replay that any of them can open over itself.

import { dropdown, make, offer, onResize, tabs } from "../../controls/dom.js";
import { sessionOf } from "../../state/session.js";
import { makeRoot } from "../../views/frame.js";
import { compareStateOf } from "./compare-state.js";
import { contenderPicker } from "./contender-picker.js";
import { labelOverview } from "./label-overview.js";
import { modelHistory } from "./model-history.js";
import { momentViewer } from "./moment-viewer.js";
import { results } from "./results.js";

/** @import { CompareState } from "./compare-state.js" */
/** @import { View } from "../../views/frame.js" */
/** @import { Showing } from "./moment-viewer.js" */
/** @import { Session } from "../../state/session.js" */

const WORTH_KEEPING_SECONDS = 20;

/**
 * What the parts of the page share.
 * @typedef {object} Page
 * @property {HTMLElement} root
 * @property {Session} session
 * @property {CompareState} comparer
 * @property {AbortSignal} signal
 * @property {(action: string, details?: object) => Promise<any>} ask Shows a failure, and then gives undefined.
 * @property {(showing: Showing) => void} open
 * @property {(element: HTMLElement, refresh: () => void) => void} keepFresh Calls when `element` is in sight and the project or the attitude has changed.
 */

/** @param {View} view */
export async function render(view) {
  const { model, signal } = view;
  const [session, comparer] = await Promise.all([sessionOf(model), compareStateOf(model)]);
  const height = model.get("_height");
  const outer = makeRoot(view, null, height ? "wb-alone" : "wb-fill");
  if (height) outer.style.height = `${height}px`;
  const root = makeRoot({ el: outer, signal }, session, "wb-compare wb-column wb-fill");

  /** @type {Page} */
  const page = {
    root,
    session,
    comparer,
    signal,
    ask: (action, details) => session.attempt(comparer.link, action, details),
    open: (showing) => viewer(showing),
    keepFresh(element, refresh) {
      let shown = "";
      const check = () => {
        const state = JSON.stringify([session.changes, session.labels.attitude]);
        if (!element.getClientRects().length || state === shown) return;
        shown = state;
        refresh();
      };
      session.on("changes labels", check, signal);
      onResize(element, check, signal);
    },
  };
  const viewer = momentViewer(page, outer, model);
  // A comparison is kept only by this tab's kernel, which ends when the tab is left.
  session.on(
    "leaving",
    (ask) => (comparer.results?.seconds ?? 0) > WORTH_KEEPING_SECONDS && ask(),
    signal,
  );

  /** @type {Record<string, HTMLElement>} */
  const panels = {
    Scores: make("div", "wb-scores-tab", {}, contenderPicker(page), results(page)),
    History: modelHistory(page),
    Labels: labelOverview(page),
  };
  /** @param {string} name */
  const show = (name) =>
    Object.entries(panels).forEach(([its, panel]) => (panel.hidden = its !== name));
  show("Scores");

  const attitude = dropdown("Attitude", (attitude) => session.select({ attitude }));
  session.watch(
    "overview labels",
    () => {
      offer(
        attitude,
        session.overview.attitudes.map(({ name }) => name),
        session.labels.attitude,
      );
      attitude.hidden = !session.labels.attitude;
    },
    signal,
  );
  const bar = [attitude, tabs("What to compare", Object.keys(panels), "Scores", show)];
  root.append(make("div", "wb-row wb-compare-bar", {}, ...bar), ...Object.values(panels));
}
