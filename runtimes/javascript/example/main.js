// The example's game. This file shows how to use the package, and the others are its scenery.

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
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
import { exportedFigure, playerFigure, simpleFigure } from "./figures.js";
import * as panel from "./panel.js";
import { KeyboardPlayer, ScriptedPlayer } from "./players.js";
import { CHARACTER_PLACE, Room } from "./room.js";

/** @import { Policy } from "../body-language.js" */
/** @import { CharacterFigure } from "./figures.js" */

const MODEL = "../detector.json";

export const room = new Room(panel.element("view"));
export const avatar = playerFigure();
room.scene.add(avatar.head, avatar.leftHand, avatar.rightHand, avatar.torso);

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

// 3. Listen for events.
link.on("trigger", ({ name, time }) => {
  room.flash();
  panel.logEvent(time, `Trigger: ${name}`);
});
link.on("release", ({ name, time }) => panel.logEvent(time, `Released: ${name}`));
link.on("gesture", ({ name, time }) => panel.logEvent(time, `Gesture: ${name}`));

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
  room.scene.add(figure.root);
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
  const gltf = await new GLTFLoader().loadAsync(`${path}.glb`).catch(() => {
    throw new Error(`${name}.glb is missing or damaged. Export it again.`);
  });
  const taught = new TaughtCharacter(policy, gltf, THREE);
  showCharacter(exportedFigure(gltf.scene), taught);
  return policy;
}

showCharacter(simpleFigure());
const scripted = new ScriptedPlayer(avatar, player);
const keyboard = new KeyboardPlayer(avatar, player, room.renderer.domElement);
const isScripted = () => panel.playerChoice() === "script" && !room.renderer.xr.isPresenting;
panel.connectAnswers(link);
panel.connectRecorder(recorder, () => ({ stage: "example", simulated: String(isScripted()) }));
panel.connectLink(link);
panel.connectTaughtCharacter(showTaughtCharacter);
panel.element("player").onchange = () => {
  player.recentre();
  if (!isScripted()) keyboard.start();
};
room.renderer.xr.addEventListener("sessionstart", () => keyboard.start());
if (detector) panel.showSelfTest(await runSelfTest(MODEL));

// 4. In each frame, move things, update the loop, and draw.
let seconds = 0;
room.renderer.setAnimationLoop(() => {
  if (isScripted()) panel.showCaption(scripted.move(loop.time));
  else if (!room.renderer.xr.isPresenting) panel.showCaption(keyboard.move(seconds));
  avatar.update(isScripted());
  link.isSimulated = isScripted();
  seconds = loop.update();
  panel.showFrame(link, recorder);
  room.draw(seconds, link.probability(), isScripted() ? null : avatar.head);
});
