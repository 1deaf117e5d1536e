// Opens modal dialogs.

import { button, icon, make } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Open a modal dialog. When it closes, it removes itself and returns the focus to `root`.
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
    root.focus({ preventScroll: true });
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
