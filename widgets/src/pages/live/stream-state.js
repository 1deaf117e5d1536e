// The browser's side of a stream of poses: the readings so far, and the movement between ticks.

import { withControlNames } from "../../controls/findings.js";
import { Emitter } from "../../kernel/emitter.js";
import { bufferOf, CHARACTER } from "../../playback/motion.js";
import { WATCHED } from "../../timeline/events.js";
import { Readings } from "./readings.js";

/** @import { Arguments, RequestName, Traits } from "../../kernel/contract.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Playback } from "../../playback/playback.js" */
/** @import { Session } from "../../state/session.js" */

/** How many seconds of the stream's past are kept and shown. */
export const SECONDS_IN_VIEW = 45;
/** The time over which the figures move from one tick's poses to the next. */
const GLIDE_MS = 80;
const FIRINGS_LISTED = 20;

/**
 * The browser's side of Python's `StreamState`. It emits "change" when anything changes.
 * @extends {Emitter<"change">}
 */
export class StreamState extends Emitter {
  /** The stream's time at the last tick, in seconds. */
  time = 0;
  /** The participant code that the next recording gets. */
  participant = "";
  /** @type {Map<string, Readings>} Each person's readings, by name. */
  people = new Map();
  /**
   * The latest events and firings of triggers, newest first.
   * @type {{actor: string, name: string, time: number}[]}
   */
  firings = [];
  #tickedAt = 0;
  #gliding = false;

  /**
   * @param {Remote<"StreamState">} remote
   * @param {Playback} playback
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(remote, playback, session, signal) {
    super();
    this.remote = remote;
    this.playback = playback;
    this.session = session;
    this.signal = signal;
    remote.on("tick", () => this.#onTick(remote.get("tick")), signal);
    remote.on("holds moments detecting status", () => this.emit("change"), signal);
    playback.on("person motion", () => this.emit("change"), signal);
    const onNewAttitude = () => {
      this.hold(null);
      this.firings = [];
    };
    session.onChange("labels", () => session.labels.attitude, onNewAttitude, signal);
  }

  /** The followed person's readings, or undefined if no model is running. */
  get readings() {
    const live = this.remote.get("detecting").model && this.remote.get("status").listening;
    return live ? this.people.get(this.playback.person) : undefined;
  }

  /** The names of the people in the stream. */
  get names() {
    const actors = this.playback.motion?.actors ?? [];
    return actors.map(({ name }) => name).filter((name) => name !== CHARACTER);
  }

  /** The label that is being given now, or null if there is none. */
  get held() {
    const last = this.remote.get("holds").at(-1);
    return last && !("end" in last) ? last : null;
  }

  /**
   * Send a request, and return whether it succeeded. If it fails, show the error.
   * @template {RequestName<"StreamState">} R
   * @param {R} action
   * @param {Arguments<"StreamState", R>} rest
   */
  ask(action, ...rest) {
    this.session.clearError("stream");
    return this.remote.link.ask(action, ...rest).then(
      () => true,
      (error) => (this.session.showError(withControlNames(error.message), "stream"), false),
    );
  }

  /**
   * Label the followed person with a value, from the moment on screen until the next call.
   * @param {number | null} value The value's index, or null to stop labelling.
   */
  hold(value) {
    if (value === null ? !this.held : value >= this.session.values.length) return;
    const { playback, time, participant } = this;
    this.ask("hold", { actor: playback.person, value, time, participant });
  }

  /**
   * Handle a value's key or button. An event is marked at once, and any other value is held.
   * @param {number | null} value The value's index, or null to stop labelling.
   */
  applyValue(value) {
    const { session, playback, time } = this;
    if (session.kind !== "event" || value === null) return this.hold(value);
    if (value === WATCHED) return this.hold(this.held ? null : WATCHED);
    if (value >= session.values.length) return;
    if (this.remote.get("status").recording)
      return void this.ask("mark", { actor: playback.person, value, time });
    // The start of this gesture was not recorded, so it cannot be learned from.
    this.hold(WATCHED);
    session.notify(
      "Recording has started. Make the gesture again, and press its key halfway through.",
    );
  }

  /**
   * Stop labelling, and follow another person.
   * @param {string} person
   */
  follow(person) {
    this.hold(null);
    this.playback.person = person;
    this.playback.emit("person");
  }

  /**
   * Add a tick's readings, and start moving the figures to its poses.
   * @param {Traits<"StreamState">["tick"]} tick
   */
  #onTick({ time, poses, readings, present }) {
    if (!poses) {
      [this.time, this.firings] = [0, []];
      this.people.clear();
      return this.emit("change");
    }
    for (const [actor, bytes] of readings) this.#addReadings(actor, bytes);
    this.firings.splice(FIRINGS_LISTED);
    for (const actor of this.people.keys())
      if (!this.names.includes(actor)) this.people.delete(actor);
    if (present.length && !present.includes(this.playback.person)) {
      const notice = `${this.playback.person} has left the stream, so labelling has stopped.`;
      if (this.held) this.session.notify(notice);
      this.follow(present[0]);
    }
    [this.time, this.#tickedAt] = [time, performance.now()];
    this.playback.motion?.pushLivePoses(time, new Float32Array(bufferOf(poses)));
    this.emit("change");
    if (!this.#gliding) this.#glide();
  }

  /**
   * Add one person's new readings, and list the events and the triggers in them.
   * @param {string} actor
   * @param {DataView} bytes
   */
  #addReadings(actor, bytes) {
    const { model, rules = [] } = this.remote.get("detecting");
    if (!model) return;
    const [old, added] = [this.people.get(actor), new Readings(model, rules)];
    /** @param {Readings} readings */
    const layout = ({ model, rules }) => JSON.stringify([model.rate, model.attitude, rules]);
    const all = old && layout(old) === layout(added) ? old : new Readings(model, rules);
    this.people.set(actor, Object.assign(all, { model }));
    all.add(bytes, SECONDS_IN_VIEW);
    added.add(bytes);
    const events = added.events.map(({ value, time }) => ({ name: model.values[value], time }));
    this.firings.unshift(
      ...[...events, ...added.firings].map((one) => ({ actor, ...one })).reverse(),
    );
  }

  /** Move the playhead towards the newest poses, once in each frame, until it arrives. */
  #glide() {
    const { motion, clock } = this.playback;
    const share = Math.min((performance.now() - this.#tickedAt) / GLIDE_MS, 1);
    this.#gliding = !!motion && share < 1 && !this.signal.aborted;
    if (!motion) return;
    clock.duration = motion.times[1];
    clock.seek(motion.times[0] + share * (motion.times[1] - motion.times[0]));
    if (this.#gliding) requestAnimationFrame(() => this.#glide());
  }
}
