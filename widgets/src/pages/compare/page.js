// The Compare page: its three tabs, and the replay that any of them can open.

import { dropdown, make, setOptions, tabs } from "../../controls/dom.js";
import { sessionOf } from "../../state/session.js";
import { makeRoot } from "../../views/frame.js";
import { refreshWhileVisible, setPageHeight } from "../../views/page-layout.js";
import { compareStateOf } from "./compare-state.js";
import { contenderPicker } from "./contender-picker.js";
import { labelOverview } from "./label-overview.js";
import { modelHistory } from "./model-history.js";
import { momentViewer } from "./moment-viewer.js";
import { results } from "./results.js";

/** @import { Ask } from "../../kernel/contract.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { View } from "../../views/frame.js" */
/** @import { CompareState } from "./compare-state.js" */
/** @import { ViewerContent } from "./moment-viewer.js" */

/** Leaving the page asks for confirmation if the comparison took longer than this. */
const LONG_COMPARISON_SECONDS = 20;

/**
 * What the parts of the page share.
 * @typedef {object} Page
 * @property {HTMLElement} root
 * @property {Session} session
 * @property {CompareState} compareState
 * @property {AbortSignal} signal
 * @property {Ask<"CompareState", undefined>} ask Sends a request. If it fails, shows the error and returns undefined.
 * @property {(viewerContent: ViewerContent) => void} open Opens the replay on a list of moments.
 * @property {(element: HTMLElement, refresh: () => void) => void} keepFresh Calls `refresh` when `element` is visible and the project or the attitude has changed.
 */

/**
 * Draw the Compare page.
 * @param {View<"Compare">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const [session, compareState] = await Promise.all([sessionOf(model), compareStateOf(model)]);
  const outer = makeRoot(view, null, "");
  setPageHeight(outer, model.get("_height"));
  const root = makeRoot({ el: outer, signal }, session, "wb-compare wb-column wb-fill");

  /** @type {Page} */
  const page = {
    root,
    session,
    compareState,
    signal,
    ask: (action, ...rest) => session.attempt(compareState.link, action, ...rest),
    open: (viewerContent) => viewer(viewerContent),
    keepFresh(element, refresh) {
      refreshWhileVisible(element, page, () => [session.changes, session.labels.attitude], refresh);
    },
  };
  const viewer = momentViewer(page, outer, model);
  // Only this browser tab's kernel has the comparison, and the kernel ends when the tab is closed.
  const tookLong = () => (compareState.results?.seconds ?? 0) > LONG_COMPARISON_SECONDS;
  session.on("leaving", (ask) => tookLong() && ask(), signal);

  /** @type {Record<string, HTMLElement>} */
  const panels = {
    Scores: make("div", "wb-tab-body", {}, contenderPicker(page), results(page)),
    History: modelHistory(page),
    Labels: labelOverview(page),
  };
  /** @param {string} name */
  const show = (name) =>
    Object.entries(panels).forEach(([panelName, panel]) => (panel.hidden = panelName !== name));
  show("Scores");

  const attitude = dropdown("Attitude", (attitude) => session.select({ attitude }));
  function showAttitudes() {
    const names = session.overview.attitudes.map(({ name }) => name);
    setOptions(attitude, names, session.labels.attitude);
    attitude.hidden = !session.labels.attitude;
  }
  session.watch("overview labels", showAttitudes, signal);
  const bar = [attitude, tabs("What to compare", Object.keys(panels), "Scores", show)];
  root.append(make("div", "wb-row wb-page-bar", {}, ...bar), ...Object.values(panels));
}
