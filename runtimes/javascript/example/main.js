// The example's game. This file shows how to use the package, and the others are its scenery.

import * as THREE from "three";
import {
  Actor,
  BrowserRecorder,
  FrameLoop,
  GazeRig,
  loadDetector,
  loadPolicy,
  runSelfTest,
  TaughtCharacter,
  WebSocketLink,
} from "../body-language.js";
import { AnswerDisplay, clearLog, lackedByOwnPlayers } from "./answers.js";
import { exportedFigure, playerFigure, simpleFigure } from "./figures.js";
import * as panel from "./panel.js";
import { KeyboardPlayer, ScriptedPlayer } from "./players.js";
import { loadRecording, RecordedPlayer } from "./recorded-player.js";
import { RecordedScene } from "./recorded-scene.js";
import { CHARACTER_PLACE, Room } from "./room.js";

/** @import { Policy } from "../body-language.js" */
/** @import { CharacterFigure } from "./figures.js" */

const MODEL = "../detector.json";
/** The workbench gives this URL when it opens the example. A downloaded package has no recording. */
const RECORDING = document.documentElement.dataset.recording;

export const room = new Room(panel.element("view"));
export const avatar = playerFigure();
room.gallery.add(avatar.head, avatar.leftHand, avatar.rightHand, avatar.torso);

// 1. Make an actor for the player, and another for the character.
const { head, leftHand, rightHand } = avatar;
export const player = new Actor({ head, leftHand, rightHand, xr: room.renderer.xr });
const character = Actor.character({ facesPlusZ: true });

// 2. Load the detector. The link stands in for it, and answers from the Live page when it can.
//    A game that needs no live link uses the detector itself wherever this file uses the link.
const detector = await loadDetector(MODEL).catch(panel.showNoDetector);
const link = new WebSocketLink(detector);
export const recorder = new BrowserRecorder();
export const loop = new FrameLoop(player, character, link, recorder);

// 3. Listen for events, as in `link.on("trigger", ({ name }) => ...)`. answers.js listens for each kind.
const model = detector && (await (await fetch(MODEL)).json());
const answers = new AnswerDisplay(link, player.name, model, () => room.flash());

/** @type {{figure: CharacterFigure, members: (GazeRig | TaughtCharacter)[]} | undefined} */
export let shown;

/**
 * Give the character a figure, whose body, head and eyes follow its gaze.
 * @param {CharacterFigure} figure
 * @param {TaughtCharacter[]} taught
 */
function showCharacter(figure, ...taught) {
  shown?.figure.root.removeFromParent();
  loop.remove(...(shown?.members ?? []));
  figure.root.position.copy(CHARACTER_PLACE);
  room.gallery.add(figure.root);
  character.parts = { head: figure.face, torso: figure.torso };
  const gaze = new GazeRig(link, character, figure);
  shown = { figure, members: [gaze, ...taught] };
  loop.add(...shown.members);
}

/**
 * @param {string} name The name of a pair of files in characters/.
 * @returns {Promise<Policy>} The policy, on which the game sets the situation.
 */
async function showTaughtCharacter(name) {
  const path = `../characters/${encodeURIComponent(name)}`;
  const policy = await loadPolicy(`${path}.json`);
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const gltf = await new GLTFLoader().loadAsync(`${path}.glb`).catch(() => {
    throw new Error(`${name}.glb is missing or damaged. Export it again.`);
  });
  const taught = new TaughtCharacter(policy, gltf, THREE);
  showCharacter(exportedFigure(gltf.scene), taught);
  return policy;
}

/**
 * A recording gets a detector of its own, so its poses never reach the recorder or the live link.
 * @param {string} url
 */
async function loadReplay(url) {
  const player = new RecordedPlayer(await loadRecording(url), await loadDetector(MODEL));
  const scene = new RecordedScene(player, room.renderer.domElement);
  const answers = new AnswerDisplay(player.detector, player.person.name, model, () => room.flash());
  room.scene.add(scene.root);
  panel.connectRecording(player, (time) => {
    if (time < player.time) clearLog();
    player.seek(time);
  });
  return { player, scene, answers };
}

function changePlayer() {
  const replayed = chosenReplay();
  room.gallery.visible = !replayed;
  panel.element("replay").hidden = !replayed;
  if (replay) replay.scene.root.visible = !!replayed;
  clearLog();
  if (replayed) {
    const advice = "Choose another recording in the workbench, and open the example again.";
    panel.showLacked(replayed.player.recording.lacks, advice);
  } else {
    const advice = replay
      ? "Choose “Your recording” instead."
      : "To see the model on a recording, press “Try it in the web example” in the workbench.";
    panel.showLacked(model ? lackedByOwnPlayers(model) : [], advice);
    if (!isScripted()) keyboard.start();
  }
}

showCharacter(simpleFigure());
const scripted = new ScriptedPlayer(avatar, player);
const keyboard = new KeyboardPlayer(avatar, player, room.renderer.domElement);
export const replay = RECORDING && detector ? await loadReplay(RECORDING) : null;
const chosenReplay = () => (panel.playerChoice() === "recording" ? replay : null);
const isScripted = () => panel.playerChoice() === "script" && !room.isInHeadset;
panel.connectRecorder(recorder, () => ({ stage: "example", simulated: String(isScripted()) }));
panel.connectLink(link);
panel.connectTaughtCharacter(showTaughtCharacter);
panel.element("player").onchange = () => {
  player.recentre();
  changePlayer();
};
changePlayer();
room.renderer.xr?.addEventListener("sessionstart", () => keyboard.start());
if (detector) panel.showSelfTest(await runSelfTest(MODEL));

// 4. In each frame, move things, update the loop, and draw.
let seconds = 0;
function playFrame() {
  if (isScripted()) panel.showCaption(scripted.move(loop.time));
  else if (!room.isInHeadset) panel.showCaption(keyboard.move(seconds));
  avatar.update(isScripted());
  link.isSimulated = isScripted();
  seconds = loop.update();
  answers.show(seconds);
  room.placeRing(CHARACTER_PLACE);
  room.draw(seconds, link.probability(), isScripted() ? null : avatar.head);
}

/** A loop with no members is only a clock, which skips the time for which the tab was hidden. */
const replayClock = new FrameLoop();

/** @param {Awaited<ReturnType<typeof loadReplay>>} replay */
function replayFrame({ player, scene, answers }) {
  const seconds = replayClock.update();
  player.move(seconds);
  scene.update(seconds);
  answers.show(seconds);
  panel.showCaption("Your recording is playing. Drag to turn the view.");
  panel.showReplayTime(player);
  room.placeRing(scene.place);
  room.radiusInView = scene.radius;
  room.draw(seconds, player.detector.probability(player.person.name), null);
}

room.renderer.setAnimationLoop(() => {
  const replayed = chosenReplay();
  if (replayed) replayFrame(replayed);
  else playFrame();
  panel.showFrame(link, recorder);
});
