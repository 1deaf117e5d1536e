// The Teach page: watch the character in conversation, and rate what it does.

import { buttonGroup, dropdown, make, setOptions, setText } from "../../controls/dom.js";
import { showHelp } from "../../controls/help.js";
import { linked } from "../../kernel/widget-models.js";
import { ActorView } from "../../scene/actor-view.js";
import { entriesOf, PoseSheet } from "../../scene/pose-sheet.js";
import { sessionOf } from "../../state/session.js";
import { handleKeys } from "../../views/frame.js";
import { pageRoot } from "../../views/page-layout.js";
import { openAvatars } from "../../world/avatars.js";
import { AvatarSheet } from "./avatar-sheet.js";
import { ConversationScene } from "./conversation-scene.js";
import { learnedMap } from "./learned-map.js";
import { SPEEDS } from "./step-clock.js";
import { missingClipsNotice, teachControls } from "./teach-controls.js";
import { teachPanel } from "./teach-panel.js";
import { MODES, TeachState } from "./teach-state.js";

/** @import { Commands, View } from "../../views/frame.js" */
/** @import { Avatars } from "../../world/avatars.js" */

/** @type {import("../../controls/keys.js").KeyTable} */
const KEYS = [
  ["Play", "Space", "Play or pause", { " ": ["play"] }],
  ["Play", "← →", "Previous or next action", { arrowleft: ["step", -1], arrowright: ["step", 1] }],
  ["Play", "R", "Replay the last action", { r: ["again"] }],
  ["Play", "[ ]", "Slower or faster", { "[": ["speed", -1], "]": ["speed", 1] }],
  ["Play", "H", "Stay in this situation, or let it change again", { h: ["hold"] }],
  ["Rate", "1 … 5", "Rate the action: 1 is wrong, and 5 is just right", {}],
  ["Rate", "A", "Rate only one body part. Press again for the next part", { a: ["aim"] }],
  ["Rate", "Esc", "Rate the whole body again", { escape: ["stop"] }],
  ["Rate", "Ctrl+Z", "Undo a rating", { "ctrl+z": ["undo"] }],
  ["Rate", "Ctrl+Shift+Z", "Redo a rating", { "ctrl+shift+z": ["redo"], "ctrl+y": ["redo"] }],
  ["View", "C", "Reset the camera", { c: ["camera"] }],
  ["View", "?", "This list", { "?": ["help"] }],
];

/**
 * Draw the Teach page.
 * @param {View<"Teach">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const teachState = new TeachState(await linked(model, "_teach_state"), session, signal);
  const root = pageRoot(view, session, "wb-teach");
  const commands = commandsOf(teachState, root);
  handleKeys(root, commands, null, KEYS);

  const scene = make("div", "wb-replay");
  const controls = teachControls(teachState, commands, signal);
  controls.prepend(missingClipsNotice(teachState, signal));
  const middle = make("div", "wb-middle", scene, controls);
  const sides = [teachPanel(root, teachState, signal), learnedMap(teachState, signal)];
  const hideLearning = () =>
    root.classList.toggle("wb-judging-blind", teachState.mode === "Compare");
  teachState.on("scene", hideLearning, signal);
  root.append(make("div", "wb-three-columns", middle, make("div", "wb-sides", ...sides)));
  const actorView = await ActorView.open(model, scene, signal);
  if (!actorView) return;
  commands.camera = () => actorView.content?.aim();
  const avatars = await openAvatars(session.playback, actorView.bridge, signal);
  scene.append(...sceneControls(actorView, avatars, teachState, signal));
  avatars.on("change", () => teachState.followAvatars(), signal);
  if (!teachState.character.name) return void (await teachState.ask("open"));
  await teachState.ask("check avatar");
  await teachState.begin(teachState.mode);
}

/**
 * Return what each of the page's keys does.
 * @param {TeachState} teachState
 * @param {HTMLElement} root
 * @returns {Commands}
 */
function commandsOf(teachState, root) {
  const { clock } = teachState;
  const acting = () => teachState.mode !== "Poses";
  return {
    play: () => clock.toggle(),
    step: (way) => acting() && (way > 0 ? clock.next() : clock.replay(1)),
    again: () => acting() && clock.replay(0),
    speed: (way) => clock.setSpeed(SPEEDS[SPEEDS.indexOf(clock.speed) + way] ?? clock.speed),
    hold: () => teachState.canHold && teachState.toggleHold(),
    value: (value) => value !== null && value < 5 && teachState.rate(value + 1),
    aim() {
      const next = (teachState.ratedPart ?? -1) + 1;
      teachState.ratePart(next < teachState.character.actions.names.length ? next : null);
    },
    stop: () => teachState.ratePart(null),
    undo: () => teachState.reverse("undo"),
    redo: () => teachState.reverse("redo"),
    help: () => showHelp(root, KEYS),
  };
}

/**
 * Keep the 3D scene in step with the mode, and return the buttons and caption that lie over it.
 * @param {ActorView} actorView
 * @param {Avatars} avatars
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
function sceneControls(actorView, avatars, teachState, signal) {
  const { clock, displayName } = teachState;
  const modes = buttonGroup(MODES, (mode) => teachState.begin(mode));
  const classes = Object.assign(dropdown("Class of poses", buildScene), { hidden: true });
  const caption = make("div", "wb-subtitle");

  function buildScene() {
    const { mode, character, behaviours } = teachState;
    const { names } = character.actions;
    modes.mark(mode);
    setOptions(classes, names, names.includes(classes.value) ? classes.value : names[0]);
    classes.hidden = mode !== "Poses" || character.clips.length > 0;
    setText(caption, "");
    freeFigures();
    if (mode !== "Poses") {
      actorView.setContent(() => new ConversationScene(actorView, clock, avatars, behaviours));
      return showStep(true);
    }
    const [entries, playing] = [sheetEntries(teachState, classes.value), () => clock.playing];
    actorView.setContent(() =>
      teachState.remote.get("avatar").file || character.clips.length
        ? new AvatarSheet(actorView, avatars, behaviours[0], entries, playing)
        : new PoseSheet(actorView, character.repertoire, entries, playing),
    );
  }
  function freeFigures() {
    const { content } = actorView;
    if (content instanceof ConversationScene || content instanceof AvatarSheet) content.dispose();
  }
  /** @param {boolean} again */
  function showStep(again) {
    if (!(actorView.content instanceof ConversationScene) || !clock.steps) return;
    actorView.content.begin(again);
    const { choices } = teachState.character.states;
    const [first, ...others] = clock.steps.map(({ state }) =>
      state.map((choice, n) => choices[n]?.[choice]),
    );
    // With two conversations, name only what is true of both. A rival may have other classes.
    const shared = first.filter(
      (choiceName, n) => choiceName && others.every((situation) => situation[n] === choiceName),
    );
    setText(caption, shared.map(displayName).join(" · "));
    caption.dataset.step = String(clock.steps[0].number);
  }
  signal.addEventListener("abort", freeFigures);
  teachState.on("scene", buildScene, signal);
  clock.on("step", showStep, signal);
  clock.on("state", () => actorView.animate(), signal);
  actorView.on("sight", () => actorView.visible || clock.toggle(false), signal);
  const segments = make("div", "wb-segments", ...modes.buttons);
  return [make("div", "wb-replay-tools", segments, classes), caption];
}

/**
 * Return a sheet's entry for each of the character's clips, or else for each pose of one class.
 * @param {TeachState} teachState
 * @param {string} className
 * @returns {import("../../scene/pose-sheet.js").SheetEntry[]}
 */
function sheetEntries({ character, behaviours, displayName }, className) {
  if (character.clips.length) {
    return character.clips.map(({ name }, n) => {
      const missing = behaviours[0].clips[n] ? "" : "Missing: ";
      return { name: missing + name, choices: [n], hertz: 0, leans: false };
    });
  }
  const part = character.actions.names.indexOf(className);
  return entriesOf(character.repertoire, part).map((entry, n) => ({
    ...entry,
    name: displayName(entry.name),
    step: character.steps[part][n],
  }));
}
