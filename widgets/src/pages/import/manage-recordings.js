// The Import page's “In the project” tab, which renames, describes, exports and removes recordings.

import { askFirst } from "../../controls/dialog.js";
import { button, download, fill, icon, make, wrappingName } from "../../controls/dom.js";
import { rebuild, textBox } from "../../controls/fields.js";
import { remarks } from "../../controls/findings.js";
import { arrowKeysForRows } from "../../controls/focus.js";
import { clockText, countText } from "../../controls/formatting.js";
import { card, emptyPlaceholder, table } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";
import { openEraseDialog } from "./erase-dialog.js";

/** @import { ListedRecording } from "../../kernel/messages.js" */
/** @import { Tab } from "./page.js" */

/** @type {[name: string, hint: string]} */
const CODE = ["Code", "The code that replaces the recording's name in blind mode"];
const HEADINGS = ["Name", "Participant", "Stage", CODE, "People", "Length", ""];

/**
 * Fill the tab with the table of recordings, and the list of those that were removed.
 * @param {Tab<"RecordingListState">} tab
 */
export function recordingManager({ element, remote, session, signal, ask }) {
  const sheet = element.appendChild(make("div", "wb-sheet"));
  arrowKeysForRows(sheet, "tr");
  const cautions = make("div");
  const status = taskStatus(remote, "exporting", () => ask("cancel"), signal);
  /** The file name of the export that this view asked for, until it is downloaded. */
  let pendingFile = "";
  /** @type {string[]} */
  let removed = [];

  /** @type {(text: string, title: string, ending: string, recording?: string) => HTMLElement} */
  const exportButton = (text, title, ending, recording) => {
    const start = () => {
      const stem = ending === "project.zip" ? session.overview.title : "labels";
      pendingFile = `${recording ?? (ending === "zip" ? "recordings" : stem)}.${ending}`;
      ask("export", { ending, recording: recording ?? null });
    };
    return button([icon("download"), text], title, start, "wb-small");
  };
  async function fetchExport() {
    const name = pendingFile;
    pendingFile = "";
    if (name) download(name, await ask("fetch"));
    fill(cautions, ...remarks("warning", [remote.get("caution")]));
  }
  remote.on("ready", fetchExport, signal);

  /** @param {string} name */
  async function remove(name) {
    if ((await ask("remove", { recordings: [name] })) === undefined) return;
    const notice = `Removed ${name}. To get it back, look under “Removed”, below the list.`;
    session.notify(notice);
  }

  /** @param {string} name */
  function confirmPurge(name) {
    const text =
      "This deletes the recording's movement data, and cannot be undone. Its labels return only if you import the same file again.";
    const purge = () => ask("purge", { recordings: [name] });
    askFirst(element, `Delete ${name} for good?`, text, ["Delete it", "Keep it"], purge);
  }

  /** @param {string} recording */
  function removedRow(recording) {
    const restore = async () => {
      const name = await ask("restore", { recording });
      if (name) session.notify(`Put back ${name}.`);
    };
    const purge = () => confirmPurge(recording);
    const buttons = [
      button("Put back", `Put back ${recording}`, restore, "wb-small"),
      button("Delete for good…", `Delete ${recording} for good`, purge, "wb-small"),
    ];
    return make("div", "wb-row", wrappingName("span", "wb-grow", recording), ...buttons);
  }

  /** @param {ListedRecording} recording */
  function row({ name: recording, code, duration, people, participant, stage }) {
    const rename = textBox(`Name of ${recording}`, recording, async (name) => {
      if ((await ask("rename", { recording, name })) === undefined) rename.value = recording;
    });
    /** @type {(key: string, value: string) => HTMLElement} */
    const box = (key, value) =>
      textBox(`${key} of ${recording}`, value, (text) =>
        ask("describe", { recording, metadata: { [key.toLowerCase()]: text } }),
      );
    const tools = [
      exportButton("Table", `Export ${recording} as a plain table`, "zip", recording),
      exportButton("ELAN", `Export the labels of ${recording} for ELAN`, "eaf", recording),
      button(icon("close"), `Remove ${recording}`, () => remove(recording), "wb-quiet"),
    ];
    return [
      rename,
      box("Participant", participant),
      box("Stage", stage),
      code,
      String(people.length),
      clockText(duration, 0),
      make("div", "wb-row", ...tools),
    ];
  }

  function build() {
    const { recordings, unnamed, nameWarnings } = session.overview;
    const eraseHint = "Delete everything about a person who withdraws from the study";
    const openErase = () => openEraseDialog(element, ask);
    const erase = button("Erase a participant…", eraseHint, openErase, "wb-small");
    const removedHint =
      "These recordings are kept in the project's folder, with their labels, but nothing uses them.";
    const removedCard =
      removed.length > 0 &&
      card("Removed", [], make("small", "", removedHint), ...removed.map(removedRow));
    if (!recordings.length) {
      const none = emptyPlaceholder(
        "No recordings yet",
        "Drop your game's logs on the Recordings tab.",
      );
      return fill(sheet, removedCard, none, make("div", "wb-row", erase));
    }
    const tools = [
      exportButton("All recordings", "Export every recording as a plain table", "zip"),
      exportButton("All labels", "Export the current labels as one table", "csv"),
      exportButton(
        "The whole project",
        "Export the project as a zip, which you can open on another computer",
        "project.zip",
      ),
      erase,
    ];
    const advice =
      "Name every participant. Otherwise each recording counts as a different person, and scores may be too high.";
    const rows = table(HEADINGS, recordings.map(row), "wb-library");
    const title = countText(recordings.length, "recording");
    const notes = [...(unnamed ? [advice] : []), ...nameWarnings].map((text) =>
      make("p", "wb-note", text),
    );
    fill(sheet, card(title, tools, status, cautions, ...notes, rows), removedCard);
  }

  let listedVersion = -1;
  async function listRemoved() {
    if (listedVersion === (listedVersion = session.changes.recordings)) return;
    removed = (await session.attempt(remote.link, "removed")) ?? [];
    rebuild(sheet, build);
  }
  session.watch("overview", () => rebuild(sheet, build), signal);
  session.watch("changes", listRemoved, signal);
}
