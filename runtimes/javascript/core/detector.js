// Runs an exported model on a game's poses, for up to 32 people.

import { AnswerSource } from "./answer-source.js";
import { Character } from "./character.js";
import { readModelFile } from "./model-file.js";
import { CHARACTER, splitKey } from "./names.js";
import { Person } from "./person.js";
import { checkTime, LARGEST, RESTART_SECONDS } from "./pose-receiver.js";
import { Program } from "./program.js";
import { Clock, TOLERANCE } from "./resampling.js";

/** @import { Part } from "./actor-poses.js" */
/** @import { ModelFile } from "./model-file.js" */
/** @import { Track } from "./resampling.js" */

const MAX_PEOPLE = 32;
const MOST_KEYS_CACHED = 4096;
const NEAREST = "nearest";
const LATEST_REPORT_SECONDS = 0.999;

/**
 * Takes poses at any frame rate, and answers at each of the model's frames, which are counted from
 * the first time given. Every actor but "character" is a person.
 *
 * @example
 * const detector = Detector.fromJson(text);
 * detector.on("trigger", ({ actor, name }) => console.log(actor, name));
 * detector.setPart("user.head", 0, 1.6, 0, 0, 0, 0, 1);
 * detector.advance(seconds);
 */
export class Detector extends AnswerSource {
  /** A person of whom nothing is set for this many seconds is forgotten, and so starts afresh. */
  forgetAfter = 600;
  #file;
  #program;
  #clock;
  #character;
  /** @type {Person[]} */
  #people = [];
  /** @type {Map<string, {person: Person | null, part: Part | undefined}>} */
  #parts = new Map();
  /** @type {Map<string, {person: Person | null, tracks: Track[]}>} */
  #channels = new Map();
  /**
   * While `advance` runs, the channels that listeners set. They belong to the next moment.
   * @type {[key: string, value: number][] | null}
   */
  #setByListeners = null;
  #mustRestart = true;
  #origin = 0;
  #nextFrame = 0;
  #twoHeads = new Float64Array(6);

  /**
   * @param {string} text The content of detector.json.
   * @returns {Detector}
   * @throws {Error} If the file is damaged, or newer than this runtime.
   */
  static fromJson(text) {
    return new Detector(readModelFile(text));
  }

  /** @param {ModelFile} file */
  constructor(file) {
    super();
    this.#file = file;
    this.#program = new Program(file.program);
    this.#clock = new Clock(file.rate);
    this.#character = new Character(file);
    /** The attitude that the model detects. */
    this.attitude = file.attitude;
    /** The attitude's values, such as "low" and "high". */
    this.values = file.values;
    /** The model's frames a second. */
    this.rate = file.rate;
    /** The name of the axes in which it takes poses. */
    this.axes = file.axes;
    /** How the character chooses whom to look at. */
    this.gazeStyle = { ...file.gaze };
  }

  /** @type {AnswerSource["setPart"]} */
  setPart(key, px, py, pz, qx, qy, qz, qw) {
    const { person, part } = this.#parts.get(key) ?? this.#findPart(key);
    if (person) person.isMentioned = true;
    part?.set(px, py, pz, qx, qy, qz, qw);
  }

  /** @type {AnswerSource["setChannel"]} */
  setChannel(key, value) {
    if (this.#setByListeners) return void this.#setByListeners.push([key, value]);
    const { person, tracks } = this.#channels.get(key) ?? this.#findChannel(key);
    if (person) person.isMentioned = true;
    if (!(Math.abs(value) < LARGEST)) return;
    for (const track of tracks) {
      track.now[0] = value;
      track.isSet = true;
    }
  }

  /**
   * The actor counts as not tracked for one model frame, so the jump is not read as a movement.
   * @type {AnswerSource["recentre"]}
   */
  recentre(actor) {
    const who = actor === CHARACTER ? this.#character : this.#personNamed(actor);
    who?.poses.recentre(this.#clock.now);
  }

  /**
   * If the time goes back by over a second, everyone starts afresh.
   * @type {AnswerSource["advance"]}
   */
  advance(time) {
    checkTime(time);
    const clock = this.#clock;
    if (this.#mustRestart || time < clock.now - RESTART_SECONDS) this.#restart(time);
    if (time <= clock.now) {
      this.#character.poses.ignoreParts();
      for (const person of this.#people) person.poses.ignoreParts();
      return;
    }
    if (time - clock.now >= this.forgetAfter) this.#nextFrame = this.#firstFrameFrom(time);
    clock.tick(time);
    this.#updatePeople(time);
    const people = this.#people;
    /** @type {[key: string, value: number][]} */
    const waiting = (this.#setByListeners = []);
    try {
      this.#character.observe(time, people);
      this.#runFrames(people);
    } finally {
      this.#character.poses.endMoment(time);
      for (const person of people) person.poses.endMoment(time);
      this.#setByListeners = null;
      for (const [key, value] of waiting) this.setChannel(key, value);
    }
  }

  /**
   * @param {string} actor
   * @param {string} value One of `values`.
   * @returns {number} That value's probability, at the latest model frame.
   */
  probabilityOf(actor, value) {
    return this.#personNamed(actor)?.probabilities[this.values.indexOf(value)] ?? 0;
  }

  /**
   * Drop a person who has left, and release their triggers.
   * @param {string} actor
   */
  forget(actor) {
    const person = this.#personNamed(actor);
    if (!person) return;
    // A listener may call this while `advance` goes through the old list.
    person.isForgotten = true;
    person.engagement = NaN;
    this.#people = this.#people.filter((other) => other !== person);
    this.#parts.clear();
    this.#channels.clear();
    this.dropAnswers(actor);
  }

  /** Forget everyone, and count model frames from the next time that is given. */
  reset() {
    this.#mustRestart = true;
    for (const { name } of this.#people) this.forget(name);
    this.gaze = null;
  }

  /** @param {string} key */
  #findPart(key) {
    const [actor, name] = splitKey(key);
    const person = this.#admit(actor);
    const found = { person, part: (person ?? this.#character).poses.findPart(name) };
    if (this.#parts.size >= MOST_KEYS_CACHED) this.#parts.clear();
    this.#parts.set(key, found);
    return found;
  }

  /** @param {string} key */
  #findChannel(key) {
    const [actor, name] = splitKey(key);
    const person = this.#admit(actor);
    const found = { person, tracks: (person ?? this.#character).poses.findChannel(name) };
    if (this.#channels.size >= MOST_KEYS_CACHED) this.#channels.clear();
    this.#channels.set(key, found);
    return found;
  }

  /** @param {string} actor */
  #personNamed(actor) {
    return this.#people.find(({ name }) => name === actor);
  }

  /**
   * @param {string} actor
   * @returns {Person | null} The person, who is followed from now on, or null for the character.
   */
  #admit(actor) {
    if (actor === CHARACTER) return null;
    const known = this.#personNamed(actor);
    if (known) return known;
    if (this.#people.length >= MAX_PEOPLE) {
      throw new Error(
        `A detector follows up to ${MAX_PEOPLE} people. Call forget when one leaves.`,
      );
    }
    const person = new Person(actor, this.#file, this.#program.freshState());
    this.#people = [...this.#people, person];
    return person;
  }

  /** @param {number} time The time from which model frames are counted. */
  #restart(time) {
    this.#mustRestart = false;
    this.#origin = time;
    this.#clock.restart();
    this.#character.restart();
    for (const person of this.#people) person.lastMentioned = -Infinity;
  }

  /**
   * Start those who are new or have been absent too long, and forget those who are still absent.
   * @param {number} time
   */
  #updatePeople(time) {
    for (const person of this.#people) {
      const isStale = time - person.lastMentioned >= this.forgetAfter;
      if (isStale && !person.isMentioned) this.forget(person.name);
      if (!person.isMentioned) continue;
      if (isStale) {
        person.state = this.#program.freshState();
        person.engagement = NaN;
        person.poses.restart();
        this.dropAnswers(person.name);
      }
      if (isStale || Number.isNaN(person.firstFrame))
        person.firstFrame = this.#firstFrameFrom(time);
      person.isMentioned = false;
      person.lastMentioned = time;
      person.poses.hold(true);
    }
  }

  /**
   * @param {number} time
   * @returns {number} The number of the first model frame at or after that time.
   */
  #firstFrameFrom(time) {
    return Math.floor((time - this.#origin - TOLERANCE) * this.rate) + 1;
  }

  /**
   * Run every model frame that the latest moment completes, and then the character's gaze.
   * @param {Person[]} people
   */
  #runFrames(people) {
    const clock = this.#clock;
    const end = Math.floor((clock.now - this.#origin + TOLERANCE) * this.rate) + 1;
    const hasFrames = this.#nextFrame < end;
    let areSignalsHeld = false;
    while (this.#nextFrame < end) {
      const frame = this.#nextFrame++;
      clock.frameTime = this.#origin + frame / this.rate;
      areSignalsHeld = clock.isOnMoment;
      if (areSignalsHeld) for (const person of people) person.poses.hold(false);
      for (const person of people) {
        if (frame >= person.firstFrame && !person.isForgotten) this.#runFrame(person, frame);
      }
    }
    if (!areSignalsHeld) for (const person of people) person.poses.hold(false);
    const gaze = hasFrames && this.#character.look(clock.frameTime, people, this.gazeStyle);
    if (gaze) this.reportGaze(gaze);
  }

  /**
   * @param {Person} person
   * @param {number} frame
   */
  #runFrame(person, frame) {
    const clock = this.#clock;
    const { registers, inputCount } = this.#program;
    registers.fill(0, 0, inputCount);
    person.poses.write("user", clock, registers);
    this.#character.poses.write("character", clock, registers);
    if (this.#file.partner) this.#partnerOf(person)?.poses.write("partner", clock, registers);
    this.#program.run(person.state);
    this.#report(person, frame);
  }

  /**
   * @param {Person} person
   * @returns {Person | undefined} The named partner, or else the nearest other person.
   */
  #partnerOf(person) {
    const { partner } = this.#file;
    const named = partner === person.name ? undefined : this.#personNamed(partner);
    if (named || (partner !== person.name && partner !== NEAREST)) return named;
    if (this.#people.length === 2) return this.#people.find((other) => other !== person);
    const heads = this.#twoHeads;
    if (!person.poses.samplePosition(person.poses.head, this.#clock, heads, 0)) return undefined;
    let nearest;
    let shortest = Infinity;
    for (const other of this.#people) {
      const { poses } = other;
      if (other === person || !poses.samplePosition(poses.head, this.#clock, heads, 3)) continue;
      const distance = Math.hypot(heads[3] - heads[0], heads[5] - heads[2]);
      if (distance < shortest) [nearest, shortest] = [other, distance];
    }
    return nearest;
  }

  /**
   * Report what the program has left in the registers.
   * @param {Person} person
   * @param {number} frame
   */
  #report(person, frame) {
    const { outputs, kind, scores, triggers, event_delay: delay } = this.#file;
    const { registers } = this.#program;
    const { name: actor, probabilities } = person;
    const { frameTime: time, now } = this.#clock;
    for (let n = 0; n < probabilities.length; n++)
      probabilities[n] = registers[outputs.probabilities[n]];
    const probability = probabilities[probabilities.length - 1];
    const value = registers[outputs.value] < 0 ? "" : this.values[registers[outputs.value]];
    person.engagement = value ? registers[outputs.engagement] : NaN;
    this.reportReading({ actor, time, probability, value, average: registers[outputs.average] });
    if (registers[outputs.event] > 0 && !person.isForgotten) {
      const peak = this.#origin + Math.max(frame - delay, 0) / this.rate;
      const happened = Math.max(peak, now - LATEST_REPORT_SECONDS);
      this.reportGesture({
        actor,
        time: happened,
        name: value,
        probability: registers[outputs.event],
      });
    }
    if (kind === "scale" && !person.isForgotten) {
      this.reportLevel({ actor, time, level: registers[outputs.level] });
    }
    for (const { name, points } of scores) {
      if (!person.isForgotten) this.reportScore({ actor, time, name, points: registers[points] });
    }
    for (const { name, released } of triggers) {
      if (registers[released]) this.reportRelease({ actor, time, name });
    }
    for (const { name, fired } of triggers) {
      if (registers[fired] && !person.isForgotten) this.reportTrigger({ actor, time, name });
    }
  }
}
