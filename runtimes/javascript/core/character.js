// The character's side of a detector: its pose, whom it hears speaking, and where it looks.

import { ActorPoses } from "./actor-poses.js";
import { Attention } from "./attention.js";
import { TOLERANCE } from "./resampling.js";
import { Turning, wrap } from "./turning.js";

/** @import { Gaze } from "./answer-source.js" */
/** @import { GazeStyle } from "./attention.js" */
/** @import { ModelFile } from "./model-file.js" */
/** @import { Person } from "./person.js" */

const DEGREES = 180 / Math.PI;
const BEAM_RANGE = 50;
const MIN_CONFIDENCE = 0.3;
const SILENCE_SECONDS = 1;

/** The virtual character. For gaze and sound, it stays where its head was last set. */
export class Character {
  #zSign;
  #torso;
  #beamDegrees;
  #beamRadians;
  #beamConfidence;
  #place = new Float64Array(3);
  #isPlaced = false;
  /** The yaw of its torso or else its head, in degrees, or NaN if neither has a rotation. */
  #facing = NaN;
  #hasBeam = false;
  /** @type {Person | null} */
  #speaker = null;
  #lastHeard = -Infinity;
  #attention = new Attention();
  #turning = new Turning();
  /** @type {Map<string, number>} */
  #scores = new Map();

  /** @param {ModelFile} file */
  constructor(file) {
    this.poses = new ActorPoses(file.inputs.filter(({ role }) => role === "character"));
    this.#zSign = file.z_sign;
    this.#torso = this.poses.usePart("torso");
    this.#beamDegrees = this.poses.useChannel("beam_degrees");
    this.#beamRadians = this.poses.useChannel("beam_radians");
    this.#beamConfidence = this.poses.useChannel("beam_confidence");
  }

  /** Forget the earlier moments. */
  restart() {
    this.poses.restart();
    this.#isPlaced = this.#hasBeam = false;
    this.#lastHeard = -Infinity;
    this.#attention = new Attention();
    this.#turning = new Turning();
  }

  /**
   * Take the moment's pose. If the character has a sensor's sound beam, say who is speaking.
   * @param {number} time
   * @param {Person[]} people
   */
  observe(time, people) {
    const { head } = this.poses;
    if (head.position.isSet) {
      const { isSet, now } = this.#torso.rotation.isSet ? this.#torso.rotation : head.rotation;
      this.#facing = isSet ? 2 * Math.atan2(this.#zSign * now[1], now[3]) * DEGREES : NaN;
      for (let n = 0; n < 3; n++) this.#place[n] = head.position.now[n];
      this.#isPlaced = true;
    }
    this.#hasBeam ||= this.#beamDegrees.isSet || this.#beamRadians.isSet;
    if (!this.#hasBeam) return;
    this.#findSpeaker(time, people);
    const isHeard = time - this.#lastHeard < SILENCE_SECONDS - TOLERANCE;
    for (const person of people) {
      if (person.speaking.isSet) continue;
      person.speaking.now[0] = isHeard && person === this.#speaker ? 1 : 0;
      person.speaking.isSet = true;
    }
  }

  /**
   * @param {number} time A model frame's time.
   * @param {Person[]} people
   * @param {GazeStyle} style
   * @returns {Gaze | null} Where the character looks then, or null if it has no place yet.
   */
  look(time, people, style) {
    if (!this.#isPlaced) return null;
    this.#scores.clear();
    for (const { name, engagement } of people)
      if (engagement >= 0) this.#scores.set(name, engagement);
    this.#attention.step(time, this.#scores, style);
    const { lookedAt: target, reason } = this.#attention;
    const head = people.find(({ name }) => name === target)?.poses.head.position;
    const yaw = head?.isSet ? this.#yawTo(head.now) : NaN;
    const pitch = head?.isSet ? this.#pitchTo(head.now) : NaN;
    const rest = this.#facing || 0;
    const turning = this.#turning;
    turning.step(time, target, reason, yaw, pitch, rest);
    return {
      target,
      time,
      reason,
      eyeYaw: wrap(turning.eyeYaw - rest),
      eyePitch: turning.eyePitch,
      headYaw: wrap(turning.headYaw - rest),
      headPitch: turning.headPitch,
      bodyYaw: wrap(turning.bodyYaw - rest),
    };
  }

  /**
   * The speaker is the person who is nearest in angle to the beam.
   * @param {number} time
   * @param {Person[]} people
   */
  #findSpeaker(time, people) {
    let beam = this.#beamRadians.isSet ? this.#beamRadians.now[0] * DEGREES : Infinity;
    if (this.#beamDegrees.isSet) beam = this.#beamDegrees.now[0];
    const isDoubtful = this.#beamConfidence.isSet && this.#beamConfidence.now[0] < MIN_CONFIDENCE;
    if (!this.#isPlaced || isDoubtful || Math.abs(beam) > BEAM_RANGE + 1e-3) return;
    let nearest = Infinity;
    for (const person of people) {
      const { isSet, now } = person.poses.head.position;
      const bearing = isSet ? wrap(this.#yawTo(now) - this.#facing) : NaN;
      if (Math.abs(bearing) <= BEAM_RANGE && Math.abs(bearing - beam) < nearest) {
        nearest = Math.abs(bearing - beam);
        this.#speaker = person;
        this.#lastHeard = time;
      }
    }
  }

  /** @param {Float64Array} point */
  #yawTo(point) {
    const place = this.#place;
    return Math.atan2(place[0] - point[0], this.#zSign * (place[2] - point[2])) * DEGREES;
  }

  /** @param {Float64Array} point */
  #pitchTo(point) {
    const place = this.#place;
    const distance = Math.hypot(point[0] - place[0], point[2] - place[2]);
    return Math.atan2(point[1] - place[1], distance) * DEGREES;
  }
}
