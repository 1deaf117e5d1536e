// Takes one participant through a scenario: consent, practice, and each stage with its questions.

import { lengthText } from "../../controls/formatting.js";
import { colourOf, textColourOn } from "../../controls/palette.js";
import { Emitter } from "../../kernel/emitter.js";
import { Clock } from "../../playback/clock.js";
import { Sound } from "../../playback/sound.js";
import { fromAngles } from "../../scene/vectors.js";
import { askWithRetries } from "./recording-sender.js";
import { PRACTICE, ScenarioScene } from "./scenario-scene.js";
import { StageRecorder } from "./stage-recorder.js";

/** @import { Link } from "../../kernel/link.js" */
/** @import { PlannedSpot, PlannedStage, StudyPlan } from "../../kernel/messages.js" */
/** @import { Transform } from "../../scene/skeleton.js" */
/** @import { Caption, Card } from "../../xr/boards.js" */
/** @import { Hand } from "./props.js" */

/** @typedef {{head: Transform | null, eye: number[], hands: Hand[]}} Body `head` is null while it is not tracked. */
/** @typedef {{name: string, controls: string}} Device */

const PRACTICE_CARD = { position: [0, 2.05, -1.1], rotation: fromAngles(0) };
const NO_SOUND = "The scenario's sound could not be played. Is the file damaged?";
const DEFAULT_HEIGHT = 1.65;
/** A card ignores presses for this long, since they were probably meant for the card before. */
const READING_MS = 400;

/**
 * One participant's run through a scenario, on any device.
 *
 * Events: "card" when the card changes; "scene" when the room changes; "device"; "saved" with a
 * recording's name and whether it is partial; "handled" with the side of a hand that picked up or
 * put down a prop; and "over".
 * @extends {Emitter<"card" | "scene" | "device" | "saved" | "handled" | "over">}
 */
export class StudyRun extends Emitter {
  /** @type {Card | null} The message and buttons that the participant sees. */
  card = null;
  scene = new ScenarioScene(PRACTICE);
  /** @type {StageRecorder | null} The recorder of the current stage, or null between stages. */
  recorder = null;
  /** @type {Device} The device that the participant is using. */
  device = { name: "", controls: "" };
  over = false;
  #clock = new Clock();
  #sound = new Sound(this.#clock);
  /** @type {number[]} Samples of the head's height between stages, in metres. */
  #heights = [];
  #sinceHeight = 0;
  #stopReason = "";
  /** @type {() => void} */
  #interrupt = () => {};

  /**
   * @param {Link<"RecordState">} link
   * @param {StudyPlan} plan
   * @param {PlannedSpot} spot
   */
  constructor(link, plan, spot) {
    super();
    this.link = link;
    this.plan = plan;
    this.spot = spot;
  }

  /** Run the whole study. The promise is rejected if the kernel refuses a request. */
  async conduct() {
    try {
      const warnings = this.plan.warnings.join("\n\n");
      const { title, consent } = this.plan;
      const even = { even: true };
      if (
        warnings &&
        (await this.#askParticipant("Before you begin", warnings, ["Go on", "Stop here"], even))
      )
        return;
      if ((await this.#askParticipant(title, consent, ["I agree", "I do not agree"], even)) !== 0)
        return;
      const practice = () =>
        `Nothing is recorded here. Look around, and pick something up.\n${this.device.controls}`;
      await this.#askParticipant("Practice", practice, ["I am ready"], { fixed: PRACTICE_CARD });
      for (let stage = 0; stage < this.plan.stages.length && !this.over;) {
        if (await this.#runStage(stage)) stage += 1;
      }
      await this.#askParticipant("Thank you", "That is all.", ["Finish"]);
    } finally {
      this.over = true;
      this.#sound.load(null);
      this.#show(null);
      this.emit("over");
    }
  }

  /** End the run. What has been recorded is kept. */
  quit() {
    this.over = true;
    this.recorder?.stop("It was stopped.");
    this.#interrupt();
  }

  /**
   * End the stage that is being recorded or set up, and give the participant the reason.
   * @param {string} why
   */
  stopStage(why) {
    this.#stopReason = why;
    this.recorder?.stop(why);
  }

  /**
   * Switch to another device, which ends any stage that is being recorded.
   * @param {Device} device
   */
  use(device) {
    this.recorder?.stop("The headset was put on or taken off.");
    [this.device, this.#heights] = [device, []];
    this.emit("device");
    this.emit("scene");
  }

  /**
   * Advance by one frame: move the props, and record the body or else sample its height.
   * @param {number} now In seconds, on any clock.
   * @param {number} seconds The time since the last frame.
   * @param {Body} body
   */
  step(now, seconds, body) {
    for (const { side, text } of this.scene.props.update(body.hands, seconds)) {
      this.recorder?.note(text);
      this.emit("handled", side);
    }
    this.recorder?.step(now, seconds, body);
    if (
      this.recorder ||
      !body.head ||
      (this.#heights.length && (this.#sinceHeight += seconds) < 0.2)
    )
      return;
    this.#sinceHeight = 0;
    this.#heights.push(body.head.position[1]);
  }

  /**
   * The captions that show the live model's answer, or that the connection is down.
   * @returns {Caption[]}
   */
  get readouts() {
    const [answer, { detects }] = [this.recorder?.answer, this.plan];
    if (this.link.state !== "up")
      return [
        {
          text: "The connection is lost. Recording continues, and is saved when the connection is back.",
        },
      ];
    if (!answer || !detects) return [];
    const ofEvents = detects.kind === "event";
    const name = ofEvents ? this.recorder?.recentEvent : answer.value;
    const value = name ? detects.values.indexOf(name) : null;
    const probability = `${10 * Math.round(10 * answer.probability)}% ${detects.values.at(-1)}`;
    const said = ofEvents
      ? (name ?? "nothing")
      : (answer.level?.toFixed(1) ?? `${name} (${probability})`);
    const text = `${detects.attitude}: ${answer.value === null ? "not tracked" : said}`;
    return [
      { text, colour: colourOf(value), ink: textColourOn(value) },
      { text: answer.on.join(", ") },
    ];
  }

  /** Whether anything recorded has still to reach the kernel. */
  get busy() {
    return !!this.recorder || this.card?.buttons.length === 0;
  }

  /** The words that the character is saying, or "". */
  get subtitle() {
    return this.scene.character?.line?.text ?? "";
  }

  /**
   * Introduce a stage, record it and ask its questions.
   * @param {number} number
   * @returns {Promise<boolean>} False if the participant chose to do it again.
   */
  async #runStage(number) {
    const { stages } = this.plan;
    const stage = stages[number];
    const title = `Part ${number + 1} of ${stages.length}`;
    const text = `${stage.instruction || "Do as you like."}\n\nThis part lasts ${lengthText(stage.seconds)}, and your movements are recorded.`;
    await this.#askParticipant(title, text, ["Start"]);
    if (this.over) return true;
    const [name, stopReason] = await this.#record(number, stage);
    if (name) this.emit("saved", name, !!stopReason);
    if (stopReason) {
      const kept = name
        ? "What was recorded is kept, and marked as partial."
        : "Nothing was recorded.";
      const choices = ["Do it again", "Go on", "Stop here"];
      const next = await this.#askParticipant(
        "This part was cut short",
        `${stopReason} ${kept}`,
        choices,
      );
      if (next === 2) this.quit();
      return next !== 0;
    }
    for (const [index, question] of stage.questions.entries()) {
      const heading = `Question ${index + 1} of ${stage.questions.length}`;
      const choices = [...question.answers, "Rather not say"];
      const chosen = await this.#askParticipant(heading, question.text, choices, { even: true });
      const answers = { [question.name]: question.answers[chosen] };
      if (name && question.answers[chosen])
        await askWithRetries(this.link, "answer", { recording: name, answers });
    }
    return true;
  }

  /**
   * Record a stage, and wait until the kernel has saved it.
   * @param {number} number
   * @param {PlannedStage} stage
   * @returns {Promise<[string | null, string]>} The recording's name, and why it was cut short.
   */
  async #record(number, stage) {
    const { link, plan, spot, device } = this;
    this.#stopReason = "";
    this.#show({ title: "One moment", text: "The scene is loading.", buttons: [] });
    const data = stage.audio && (await askWithRetries(link, "audio", { stage: number }));
    // The upper quartile leaves out the moments when the participant bends down.
    const heights = this.#heights.toSorted((a, b) => a - b);
    const height = heights[Math.floor(0.75 * heights.length)] ?? DEFAULT_HEIGHT;
    await askWithRetries(link, "start", { stage: number, height, device: device.name });
    this.#sound.load(data && stage.audio ? { data, type: stage.audio } : null);
    this.#sound.inHeadset = true;
    this.#clock.reset(stage.seconds);
    this.#clock.play();
    const scene = new ScenarioScene(plan, { build: plan.figure, spot, script: stage.script });
    const recorder = (this.recorder = new StageRecorder(link, plan, scene, this.#clock));
    this.#enter(scene, null);
    if (this.over || device !== this.device) recorder.stop("It was stopped.");
    if (this.#stopReason) recorder.stop(this.#stopReason);
    const soundWatch = new AbortController();
    this.#sound.on("state", () => this.#sound.failed && recorder.stop(NO_SOUND), soundWatch.signal);
    await recorder.ended;
    soundWatch.abort();
    this.recorder = null;
    const waiting = "Keep this page open until the recording has been saved.";
    this.#enter(new ScenarioScene(PRACTICE), { title: "Saving", text: waiting, buttons: [] });
    const failure = await this.#unlessGivenUp(recorder.sender.done.catch((error) => error.message));
    const stopReason = recorder.stopReason || failure || "";
    return [await askWithRetries(link, "finish", { partial: !!stopReason }), stopReason];
  }

  /**
   * Wait for `sending`, but reject if Stop is pressed while the connection is down.
   * @param {Promise<string | void>} sending
   * @returns {Promise<string | void>}
   */
  #unlessGivenUp(sending) {
    return new Promise((resolve, reject) => {
      this.#interrupt = () =>
        this.link.state !== "up" &&
        reject(new Error("The run was stopped while there was no connection to the workbench."));
      sending.then(resolve);
    });
  }

  /**
   * Show a card with a button for each of `names`, and wait for one to be pressed.
   * @param {string} title
   * @param {string | (() => string)} text A function is called again if the device changes.
   * @param {string[]} names
   * @param {Partial<Card>} [style]
   * @returns {Promise<number>} The button's index, or -1 once the run is over.
   */
  #askParticipant(title, text, names, style = {}) {
    if (this.over) return Promise.resolve(-1);
    return new Promise((resolve) => {
      const asking = new AbortController();
      /** @param {number} index */
      const answer = (index) => (asking.abort(), resolve(index));
      const from = performance.now() + READING_MS;
      const buttons = names.map((name, index) => ({
        name,
        press: () => void (performance.now() >= from && answer(index)),
      }));
      const wording = () => (typeof text === "string" ? text : text());
      const show = () => this.#show({ title, text: wording(), buttons, from, ...style });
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
   * @param {ScenarioScene} scene
   * @param {Card | null} card
   */
  #enter(scene, card) {
    this.scene = scene;
    this.emit("scene");
    this.#show(card);
  }
}
