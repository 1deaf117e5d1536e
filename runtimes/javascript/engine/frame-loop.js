// Does a frame's work in the right order: animation, then poses and answers, and then gaze.

import { Detector } from "../core/detector.js";
import { CHARACTER } from "../core/names.js";
import { PoseReceiver } from "../core/pose-receiver.js";
import { Actor } from "./actor.js";
import { checkAxes } from "./axes.js";
import { GazeRig } from "./gaze-rig.js";
import { TaughtCharacter } from "./taught-character.js";

/** @typedef {Actor | PoseReceiver | GazeRig | TaughtCharacter} Member */

/** The clock moves on by at most this many seconds, however long the tab was hidden. */
const LONGEST_STEP = 1;
const KINDS = [Actor, PoseReceiver, GazeRig, TaughtCharacter];

/** Passes actors on to detectors, recorders and links. body-language.d.ts describes its members. */
export class FrameLoop {
  time = 0;
  paused = false;
  /** @type {Set<Member>} */
  #members = new Set();
  /** @type {Map<Actor, Happenings>} */
  #actors = new Map();
  #lastUpdate = NaN;
  #wasPaused = false;

  /** @param {Member[]} members */
  constructor(...members) {
    this.add(...members);
  }

  /** @param {Member[]} members */
  add(...members) {
    for (const member of members) {
      if (this.#members.has(member)) continue;
      if (!KINDS.some((kind) => member instanceof kind)) {
        throw new TypeError(
          "A FrameLoop takes actors, detectors, recorders, links, gaze rigs and taught " +
            `characters (found ${member}).`,
        );
      }
      if (member instanceof Detector) checkAxes(member);
      if (member instanceof Actor) this.#addActor(member);
      this.#members.add(member);
    }
  }

  /** @param {Member[]} members */
  remove(...members) {
    for (const member of members) {
      if (!this.#members.delete(member)) continue;
      if (member instanceof GazeRig) member.restore();
      if (member instanceof Actor) this.#removeActor(member);
    }
  }

  /** @param {number} [seconds] */
  update(seconds) {
    const now = performance.now() / 1000;
    const elapsed = seconds ?? now - this.#lastUpdate;
    this.#lastUpdate = now;
    // A player goes on moving while the game is paused or its tab is hidden.
    const hasResumed = this.#wasPaused || elapsed > LONGEST_STEP;
    this.#wasPaused = this.paused;
    if (this.paused) return 0;
    for (const actor of hasResumed ? this.#actors.keys() : []) {
      if (actor.name !== CHARACTER) actor.recentre();
    }
    const step = elapsed > 0 ? Math.min(elapsed, LONGEST_STEP) : 0;
    this.time += step;
    const members = [...this.#members];
    const rigs = members.filter((member) => member instanceof GazeRig);
    // Gaze is relative to the character's facing, so it must not turn the poses that are reported.
    for (const rig of rigs) rig.restore();
    for (const member of members) {
      if (member instanceof TaughtCharacter) member.update(this.time, step);
    }
    this.#passOnPoses(members.filter((member) => member instanceof PoseReceiver));
    // A listener may have removed a rig meanwhile.
    for (const rig of rigs) if (this.#members.has(rig)) rig.apply(step);
    return step;
  }

  /** @param {PoseReceiver[]} receivers */
  #passOnPoses(receivers) {
    for (const [actor, happenings] of this.#actors) {
      actor.writeTo(receivers);
      happenings.writeTo(receivers);
    }
    for (const receiver of receivers) receiver.advance(this.time);
  }

  /** @param {Actor} actor */
  #addActor(actor) {
    if ([...this.#actors.keys()].some(({ name }) => name === actor.name)) {
      throw new Error(`There is already an actor called ${actor.name}. Give each its own name.`);
    }
    this.#actors.set(actor, new Happenings(actor));
  }

  /** @param {Actor} actor */
  #removeActor(actor) {
    this.#actors.get(actor)?.stopListening();
    this.#actors.delete(actor);
    for (const member of this.#members) {
      if ("forget" in member && typeof member.forget === "function") member.forget(actor.name);
    }
  }
}

/** An actor's game events and jumps since the last frame. */
class Happenings {
  #name;
  #stops;
  /** @type {Set<string>} */
  #events = new Set();
  #hasJumped = false;

  /** @param {Actor} actor */
  constructor(actor) {
    this.#name = actor.name;
    this.#stops = [
      actor.happenings.on("event", (name) => this.#events.add(name)),
      actor.happenings.on("jump", () => (this.#hasJumped = true)),
    ];
  }

  /** @param {PoseReceiver[]} receivers */
  writeTo(receivers) {
    for (const receiver of receivers) {
      if (this.#hasJumped) receiver.recentre(this.#name);
      for (const event of this.#events) receiver.setEvent(this.#name, event);
    }
    this.#events.clear();
    this.#hasJumped = false;
  }

  stopListening() {
    for (const stop of this.#stops) stop();
  }
}
