// One stage being recorded: a row for each frame, and her reactions to the model's triggers.

import { CHARACTER } from "../../playback/motion.js";

import { Sender } from "./recording-sender.js";

/** @import { Clock } from "../../playback/clock.js" */
/** @import { Link } from "../../kernel/link.js" */
/** @import { ScenarioScene } from "./scenario-scene.js" */
/** @import { Line } from "./scripted-character.js" */
/** @import { Body, Plan } from "./study-run.js" */
/** @import { Answer } from "./recording-sender.js" */
/** @import { Joint } from "../../scene/skeleton.js" */

const USER = "user";
const UNTRACKED = Array(7).fill(NaN);

export class Take {
  /** @type {Answer | null} */
  answer = null;
  /** Why it ended early, if it did. */
  cut = "";
  over = false;
  /** @type {number | null} */
  #began = null;
  /** @type {Line | null} */
  #said = null;
  /** @type {(value: void) => void} */
  #end = () => {};

  /**
   * @param {Link} link
   * @param {Plan} plan
   * @param {ScenarioScene} set
   * @param {Clock} clock It runs for as long as the stage does.
   */
  constructor(link, plan, set, clock) {
    this.plan = plan;
    this.set = set;
    this.clock = clock;
    this.sender = new Sender(link, (answer) => this.#hear(answer));
    /** Settles when the last frame has been taken. */
    this.ended = new Promise((resolve) => (this.#end = resolve));
    this.sender.done.catch((error) => this.stop(error.message));
  }

  /** @param {string} cut */
  stop(cut) {
    if (this.over) return;
    this.over = true;
    this.cut = cut;
    this.clock.pause();
    this.sender.close();
    this.#end();
  }

  /** @param {string} name */
  note(name, actor = USER) {
    if (!this.over) this.sender.events.push([this.clock.time, name, actor]);
  }

  /**
   * @param {number} now In seconds, on any clock.
   * @param {number} seconds
   * @param {Body} body
   */
  step(now, seconds, body) {
    const { set, clock, sender } = this;
    if (this.over || !set.performer || (this.#began !== null && now - this.#began <= clock.time))
      return;
    const time = now - (this.#began ??= now);
    if (time > clock.duration + 0.5) return this.stop("The picture froze before the end.");
    clock.advance(time - clock.time);
    set.her = set.performer.pose(time, seconds, body.eye);
    const { line } = set.performer;
    if (line && line !== this.#said) {
      sender.subtitles.push([time, line.end, line.text]);
      if (line.points) this.note(`points at ${line.thing}`, CHARACTER);
    }
    this.#said = line;
    sender.rows.push(this.#row(time, body));
    if (time >= clock.duration) this.stop("");
  }

  /**
   * @param {number} time
   * @param {Body} body
   */
  #row(time, { head, hands: [left, right] }) {
    /** @type {Record<string, Record<string, Joint | number | null>>} */
    const known = {
      [CHARACTER]: { ...this.set.her, speaking: this.#said ? 1 : 0 },
      [USER]: {
        head,
        left_hand: left.pose,
        right_hand: right.pose,
        left_trigger: left.trigger,
        right_trigger: right.trigger,
        left_grip: left.grip,
        right_grip: right.grip,
      },
      "": Object.fromEntries(this.set.things.all.map(({ name, pose }) => [name, pose])),
    };
    const row = [time];
    for (const [actor, name] of this.plan.layout) {
      const value = known[actor][name];
      if (typeof value === "number") row.push(value);
      else row.push(...(value ? [...value.position, ...value.rotation] : UNTRACKED));
    }
    return row;
  }

  /** @param {Answer} answer */
  #hear(answer) {
    this.answer = answer;
    const reaction = this.plan.reactions.find(({ trigger }) => answer.fired.includes(trigger));
    // An answer that was held up on the way is about a moment that has passed.
    if (!reaction || this.over || this.sender.rows[0]?.[0] < this.clock.time - 2) return;
    this.set.performer?.react(reaction.line, this.clock.time);
    this.note(`reacts to ${reaction.trigger}`, CHARACTER);
  }
}
