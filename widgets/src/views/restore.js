// Offers to restore a project's damaged database from a backup.

import { openNarrowDialog } from "../controls/dialog.js";
import { button, make } from "../controls/dom.js";
import { Link } from "../kernel/link.js";
import { linked } from "../kernel/widget-models.js";

/** @import { View } from "./frame.js" */

/**
 * Render the page that replaces the dashboard when the project cannot be opened.
 * @param {View<"RestorePage">} view
 */
export async function render({ model, el }) {
  const link = new Link(await linked(model, "_requests"));
  const root = el.appendChild(make("div", "wb wb-page"));
  const kept = "The damaged file is kept, and so is every recording and model.";
  root.append(
    make(
      "div",
      "wb-empty wb-stack wb-restore",
      make("h2", "", "The project could not be opened"),
      make("p", "", { role: "alert" }, model.get("_problem")),
      make("p", "wb-soft", `You can also restore the backup with the button below. ${kept}`),
      restoreButton(link, root, () => location.reload()),
    ),
  );
}

/**
 * Create the button that restores the backup, and then reports the result in a dialog.
 * @param {import("../kernel/contract.js").Answers<"RestoreState", "restore">} link
 * @param {HTMLElement} root
 * @param {() => void} [restored] Called once the user has closed the report of a successful
 *   restore.
 */
export function restoreButton(link, root, restored = () => {}) {
  /** @type {(title: string, text: string) => HTMLDialogElement} */
  const tell = (title, text) => {
    const lines = text.split("\n").map((line) => make("p", "", line));
    const done = button("Continue", "", () => dialog.close(), "wb-primary");
    const dialog = openNarrowDialog(root, title, ...lines, done);
    return dialog;
  };
  const restore = () =>
    link.ask("restore", {}).then(
      (text) => tell("The project is restored", text).addEventListener("close", restored),
      ({ message }) => tell("The project could not be restored", message),
    );
  return button("Restore the backup", "", restore, "wb-primary");
}
