// The Import page's Recordings tab: dropped logs, a preview of one of them, and its mapping.

import { button, download, fill, make, onResize } from "../../controls/dom.js";
import { dropZone } from "../../controls/drop-zone.js";
import { rebuild, tickBox } from "../../controls/fields.js";
import { importedText, remarks, withPartNames } from "../../controls/findings.js";
import { clockText, countText } from "../../controls/formatting.js";
import { taskStatus } from "../../controls/task-status.js";
import { linked, lookUp } from "../../kernel/widget-models.js";
import { playbackOf } from "../../playback/playback.js";
import { transportBar } from "../../playback/transport.js";
import { makeFrame } from "../../views/frame.js";
import { replay } from "../../views/replay.js";
import { Candidates, answerButton } from "./candidates.js";
import { logList } from "./log-list.js";
import { mappingForm } from "./mapping-form.js";
import { VIDEO } from "./world/file-kinds.js";
import { sendingStatus, videoSenderOf } from "./world/video-sender.js";

/** @import { DroppedFile } from "../../controls/drop-zone.js" */
/** @import { Details, WidgetModel } from "../../kernel/contract.js" */
/** @import { Emitter } from "../../kernel/emitter.js" */
/** @import { Guess, PreviewedRecording } from "../../kernel/messages.js" */
/** @import { Clock } from "../../playback/clock.js" */
/** @import { Tab } from "./page.js" */
/** @typedef {Details<"LogImportState", "show">["mapping"]} Mapping It has the keys of a mapping's TOML file. */

/**
 * Fill the tab with its list of logs, its 3D preview and its mapping form.
 * @param {Tab<"LogImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function logImport(tab, model) {
  const { element, remote, ask, signal, failed: onError } = tab;
  /** @type {Mapping} The keys that the user has chosen. The rest are guessed for each log. */
  let given = {};
  /** Whether `given` came from a mapping file, and so stays when more logs are dropped. */
  let fromFile = false;
  /** @type {DroppedFile[]} The videos and models among the logs, which are not sent with them. */
  let held = [];
  const sender = videoSenderOf(await linked(model, "_video"));

  /** The choices that were remembered from an earlier import count as the user's own. */
  const inForce = () => ({ ...remote.get("shown").remembered, ...given });
  /** @param {string} [log] */
  const show = (log = remote.get("shown").name) => log && ask("show", { log, mapping: given });
  /** @param {Mapping | null} changes Null resets every key. */
  function change(changes) {
    const entries = Object.entries(changes ? { ...inForce(), ...changes } : {});
    given = Object.fromEntries(entries.filter(([, value]) => value !== null));
    show();
  }

  // A folder of logs often has videos and builds in it too, which would take minutes to send.
  const endingOf = (/** @type {string} */ path) => path.toLowerCase().match(/\.\w+$/)?.[0] ?? "";
  const isWanted = (/** @type {string} */ path) => remote.get("endings").includes(endingOf(path));

  /** @param {DroppedFile[]} files */
  async function filter(files) {
    if (!files.some(({ path }) => isWanted(path)) && (await tab.handOver(files))) return [];
    const logs = files.filter(({ path }) => isWanted(path) || files.length === 1);
    const toml = files.find(({ path }) => /\.toml$/i.test(path));
    if (toml) {
      const name = toml.file.name;
      const bytes = await toml.file.slice(0, 1e6).arrayBuffer();
      given = await remote.link.ask("load mapping", { name }, bytes);
      fromFile = true;
      if (files.length === 1) return (show(), tab.session.notify(`Using ${name}.`), []);
    } else if (!fromFile) given = {};
    if (!logs.length) onError("There are no logs among those files.");
    else held = files.filter(({ path }) => remote.get("held_endings").includes(endingOf(path)));
    return logs;
  }

  const onUploaded = () => ask("find logs", { mapping: given });
  const list = logList(tab, show);
  const drop = dropZone(element, remote.link, { filter, onUploaded, onError });
  const settings = () => ({
    mapping: given,
    details: list.details(),
    skip: list.skipped(),
    held: Object.fromEntries(held.map(({ path, file }) => [path, file.size])),
  });
  function sendVideos() {
    const wanted = Object.entries(remote.get("videos")).flatMap(([recording, wanted]) =>
      held.filter(({ path }) => path === wanted).map(({ file }) => ({ file, recording })),
    );
    if (wanted.length) sender.send(wanted);
  }
  remote.on("videos", sendVideos, signal);
  const left = make("div", "wb-picker wb-stack wb-logs", drop, list.element);
  const heldNote = make("small");
  function showHeld() {
    const count = held.filter(({ path }) => VIDEO.test(path)).length;
    heldNote.hidden = !count || !remote.get("logs").length || !!remote.get("report").first;
    heldNote.textContent = `Also found: ${countText(count, "video")}. A video that has the same name as a log is added after the import.`;
  }
  remote.watch("logs report", showHeld, signal);
  left.append(heldNote, importButton(tab, settings, list.events), sendingStatus(sender, signal));
  const save = async () => download("mapping.toml", await ask("save mapping"));
  async function reset() {
    fromFile = false;
    if (remote.get("shown").mapping && !tab.session.overview.readOnly) await ask("forget");
    change(null);
  }
  const form = mappingForm(tab, inForce, change, { save, reset });
  const middle = make("div", "wb-preview wb-column");
  element.append(left, middle, form);

  const playback = playbackOf(await lookUp(model, remote.get("playback")));
  const frame = makeFrame({ el: middle, signal }, playback, null, "wb-replay-alone wb-grow");
  const reading = taskStatus(remote, "reading", () => ask("stop reading"), signal);
  middle.append(findings(tab, change));
  const modifier = new Candidates(change);
  const offer = () =>
    modifier.offer(remote.get("shown").questions?.find((q) => q.answers.length)?.answers ?? []);
  remote.watch("shown", offer, signal);
  const view = await replay(frame, model, null, { views: false, modifier });
  view.append(emptyState(tab), reading);
  frame.root.append(view, transportBar(frame));
  keepPlayhead(tab, playback.clock);
  onResize(element, () => element.clientWidth || playback.clock.pause(), signal);
}

/**
 * Open each log where its head is first tracked, and keep the time when its mapping changes.
 * @param {Tab<"LogImportState">} tab
 * @param {Clock} clock
 */
function keepPlayhead({ remote, signal }, clock) {
  let [name, time] = ["", 0];
  remote.on("reading", () => remote.get("reading").busy && (time = clock.time || time), signal);
  function seek() {
    const shown = remote.get("shown");
    if (shown.name !== name || time > clock.duration) time = 0;
    name = shown.name ?? "";
    clock.seek(time || (shown.plan?.start ?? 0));
  }
  remote.on("shown", seek, signal);
}

/**
 * Build the instructions that show until logs have been dropped.
 * @param {Tab<"LogImportState">} tab
 */
function emptyState({ remote, signal }) {
  const lines = [
    "A log is a file in which your game saved the positions of a player's head and hands. Drop files, a folder or a zip here, or press Files or Folder.",
    "Logs can be tables or JSON, or come from motion capture, a Kinect, OpenFace or MediaPipe. You will see a preview before anything is imported.",
    "You can also drop a saved mapping (a file that says how to read your logs), and videos that have the same names as their logs.",
  ].map((text) => make("p", "wb-soft", text));
  const heading = make("h2", "", "Drop your game's logs here");
  const element = make("div", "wb-empty wb-stack", heading, ...lines);
  remote.watch("logs", () => (element.hidden = remote.get("logs").length > 0), signal);
  return element;
}

/**
 * Build the section under the preview, with the questions, warnings and guesses about the log.
 * @param {Tab<"LogImportState">} tab
 * @param {(changes: Mapping) => void} change Gives an answer.
 */
function findings({ remote, signal }, change) {
  const element = make("section", "wb-findings wb-stack wb-tight", {
    "aria-label": "How it reads",
    tabIndex: 0,
  });
  function show() {
    const shown = remote.get("shown");
    element.hidden = !shown.name;
    if (!shown.name || shown.problem) return fill(element, ...remarks("problem", [shown.problem]));
    /** @param {PreviewedRecording} recording */
    const facts = ({ name, duration, rate }) =>
      `${name}: ${clockText(duration)} at ${+rate.toPrecision(3)} Hz`;
    /** @param {Guess} guess */
    const guessed = ({ what, evidence }) =>
      make("p", "wb-guess", `${withPartNames(what)} `, make("span", "wb-soft", `(${evidence})`));
    const guesses = shown.guesses?.map(guessed) ?? [];
    const questions = (shown.questions ?? []).flatMap(({ topic, problem, answers }) => {
      const buttons = answers.map((answer, index) => answerButton(answer, index, change));
      const row = answers.length > 0 && make("div", "wb-row wb-offers", ...buttons);
      const hint =
        /head|hand/.test(topic) &&
        `Play the preview, and click the ball that moves like a ${/head/.test(topic) ? "head" : "hand"}.`;
      return [...remarks("question", [problem]), row, hint && make("p", "wb-soft", hint)];
    });
    fill(
      element,
      make("h2", "", shown.recordings.map(facts).join("; ") || shown.name),
      ...questions,
      ...remarks("warning", shown.warnings),
      ...remarks("note", shown.notes),
      guesses.length > 0 && make("h3", "", "What the workbench guessed, and why"),
      ...guesses,
    );
  }
  remote.watch("shown", show, signal);
  return element;
}

/**
 * Build the Import button, with its progress and the report of what it imported.
 * @param {Tab<"LogImportState">} tab
 * @param {() => Omit<Details<"LogImportState", "import">, "replacing">} settings
 * @param {Emitter<"choice">} list Emits "choice" when a log is ticked, unticked or described.
 */
function importButton({ remote, ask, signal, session, label }, settings, list) {
  let replacing = false;
  /** The choices of the latest import, as JSON. */
  let sent = "";
  function send() {
    sent = JSON.stringify(settings());
    return ask("import", { ...settings(), replacing });
  }
  const start = button("Import", "Import", send, "wb-primary");
  const replace = tickBox("Replace any of the same name", false, (on) => (replacing = on));
  remote.on("logs", () => (replace.input.checked = replacing = false), signal);
  const status = taskStatus(remote, "importing", () => ask("cancel"), signal);
  const outcome = make("div", "wb-stack wb-tight wb-outcome", { role: "status" });
  const element = make("div", "wb-stack", replace, start, status, outcome);

  /** @param {boolean} isDone Whether labelling is the next thing to do. */
  function reportLines(isDone) {
    const [logs, shown, report] = [remote.get("logs"), remote.get("shown"), remote.get("report")];
    if (!report.first) return [];
    // Leave out what the preview or the list of logs already says.
    const isNews = (/** @type {string} */ text) => /only in case|video|browser/i.test(text);
    const warnings = report.warnings.filter((text) => logs.length < 2 || isNews(text));
    const notes = report.notes.filter(
      (text) => !/^Left out|no character|^Passed over/.test(text) && !shown.notes?.includes(text),
    );
    return [
      make("strong", "", importedText(report, "recording")),
      button(
        "Label it now",
        `Open ${report.first}`,
        () => label(report.first, report.attitudes),
        isDone ? "wb-primary" : "",
      ),
      ...remarks("warning", warnings),
      ...remarks("note", notes),
    ];
  }
  function show() {
    const [logs, shown] = [remote.get("logs"), remote.get("shown")];
    const needsEngine = !!shown.mapping && !shown.mapping.axes && !shown.problem;
    const { skip } = settings();
    const count = logs.length - skip.length;
    const text = logs.length > 1 ? `Import ${count} of ${logs.length}` : "Import";
    element.hidden = !logs.length;
    const needsAnswer =
      !skip.includes(shown.name ?? "") && shown.questions?.some((q) => q.answers.length);
    const waiting = needsEngine
      ? "Choose the engine first"
      : needsAnswer && "Answer the question first";
    start.textContent = waiting || text;
    start.disabled =
      !!waiting || !count || remote.get("importing").busy || session.overview.readOnly;
    const isDone = !!remote.get("report").first && sent === JSON.stringify(settings());
    start.classList.toggle("wb-primary", !isDone);
    rebuild(outcome, () => fill(outcome, ...reportLines(isDone)));
  }
  remote.watch("logs shown importing survey report", show, signal);
  list.on("choice", show, signal);
  return element;
}
