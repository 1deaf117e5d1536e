// What a detector, a recorder and a live link have in common: the way that they take poses.

import { EVENT_PREFIX } from "./names.js";

/** A number beyond this counts as unknown, as NaN does. */
export const LARGEST = 1e9;
/** If the time goes back by more than this many seconds, the game's clock has started again. */
export const RESTART_SECONDS = 1;

/**
 * Takes each moment's poses and channels, in the world's frame, and then the moment's time.
 * @abstract
 */
export class PoseReceiver {
  /* eslint-disable no-unused-vars */

  /**
   * Give a part's pose at this moment. A part that is not set, or is NaN, is not tracked.
   * For a position alone, give a quaternion of zeros.
   * @abstract
   * @param {string} key The actor and the part, such as "user.head" or "character.head".
   * @param {number} px
   * @param {number} py
   * @param {number} pz
   * @param {number} qx
   * @param {number} qy
   * @param {number} qz
   * @param {number} qw
   */
  setPart(key, px, py, pz, qx, qy, qz, qw) {}

  /**
   * Give a channel's value at this moment.
   * @abstract
   * @param {string} key The actor and the channel, such as "user.trigger".
   * @param {number} value
   */
  setChannel(key, value) {}

  /**
   * Say that an actor's poses are about to jump, as when a headset is recentred.
   * @abstract
   * @param {string} actor
   */
  recentre(actor) {}

  /**
   * End the moment. If the time has not risen, as in a pause, its parts are ignored, and its
   * channels and events wait for the next moment.
   * @abstract
   * @param {number} time The game's time in seconds, at any frame rate.
   */
  advance(time) {}

  /* eslint-enable no-unused-vars */

  /**
   * Give a text channel's text, which lasts until it has another.
   * @param {string} key The actor and the channel, such as "user.looked_at".
   * @param {string} text
   */
  setText(key, text) {
    this.setChannel(`${key}=${text.trim()}`, 1);
  }

  /**
   * Say that a game event happens at this moment.
   * @param {string} actor The person whom it concerns.
   * @param {string} name Such as "door opened".
   */
  setEvent(actor, name) {
    this.setChannel(`${actor}.${EVENT_PREFIX}${name}`, 1);
  }
}

/** @param {number} time Throw an error unless this is a usable time. */
export function checkTime(time) {
  if (!(Number.isFinite(time) && Math.abs(time) < 1e10)) {
    throw new RangeError(`The time must be a number of seconds (found ${time}).`);
  }
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @param {number} rotationLength The length of the part's quaternion.
 * @returns {boolean} Whether a part at this position is tracked. One of all zeros is not.
 */
export function isTracked(x, y, z, rotationLength) {
  const distance = Math.sqrt(x * x + y * y + z * z);
  return distance < LARGEST && (distance > 0 || rotationLength !== 0);
}

/**
 * @param {number} length The length of a quaternion.
 * @returns {boolean} Whether it is a rotation.
 */
export function isRotation(length) {
  return length >= 1e-6 && length < LARGEST;
}
