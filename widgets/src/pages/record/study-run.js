// One participant's way through a scenario: consent, practice, and each stage with its questions.

import { clockText } from "../../controls/formatting.js";
import { colourOf, inkOn } from "../../controls/palette.js";
import { Emitter } from "../../kernel/emitter.js";
import { Clock } from "../../playback/clock.js";
import { Sound } from "../../playback/sound.js";
import { turn } from "../../scene/vectors.js";
import { insist } from "./recording-sender.js";
import { ScenarioScene, PRACTICE } from "./scenario-scene.js";
import { Take } from "./stage-recorder.js";

/** @import { Link } from "../../kernel/link.js" */
/** @import { Setting } from "./scenario-scene.js" */
/** @import { Build, Line, Spot } from "./scripted-character.js" */
/** @import { Joint } from "../../scene/skeleton.js" */
/** @import { Hand } from "./props.js" */
/** @import { Caption, Card } from "../../xr/boards.js" */

/** @typedef {{name: string, text: string, answers: string[]}} Question */
/** @typedef {{name: string, instruction: string, seconds: number, script: Line[], audio: string | null, questions: Question[]}} Stage */
/**
 * @typedef {Setting & {title: string, consent: string, spots: Spot[], stages: Stage[], figure: Build,
 *   reactions: {trigger: string, line: Line}[], layout: [actor: string, name: string][],
 *   warnings?: string[], detects?: {attitude: string, values: string[]} | null}} Plan
 */
/** @typedef {{head: Joint | null, eye: number[], hands: Hand[]}} Body `head` is null while it is not tracked. */
/** @typedef {{name: string, controls: string}} Device */

const PRACTICE_CARD = { position: [0, 2.05, -1.1], rotation: turn(0) };
const NO_SOUND = "The scenario's sound could not be played. Is the file damaged?";
const USUAL_HEIGHT = 1.65;
/** A press that comes sooner was meant for the card before. */
const READING_MS = 400;

/**
 * Events: "card"; "set", when the room changes; "saved", with a recording's name and whether it is
 * partial; "handled", with the side of a hand that took or let go of something; and "over".
 */
export class Run extends Emitter {
  /** @type {Card | null} */
  card = null;
  set = new ScenarioScene(PRACTICE);
  /** @type {Take | null} */
  take = null;
  /** @type {Device} Whatever the participant is using. */
  device = { name: "", controls: "" };
  over = false;
  #clock = new Clock();
  #sound = new Sound(this.#clock);
  /** @type {number[]} */
  #heights = [];
  #sinceHeight = 0;
  #cut = "";
  /** @type {() => void} */
  #interrupt = () => {};

  /**
   * @param {Link} link
   * @param {Plan} plan
   * @param {Spot} spot
   */
  constructor(link, plan, spot) {
    super();
    this.link = link;
    this.plan = plan;
    this.spot = spot;
  }

  /** Settles when the run is over, and is rejected if the kernel refuses something. */
  async conduct() {
    try {
      const warnings = this.plan.warnings?.join("\n\n");
      if (
        warnings &&
        (await this.#ask("Before you begin", warnings, ["Go on", "Stop here"], { even: true }))
      )
        return;
      if (
        (await this.#ask(this.plan.title, this.plan.consent, ["I agree", "I do not agree"], {
          even: true,
        })) !== 0
      )
        return;
      const practice = () =>
        `Nothing is recorded here. Look round, and pick something up.\n${this.device.controls}`;
      await this.#ask("Practice", practice, ["I am ready"], { fixed: PRACTICE_CARD });
      for (let stage = 0; stage < this.plan.stages.length && !this.over;) {
        if (await this.#stage(stage)) stage += 1;
      }
      await this.#ask("Thank you", "That is all.", ["Finish"]);
    } finally {
      this.over = true;
      this.#sound.load(null);
      this.#show(null);
      this.emit("over");
    }
  }

  /** Ends the run. What has been recorded is kept. */
  quit() {
    this.over = true;
    this.take?.stop("It was stopped.");
    this.#interrupt();
  }

  /**
   * Ends the stage that is being recorded, or the one that is being set up.
   * @param {string} why
   */
  cut(why) {
    this.#cut = why;
    this.take?.stop(why);
  }

  /** @param {Device} device */
  use(device) {
    this.take?.stop("The headset was put on or taken off.");
    [this.device, this.#heights] = [device, []];
    this.emit("device");
    this.emit("set");
  }

  /**
   * Called in every frame.
   * @param {number} now
   * @param {number} seconds
   * @param {Body} body
   */
  step(now, seconds, body) {
    for (const { side, text } of this.set.things.update(body.hands, seconds)) {
      this.take?.note(text);
      this.emit("handled", side);
    }
    this.take?.step(now, seconds, body);
    if (this.take || !body.head || (this.#heights.length && (this.#sinceHeight += seconds) < 0.2))
      return;
    this.#sinceHeight = 0;
    this.#heights.push(body.head.position[1]);
  }

  /** @returns {Caption[]} What the model says, and any trouble. */
  get readouts() {
    const [answer, { detects }] = [this.take?.answer, this.plan];
    if (this.link.state !== "up")
      return [{ text: "The link is down. This carries on, and will be sent when it is back." }];
    if (!answer || !detects) return [];
    const value = answer.value === null ? null : detects.values.indexOf(answer.value);
    const chance = `${10 * Math.round(10 * answer.probability)}% ${detects.values.at(-1)}`;
    const text = `${detects.attitude}: ${answer.value === null ? "not tracked" : `${answer.value} (${chance})`}`;
    return [{ text, colour: colourOf(value), ink: inkOn(value) }, { text: answer.on.join(", ") }];
  }

  /** Whether anything recorded has still to reach the kernel. */
  get busy() {
    return !!this.take || this.card?.buttons.length === 0;
  }

  get subtitle() {
    return this.set.performer?.line?.text ?? "";
  }

  /**
   * @param {number} number
   * @returns {Promise<boolean>} False if it is to be done again.
   */
  async #stage(number) {
    const { stages } = this.plan;
    const stage = stages[number];
    const title = `Part ${number + 1} of ${stages.length}`;
    const text = `${stage.instruction || "Do as you like."}\n\nIt lasts ${clockText(stage.seconds, 0)}, and is recorded.`;
    await this.#ask(title, text, ["Start"]);
    if (this.over) return true;
    const [name, cut] = await this.#record(number, stage);
    if (name) this.emit("saved", name, !!cut);
    if (cut) {
      const kept = name
        ? "What was recorded is kept, and marked as partial."
        : "Nothing was recorded.";
      const next = await this.#ask("This part was cut short", `${cut} ${kept}`, [
        "Do it again",
        "Go on",
        "Stop here",
      ]);
      if (next === 2) this.quit();
      return next !== 0;
    }
    for (const [place, question] of stage.questions.entries()) {
      const chosen = await this.#ask(
        `Question ${place + 1} of ${stage.questions.length}`,
        question.text,
        [...question.answers, "Rather not say"],
        { even: true },
      );
      const answers = { [question.name]: question.answers[chosen] };
      if (name && question.answers[chosen])
        await insist(this.link, "answer", { recording: name, answers });
    }
    return true;
  }

  /**
   * @param {number} number
   * @param {Stage} stage
   * @returns {Promise<[string | null, string]>} The recording's name, and why it was cut short.
   */
  async #record(number, stage) {
    const { link, plan, spot, device } = this;
    this.#cut = "";
    this.#show({ title: "One moment", text: "Setting the scene.", buttons: [] });
    const data = stage.audio && (await insist(link, "audio", { stage: number }));
    const height = this.#heights.toSorted((a, b) => a - b)[Math.floor(0.75 * this.#heights.length)];
    await insist(link, "start", {
      stage: number,
      height: height ?? USUAL_HEIGHT,
      device: device.name,
    });
    this.#sound.load(stage.audio ? { data, type: stage.audio } : null);
    this.#sound.immersed = true;
    this.#clock.reset(stage.seconds);
    this.#clock.play();
    const set = new ScenarioScene(plan, { build: plan.figure, spot, script: stage.script });
    const take = (this.take = new Take(link, plan, set, this.#clock));
    this.#enter(set, null);
    if (this.over || device !== this.device) take.stop("It was stopped.");
    if (this.#cut) take.stop(this.#cut);
    const mute = new AbortController();
    this.#sound.on("state", () => this.#sound.failed && take.stop(NO_SOUND), mute.signal);
    await take.ended;
    mute.abort();
    this.take = null;
    const waiting = "Keep this page open until it has all arrived.";
    this.#enter(new ScenarioScene(PRACTICE), { title: "Saving", text: waiting, buttons: [] });
    const failure = await this.#unlessGivenUp(take.sender.done.catch((error) => error.message));
    const cut = take.cut || failure || "";
    return [await insist(link, "finish", { partial: !!cut }), cut];
  }

  /**
   * Stop, pressed while the link is down, ends the wait for it.
   * @param {Promise<string | void>} sending
   * @returns {Promise<string | void>}
   */
  #unlessGivenUp(sending) {
    return new Promise((resolve, reject) => {
      this.#interrupt = () =>
        this.link.state !== "up" && reject(new Error("It was stopped while the link was down."));
      sending.then(resolve);
    });
  }

  /**
   * @param {string} title
   * @param {string | (() => string)} text A function is called again if the device changes.
   * @param {string[]} names
   * @param {Partial<Card>} [style]
   * @returns {Promise<number>} The button's place, or -1 once the run is over.
   */
  #ask(title, text, names, style = {}) {
    if (this.over) return Promise.resolve(-1);
    return new Promise((resolve) => {
      const asking = new AbortController();
      /** @param {number} place */
      const answer = (place) => (asking.abort(), resolve(place));
      const from = performance.now() + READING_MS;
      const buttons = names.map((name, place) => ({
        name,
        press: () => void (performance.now() >= from && answer(place)),
      }));
      const show = () =>
        this.#show({
          title,
          text: typeof text === "string" ? text : text(),
          buttons,
          from,
          ...style,
        });
      this.#interrupt = () => answer(-1);
      this.watch("device", show, asking.signal);
    });
  }

  /** @param {Card | null} card */
  #show(card) {
    this.card = card;
    this.emit("card");
  }

  /**
   * @param {ScenarioScene} set
   * @param {Card | null} card
   */
  #enter(set, card) {
    this.set = set;
    this.emit("set");
    this.#show(card);
  }
}
