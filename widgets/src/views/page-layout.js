// What the pages share about their place on screen: their height, and whether they are visible.

import { onResize } from "../controls/dom.js";
import { makeRoot } from "./frame.js";

/** @import { ViewContainer } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

/**
 * Give a page a fixed height, as in a notebook, or let it fill the dashboard.
 * @param {HTMLElement} root
 * @param {number | null} height In pixels, or null to fill the parent.
 */
export function setPageHeight(root, height) {
  root.classList.add(height ? "wb-alone" : "wb-fill");
  if (height) root.style.height = `${height}px`;
}

/**
 * Create the root of a page that has no playback keys, at the height that its widget asks for.
 * @param {ViewContainer & {model: {get(trait: "_height"): number | null}}} view
 * @param {Session | null} session
 * @param {string} classes
 */
export function pageRoot(view, session, classes) {
  const root = makeRoot(view, session, classes);
  setPageHeight(root, view.model.get("_height"));
  return root;
}

/**
 * Call `refresh` whenever `element` is visible and its inputs have changed since the last call.
 *
 * A hidden page must ask the kernel for nothing, or it would slow down every edit on other pages.
 * @param {HTMLElement} element
 * @param {{session: Session, signal: AbortSignal}} page
 * @param {() => unknown[]} inputs Returns the values of the session that the element depends on.
 * @param {() => void} refresh
 */
export function refreshWhileVisible(element, { session, signal }, inputs, refresh) {
  let previous = "";
  function check() {
    const current = JSON.stringify(inputs());
    if (!element.getClientRects().length || current === previous) return;
    previous = current;
    refresh();
  }
  session.on("changes labels blind", check, signal);
  onResize(element, check, signal);
}
