// The Level tab's form: which level, the recordings that it is for, and its placement.

import { button, dropdown, fill, make, setOptions } from "../../../controls/dom.js";
import { ENGINES } from "../../../controls/engines.js";
import { choice, field, numberBox, rebuild, tickBox } from "../../../controls/fields.js";
import { remarks } from "../../../controls/findings.js";
import { openForm } from "../../../controls/form-dialog.js";
import { countText } from "../../../controls/formatting.js";
import { aboutPivot } from "./level-placing.js";

/** @import { ChosenLevel } from "../../../kernel/messages.js" */
/** @import { Tab } from "../page.js" */

const MOVES = ["Move along x", "Move up", "Move along z"];

/**
 * Build the form.
 * @param {Tab<"LevelImportState">} tab
 * @param {() => number[]} pivot Returns the point about which the level is turned and scaled.
 * @param {() => number[]} size Returns the level's width, height and depth, in metres.
 */
export function levelForm(tab, pivot, size) {
  const { remote, ask, signal } = tab;
  const element = make("div", "wb-stack wb-level-form");

  /** @param {ChosenLevel} level */
  function parts(level) {
    const { name, placement, recordings, drawn_in: drawnIn } = level;
    /** @param {object} changes */
    const place = (changes) => ask("place", { name, changes: { ...changes } });
    /** @param {{turn?: number, scale?: number}} wanted */
    const placeAboutPeople = (wanted) => place(aboutPivot(placement, pivot(), wanted));
    /** @type {(label: string, value: number, changed: (value: number) => void, hint: string) => Node} */
    const number = (label, value, changed, hint) =>
      field(
        label,
        numberBox(label, value, (typed) => (typed === null ? show() : changed(typed))),
        hint,
      );
    /** @type {(text: string, degrees: number) => Node} */
    const turnBy = (text, degrees) =>
      button(
        text,
        "Rotate the level around the people",
        () => placeAboutPeople({ turn: placement.turn + degrees }),
        "wb-grow",
      );

    const names = dropdown("Level", (name) => ask("show", { name }));
    setOptions(names, remote.get("names"), name);
    const watched = dropdown("Watch", (recording) => ask("show", { recording }));
    setOptions(watched, drawnIn, level.recording ?? "");
    const engines = ENGINES.filter(([key]) => remote.get("axes").includes(key));
    const forText = recordings ? countText(recordings.length, "recording") : "All recordings";
    const [width, height, depth] = size().map((metres) => Number(metres.toPrecision(3)));
    return [
      field("Level", names),
      make(
        "small",
        "",
        `${width} by ${depth} m, ${height} m high, ${level.triangles.toLocaleString("en")} triangles`,
      ),
      ...remarks("warning", level.warnings),
      ...remarks("question", [
        recordings?.length === 0 ? "Choose the recordings that took place in this level." : "",
      ]),
      field(
        "It is for",
        button(`${forText}…`, "Choose the recordings that took place here", () =>
          chooseRecordings(tab, level),
        ),
      ),
      drawnIn.length > 0 && field("Watch", watched, "The recording that the replay shows"),
      make("h3", "", "Line it up with the paths"),
      field(
        "Exported from",
        choice("Exported from", engines, placement.axes, (axes) => place({ axes })),
        "The engine that exported the level and logged the recordings",
      ),
      number(
        "Scale",
        placement.scale,
        (scale) => (scale > 0 ? placeAboutPeople({ scale }) : place({ scale })),
        "Use 0.01 for a file in centimetres",
      ),
      number(
        "Turn",
        placement.turn,
        (turn) => placeAboutPeople({ turn }),
        "In degrees, anticlockwise seen from above",
      ),
      make("div", "wb-row", turnBy("90° left", 90), turnBy("90° right", -90)),
      ...MOVES.map((label, axis) =>
        number(
          label,
          placement.move[axis],
          (metres) => place({ move: placement.move.with(axis, metres) }),
          "In metres",
        ),
      ),
      drawnIn.length > 0 &&
        button(
          "Put its floor under the people",
          "Move the level, without turning it",
          () => ask("fit", { name }),
          level.warnings.length ? "wb-primary" : "",
        ),
      make(
        "div",
        "wb-row",
        button(
          "Reset",
          "Undo all moving, turning and scaling of the level",
          () => place({ scale: 1, turn: 0, move: [0, 0, 0] }),
          "wb-quiet",
        ),
        button(
          "Remove…",
          "Delete this level from the project",
          () => confirmRemoval(tab, name),
          "wb-quiet",
        ),
      ),
    ];
  }

  function show() {
    const level = remote.get("chosen");
    rebuild(element, () => fill(element, ...(level.name ? parts(level) : [])));
  }
  remote.watch("chosen names", show, signal);
  return element;
}

/**
 * Open a dialog that gives a level to all recordings, or to those that are ticked.
 * @param {Tab<"LevelImportState">} tab
 * @param {ChosenLevel} level
 */
function chooseRecordings({ element, remote, session }, { name, recordings }) {
  const boxes = session.overview.recordings.map((row) => ({
    name: row.name,
    box: tickBox(row.shown, !!recordings?.includes(row.name), () => (all.input.checked = false)),
  }));
  const all = tickBox("All recordings that have no level of their own", !recordings, (on) => {
    if (on) for (const { box } of boxes) box.input.checked = false;
  });
  const ticked = () => boxes.filter(({ box }) => box.input.checked).map((row) => row.name);
  const save = () =>
    remote.link.ask("assign", { name, recordings: all.input.checked ? null : ticked() });
  const list = make("div", "wb-stack wb-tight wb-level-recordings", ...boxes.map(({ box }) => box));
  openForm(element, `Recordings in ${name}`, "Save", save, all, list);
}

/**
 * @param {Tab<"LevelImportState">} tab
 * @param {string} name
 */
function confirmRemoval({ element, remote }, name) {
  const text =
    "This deletes the project's copy of the level, and the position that you gave it. Your own file is not changed.";
  const remove = () => remote.link.ask("remove", { name });
  openForm(element, `Remove ${name}?`, "Remove", remove, make("p", "", text));
}
