// The row of controls above the timeline.

import {
  button,
  dropdown,
  fill,
  icon,
  make,
  setOptions,
  setPressed,
  setText,
} from "../controls/dom.js";
import { valueButton } from "../controls/fields.js";
import { rangeText } from "../controls/formatting.js";
import { transport } from "../playback/transport.js";
import { editAttitude } from "./attitude-dialog.js";
import { WATCHED } from "./events.js";
import { heldText } from "./live-labeller.js";
import { spanAt } from "./spans.js";

/** @import { Frame } from "../views/frame.js" */
/** @import { Session } from "../state/session.js" */

const WATCHED_HINT =
  "While this is on, everything that you play counts as watched. The model assumes that watched parts have no events except those you mark";

/**
 * Create the toolbar: playback, attitude, value buttons, save status, undo, zoom and help.
 * @param {Frame} frame
 * @param {Session} session
 */
export function timelineToolbar(frame, session) {
  const { commands, signal } = frame;
  /** @type {(name: "undo" | "redo", title: string) => HTMLButtonElement} */
  const historyButton = (name, title) =>
    // The promise is dropped so that `button` does not ignore the second of two quick clicks.
    button(icon(name), title, () => void commands[name](), "wb-quiet");
  const undo = historyButton("undo", "Undo (Ctrl+Z)");
  const redo = historyButton("redo", "Redo (Ctrl+Shift+Z)");
  function show() {
    undo.disabled = !session.labels.canUndo;
    redo.disabled = !session.labels.canRedo;
  }
  session.watch("labels", show, signal);
  const help = button("?", "Keys (?)", () => commands.help(), "wb-quiet wb-square");
  const tools = [undo, redo, ...zoomButtons(frame, "wb-quiet wb-zoom"), help];
  return make(
    "div",
    "wb-row wb-toolbar",
    transport(frame),
    attitudePicker(frame, session),
    valueButtons(frame, session),
    ...status(frame, session),
    make("div", "wb-row wb-tight", ...tools),
  );
}

/**
 * Create the toolbar for a recording that is in no project: playback, the selection and zoom.
 * @param {Frame} frame
 */
export function plainToolbar(frame) {
  const { playback, signal } = frame;
  const text = make("span", "wb-hint wb-grow wb-soft");
  function show() {
    const { selection, motion } = playback;
    setText(text, `${motion?.name ?? ""}${selection ? `, ${rangeText(selection)}` : ""}`);
  }
  playback.watch("selection motion", show, signal);
  const zoom = make("div", "wb-row wb-tight", ...zoomButtons(frame, "wb-quiet"));
  return make("div", "wb-row wb-toolbar", transport(frame), text, zoom);
}

/**
 * @param {Frame} frame
 * @param {string} classes
 */
function zoomButtons({ commands }, classes) {
  return [
    button(icon("minus"), "Zoom out (-)", () => commands.zoom(0.5), classes),
    button(icon("plus"), "Zoom in (+)", () => commands.zoom(2), classes),
    button(icon("fit"), "Fit the recording (F)", () => commands.zoom(0), classes),
  ];
}

/**
 * Create the list that selects the attitude. It is hidden while the project has none.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function attitudeDropdown(session, signal) {
  const select = dropdown("Attitude", (attitude) => session.select({ attitude }));
  function show() {
    const names = session.overview.attitudes.map(({ name }) => name);
    setOptions(select, names, session.labels.attitude);
    select.hidden = !session.labels.attitude;
  }
  session.watch("overview labels", show, signal);
  return select;
}

/**
 * Create the lists that choose the person and the attitude, and the buttons that edit attitudes.
 * @param {Frame} frame
 * @param {Session} session
 */
function attitudePicker({ root, signal }, session) {
  const attitude = attitudeDropdown(session, signal);
  const person = dropdown("Person", (actor) => session.select({ actor }));
  const editCurrent = () => editAttitude(root, session, session.labels.attitude);
  const edit = button(icon("pencil"), "Edit the attitude", editCurrent, "wb-quiet");
  const add = button(icon("plus"), "New attitude", () => editAttitude(root, session, null));
  function show() {
    const { overview, labels, people } = session;
    setOptions(person, people, labels.actor);
    person.hidden = people.length < 2;
    edit.hidden = !labels.attitude;
    edit.disabled = add.disabled = overview.readOnly;
    add.className = `wb-button ${labels.attitude ? "wb-quiet" : "wb-primary"}`;
    fill(add, icon("plus"), !labels.attitude && "New attitude");
  }
  session.watch("overview labels", show, signal);
  return make("div", "wb-row wb-tight wb-divided", person, attitude, edit, add);
}

/**
 * Create a button for each value of the current attitude, and one that clears labels.
 * @param {Frame} frame
 * @param {Session} session
 */
function valueButtons({ signal }, session) {
  const { labelling } = session;
  const row = make("div", "wb-row wb-tight wb-values");
  /** @type {[number | null, HTMLButtonElement][]} */
  let buttons = [];
  let built = "";

  function show() {
    const { values, kind } = session;
    if (built !== JSON.stringify([values, kind])) {
      built = JSON.stringify([values, kind]);
      buttons = [...values.keys(), ...(values.length ? [null] : [])].map((value) => {
        const name = value === null ? "clear" : values[value];
        const title = kind === "event" && value === WATCHED ? WATCHED_HINT : name;
        return [value, valueButton(value, name, title, () => labelling.applyValue(value), kind)];
      });
      fill(row, ...buttons.map(([, element]) => element));
    }
    for (const [value, element] of buttons) {
      setPressed(element, labelling.live.held?.value === value);
      element.disabled = session.link.state !== "up" || session.overview.readOnly;
    }
  }
  session.watch("overview labels", show, signal);
  session.link.on("state", show, signal);
  labelling.on("change", show, signal);
  return row;
}

/**
 * Create two texts: what the next key will do, and whether the last edit has been saved.
 * @param {Frame} frame
 * @param {Session} session
 */
function status({ playback: { clock }, signal }, session) {
  const { labelling } = session;
  const hint = make("span", "wb-hint wb-grow wb-soft");
  const saved = make("span", "wb-saved", { role: "status" });

  function show() {
    const { selection, live, outcome, saving } = labelling;
    const moment = !selection && !clock.playing && labelling.moment;
    if (live.held) {
      const doing = heldText(live.held, session.values);
      setText(hint, `${doing} ${clock.playing ? "as it plays" : "once you play"}. Esc stops.`);
    } else if (moment) {
      setText(hint, `${session.values[moment.value]}: drag to move it, or press Delete`);
    } else {
      const span = selection && spanAt(session.labels.spans, selection.start);
      const whole = span && span.start === selection.start && span.end === selection.end;
      const next = whole ? `is ${session.values[span.value]}` : "selected. Choose a value";
      setText(hint, selection ? `${rangeText(selection)} ${next}` : "");
    }
    hint.title = hint.textContent ?? "";
    const state = saving ? "saving" : live.held && clock.playing ? "none" : outcome;
    setText(saved, { none: "", saving: "Saving…", saved: "Saved", failed: "Not saved" }[state]);
    saved.dataset.state = state;
  }
  labelling.watch("change", show, signal);
  clock.on("state", show, signal);
  clock.on("time", () => session.kind === "event" && !clock.playing && show(), signal);
  session.on("labels", show, signal);
  return [hint, saved];
}
