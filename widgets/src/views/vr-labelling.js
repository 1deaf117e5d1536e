// Labelling in VR, from inside the replay. Each button runs the same command as its key does.

import { colourOf, textColourOn } from "../controls/palette.js";
import { framingOf } from "../scene/cameras.js";
import { isFree } from "../scene/floor.js";
import { add, fromAngles, rotate, toWorld } from "../scene/vectors.js";
import { heldText } from "../timeline/live-labeller.js";
import { Captions, CardPanel } from "../xr/boards.js";
import { COLOURS, facing, Panel } from "../xr/panel.js";
import { ViewScreens } from "./vr-views.js";
import { WristPanel } from "./vr-wrist.js";

/** @import { Frame } from "./frame.js" */
/** @import { ReplayHandle } from "./replay.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Caption, Card } from "../xr/boards.js" */
/** @import { Controller } from "../xr/controller.js" */
/** @import { Headset } from "../xr/headset.js" */

const [BADGE_SECONDS, NOTICE_SECONDS] = [0.5, 5];
/**
 * Scrubbing speed with the stick pushed fully, in seconds of the recording for each real second.
 */
const SCRUB = 12;

/**
 * Show the replay in a headset, with controls for labelling, until the VR session ends.
 * @param {Headset} headset
 * @param {Frame} frame
 * @param {Session} session
 * @param {ReplayHandle} replay
 */
export function labelInHeadset(headset, { commands }, session, replay) {
  const { left, right, signal } = headset;
  const { playback, labelling } = session;
  const { clock } = playback;
  const cardPanel = new CardPanel(headset);
  const views = new ViewScreens(headset);
  const captions = new Captions(headset);
  const notices = new Captions(headset, 0.1);
  const badge = new ValueBadge(headset);
  /** @type {Card | null} */
  let help = null;
  /** @type {{caption: Caption, left: number}} `left` is the seconds for which it still shows. */
  let notice = { caption: { text: "" }, left: 0 };

  /** @type {(value: number | null, hand: Controller) => void} */
  const applyValue = (value, hand) =>
    session.afterSelection(() => {
      help = null;
      labelling.applyValue(value);
      if (labelling.blockedReason) return;
      badge.light(value === null ? "Clear" : session.values[value], value, hand);
      hand.vibrate();
    });
  const showHelp = () => (help = helpCard(session, () => (help = null)));
  const wrist = new WristPanel(headset, session, commands, { applyValue, help: showHelp });

  function readButtons(/** @type {number} */ seconds) {
    if (left.pressed("lower")) applyValue(0, left);
    if (left.pressed("upper")) applyValue(upperValue(session), left);
    if (left.pressed("grip") && !commands.skip) commands.stop();
    if (left.pressed("trigger")) {
      help = null;
      session.afterSelection(() => commands.play());
    }
    if (right.pressed("lower")) views.toggle(0);
    if (right.pressed("upper")) views.toggle(1);
    const push = right.holds("grip") ? right.stick[0] : 0;
    if (!push) return;
    // If playback continued between two seeks, it would label a sliver in every frame.
    clock.pause();
    clock.seek(clock.time + SCRUB * push * Math.abs(push) * seconds);
  }

  /** @type {(time: number, seconds: number) => void} */
  const frame = (_, seconds) => {
    readButtons(seconds);
    playback.tick();
    const scene = replay.currentScene();
    scene?.show(clock.time, replay.options);
    views.show(scene, playback.person, clock.time, seconds);
    scene?.room.seenFrom(headset.head.position);
    const { held } = labelling.live;
    notice.left -= seconds;
    captions.show(
      [
        !help && replay.options.context && { text: scene?.motion.subtitleAt(clock.time) ?? "" },
        held && {
          text: `${heldText(held, session.values)}${clock.playing ? "" : ", once it plays"}`,
          colour: colourOf(held.value),
          ink: textColourOn(held.value),
        },
      ],
      seconds,
    );
    notices.show([notice.left > 0 && notice.caption], seconds);
    cardPanel.show(help, seconds);
    if (help) wrist.hide();
    else wrist.show(seconds);
    badge.show(seconds);
  };

  /** @type {(text: string, isError: boolean) => void} */
  const tell = (text, isError) => {
    const caption = { text, colour: isError ? COLOURS.alert : COLOURS.accent, ink: COLOURS.paper };
    notice = { caption, left: NOTICE_SECONDS * (isError ? 2 : 1) };
  };
  /** @param {{start: number, end: number}} [range] */
  const moveToPeople = (range) => {
    if (!playback.motion) return;
    const { centre, radius, bearing } = framingOf(playback.motion, playback.person, range);
    headset.standAt(...placeToWatch(centre, radius, bearing, headset.locomotion.isFree));
  };
  const pause = () => (labelling.live.release(), clock.pause());

  headset.locomotion.isFree = (point) => isFree(playback.motion?.room ?? null, point);
  headset.locomotion.isStickReserved = () => right.holds("grip");
  headset.pointers[0].enabled = false;
  headset.on("frame", frame);
  headset.on("away menu", pause);
  session.on("notice", tell, signal);
  const tellProblem = () => session.training.problem && tell(session.training.problem, true);
  session.on("training", tellProblem, signal);
  const tellOffline = () => session.link.state !== "up" && tell(labelling.blockedReason, true);
  session.link.on("state", tellOffline, signal);
  playback.on("motion", () => moveToPeople(), signal);
  playback.on("focus", moveToPeople, signal);
  playback.inHeadsetUntil(signal);
  moveToPeople();
  showHelp();
}

/**
 * Return a free position beside the people and the yaw that faces them, as near to `bearing` as the
 * room allows.
 * @param {number[]} centre
 * @param {number} radius
 * @param {number} bearing
 * @param {(point: number[]) => boolean} free
 * @returns {[number[], number]}
 */
function placeToWatch(centre, radius, bearing, free) {
  /** @type {[number[], number][]} */
  const places = [1, 0.7, 0.4].flatMap((share) =>
    [0, 0.4, -0.4, -1.9, 0.8, -1.5, -2.3].map((off) => {
      const away = rotate(fromAngles(bearing + off), [0, 0, share * Math.min(radius + 1, 5)]);
      return /** @type {[number[], number]} */ ([add(centre, away), bearing + off]);
    }),
  );
  return places.find(([point]) => free(point)) ?? [centre, bearing];
}

/**
 * Return the value that the Y button gives: the first event, or else the last value.
 * @param {Session} session
 */
function upperValue({ kind, values }) {
  return kind === "event" ? 1 : values.length - 1;
}

/**
 * Return the card that explains the controllers.
 * @param {Session} session
 * @param {() => void} close
 * @returns {Card}
 */
function helpCard(session, close) {
  const [lower = "low", upper = "high"] = [0, upperValue(session)].map((n) => session.values[n]);
  const lines = [
    "Left trigger: play or pause.",
    session.kind === "event"
      ? `X marks what plays next as watched. Y marks ${upper}. Left grip stops marking.`
      : `X labels what plays next as ${lower}, and Y as ${upper}. Left grip stops labelling.`,
    "A shows the player's view, and B shows the character's.",
    "Left stick: walk. Right stick: turn, or push to teleport.",
    "Right grip and stick: move through the recording.",
    "Raise your left hand to see the timeline, Undo and Train. To click, point and pull the right trigger.",
  ];
  return {
    title: "Labelling in VR",
    text: lines.join("\n"),
    buttons: [{ name: "Got it", press: close }],
  };
}

/** Briefly shows a value's name beside the hand that chose it. */
class ValueBadge {
  #left = 0;
  /** @type {Controller | null} */
  #hand = null;

  /** @param {Headset} headset */
  constructor(headset) {
    this.headset = headset;
    this.panel = new Panel(headset, [256, 128], 0.13, false);
  }

  /** @type {(name: string, value: number | null, hand: Controller) => void} */
  light = (name, value, hand) => {
    const { panel } = this;
    [this.#left, this.#hand] = [BADGE_SECONDS, hand];
    panel.paint(`${value} ${name}`, () => {
      panel.fill([0, 0, 256, 112], colourOf(value), 40);
      const colour = textColourOn(value);
      panel.write(name, [14, 0, 228, 112], 64, { colour, align: "center", bold: true });
    });
  };

  /** @param {number} seconds */
  show(seconds) {
    const [pose, { head }] = [this.#hand?.pose, this.headset];
    const inward = this.#hand?.side === "left" ? 0.13 : -0.13;
    const beside = pose && toWorld(facing(pose.position, head.position), [inward, 0.01, 0.04]);
    this.panel.setPose(beside && this.#left > 0 ? facing(beside, head.position) : null);
    this.#left -= seconds;
  }
}
