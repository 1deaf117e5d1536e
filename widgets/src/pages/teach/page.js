// The Teach page: watch her in conversation, and rate what she does.

import { button, dropdown, make, offer, press, say } from "../../controls/dom.js";
import { showHelp } from "../../controls/help.js";
import { remoteOf } from "../../kernel/remote.js";
import { linked } from "../../kernel/widget-models.js";
import { ActorView } from "../../scene/actor-view.js";
import { entriesOf, PoseSheet } from "../../scene/pose-sheet.js";
import { sessionOf } from "../../state/session.js";
import { makeRoot, takeKeys } from "../../views/frame.js";
import { ConversationScene } from "./conversation-scene.js";
import { learnedMap } from "./learned-map.js";
import { PACES } from "./step-clock.js";
import { teachControls } from "./teach-controls.js";
import { teachPanel } from "./teach-panel.js";
import { MODES, TeachState } from "./teach-state.js";

/** @import { Commands, View } from "../../views/frame.js" */

/** @type {import("../../controls/keys.js").KeyTable} */
const KEYS = [
  ["Play", "Space", "Play or pause", { " ": ["play"] }],
  [
    "Play",
    "← →",
    "The action before, or the next",
    { arrowleft: ["step", -1], arrowright: ["step", 1] },
  ],
  ["Play", "R", "Replay the last action", { r: ["again"] }],
  ["Play", "[ ]", "Slower or faster", { "[": ["speed", -1], "]": ["speed", 1] }],
  ["Play", "H", "Hold this situation, or let it go", { h: ["hold"] }],
  ["Rate", "1 … 5", "From wrong to just right", {}],
  ["Rate", "A", "Aim ratings at the next part of her body", { a: ["aim"] }],
  ["Rate", "Esc", "Rate all of her again", { escape: ["stop"] }],
  ["Rate", "Ctrl+Z", "Undo a rating", { "ctrl+z": ["undo"] }],
  ["View", "C", "Put the camera back", { c: ["camera"] }],
  ["View", "?", "This list", { "?": ["help"] }],
];

/** @param {View} view */
export async function render(view) {
  const { model, signal } = view;
  const [session, height] = [await sessionOf(model), model.get("_height")];
  const teaching = new TeachState(remoteOf(await linked(model, "_teach_state")), session, signal);
  const root = makeRoot(view, session, `wb-teach ${height ? "wb-alone" : "wb-fill"}`);
  if (height) root.style.height = `${height}px`;
  const commands = commandsOf(teaching, root);
  takeKeys(root, commands, null, KEYS);

  const stage = make("div", "wb-replay");
  const middle = make("div", "wb-middle", {}, stage, teachControls(teaching, commands, signal));
  const sides = [teachPanel(root, teaching, signal), learnedMap(teaching, signal)];
  teaching.on(
    "stage",
    () => root.classList.toggle("wb-judging-blind", teaching.mode === "Compare"),
    signal,
  );
  root.append(make("div", "wb-three", {}, middle, make("div", "wb-sides", {}, ...sides)));
  const theatre = await ActorView.open(model, stage, signal);
  if (!theatre) return;
  commands.camera = () => theatre.show?.aim();
  stage.append(...direct(theatre, teaching, signal));
  await (teaching.pupil.name ? teaching.begin(teaching.mode) : teaching.ask("open"));
}

/**
 * @param {TeachState} teaching
 * @param {HTMLElement} root
 * @returns {Commands}
 */
function commandsOf(teaching, root) {
  const { lesson } = teaching;
  const acting = () => teaching.mode !== "Poses";
  return {
    play: () => lesson.toggle(),
    step: (way) => acting() && (way > 0 ? lesson.next() : lesson.replay(1)),
    again: () => acting() && lesson.replay(0),
    speed: (way) => lesson.setSpeed(PACES[PACES.indexOf(lesson.speed) + way] ?? lesson.speed),
    hold: () => teaching.canHold && teaching.toggleHold(),
    value: (value) => value !== null && value < 5 && teaching.rate(value + 1),
    aim() {
      const next = (teaching.aim ?? -1) + 1;
      teaching.aimAt(next < teaching.pupil.actions.names.length ? next : null);
    },
    stop: () => teaching.aimAt(null),
    undo: () => teaching.undo(),
    help: () => showHelp(root, KEYS),
  };
}

/**
 * Keeps the right actors on the stage, and gives what lies over it.
 * @param {ActorView} theatre
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
function direct(theatre, teaching, signal) {
  const { lesson } = teaching;
  const modes = MODES.map((mode) => button(mode, "", () => teaching.begin(mode)));
  const classes = Object.assign(dropdown("Class of poses", cast), { hidden: true });
  const caption = make("div", "wb-subtitle");

  function cast() {
    const { mode, pupil, repertoires } = teaching;
    const { names } = pupil.actions;
    modes.forEach((one, n) => press(one, MODES[n] === mode));
    offer(classes, names, names.includes(classes.value) ? classes.value : names[0]);
    classes.hidden = mode !== "Poses";
    say(caption, "");
    if (mode !== "Poses")
      return void theatre.stage(() => new ConversationScene(theatre, lesson, repertoires));
    const place = names.indexOf(classes.value);
    const entries = entriesOf(pupil.repertoire, place).map((entry, n) => ({
      ...entry,
      step: pupil.steps[place][n],
    }));
    theatre.stage(() => new PoseSheet(theatre, pupil.repertoire, entries, () => lesson.playing));
  }
  /** @param {boolean} again */
  function act(again) {
    if (!(theatre.show instanceof ConversationScene) || !lesson.steps) return;
    theatre.show.begin(again);
    const { choices } = teaching.pupil.states;
    const [first, ...others] = lesson.steps.map(({ state }) =>
      state.map((choice, n) => choices[n]?.[choice]),
    );
    // Side by side, only what holds for both is told. A rival may have other classes.
    const told = first.filter((said, n) => said && others.every((own) => own[n] === said));
    say(caption, told.join(" · "));
    caption.dataset.step = String(lesson.steps[0].number);
  }
  teaching.on("stage", cast, signal);
  lesson.on("step", act, signal);
  lesson.on("state", () => theatre.wake(), signal);
  theatre.on("sight", () => theatre.inSight || lesson.toggle(false), signal);
  const tools = make(
    "div",
    "wb-replay-tools",
    {},
    make("div", "wb-segments", {}, ...modes),
    classes,
  );
  return [tools, caption];
}
