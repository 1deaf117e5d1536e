// The Audience page: a room of listeners, and their operator's controls.

import { button, dropdown, fill, icon, make, offer, press, say } from "../../controls/dom.js";
import { clockText } from "../../controls/formatting.js";
import { showHelp } from "../../controls/help.js";
import { remoteOf } from "../../kernel/remote.js";
import { linked } from "../../kernel/widget-models.js";
import { ActorView } from "../../scene/actor-view.js";
import { isFree } from "../../scene/floor.js";
import { buildFurniture } from "../../scene/furniture.js";
import { entriesOf, PoseSheet } from "../../scene/pose-sheet.js";
import { sessionOf } from "../../state/session.js";
import { makeRoot, takeKeys } from "../../views/frame.js";
import { entryButton } from "../../xr/entry-button.js";
import { looksOf } from "./appearances.js";
import { audienceLanes } from "./audience-lanes.js";
import { AudienceScene, VIEWS } from "./audience-scene.js";
import { AudienceState } from "./audience-state.js";
import { dialsPanel } from "./dials-panel.js";
import { roomPanel, toggleSilence } from "./room-panel.js";

/** @import { Look } from "../../scene/figure.js" */
/** @import { Commands, View } from "../../views/frame.js" */
/** @import { Headset } from "../../xr/headset.js" */

/** @type {import("../../controls/keys.js").KeyTable} */
const KEYS = [
  ["Play", "Space", "Play or pause", { " ": ["play"] }],
  ["Play", "D P", "Slam the door, or ring a phone", { d: ["door"], p: ["phone"] }],
  ["Play", "S", "The speaker falls silent, or speaks again", { s: ["silence"] }],
  ["Attitude", "1 … 6", "Extremely positive to extremely bored, and critical", {}],
  ["Attitude", "Esc", "Set everyone again", { escape: ["stop"] }],
  ["View", "C", "Next camera", { c: ["camera"] }],
  ["View", "?", "This list", { "?": ["help"] }],
];
const POSES = "Poses";
const SEAT = [
  { kind: "chair", position: [0, 0, 0], size: [0.46, 0.84, 0.48], turn: 0, colour: "#66707f" },
  { kind: "table", position: [0, 0, -0.45], size: [0.84, 0.74, 0.5], turn: 0, colour: "#d8c3a0" },
];

/** @param {View} view */
export async function render(view) {
  const { model, signal } = view;
  const [session, height] = [await sessionOf(model), model.get("_height")];
  const rehearsal = new AudienceState(
    remoteOf(await linked(model, "_audience_state")),
    session,
    signal,
  );
  const root = makeRoot(view, session, `wb-audience ${height ? "wb-alone" : "wb-fill"}`);
  if (height) root.style.height = `${height}px`;
  const presets = Object.keys(rehearsal.facts.presets);
  /** @type {Commands} */
  const commands = {
    play: () => rehearsal.toggle(),
    door: () => rehearsal.happen("door"),
    phone: () => rehearsal.happen("phone"),
    silence: () => toggleSilence(rehearsal),
    value: (value) =>
      value !== null && value < 6 && rehearsal.set(rehearsal.ownPart(presets[value])),
    stop: () => rehearsal.choose([]),
    help: () => showHelp(root, KEYS),
  };
  takeKeys(root, commands, null, KEYS);
  session.on("leaving", (ask) => rehearsal.unsaved && ask(), signal);

  const stage = make("div", "wb-replay");
  const middle = make(
    "div",
    "wb-middle",
    {},
    stage,
    transport(rehearsal, commands, signal),
    audienceLanes(rehearsal, signal),
  );
  const room = roomPanel(root, rehearsal, (change) => rehearsal.emit("dress", change), signal);
  root.append(
    make(
      "div",
      "wb-three",
      {},
      middle,
      make("div", "wb-sides", {}, room, dialsPanel(rehearsal, signal)),
    ),
  );
  const theatre = await ActorView.open(model, stage, signal);
  if (theatre) {
    const enter = entryButton(root, theatre.bridge, signal, (headset) =>
      speakInHeadset(headset, theatre, rehearsal),
    );
    stage.append(
      make(
        "div",
        "wb-replay-tools",
        {},
        ...direct(theatre, rehearsal, commands, signal),
        make("div", "wb-segments", {}, enter),
      ),
    );
  }
  await rehearsal.load();
}

/**
 * @param {AudienceState} rehearsal
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function transport(rehearsal, commands, signal) {
  const play = button("", "", () => rehearsal.toggle(), "wb-play-button");
  const [time, note] = [make("span", "wb-elapsed"), make("small", "wb-grow")];
  let shown = "";
  function show() {
    const { playing, scene } = rehearsal;
    if (shown !== (shown = playing ? "Pause" : "Play"))
      fill(play, icon(playing ? "pause" : "play"), shown);
    play.classList.toggle("wb-primary", !playing);
    say(time, clockText(rehearsal.time, 0));
    say(
      note,
      scene.simulated
        ? "The model is fitted on simulated listeners. It is calibrated to the paper's rates of movement, which is not evidence."
        : "",
    );
  }
  rehearsal.watch("change", show, signal);
  return make(
    "div",
    "wb-row wb-teach-controls",
    {},
    play,
    time,
    note,
    button("?", "Keys", () => commands.help(null), "wb-square"),
  );
}

/**
 * Keeps the stage as the run and the chosen view say, and gives the view's controls.
 * @param {ActorView} theatre
 * @param {AudienceState} rehearsal
 * @param {Commands} commands
 * @param {AbortSignal} signal
 */
function direct(theatre, rehearsal, commands, signal) {
  const { codes, repertoire } = rehearsal.facts;
  const [views, parts] = [[...VIEWS, POSES], dropdown("Part", cast)];
  const buttons = views.map((name) => button(name, "", () => turnTo(name)));
  let [view, deals] = [VIEWS[0], 0];
  /** @type {Look[]} */
  let looks = [];
  const hall = () => (theatre.show instanceof AudienceScene ? theatre.show : null);

  function cast() {
    if (view !== POSES)
      return void theatre.stage(() => new AudienceScene(theatre, rehearsal, looks, () => view));
    const entries = entriesOf(repertoire, Object.keys(codes).indexOf(parts.value)).slice(
      0,
      codes[parts.value].length,
    );
    /** @param {any} parent */
    const furnish = (parent) =>
      SEAT.forEach((piece) => buildFurniture(theatre.shapes, parent, piece));
    theatre.stage(
      () =>
        new PoseSheet(theatre, repertoire, entries, () => rehearsal.advance(0), {
          cell: [1.35, 1.7],
          furnish,
        }),
    );
  }
  /** @param {string} name */
  function turnTo(name) {
    view = name;
    buttons.forEach((one, n) => press(one, views[n] === view));
    parts.hidden = view !== POSES;
    if (view !== POSES && hall()) hall()?.aim();
    else if (looks.length) cast();
  }
  /** @param {Partial<Look> | null} change */
  function dress(change) {
    if (change) for (const member of rehearsal.members) Object.assign(looks[member], change);
    else looks = looksOf(rehearsal.scene.seats.length, rehearsal.scene.seed + deals++);
    cast();
  }
  offer(parts, Object.keys(codes), "arms");
  turnTo(view);
  commands.camera = () => turnTo(VIEWS[(VIEWS.indexOf(view) + 1) % VIEWS.length]);
  rehearsal.speaker = () => {
    const { position, quaternion } = theatre.bridge.camera;
    return view === VIEWS[0] ? { head: [...position.toArray(), ...quaternion.toArray()] } : null;
  };
  rehearsal.on("run", () => ((deals = 0), dress(null)), signal);
  rehearsal.on("dress", dress, signal);
  rehearsal.on("entered", () => turnTo(VIEWS[0]), signal);
  rehearsal.on("step", () => hall()?.step(), signal);
  rehearsal.on("turns", (turns) => hall()?.startle(turns), signal);
  rehearsal.on("change", () => (hall()?.markChosen(), theatre.wake()), signal);
  theatre.on("sight", () => theatre.inSight || theatre.immersed || rehearsal.toggle(false), signal);
  return [make("div", "wb-segments", {}, ...buttons), parts];
}

/**
 * The right trigger plays and pauses.
 * @param {Headset} headset
 * @param {ActorView} theatre
 * @param {AudienceState} rehearsal
 */
function speakInHeadset(headset, theatre, rehearsal) {
  const [atDesk, { left, right, signal }] = [rehearsal.speaker, headset];
  const stand = () => headset.standAt(rehearsal.scene.speaker.with(1, 0), 0);
  theatre.immersed = true;
  rehearsal.emit("entered");
  stand();
  rehearsal.on("run", stand, signal);
  headset.moving.isFree = (point) => isFree(rehearsal.scene.room, point);
  rehearsal.speaker = () => {
    const parts = Object.entries({
      head: headset.head,
      left_hand: left.pose,
      right_hand: right.pose,
    });
    return Object.fromEntries(
      parts.flatMap(([name, pose]) => (pose ? [[name, [...pose.position, ...pose.rotation]]] : [])),
    );
  };
  headset.on("frame", () => {
    if (right.pressed("trigger")) rehearsal.toggle();
    if (theatre.show instanceof AudienceScene) theatre.show.speaker = headset.head.position;
    theatre.tick();
    theatre.show?.pose();
  });
  headset.on("away", () => rehearsal.toggle(false));
  signal.addEventListener("abort", () => {
    [theatre.immersed, rehearsal.speaker] = [false, atDesk];
    if (theatre.show instanceof AudienceScene) theatre.show.speaker = rehearsal.scene.speaker;
    theatre.wake();
  });
  rehearsal.toggle(true);
}
