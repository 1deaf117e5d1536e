// The Import page's labels tab: dropped files, their tiers, and where each is to go.

import { button, fill, make } from "../../controls/dom.js";
import { dropZone } from "../../controls/drop-zone.js";
import { choice, field, numberBox, rebuild, textBox, tickBox } from "../../controls/fields.js";
import { importedText, remarks } from "../../controls/findings.js";
import { clockText } from "../../controls/formatting.js";
import { colourOf } from "../../controls/palette.js";
import { card, nothingYet, table } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";

/** @import { Dropped } from "../../controls/drop-zone.js" */
/** @import { Tab } from "./page.js" */
/** @typedef {{title: string, attitude: string, actor: string | null, annotator: string | null, recording: string, count: number, values: string[], marks: number[][]}} Tier */

const LABELS = /(^|\/)(?!readme|licen[cs]e|index\.csv)[^/]*\.(eaf|textgrid|csv|tsv|txt|xlsx)$/i;
const GAPS = [
  ["unlabelled", "stay unlabelled"],
  ["low", "are low, between spans"],
  ["low-throughout", "are low, from start to end"],
];

/** @param {Tab} tab */
export function labelImport(tab) {
  const { element, remote, session, signal, ask, failed } = tab;
  /** @type {Record<string, any>} Python's `import_labels` takes these. */
  let options = {};
  /** @type {Map<string, Record<string, string> | null>} What was changed of a tier. Null leaves it out. */
  const edits = new Map();

  function request() {
    /** @type {Tier[]} */
    const all = remote.get("shown").tiers ?? [];
    const kept = all.filter(({ title }) => edits.get(title) !== null);
    const tiers = Object.fromEntries(kept.map(({ title }) => [title, edits.get(title) ?? {}]));
    return edits.size ? { ...options, tiers } : options;
  }
  /** @param {Record<string, any>} changes */
  function change(changes) {
    // These decide which tiers there are.
    if (["attitude", "source", "label_columns", "recording"].some((key) => key in changes))
      edits.clear();
    const entries = Object.entries({ ...options, ...changes });
    options = Object.fromEntries(entries.filter(([, value]) => value));
    ask("show", request());
  }
  /** @type {(title: string, changes: Record<string, string> | null) => void} */
  const edit = (title, changes) => {
    edits.set(title, changes && { ...edits.get(title), ...changes });
    ask("show", request());
  };
  const tickNone = () => {
    for (const { title } of remote.get("shown").tiers) edits.set(title, null);
    ask("show", request());
  };
  const arrived = () => ((options = {}), change({ recording: null }));
  const start = () => ask("import", { ...request(), annotator: session.labels.annotator });

  /** @param {Dropped[]} files */
  const sift = (files) => files.filter(({ path }) => files.length === 1 || LABELS.test(path));
  const [form, sheet] = [make("div", "wb-stack"), make("div", "wb-sheet")];
  const drop = dropZone(element, remote.link, { sift, arrived, failed });
  const status = taskStatus(remote, "reading", () => ask("cancel"), signal);
  element.append(make("div", "wb-picker wb-stack", {}, drop, form, status), sheet);

  function build() {
    const shown = remote.get("shown");
    if (!shown.files) {
      const advice = "From ELAN, BORIS, Praat or Audacity, or a table with a start and an end.";
      fill(form);
      return fill(sheet, nothingYet("Drop files of labels here", advice));
    }
    const go = button(
      shown.spans ? `Import ${shown.spans} span${shown.spans > 1 ? "s" : ""}` : "Import",
      "",
      start,
      "wb-primary",
    );
    go.disabled = !shown.spans || session.overview.readOnly || "added" in remote.get("report");
    rebuild(form, () => fill(form, ...controls(tab, options, change), go));
    rebuild(sheet, () =>
      fill(
        sheet,
        outcome(tab),
        card(
          shown.files.slice(0, 4).join(", ") + (shown.files.length > 4 ? " and more" : ""),
          [shown.tiers.length > 2 && button("Tick none", "", tickNone, "wb-small")],
          destinations(shown.recordings),
          ...remarks("problem", [shown.problem]),
          ...remarks("warning", remote.get("report").first ? [] : shown.warnings),
          ...remarks("note", shown.notes),
          shown.tiers.length > 0 && tierTable(tab, options.offset ?? 0, edits, edit),
        ),
      ),
    );
  }
  remote.watch("shown report", build, signal);
  let { recordings } = session.changes;
  session.on(
    "changes",
    () => {
      const stale = session.changes.recordings !== recordings && !remote.get("report").first;
      recordings = session.changes.recordings;
      if (stale && remote.get("shown").files) ask("show", request());
      build();
    },
    signal,
  );
}

/**
 * @param {Tab} tab
 * @param {Record<string, any>} options
 * @param {(changes: Record<string, any>) => void} change
 */
function controls({ remote, session }, options, change) {
  /** @type {(name: string, key: string, choices: string[][]) => HTMLElement} */
  const pick = (name, key, choices) =>
    field(
      name,
      choice(name, choices, options[key] ?? choices[0][0], (value) => change({ [key]: value })),
    );
  const recordings = session.overview.recordings.map(({ name }) => [name]);
  const { sources } = remote.get("shown");
  const column = options.label_columns?.[0] ?? "";
  return [
    pick("Recording", "recording", [["", "as the file says"], ...recordings]),
    sources.length > 1 &&
      pick("Rows of", "source", [
        ["", "the same name"],
        ...sources.map((/** @type {string} */ name) => [name]),
      ]),
    field(
      "Attitude",
      textBox(
        "Attitude",
        options.attitude ?? "",
        (attitude) => change({ attitude }),
        "as the file says",
      ),
    ),
    field(
      "Offset",
      numberBox("Offset", options.offset, (offset) => change({ offset }), "seconds to add"),
    ),
    pick("Time in", "time_unit", [
      ["", "as the file says"],
      ["s", "seconds"],
      ["ms", "milliseconds"],
    ]),
    pick("Gaps", "gaps", GAPS),
    field(
      "Label column",
      textBox(
        "Label column",
        column,
        (name) => change({ label_columns: name && [name] }),
        "if it is a log",
      ),
    ),
    tickBox("Add new values to attitudes", !!options.add_values, (add_values) =>
      change({ add_values }),
    ),
  ];
}

/**
 * @param {Tab} tab
 * @param {number} offset
 * @param {Map<string, Record<string, string> | null>} edits
 * @param {(title: string, changes: Record<string, string> | null) => void} edit
 */
function tierTable({ remote, session }, offset, edits, edit) {
  /** @param {Tier} tier */
  function row({ title, attitude, actor, annotator, recording, count, values, marks }) {
    const found = session.overview.recordings.find(({ name }) => name === recording);
    const people = (found?.people ?? []).map((person) => [person]);
    const { duration = 0 } = found ?? {};
    const end = Math.max(duration, ...marks.map(([, to]) => to + offset));
    /** @type {(from: number, to: number, background: string) => HTMLElement} */
    const bar = (from, to, background) => {
      const piece = make("span", "");
      const [left, width] = [from, to - from].map((seconds) => `${(100 * seconds) / end}%`);
      Object.assign(piece.style, { left, width, background });
      return piece;
    };
    const bars = marks.map(([from, to, value]) =>
      bar(from + offset, to + offset, colourOf(values.length > 1 ? value : 1)),
    );
    const where = `${recording} lasts ${clockText(duration, 0)}, which is the shaded part`;
    const name = tickBox(title, edits.get(title) !== null, (on) => edit(title, on ? {} : null));
    name.firstElementChild?.setAttribute("aria-label", `Take ${title}`);
    return [
      [
        name,
        make(
          "small",
          "",
          {},
          [`${count} span${count > 1 ? "s" : ""}`, values.filter(Boolean).join(", ")]
            .filter(Boolean)
            .join(": "),
        ),
      ],
      textBox(`Attitude of ${title}`, attitude, (attitude) => edit(title, { attitude })),
      choice(
        `Person of ${title}`,
        people,
        actor ?? (people.length === 1 ? people[0][0] : ""),
        (actor) => edit(title, { actor }),
      ),
      textBox(
        `Annotator of ${title}`,
        annotator ?? "",
        (annotator) => edit(title, { annotator }),
        session.labels.annotator,
      ),
      make("div", "wb-marks", { title: where }, bar(0, duration, "var(--wb-line)"), ...bars),
    ];
  }
  const headings = ["Tier", "Attitude", "Person", "Annotator", "Over the recording"];
  return table(headings, remote.get("shown").tiers.map(row), "wb-tiers");
}

/** @param {[recording: string, spans: number][]} recordings */
function destinations(recordings) {
  const some = recordings.slice(0, 12).map(([name, spans]) => `${name} (${spans})`);
  const rest =
    recordings.length > some.length ? ` and ${recordings.length - some.length} more` : "";
  const names = make("strong", "", {}, some.join(", ") + rest);
  return some.length > 0 && make("p", "", {}, "The spans go to ", names, ".");
}

/** @param {Tab} tab */
function outcome({ remote, session, label }) {
  const report = remote.get("report");
  if (!report.first) return null;
  // Once anything else has been labelled or undone, an undo would no longer be of this import.
  const since = session.changes.labels > report.changes;
  const undo = async () => {
    await session.request("reverse", { action: "undo" });
    remote.link.ask("forget");
  };
  const tools = [
    report.added > 0 && !since && button("Undo", "Take the whole import back", undo),
    button("See them", `Open ${report.first}`, () => label(report.first, report.attitudes)),
  ];
  const known = remote.get("shown").notes;
  const fresh = report.notes.filter((/** @type {string} */ note) => !known.includes(note));
  return card(importedText(report, "span"), tools, ...remarks("note", fresh));
}
