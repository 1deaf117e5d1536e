// The Compare page: its three tabs, and the replay that any of them can open.

import { make, panelTabs } from "../../controls/dom.js";
import { sessionOf } from "../../state/session.js";
import { attitudeDropdown } from "../../timeline/toolbar.js";
import { makeRoot } from "../../views/frame.js";
import { pageRoot, refreshWhileVisible } from "../../views/page-layout.js";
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
  const outer = pageRoot(view, null, "");
  const root = makeRoot({ el: outer, signal }, session, "wb-compare wb-column wb-fill");

  /** @type {Page["open"] | undefined} The viewer is built when it is first opened. */
  let openViewer;
  /** @type {Page} */
  const page = {
    root,
    session,
    compareState,
    signal,
    ask: (action, ...rest) => session.attempt(compareState.link, action, ...rest),
    open: (content) => (openViewer ??= momentViewer(page, outer, model))(content),
    keepFresh(element, refresh) {
      refreshWhileVisible(element, page, () => [session.changes, session.labels.attitude], refresh);
    },
  };
  // Only this browser tab's kernel has the comparison, and the kernel ends when the tab is closed.
  const tookLong = () => (compareState.results?.seconds ?? 0) > LONG_COMPARISON_SECONDS;
  session.on("leaving", (ask) => tookLong() && ask(), signal);

  const panels = {
    Scores: make("div", "wb-tab-body", contenderPicker(page), results(page)),
    History: modelHistory(page),
    Labels: labelOverview(page),
  };

  const bar = [attitudeDropdown(session, signal), panelTabs("What to compare", panels)];
  root.append(make("div", "wb-row wb-page-bar", ...bar), ...Object.values(panels));
}
