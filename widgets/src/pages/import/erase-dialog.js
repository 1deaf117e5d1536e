// The dialog that permanently erases a participant from the project.

import { openNarrowDialog } from "../../controls/dialog.js";
import { button, fill, make, setText } from "../../controls/dom.js";
import { choice, field } from "../../controls/fields.js";
import { remarks } from "../../controls/findings.js";
import { countText } from "../../controls/formatting.js";

/**
 * Open the dialog. It says what would be erased before it erases anything.
 * @param {HTMLElement} root
 * @param {import("./page.js").Tab<"RecordingListState">["ask"]} ask
 */
export async function openEraseDialog(root, ask) {
  const names = await ask("participants");
  if (!names) return;
  const options = [["", "Choose…"], ...names.map((name) => [name])];
  const picker = choice("Participant to erase", options, "", () => erase(true));
  const warning =
    "This deletes the participant's recordings, videos, labels and label history. It cannot be undone.";
  const status = make("p", "", { role: "status" }, warning);
  const notes = make("div", "wb-stack wb-tight");
  const confirm = button("Erase for good", "", () => erase(false), "wb-primary");
  confirm.disabled = true;

  /** @param {boolean} dryRun */
  async function erase(dryRun) {
    confirm.disabled = true;
    const participant = picker.value;
    const report = participant && (await ask("erase", { participant, dry_run: dryRun }));
    // The user may have chosen someone else while the request was under way.
    if (!report || participant !== picker.value) return;
    const videos = report.videos ? `${countText(report.videos, "video")}, ` : "";
    const what = `${report.recordings.join(", ")}, ${videos}and ${report.edits} label edits`;
    const models = report.models.length
      ? ` Train a new model, and then delete these models, which learned from this person: ${report.models.join(", ")}.`
      : "";
    const done = `Erased ${what}.${models} The project's own backups were made again, without this person. Exports and other copies are not changed.`;
    setText(status, dryRun ? `This will erase ${what}, and cannot be undone.${models}` : done);
    fill(notes, ...remarks("warning", report.notes));
    [confirm.disabled, confirm.hidden, picker.disabled] = [false, !dryRun, !dryRun];
  }
  const content = [field("Participant", picker), status, notes, confirm];
  openNarrowDialog(root, "Erase a participant", ...content);
}
