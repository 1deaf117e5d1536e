// The Import page's list of what the project has: rename, describe, export and remove.

import { openDialog } from "../../controls/dialog.js";
import { button, download, fill, icon, make } from "../../controls/dom.js";
import { rebuild, textBox } from "../../controls/fields.js";
import { remarks } from "../../controls/findings.js";
import { clockText } from "../../controls/formatting.js";
import { card, nothingYet, table } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";
import { erasing } from "./erase-dialog.js";

/** @import { Tab } from "./page.js" */
/** @import { Overview } from "../../state/session.js" */

/** @param {Tab} tab */
export function library({ element, remote, session, signal, ask }) {
  const sheet = element.appendChild(make("div", "wb-sheet"));
  const cautions = make("div", "");
  const status = taskStatus(remote, "exporting", () => ask("cancel"), signal);
  let wanted = "";
  /** @type {string[]} */
  let removed = [];

  /** @type {(text: string, title: string, ending: string, recording?: string) => HTMLElement} */
  const exporter = (text, title, ending, recording) => {
    const start = () => {
      const whole = ending === "project.zip" ? session.overview.title : "labels";
      wanted = `${recording ?? (ending === "zip" ? "recordings" : whole)}.${ending}`;
      ask("export", { ending, recording: recording ?? null });
    };
    return button([icon("download"), text], title, start, "wb-small");
  };
  remote.on(
    "ready",
    async () => {
      const name = wanted;
      wanted = "";
      const bytes = name && (await ask("fetch"));
      if (bytes) download(name, bytes);
      fill(cautions, ...remarks("warning", [remote.get("caution")]));
    },
    signal,
  );

  /** @param {string} name */
  async function remove(name) {
    if ((await ask("remove", { recordings: [name] })) === undefined) return;
    session.emit(
      "notice",
      `Removed ${name}. You can put it back under “Removed”, below the list.`,
      false,
    );
  }

  /** @param {string} name */
  function confirmPurge(name) {
    const text =
      "Its poses are deleted, and this cannot be undone. Its labels return only if you import the same file again.";
    const purge = () => (dialog.close(), ask("purge", { recordings: [name] }));
    const content = [
      make("p", "", {}, text),
      button("Delete it", "", purge, "wb-primary"),
      button("Keep it", "", () => dialog.close()),
    ];
    const dialog = openDialog(
      element,
      `Delete ${name} for good?`,
      make("div", "wb-form wb-stack", {}, ...content),
    );
  }

  /** @param {string} recording */
  function removedRow(recording) {
    const restore = async () => {
      const name = await ask("restore", { recording });
      if (name) session.emit("notice", `Put back ${name}.`, false);
    };
    return make(
      "div",
      "wb-row",
      {},
      make("span", "wb-grow", {}, recording),
      button("Put back", `Put back ${recording}`, restore, "wb-small"),
      button(
        "Delete for good…",
        `Delete ${recording} for good`,
        () => confirmPurge(recording),
        "wb-small",
      ),
    );
  }

  /** @param {Overview["recordings"][number]} found */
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
      exporter("Table", `Export ${recording} as a plain table`, "zip", recording),
      exporter("ELAN", `Export the labels of ${recording} for ELAN`, "eaf", recording),
      button(icon("close"), `Remove ${recording}`, () => remove(recording), "wb-quiet"),
    ];
    return [
      rename,
      box("Participant", participant),
      box("Stage", stage),
      code,
      String(people.length),
      clockText(duration, 0),
      make("div", "wb-row", {}, ...tools),
    ];
  }

  function build() {
    const { recordings, unnamed, nameWarnings } = session.overview;
    const erase = button(
      "Erase a participant…",
      "For someone who withdraws",
      () => erasing(element, ask),
      "wb-small",
    );
    const kept =
      "These are kept in the project's folder, with their labels, but nothing uses them.";
    const bin =
      removed.length > 0 &&
      card("Removed", [], make("small", "", {}, kept), ...removed.map(removedRow));
    if (!recordings.length) {
      const none = nothingYet("No recordings yet", "Drop some on the Recordings tab.");
      return fill(sheet, bin, none, make("div", "wb-row", {}, erase));
    }
    const tools = [
      exporter("All recordings", "Export every recording as a plain table", "zip"),
      exporter("All labels", "Export the labels in force as one table", "csv"),
      exporter("The whole project", "To unzip and open elsewhere", "project.zip"),
      erase,
    ];
    const advice =
      "Name every participant. Otherwise one person's recordings count as several people's, which flatters scores.";
    const rows = table(
      [
        "Name",
        "Participant",
        "Stage",
        ["Code", "What blind mode calls it"],
        "People",
        "Length",
        "",
      ],
      recordings.map(row),
      "wb-library",
    );
    const title = `${recordings.length} recording${recordings.length > 1 ? "s" : ""}`;
    const notes = [...(unnamed ? [advice] : []), ...nameWarnings].map((text) =>
      make("p", "wb-note", {}, text),
    );
    fill(sheet, card(title, tools, status, cautions, ...notes, rows), bin);
  }

  let known = -1;
  async function listRemoved() {
    if (known === (known = session.changes.recordings)) return;
    removed = (await session.attempt(remote.link, "removed")) ?? [];
    rebuild(sheet, build);
  }
  session.watch("overview", () => rebuild(sheet, build), signal);
  session.watch("changes", listRemoved, signal);
}
