// The Import page's first tab: dropped logs, a preview of one, and its mapping.

import { button, download, fill, make, onResize } from "../../controls/dom.js";
import { dropZone } from "../../controls/drop-zone.js";
import { rebuild, tickBox } from "../../controls/fields.js";
import { importedText, remarks } from "../../controls/findings.js";
import { clockText } from "../../controls/formatting.js";
import { taskStatus } from "../../controls/task-status.js";
import { lookUp } from "../../kernel/widget-models.js";
import { playbackOf } from "../../playback/playback.js";
import { scrubber, transport } from "../../playback/transport.js";
import { makeFrame } from "../../views/frame.js";
import { replay } from "../../views/replay.js";
import { logList } from "./log-list.js";
import { mappingForm } from "./mapping-form.js";

/** @import { Clock } from "../../playback/clock.js" */
/** @import { Dropped } from "../../controls/drop-zone.js" */
/** @import { Tab } from "./page.js" */
/** @typedef {Record<string, any>} Mapping With the keys of a mapping's TOML file. */

/**
 * @param {Tab} tab
 * @param {any} model A view's model that has a `_viewport`.
 */
export async function logImport(tab, model) {
  const { element, remote, ask, signal, failed } = tab;
  /** @type {Mapping} What the person has settled. The rest is guessed for each log. */
  let given = {};
  let loaded = false;

  /** @param {string} [log] */
  const show = (log = remote.get("shown").name) => log && ask("show", { log, mapping: given });
  /** @param {Mapping | null} changes Null forgets them all. */
  function change(changes) {
    const entries = Object.entries(changes ? { ...given, ...changes } : {});
    given = Object.fromEntries(entries.filter(([, value]) => value !== null));
    show();
  }

  // Videos and builds lie beside logs, and would take minutes to send.
  /** @type {(path: string) => boolean} */
  const isWanted = (path) =>
    remote.get("endings").includes(path.toLowerCase().match(/\.\w+$/)?.[0]);

  /** @param {Dropped[]} files */
  async function sift(files) {
    const logs = files.filter(({ path }) => isWanted(path) || files.length === 1);
    const toml = files.find(({ path }) => /\.toml$/i.test(path));
    if (toml) {
      const name = toml.file.name;
      given = await remote.link.ask(
        "load mapping",
        { name },
        await toml.file.slice(0, 1e6).arrayBuffer(),
      );
      loaded = true;
      if (files.length === 1)
        return (show(), tab.session.emit("notice", `Using ${name}.`, false), []);
    } else if (!loaded) given = {};
    if (!logs.length) failed("There are no logs among those files.");
    return logs;
  }

  const arrived = () => ask("arrived", { mapping: given });
  const list = logList(tab, show);
  const left = make(
    "div",
    "wb-picker wb-stack wb-logs",
    {},
    dropZone(element, remote.link, { sift, arrived, failed }),
    list.element,
    importButton(tab, () => ({ mapping: given, details: list.details(), skip: list.skipped() })),
  );
  const save = async () => {
    const bytes = await ask("save mapping");
    if (bytes) download("mapping.toml", bytes);
  };
  const reset = () => ((loaded = false), change(null));
  const form = mappingForm(tab, () => given, change, { save, reset });
  const middle = make("div", "wb-preview wb-column");
  element.append(left, middle, form);

  const playback = playbackOf(await lookUp(model, remote.get("playback")));
  const frame = makeFrame({ el: middle, signal }, playback, null, "wb-replay-alone wb-grow");
  const controls = make("div", "wb-row wb-toolbar", {}, transport(frame), scrubber(frame));
  const reading = taskStatus(remote, "reading", () => ask("stop reading"), signal);
  middle.append(findings(tab));
  const view = await replay(frame, model, null, { views: false });
  view.append(emptyState(tab), reading);
  frame.root.append(view, controls);
  keepMoment(tab, playback.clock);
  onResize(element, () => element.clientWidth || playback.clock.pause(), signal);
}

/**
 * A log opens where its head is first tracked, and a change to its mapping keeps the moment.
 * @param {Tab} tab
 * @param {Clock} clock
 */
function keepMoment({ remote, signal }, clock) {
  let [name, time] = ["", 0];
  remote.on("reading", () => remote.get("reading").busy && (time = clock.time || time), signal);
  remote.on(
    "shown",
    () => {
      const shown = remote.get("shown");
      if (shown.name !== name || time > clock.duration) time = 0;
      name = shown.name;
      clock.seek(time || (shown.plan?.start ?? 0));
    },
    signal,
  );
}

/** @param {Tab} tab */
function emptyState({ remote, signal }) {
  const element = make(
    "div",
    "wb-empty wb-stack",
    {},
    make("h2", "", {}, "Drop your game's logs here"),
    make(
      "p",
      "wb-soft",
      {},
      "Files, a folder or a zip. CSV and other text, Excel, JSON, Parquet, Kinect or BVH.",
    ),
    make(
      "p",
      "wb-soft",
      {},
      "You will see how they read before anything is imported. A saved mapping can be dropped too.",
    ),
  );
  remote.watch("logs", () => (element.hidden = remote.get("logs").length > 0), signal);
  return element;
}

/** @param {Tab} tab */
function findings({ remote, signal }) {
  const element = make("section", "wb-findings wb-stack wb-tight", {
    "aria-label": "How it reads",
  });
  remote.watch(
    "shown",
    () => {
      const shown = remote.get("shown");
      element.hidden = !shown.name;
      if (!shown.name || shown.problem)
        return fill(element, ...remarks("problem", [shown.problem]));
      /** @type {(recording: any) => string} */
      const facts = ({ name, duration, rate }) =>
        `${name}: ${clockText(duration)} at ${+rate.toPrecision(3)} Hz`;
      /** @type {(guess: any) => HTMLElement} */
      const guessed = ({ what, evidence }) =>
        make("p", "wb-guess", {}, `${what} `, make("span", "wb-soft", {}, `(${evidence})`));
      fill(
        element,
        make("h2", "", {}, shown.recordings.map(facts).join("; ") || shown.name),
        ...remarks(
          "question",
          shown.questions.map((/** @type {any} */ { text }) => text),
        ),
        ...remarks("warning", shown.warnings),
        ...remarks("note", shown.notes),
        shown.guesses.length > 0 && make("h3", "", {}, "Guessed"),
        ...shown.guesses.map(guessed),
      );
    },
    signal,
  );
  return element;
}

/**
 * @param {Tab} tab
 * @param {() => {skip: string[]}} settings
 */
function importButton({ remote, ask, signal, session, label }, settings) {
  let replacing = false;
  const start = button(
    "Import",
    "Import",
    () => ask("import", { ...settings(), replacing }),
    "wb-primary",
  );
  const replace = tickBox("Replace any of the same name", false, (on) => (replacing = on));
  remote.on(
    "logs",
    () => Object.assign(replace.children[0], { checked: (replacing = false) }),
    signal,
  );
  const status = taskStatus(remote, "importing", () => ask("cancel"), signal);
  const outcome = make("div", "wb-stack wb-tight wb-outcome", { role: "status" });
  const element = make("div", "wb-stack", {}, replace, start, status, outcome);
  remote.watch(
    "logs shown importing survey ticks report",
    () => {
      const [logs, shown, report] = ["logs", "shown", "report"].map((trait) => remote.get(trait));
      const open = !!shown.mapping && !shown.mapping.axes && !shown.problem;
      const count = logs.length - settings().skip.length;
      element.hidden = !logs.length;
      start.textContent = open
        ? "Choose the engine first"
        : logs.length > 1
          ? `Import ${count} of ${logs.length}`
          : "Import";
      start.disabled = open || !count || remote.get("importing").busy || session.overview.readOnly;
      rebuild(outcome, () =>
        fill(
          outcome,
          ...(report.first
            ? [
                make("strong", "", {}, importedText(report, "recording")),
                button("Label it now", `Open ${report.first}`, () =>
                  label(report.first, report.attitudes),
                ),
                ...remarks(
                  "warning",
                  report.warnings.filter(
                    (/** @type {string} */ text) => logs.length < 2 || /only in case/.test(text),
                  ),
                ),
                ...remarks(
                  "note",
                  report.notes.filter(
                    (/** @type {string} */ n) =>
                      !/^Left out|no character|^Passed over/.test(n) && !shown.notes?.includes(n),
                  ),
                ),
              ]
            : []),
        ),
      );
    },
    signal,
  );
  return element;
}
