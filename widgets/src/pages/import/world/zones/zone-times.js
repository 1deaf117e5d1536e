// The Zones tab's table of the time in each zone.

import { button, download, fill, icon, make, onResize } from "../../../../controls/dom.js";
import { clockText, countText, percent } from "../../../../controls/formatting.js";
import { colourOf } from "../../../../controls/palette.js";
import { table } from "../../../../controls/tables.js";
import { taskStatus } from "../../../../controls/task-status.js";

/** @import { ZoneTotal } from "../../../../kernel/messages.js" */
/** @import { Overlays } from "../../../../world/zones/overlays.js" */
/** @import { Tab } from "../../page.js" */

/** @type {(string | [string, string])[]} */
const HEADINGS = [
  "Zone",
  ["Inside", "How long a person's head was inside the zone, in minutes and seconds"],
  ["Share", "The time inside the zone, as a percentage of the time that the head was tracked"],
  [
    "Visits",
    "How many times a person entered the zone. Leaving for less than a second does not end a visit",
  ],
  ["Looking", "How long a person's head pointed at the zone, in minutes and seconds"],
];

/**
 * Create the table, for the recordings and the time that `overlays` has chosen.
 * @param {Tab<"ZoneImportState">} tab
 * @param {Overlays} overlays
 */
export function zoneTimes({ remote, session, signal, ask }, overlays) {
  const body = make("div", "wb-stack wb-tight wb-zone-times");
  const status = taskStatus(remote, "measuring", () => ask("cancel"), signal);
  const save = async () => download("time in zones.csv", await ask("csv"));
  const hint = "Download a table with a row for each recording, person and zone";
  const csv = button([icon("download"), "CSV"], hint, save, "wb-small");
  const again = button(
    "Update",
    "Calculate the table again",
    () => ((sent = ""), show()),
    "wb-small",
  );
  const top = make("div", "wb-row", make("h2", "wb-grow", "Time in each zone"), again, csv);
  const element = make(
    "section",
    "wb-stack",
    { "aria-label": "Time in each zone" },
    top,
    status,
    body,
  );
  let [sent, drawn] = ["", ""];

  function show() {
    const { time, choices } = overlays;
    const zones = overlays.remote.get("zones");
    const recording = choices.all ? null : session.labels.recording;
    const attitude = time === "all" ? null : session.labels.attitude;
    const { recordings, erasures, restores } = session.changes;
    const subject = JSON.stringify([recording, attitude, erasures]);
    const version = [zones, recordings, restores, attitude && session.dataVersion];
    const key = subject + JSON.stringify(version);
    const isWanted = zones.length > 0 && !!session.labels.recording;
    const totals = remote.get("totals");
    const isCurrent = totals.key === key;
    if (isWanted && !isCurrent && key !== sent && element.getClientRects().length)
      session.attempt(remote.link, "measure", { key: (sent = key), recording, attitude });

    const { busy, problem, cancelled } = remote.get("measuring");
    csv.disabled = !isWanted || !isCurrent || !!session.blind;
    again.hidden = !isWanted || isCurrent || busy || !(problem || cancelled);
    body.setAttribute("aria-busy", String(isWanted && !isCurrent));
    const rows = isWanted && totals.key?.startsWith(subject) ? totals.rows : undefined;
    if (drawn === (drawn = JSON.stringify([rows && totals.key, isWanted, isCurrent, time]))) return;
    if (!rows)
      return fill(body, !isWanted && make("p", "wb-soft", "Add a zone to see this table."));
    const only = typeof time === "number" && session.attitude?.values[time];
    const cells = rows.filter((row) => (only ? row.value === only : isWorthARow(row))).map(cellsOf);
    const whose = totals.hasGroups ? ", with the times of all people added together" : "";
    const note = `${countText(totals.recordings ?? 0, "recording")}${whose}.`;
    const caption = make("small", "", isCurrent ? note : "This table is out of date.");
    fill(body, table(HEADINGS, cells), caption);
  }

  /** @type {(total: ZoneTotal, row: number, rows: ZoneTotal[]) => import("../../../../controls/dom.js").Child[]} */
  function cellsOf({ zone, value, inside, visits, looking, tracked }, row, rows) {
    const index = session.attitude?.values.indexOf(value ?? "") ?? -1;
    const style = `background: ${colourOf(index < 0 ? null : index)}`;
    const label =
      value && make("small", "", make("i", "", { style }), session.values[index] ?? value);
    const isFirst = rows[row - 1]?.zone !== zone;
    const name = make("div", "", { title: zone }, isFirst && zone, label);
    const share = percent(tracked ? inside / tracked : null);
    return [name, clockText(inside), share, String(visits), clockText(looking)];
  }

  /**
   * Return false for the unlabelled time of recordings that are labelled throughout.
   * @param {ZoneTotal} total
   */
  function isWorthARow({ value, tracked }) {
    return !value || tracked > 0 || !!session.attitude?.values.includes(value);
  }

  overlays.on("change", show, signal);
  overlays.remote.on("zones", show, signal);
  remote.on("totals measuring", show, signal);
  onResize(element, show, signal);
  return element;
}
