// Plays an avatar's own animation clips on its nodes, and cross-fades from one to the next.

import { ease } from "../scene/actor.js";
import { clamp, dot, unit } from "../scene/vectors.js";

/** @import { ThreeObject } from "../scene/three-bridge.js" */
/**
 * @typedef {object} Channel The keys of one property of one node.
 * @property {boolean} stepped Whether each value holds until the next key.
 * @property {Float32Array} times
 * @property {Float32Array} values
 */
/**
 * @typedef {object} AvatarClip
 * @property {Map<number, Channel>} channels Each is under three times its node's index, plus the index of its property.
 * @property {number} seconds
 * @property {boolean} loop Whether it repeats. Otherwise its last pose is held.
 */

/** The length of a cross-fade. Python's `FADE_SECONDS` gives games the same. */
export const FADE_SECONDS = 0.25;
const PROPERTIES = ["position", "quaternion", "scale"];
const WIDTHS = [3, 4, 3];

/**
 * Read the floats that Python's `packed_clip` wrote.
 * @param {Float32Array} numbers
 * @param {boolean} loop
 * @returns {AvatarClip}
 */
export function unpackClip(numbers, loop) {
  const channels = new Map();
  let at = 1;
  /** @param {number} count */
  const take = (count) => numbers.subarray(at, (at += count));
  while (at < numbers.length) {
    const [node, property, stepped, count] = take(4);
    const [times, values] = [take(count), take(count * WIDTHS[property])];
    channels.set(3 * node + property, { stepped: !!stepped, times, values });
  }
  return { channels, seconds: numbers[0], loop };
}

/** Plays one clip at a time on the nodes of one figure. */
export class ClipPlayer {
  /** @type {{clip: AvatarClip | null, time: number, from: number}[]} The last is fading in. */
  #playing = [{ clip: null, time: 0, from: 1 }];
  #fadeAge = Infinity;
  /** @type {Map<number, number[]>} The resting value of each property that a clip has moved. */
  #rests = new Map();
  #nodes;

  /** @param {ThreeObject[]} nodes The figure's nodes by their index in the file, all at rest. */
  constructor(nodes) {
    this.#nodes = nodes;
  }

  /**
   * Fade to a clip, unless it is already playing. With `atOnce`, jump to it instead.
   * @param {AvatarClip | null} clip With null, the figure rests as its file has it.
   * @param {boolean} [atOnce]
   */
  play(clip, atOnce = false) {
    if (!atOnce && clip === this.#playing.at(-1)?.clip) return;
    for (const key of clip?.channels.keys() ?? []) {
      const property = this.#property(key);
      if (property && !this.#rests.has(key)) this.#rests.set(key, property.toArray());
    }
    const weights = this.#weights();
    const fading = this.#playing.map((one, n) => ({ ...one, from: weights[n] }));
    const kept = atOnce ? [] : fading.filter(({ from }) => from > 1e-6);
    this.#playing = [...kept, { clip, time: 0, from: 0 }];
    this.#fadeAge = atOnce ? Infinity : 0;
  }

  /** @param {number} seconds */
  advance(seconds) {
    for (const one of this.#playing) one.time += seconds;
    if ((this.#fadeAge += seconds) >= FADE_SECONDS) this.#playing = this.#playing.slice(-1);
  }

  /** Write the present pose onto the nodes. What a clip does not move is at rest in it. */
  pose() {
    const weights = this.#weights();
    for (const [key, rest] of this.#rests) {
      const sum = rest.map(() => 0);
      this.#playing.forEach(({ clip, time }, n) => {
        const channel = clip?.channels.get(key);
        if (!clip || !channel) return accumulate(sum, rest, weights[n]);
        const now = clip.loop && clip.seconds > 0 ? time % clip.seconds : time;
        accumulate(sum, sample(channel, now, rest.length), weights[n]);
      });
      this.#property(key).fromArray(sum.length === 4 ? unit(sum, rest) : sum);
    }
  }

  #weights() {
    const [done, last] = [ease(this.#fadeAge / FADE_SECONDS), this.#playing.length - 1];
    return this.#playing.map(({ from }, n) => (n === last ? done : from * (1 - done)));
  }

  /** @param {number} key */
  #property(key) {
    return this.#nodes[Math.floor(key / 3)]?.[PROPERTIES[key % 3]];
  }
}

/**
 * Return a channel's value at a time. Outside its keys it has the nearest one's value.
 * @param {Channel} channel
 * @param {number} time
 * @param {number} width
 */
function sample({ stepped, times, values }, time, width) {
  let [before, after] = [0, times.length - 1];
  while (after - before > 1) {
    const middle = (before + after) >> 1;
    if (times[middle] <= time) before = middle;
    else after = middle;
  }
  const span = times[after] - times[before];
  const share = span > 0 ? clamp((time - times[before]) / span, 0, 1) : 1;
  const [first, second] = [before, after].map((n) => [
    ...values.subarray(n * width, (n + 1) * width),
  ]);
  const [sum, weight] = [first.map(() => 0), stepped ? Math.floor(share) : share];
  // These weights make the turn between two quaternions steady, which is slerp.
  const angle = width === 4 ? Math.acos(Math.min(Math.abs(dot(first, second)), 1)) : 0;
  /** @param {number} part */
  const steady = (part) => (angle > 1e-3 ? Math.sin(part * angle) / Math.sin(angle) : part);
  accumulate(sum, first, steady(1 - weight));
  accumulate(sum, second, steady(weight));
  return sum;
}

/**
 * Add a weighted value to `sum`. A quaternion is negated if that is the shorter way round.
 * @param {number[]} sum
 * @param {number[]} value
 * @param {number} weight
 */
function accumulate(sum, value, weight) {
  const sign = sum.length === 4 && dot(sum, value) < 0 ? -1 : 1;
  for (let n = 0; n < sum.length; n++) sum[n] += sign * weight * value[n];
}
