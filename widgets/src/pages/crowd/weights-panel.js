// The sliders that set who counts as engaged, and how the character looks at them.

import { openDialog } from "../../controls/dialog.js";
import { button, dropdown, fill, make, setOptions, setText } from "../../controls/dom.js";
import { slider, textBox, tickBox } from "../../controls/fields.js";
import { openForm } from "../../controls/form-dialog.js";
import { countText, statisticText } from "../../controls/formatting.js";
import { recordTable } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";
import { choicesNotUsed } from "../../views/train-panel.js";
import { MODEL_PREFIX, oneAtATime } from "./crowd-state.js";

/** @import { Cell } from "../../controls/tables.js" */
/** @import { CrowdModel, GazeStyle, TableData } from "../../kernel/messages.js" */
/** @import { CrowdState, Weights } from "./crowd-state.js" */

const PURPOSE =
  "Set whom the character looks at in a group. Press Play, then set how much each cue, such as distance, adds to a person's score.";
/** @type {Record<string, string>} */
const CUE_HINTS = {
  distance: "The person stands near the character",
  velocity: "The person is neither approaching nor leaving",
  "body rotation": "The person's chest is turned to the character",
  "head horizontal": "The person's face is turned to the character",
  "head vertical": "The person looks neither down nor up",
  "field of view": "The person stands straight in front of the character",
  speaking: "The person is the speaker",
  mouth: "The person's mouth is moving",
  needed:
    "A person counts as engaged when their cues, each multiplied by its slider, add up to this number",
};
/** @type {[key: Exclude<keyof GazeStyle, "plain">, name: string, max: number, hint: string][]} */
const STYLE_SLIDERS = [
  [
    "margin",
    "margin",
    1,
    "How much higher another person must score before the character turns to look at them",
  ],
  ["dwell", "dwell, s", 6, "The shortest time that the character looks at one person, in seconds"],
  [
    "share",
    "share, s",
    20,
    "After this many seconds, the character looks at the next engaged person in the group. 0 turns this off",
  ],
  [
    "glance",
    "glance, s",
    2,
    "How many seconds the character looks at someone who has just arrived. 0 turns this off",
  ],
  [
    "interest",
    "idle below",
    1,
    "The character looks at nobody while every score is below this number",
  ],
];
/** @type {Record<string, string>} */
const SOURCES = { "": "Your own weights", published: "Published weights", equal: "Equal weights" };

/**
 * Build the panel in which the cues' weights are chosen, fitted and saved.
 * @param {HTMLElement} root
 * @param {CrowdState} crowdState
 * @param {AbortSignal} signal
 */
export function weightsPanel(root, crowdState, signal) {
  const { remote, session } = crowdState;
  const sliders = Object.keys(crowdState.weights).map((cue) => {
    const set = (/** @type {number} */ weight) =>
      crowdState.choose({
        weights: { ...crowdState.weights, [cue]: weight },
        source: "",
        model: null,
      });
    const range = cue === "needed" ? [0, 20] : [-5, 10];
    return { cue, ...slider(cue, range, 0.1, set, CUE_HINTS[cue]) };
  });
  const weights = make("div", "wb-sliders", ...sliders.map(({ element }) => element));
  const fitHint = "Set the sliders so that the scores match your labels as well as they can";
  const fit = button(
    "Fit from my labels",
    fitHint,
    () => crowdState.ask("fit"),
    "wb-primary wb-grow",
  );
  const save = button("Save…", "Save these weights as a model", () =>
    openSaveDialog(root, crowdState),
  );
  const fitted = make("div", "wb-stack wb-tight");

  const about = make("small");

  function show() {
    const absent = remote.get("cues").absent ?? [];
    const missing = absent.filter(
      (cue) => !crowdState.model && Math.abs(crowdState.weights[cue]) >= 0.5,
    );
    const lacking = missing.length
      ? ` This recording has no data for ${missing.join(" and ")}.`
      : "";
    const wanted = session.values.at(-1) ?? "engaged";
    setText(about, `${PURPOSE} A high score means “${wanted}”.${lacking}`);
    for (const { cue, show } of sliders) show(crowdState.weights[cue]);
    weights.classList.toggle("wb-unused", !!crowdState.model);
    fit.disabled = session.overview.readOnly || remote.get("fitting").busy;
    save.disabled = session.overview.readOnly || !!crowdState.model;
    fitted.hidden = crowdState.source !== MODEL_PREFIX + remote.get("fitted").title;
  }
  crowdState.watch("choice gaze", show, signal);
  remote.on("fitting", show, signal);
  function useFit() {
    const { title, weights, notes, table } = remote.get("fitted");
    if (!table) return;
    const details = () => openDialog(root, `The fit of ${title}`, fitTable(table));
    const lines = notes.map((note) => make("small", "", note));
    fill(fitted, ...lines, button("Coefficients and significance", "", details, "wb-small"));
    crowdState.choose({ weights, source: MODEL_PREFIX + title, model: null });
  }
  remote.on("fitted", useFit, signal);
  return make(
    "section",
    "wb-side-panel wb-weights wb-stack",
    { "aria-label": "Weights" },
    sourcePicker(crowdState, signal),
    about,
    weights,
    make("div", "wb-row", fit, save),
    choicesNotUsed(session, signal),
    taskStatus(remote, "fitting", () => crowdState.ask("cancel"), signal, session),
    fitted,
    ...stylePanel(crowdState, signal),
  );
}

/**
 * Build the list that chooses where the scores come from: a preset or a saved model.
 * @param {CrowdState} crowdState
 * @param {AbortSignal} signal
 */
function sourcePicker(crowdState, signal) {
  const { remote, session } = crowdState;
  /** @type {Map<string, CrowdModel>} */
  let models = new Map();
  let [loadedVersion, attitude] = ["", ""];
  const { published, equal, style: defaultStyle } = remote.get("presets");
  /** @type {Record<string, Weights>} */
  const presets = { published, equal };
  const picker = dropdown("Scores from", (source) => crowdState.choose(scoresFrom(source)));
  /** @param {string} source */
  function scoresFrom(source) {
    const model = models.get(source);
    const weights = model ? model.weights : presets[source];
    return { source, weights: weights ?? crowdState.weights, model: weights ? null : model?.title };
  }
  function show() {
    const sources = [...Object.keys(SOURCES).slice(crowdState.source ? 1 : 0), ...models.keys()];
    // A model that has just been made is listed a moment later.
    if (!sources.includes(crowdState.source)) return;
    /** @param {string} source */
    const text = (source) =>
      SOURCES[source] ?? `${models.get(source)?.title} (${models.get(source)?.recipe})`;
    setOptions(picker, sources, crowdState.source, text);
  }
  /** Load the attitude's models, and the choice that any browser tab has saved for it. */
  const read = oneAtATime(async () => {
    const { changes, labels } = session;
    if (
      loadedVersion === (loadedVersion = `${changes.models} ${changes.choices} ${labels.attitude}`)
    )
      return;
    const isNewAttitude = attitude !== (attitude = labels.attitude);

    const rows = (await crowdState.ask("models")) ?? [];
    const wasListed = models.has(crowdState.source);
    models = new Map(rows.map((row) => [MODEL_PREFIX + row.title, row]));
    const latest = rows.find(({ weights }) => weights);
    const saved = await crowdState.loadChoice();
    if (saved) {
      const first = isNewAttitude
        ? latest
          ? MODEL_PREFIX + latest.title
          : "published"
        : crowdState.source;
      const { style, weights = crowdState.weights, source = first } = saved;
      const isOwn = !models.has(source) && !presets[source];
      const scores = isOwn ? { source: "", weights, model: null } : scoresFrom(source);
      crowdState.show({ ...scores, style: { ...defaultStyle, ...style } });
    } else if (wasListed && !models.has(crowdState.source))
      crowdState.choose({ source: "", model: null });
    show();
  });
  crowdState.watch("choice", show, signal);
  session.watch("changes labels", read, signal);
  return picker;
}

/**
 * Build the controls for how the character looks at people, and a summary of the result.
 * @param {CrowdState} crowdState
 * @param {AbortSignal} signal
 */
function stylePanel(crowdState, signal) {
  /** @type {(key: keyof GazeStyle, value: number | boolean) => void} */
  const set = (key, value) => crowdState.choose({ style: { ...crowdState.style, [key]: value } });
  const sliders = STYLE_SLIDERS.map(([key, name, max, hint]) => ({
    key,
    ...slider(name, [0, max], max > 1 ? 0.1 : 0.01, (value) => set(key, value), hint),
  }));
  const group = make("div", "wb-sliders", ...sliders.map(({ element }) => element));
  const tally = make("small", "wb-tally");
  const plain = tickBox("Plain rule: always look at the top score", false, (on) =>
    set("plain", on),
  );
  const resetStyle = () => crowdState.choose({ style: crowdState.remote.get("presets").style });
  const reset = button(
    "Reset",
    "Go back to the default settings for how the character looks at people",
    resetStyle,
    "wb-small",
  );
  const summary = make("summary");
  function show() {
    for (const { key, show } of sliders) show(crowdState.style[key]);
    group.classList.toggle("wb-unused", crowdState.style.plain);
    plain.input.checked = crowdState.style.plain;
    const defaults = crowdState.remote.get("presets").style;
    const changed = STYLE_SLIDERS.some(([key]) => defaults[key] !== crowdState.style[key]);
    reset.hidden = !changed && defaults.plain === crowdState.style.plain;
    setText(summary, `How the character looks at people${reset.hidden ? "" : " (changed)"}`);
    const { tally: rows, problem = "", labels = [] } = crowdState.recordingGaze ?? {};
    tally.classList.toggle("wb-problem", !!problem);
    if (!rows) return setText(tally, problem);
    const value = crowdState.session.values.at(-1);
    const [chosenStyle, plainRule] = rows.map(([count, seconds]) => {
      const time = ` and look at people labelled “${value}” for ${Math.round(seconds)} s`;
      return `move its gaze ${countText(count, "time")}${labels.flat().length ? time : ""}`;
    });
    const other = ` If it always looked at the person with the top score, it would ${plainRule}.`;
    const own = `In this recording, the character will ${chosenStyle}.`;
    setText(tally, crowdState.style.plain ? own : own + other);
  }
  crowdState.watch("choice gaze", show, signal);
  return [tally, make("details", "", summary, group, plain, reset)];
}

/**
 * Build the table of a fit's coefficients and their significance.
 * @param {TableData} table
 */
function fitTable(table) {
  /** @type {(cell: Cell, column: string) => string} */
  const text = (cell, column) => (column === "cue" ? cell : statisticText(cell, column));
  const key =
    "Each weight shows how strongly that cue predicts your labels. If p is under 0.05, the weight is unlikely to come from chance alone. The sliders show these weights multiplied by one number, which is chosen to fit your labels best.";
  return make("div", "wb-stack wb-fit", recordTable(table, text), make("small", "", key));
}

/**
 * Open the dialog that saves the current weights as a model.
 * @param {HTMLElement} root
 * @param {CrowdState} crowdState
 */
function openSaveDialog(root, crowdState) {
  const name = textBox("Name", "", () => {}, "Name");
  name.autofocus = true;
  const about =
    "You can then compare and export this model like any other. The settings under “How the character looks at people” are not part of the model. Those settings are saved automatically.";
  async function save() {
    const details = { name: name.value, weights: crowdState.weights };
    crowdState.choose({
      source: MODEL_PREFIX + (await crowdState.remote.link.ask("save", details)),
    });
  }
  const content = [make("p", "wb-soft", about), name];
  openForm(root, "Save these weights as a model", "Save", save, ...content);
}
