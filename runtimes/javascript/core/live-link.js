// Sends a game's poses to the workbench's Live page, and raises events for its answers.

import { AnswerSource } from "./answer-source.js";
import { Moment } from "./moment.js";
import { decodePacket, encodeBundle } from "./osc.js";

/** @import { Detector } from "./detector.js" */
/** @import { OscMessage } from "./osc.js" */

const ABOUT_SECONDS = 1;
/** After this long without an answer, the game's own detector answers again. */
const SILENCE_SECONDS = 2;
/** The kinds of the values that each answer has, by its address: s for text, and n for a number. */
const ANSWER_KINDS = new Map([
  ["/workbench/value", "snnsn"],
  ["/workbench/event", "snsn"],
  ["/workbench/level", "snn"],
  ["/workbench/score", "snsn"],
  ["/workbench/trigger", "sns"],
  ["/workbench/release", "sns"],
  ["/workbench/gaze", "snsnnnnn"],
]);

/**
 * Stands in for a detector. While the Live page answers, the events are those of the model there,
 * however often it is trained again. At other times they are those of the game's own detector.
 */
export class LiveLink extends AnswerSource {
  /** Whether the answers come from the workbench at present. */
  isAnswering = false;
  /** The participant's code, for a recording that is made on the Live page. */
  participant = "";
  /** Whether a script moves the people, which such a recording then says. */
  isSimulated = false;
  #moment = new Moment();
  #send;
  #address;
  #detector;
  #heard = -Infinity;
  #described = -Infinity;
  #wasSimulated = false;
  /** @type {Set<string>} */
  #recentred = new Set();

  /**
   * @param {(packet: Uint8Array<ArrayBuffer>) => void} send Sends a packet to the workbench.
   * @param {string} axes The name of the game's axes.
   * @param {Detector | null} detector The game's own detector, which gets the poses too.
   */
  constructor(send, axes, detector = null) {
    super();
    this.#send = send;
    this.#address = `/workbench/pose/${axes}`;
    this.#detector = detector;
    detector?.on("reading", (detail) => this.isAnswering || this.reportReading(detail));
    detector?.on("gesture", (detail) => this.isAnswering || this.reportGesture(detail));
    detector?.on("level", (detail) => this.isAnswering || this.reportLevel(detail));
    detector?.on("score", (detail) => this.isAnswering || this.reportScore(detail));
    detector?.on("trigger", (detail) => this.isAnswering || this.reportTrigger(detail));
    detector?.on("release", (detail) => this.isAnswering || this.reportRelease(detail));
    detector?.on("gaze", (detail) => this.isAnswering || this.reportGaze(detail));
  }

  /** @type {AnswerSource["setPart"]} */
  setPart(key, ...pose) {
    this.#moment.setPart(key, pose);
    this.#detector?.setPart(key, ...pose);
  }

  /** @type {AnswerSource["setChannel"]} */
  setChannel(key, value) {
    this.#moment.setChannel(key, value);
    this.#detector?.setChannel(key, value);
  }

  /** @type {AnswerSource["recentre"]} */
  recentre(actor) {
    this.#recentred.add(actor);
    this.#detector?.recentre(actor);
  }

  /**
   * Drop a person who has left, and release their triggers.
   * @param {string} actor
   */
  forget(actor) {
    this.#detector?.forget(actor);
    this.dropAnswers(actor);
  }

  /** @type {AnswerSource["advance"]} */
  advance(time) {
    const actors = this.#moment.end(time);
    const now = this.#moment.time;
    if (this.isAnswering && now - this.#heard > SILENCE_SECONDS) this.#switchSource(false);
    this.#detector?.advance(time);
    if (!actors) return;
    /** @type {OscMessage[]} */
    const messages = [...this.#recentred].map((actor) => ["/workbench/recentre", actor]);
    this.#recentred.clear();
    if (
      (this.participant || this.isSimulated || this.#wasSimulated) &&
      now - this.#described >= ABOUT_SECONDS
    ) {
      messages.push(["/workbench/about", "participant", this.participant]);
      messages.push(["/workbench/about", "simulated", this.isSimulated ? "true" : ""]);
      this.#wasSimulated = this.isSimulated;
      this.#described = now;
    }
    for (const [actor, own] of actors)
      messages.push([this.#address, actor, now, ...[...own].flat(2)]);
    if (messages.length) this.#send(encodeBundle(messages));
  }

  /**
   * Take a packet from the workbench. Whatever is not one of its answers is ignored.
   * @param {Uint8Array} packet
   */
  receive(packet) {
    for (const [address, ...values] of decodePacket(packet)) {
      const kinds = values.map((value) => (typeof value === "string" ? "s" : "n")).join("");
      if (kinds === ANSWER_KINDS.get(address)) this.#takeAnswer(address, values);
    }
  }

  /**
   * @param {string} address
   * @param {any[]} values
   */
  #takeAnswer(address, [actor, sent, ...rest]) {
    const time = sent + this.#moment.offset;
    if (address === "/workbench/value") {
      if (!this.isAnswering) this.#switchSource(true);
      this.#heard = this.#moment.time;
      this.reportReading({ actor, time, probability: rest[0], value: rest[1], average: rest[2] });
    }
    if (!this.isAnswering) return;
    const name = rest[0];
    if (address === "/workbench/event")
      this.reportGesture({ actor, time, name, probability: rest[1] });
    if (address === "/workbench/level") this.reportLevel({ actor, time, level: rest[0] });
    if (address === "/workbench/score") this.reportScore({ actor, time, name, points: rest[1] });
    if (address === "/workbench/trigger") this.reportTrigger({ actor, time, name });
    if (address === "/workbench/release") this.reportRelease({ actor, time, name });
    if (address === "/workbench/gaze") {
      const [reason, eyeYaw, eyePitch, headYaw, headPitch, bodyYaw] = rest;
      this.reportGaze({
        target: actor,
        time,
        reason,
        eyeYaw,
        eyePitch,
        headYaw,
        headPitch,
        bodyYaw,
      });
    }
  }

  /** @param {boolean} isAnswering */
  #switchSource(isAnswering) {
    this.isAnswering = isAnswering;
    this.dropAllAnswers();
  }
}
