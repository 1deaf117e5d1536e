// Changes the 3D replay for the Crowd page: the character turns as its gaze says, people stand
// where they were dragged, and each person has a tag with their score.

import { make, setText } from "../../controls/dom.js";
import { CHARACTER } from "../../playback/motion.js";
import { CHARACTER_COLOUR } from "../../scene/recording-scene.js";
import {
  add,
  DEGREE,
  distance,
  fromAngles,
  multiply,
  rotate,
  toWorld,
} from "../../scene/vectors.js";
import { ENGAGED_SCORE, gazeText, shortNames } from "./crowd-state.js";

/** @import { Motion, Pose } from "../../playback/motion.js" */
/** @import { PoseOverrides, RecordingScene } from "../../scene/recording-scene.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { Bridge } from "../../scene/three-bridge.js" */
/** @import { CrowdState } from "./crowd-state.js" */

/**
 * Return a body part's pose after its owner has been moved along the floor and turned.
 * @param {Pose | null} pose
 * @param {Pose | null} head The owner's head, about which they turn.
 * @param {number[] | undefined} move Metres along X and Z, and degrees to their left.
 * @returns {Pose | null}
 */
export function moved(pose, head, move) {
  if (!pose || !head || !move) return pose;
  const by = fromAngles(move[2] * DEGREE);
  const pivot = { position: add(head.position, [move[0], 0, move[1]]), rotation: by };
  return {
    position: toWorld(pivot, add(pose.position, head.position, -1)),
    rotation: pose.rotation && multiply(by, pose.rotation),
  };
}

/** The hooks through which the replay shows the crowd's gaze, moves and scores. */
export class CrowdScene {
  caption = make("div", "wb-gaze-caption", { role: "status", "aria-live": "off" });
  element = make("div", "wb-tags", this.caption);
  /** @type {Map<string, HTMLElement>} */
  #tags = new Map();

  /** @param {CrowdState} crowdState */
  constructor(crowdState) {
    this.crowdState = crowdState;
    this.events = crowdState;
  }

  /**
   * Add the line of gaze and the people's tags to a scene that has just been built.
   * @param {RecordingScene} scene
   * @param {Shapes} shapes
   */
  attach(scene, shapes) {
    const beam = shapes.mark(
      scene.root,
      "cylinder",
      CHARACTER_COLOUR,
      [0.02, 1, 0.02],
      [0, 0, 0],
      0.75,
    );
    this.gazeLine = { shapes, beam };
    const names = shortNames([...scene.people.keys()]);
    this.#tags = new Map(
      [...names].map(([name, short]) => [name, make("span", "", { title: short })]),
    );
    this.element.replaceChildren(this.caption, ...this.#tags.values());
  }

  /**
   * Return the poses that replace the recorded ones at `time`, and aim the line of gaze.
   * @param {Motion} motion
   * @param {number} time
   * @returns {PoseOverrides}
   */
  overridesAt(motion, time) {
    const { moves } = this.crowdState;
    const { turn: angles, target } = (this.moment = this.crowdState.at(time));
    /** @type {(actor: string, part: string) => Pose | null} */
    const recorded = (actor, part) => motion.pose(motion.trackOf(actor, part), time);
    /** @type {PoseOverrides["move"]} */
    const move = (name, pose) =>
      moves.has(name) ? moved(pose, recorded(name, "head"), moves.get(name)) : pose;
    const position = recorded(CHARACTER, "head")?.position;
    if (this.gazeLine) this.gazeLine.beam.visible = false;
    if (!angles || !position) return { move };

    const [eyeYaw, eyePitch, yaw, pitch, body] = angles.map((angle) => angle * DEGREE);
    const targetHead = target && move(target, recorded(target, "head"));
    if (targetHead && this.gazeLine) {
      const direction = rotate(fromAngles(eyeYaw, eyePitch), [0, 0, -1]);
      const length = Math.max(distance(position, targetHead.position) - 0.15, 0.2);
      const { shapes, beam } = this.gazeLine;
      shapes.stretch(beam, add(position, direction, 0.14), add(position, direction, length));
      beam.visible = true;
    }
    const head = { position, rotation: fromAngles(yaw, pitch) };
    const torso = { position: add(position, [0, -0.31, 0]), rotation: fromAngles(body) };
    return { move, character: { head, torso }, eyes: [eyeYaw - yaw, eyePitch - pitch] };
  }

  /**
   * Place the tags over the people's heads. Where tags would overlap, the one of the character's
   * target shows, or else the one with the higher score.
   * @param {RecordingScene} scene
   * @param {Bridge} bridge
   * @param {number} width
   * @param {number} height
   */
  updateOverlay(scene, { camera, three }, width, height) {
    if (!this.moment) return;
    const scores = new Map(this.moment.people.map(({ name, score }) => [name, score]));
    const point = new three.Vector();
    setText(this.caption, gazeText(this.moment));
    /** @type {(name: string) => number} */
    const rank = (name) => (name === this.moment?.target ? 2 : (scores.get(name) ?? -1));
    /** @type {number[][]} */
    const placed = [];
    for (const [name, tag] of [...this.#tags].sort(([a], [b]) => rank(b) - rank(a))) {
      const [head, score] = [scene.people.get(name)?.head, scores.get(name)];
      point.copy(head.position).setY(head.position.y + 0.2);
      const { x, y, z } = point.project(camera);
      const [left, top] = [((1 + x) * width) / 2, ((1 - y) * height) / 2];
      const covered = placed.some(([a, b]) => Math.abs(a - left) < 46 && Math.abs(b - top) < 15);
      tag.hidden = score === undefined || !head.visible || Math.abs(z) > 1 || covered;
      if (score === undefined || tag.hidden) continue;
      placed.push([left, top]);
      setText(tag, `${tag.title}: ${score.toFixed(2)}`);
      tag.className = `${score >= ENGAGED_SCORE ? "wb-engaged" : ""} ${name === this.moment.target ? "wb-target" : ""}`;
      tag.style.transform = `translate(${left}px, ${top}px)`;
    }
  }
}
