// The Audience page: a room of virtual listeners, and the controls for their attitude.

import { button, buttonGroup, dropdown, make, setOptions, setText } from "../../controls/dom.js";
import { clockText } from "../../controls/formatting.js";
import { showHelp } from "../../controls/help.js";
import { linkedRemote } from "../../kernel/remote.js";
import { playButton } from "../../playback/transport.js";
import { ActorView } from "../../scene/actor-view.js";
import { isFree } from "../../scene/floor.js";
import { buildFurniture } from "../../scene/furniture.js";
import { entriesOf, PoseSheet } from "../../scene/pose-sheet.js";
import { sessionOf } from "../../state/session.js";
import { handleKeys } from "../../views/frame.js";
import { pageRoot } from "../../views/page-layout.js";
import { AUDIENCE, openAvatars } from "../../world/avatars.js";
import { entryButton } from "../../xr/entry-button.js";
import { randomLooks } from "./appearances.js";
import { audienceLanes } from "./audience-lanes.js";
import { AudienceScene, VIEWS } from "./audience-scene.js";
import { AudienceState } from "./audience-state.js";
import { avatarChoice } from "./member-avatars.js";
import { roomPanel } from "./room-panel.js";
import { settingsPanel } from "./settings-panel.js";

/** @import { Furniture } from "../../kernel/messages.js" */
/** @import { Appearance } from "../../scene/figure.js" */
/** @import { ThreeObject } from "../../scene/three-bridge.js" */
/** @import { Commands, View } from "../../views/frame.js" */
/** @import { Avatars } from "../../world/avatars.js" */
/** @import { Headset } from "../../xr/headset.js" */

/** @type {import("../../controls/keys.js").KeyTable} */
const KEYS = [
  ["Play", "Space", "Play or pause", { " ": ["play"] }],
  ["Play", "D P", "Slam the door, or ring a phone", { d: ["door"], p: ["phone"] }],
  ["Play", "S", "Make the speaker stop talking, or start again", { s: ["silence"] }],
  [
    "Attitude",
    "1 … 6",
    "Choose a preset: 1 is extremely positive, 5 is extremely bored, and 6 is critical",
    {},
  ],
  [
    "Attitude",
    "Esc",
    "Make the presets and sliders affect all members again",
    { escape: ["stop"] },
  ],
  ["View", "C", "Next camera", { c: ["camera"] }],
  ["View", "?", "This list", { "?": ["help"] }],
];
const SIMULATED_NOTE =
  "This audience's behaviour was learned from simulated listeners. Real audiences may behave differently.";
const POSES = "Poses";
/** @type {Record<string, string>} */
const VIEW_HINTS = {
  Speaker: "See the audience from where the speaker stands",
  Free: "Move the camera anywhere in the room",
  Poses: "See every pose that a member can take",
};
/** @type {Furniture[]} */
const SEAT = [
  { kind: "chair", position: [0, 0, 0], size: [0.46, 0.84, 0.48], turn: 0, colour: "#66707f" },
  { kind: "table", position: [0, 0, -0.45], size: [0.84, 0.74, 0.5], turn: 0, colour: "#d8c3a0" },
];

/**
 * Draw the Audience page.
 * @param {View<"Audience">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const remote = await linkedRemote(model, "_audience_state");
  const audienceState = new AudienceState(remote, session, signal);
  const root = pageRoot(view, session, "wb-audience");
  const presets = Object.keys(audienceState.facts.presets);
  /** @type {Commands} */
  const commands = {
    play: () => audienceState.toggle(),
    door: () => audienceState.startEvent("door"),
    phone: () => audienceState.startEvent("phone"),
    silence: () => audienceState.toggleSilence(),
    value: (value) => value !== null && value < 6 && audienceState.usePreset(presets[value]),
    stop: () => audienceState.choose([]),
    help: () => showHelp(root, KEYS),
  };
  handleKeys(root, commands, null, KEYS);
  session.on("leaving", (ask) => audienceState.unsaved && ask(), signal);

  const scene = make("div", "wb-replay");
  const below = [transport(audienceState, commands, signal), audienceLanes(audienceState, signal)];
  const middle = make("div", "wb-middle", scene, ...below);
  const sides = [roomPanel(root, audienceState, signal), settingsPanel(audienceState, signal)];
  root.append(make("div", "wb-three-columns", middle, make("div", "wb-sides", ...sides)));
  const actorView = await ActorView.open(model, scene, signal);
  if (actorView) {
    const enter = entryButton(root, actorView.bridge, signal, (headset) =>
      speakInHeadset(headset, actorView, audienceState),
    );
    const avatars = await openAvatars(session.playback, actorView.bridge, signal);
    const tools = viewControls(actorView, audienceState, avatars, commands, signal);
    // The audience's avatars may be large, so Python sends them only to a page that shows them.
    session.attempt(avatars.remote.link, "show audience");
    tools.push(avatarChoice(avatars, session, signal), make("div", "wb-segments", enter));
    scene.append(make("div", "wb-replay-tools", ...tools));
  }
  await audienceState.load();
}

/**
 * Build the row under the scene: the Play button, the time, and a note about the model.
 * @param {AudienceState} audienceState
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function transport(audienceState, commands, signal) {
  const [play, showPlay] = playButton(audienceState);
  const [time, note] = [make("span", "wb-elapsed"), make("small", "wb-grow")];
  function show() {
    showPlay();
    setText(time, clockText(audienceState.time, 0));
    setText(note, audienceState.scene.simulated ? SIMULATED_NOTE : "");
  }
  audienceState.watch("change", show, signal);
  const help = button("?", "Keys", () => commands.help(null), "wb-square");
  return make("div", "wb-row wb-scene-controls", play, time, note, help);
}

/**
 * Keep the 3D scene in step with the run, and return the controls that choose the view.
 * @param {ActorView} actorView
 * @param {AudienceState} audienceState
 * @param {Avatars} avatars
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function viewControls(actorView, audienceState, avatars, commands, signal) {
  const { codes, repertoire } = audienceState.facts;
  const parts = dropdown("Part", buildScene);
  parts.classList.add("wb-pose-part");
  const { buttons, mark } = buttonGroup([...VIEWS, POSES], showView, (name) => VIEW_HINTS[name]);
  let [view, shuffles] = [VIEWS[0], 0];
  /** @type {Appearance[]} */
  let looks = [];
  const roomScene = () => (actorView.content instanceof AudienceScene ? actorView.content : null);

  function buildScene() {
    if (view !== POSES)
      return void actorView.setContent(
        () => new AudienceScene(actorView, audienceState, looks, avatars.of(AUDIENCE), () => view),
      );
    const part = Object.keys(codes).indexOf(parts.value);
    const entries = entriesOf(repertoire, part).slice(0, codes[parts.value].length);
    /** @param {ThreeObject} parent */
    const furnish = (parent) =>
      SEAT.forEach((piece) => buildFurniture(actorView.shapes, parent, piece));
    const isPlaying = () => audienceState.advance(0);
    const layout = { cell: [1.35, 1.7], furnish };
    actorView.setContent(() => new PoseSheet(actorView, repertoire, entries, isPlaying, layout));
  }
  /** @param {string} name */
  function showView(name) {
    view = name;
    mark(view);
    parts.hidden = view !== POSES;
    if (view !== POSES && roomScene()) roomScene()?.aim();
    else if (looks.length) buildScene();
  }
  /**
   * Change the looks of the chosen members, or shuffle everyone's if `change` is null.
   * @param {Partial<Appearance> | null} change
   */
  function changeLooks(change) {
    if (change) for (const member of audienceState.members) Object.assign(looks[member], change);
    else
      looks = randomLooks(audienceState.scene.seats.length, audienceState.scene.seed + shuffles++);
    buildScene();
  }
  setOptions(parts, Object.keys(codes), "arms");
  showView(view);
  commands.camera = () => showView(VIEWS[(VIEWS.indexOf(view) + 1) % VIEWS.length]);
  audienceState.speaker = () => {
    const { position, quaternion } = actorView.bridge.camera;
    return view === VIEWS[0] ? { head: [...position.toArray(), ...quaternion.toArray()] } : null;
  };
  audienceState.on("run", () => ((shuffles = 0), changeLooks(null)), signal);
  audienceState.on("looks", changeLooks, signal);
  const members = () => avatars.of(AUDIENCE).map(({ model, rig }) => [model.nodes[0], rig.joints]);
  avatars.onChange("change", members, () => roomScene() && buildScene(), signal);
  audienceState.on("headset", () => showView(VIEWS[0]), signal);
  audienceState.on("step", () => roomScene()?.step(), signal);
  audienceState.on("turns", (turns) => roomScene()?.startle(turns), signal);
  audienceState.on("change", () => (roomScene()?.markChosen(), actorView.animate()), signal);
  actorView.on(
    "sight",
    () => actorView.visible || actorView.inHeadset || audienceState.toggle(false),
    signal,
  );
  return [make("div", "wb-segments", ...buttons), parts];
}

/**
 * Put the headset's wearer in the speaker's place. The right trigger plays and pauses.
 * @param {Headset} headset
 * @param {ActorView} actorView
 * @param {AudienceState} audienceState
 */
function speakInHeadset(headset, actorView, audienceState) {
  const [desktopSpeaker, { left, right, signal }] = [audienceState.speaker, headset];
  const stand = () => headset.standAt(audienceState.scene.speaker.with(1, 0), 0);
  actorView.inHeadset = true;
  audienceState.emit("headset");
  stand();
  audienceState.on("run", stand, signal);
  headset.locomotion.isFree = (point) => isFree(audienceState.scene.room, point);
  audienceState.speaker = () => {
    const parts = { head: headset.head, left_hand: left.pose, right_hand: right.pose };
    const entries = Object.entries(parts).flatMap(([name, pose]) =>
      pose ? [[name, [...pose.position, ...pose.rotation]]] : [],
    );
    return Object.fromEntries(entries);
  };
  headset.on("frame", () => {
    if (right.pressed("trigger")) audienceState.toggle();
    if (actorView.content instanceof AudienceScene)
      actorView.content.speaker = headset.head.position;
    actorView.tick();
    actorView.content?.pose();
  });
  headset.on("away", () => audienceState.toggle(false));
  signal.addEventListener("abort", () => {
    [actorView.inHeadset, audienceState.speaker] = [false, desktopSpeaker];
    if (actorView.content instanceof AudienceScene)
      actorView.content.speaker = audienceState.scene.speaker;
    actorView.animate();
  });
  audienceState.toggle(true);
}
