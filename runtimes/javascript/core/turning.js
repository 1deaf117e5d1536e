// Turns the character towards a target: first the eyes, then the head, and last the body.
// Angles are degrees in the room. Yaw rises to the left, and pitch rises upwards.

import { GLANCING } from "./attention.js";

const [EYE_SPEED, HEAD_SPEED, BODY_SPEED] = [400, 150, 60];
const [EYE_REACH, NECK_REACH] = [35, 70];
const [HEAD_DELAY, BODY_DELAY] = [0.1, 0.7];
const [HEAD_EASING, BODY_EASING] = [0.15, 0.4];
/** The body turns only until it is within this many degrees of the target. */
const BODY_TOLERANCE = 20;
const [GLANCE_SHARE, PITCH_SHARE, MAX_PITCH] = [0.6, 0.6, 45];
const IDLE_SECONDS = 3.5;
const IDLE_YAWS = [0, 14, -6, -18, 3];
const IDLE_PITCHES = [-22, -4, -20, -2, -6];

/** Moves the eyes, head and body towards a target, within human speeds and ranges. */
export class Turning {
  eyeYaw = 0;
  eyePitch = 0;
  headYaw = 0;
  headPitch = 0;
  bodyYaw = 0;
  #time = NaN;
  #target = "";
  #since = -Infinity;

  /**
   * @param {number} time
   * @param {string} target The person looked at, or "" while idling.
   * @param {string} reason Why they are looked at. The body does not follow a glance.
   * @param {number} yaw The direction to the target, or NaN if it is unknown.
   * @param {number} pitch
   * @param {number} rest The character's yaw when it has no target.
   */
  step(time, target, reason, yaw, pitch, rest) {
    const isFirst = Number.isNaN(this.#time);
    const seconds = isFirst ? 0 : time - this.#time;
    if (isFirst) this.eyeYaw = this.headYaw = this.bodyYaw = rest;
    this.#time = time;
    if (target !== this.#target) [this.#target, this.#since] = [target, time];
    if (!target) {
      const look = modulo(Math.trunc(time / IDLE_SECONDS), IDLE_YAWS.length);
      yaw = rest + IDLE_YAWS[look];
      pitch = IDLE_PITCHES[look];
    } else if (Number.isNaN(yaw)) {
      yaw = this.eyeYaw;
      pitch = this.eyePitch;
    }
    pitch = clamp(pitch, MAX_PITCH);
    const age = time - this.#since + 1e-6;
    if (age >= BODY_DELAY && reason !== GLANCING) {
      const goal = target ? yaw - clamp(wrap(yaw - rest), BODY_TOLERANCE) : rest;
      this.bodyYaw += ease(wrap(goal - this.bodyYaw), seconds, BODY_EASING, BODY_SPEED);
    }
    if (age >= HEAD_DELAY) {
      let offset = wrap(yaw - this.bodyYaw);
      if (reason === GLANCING) offset -= clamp((1 - GLANCE_SHARE) * offset, EYE_REACH);
      const goal = this.bodyYaw + clamp(offset, NECK_REACH);
      this.headYaw += ease(goal - this.headYaw, seconds, HEAD_EASING, HEAD_SPEED);
      const rise = PITCH_SHARE * pitch - this.headPitch;
      this.headPitch += ease(rise, seconds, HEAD_EASING, HEAD_SPEED);
    }
    this.headYaw = this.bodyYaw + clamp(this.headYaw - this.bodyYaw, NECK_REACH);
    const eyeGoal = this.headYaw + clamp(wrap(yaw - this.headYaw), EYE_REACH);
    this.eyeYaw += clamp(eyeGoal - this.eyeYaw, EYE_SPEED * seconds);
    this.eyePitch += clamp(pitch - this.eyePitch, EYE_SPEED * seconds);
  }
}

/**
 * @param {number} degrees
 * @returns {number} The same angle within half a turn of 0.
 */
export function wrap(degrees) {
  return modulo(degrees + 180, 360) - 180;
}

/** @type {(value: number, divisor: number) => number} */
const modulo = (value, divisor) => value - divisor * Math.floor(value / divisor);

/** @type {(value: number, limit: number) => number} */
const clamp = (value, limit) => Math.min(Math.max(value, -limit), limit);

/**
 * How much of the remaining angle to turn in `seconds`, at no more than `speed`.
 * @type {(remaining: number, seconds: number, easing: number, speed: number) => number}
 */
const ease = (remaining, seconds, easing, speed) =>
  clamp(remaining * (1 - Math.exp(-seconds / easing)), speed * seconds);
