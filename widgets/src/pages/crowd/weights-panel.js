// The sliders that set whom she takes for engaged, and how she looks at them.

import { openDialog } from "../../controls/dialog.js";
import { button, dropdown, fill, make, offer, say } from "../../controls/dom.js";
import { slider, tickBox } from "../../controls/fields.js";
import { figure } from "../../controls/formatting.js";
import { recordTable } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";
import { choicesNotUsed } from "../../views/train-panel.js";
import { MODEL, oneAtATime } from "./crowd-state.js";

/** @import { CrowdState, Weights } from "./crowd-state.js" */

/** @type {Record<string, string>} */
const MEANINGS = {
  distance: "Standing near her",
  velocity: "Neither coming nor going",
  "body rotation": "The chest turned to her",
  "head horizontal": "The face turned to her",
  "head vertical": "Looking neither down nor up",
  "field of view": "Standing straight in front of her",
  speaking: "Being the speaker",
  mouth: "The mouth moving",
  needed: "The sum of the weighed cues from which someone counts as engaged",
};
/** @type {[key: string, name: string, most: number, meaning: string][]} */
const STYLE = [
  ["margin", "margin", 1, "By how much another's score must lead before she switches"],
  ["dwell", "dwell, s", 6, "How long she stays with someone"],
  ["share", "share, s", 20, "When she moves on within an engaged group. 0 is never"],
  ["glance", "glance, s", 2, "How long she looks at a newcomer. 0 is never"],
  ["interest", "idle below", 1, "She idles while nobody scores this"],
];
/** @type {Record<string, string>} */
const SOURCES = { "": "Your own weights", published: "Published weights", equal: "Equal weights" };

/**
 * @param {HTMLElement} root
 * @param {CrowdState} crowding
 * @param {AbortSignal} signal
 */
export function weightsPanel(root, crowding, signal) {
  const { remote, session } = crowding;
  const sliders = Object.keys(crowding.weights).map((cue) => {
    const set = (/** @type {number} */ weight) =>
      crowding.choose({ weights: { ...crowding.weights, [cue]: weight }, source: "", model: null });
    const range = cue === "needed" ? [0, 20] : [-5, 10];
    return { cue, ...slider(cue, range, 0.1, set, MEANINGS[cue]) };
  });
  const weights = make("div", "wb-sliders", {}, ...sliders.map(({ element }) => element));
  const fit = button(
    "Fit from my labels",
    "Fit the weights as the paper does",
    () => crowding.ask("fit"),
    "wb-primary wb-grow",
  );
  const save = button("Save…", "Save these weights as a model", () => saveAs(root, crowding));
  const fitted = make("div", "wb-stack wb-tight");

  const about = make("small", "");

  function show() {
    /** @type {string[]} */
    const absent = remote.get("cues").absent ?? [];
    const lost = absent.filter((cue) => !crowding.model && Math.abs(crowding.weights[cue]) >= 0.5);
    const lacking = lost.length ? ` This recording lacks ${lost.join(" and ")}.` : "";
    say(about, `She looks for “${session.values.at(-1) ?? "high"}”.${lacking}`);
    for (const { cue, show } of sliders) show(crowding.weights[cue]);
    weights.classList.toggle("wb-unused", !!crowding.model);
    fit.disabled = session.overview.readOnly || remote.get("fitting").busy;
    save.disabled = session.overview.readOnly || !!crowding.model;
    fitted.hidden = crowding.source !== MODEL + remote.get("fitted").title;
  }
  crowding.watch("choice watched", show, signal);
  remote.on("fitting", show, signal);
  remote.on(
    "fitted",
    () => {
      const { title, weights, notes, table } = remote.get("fitted");
      const details = () => openDialog(root, `The fit of ${title}`, fitTable(table));
      fill(
        fitted,
        ...notes.map((/** @type {string} */ note) => make("small", "", {}, note)),
        button("Coefficients and significance", "", details, "wb-small"),
      );
      crowding.choose({ weights, source: MODEL + title, model: null });
    },
    signal,
  );
  return make(
    "section",
    "wb-live-panel wb-weights wb-stack",
    { "aria-label": "Weights" },
    sourcePicker(crowding, signal),
    about,
    weights,
    make("div", "wb-row", {}, fit, save),
    choicesNotUsed(session, signal),
    taskStatus(remote, "fitting", () => crowding.ask("cancel"), signal, session),
    fitted,
    ...stylePanel(crowding, signal),
  );
}

/**
 * @param {CrowdState} crowding
 * @param {AbortSignal} signal
 */
function sourcePicker(crowding, signal) {
  const { remote, session } = crowding;
  /** @type {Map<string, {title: string, recipe: string, weights: Weights | null}>} */
  let models = new Map();
  let [known, attitude] = ["", ""];
  const picker = dropdown("Scores from", (source) => crowding.choose(scoresFrom(source)));
  /** @param {string} source */
  function scoresFrom(source) {
    const model = models.get(source);
    const weights = model ? model.weights : remote.get("presets")[source];
    return { source, weights: weights ?? crowding.weights, model: weights ? null : model?.title };
  }
  function show() {
    const sources = [...Object.keys(SOURCES).slice(crowding.source ? 1 : 0), ...models.keys()];
    // A model that has just been made is listed a moment later.
    if (!sources.includes(crowding.source)) return;
    const text = (/** @type {string} */ source) =>
      SOURCES[source] ?? `${models.get(source)?.title} (${models.get(source)?.recipe})`;
    offer(picker, sources, crowding.source, text);
  }
  /** Follows the attitude's models, and what any tab has chosen for it. */
  const read = oneAtATime(async () => {
    const { changes, labels } = session;
    if (known === (known = `${changes.models} ${changes.choices} ${labels.attitude}`)) return;
    const fresh = attitude !== (attitude = labels.attitude);
    /** @type {any[]} */
    const rows = (await crowding.ask("models")) ?? [];
    const wasListed = models.has(crowding.source);
    models = new Map(rows.map((row) => [MODEL + row.title, row]));
    const latest = rows.find(({ weights }) => weights);
    const saved = await crowding.recall();
    if (saved) {
      const first = fresh ? (latest ? MODEL + latest.title : "published") : crowding.source;
      const { style, weights = crowding.weights, source = first } = saved;
      const isOwn = !models.has(source) && !remote.get("presets")[source];
      const scores = isOwn ? { source: "", weights, model: null } : scoresFrom(source);
      crowding.show({ ...scores, style: { ...remote.get("presets").style, ...style } });
    } else if (wasListed && !models.has(crowding.source))
      crowding.choose({ source: "", model: null });
    show();
  });
  crowding.watch("choice", show, signal);
  session.watch("changes labels", read, signal);
  return picker;
}

/**
 * @param {CrowdState} crowding
 * @param {AbortSignal} signal
 */
function stylePanel(crowding, signal) {
  /** @type {(key: string, value: unknown) => void} */
  const set = (key, value) => crowding.choose({ style: { ...crowding.style, [key]: value } });
  const sliders = STYLE.map(([key, name, most, meaning]) => ({
    key,
    ...slider(name, [0, most], most > 1 ? 0.1 : 0.01, (value) => set(key, value), meaning),
  }));
  const group = make("div", "wb-sliders", {}, ...sliders.map(({ element }) => element));
  const tally = make("p", "wb-soft wb-tally");
  const plain = tickBox("Plain rule: always the top score", false, (on) => set("plain", on));
  const usually = () => crowding.choose({ style: crowding.remote.get("presets").style });
  const reset = button("Reset", "Go back to the usual way of looking", usually, "wb-small");
  const summary = make("summary", "");
  function show() {
    for (const { key, show } of sliders) show(crowding.style[key]);
    group.classList.toggle("wb-unused", crowding.style.plain);
    Object.assign(plain.children[0], { checked: crowding.style.plain });
    const usual = crowding.remote.get("presets").style;
    reset.hidden = Object.keys(usual).every((key) => usual[key] === crowding.style[key]);
    say(summary, `How she looks${reset.hidden ? "" : " (changed)"}`);
    const { tally: rows, problem = "", labels = [] } = crowding.watched ?? {};
    tally.classList.toggle("wb-problem", !!problem);
    if (!rows) return say(tally, problem);
    const value = crowding.session.values.at(-1);
    const [ours, byRule] = rows.map(([count, seconds]) => [count, `${Math.round(seconds)} s`]);
    /** @param {number} n */
    const other = (n) => (crowding.style.plain ? "" : ` (plain rule: ${byRule[n]})`);
    const time = `, and spends ${ours[1]} on people labelled ${value}${other(1)}`;
    say(tally, `Here she switches ${ours[0]} times${other(0)}${labels.flat().length ? time : ""}.`);
  }
  crowding.watch("choice watched", show, signal);
  return [tally, make("details", "", {}, summary, group, plain, reset)];
}

/** @param {import("../compare/compare-state.js").Records} table */
function fitTable(table) {
  /** @type {(cell: any, column: string) => string} */
  const text = (cell, column) =>
    column === "cue"
      ? cell
      : column === "p" && cell !== null && cell < 0.001
        ? "< 0.001"
        : figure(cell, 3);
  const key =
    "A p under 0.05 is usually called significant. The sliders keep these proportions, on the scale that fits your labels best.";
  return make("div", "wb-stack wb-fit", {}, recordTable(table, text), make("small", "", {}, key));
}

/**
 * @param {HTMLElement} root
 * @param {CrowdState} crowding
 */
function saveAs(root, crowding) {
  const name = make("input", "wb-input", {
    type: "text",
    "aria-label": "Name",
    placeholder: "Name",
    autofocus: true,
  });
  const problem = make("p", "wb-problem", { role: "alert" });
  const about =
    "It can then be compared, exported and served like any other model. “How she looks” is not part of a model, and is saved as you change it.";
  const done = make("button", "wb-button wb-primary", {}, "Save");
  const form = make(
    "form",
    "wb-form wb-stack",
    {},
    make("p", "wb-soft", {}, about),
    name,
    problem,
    done,
  );
  const dialog = openDialog(root, "Save these weights as a model", form);
  form.onsubmit = (event) => {
    event.preventDefault();
    crowding.remote.link.ask("save", { name: name.value, weights: crowding.weights }).then(
      (title) => (dialog.close(), crowding.choose({ source: MODEL + title })),
      ({ message }) => say(problem, message),
    );
  };
}
