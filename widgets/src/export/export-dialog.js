// The dialog that exports a model for a game: as an engine's package, or as an ONNX file.
// It can also open the web example with the model.

import { axesFields } from "../controls/axes-fields.js";
import { openDialog } from "../controls/dialog.js";
import { button, download, fill, icon, make, setText } from "../controls/dom.js";
import { remarks } from "../controls/findings.js";
import { taskStatus } from "../controls/task-status.js";
import { readPreference, savePreference } from "../state/preferences.js";
import { examplePanel } from "./example-panel.js";

/** @import { ChosenAxes } from "../controls/axes-fields.js" */
/** @import { Remote } from "../kernel/remote.js" */
/** @import { Session } from "../state/session.js" */

/**
 * @typedef {object} ModelOnShow The model that a page would export.
 * @property {() => string | undefined} title It is undefined while there is no model.
 * @property {(changed: () => void, until: AbortSignal) => void} watch
 */
/** @typedef {ChosenAxes & {engine: string}} Target The axes apply only to an ONNX file. */
/** @typedef {{name: string, text: string, hint: string}} ExportedFile `text` and `hint` are its button's. */
/** @typedef {{ticket: string, title: string | undefined, files: ExportedFile[]}} Order One press of Export. */

const ONNX = "onnx";
const MODEL_FILE = "detector.json";

/**
 * Create the button that opens the dialog. Blind mode disables it, as that hides the model.
 * @param {{root: HTMLElement, signal: AbortSignal}} page
 * @param {Session} session
 * @param {ModelOnShow} [model] The default is the model of the session's attitude.
 */
export function exportButton(page, session, model = modelOf(session)) {
  const open = () => openExportDialog(page, session, model);
  const element = button([icon("download"), "Export…"], "Put the model into a game", open);
  session.watch("blind", () => (element.disabled = !!session.blind), page.signal);
  return element;
}

/**
 * Open the dialog. The session emits "exported", with the model's title, after each export and
 * each try in the web example.
 * @param {{root: HTMLElement, signal: AbortSignal}} page
 * @param {Session} session
 * @param {ModelOnShow} [model] The default is the model of the session's attitude.
 */
export async function openExportDialog({ root, signal }, session, model = modelOf(session)) {
  session.labelling.stop();
  const [remote, closed] = [await session.exportState(), new AbortController()];
  const form = exportForm(remote, session, model, closed.signal);
  const dialog = openDialog(root, "Export to a game", form);
  dialog.addEventListener("close", () => closed.abort());
  session.watch("blind", () => session.blind && dialog.close(), closed.signal);
  signal.addEventListener("abort", () => closed.abort(), { signal: closed.signal });
  /** @type {HTMLElement} */ (form.querySelector("button:enabled, :checked")).focus();
}

/**
 * @param {Session} session
 * @returns {ModelOnShow}
 */
function modelOf(session) {
  return {
    title: () => session.model?.title,
    watch: (changed, until) => session.watch("model labels", changed, until),
  };
}

/**
 * Build the dialog's content. When an export is ready, its first file downloads at once.
 * @param {Remote<"ExportState">} remote
 * @param {Session} session
 * @param {ModelOnShow} model
 * @param {AbortSignal} signal It aborts when the dialog closes.
 */
function exportForm(remote, session, model, signal) {
  /** @type {Order | null} */
  let order = null;
  let isReady = false;
  const target = targetFields(remote.get("engines"), session.overview.path, () => begin(null));
  const [about, problem] = [make("p"), make("p", "wb-problem", { role: "alert" })];
  const start = button("Export", "", send, "wb-primary");
  const exampleChanged = () => (example.isBusy() ? begin(null) : show());
  const example = examplePanel(remote, session, model, exampleChanged, signal);
  const cancel = () => remote.link.tell("cancel");
  const status = make("div", "", taskStatus(remote, "exporting", cancel, signal));
  const [outdated, result] = [make("div"), make("div", "wb-exported wb-stack")];
  const isBusy = () => !!order && !isReady && remote.get("exporting").busy;

  /** @param {Order | null} next */
  function begin(next) {
    [order, isReady] = [next, false];
    setText(problem, "");
    show();
  }

  /** @param {Error} error */
  function failed(error) {
    setText(problem, error.message);
    show();
  }

  function send() {
    const [title, chosen] = [model.title(), target.chosen()];
    const { engine, ...axes } = chosen;
    const ticket = String(Math.random());
    begin({ ticket, title, files: filesOf(chosen, session.labels.attitude, title) });
    const asked =
      engine === ONNX
        ? remote.link.ask("export onnx", { ticket, title: title ?? "", ...axes })
        : remote.link.ask("export package", { ticket, title: title ?? null, engine });
    return asked.catch(failed);
  }

  function finished() {
    const latest = remote.get("latest");
    if (!order || latest?.ticket !== order.ticket) return;
    const { files } = order;
    /** @param {number} file */
    const save = (file) =>
      remote.link.ask("fetch", { file }).then((data) => download(files[file].name, data), failed);
    fill(result, ...nextSteps(files, latest.steps, remote.get("caution"), save));
    isReady = true;
    show();
    save(0);
    if (order.title) session.emit("exported", order.title);
  }

  function show() {
    const [title, { engine }] = [model.title(), target.chosen()];
    const exported = isBusy() ? order?.title : title;
    setText(about, description(engine, session.labels.attitude, exported));
    target.element.disabled = isBusy();
    start.disabled = isBusy() || example.isBusy() || (engine === ONNX && !title);
    example.show(isBusy());
    const has = order?.title ? `the model “${order.title}”` : "no model";
    const isOutdated = isReady && title && title !== order?.title;
    const advice = isOutdated ? `These files have ${has}. Export again to get “${title}”.` : "";
    fill(outdated, ...remarks("warning", [advice]));
    [status.hidden, result.hidden] = [!order || isReady || !status.textContent, !isReady];
    [outdated.hidden, problem.hidden] = [!isOutdated, !problem.textContent];
  }

  model.watch(show, signal);
  remote.on("exporting", show, signal);
  remote.on("ready", finished, signal);
  // The example or another tab of the same notebook has exported, and only those files are kept.
  remote.on("latest", () => isReady && begin(null), signal);
  signal.addEventListener("abort", () => isBusy() && cancel());
  const parts = [example.element, target.element, about, start, status, problem, outdated, result];
  return make("div", "wb-export wb-stack", ...parts);
}

/**
 * Build the choice of engine, and of an ONNX file's axes. The browser remembers both.
 * @param {[string, string][]} engines The name and title of each engine that has a package.
 * @param {string} project The project's path.
 * @param {() => void} changed
 */
function targetFields(engines, project, changed) {
  const [key, choices] = [`export ${project}`, [...engines]];
  choices.push([ONNX, "Unreal or another engine (ONNX)"]);
  const first = readPreference(key, /** @type {Partial<Target>} */ ({ axes: "unreal" }));
  let [engine] = choices.find(([name]) => name === first.engine) ?? choices[0];
  const axes = axesFields(update, first, "Axes");
  const chosen = () => ({ engine, ...axes.chosen() });

  function update() {
    axes.element.hidden = engine !== ONNX;
    changed();
    savePreference(key, chosen());
  }

  const options = choices.map(([name, title]) => {
    const input = make("input", "", { type: "radio", name: "wb-engine", checked: name === engine });
    input.onchange = () => ((engine = name), update());
    return make("label", "wb-check", input, title);
  });
  axes.element.hidden = engine !== ONNX;
  const question = "Which engine is your game made in?";
  const group = make("div", "wb-engines", { role: "radiogroup", "aria-label": question });
  group.append(...options);
  const element = make("fieldset", "wb-stack", make("b", "", question), group, axes.element);
  return { element, chosen };
}

/**
 * Return the sentences that say what Export would make.
 * @param {string} engine
 * @param {string | null} attitude
 * @param {string | undefined} title The model's.
 */
function description(engine, attitude, title) {
  const none = `There is no model${attitude ? ` of ${attitude}` : ""} yet`;
  const model = `the ${attitude} model “${title}”`;
  if (engine === ONNX) {
    return title
      ? `You get ${model} as an ONNX file, for the game’s programmer.`
      : `${none}, so there is no ONNX file. Label a few examples, and press Train.`;
  }
  return title
    ? `You get one zip. It has ${model} and the code that runs the model. It also has any triggers (rules for when your game reacts) that you made on the Live page.`
    : `${none}. The package can still record your players, and send their movements to the Live page.`;
}

/**
 * Return the files of an export, in the order in which Python keeps them.
 * @param {Target} target
 * @param {string | null} attitude
 * @param {string | undefined} title The model's.
 * @returns {ExportedFile[]}
 */
function filesOf({ engine, axes }, attitude, title) {
  const words = [
    ...(title ? [attitude, title] : ["body-language"]),
    engine === ONNX ? axes : engine,
  ];
  const stem = words.join("-").replace(/[^\p{L}\p{N}-]+/gu, "_");
  /** @type {(ending: string, text: string) => ExportedFile} */
  const file = (ending, text) => ({ name: stem + ending, text, hint: `Download ${stem + ending}` });
  if (engine === ONNX) {
    return [file(".onnx", "Model"), file(".card.md", "Card"), file(".trace.json", "Test trace")];
  }
  const hint = "Download only the model. Use it to update a game that already has the package";
  const alone = { name: MODEL_FILE, text: `${MODEL_FILE} alone`, hint };
  return [file(".zip", "The zip again"), ...(title ? [alone] : [])];
}

/**
 * Build what follows a download: the cautions, the steps, and a button for each file.
 * @param {ExportedFile[]} files
 * @param {string[]} steps
 * @param {string} caution A warning on each line.
 * @param {(file: number) => unknown} save
 */
function nextSteps(files, steps, caution, save) {
  const [{ name }] = files;
  const isPackage = name.endsWith(".zip");
  const next = isPackage ? "Unzip it, and then:" : "Next:";
  const later = files.some((file) => file.name === MODEL_FILE)
    ? `After retraining, export again and replace only ${MODEL_FILE} in your game.`
    : `The package has no ${MODEL_FILE} yet. Export again once you have trained a model.`;
  const buttons = files.map(({ text, hint }, file) =>
    button([icon("download"), text], hint, () => save(file), "wb-grow"),
  );
  return [
    ...remarks("warning", caution.split("\n")),
    make("p", "", { role: "status" }, "Your download is ", make("b", "", name), `. ${next}`),
    make("ol", "", ...steps.map((step) => make("li", "", step))),
    make("div", "wb-row", ...buttons),
    isPackage && make("small", "wb-soft", later),
  ];
}
