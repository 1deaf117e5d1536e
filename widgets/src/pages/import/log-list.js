import { button, fill, make } from "../../controls/dom.js";
import { textBox } from "../../controls/fields.js";
import { onPage } from "../../controls/findings.js";

/** @import { Tab } from "./page.js" */
/** @typedef {{name?: string, participant?: string, stage?: string}} Details */

/**
 * `P01_S2` is participant P01 at stage S2.
 * @param {string} name
 * @returns {Details}
 */
export function detailsFromName(name) {
  const [participant, stage = ""] = name.split(/[_\s-]+/).filter(Boolean);
  return { participant, stage };
}

/**
 * The dropped logs, each with what it is to be called and who is in it.
 * @param {Tab} tab
 * @param {(log: string) => void} show
 */
export function logList({ remote, session, signal }, show) {
  const rows = make("div", "wb-log-rows wb-stack");
  /** @type {Map<string, Details>} */
  const details = new Map();
  /** @type {Map<string, boolean>} Ticks that the person has changed. */
  const ticks = new Map();
  /** @param {string} name */
  const isTaken = (name) => ticks.get(name) ?? remote.get("survey")[name]?.[0] !== "other";

  /** @param {{name: string, files: number, index: Details}} log */
  function row({ name, files, index }) {
    const its = details.get(name) ?? {};
    details.set(name, its);
    /** @type {(key: keyof Details, placeholder: string) => HTMLElement} */
    const box = (key, placeholder) =>
      textBox(
        `${placeholder} of ${name}`,
        its[key] ?? "",
        (value) => (its[key] = value),
        index[key] ?? placeholder,
      );
    const title = textBox(
      `Name of ${name}`,
      its.name ?? name,
      (value) => ((its.name = value), mark()),
      name,
    );
    const tick = make("input", "", { type: "checkbox", "aria-label": `Import ${name}` });
    tick.hidden = remote.get("logs").length < 2;
    tick.onchange = () => (ticks.set(name, tick.checked), remote.emit("ticks"));
    const element = make(
      "div",
      "wb-log",
      { "data-log": name, title: files > 1 ? `${files} files, one for each tracker` : "" },
      make("div", "wb-row", {}, tick, title),
      box("participant", "Participant"),
      box("stage", "Stage"),
      make("small", "wb-remark"),
    );
    const look = () => remote.get("shown").name === name || show(name);
    element.addEventListener("focusin", look);
    return element;
  }

  function build() {
    fill(rows, ...remote.get("logs").map(row));
    top.hidden = !rows.children.length;
    mark();
  }

  function mark() {
    for (const element of /** @type {Iterable<HTMLElement>} */ (rows.children)) {
      const { name, recordings } = remote.get("shown");
      const current = element.dataset.log === name;
      element.setAttribute("aria-current", String(current));
      const log = element.dataset.log ?? "";
      const wanted = details.get(log)?.name || log;
      const clash =
        !remote.get("report").first && session.overview.recordings.some((r) => r.name === wanted);
      const [kind, text] = remote.get("survey")[log] ?? [];
      const remark = /** @type {HTMLElement} */ (element.lastElementChild);
      const said = onPage(text || (clash ? "The project has one of this name." : ""));
      Object.assign(remark, {
        textContent: said.replace(`${log} has`, "Has"),
        title: said,
        hidden: !said,
      });
      remark.dataset.kind = kind || "note";
      Object.assign(element.querySelector("input") ?? {}, { checked: isTaken(log) });
      const found = current && recordings?.[0]?.metadata.participant;
      if (found) element.children[1].setAttribute("placeholder", found);
    }
  }

  function fillFromNames() {
    for (const [name, its] of details) Object.assign(its, detailsFromName(its.name || name));
    build();
  }

  const why = "Take each participant and stage from the first two parts of its name";
  const fromNames = button("Fill from names", why, fillFromNames, "wb-small");
  const top = make("div", "wb-row", {}, make("h3", "wb-grow", {}, "Found"), fromNames);
  remote.watch("logs", () => (details.clear(), ticks.clear(), build()), signal);
  remote.on("shown survey report", mark, signal);
  /** @param {Details} its */
  const filled = (its) => Object.fromEntries(Object.entries(its).filter(([, value]) => value));
  return {
    element: make("div", "wb-stack wb-found", {}, top, rows),
    skipped: () => [...details.keys()].filter((name) => !isTaken(name)),
    details: () =>
      Object.fromEntries(
        [...details]
          .filter(([name, its]) => isTaken(name) && Object.keys(filled(its)).length)
          .map(([name, its]) => [name, filled(its)]),
      ),
  };
}
