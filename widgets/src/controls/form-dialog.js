// A dialog with a form in it, which stays open and shows the reason if the kernel refuses it.

import { openDialog } from "./dialog.js";
import { make, setText } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Open a form in a dialog, which closes once `submit` has succeeded.
 * @param {HTMLElement} root
 * @param {string} title
 * @param {string} verb The text of the submit button.
 * @param {() => Promise<unknown>} submit
 * @param {...Child} content
 * @returns The form, and `finish`, with which another button can end the dialog in the same way.
 */
export function openForm(root, title, verb, submit, ...content) {
  const problem = make("p", "wb-problem", { role: "alert" });
  const submitButton = make("button", "wb-button wb-primary", { type: "submit" }, verb);
  const form = make("form", "wb-form wb-stack", ...content, problem, submitButton);
  const dialog = openDialog(root, title, form);
  /** @param {Promise<unknown>} request */
  const finish = (request) =>
    request.then(() => dialog.close()).catch(({ message }) => setText(problem, message));
  form.addEventListener("input", () => setText(problem, ""));
  form.onsubmit = (event) => {
    event.preventDefault();
    finish(submit());
  };
  return { form, finish };
}

/**
 * Return the content of the file that is chosen in `input`, or undefined if none is.
 * @param {HTMLInputElement} input
 * @param {number} maxMegabytes A larger file is refused with an error.
 */
export async function readChosenFile(input, maxMegabytes) {
  const [file] = input.files ?? [];
  if (file?.size > maxMegabytes * 1e6)
    throw new Error(`${file.name} is over the limit of ${maxMegabytes} MB.`);
  return file?.arrayBuffer();
}
