// Animates the character live: it follows its script, and looks at the person wherever they go.

import {
  add,
  anglesOf,
  clamp,
  DEGREE,
  fromAngles,
  rotate,
  toLocal,
  toWorld,
  unit,
  wrapAngle,
} from "../../scene/vectors.js";

/** @import { CharacterBuild, Line, PlannedSpot } from "../../kernel/messages.js" */
/** @import { Transform } from "../../scene/skeleton.js" */

const SIDES = [-1, 1];

/** @type {(angle: number, most: number) => number} Keep an angle within `most` either way. */
const limit = (angle, most) => clamp(angle, -most, most);

/** Smooths a vector towards a moving target, with gentle starts and stops, at any frame rate. */
class Smoother {
  /** @type {number[][] | null} */
  #stages = null;

  /** @param {number} lag The seconds by which the result trails its target. */
  constructor(lag) {
    this.lag = lag;
  }

  /**
   * Move towards `target` for `seconds`, and return the smoothed vector.
   * @param {number[]} target
   * @param {number} seconds
   */
  towards(target, seconds) {
    const share = 1 - Math.exp((-2 * seconds) / this.lag);
    const [first, second] = this.#stages ?? [target, target];
    const next = add(first, add(target, first, -1), share);
    this.#stages = [next, add(second, add(next, second, -1), share)];
    return this.#stages[1];
  }
}

/** Computes the character's poses from its script and the participant's position. */
export class ScriptedCharacter {
  /** @type {Line | null} The line that the character is saying, if any. */
  line = null;
  /** @type {Line | null} */
  #reaction = null;
  #gaze = new Smoother(0.3);
  #facing = new Smoother(1.1);
  #talk = new Smoother(0.3);
  #hands = SIDES.map(() => new Smoother(0.45));
  #pointing = 1;

  /**
   * @param {CharacterBuild} build
   * @param {PlannedSpot} spot
   * @param {Line[]} script
   * @param {(thing: string) => number[]} placeOf Returns the position of a prop or a piece of furniture.
   */
  constructor(build, spot, script, placeOf) {
    this.build = build;
    this.script = script;
    this.placeOf = placeOf;
    this.ahead = spot.turn * DEGREE;
    this.stance = {
      position: [spot.position[0], 0, spot.position[1]],
      rotation: fromAngles(this.ahead),
    };
  }

  /**
   * Say `line` from `time`, in place of the script. The script's clock keeps running, so that it
   * stays in step with the sound.
   * @param {Line} line
   * @param {number} time
   */
  react(line, time) {
    this.#reaction = { ...line, start: time, end: time + line.end };
  }

  /**
   * Return the pose of each body part at `time`, in seconds from the start of the stage.
   * @param {number} time
   * @param {number} seconds The time since the last call.
   * @param {number[]} person The position of the participant's head.
   * @returns {Record<string, Transform>}
   */
  pose(time, seconds, person) {
    const { heights, looking, gaze: limits } = this.build;
    const before = this.line;
    const line = (this.line =
      [this.#reaction, ...this.script].find((one) => one && one.start <= time && time < one.end) ??
      null);
    /** @type {(hertz: number) => number} */
    const wave = (hertz) => Math.sin(2 * Math.PI * hertz * time);
    const sway = [0.012 * wave(0.11) + 0.006 * wave(0.23), 0, 0.006 * wave(0.17)];
    /** @type {(height: number, share?: number) => number[]} */
    const at = (height, share = 1) => toWorld(this.stance, add([0, height, 0], sway, share));

    const shown = line?.thing && time < line.start + looking ? this.placeOf(line.thing) : null;
    const [targetYaw, targetPitch] = anglesOf(add(shown ?? person, at(heights.head), -1));
    // When the person goes behind the character, it stops following them and speaks to the room.
    const attention = shown
      ? 1
      : clamp(
          (limits.ignore_beyond - Math.abs(wrapAngle(targetYaw - this.ahead))) / limits.fade_width,
          0,
          1,
        );
    const towards = attention * wrapAngle(targetYaw - this.ahead);
    const [gaze, pitch] = this.#gaze.towards(
      [towards, attention * limit(targetPitch, 0.9)],
      seconds,
    );
    const bodyYaw = shown
      ? towards - limit(towards, limits.max_thing_yaw)
      : limit(limits.body_share * towards, limits.max_body_yaw);
    const [facing] = this.#facing.towards([bodyYaw], seconds);
    const [talk] = this.#talk.towards([line ? 1 : 0], seconds);

    const yaw = this.ahead + facing;
    const torso = { position: at(heights.torso), rotation: fromAngles(yaw, 0.012 * wave(0.25)) };
    const nod = talk * (0.02 * wave(1.3) + 0.015 * wave(2.1));
    const neck = limit(gaze - facing, limits.max_neck_yaw);
    if (shown && line !== before) this.#pointing = towards < facing ? 1 : -1;
    const [left_hand, right_hand] = SIDES.map((side, i) => {
      const target = this.#handPose(side, time, wave, shown && toLocal(torso, shown));
      const [x, y, z, ...angles] = this.#hands[i].towards(target, seconds);
      const rotation = fromAngles(yaw + side * angles[0], angles[1], side * angles[2]);
      return { position: toWorld(torso, [side * x, y, z]), rotation };
    });
    const headRotation = fromAngles(
      yaw + neck,
      limits.pitch_share * pitch + nod,
      0.04 * wave(0.13),
    );
    const head = { position: at(heights.head), rotation: headRotation };
    const hips = {
      position: at(heights.hips, 0.4),
      rotation: fromAngles(this.ahead + limits.hips_share * facing),
    };
    return { head, torso, hips, left_hand, right_hand };
  }

  /**
   * Return the pose that one hand moves towards, mirrored to be a right hand's.
   * @param {number} side -1 for the left hand, and 1 for the right.
   * @param {number} time
   * @param {(hertz: number) => number} wave
   * @param {number[] | null} shown Where the thing that is being shown is, in the torso's axes.
   */
  #handPose(side, time, wave, shown) {
    const { line, build } = this;
    const rest = build.resting[Math.floor(time / 17) % build.resting.length];
    if (!line) return rest;
    if (line.points) {
      if (!shown || side !== this.#pointing) return rest;
      const offset = add([side * shown[0], shown[1], shown[2]], build.shoulder, -1);
      const [yaw, pitch] = anglesOf(unit(offset));
      const { pointing_yaw, pointing_pitch, pointing_roll } = build.gaze;
      const angles = [clamp(yaw, ...pointing_yaw), clamp(pitch, ...pointing_pitch), pointing_roll];
      const arm = rotate(fromAngles(angles[0], angles[1]), [0, 0, -build.arm]);
      return [...add(build.shoulder, arm), ...angles];
    }
    if (line.gesture) {
      const { sides, pose, swing } = build.gestures[line.gesture];
      // Smoothing shrinks so quick a movement, so the swing is exaggerated to make up for it.
      return sides.includes(side)
        ? add(pose, [4 * swing, 0, 0, 0, 0, 0], wave(build.swings))
        : rest;
    }
    const gesturingSides = [[1], SIDES, [-1], []][line.text.length % 4];
    const early = time < line.start + 0.75 * (line.end - line.start);
    if (!early || !gesturingSides.includes(side)) return rest;
    return add(build.explaining, [0.03, 0.07, 0.02, 0.1, 0.2, 0.2], wave(0.9 + 0.1 * side));
  }
}
