// Under the stage: the transport, what she is doing, and the ratings or the blind verdict.

import { button, dropdown, fill, icon, make, offer, press, say } from "../../controls/dom.js";
import { choice } from "../../controls/fields.js";
import { PACES } from "./step-clock.js";

/** @import { Commands } from "../../views/frame.js" */
/** @import { TeachState } from "./teach-state.js" */

const RATINGS = ["wrong", "poor", "so-so", "good", "just right"];
const STAND_INS = { untrained: "An untrained character", rules: "The hand-written rules" };

/**
 * @param {TeachState} teaching
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
export function teachControls(teaching, commands, signal) {
  const { lesson } = teaching;
  const play = button("", "", () => lesson.toggle(), "wb-play-button");
  const pace = choice(
    "Speed",
    PACES.map((n) => [String(n), `${n}×`]),
    "1",
    (n) => lesson.setSpeed(Number(n)),
  );
  const stepping = make(
    "span",
    "wb-row",
    {},
    button(icon("back"), "The action before (←)", () => void commands.step(-1)),
    button(icon("loop"), "Replay the last action (R)", () => commands.again(null)),
    button(icon("forward"), "The next action (→)", () => void commands.step(1)),
    pace,
  );
  const news = make("span", "wb-soft wb-grow wb-news", { role: "status" });
  const help = button("?", "Keys", () => commands.help(null), "wb-square");
  const panels = { Teach: ratings(teaching, signal), Compare: verdict(teaching, signal) };
  const doing = actionChips(teaching, signal);
  const HINTS = {
    Teach: teaching.session.overview.readOnly
      ? "The project is read-only, so she takes no ratings. Try Perform."
      : "Press Play, and rate what she does whenever you have a view.",
    Perform: "She does only what she thinks best, and learns nothing.",
    Compare: "Choose the better side, and you are told which was yours.",
    Poses: "Press Play to see the gestures move.",
  };
  let playing = /** @type {boolean | null} */ (null);

  function show() {
    if (playing !== (playing = lesson.playing))
      fill(play, icon(playing ? "pause" : "play"), playing ? "Pause" : "Play");
    play.classList.toggle("wb-primary", !playing);
    pace.value = String(lesson.speed);
    stepping.hidden = teaching.mode === "Poses";
    doing.hidden = !["Teach", "Perform"].includes(teaching.mode);
    for (const [mode, panel] of Object.entries(panels)) panel.hidden = mode !== teaching.mode;
  }
  lesson.on("state", show, signal);
  teaching.watch("change", show, signal);
  teaching.on("told", (text) => say(news, text), signal);
  teaching.watch("stage", () => say(news, /** @type {any} */ (HINTS)[teaching.mode]), signal);
  const transport = make("div", "wb-row", {}, play, stepping, news, help);
  return make("div", "wb-stack wb-teach-controls", {}, transport, doing, ...Object.values(panels));
}

/**
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
function actionChips(teaching, signal) {
  const element = make("div", "wb-row wb-doing", {
    role: "group",
    "aria-label": "What she is doing",
  });
  /** @type {HTMLButtonElement[]} */
  let chips = [];
  function build() {
    chips = (teaching.pupil.actions?.names ?? []).map((name, n) =>
      button(
        [make("small", "", {}, name), make("span", "")],
        `Aim ratings at her ${name} alone (A)`,
        () => teaching.aimAt(teaching.aim === n ? null : n),
      ),
    );
    fill(element, ...chips);
  }
  function show() {
    const step = teaching.lesson.seen;
    chips.forEach((chip, n) => {
      say(chip.children[1], step ? teaching.pupil.actions.choices[n][step.action[n]] : "");
      press(chip, teaching.canRate && teaching.aim === n);
      chip.inert = !teaching.canRate;
    });
  }
  teaching.watch("stage", build, signal);
  teaching.on("change", show, signal);
  teaching.lesson.on("state", show, signal);
  return element;
}

/**
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
function ratings(teaching, signal) {
  const buttons = RATINGS.map((word, n) =>
    button(
      [make("kbd", "", {}, String(n + 1)), word],
      "",
      () => teaching.rate(n + 1),
      `wb-grow wb-rating wb-rating-${n + 1}`,
    ),
  );
  const undo = button(icon("undo"), "Undo a rating (Ctrl+Z)", () => void teaching.undo());
  function show() {
    const step = teaching.lesson.seen;
    const given = step && teaching.given.get(step)?.get(teaching.aim);
    buttons.forEach((one, n) => press(one, given === n + 1));
    for (const one of [...buttons, undo]) one.disabled = !teaching.canRate;
  }
  teaching.on("change", show, signal);
  teaching.lesson.on("state", show, signal);
  return make("div", "wb-row", { role: "group", "aria-label": "Rating" }, ...buttons, undo);
}

/**
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
function verdict(teaching, signal) {
  /** @type {Map<string, number[]>} Rounds won, lost and tied, for each pairing. */
  const tallies = new Map();
  const rivals = dropdown("Against", (rival) => {
    teaching.rival = JSON.parse(rival);
    teaching.begin("Compare");
  });
  /** @param {string} rival */
  const named = (rival) => {
    const { stand_in: key, character } = JSON.parse(rival);
    return character ?? STAND_INS[/** @type {"rules"} */ (key)];
  };
  /** @param {number | null} side */
  async function choose(side) {
    const hers = await teaching.ask("reveal");
    if (hers === undefined) return;
    const { name } = teaching.pupil;
    const tally = tallies.get(name + rivals.value) ?? [0, 0, 0];
    tally[side === null ? 2 : Number(side !== hers)] += 1;
    tallies.set(name + rivals.value, tally);
    await teaching.begin("Compare");
    teaching.emit(
      "told",
      `In the last round, ${name} was on the ${hers ? "right" : "left"}. Better in ${tally[0]}, worse in ${tally[1]}, the same in ${tally[2]}.`,
    );
  }
  function show() {
    const { name } = teaching.pupil;
    const others = teaching.remote
      .get("names")
      .filter((/** @type {string} */ other) => other !== name);
    const all = [
      ...Object.keys(STAND_INS).map((stand_in) => ({ stand_in })),
      ...others.map((/** @type {string} */ character) => ({ character })),
    ].map((rival) => JSON.stringify(rival));
    if (!all.includes(JSON.stringify(teaching.rival))) teaching.rival = JSON.parse(all[0]);
    offer(rivals, all, JSON.stringify(teaching.rival), named);
  }
  teaching.watch("change", show, signal);
  teaching.remote.on("names", show, signal);
  /** @type {[string, number | null][]} */
  const answers = [
    ["Left is better", 0],
    ["No difference", null],
    ["Right is better", 1],
  ];
  return make(
    "div",
    "wb-row wb-judging",
    {},
    make("label", "wb-row", {}, "Against", rivals),
    ...answers.map(([text, side]) => button(text, "", () => choose(side), "wb-grow")),
  );
}
