// The header of a page, and the handling of the browser window when a page fills it.

import { isDialogOpen } from "../controls/dialog.js";
import { button, fill, make, setText } from "../controls/dom.js";

/** @import { Child } from "../controls/dom.js" */
/** @import { Session } from "../state/session.js" */
/** @typedef {{root: HTMLElement, signal: AbortSignal}} Shell `root` is the element that should get the keys now. */

/**
 * Connect a page to the whole window: send stray key presses to it, set the tab's title, and warn
 * before the tab closes with unsaved work.
 * @param {Shell} shell
 * @param {Session} session
 */
export function attachToWindow(shell, session) {
  const { signal } = shell;
  // The keys work before the first click, and after a disabled control has dropped the focus.
  /** @param {KeyboardEvent} event */
  function forwardKey(event) {
    if (event.target !== document.body || event.key === "Tab" || isDialogOpen()) return;
    shell.root.focus();
    if (!shell.root.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  }
  addEventListener("keydown", forwardKey, { signal });
  const refocus = () => document.activeElement === document.body && shell.root.focus();
  addEventListener("pointerover", refocus, { signal });
  /** @param {Event} event */
  const workbenchLeaving = (event) => {
    session.labelling.stop();
    let unsaved = !!session.labelling.saving;
    session.emit("leaving", () => (unsaved = true));
    if (!unsaved || session.link.state !== "up") return;
    // The browser asks whether to leave, and Voila is kept from ending the kernel too soon.
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // The dashboard's template calls this.
  Object.assign(window, { workbenchLeaving });
  const setTitle = () => (document.title = `${session.overview.title} · Body Language Workbench`);
  session.watch("overview", setTitle, signal);
}

/**
 * Create the header: the project's title and badges, and the annotator's name.
 * @param {Shell} shell
 * @param {Session} session
 * @param {{before: Child[], after: Child}} [navigation] The dashboard's own controls, which go on
 *   each side of the title.
 */
export function header(shell, session, navigation) {
  const { signal } = shell;
  const [title, badges] = [make("span", "wb-title"), make("span", "wb-row wb-grow")];
  const name = make("input", "wb-input", { type: "text" });
  const asking = make("span");
  function showName() {
    const guest = session.isGuest;
    name.value = session.labels.annotator;
    setText(asking, guest ? "Your name, please" : "Labelling as");
    asking.className = guest ? "wb-needed" : "";
  }
  name.onfocus = () => session.isGuest && name.select();
  name.onchange = () => session.select({ annotator: name.value }).then(named);
  /** @param {string | null | undefined} warning */
  function named(warning) {
    showName();
    if (warning) session.showError(warning, "select");
  }
  name.addEventListener("keydown", ({ key }) => key === "Enter" && shell.root.focus());
  session.watch("labels", () => document.activeElement === name || showName(), signal);
  function showProject() {
    const { overview } = session;
    const simulated = overview.allSimulated ? "Simulated" : "Partly simulated";
    const meaning =
      "Some or all of this project's people and labels come from a simulator. They are not real.";
    setText(title, overview.title);
    title.title = `${overview.title}\n${overview.path}`;
    fill(
      badges,
      overview.simulated && make("span", "wb-badge", { title: meaning }, simulated),
      overview.readOnly && make("span", "wb-badge", "Read-only"),
      !navigation && tryAttitudeButton(session),
    );
  }
  session.watch("overview labels", showProject, signal);
  return make(
    "header",
    "wb-header wb-row",
    make("h1", "", "Body Language Workbench"),
    ...(navigation?.before ?? []),
    title,
    badges,
    navigation?.after,
    !session.overview.readOnly && make("label", "wb-row wb-soft", asking, name),
  );
}

/**
 * Create a button that selects the sample's unlabelled attitude, or return null if there is none.
 * @param {Session} session
 */
export function tryAttitudeButton(session) {
  const { toTry: attitude, readOnly } = session.overview;
  if (!attitude || readOnly || attitude === session.labels.attitude) return null;
  const [text, why] = [`Try labelling ${attitude}`, `Nobody has labelled ${attitude} yet`];
  return button(text, why, () => session.select({ attitude }), "wb-small");
}
