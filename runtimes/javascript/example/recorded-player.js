// Replays one of the project's recordings for a detector, when the workbench opens this example.

import { Vector3 } from "three";
import { FrameLoop } from "../body-language.js";
import { Actor } from "../engine/actor.js";

/** @import { Detector } from "../body-language.js" */
/** @import { Pose } from "../engine/poses.js" */

/**
 * @typedef {object} Recording What `replay_file` in the workbench writes.
 * @property {string} name
 * @property {string} person The person whose answers are shown.
 * @property {string[]} lacks What the model needs and the recording does not have.
 * @property {boolean} isCut Whether this is only the start of the recording.
 * @property {number} peopleLeftOut
 * @property {{name: string, parts: Columns, channels: Columns}[]} actors
 * @property {number[]} times Each frame's time, in seconds.
 * @property {Float32Array} numbers A row for each frame.
 */
/** @typedef {[name: string, firstColumn: number][]} Columns */

const POSE_LENGTH = 7;
/** The last frame stays for this long, so that the last answer can be read. */
const END_SECONDS = 1;
const FACING_SAMPLES = 50;

/**
 * @param {string} url
 * @returns {Promise<Recording>}
 */
export async function loadRecording(url) {
  const bytes = await (await fetch(url)).arrayBuffer();
  const end = 4 + new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.slice(4, end)));
  return { ...header, numbers: new Float32Array(bytes.slice(end)) };
}

/** An actor whose poses come from a row of numbers. Unlike an object, a row may lack a rotation. */
export class RecordedActor extends Actor {
  /** @type {Float32Array} */
  #row = new Float32Array();
  #partColumns;
  #channelColumns;

  /** @param {Recording["actors"][number]} actor */
  constructor({ name, parts, channels }) {
    super({ name });
    this.parts = Object.fromEntries(parts.map(([part]) => [part, null]));
    this.#partColumns = new Map(parts);
    this.#channelColumns = channels;
  }

  /** @param {Float32Array} row */
  take(row) {
    this.#row = row;
    for (const [name, column] of this.#channelColumns) this.setChannel(name, row[column]);
  }

  /**
   * @param {string} part
   * @returns {Pose}
   */
  poseOf(part) {
    const first = this.#partColumns.get(part);
    if (first === undefined) return super.poseOf(part);
    return /** @type {Pose} */ (Array.from(this.#row.subarray(first, first + POSE_LENGTH)));
  }
}

/** Gives a detector every frame of a recording at its own time, whatever the screen's rate is. */
export class RecordedPlayer {
  /** The seconds since the start of the recording. */
  time = 0;
  #nextFrame = 0;
  #loop;

  /**
   * @param {Recording} recording
   * @param {Detector} detector
   */
  constructor(recording, detector) {
    this.recording = recording;
    this.detector = detector;
    this.duration = recording.times[recording.times.length - 1];
    this.actors = recording.actors.map((actor) => new RecordedActor(actor));
    this.person = this.actors[recording.actors.findIndex(({ name }) => name === recording.person)];
    /** The way that the person faces on average, in radians from +Z towards +X. */
    this.facing = this.#usualFacing();
    this.#loop = new FrameLoop(...this.actors, detector);
  }

  /**
   * Play on, and start again after the end.
   * @param {number} seconds The time since the last frame.
   */
  move(seconds) {
    this.seek(this.time > this.duration + END_SECONDS ? 0 : this.time + seconds);
  }

  /**
   * Go to a time. An answer depends on the past, so going back replays from the start.
   * @param {number} time
   */
  seek(time) {
    const { times } = this.recording;
    if (time < this.time) {
      this.detector.reset();
      this.#nextFrame = 0;
    }
    this.time = time;
    for (; times[this.#nextFrame] <= time; this.#nextFrame++) {
      this.#takeFrame(this.#nextFrame);
      this.#loop.time = times[this.#nextFrame];
      this.#loop.update(0);
    }
  }

  /** @param {number} frame */
  #takeFrame(frame) {
    const { numbers, times } = this.recording;
    const width = numbers.length / times.length;
    for (const actor of this.actors)
      actor.take(numbers.subarray(frame * width, (frame + 1) * width));
  }

  #usualFacing() {
    const sum = new Vector3();
    for (let n = 0; n < FACING_SAMPLES; n++) {
      this.#takeFrame(Math.floor((n / FACING_SAMPLES) * this.recording.times.length));
      const [left, right, [, , , x, y, z, w]] = ["left_shoulder", "right_shoulder", "head"].map(
        (part) => this.person.poseOf(part),
      );
      const ofShoulders = new Vector3(right[2] - left[2], 0, left[0] - right[0]);
      const ofHead = new Vector3(-2 * (x * z + w * y), 0, 2 * (x * x + y * y) - 1);
      const known = [ofShoulders, ofHead].find((way) => way.length() > 0);
      if (known) sum.add(known.normalize());
    }
    return Math.atan2(sum.x, sum.z);
  }
}
