// The 3D scene of the Audience page: the room, and the members who sit in it.

import { Actor, ease } from "../../scene/actor.js";
import { CHARACTER_APPEARANCE, Figure } from "../../scene/figure.js";
import { buildRoom } from "../../scene/room.js";
import {
  add,
  anglesOf,
  clamp,
  DEGREE,
  distance,
  fromAngles,
  rotate,
  unit,
  wrapAngle,
  yawOf,
} from "../../scene/vectors.js";
import { AvatarFigure } from "../../world/avatars/avatar-figure.js";
import { shareAvatars } from "./member-avatars.js";

/** @import { ActorView } from "../../scene/actor-view.js" */
/** @import { Appearance } from "../../scene/figure.js" */
/** @import { LoadedAvatar } from "../../world/avatars/avatar-figure.js" */
/** @import { AudienceState, Turn } from "./audience-state.js" */

/** The cameras: from the speaker's eyes, or orbiting the room. */
export const VIEWS = ["Speaker", "Free"];
// These match the values that Python uses when it saves a run as a recording.
const [MAX_HEAD_YAW, AVERTED_SHARE, HEAD_HEIGHT] = [75 * DEGREE, 0.4, 1.18];
const TURNING_SECONDS = 0.3;
// Posing a large audience would slow the frames, so each frame poses only as many as time allows.
const [POSING_MS, MIN_POSED] = [2, 12];
/** A larger audience than this is drawn with simpler shapes. */
const MAX_DETAILED_MEMBERS = 30;

/** One listener, who changes posture, follows the speaker and turns towards noises. */
class Member {
  /** @type {Turn | null} The member's latest turn of the head towards a noise. */
  turn = null;
  /** The head's yaw as it is drawn, in radians to the member's left. */
  yaw = 0;
  /**
   * The next poses, and when to start moving into them.
   * @type {[time: number, poses: number[]] | null}
   */
  #pending = null;
  /** How far the head turns towards the speaker, from 0 to 1. */
  #facingShare = 1;
  #posedAt = 0;

  /**
   * @param {Actor} actor
   * @param {Figure | AvatarFigure} figure
   * @param {number} lag A delay from 0 to 1, so that no two members move at the same instant.
   */
  constructor(actor, figure, lag) {
    this.actor = actor;
    this.figure = figure;
    this.lag = lag;
    this.gaze = 0;
  }

  /**
   * Schedule a move into `poses`, shortly after `time`.
   * @param {number[]} poses
   * @param {number} time
   */
  schedule(poses, time) {
    if (this.#pending) this.#adopt(this.#pending[1], false);
    this.#pending = [time + 1.2 * this.lag, poses];
  }

  /**
   * Take up `poses` at once, with no movement.
   * @param {number[]} poses
   * @param {number} time
   */
  start(poses, time) {
    this.#adopt(poses, true);
    [this.#posedAt, this.#facingShare] = [time, this.gaze ? AVERTED_SHARE : 1];
  }

  /**
   * Pose the figure for `time`, with the speaker's head at the position `speaker`.
   * @param {number} time
   * @param {number[]} speaker
   */
  pose(time, speaker) {
    const { actor, figure, turn } = this;
    const seconds = time - this.#posedAt;
    actor.advance(seconds);
    if (this.#pending && time >= this.#pending[0]) this.#adopt(this.#pending[1], false);
    this.#posedAt = time;
    this.#facingShare +=
      ((this.gaze ? AVERTED_SHARE : 1) - this.#facingShare) * Math.min(4 * seconds, 1);
    const { x, y, z } = figure.root.position;
    const [bearing, pitch] = anglesOf(add(speaker, [x, y + HEAD_HEIGHT, z], -1));
    const yaw = clamp(wrapAngle(bearing - figure.root.rotation.y), -MAX_HEAD_YAW, MAX_HEAD_YAW);
    const sinceTurn = turn ? time - turn[0] - 0.2 * this.lag : 0;
    const turnShare = turn
      ? ease(sinceTurn / TURNING_SECONDS) * ease((turn[3] - sinceTurn) / (2 * TURNING_SECONDS) + 1)
      : 0;
    const [skeleton, face] = actor.pose({
      look: [yaw * this.#facingShare, 0.5 * pitch * this.#facingShare],
      startled: [(turn?.[2] ?? 0) * DEGREE, turnShare],
    });
    figure.pose(skeleton, face);
    this.yaw = wrapAngle(yawOf(skeleton.head.rotation));
  }

  /**
   * @param {number[]} poses
   * @param {boolean} atOnce
   */
  #adopt(poses, atOnce) {
    this.actor.setPoses(poses, atOnce);
    [this.gaze, this.#pending] = [poses[1] % 4, null];
  }
}

/** The room and its members, for an `ActorView` to draw. */
export class AudienceScene {
  /** The number of members that were posed for the last frame. */
  posed = 0;
  #next = 0;

  /**
   * @param {ActorView} actorView
   * @param {AudienceState} audienceState
   * @param {Appearance[]} looks
   * @param {LoadedAvatar[]} avatars The members share these. With none, they are built-in figures.
   * @param {() => string} view Returns the name of the current camera, which is one of `VIEWS`.
   */
  constructor(actorView, audienceState, looks, avatars, view) {
    const { shapes, batch, root } = (this.actorView = actorView);
    const { scene, facts, poses, time } = (this.audienceState = audienceState);
    this.view = view;
    /** The position of the speaker's head, which members look at. A headset moves it. */
    this.speaker = scene.speaker;
    buildRoom(shapes, root, scene.room, "#b9a486", batch.root);
    const figureShapes = scene.seats.length > MAX_DETAILED_MEMBERS ? shapes.coarse : shapes;
    const shared = shareAvatars(avatars, scene.seats.length);
    this.members = scene.seats.map((seat, n) => {
      const avatar = shared[n];
      const figure = avatar
        ? Object.assign(new AvatarFigure(avatar, shapes, root), { isSeated: true })
        : new Figure(figureShapes, batch.root, looks[n]);
      const member = new Member(new Actor(facts.repertoire, n + 1), figure, (n * 0.618) % 1);
      figure.root.position.fromArray(seat);
      figure.root.rotation.y = scene.yaws[n] * DEGREE;
      member.start(poses[poses.length - 1][n], time);
      member.pose(time, this.speaker);
      return member;
    });
    // A chosen member's mark is on the desk, since above the head it seems to be in the row behind.
    this.marks = scene.seats.map((seat, n) => {
      const place = add(seat, rotate(fromAngles(scene.yaws[n] * DEGREE), [0, 0.79, -0.64]));
      return shapes.mark(root, "ball", "#4f46d6", [0.1, 0.1, 0.1], place);
    });
    const speakerSpot = shapes.group(root);
    speakerSpot.position.set(scene.speaker[0], 0, scene.speaker[2]);
    shapes.ring(speakerSpot, CHARACTER_APPEARANCE.top, 0.25, 0.32, 0.8);
    this.markChosen();
  }

  /** Show a mark at each chosen member, unless the scene is in a headset. */
  markChosen() {
    const { chosen } = this.audienceState;
    this.marks.forEach((mark, n) => (mark.visible = chosen.has(n) && !this.actorView.inHeadset));
  }

  /** Start every member moving into the poses of the newest step. */
  step() {
    const { poses, time } = this.audienceState;
    this.members.forEach((member, n) => member.schedule(poses[poses.length - 1][n], time));
  }

  /**
   * Turn members' heads towards a noise.
   * @param {Turn[]} turns
   */
  startle(turns) {
    for (const turn of turns) this.members[turn[1]].turn = turn;
  }

  /**
   * Advance the run's clock, and return whether it is playing.
   * @param {number} seconds
   */
  advance(seconds) {
    return this.audienceState.advance(seconds);
  }

  /** Pose as many members as this frame has time for, continuing from the last frame. */
  pose() {
    const [{ members }, deadline] = [this, performance.now() + POSING_MS];
    const enough = () => this.posed >= MIN_POSED && performance.now() > deadline;
    for (this.posed = 0; this.posed < members.length && !enough(); this.posed++) {
      const member = members[this.#next++ % members.length];
      member.pose(this.audienceState.time, this.speaker);
      if (member.figure instanceof Figure) this.actorView.batch.refresh(member.figure.root);
    }
  }

  /** Free what the avatars hold on the graphics card. */
  dispose() {
    for (const { figure } of this.members) if (figure instanceof AvatarFigure) figure.dispose();
  }

  /** Place the camera for the current view. */
  aim() {
    const { seats, speaker, room } = this.audienceState.scene;
    const { controls, camera } = this.actorView.bridge;
    const heads = seats.map((seat) => add(seat, [0, 0.9, 0]));
    const middle = heads.reduce((sum, head) => add(sum, head, 1 / heads.length), [0, 0, 0]);
    const reach = Math.hypot(room.size[0], room.size[2]) / 2;
    const asSpeaker = this.view() === VIEWS[0];
    Object.assign(controls, {
      enablePan: !asSpeaker,
      enableZoom: !asSpeaker,
      rotateSpeed: asSpeaker ? -0.25 : 1,
      maxPolarAngle: asSpeaker ? 3 : 1.54,
    });
    if (!asSpeaker)
      return this.actorView.setCamera(add(middle, [0.9, 0.75, 1.3], reach), middle, reach);
    // The controls can only orbit. Orbiting a point just ahead of the eye acts as looking around.
    const ahead = add(speaker, unit(add(middle, speaker, -1)), 0.01);
    const halfWidthSlope = Math.max(
      ...heads.map((head) => (Math.abs(head[0]) + 0.6) / (speaker[2] - head[2])),
    );
    const fov =
      (2 * Math.atan(Math.max(halfWidthSlope / camera.aspect, 1.1 / distance(middle, speaker)))) /
      DEGREE;
    this.actorView.setCamera(speaker, ahead, reach, clamp(fov, 25, 75));
  }
}
