import { button, icon, make } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a modal dialog, which removes itself and gives the keys back when it closes.
 * @param {HTMLElement} root
 * @param {string} title
 * @param {...Child} content
 */
export function openDialog(root, title, ...content) {
  const close = button(icon("close"), "Close", () => dialog.close(), "wb-quiet");
  const heading = make("header", "wb-row", {}, make("h2", "wb-grow", {}, title), close);
  const dialog = make("dialog", "wb-dialog", { "aria-label": title }, heading, ...content);
  dialog.onclose = () => {
    dialog.remove();
    root.focus({ preventScroll: true });
  };
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A control that is disabled drops the focus out of its dialog, and the keys are still the dialog's. */
export function isDialogOpen() {
  return !!document.querySelector(".wb-dialog[open]");
}
