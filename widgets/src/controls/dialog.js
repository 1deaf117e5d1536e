// Opens modal dialogs.

import { button, icon, make } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Open a modal dialog. When it closes, it removes itself and returns the focus to the control that
 * had it. If that control has gone, the view that contains `root` gets the focus.
 * @param {HTMLElement} root
 * @param {string} title
 * @param {...Child} content
 */
export function openDialog(root, title, ...content) {
  const close = button(icon("close"), "Close", () => dialog.close(), "wb-quiet");
  const heading = make("header", "wb-row", make("h2", "wb-grow", title), close);
  const dialog = make("dialog", "wb-dialog", { "aria-label": title }, heading, ...content);
  dialog.onclose = () => {
    dialog.remove();
    // The browser has returned the focus already, if it could.
    const view = /** @type {HTMLElement} */ (root.closest(".wb") ?? root);
    if (document.activeElement === document.body) view.focus({ preventScroll: true });
  };
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Return whether a dialog is open. The focus cannot tell us that, because it leaves the dialog when
 * the focused control is disabled.
 */
export function isDialogOpen() {
  return !!document.querySelector(".wb-dialog[open]");
}

/**
 * Open a dialog whose content is stacked in one narrow column.
 * @param {HTMLElement} root
 * @param {string} title
 * @param {...Child} content
 */
export function openNarrowDialog(root, title, ...content) {
  return openDialog(root, title, make("div", "wb-form wb-stack", ...content));
}

/**
 * Ask a question in a dialog, and call `act` if the user agrees. Return the dialog.
 * @param {HTMLElement} root
 * @param {string} question
 * @param {string} text What agreeing will do.
 * @param {string[]} answers The texts of the button that agrees and of the one that does not.
 * @param {() => unknown} act
 */
export function askFirst(root, question, text, [yes, no], act) {
  const agree = button(yes, "", () => (dialog.close(), act()), "wb-primary");
  const decline = button(no, "", () => dialog.close());
  const dialog = openNarrowDialog(root, question, make("p", "", text), agree, decline);
  return dialog;
}
