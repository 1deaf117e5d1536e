// Keeps the latest answers about each person, and raises events. A detector and a link both do.

import { Emitter } from "./emitter.js";
import { PoseReceiver } from "./pose-receiver.js";

/**
 * @typedef {object} Reading What is said about one person at one model frame.
 * @property {string} actor
 * @property {number} time The frame's time, in seconds.
 * @property {number} probability The probability of the attitude's last value, such as "high".
 * @property {string} value The commonest answer of the last half second, or "" if the head is lost.
 * @property {number} average The mean of `probability` over the last five seconds.
 */

/**
 * @typedef {object} Gaze Where the character looks. Angles are degrees from the way that it faces,
 *   to its left and upwards.
 * @property {string} target The person whom it looks at, or "" while it idles.
 * @property {number} time
 * @property {string} reason It is "idle", "attending", "sharing" or "glancing".
 * @property {number} eyeYaw
 * @property {number} eyePitch
 * @property {number} headYaw
 * @property {number} headPitch
 * @property {number} bodyYaw
 */

/** @typedef {{actor: string, time: number, name: string}} Named */

/**
 * @typedef {object} AnswerEvents
 * @property {Reading} reading It comes for each person at each model frame.
 * @property {Reading} value A person's value has changed.
 * @property {Named & {probability: number}} gesture Its time is when the gesture happened.
 * @property {{actor: string, time: number, level: number}} level A scale's level has changed.
 * @property {Named & {points: number}} score A score's points have changed.
 * @property {Named} trigger A trigger has fired.
 * @property {Named} release A trigger has been released.
 * @property {Gaze} gaze It comes at each model frame.
 */

/** The latest answers about one person. */
class Answers {
  time = 0;
  probability = 0;
  value = "";
  average = 0;
  level = 0;
  /** @type {Map<string, number>} */
  scores = new Map();
  /** @type {Set<string>} */
  triggersOn = new Set();
}

/** A receiver of poses that answers. Its numbers are 0 for someone whom it does not know. */
export class AnswerSource extends PoseReceiver {
  /**
   * Where the character looks, or null until that is known.
   * @type {Gaze | null}
   */
  gaze = null;
  /** @type {Map<string, Answers>} */
  #answers = new Map();
  /** @type {Emitter<AnswerEvents>} */
  #events = new Emitter([
    "reading",
    "value",
    "gesture",
    "level",
    "score",
    "trigger",
    "release",
    "gaze",
  ]);

  /**
   * Listen for an event.
   * @template {keyof AnswerEvents} Name
   * @param {Name} name
   * @param {(detail: AnswerEvents[Name]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on(name, listener) {
    return this.#events.on(name, listener);
  }

  /** @returns {number} The probability of the attitude's last value, at the latest model frame. */
  probability(actor = "user") {
    return this.#answers.get(actor)?.probability ?? 0;
  }

  /** @returns {string} The commonest answer of the last half second, or "" if the head is lost. */
  value(actor = "user") {
    return this.#answers.get(actor)?.value ?? "";
  }

  /** @returns {number} The mean of the probability over the last five seconds. */
  average(actor = "user") {
    return this.#answers.get(actor)?.average ?? 0;
  }

  /** @returns {number} For a model of a scale, the graded level. */
  level(actor = "user") {
    return this.#answers.get(actor)?.level ?? 0;
  }

  /**
   * @param {string} actor
   * @param {string} name
   * @returns {number} The points of the score with this name.
   */
  score(actor, name) {
    return this.#answers.get(actor)?.scores.get(name) ?? 0;
  }

  /**
   * @param {string} actor
   * @param {string} name
   * @returns {boolean} Whether the trigger with this name has fired, and is not yet released.
   */
  isOn(actor, name) {
    return this.#answers.get(actor)?.triggersOn.has(name) ?? false;
  }

  /**
   * @protected
   * @param {Reading} reading
   */
  reportReading(reading) {
    const answers = this.#answersOf(reading.actor);
    const hasChanged = reading.value !== answers.value;
    answers.time = reading.time;
    answers.probability = reading.probability;
    answers.value = reading.value;
    answers.average = reading.average;
    this.#events.emit("reading", reading);
    if (hasChanged) this.#events.emit("value", reading);
  }

  /**
   * @protected
   * @param {AnswerEvents["gesture"]} gesture
   */
  reportGesture(gesture) {
    this.#events.emit("gesture", gesture);
  }

  /**
   * @protected
   * @param {AnswerEvents["level"]} level
   */
  reportLevel(level) {
    const answers = this.#answersOf(level.actor);
    if (answers.level === level.level) return;
    answers.level = level.level;
    this.#events.emit("level", level);
  }

  /**
   * @protected
   * @param {AnswerEvents["score"]} score
   */
  reportScore(score) {
    const { scores } = this.#answersOf(score.actor);
    if (scores.get(score.name) === score.points) return;
    scores.set(score.name, score.points);
    this.#events.emit("score", score);
  }

  /**
   * @protected
   * @param {Named} trigger
   */
  reportTrigger(trigger) {
    this.#answersOf(trigger.actor).triggersOn.add(trigger.name);
    this.#events.emit("trigger", trigger);
  }

  /**
   * @protected
   * @param {Named} trigger
   */
  reportRelease(trigger) {
    const wasOn = this.#answers.get(trigger.actor)?.triggersOn.delete(trigger.name);
    if (wasOn) this.#events.emit("release", trigger);
  }

  /**
   * @protected
   * @param {Gaze} gaze
   */
  reportGaze(gaze) {
    this.gaze = gaze;
    this.#events.emit("gaze", gaze);
  }

  /**
   * Drop a person's answers, and release their triggers.
   * @protected
   * @param {string} actor
   */
  dropAnswers(actor) {
    const answers = this.#answers.get(actor);
    if (!answers) return;
    this.#answers.delete(actor);
    const { time, triggersOn } = answers;
    for (const name of triggersOn) this.#events.emit("release", { actor, time, name });
  }

  /** @protected */
  dropAllAnswers() {
    for (const actor of [...this.#answers.keys()]) this.dropAnswers(actor);
    this.gaze = null;
  }

  /** @param {string} actor */
  #answersOf(actor) {
    let answers = this.#answers.get(actor);
    if (!answers) this.#answers.set(actor, (answers = new Answers()));
    return answers;
  }
}
