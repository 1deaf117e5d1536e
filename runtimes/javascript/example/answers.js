// Shows what the detector says of one person: over the scene, in the panel and in the log.

import { clockText, element, make, setText } from "./panel.js";

/** @import { AnswerSource, Detector, WebSocketLink } from "../body-language.js" */
/** @import { ModelFile } from "../core/model-file.js" */
/** @typedef {{name: string, time: number, probability?: number}} Happening A gesture or a trigger. */

const LINES_KEPT = 100;
/** A gesture or a trigger stays over the scene for this long. */
const SHOWN_SECONDS = 1.2;
const KINDS = { state: "the state", event: "the gestures of", scale: "the level of" };
const SCRIPTED_PARTS = ["head", "left_hand", "right_hand"];
const SCRIPTED_SIGNALS = ["speaking", "looked_at", "event:came over", "event:walked off"];

/** The answers of one detector or link about one person. */
export class AnswerDisplay {
  #source;
  #actor;
  #model;
  /** @type {Map<string, string>} */
  #facts = new Map();
  /** @type {Happening & {secondsLeft: number}} */
  #happening = { name: "", time: 0, secondsLeft: 0 };

  /**
   * @param {Detector | WebSocketLink} source
   * @param {string} actor
   * @param {ModelFile | null} model What detector.json holds.
   * @param {() => void} flash Called whenever something is detected.
   */
  constructor(source, actor, model, flash) {
    this.#source = source;
    this.#actor = actor;
    this.#model = model;
    /** @type {AnswerSource["on"]} */
    const on = (name, listener) =>
      source.on(name, (detail) => "actor" in detail && detail.actor === actor && listener(detail));
    /** @type {(kind: string) => (detail: Happening) => void} */
    const announce = (kind) => (detail) => {
      this.#happening = { ...detail, secondsLeft: SHOWN_SECONDS };
      log(detail.time, `${kind}: ${detail.name}`);
      flash();
    };
    on("gesture", announce("Gesture"));
    on("trigger", announce("Trigger"));
    on("release", ({ name, time }) => log(time, `Released: ${name}`));
    on("value", ({ value, time }) => {
      // A gesture is also the value for one frame, and would be logged twice.
      if (this.#answeringModel?.kind === "event") return;
      log(time, value ? `Changed to ${value}` : "The head is not tracked");
      if (this.#isDetected(value)) flash();
    });
    on("score", ({ name, points }) => this.#facts.set(name, `${points.toFixed(1)} points`));
    on("level", ({ level }) => this.#isLive && this.#facts.set("Level", level.toFixed(1)));
    source.on("gaze", ({ target, reason }) => {
      const looks = reason === "glancing" ? "glances at" : "looks at";
      this.#facts.set("Character", target ? `${looks} “${target}”` : "looks at nobody");
    });
  }

  /** @param {number} seconds The time since the last frame. */
  show(seconds) {
    const [source, model, happening] = [this.#source, this.#answeringModel, this.#happening];
    const value = source.value(this.#actor);
    const isHappening = (happening.secondsLeft -= seconds) > 0;
    // A gesture is reported after its peak, so the panel keeps its name and probability a while.
    const gesture = isHappening && happening.probability ? happening : null;
    const ofGestures = model?.kind === "event";
    const probability = gesture?.probability ?? (ofGestures ? 0 : source.probability(this.#actor));
    const percent = `${Math.round(100 * probability)}%`;
    const likely = gesture?.name ?? (ofGestures ? "" : model?.values.at(-1));
    setText("detecting", this.#description());
    setText("value", gesture?.name ?? (value || "No answer"));
    const ofWhat = likely ? `“${likely}”` : "the attitude's last value";
    const hasProbability = gesture || (value && !ofGestures);
    const ofLevel = model?.kind === "scale";
    const detail = ofLevel
      ? `Besides this value, the model gives a smooth level, which is now ${source.level(this.#actor).toFixed(1)}.`
      : `The probability of ${ofWhat} is ${percent}.`;
    setText("probability", hasProbability ? detail : "");
    element("bar").style.width = percent;
    element("bar-track").hidden = ofLevel;

    const resting = ofGestures ? "no gesture" : value;
    element("answer").hidden = !value;
    element("answer").classList.toggle("detected", isHappening || this.#isDetected(value));
    setText("answer-of", model?.attitude ?? "Live page");
    setText("answer-value", isHappening ? happening.name : resting);

    const facts = element("facts");
    if (facts.textContent === [...this.#facts].flat().join("")) return;
    facts.replaceChildren(
      ...[...this.#facts].flatMap(([name, text]) => [make("dt", name), make("dd", text)]),
    );
  }

  get #isLive() {
    return "isAnswering" in this.#source && this.#source.isAnswering;
  }

  /** Nothing is known of a model that answers from the Live page. */
  get #answeringModel() {
    return this.#isLive ? null : this.#model;
  }

  /**
   * An attitude's first value, such as "low" or "none", means that nothing is detected.
   * @param {string} value
   */
  #isDetected(value) {
    return (this.#answeringModel?.values.indexOf(value) ?? 0) > 0;
  }

  #description() {
    if (this.#isLive) return "The model on the Live page is answering.";
    if (!this.#model) return "";
    const { model, attitude, kind } = this.#model;
    return `The model “${model}” detects ${KINDS[kind]} “${attitude}”.`;
  }
}

/**
 * @param {number} time
 * @param {string} text
 */
function log(time, text) {
  const tenths = Math.round(10 * time);
  element("events").prepend(make("li", `${text}, at ${clockText(tenths / 10)}.${tenths % 10}`));
  element("events").children[LINES_KEPT]?.remove();
}

export function clearLog() {
  element("events").replaceChildren();
}

/**
 * @param {ModelFile} model
 * @returns {string[]} What the model reads that the scripted and the keyboard player do not have.
 */
export function lackedByOwnPlayers({ inputs, partner }) {
  /** @type {(...kinds: string[]) => string[]} */
  const read = (...kinds) =>
    inputs
      .filter(({ role, kind }) => role === "user" && kinds.includes(kind))
      .map(({ name }) => name.split("=")[0]);
  const parts = read("part").filter((name) => !SCRIPTED_PARTS.includes(name));
  const signals = read("signal", "event").filter((name) => !SCRIPTED_SIGNALS.includes(name));
  // The usual features list the torso, but use the head in its place if it is not tracked.
  const needed = parts.join() === "torso" ? [] : parts;
  return [...new Set([...(partner ? ["a partner"] : []), ...signals, ...needed])];
}
