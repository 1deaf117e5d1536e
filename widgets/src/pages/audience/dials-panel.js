// The operator's dials: whom they are for, the presets, the sliders and the plan.

import { button, dropdown, fill, icon, make, offer, press } from "../../controls/dom.js";
import { choice, numberBox, rebuild, slider } from "../../controls/fields.js";

/** @import { AudienceState, Setting } from "./audience-state.js" */

/** @param {string} preset */
const spoken = (preset) => preset.replace("-", " ");
const [EVERYONE, SEVERAL] = ["Everyone", "Those chosen"];

/**
 * @param {string} title
 * @param {boolean} open
 * @param {...(Node | string)} content
 */
export function fold(title, open, ...content) {
  return make(
    "details",
    "wb-fold",
    { open },
    make("summary", "", {}, title),
    make("div", "wb-stack wb-tight", {}, ...content),
  );
}

/**
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
export function dialsPanel(rehearsal, signal) {
  const { groups, presets } = rehearsal.facts;
  const who = dropdown(
    "For",
    (name) =>
      name === SEVERAL || rehearsal.choose(name === EVERYONE ? [] : [parseInt(name.slice(7)) - 1]),
  );
  const names = Object.keys(presets);
  const buttons = names.map((name) =>
    button(spoken(name), "", () => rehearsal.set(rehearsal.ownPart(name)), "wb-small"),
  );
  const sliders = new Map(
    rehearsal.attributes.map((name) => [
      name,
      slider(name, [0, 10], 0.5, (value) => rehearsal.set({ [name]: value })),
    ]),
  );
  /** @param {string} group */
  const dials = (group) => groups[group].map((name) => sliders.get(name)?.element ?? "");
  /** @param {HTMLElement[]} some */
  const grid = (some) => make("div", "wb-presets", {}, ...some);

  function show() {
    const { chosen, setting, settings } = rehearsal;
    const one = `Member ${[...chosen][0] + 1}`;
    const all = [
      EVERYONE,
      ...(chosen.size > 1 ? [SEVERAL] : []),
      ...settings.map((_, n) => `Member ${n + 1}`),
    ];
    offer(who, all, chosen.size > 1 ? SEVERAL : chosen.size ? one : EVERYONE);
    for (const [name, { show }] of sliders) show(setting[name]);
    names.forEach((name, n) =>
      press(
        buttons[n],
        Object.entries(rehearsal.ownPart(name)).every(([key, value]) => setting[key] === value),
      ),
    );
  }
  rehearsal.on("change", show, signal);
  return make(
    "section",
    "wb-live-panel wb-stack wb-dials",
    { "aria-label": "Attitude" },
    make("label", "wb-row", {}, "For", who),
    grid(buttons.slice(0, 6)),
    make("div", "", {}, ...dials("attitude")),
    fold("Mood and energy", false, grid(buttons.slice(8)), ...dials("mood")),
    fold("Personality", false, grid(buttons.slice(6, 8)), ...dials("personality")),
    fold("Over time", false, ...planEditor(rehearsal, signal)),
    fold("How they differ", false, ...differences(rehearsal, signal)),
  );
}

/**
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
function differences(rehearsal, signal) {
  /** @type {[key: string, usual: number, most: number, meaning: string][]} */
  const all = [
    ["variety", 1, 3, "How far members differ from their setting"],
    ["influence", 0.15, 0.9, "How far neighbours follow one another's attitude"],
  ];
  return all.map(([key, usual, most, meaning]) => {
    const one = slider(
      key,
      [0, most],
      0.05,
      (value) => (one.show(value), rehearsal.ask("vary", { [key]: value })),
      meaning,
    );
    rehearsal.watch("run", () => one.show(usual), signal);
    return one.element;
  });
}

/**
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
function planEditor(rehearsal, signal) {
  /** @type {[number, Setting][]} */
  let points = [];
  const list = make("div", "wb-stack wb-tight");
  const presets = Object.keys(rehearsal.facts.presets).map((name) => [name, spoken(name)]);

  /** @param {[number, Setting][]} changed */
  function save(changed) {
    points = changed.toSorted((a, b) => a[0] - b[0]);
    rehearsal.ask("plan", { points });
    draw();
  }
  function draw() {
    const rows = points.map((point, n) => {
      const [time, setting] = point;
      const own = typeof setting === "string" ? [] : [["", "your sliders"]];
      return make(
        "div",
        "wb-row wb-tight wb-point",
        {},
        numberBox(`Minute of point ${n + 1}`, Math.round(time / 0.6) / 100, (minute) =>
          save(points.with(n, [60 * (minute ?? 0), setting])),
        ),
        "min",
        choice(
          `Setting of point ${n + 1}`,
          [...own, ...presets],
          own.length ? "" : String(setting),
          (name) => save(points.with(n, [time, name || setting])),
        ),
        button(
          icon("close"),
          `Remove point ${n + 1}`,
          () => save(points.toSpliced(n, 1)),
          "wb-quiet",
        ),
      );
    });
    rebuild(list, () => fill(list, ...rows));
  }
  const now = () => Math.ceil(rehearsal.time / 6) * 6;
  const add = button(
    [icon("plus"), "Add the sliders as a point"],
    "",
    () =>
      save([
        ...points,
        [points.length ? points[points.length - 1][0] + 60 : now(), rehearsal.setting],
      ]),
    "wb-small",
  );
  const example = button(
    "Warm, then restless in 5 min",
    "",
    () =>
      save([
        [now(), "positive"],
        [now() + 120, "positive"],
        [now() + 300, "bored"],
      ]),
    "wb-small",
  );
  rehearsal.on("run", () => points.length && save(points), signal);
  rehearsal.on("overruled", () => ((points = []), draw()), signal);
  const about =
    "Everyone moves steadily from point to point. That replaces members' own settings. A preset or slider for everyone ends it, and a new run repeats it.";
  return [make("small", "", {}, about), list, add, example];
}
