// The list of dropped logs on the Import page.

import { button, fill, make } from "../../controls/dom.js";
import { textBox } from "../../controls/fields.js";
import { withControlNames } from "../../controls/findings.js";
import { arrowKeysForRows } from "../../controls/focus.js";
import { Emitter } from "../../kernel/emitter.js";

/** @import { DroppedLog } from "../../kernel/messages.js" */
/** @import { Tab } from "./page.js" */
/** @typedef {{name?: string, participant?: string, stage?: string}} LogDetails */

const STAGE_HINT =
  "Optional. The part of your study or game that this log is from, such as “tutorial”";

/**
 * Return the participant and stage in a name: `P01_S2` is participant P01 at stage S2.
 * @param {string} name
 * @returns {LogDetails}
 */
export function detailsFromName(name) {
  const [participant, stage = ""] = name.split(/[_\s-]+/).filter(Boolean);
  return { participant, stage };
}

/**
 * Build the list, in which each log can be renamed, left out, or given a participant and a stage.
 * @param {Tab<"LogImportState">} tab
 * @param {(log: string) => void} show Opens a log in the preview.
 */
export function logList({ remote, session, signal }, show) {
  const rows = make("div", "wb-log-rows wb-stack");
  arrowKeysForRows(rows, ".wb-log");
  /** @type {Map<string, LogDetails>} */
  const details = new Map();
  /** @type {Map<string, boolean>} The checkboxes that the user has changed. */
  const ticks = new Map();
  /** @type {Emitter<"choice">} */
  const events = new Emitter();
  /** @param {string} name */
  const isTicked = (name) => ticks.get(name) ?? remote.get("survey")[name]?.[0] !== "other";

  /** @param {DroppedLog} log */
  function row({ name, files, index }) {
    const logDetails = details.get(name) ?? {};
    details.set(name, logDetails);
    /** @type {(key: keyof LogDetails, label: string) => HTMLElement} */
    const box = (key, label) =>
      textBox(
        `${label} of ${name}`,
        logDetails[key] ?? "",
        (text) => ((logDetails[key] = text), events.emit("choice")),
        index[key] ?? label,
      );
    /** @param {string} text */
    const rename = (text) => ((logDetails.name = text), updateRows(), events.emit("choice"));
    const title = textBox(`Name of ${name}`, logDetails.name ?? name, rename, name);
    title.title = name;
    const tick = make("input", "", { type: "checkbox", "aria-label": `Import ${name}` });
    tick.hidden = remote.get("logs").length < 2;
    tick.onchange = () => (ticks.set(name, tick.checked), events.emit("choice"));
    const element = make(
      "div",
      "wb-log",
      { "data-log": name, title: files > 1 ? `${files} files, one for each tracker` : "" },
      make("div", "wb-row", tick, title),
      box("participant", "Participant"),
      Object.assign(box("stage", "Stage"), { title: STAGE_HINT }),
      make("small", "wb-remark"),
    );
    const preview = () => remote.get("shown").name === name || show(name);
    element.addEventListener("focusin", preview);
    return element;
  }

  function build() {
    fill(rows, ...remote.get("logs").map(row));
    top.hidden = !rows.children.length;
    updateRows();
  }

  /** Update each row's highlight, checkbox and remark, without taking the focus from it. */
  function updateRows() {
    for (const element of /** @type {Iterable<HTMLElement>} */ (rows.children)) {
      const { name, recordings } = remote.get("shown");
      const current = element.dataset.log === name;
      element.setAttribute("aria-current", String(current));
      const log = element.dataset.log ?? "";
      const wanted = details.get(log)?.name || log;
      const clash = !remote.get("report").first && session.listed(wanted);
      const [kind, text] = remote.get("survey")[log] ?? [];
      const remark = /** @type {HTMLElement} */ (element.lastElementChild);
      const message = withControlNames(
        text || (clash ? "The project already has a recording with this name." : ""),
      );
      const textContent = message.replace(`${log} has`, "Has");
      Object.assign(remark, { textContent, title: message, hidden: !message });
      remark.dataset.kind = kind || "note";
      Object.assign(element.querySelector("input") ?? {}, { checked: isTicked(log) });
      const found = current && recordings?.[0]?.metadata.participant;
      if (found) element.children[1].setAttribute("placeholder", found);
    }
  }

  function fillFromNames() {
    for (const [name, logDetails] of details)
      Object.assign(logDetails, detailsFromName(logDetails.name || name));
    build();
  }

  const hint =
    "Take the participant and the stage from each log's name. For example, P01_S2 is participant P01 in stage S2";
  const fromNames = button("Fill from names", hint, fillFromNames, "wb-small");
  const top = make("div", "wb-row", make("h3", "wb-grow", "Found"), fromNames);
  remote.watch("logs", () => (details.clear(), ticks.clear(), build()), signal);
  remote.on("shown survey report", updateRows, signal);
  /** @param {LogDetails} logDetails */
  const filled = (logDetails) =>
    Object.fromEntries(Object.entries(logDetails).filter(([, value]) => value));
  return {
    element: make("div", "wb-stack wb-found", top, rows),
    events,
    skipped: () => [...details.keys()].filter((name) => !isTicked(name)),
    details: () =>
      Object.fromEntries(
        [...details]
          .filter(([name, logDetails]) => isTicked(name) && Object.keys(filled(logDetails)).length)
          .map(([name, logDetails]) => [name, filled(logDetails)]),
      ),
  };
}
