// The panel that sets the audience's attitude: who it applies to, presets, sliders and a plan.

import { button, dropdown, fill, icon, make, setOptions, setPressed } from "../../controls/dom.js";
import { choice, numberBox, rebuild, slider } from "../../controls/fields.js";

/** @import { AudienceState, Setting } from "./audience-state.js" */

/** @param {string} preset */
const presetLabel = (preset) => preset.replace("-", " ");
const [EVERYONE, SEVERAL] = ["Everyone", "The chosen members"];
const PURPOSE =
  "See how a virtual audience reacts to a talk. Press Play, then choose how its members feel.";
/** @type {Record<string, string>} What the sliders with names from psychology mean. */
const HINTS = {
  valence: "How pleasant the member's mood is",
  arousal: "How alert or excited the member is",
  dominance: "How much the member feels in control",
  openness: "How curious the member is about new ideas",
  conscientiousness: "How careful and disciplined the member is",
  extraversion: "How outgoing the member is",
  agreeableness: "How friendly and trusting the member is",
  neuroticism: "How easily the member becomes anxious",
};
/** @type {[seconds: number, preset: string][]} */
const EXAMPLE_PLAN = [
  [0, "positive"],
  [120, "positive"],
  [300, "bored"],
];

/**
 * Build a section that is folded away until its title is clicked.
 * @param {string} title
 * @param {...(Node | string)} content
 */
export function fold(title, ...content) {
  const body = make("div", "wb-stack wb-tight", ...content);
  return make("details", "wb-fold", make("summary", "", title), body);
}

/**
 * Build the panel that sets the attitude, mood and personality of the chosen members.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
export function settingsPanel(audienceState, signal) {
  const { groups, presets } = audienceState.facts;
  const who = dropdown("For", (name) => {
    if (name !== SEVERAL)
      audienceState.choose(name === EVERYONE ? [] : [parseInt(name.slice(7)) - 1]);
  });
  const names = Object.keys(presets);
  const buttons = names.map((name) =>
    button(presetLabel(name), "", () => audienceState.usePreset(name), "wb-small"),
  );
  const sliders = audienceState.attributes.map((name) => ({
    name,
    ...slider(name, [0, 10], 0.5, (value) => audienceState.set({ [name]: value }), HINTS[name]),
  }));
  /** @param {string} group */
  const slidersOf = (group) =>
    sliders.filter(({ name }) => groups[group].includes(name)).map(({ element }) => element);
  /** @param {HTMLElement[]} children */
  const grid = (children) => make("div", "wb-presets", ...children);

  function show() {
    const { chosen, setting, settings } = audienceState;
    const one = `Member ${[...chosen][0] + 1}`;
    const members = settings.map((_, n) => `Member ${n + 1}`);
    const all = [EVERYONE, ...(chosen.size > 1 ? [SEVERAL] : []), ...members];
    setOptions(who, all, chosen.size > 1 ? SEVERAL : chosen.size ? one : EVERYONE);
    for (const { name, show } of sliders) show(setting[name]);
    names.forEach((name, n) => {
      const preset = Object.entries(audienceState.attributesOfPreset(name));
      const matches = preset.every(([key, value]) => setting[key] === value);
      setPressed(buttons[n], matches);
    });
  }
  audienceState.on("change", show, signal);
  return make(
    "section",
    "wb-side-panel wb-stack wb-audience-settings",
    { "aria-label": "Attitude" },
    make("p", "wb-soft", PURPOSE),
    make("label", "wb-row", "For", who),
    grid(buttons.slice(0, 6)),
    make("div", "", ...slidersOf("attitude")),
    fold("Mood and energy", grid(buttons.slice(8)), ...slidersOf("mood")),
    fold("Personality", grid(buttons.slice(6, 8)), ...slidersOf("personality")),
    fold("Over time", ...planEditor(audienceState, signal)),
    fold("How they differ", ...variationSliders(audienceState, signal)),
  );
}

/**
 * Build the sliders for how much members differ from, and influence, one another.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
function variationSliders(audienceState, signal) {
  /** @type {[key: string, initial: number, max: number, hint: string][]} */
  const all = [
    ["variety", 1, 3, "How far each member may differ from what you set"],
    ["influence", 0.15, 0.9, "How much members copy the attitude of those who sit near them"],
  ];
  return all.map(([key, initial, max, hint]) => {
    /** @param {number} value */
    const change = (value) => (show(value), audienceState.ask("vary", { [key]: value }));
    const { element, show } = slider(key, [0, max], 0.05, change, hint);
    audienceState.watch("run", () => show(initial), signal);
    return element;
  });
}

/**
 * Build the editor of the plan: a list of times, each with the setting that everyone has then.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
function planEditor(audienceState, signal) {
  /** @type {[number, Setting][]} */
  let points = [];
  const list = make("div", "wb-stack wb-tight");
  const presets = Object.keys(audienceState.facts.presets).map((name) => [name, presetLabel(name)]);

  /** @param {[number, Setting][]} changed */
  function save(changed) {
    points = changed.toSorted((a, b) => a[0] - b[0]);
    audienceState.ask("plan", { points });
    draw();
  }
  /** @type {(point: [number, Setting], n: number) => HTMLElement} */
  function row([time, setting], n) {
    const name = `point ${n + 1}`;
    const minute = numberBox(`Minute of ${name}`, Math.round(time / 0.6) / 100, (minutes) =>
      save(points.with(n, [60 * (minutes ?? 0), setting])),
    );
    const isPreset = typeof setting === "string";
    const options = isPreset ? presets : [["", "your sliders"], ...presets];
    const preset = choice(`Setting of ${name}`, options, isPreset ? setting : "", (chosen) =>
      save(points.with(n, [time, chosen || setting])),
    );
    const remove = () => save(points.toSpliced(n, 1));
    const removeButton = button(icon("close"), `Remove ${name}`, remove, "wb-quiet");
    return make("div", "wb-row wb-tight wb-point", minute, "min", preset, removeButton);
  }
  const draw = () => rebuild(list, () => fill(list, ...points.map(row)));
  const now = () => Math.ceil(audienceState.time / 6) * 6;
  function addPoint() {
    const time = points.length ? points[points.length - 1][0] + 60 : now();
    save([...points, [time, audienceState.setting]]);
  }
  const useExample = () => save(EXAMPLE_PLAN.map(([seconds, preset]) => [now() + seconds, preset]));
  const add = button([icon("plus"), "Add the sliders as a point"], "", addPoint, "wb-small");
  const example = button("Warm, then restless in 5 min", "", useExample, "wb-small");
  audienceState.on("run", () => points.length && save(points), signal);
  audienceState.on("planEnded", () => ((points = []), draw()), signal);
  const about =
    "Plan how the audience feels at chosen times. Between those times, every member changes gradually. The plan replaces any settings that you gave to single members. The plan ends if you apply a preset or a slider to the whole audience. A new run starts the plan again.";
  return [make("small", "", about), list, add, example];
}
