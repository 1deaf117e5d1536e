// The dialog that erases a participant for good.

import { openDialog } from "../../controls/dialog.js";
import { button, fill, make, say } from "../../controls/dom.js";
import { choice, field } from "../../controls/fields.js";
import { remarks } from "../../controls/findings.js";

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").Tab["ask"]} ask
 */
export async function erasing(root, ask) {
  /** @type {string[] | undefined} */
  const names = await ask("participants");
  if (!names) return;
  const who = choice(
    "Participant to erase",
    [["", "Choose…"], ...names.map((name) => [name])],
    "",
    () => erase(true),
  );
  const told = make(
    "p",
    "",
    { role: "status" },
    "Their recordings, labels and label history are deleted. This cannot be undone.",
  );
  const notes = make("div", "wb-stack wb-tight");
  const confirm = Object.assign(
    button("Erase for good", "", () => erase(false), "wb-primary"),
    { disabled: true },
  );

  /** @param {boolean} trial */
  async function erase(trial) {
    confirm.disabled = true;
    const participant = who.value;
    const found = participant && (await ask("erase", { participant, dry_run: trial }));
    // The answer may be about someone who was chosen before.
    if (!found || participant !== who.value) return;
    const what = `${found.recordings.join(", ")}, and ${found.edits} label edits`;
    const models = found.models.length
      ? ` These models saw them, so train again and then delete them: ${found.models.join(", ")}.`
      : "";
    const done = `Erased ${what}.${models} The project's own backups were made afresh. Exports and other copies are not touched.`;
    const said = trial ? `This will erase ${what}, and cannot be undone.${models}` : done;
    say(told, said);
    fill(notes, ...remarks("warning", found.notes));
    [confirm.disabled, confirm.hidden, who.disabled] = [false, !trial, !trial];
  }
  openDialog(
    root,
    "Erase a participant",
    make("div", "wb-form wb-stack", {}, field("Participant", who), told, notes, confirm),
  );
}
