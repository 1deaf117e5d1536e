// The controls under the Teach page's scene: playback, the current action, ratings and comparison.

import {
  button,
  dropdown,
  fill,
  icon,
  make,
  setOptions,
  setPressed,
  setText,
} from "../../controls/dom.js";
import { choice } from "../../controls/fields.js";
import { playButton } from "../../playback/transport.js";
import { SPEEDS } from "./step-clock.js";

/** @import { Commands } from "../../views/frame.js" */
/** @import { TeachState } from "./teach-state.js" */

const RATINGS = ["wrong", "poor", "so-so", "good", "just right"];
const STAND_INS = { untrained: "An untrained character", rules: "The hand-written rules" };
const UNFAIR =
  "This comparison is not fair, because the avatar lacks some of one character's clips.";

/**
 * Build the controls, and show those that belong to the current mode.
 * @param {TeachState} teachState
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
export function teachControls(teachState, commands, signal) {
  const { clock } = teachState;
  const [play, showPlay] = playButton(clock);
  const speeds = SPEEDS.map((n) => [String(n), `${n}×`]);
  const speedPicker = choice("Speed", speeds, "1", (n) => clock.setSpeed(Number(n)));
  const stepping = make(
    "span",
    "wb-row",
    button(icon("back"), "The previous action (←)", () => void commands.step(-1)),
    button(icon("loop"), "Replay the last action (R)", () => commands.again(null)),
    button(icon("forward"), "The next action (→)", () => void commands.step(1)),
    speedPicker,
  );
  const status = make("span", "wb-soft wb-grow wb-news", { role: "status" });
  const help = button("?", "Keys", () => commands.help(null), "wb-square");
  const panels = {
    Teach: ratingButtons(teachState, commands, signal),
    Compare: comparisonControls(teachState, signal),
  };
  const currentAction = actionChips(teachState, signal);
  /** The hint that was last shown. Other news replaces it until the hint changes. */
  let hint = "";

  function show() {
    showPlay();
    if (hint !== hintOf(teachState)) showHint();
    speedPicker.value = String(clock.speed);
    stepping.hidden = teachState.mode === "Poses";
    currentAction.hidden = !["Teach", "Perform"].includes(teachState.mode);
    for (const [mode, panel] of Object.entries(panels)) panel.hidden = mode !== teachState.mode;
  }
  clock.on("state", show, signal);
  teachState.watch("change", show, signal);
  teachState.on("status", (text) => setText(status, text), signal);
  function showHint() {
    hint = hintOf(teachState);
    setText(status, hint);
  }
  teachState.watch("scene", showHint, signal);
  const transport = make("div", "wb-row", play, stepping, status, help);
  return make(
    "div",
    "wb-stack wb-scene-controls",
    transport,
    currentAction,
    ...Object.values(panels),
  );
}

/**
 * Return what the user can do now, for the status line.
 * @param {TeachState} teachState
 */
function hintOf({ mode, behaviours, clock, canRate }) {
  if (mode === "Perform")
    return "The character shows what it has learned. It tries nothing new, and you cannot rate it.";
  if (mode === "Compare")
    return behaviours.some(({ clips }) => clips.includes(null))
      ? UNFAIR
      : "Choose the side that behaves better. You will then see which side was your character.";
  if (mode === "Poses")
    return `These are the character's poses.${clock.playing ? "" : " Press Play to see the gestures move."}`;
  if (!canRate) return "The project is read-only, so ratings cannot be saved. Try Perform.";
  return `${clock.playing ? "Rate" : "Press Play, and rate"} what the character does, from 1 to 5.`;
}

/**
 * Build the notice that says which of the character's clips its avatar lacks, if it lacks any.
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
export function missingClipsNotice({ remote }, signal) {
  const notice = make("p", "wb-note wb-warning wb-teach-missing", { role: "status" });
  function show() {
    const { problem = "" } = remote.get("avatar");
    setText(notice, problem);
    notice.hidden = !problem;
  }
  remote.watch("avatar", show, signal);
  return notice;
}

/**
 * Build a button for each body part, which names its action and limits ratings to that part.
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
function actionChips(teachState, signal) {
  const label = "What the character is doing";
  const element = make("div", "wb-row wb-doing", { role: "group", "aria-label": label });
  /** @type {HTMLButtonElement[]} */
  let chips = [];
  function build() {
    chips = (teachState.character.actions?.names ?? []).map((name, n) => {
      const content = [make("small", "", name), make("span")];
      const toggle = () => teachState.ratePart(teachState.ratedPart === n ? null : n);
      return button(content, `Rate only the character's ${name} (A)`, toggle);
    });
    fill(element, ...chips);
  }
  function show() {
    const step = teachState.mode === "Compare" ? undefined : teachState.clock.seen;
    chips.forEach((chip, n) => {
      const action = step ? teachState.character.actions.choices[n]?.[step.action[n]] : "";
      const missing = teachState.isClipMissing ? "Missing: " : "";
      setText(chip.children[1], missing + teachState.displayName(action));
      setPressed(chip, teachState.canRate && teachState.ratedPart === n);
      chip.inert = !teachState.canRate || teachState.character.clips.length > 0;
    });
  }
  teachState.watch("scene", build, signal);
  teachState.on("change", show, signal);
  teachState.clock.on("state", show, signal);
  return element;
}

/**
 * Build the five rating buttons, with Undo and Redo.
 * @param {TeachState} teachState
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function ratingButtons(teachState, commands, signal) {
  const buttons = RATINGS.map((word, n) => {
    const content = [make("kbd", "", String(n + 1)), word];
    return button(content, "", () => teachState.rate(n + 1), `wb-rating wb-rating-${n + 1}`);
  });
  const undo = button(icon("undo"), "Undo a rating (Ctrl+Z)", () => void commands.undo(null));
  const redo = button(icon("redo"), "Redo a rating (Ctrl+Shift+Z)", () => void commands.redo(null));
  function show() {
    const given = teachState.givenRating;
    buttons.forEach((one, n) => setPressed(one, given === n + 1));
    for (const one of buttons) one.disabled = !teachState.canRate || teachState.isClipMissing;
    undo.disabled = redo.disabled = !teachState.canRate;
  }
  teachState.on("change", show, signal);
  teachState.clock.on("state", show, signal);
  return make("div", "wb-row", { role: "group", "aria-label": "Rating" }, ...buttons, undo, redo);
}

/**
 * Build the controls of a blind comparison: the choice of rival, and which side is better.
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
function comparisonControls(teachState, signal) {
  /** @type {Map<string, number[]>} Rounds won, lost and tied, for each pairing. */
  const tallies = new Map();
  const rivals = dropdown("Against", (rival) => {
    teachState.rival = JSON.parse(rival);
    teachState.begin("Compare");
  });
  /** @param {string} rival */
  const rivalName = (rival) => {
    const { stand_in: key, character } = JSON.parse(rival);
    return character ?? STAND_INS[/** @type {"rules"} */ (key)];
  };
  /** @param {number | null} side */
  async function choose(side) {
    const ownSide = await teachState.ask("reveal");
    if (ownSide === undefined) return;
    const { name } = teachState.character;
    const tally = tallies.get(name + rivals.value) ?? [0, 0, 0];
    tally[side === null ? 2 : Number(side !== ownSide)] += 1;
    tallies.set(name + rivals.value, tally);
    await teachState.begin("Compare");
    const round = `In the last round, ${name} was on the ${ownSide ? "right" : "left"}.`;
    const total = `So far, it has won ${tally[0]}, lost ${tally[1]} and tied ${tally[2]}.`;
    teachState.emit("status", `${round} ${total}`);
  }
  function show() {
    const { name } = teachState.character;
    const others = teachState.remote.get("names").filter((other) => other !== name);
    const standIns = teachState.character.hasRules ? Object.keys(STAND_INS) : ["untrained"];
    const all = [
      ...standIns.map((stand_in) => ({ stand_in })),
      ...others.map((character) => ({ character })),
    ].map((rival) => JSON.stringify(rival));
    if (!all.includes(JSON.stringify(teachState.rival))) teachState.rival = JSON.parse(all[0]);
    setOptions(rivals, all, JSON.stringify(teachState.rival), rivalName);
  }
  teachState.watch("change", show, signal);
  teachState.remote.on("names", show, signal);
  const answers = [
    button("Left is better", "", () => choose(0), "wb-grow"),
    button("No difference", "", () => choose(null), "wb-grow"),
    button("Right is better", "", () => choose(1), "wb-grow"),
  ];
  const against = make("label", "wb-row", "Against", rivals);
  return make("div", "wb-row wb-judging", against, ...answers);
}
