// The Import page's Labels tab: dropped files, their tiers, and where each tier will go.

import { button, fill, make } from "../../controls/dom.js";
import { dropZone } from "../../controls/drop-zone.js";
import { choice, field, numberBox, rebuild, textBox, tickBox } from "../../controls/fields.js";
import { importedText, remarks } from "../../controls/findings.js";
import { clockText, countText } from "../../controls/formatting.js";
import { colourOf } from "../../controls/palette.js";
import { card, emptyPlaceholder, table } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";

/** @import { DroppedFile } from "../../controls/drop-zone.js" */
/** @import { Details } from "../../kernel/contract.js" */
/** @import { TierPreview } from "../../kernel/messages.js" */
/** @import { Tab } from "./page.js" */
/** @typedef {Details<"LabelImportState", "show">} Options The options for Python's `import_labels`. */

/** Matches the files of a dropped folder that may hold labels. */
const LABEL_FILES =
  /(^|\/)(?!readme|licen[cs]e|index\.csv|[^/]*\.context\.json)[^/]*\.(eaf|textgrid|boris|annotation~?|anvil|json|srt|vtt|csv|tsv|txt|xlsx)$/i;
const FROM_FILE = "as the file says";
const TIME_UNITS = [
  ["", FROM_FILE],
  ["s", "seconds"],
  ["ms", "milliseconds"],
  ["frames", "frames"],
];
const GAPS = [
  ["unlabelled", "stay unlabelled"],
  ["low", "are low or watched, between labels"],
  ["low-throughout", "are low or watched, throughout"],
];
const HINTS = {
  recording: "The recording that the labels belong to",
  source: "If the file has labels for several recordings, choose whose rows to import",
  attitude: "The attitude (the thing to detect) that the labels belong to",
  offset:
    "The seconds to add to every time, if the labels and the recording start at different times",
  time_unit: "The unit of the times in the file",
  gaps: "What to do with the time that has no label in the file",
  column: "If the file is a log with a label in each row, type the name of that column",
};

/**
 * Fill the tab with its drop zone, its options and a preview of the import.
 * @param {Tab<"LabelImportState">} tab
 */
export function labelImport(tab) {
  const { element, remote, session, signal, ask, failed: onError } = tab;
  /** @type {Options} */
  let options = {};
  /** @type {Map<string, Record<string, string> | null>} The user's changes to each tier. Null leaves the tier out. */
  const edits = new Map();

  function request() {
    const all = remote.get("shown").tiers ?? [];
    const kept = all.filter(({ title }) => edits.get(title) !== null);
    const tiers = Object.fromEntries(kept.map(({ title }) => [title, edits.get(title) ?? {}]));
    return edits.size ? { ...options, tiers } : options;
  }
  /** @param {Options} changes */
  function change(changes) {
    // These options change which tiers there are, so the edits no longer apply.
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
    for (const { title } of remote.get("shown").tiers ?? []) edits.set(title, null);
    ask("show", request());
  };
  const onUploaded = () => ((options = {}), change({ recording: null }));
  const start = () => ask("import", { ...request(), annotator: session.labels.annotator });
  const addSubtitles = () =>
    ask("import subtitles", { recording: options.recording ?? null, offset: options.offset ?? 0 });

  /** @param {DroppedFile[]} files */
  async function filter(files) {
    const labels = files.filter(({ path }) => LABEL_FILES.test(path));
    if (!labels.length && (await tab.handOver(files))) return [];
    return files.length === 1 ? files : labels;
  }
  const [form, sheet] = [make("div", "wb-stack"), make("div", "wb-sheet")];
  const drop = dropZone(element, remote.link, { filter, onUploaded, onError });
  const status = taskStatus(remote, "reading", () => ask("cancel"), signal);
  element.append(make("div", "wb-picker wb-stack", drop, form, status), sheet);

  function build() {
    const shown = remote.get("shown");
    if (!shown.files) {
      const advice =
        "If you made labels in another tool, you can import them. The workbench reads files from " +
        "ELAN, BORIS, NOVA, Label Studio, ANVIL, The Observer, Praat and Audacity. " +
        "It also reads subtitles, and tables with start and end times.";
      fill(form);
      return fill(sheet, emptyPlaceholder("Drop files of labels here", advice));
    }
    const text = shown.spans ? `Import ${countText(shown.spans, "span")}` : "Import";
    const importButton = button(text, "", start, "wb-primary");
    importButton.disabled =
      !shown.spans || session.overview.readOnly || "added" in remote.get("report");
    const subtitlesButton = button("Import as subtitles", "Show them in the replay", addSubtitles);
    subtitlesButton.disabled = session.overview.readOnly || "added" in remote.get("report");
    const buttons = [importButton, shown.are_subtitles && subtitlesButton];
    rebuild(form, () => fill(form, ...optionFields(tab, options, change), ...buttons));
    const preview = card(
      shown.files.slice(0, 4).join(", ") + (shown.files.length > 4 ? " and more" : ""),
      [shown.tiers.length > 2 && button("Tick none", "", tickNone, "wb-small")],
      destinations(shown.recordings),
      ...remarks("problem", [shown.problem]),
      ...remarks("warning", remote.get("report").first ? [] : shown.warnings),
      ...remarks("note", remote.get("report").as_subtitles ? [] : shown.notes),
      shown.tiers.length > 0 && tierTable(tab, options.offset ?? 0, edits, edit),
    );
    rebuild(sheet, () => fill(sheet, reportCard(tab), preview));
  }
  remote.watch("shown report", build, signal);
  let { recordings } = session.changes;
  function onChanges() {
    const stale = session.changes.recordings !== recordings && !remote.get("report").first;
    recordings = session.changes.recordings;
    if (stale && remote.get("shown").files) ask("show", request());
    build();
  }
  session.on("changes", onChanges, signal);
}

/**
 * Return the form's fields, which set the options for all the files.
 * @param {Tab<"LabelImportState">} tab
 * @param {Options} options
 * @param {(changes: Options) => void} change
 */
function optionFields({ remote, session }, options, change) {
  /** @type {(name: string, key: "recording" | "source" | "time_unit" | "gaps", choices: string[][]) => HTMLElement} */
  const pick = (name, key, choices) => {
    const current = options[key] ?? choices[0][0];
    const select = choice(name, choices, current, (value) => change({ [key]: value }));
    return field(name, select, HINTS[key]);
  };
  const recordings = session.overview.recordings.map(({ name }) => [name]);
  const sources = (remote.get("shown").sources ?? []).map((name) => [name]);
  const attitude = textBox(
    "Attitude",
    options.attitude ?? "",
    (attitude) => change({ attitude }),
    FROM_FILE,
  );
  const offset = numberBox(
    "Offset",
    options.offset,
    (offset) => change({ offset }),
    "seconds to add",
  );
  const rate = numberBox("Frame rate", options.rate, (rate) => change({ rate }));
  const countsFrames = options.rate || remote.get("shown").problem?.includes("--rate");
  /** @param {string} name */
  const setColumn = (name) => change({ label_columns: name ? [name] : undefined });
  const column = textBox(
    "Label column",
    options.label_columns?.[0] ?? "",
    setColumn,
    "if it is a log",
  );
  return [
    pick("Recording", "recording", [["", FROM_FILE], ...recordings]),
    sources.length > 1 && pick("Rows of", "source", [["", "the same name"], ...sources]),
    field("Attitude", attitude, HINTS.attitude),
    field("Offset", offset, HINTS.offset),
    pick("Time in", "time_unit", TIME_UNITS),
    !!countsFrames && field("Frame rate", rate),
    pick("Gaps", "gaps", GAPS),
    field("Label column", column, HINTS.column),
    tickBox("Add new values to attitudes", !!options.add_values, (on) =>
      change({ add_values: on }),
    ),
  ];
}

/**
 * Build the table of tiers, in which each can be left out or sent somewhere else.
 * @param {Tab<"LabelImportState">} tab
 * @param {number} offset The seconds that are added to every time.
 * @param {Map<string, Record<string, string> | null>} edits
 * @param {(title: string, changes: Record<string, string> | null) => void} edit
 */
function tierTable({ remote, session }, offset, edits, edit) {
  /** @param {TierPreview} tier */
  function row({ title, attitude, actor, annotator, recording, count, values, marks }) {
    const found = session.listed(recording);
    const people = (found?.people ?? []).map((person) => [person]);
    const { duration = 0 } = found ?? {};
    const end = Math.max(duration, ...marks.map(([, to]) => to + offset));
    /** @type {(from: number, to: number, background: string) => HTMLElement} */
    const bar = (from, to, background) => {
      const piece = make("span");
      const [left, width] = [from, to - from].map((seconds) => `${(100 * seconds) / end}%`);
      Object.assign(piece.style, { left, width, background });
      return piece;
    };
    const bars = marks.map(([from, to, value]) =>
      bar(from + offset, to + offset, colourOf(values.length > 1 ? value : 1)),
    );
    const where = `${recording} lasts ${clockText(duration, 0)}, which is the shaded part`;
    const name = tickBox(title, edits.get(title) !== null, (on) => edit(title, on ? {} : null));
    name.input.setAttribute("aria-label", `Take ${title}`);
    const summary = [countText(count, "span"), values.filter(Boolean).join(", ")];
    const person = actor ?? (people.length === 1 ? people[0][0] : "");
    /** @type {(key: string) => (value: string) => void} */
    const setter = (key) => (value) => edit(title, { [key]: value });
    const defaultAnnotator = session.labels.annotator;
    return [
      [name, make("small", "", summary.filter(Boolean).join(": "))],
      textBox(`Attitude of ${title}`, attitude ?? "", setter("attitude")),
      choice(`Person of ${title}`, people, person, setter("actor")),
      textBox(`Annotator of ${title}`, annotator ?? "", setter("annotator"), defaultAnnotator),
      make("div", "wb-marks", { title: where }, bar(0, duration, "var(--wb-line)"), ...bars),
    ];
  }
  /** @type {(string | [string, string])[]} */
  const headings = [
    ["Tier", "One track of labels in the file"],
    "Attitude",
    ["Person", "The person in the recording whom the labels describe"],
    ["Annotator", "The person who made the labels"],
    "Over the recording",
  ];
  return table(headings, (remote.get("shown").tiers ?? []).map(row), "wb-tiers");
}

/**
 * Return a paragraph that lists the recordings which get spans, or false if none does.
 * @param {[recording: string, spans: number][]} recordings
 */
function destinations(recordings) {
  const some = recordings.slice(0, 12).map(([name, spans]) => `${name} (${spans})`);
  const rest =
    recordings.length > some.length ? ` and ${recordings.length - some.length} more` : "";
  const names = make("strong", "", some.join(", ") + rest);
  return some.length > 0 && make("p", "", "The spans (labelled stretches) go to ", names, ".");
}

/**
 * Return a card that reports the finished import and offers to undo it, or null if there is none.
 * @param {Tab<"LabelImportState">} tab
 */
function reportCard({ remote, session, label }) {
  const report = remote.get("report");
  if (!report.first) return null;
  // After any later change to the labels, Undo would take back that change and not this import.
  const changedSince = session.changes.labels > report.changes;
  const canUndo = report.added > 0 && !report.as_subtitles && !changedSince;
  const undo = async () => {
    await session.request("undo or redo", { action: "undo" });
    remote.link.ask("clear report");
  };
  const tools = [
    canUndo && button("Undo", "Undo the whole import", undo),
    button("See them", `Open ${report.first}`, () => label(report.first, report.attitudes)),
  ];
  const previewNotes = remote.get("shown").notes ?? [];
  const newNotes = report.notes.filter((note) => !previewNotes.includes(note));
  const noun = report.as_subtitles ? "subtitle" : "span";
  return card(importedText(report, noun), tools, ...remarks("note", newNotes));
}
