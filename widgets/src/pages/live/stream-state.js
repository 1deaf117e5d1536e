import { onPage } from "../../controls/findings.js";
import { Emitter } from "../../kernel/emitter.js";
import { bufferOf, CHARACTER } from "../../playback/motion.js";
import { Readings } from "./readings.js";

/** @import { Playback } from "../../playback/playback.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */

export const SECONDS_IN_VIEW = 45;
const GLIDE_MS = 80;
const FIRINGS_LISTED = 20;

/** The browser's side of Python's `StreamState`. Event: "change". */
export class StreamState extends Emitter {
  /** The stream's time at the last tick. */
  time = 0;
  /** Whom a new recording is of. */
  participant = "";
  /** @type {Map<string, Readings>} */
  people = new Map();
  /** @type {{actor: string, name: string, time: number}[]} The latest first. */
  firings = [];
  #arrived = 0;
  #gliding = false;

  /**
   * @param {Remote} remote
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
    remote.on("tick", () => this.#take(remote.get("tick")), signal);
    remote.on("holds detecting status", () => this.emit("change"), signal);
    playback.on("person motion", () => this.emit("change"), signal);
    let { attitude } = session.labels;
    session.on(
      "labels",
      () => {
        if (attitude !== session.labels.attitude && this.held) this.hold(null);
        if (attitude !== session.labels.attitude) this.firings = [];
        attitude = session.labels.attitude;
      },
      signal,
    );
  }

  /** The followed person's. */
  get readings() {
    const live = this.remote.get("detecting").title && this.remote.get("status").listening;
    return live ? this.people.get(this.playback.person) : undefined;
  }

  get names() {
    const actors = this.playback.motion?.actors ?? [];
    return actors.map(({ name }) => name).filter((name) => name !== CHARACTER);
  }

  /** @returns {{value: number} | null} */
  get held() {
    const last = this.remote.get("holds").at(-1);
    return last && !("end" in last) ? last : null;
  }

  /**
   * Shows a failure, and then gives false.
   * @param {string} action
   * @param {object} [details]
   */
  ask(action, details) {
    this.session.clearError("stream");
    return this.remote.link.ask(action, details).then(
      () => true,
      (error) => (this.session.showError(onPage(error.message), "stream"), false),
    );
  }

  /** @param {number | null} value From what is on screen now. Null stops. */
  hold(value) {
    if (value === null ? !this.held : value >= this.session.values.length) return;
    const { playback, time, participant } = this;
    this.ask("hold", { actor: playback.person, value, time, participant });
  }

  /** @param {string} person */
  follow(person) {
    this.hold(null);
    this.playback.person = person;
    this.playback.emit("person");
  }

  /** @param {any} tick */
  #take({ time, poses, readings, present }) {
    if (!poses) {
      [this.time, this.firings] = [0, []];
      this.people.clear();
      return this.emit("change");
    }
    const { rate, rules = [] } = this.remote.get("detecting");
    for (const [actor, bytes] of readings) {
      let own = this.people.get(actor);
      if (!own || own.rate !== rate || JSON.stringify(own.rules) !== JSON.stringify(rules)) {
        this.people.set(actor, (own = new Readings(rate, rules)));
      }
      own.add(bytes, SECONDS_IN_VIEW);
      const fresh = new Readings(rate, rules);
      fresh.add(bytes);
      this.firings.unshift(...fresh.firings.map((firing) => ({ actor, ...firing })).reverse());
    }
    this.firings.splice(FIRINGS_LISTED);
    for (const actor of this.people.keys())
      if (!this.names.includes(actor)) this.people.delete(actor);
    if (present.length && !present.includes(this.playback.person)) {
      const gone = `${this.playback.person} has left the stream, so labelling has stopped.`;
      if (this.held) this.session.emit("notice", gone, false);
      this.follow(present[0]);
    }
    [this.time, this.#arrived] = [time, performance.now()];
    this.playback.motion?.glideTo(time, new Float32Array(bufferOf(poses)));
    this.emit("change");
    if (!this.#gliding) this.#glide();
  }

  #glide() {
    const { motion, clock } = this.playback;
    const share = Math.min((performance.now() - this.#arrived) / GLIDE_MS, 1);
    this.#gliding = !!motion && share < 1 && !this.signal.aborted;
    if (!motion) return;
    clock.duration = motion.times[1];
    clock.seek(motion.times[0] + share * (motion.times[1] - motion.times[0]));
    if (this.#gliding) requestAnimationFrame(() => this.#glide());
  }
}
