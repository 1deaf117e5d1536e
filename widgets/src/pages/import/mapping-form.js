// The form that edits the previewed log's mapping. A choice made here applies to every dropped log.

import { button, fill, icon, make } from "../../controls/dom.js";
import { ENGINES, SENSORS } from "../../controls/engines.js";
import { choice, field, numberBox, rebuild, tickBox } from "../../controls/fields.js";
import { floorPlan } from "./floor-plan.js";
import { otherColumns, partRows } from "./mapping-parts.js";

/** @import { LogPreview } from "../../kernel/messages.js" */
/** @import { Mapping } from "./log-import.js" */
/** @import { Tab } from "./page.js" */

const FLOOR_HINT =
  "The floor's height in the log's units. If height 0 is at eye level in your log, try -1.6";
const OWN_AXES = ["x", "-x", "y", "-y", "z", "-z"].map((axis) => [axis]);
/** @type {Record<string, string>} The tooltip of each list. */
const HINTS = {
  axes: "The game engine or the sensor that wrote the log. Each has its own directions for x, y and z",
  unit: "The unit of the positions in the log",
  time: "The column that has the time of each row",
  time_unit: "The unit of the times in the log",
  split_by: "If the log has a row for each tracker or person, choose the column that names them",
  forward:
    "Which of the head's axes points forwards from the face. Change it if the head faces the wrong way",
};
const PLACEHOLDERS_HINT =
  "Many games write a fixed pose, such as all zeros, while a tracker is lost. Tick this to treat such poses as missing";
/** @type {Record<string, string>} What a list says until a choice is made, if that is not a guess. */
const UNCHOSEN = { axes: "Choose…", forward: "the engine's forward" };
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
 * Build the form, which shows the guess for each key that the user has not chosen.
 * @param {Tab<"LogImportState">} tab
 * @param {() => Mapping} given Returns the keys that the user has chosen.
 * @param {(changes: Mapping) => void} change A key that is set to null is guessed again.
 * @param {{save: () => void, reset: () => void}} actions
 */
export function mappingForm(tab, given, change, { save, reset }) {
  const { remote, signal } = tab;
  const element = make("div", "wb-mapping wb-stack", { "aria-label": "Mapping", role: "group" });
  const plan = floorPlan(tab, change);
  /** @type {Set<string>} */
  const unfolded = new Set();

  const buttons = [
    button(
      "Reset",
      "Guess everything again, and forget your earlier answers for logs like this one",
      reset,
      "wb-small",
    ),
    button(
      [icon("download"), "Save"],
      "Download this mapping as a file, which you can drop here with other logs",
      save,
      "wb-small",
    ),
  ];
  const header = make("div", "wb-row", make("h2", "wb-grow", "Mapping"), ...buttons);

  function build() {
    // A preview that has a mapping has every field that the form reads.
    const shown = /** @type {Required<LogPreview>} */ (remote.get("shown"));
    element.hidden = !shown.mapping;
    if (!shown.mapping) return;
    const mapping = { ...shown.mapping, ...given() };
    const asked = shown.questions.map(({ topic }) => topic);

    /** @type {(name: string, key: string, options: string[][]) => HTMLElement} */
    const pick = (name, key, options) => {
      const [guess, isGiven] = [shown.mapping[key], key in given()];
      const guessName = options.find(([value]) => value === (String(guess) || "-"))?.at(-1);
      const guessed =
        guess === undefined ? "To be guessed" : `${guessName ?? (guess || "none")} (guessed)`;
      const first = ["", UNCHOSEN[key] ?? (isGiven ? "Guess" : guessed)];
      // `split_by` is a list, and "-" stands for the empty one.
      const text = String(mapping[key] ?? "") || (key === "split_by" ? "-" : "");
      const current = key === "axes" || isGiven ? text : "";
      const unlisted = current && !options.some(([value]) => value === current) ? [[current]] : [];
      /** @param {string} value */
      const parse = (value) => (key !== "split_by" ? value : value === "-" ? [] : [value]);
      const select = choice(name, [first, ...options, ...unlisted], current, (value) =>
        change({ [key]: value ? parse(value) : null }),
      );
      return markIfAsked(key, field(name, select, HINTS[key]));
    };
    /** @type {(name: string, key: string, hint?: string) => HTMLElement} */
    const number = (name, key, hint) => {
      const guess = String(shown.mapping[key] ?? "");
      const box = numberBox(name, given()[key], (value) => change({ [key]: value }), guess);
      return markIfAsked(key, field(name, box, hint));
    };
    /** @type {(key: string, element: HTMLElement) => HTMLElement} */
    const markIfAsked = (key, row) => (row.classList.toggle("wb-needed", asked.includes(key)), row);

    const columnNames = shown.columns.map((key) => key.replace(/.*\//, ""));
    const columns = [...new Set(columnNames)].map((name) => [name]);
    const splitting = shown.mapping.split_by?.length ? [[String(shown.mapping.split_by)]] : [];
    const isSensor = SENSORS.includes(mapping.axes);
    const keep = mapping.placeholders === "keep";
    const placeholders = tickBox("Ignore poses from lost trackers", !keep, (on) =>
      change({ placeholders: on ? "untracked" : "keep" }),
    );
    placeholders.title = PLACEHOLDERS_HINT;
    const parts = { shown, mapping, change, unfolded, root: tab.element };
    fill(
      element,
      header,
      make(
        "small",
        "",
        "The mapping says how to read your logs. Change it if the preview looks wrong.",
      ),
      pick("Engine", "axes", ENGINES),
      pick("Lengths in", "unit", LENGTHS),
      pick("Clock", "time", columns),
      pick("Time in", "time_unit", TIMES),
      mapping.time_unit === "frames" && number("Frame rate", "rate"),
      isSensor &&
        number("Sensor height", "sensor_height", "The sensor's height above the floor, in metres"),
      isSensor &&
        number("Sensor tilt", "sensor_tilt", "How far the sensor is tilted upwards, in degrees"),
      pick("A row for each", "split_by", [["-", "moment"], ...splitting, ...columns]),
      pick("Head points along", "forward", OWN_AXES),
      number("Floor at", "floor", FLOOR_HINT),
      placeholders,
      make("h3", "", "The character"),
      plan,
      characterPosition(mapping.character, change),
      markIfAsked("parts", make("h3", "", "Parts")),
      ...partRows(parts),
      make("h3", "", "Other columns"),
      ...otherColumns(parts),
    );
  }

  remote.watch("shown", () => rebuild(element, build), signal);
  return element;
}

/**
 * Build the three boxes in which the position of the character's head is typed.
 * @param {number[] | undefined} place
 * @param {(changes: Mapping) => void} change
 */
function characterPosition(place, change) {
  const typed = [...(place ?? [null, null, null])];
  const boxes = ["X", "Y", "Z"].map((axis, i) => {
    /** @param {number | null} value */
    const set = (value) => {
      typed[i] = value;
      if (!typed.includes(null)) change({ character: typed });
    };
    return numberBox(`Character's head ${axis}`, place?.[i], set, axis);
  });
  const clear = () => change({ character: null, character_looks_at: null });
  const title = "The position of the character's head, in the log's own axes and units";
  const remove = place && button(icon("close"), "Remove the character", clear, "wb-quiet");
  return make("div", "wb-row wb-place", { title }, ...boxes, remove);
}
