// The mapping of the log on show, as controls. A choice made here holds for all that were dropped.

import { button, fill, icon, make } from "../../controls/dom.js";
import { choice, field, numberBox, rebuild, tickBox } from "../../controls/fields.js";
import { floorPlan } from "./floor-plan.js";
import { otherColumns, partRows } from "./mapping-parts.js";

/** @import { Tab } from "./page.js" */
/** @import { Mapping } from "./log-import.js" */

const ENGINES = [
  ["unity", "Unity"],
  ["unreal", "Unreal"],
  ["openxr", "OpenXR, WebXR, three.js"],
  ["godot", "Godot"],
  ["kinect", "Kinect"],
];
const LENGTHS = [
  ["m", "metres"],
  ["cm", "centimetres"],
  ["mm", "millimetres"],
  ["in", "inches"],
];
const TIMES = [
  ["s", "seconds"],
  ["ms", "milliseconds"],
  ["us", "microseconds"],
  ["ticks", "ticks of 100 ns"],
  ["ns", "nanoseconds"],
  ["days", "Excel's days"],
  ["frames", "frames"],
];

/**
 * @param {Tab} tab
 * @param {() => Mapping} given What the person has settled.
 * @param {(changes: Mapping) => void} change A null has that key guessed again.
 * @param {{save: () => void, reset: () => void}} whole
 */
export function mappingForm(tab, given, change, { save, reset }) {
  const { remote, signal } = tab;
  const element = make("div", "wb-mapping wb-stack", { "aria-label": "Mapping", role: "group" });
  const plan = floorPlan(tab, change);
  /** @type {Set<string>} */
  const unfolded = new Set();

  function build() {
    const shown = remote.get("shown");
    element.hidden = !shown.mapping;
    if (!shown.mapping) return;
    const mapping = { ...shown.mapping, ...given() };
    const asked = shown.questions.map((/** @type {any} */ { topic }) => topic);

    /** @type {(name: string, key: string, options: string[][]) => HTMLElement} */
    const pick = (name, key, options) => {
      const guess = options.find(([value]) => value === (String(shown.mapping[key]) || "-"));
      const guessed =
        key in given()
          ? "Guess"
          : shown.mapping[key] === undefined
            ? "To be guessed"
            : `${guess?.at(-1) ?? (shown.mapping[key] || "none")} (guessed)`;
      const first = key === "axes" ? ["", "Choose…"] : ["", guessed];
      const current =
        key === "axes" || key in given()
          ? String(mapping[key] ?? "") || (key === "split_by" ? "-" : "")
          : "";
      const own = current && !options.some(([value]) => value === current) ? [[current]] : [];
      const chosen = (/** @type {string} */ value) =>
        change({
          [key]: value ? (key === "split_by" ? (value === "-" ? [] : [value]) : value) : null,
        });
      return marked(key, field(name, choice(name, [first, ...options, ...own], current, chosen)));
    };
    /** @type {(name: string, key: string, hint?: string) => HTMLElement} */
    const number = (name, key, hint) => {
      const guess = String(shown.mapping[key] ?? "");
      const box = numberBox(name, given()[key], (value) => change({ [key]: value }), guess);
      return marked(key, field(name, box, hint));
    };
    /** @type {(key: string, element: HTMLElement) => HTMLElement} */
    const marked = (key, row) => (row.classList.toggle("wb-needed", asked.includes(key)), row);

    /** @type {string[][]} */
    const columns = [
      ...new Set(shown.columns.map((/** @type {string} */ key) => key.split("/").at(-1))),
    ].map((c) => [c]);
    const splitting = shown.mapping.split_by?.length ? [[String(shown.mapping.split_by)]] : [];
    const keep = mapping.placeholders === "keep";
    const parts = { shown, mapping, change, unfolded, root: tab.element };
    fill(
      element,
      make(
        "div",
        "wb-row",
        {},
        make("h2", "wb-grow", {}, "Mapping"),
        button("Reset", "Guess everything again", reset, "wb-small"),
        button([icon("download"), "Save"], "Save this mapping, to use again", save, "wb-small"),
      ),
      pick("Engine", "axes", ENGINES),
      pick("Lengths in", "unit", LENGTHS),
      pick("Clock", "time", columns),
      pick("Time in", "time_unit", TIMES),
      mapping.time_unit === "frames" && number("Frames a second", "rate"),
      mapping.axes === "kinect" && number("Sensor height", "sensor_height", "In metres"),
      mapping.axes === "kinect" && number("Sensor tilt", "sensor_tilt", "In degrees, upwards"),
      pick("A row for each", "split_by", [["-", "moment"], ...splitting, ...columns]),
      number(
        "Floor at",
        "floor",
        "Its height in the log's units. With the origin at eye level, try -1.6",
      ),
      tickBox("Take placeholder poses as untracked", !keep, (on) =>
        change({ placeholders: on ? "untracked" : "keep" }),
      ),
      make("h3", "", {}, "The character"),
      plan,
      characterPlace(mapping.character, change),
      marked("parts", make("h3", "", {}, "Parts")),
      ...partRows(parts),
      make("h3", "", {}, "Other columns"),
      ...otherColumns(parts),
    );
  }

  remote.watch("shown", () => rebuild(element, build), signal);
  return element;
}

/**
 * @param {number[] | undefined} place
 * @param {(changes: Mapping) => void} change
 */
function characterPlace(place, change) {
  const typed = [...(place ?? [null, null, null])];
  const boxes = ["X", "Y", "Z"].map((axis, i) => {
    /** @param {number | null} value */
    const set = (value) => {
      typed[i] = value;
      if (!typed.includes(null)) change({ character: typed });
    };
    return numberBox(`Her head's ${axis}`, place?.[i], set, axis);
  });
  const clear = () => change({ character: null, character_looks_at: null });
  const title = "Where her head is, in the log's own axes and units";
  return make(
    "div",
    "wb-row wb-place",
    { title },
    ...boxes,
    place && button(icon("close"), "Take her away", clear, "wb-quiet"),
  );
}
