// Unpacks the poses of a recording that Python sent, and interpolates between their frames.

/** @import { PackedMotion } from "../kernel/messages.js" */
/** @typedef {{position: number[], rotation: number[] | null}} Pose Metres, and a quaternion xyzw. */
/** @typedef {{name: string, parts: Map<string, number>}} TrackedActor `parts` maps each part's name to its track number. */

/** The name of the actor who is the character. */
export const CHARACTER = "character";
const POSE_SIZE = 7;

/**
 * Copy the bytes of a message into their own buffer, which is aligned for any typed array.
 * @param {DataView} bytes
 */
export function bufferOf(bytes) {
  return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
}

/**
 * A recording in the browser: its poses over time, and its room, subtitles, events and audio.
 * `poses` has the shape [frames, tracks, 7], for a position and a quaternion, and holds NaN where a
 * part was not tracked. A track is one part of an actor, or one prop.
 */
export class Motion {
  /** @param {PackedMotion} packed */
  constructor(packed) {
    this.name = packed.name;
    this.duration = packed.duration;
    this.rate = packed.rate;
    /** The longest gap between frames that is interpolated, in seconds. */
    this.gap = packed.gap;
    this.times = new Float64Array(bufferOf(packed.times));
    this.poses = new Float32Array(bufferOf(packed.poses));
    /** The point of the recording's own coordinates that is at the centre of the scene. */
    this.origin = packed.origin;
    this.tracks = 0;
    /** @type {TrackedActor[]} */
    this.actors = packed.actors.map(({ name, parts }) => ({
      name,
      parts: new Map(parts.map((part) => [part, this.tracks++])),
    }));
    this.props = packed.props.map((prop) => ({ ...prop, track: this.tracks++ }));
    this.room = packed.room;
    this.subtitles = packed.subtitles;
    this.events = packed.events;
    this.audio = packed.audio;
    /** The least radius of the floor, in metres. */
    this.floor = packed.floor ?? 0;
  }

  /**
   * Add the latest poses of a live stream. The motion keeps two frames, these and the previous
   * ones, so that the view can interpolate between them.
   * @param {number} time
   * @param {Float32Array} poses
   */
  pushLivePoses(time, poses) {
    const size = this.tracks * POSE_SIZE;
    if (poses.length !== size) return;
    this.times.set([Math.min(this.times[1], time - 1e-3), time]);
    this.poses.copyWithin(0, size).set(poses, size);
    this.gap = Infinity;
  }

  /**
   * Return the index of the last frame at or before `time`.
   * @param {number} time
   */
  frameAt(time) {
    let [low, high] = [0, this.times.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.times[middle] <= time + 1e-9) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * Return the time of the frame just after `time` (1) or just before it (-1).
   * @param {number} time
   * @param {1 | -1} direction
   */
  step(time, direction) {
    const frame = this.frameAt(time);
    const between = direction < 0 && time > this.times[frame] + 1e-6;
    return this.times[between ? frame : frame + direction] ?? time;
  }

  /**
   * Return a track's pose at `time`, interpolated between frames.
   * @param {number | undefined} track
   * @param {number} time
   * @returns {Pose | null} Null if the part is not tracked at that time.
   */
  pose(track, time) {
    if (track === undefined) return null;
    const frame = this.frameAt(time);
    const first = this.#row(frame, track);
    if (Number.isNaN(first[0])) return null;
    const [age, span] = [time - this.times[frame], this.times[frame + 1] - this.times[frame]];
    if (span > this.gap && age > 1 / this.rate) return null;
    const next = span <= this.gap ? this.#row(frame + 1, track) : first;
    /** @type {(from: number, to: number) => number[]} */
    const blend = (from, to) => {
      const [a, b] = [first.slice(from, to), next.slice(from, to)];
      if (next === first || Number.isNaN(b[0])) return a;
      const sign = from > 0 && a.reduce((sum, v, i) => sum + v * b[i], 0) < 0 ? -1 : 1;
      return a.map((v, i) => v + (age / span) * (sign * b[i] - v));
    };
    const rotation = blend(3, 7);
    const size = Math.hypot(...rotation);
    return { position: blend(0, 3), rotation: size > 0 ? rotation.map((v) => v / size) : null };
  }

  /**
   * Return the time of the first frame after `time` in which a track is tracked, if there is one.
   * @param {number} track
   * @param {number} time
   */
  nextTracked(track, time) {
    return this.times.find((at, frame) => at > time && this.#has(frame, track, 0));
  }

  /**
   * Return whether a track has a rotation in any frame. A Kinect's joints, for example, have none.
   * @param {number | undefined} track
   */
  hasRotation(track) {
    return track !== undefined && this.times.some((_, frame) => this.#has(frame, track, 3));
  }

  /**
   * Return a track's positions at `count` evenly spaced frames, leaving out untracked ones.
   * @param {number | undefined} track
   * @param {number} [count]
   * @param {{start: number, end: number}} [range] The part of the recording to sample. The
   *   default is all of it.
   */
  samplePositions(track, count = 200, range) {
    if (track === undefined) return [];
    const [first, last] = range
      ? [this.frameAt(range.start), this.frameAt(range.end)]
      : [0, this.times.length];
    const frames = Array.from({ length: count }, (_, i) => first + (i * (last - first)) / count);
    const rows = frames.map((frame) => this.#row(Math.floor(frame), track).slice(0, 3));
    return rows.filter((place) => !Number.isNaN(place[0]));
  }

  /**
   * Return the track number of an actor's part, or undefined if the recording lacks it.
   * @param {string} actor
   * @param {string} part
   */
  trackOf(actor, part) {
    return this.actors.find(({ name }) => name === actor)?.parts.get(part);
  }

  /**
   * Return the subtitle at `time`, or an empty string.
   * @param {number} time
   */
  subtitleAt(time) {
    return this.subtitles.find(({ start, end }) => start <= time && time < end)?.text ?? "";
  }

  /**
   * @param {number} frame
   * @param {number} track
   * @param {number} column 0 for the position, or 3 for the rotation.
   */
  #has(frame, track, column) {
    return !Number.isNaN(this.poses[(frame * this.tracks + track) * POSE_SIZE + column]);
  }

  /**
   * @param {number} frame
   * @param {number} track
   */
  #row(frame, track) {
    const at = (frame * this.tracks + track) * POSE_SIZE;
    return Array.from(this.poses.subarray(at, at + POSE_SIZE));
  }
}
