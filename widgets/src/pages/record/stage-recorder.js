// Records one stage: a row of poses for each frame, and the character's reactions to triggers.

import { CHARACTER } from "../../playback/motion.js";
import { RecordingSender } from "./recording-sender.js";

/** @import { Link } from "../../kernel/link.js" */
/** @import { LatestReading, Line, StudyPlan } from "../../kernel/messages.js" */
/** @import { Clock } from "../../playback/clock.js" */
/** @import { Transform } from "../../scene/skeleton.js" */
/** @import { ScenarioScene } from "./scenario-scene.js" */
/** @import { Body } from "./study-run.js" */

const USER = "user";
const EVENT_SHOWN_SECONDS = 1.5;
const UNTRACKED = Array(7).fill(NaN);

/** Plays one stage of a scenario, and sends its frames to Python's `StageRecorder`. */
export class StageRecorder {
  /** @type {LatestReading | null} The live model's latest answer. */
  answer = null;
  /** @type {{name: string, time: number} | null} The live model's latest event, and when it came. */
  #event = null;
  /** The reason why the stage ended early, or "" if it did not. */
  stopReason = "";
  over = false;
  /** @type {number | null} */
  #began = null;
  /** @type {Line | null} */
  #lastLine = null;
  /** @type {(value: void) => void} */
  #end = () => {};

  /**
   * @param {Link<"RecordState">} link
   * @param {StudyPlan} plan
   * @param {ScenarioScene} scene
   * @param {Clock} clock It runs for as long as the stage does.
   */
  constructor(link, plan, scene, clock) {
    this.plan = plan;
    this.scene = scene;
    this.clock = clock;
    this.sender = new RecordingSender(link, (answer) => this.#onAnswer(answer));
    /** Settles when the last frame has been taken. */
    this.ended = new Promise((resolve) => (this.#end = resolve));
    this.sender.done.catch((error) => this.stop(error.message));
  }

  /** The name of the event that the live model has just found, or null. */
  get recentEvent() {
    const event = this.#event;
    return event && this.clock.time - event.time < EVENT_SHOWN_SECONDS ? event.name : null;
  }

  /**
   * End the stage.
   * @param {string} stopReason Why it ends early, or "" if it has run to its end.
   */
  stop(stopReason) {
    if (this.over) return;
    this.over = true;
    this.stopReason = stopReason;
    this.clock.pause();
    this.sender.close();
    this.#end();
  }

  /**
   * Add an event to the recording, at the current time.
   * @param {string} name
   */
  note(name, actor = USER) {
    if (!this.over) this.sender.events.push([this.clock.time, name, actor]);
  }

  /**
   * Pose the character and record one frame. End the stage when its time is up.
   * @param {number} now In seconds, on any clock.
   * @param {number} seconds The time since the last frame.
   * @param {Body} body
   */
  step(now, seconds, body) {
    const { scene, clock, sender } = this;
    if (this.over || !scene.character || (this.#began !== null && now - this.#began <= clock.time))
      return;
    const time = now - (this.#began ??= now);
    if (time > clock.duration + 0.5)
      return this.stop("The 3D view froze before the recording ended.");
    clock.advance(time - clock.time);
    scene.characterParts = scene.character.pose(time, seconds, body.eye);
    const { line } = scene.character;
    if (line && line !== this.#lastLine) {
      sender.subtitles.push([time, line.end, line.text]);
      if (line.points) this.note(`points at ${line.thing}`, CHARACTER);
    }
    this.#lastLine = line;
    sender.rows.push(this.#row(time, body));
    if (time >= clock.duration) this.stop("");
  }

  /**
   * Return a frame as numbers: its time, and then the values that the plan's `layout` lists.
   * @param {number} time
   * @param {Body} body
   */
  #row(time, { head, hands: [left, right] }) {
    /** @type {Record<string, Record<string, Transform | number | null>>} */
    const values = {
      [CHARACTER]: { ...this.scene.characterParts, speaking: this.#lastLine ? 1 : 0 },
      [USER]: {
        head,
        left_hand: left.pose,
        right_hand: right.pose,
        left_trigger: left.trigger,
        right_trigger: right.trigger,
        left_grip: left.grip,
        right_grip: right.grip,
      },
      "": Object.fromEntries(this.scene.props.all.map(({ name, pose }) => [name, pose])),
    };
    const row = [time];
    for (const [actor, name] of this.plan.layout) {
      const value = values[actor][name];
      if (typeof value === "number") row.push(value);
      else row.push(...(value ? [...value.position, ...value.rotation] : UNTRACKED));
    }
    return row;
  }

  /**
   * Keep the model's answer, and start the character's reaction to any trigger that fired.
   * @param {LatestReading} answer
   */
  #onAnswer(answer) {
    this.answer = answer;
    if (answer.event) this.#event = { name: answer.event, time: this.clock.time };
    const reaction = this.plan.reactions.find(({ trigger }) => answer.fired.includes(trigger));
    // The character does not react to a delayed answer, which is about a moment that has passed.
    if (!reaction || this.over || this.sender.rows[0]?.[0] < this.clock.time - 2) return;
    this.scene.character?.react(reaction.line, this.clock.time);
    this.note(`reacts to ${reaction.trigger}`, CHARACTER);
  }
}
