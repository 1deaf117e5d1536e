// The audience in its room.

import { Actor, ease } from "../../scene/actor.js";
import { Figure, HER_LOOK } from "../../scene/figure.js";
import { buildFurniture } from "../../scene/furniture.js";
import { add, anglesOf, clamp, distance, rotate, turn, unit, wrap } from "../../scene/vectors.js";

/** @import { Look } from "../../scene/figure.js" */
/** @import { AudienceState, Turn } from "./audience-state.js" */
/** @import { ActorView } from "../../scene/actor-view.js" */

export const VIEWS = ["Speaker", "Free"];
const RADIANS = Math.PI / 180;
// As in `replaying.py`.
const [FURTHEST_LOOK, AVERTED, HEAD_HEIGHT] = [75 * RADIANS, 0.4, 1.18];
const TURNING_SECONDS = 0.3;
// In a large audience, members take turns to be posed, for this long in each frame.
const [POSING_MS, LEAST_POSED] = [2, 12];
const FINE_UP_TO = 30;

class Member {
  /** @type {Turn | null} */
  turn = null;
  /** Of the head, in radians to their left. */
  yaw = 0;
  /** @type {[time: number, poses: number[]] | null} */
  #due = null;
  #attending = 1;
  #posedAt = 0;

  /**
   * @param {Actor} actor
   * @param {Figure} figure
   * @param {number} lag From 0 to 1, so that no two move at the same instant.
   */
  constructor(actor, figure, lag) {
    this.actor = actor;
    this.figure = figure;
    this.lag = lag;
    this.gaze = 0;
  }

  /**
   * @param {number[]} poses
   * @param {number} time
   */
  expect(poses, time) {
    if (this.#due) this.#adopt(this.#due[1], false);
    this.#due = [time + 1.2 * this.lag, poses];
  }

  /**
   * @param {number[]} poses
   * @param {number} time
   */
  start(poses, time) {
    this.#adopt(poses, true);
    [this.#posedAt, this.#attending] = [time, this.gaze ? AVERTED : 1];
  }

  /**
   * @param {number} time
   * @param {number[]} speaker
   */
  pose(time, speaker) {
    const { actor, figure, turn } = this;
    const seconds = time - this.#posedAt;
    actor.advance(seconds);
    if (this.#due && time >= this.#due[0]) this.#adopt(this.#due[1], false);
    this.#posedAt = time;
    this.#attending += ((this.gaze ? AVERTED : 1) - this.#attending) * Math.min(4 * seconds, 1);
    const { x, y, z } = figure.root.position;
    const [bearing, pitch] = anglesOf(add(speaker, [x, y + HEAD_HEIGHT, z], -1));
    const yaw = clamp(wrap(bearing - figure.root.rotation.y), -FURTHEST_LOOK, FURTHEST_LOOK);
    const into = turn ? time - turn[0] - 0.2 * this.lag : 0;
    const away = turn
      ? ease(into / TURNING_SECONDS) * ease((turn[3] - into) / (2 * TURNING_SECONDS) + 1)
      : 0;
    const [skeleton, face] = actor.pose({
      look: [yaw * this.#attending, 0.5 * pitch * this.#attending],
      startled: [(turn?.[2] ?? 0) * RADIANS, away],
    });
    figure.pose(skeleton, face);
    [this.yaw] = anglesOf(rotate(skeleton.head.rotation, [0, 0, -1]));
  }

  /** @type {(poses: number[], atOnce: boolean) => void} */
  #adopt = (poses, atOnce) => {
    this.actor.adopt(poses, atOnce);
    [this.gaze, this.#due] = [poses[1] % 4, null];
  };
}

export class AudienceScene {
  /** How many were posed for the last frame. */
  posed = 0;
  #next = 0;

  /**
   * @param {ActorView} theatre
   * @param {AudienceState} rehearsal
   * @param {Look[]} looks
   * @param {() => string} view
   */
  constructor(theatre, rehearsal, looks, view) {
    const { shapes, batch, root } = (this.theatre = theatre);
    const { scene, facts, poses, time } = (this.rehearsal = rehearsal);
    const [width, height, depth] = scene.room.size;
    this.view = view;
    /** Where they look. A headset moves it. */
    this.speaker = scene.speaker;
    shapes.ground(root, "box", "#b9a486", [width, 0.12, depth], [0, -0.06, 0]);
    shapes.walls(root, "#e4e0d8", [width, height + 0.02, depth], [0, height / 2 - 0.01, 0]);
    for (const piece of scene.room.furniture) {
      const hanging = ["picture", "window"].includes(piece.kind);
      const group = buildFurniture(shapes, batch.root, piece);
      for (const mesh of hanging ? group.children : []) mesh.castShadow = false;
    }
    this.members = scene.seats.map((seat, n) => {
      const figure = new Figure(
        scene.seats.length > FINE_UP_TO ? shapes.coarse : shapes,
        batch.root,
        looks[n],
      );
      const member = new Member(new Actor(facts.repertoire, n + 1), figure, (n * 0.618) % 1);
      figure.root.position.fromArray(seat);
      figure.root.rotation.y = scene.yaws[n] * RADIANS;
      member.start(poses[poses.length - 1][n], time);
      member.pose(time, this.speaker);
      return member;
    });
    // On the desk, since one over a head seems to belong to the row behind.
    this.marks = scene.seats.map((seat, n) => {
      const place = add(seat, rotate(turn(scene.yaws[n] * RADIANS), [0, 0.79, -0.64]));
      return shapes.mark(root, "ball", "#4f46d6", [0.1, 0.1, 0.1], place);
    });
    this.spot = shapes.group(root);
    this.spot.position.set(scene.speaker[0], 0, scene.speaker[2]);
    shapes.ring(this.spot, HER_LOOK.top, 0.25, 0.32, 0.8);
    this.markChosen();
  }

  markChosen() {
    this.marks.forEach(
      (mark, n) => (mark.visible = this.rehearsal.chosen.has(n) && !this.theatre.immersed),
    );
  }

  step() {
    const { poses, time } = this.rehearsal;
    this.members.forEach((member, n) => member.expect(poses[poses.length - 1][n], time));
  }

  /** @param {Turn[]} turns */
  startle(turns) {
    for (const turn of turns) this.members[turn[1]].turn = turn;
  }

  /** @param {number} seconds */
  advance(seconds) {
    return this.rehearsal.advance(seconds);
  }

  pose() {
    const [{ members }, until] = [this, performance.now() + POSING_MS];
    const enough = () => this.posed >= LEAST_POSED && performance.now() > until;
    for (this.posed = 0; this.posed < members.length && !enough(); this.posed++) {
      const member = members[this.#next++ % members.length];
      member.pose(this.rehearsal.time, this.speaker);
      this.theatre.batch.refresh(member.figure.root);
    }
  }

  aim() {
    const { seats, speaker, room } = this.rehearsal.scene;
    const { controls, camera } = this.theatre.bridge;
    const heads = seats.map((seat) => add(seat, [0, 0.9, 0]));
    const middle = heads.reduce((sum, head) => add(sum, head, 1 / heads.length), [0, 0, 0]);
    const [reach, own] = [Math.hypot(room.size[0], room.size[2]) / 2, this.view() === VIEWS[0]];
    Object.assign(controls, {
      enablePan: !own,
      enableZoom: !own,
      rotateSpeed: own ? -0.25 : 1,
      maxPolarAngle: own ? 3 : 1.54,
    });
    if (!own) return this.theatre.look(add(middle, [0.9, 0.75, 1.3], reach), middle, reach);
    // Orbiting a point just ahead is looking around.
    const ahead = add(speaker, unit(add(middle, speaker, -1)), 0.01);
    const half = Math.max(
      ...heads.map((head) => (Math.abs(head[0]) + 0.6) / (speaker[2] - head[2])),
    );
    const fov =
      (2 * Math.atan(Math.max(half / camera.aspect, 1.1 / distance(middle, speaker)))) / RADIANS;
    this.theatre.look(speaker, ahead, reach, clamp(fov, 25, 75));
  }
}
