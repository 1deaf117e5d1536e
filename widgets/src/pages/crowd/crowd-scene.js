// Directs the replay: she turns as the gaze says, people stand where they were dragged, and each
// wears their score.

import { make, say } from "../../controls/dom.js";
import { CHARACTER } from "../../playback/motion.js";
import { HERS } from "../../scene/recording-scene.js";
import { add, distance, from, multiply, rotate, turn } from "../../scene/vectors.js";
import { ENGAGED, gazeText, shortNames } from "./crowd-state.js";

/** @import { RecordingScene, Direction } from "../../scene/recording-scene.js" */
/** @import { CrowdState } from "./crowd-state.js" */
/** @import { Motion, Pose } from "../../playback/motion.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { Bridge } from "../../scene/three-bridge.js" */

const RADIANS = Math.PI / 180;

/**
 * A pose of someone whose `head` is moved as a `CrowdState`'s moves say.
 * @param {Pose | null} pose
 * @param {Pose | null} head
 * @param {number[] | undefined} move
 * @returns {Pose | null}
 */
export function moved(pose, head, move) {
  if (!pose || !head || !move) return pose;
  const by = turn(move[2] * RADIANS);
  const pivot = { position: add(head.position, [move[0], 0, move[1]]), rotation: by };
  return {
    position: from(pivot, add(pose.position, head.position, -1)),
    rotation: pose.rotation && multiply(by, pose.rotation),
  };
}

export class CrowdScene {
  caption = make("div", "wb-gaze-caption", { role: "status", "aria-live": "off" });
  element = make("div", "wb-tags", {}, this.caption);
  /** @type {Map<string, HTMLElement>} */
  #tags = new Map();

  /** @param {CrowdState} crowding */
  constructor(crowding) {
    this.crowding = crowding;
    this.events = crowding;
  }

  /**
   * @param {RecordingScene} cast
   * @param {Shapes} shapes
   */
  dress(cast, shapes) {
    const beam = shapes.mark(cast.root, "cylinder", HERS, [0.02, 1, 0.02], [0, 0, 0], 0.75);
    this.drawn = { shapes, beam };
    const names = shortNames([...cast.people.keys()]);
    this.#tags = new Map(
      [...names].map(([name, short]) => [name, make("span", "", { title: short })]),
    );
    this.element.replaceChildren(this.caption, ...this.#tags.values());
  }

  /**
   * @param {Motion} motion
   * @param {number} time
   * @returns {Direction}
   */
  direct(motion, time) {
    const { moves } = this.crowding;
    const { turn: angles, target } = (this.moment = this.crowding.at(time));
    /** @type {(actor: string, part: string) => Pose | null} */
    const recorded = (actor, part) => motion.pose(motion.trackOf(actor, part), time);
    /** @type {Direction["move"]} */
    const move = (name, pose) =>
      moves.has(name) ? moved(pose, recorded(name, "head"), moves.get(name)) : pose;
    const position = recorded(CHARACTER, "head")?.position;
    if (this.drawn) this.drawn.beam.visible = false;
    if (!angles || !position) return { move };

    const [eyeYaw, eyePitch, yaw, pitch, body] = angles.map((angle) => angle * RADIANS);
    const seen = target && move(target, recorded(target, "head"));
    if (seen && this.drawn) {
      const way = rotate(turn(eyeYaw, eyePitch), [0, 0, -1]);
      const length = Math.max(distance(position, seen.position) - 0.15, 0.2);
      this.drawn.shapes.stretch(
        this.drawn.beam,
        add(position, way, 0.14),
        add(position, way, length),
      );
      this.drawn.beam.visible = true;
    }
    const her = {
      head: { position, rotation: turn(yaw, pitch) },
      torso: { position: add(position, [0, -0.31, 0]), rotation: turn(body) },
    };
    return { move, her, eyes: [eyeYaw - yaw, eyePitch - pitch] };
  }

  /**
   * @param {RecordingScene} cast
   * @param {Bridge} bridge
   * @param {number} width
   * @param {number} height
   */
  overlay(cast, { camera, three }, width, height) {
    if (!this.moment) return;
    const scores = new Map(this.moment.people.map(({ name, score }) => [name, score]));
    const point = new three.Vector();
    say(this.caption, gazeText(this.moment));
    /** @type {(name: string) => number} */
    const rank = (name) => (name === this.moment?.target ? 2 : (scores.get(name) ?? -1));
    /** @type {number[][]} */
    const taken = [];
    for (const [name, tag] of [...this.#tags].sort(([a], [b]) => rank(b) - rank(a))) {
      const [head, score] = [cast.people.get(name)?.head, scores.get(name)];
      point.copy(head.position).setY(head.position.y + 0.2);
      const { x, y, z } = point.project(camera);
      const [left, top] = [((1 + x) * width) / 2, ((1 - y) * height) / 2];
      const covered = taken.some(([a, b]) => Math.abs(a - left) < 46 && Math.abs(b - top) < 15);
      tag.hidden = score === undefined || !head.visible || Math.abs(z) > 1 || covered;
      if (score === undefined || tag.hidden) continue;
      taken.push([left, top]);
      say(tag, `${tag.title}: ${score.toFixed(2)}`);
      tag.className = `${score >= ENGAGED ? "wb-keen" : ""} ${name === this.moment.target ? "wb-target" : ""}`;
      tag.style.transform = `translate(${left}px, ${top}px)`;
    }
  }
}
