// Edits triggers and scores as sentences with gaps to fill in. Each change is saved at once.

import { button, fill, icon, make, setText } from "../../controls/dom.js";
import { choice, numberBox, rebuild, textBox } from "../../controls/fields.js";
import { countsEvents, scoreOf } from "./readings.js";

/** @import { RuleFields } from "../../kernel/messages.js" */
/** @import { Frame } from "../../views/frame.js" */
/** @import { ModelState } from "./model-state.js" */

/** If a trigger's level is set at or below its release, the release becomes this share of it. */
const RELEASE_SHARE = 0.6;
/**
 * Round away the error of floating-point arithmetic.
 * @param {number} number
 */
const rounded = (number) => Number(number.toPrecision(6));

/**
 * Keep words and controls on one line when their sentence wraps.
 * @param {...(string | HTMLElement)} parts
 */
const together = (...parts) => make("span", "wb-row wb-tight", ...parts);

/**
 * Build the editor, and make Ctrl+Z undo its changes until a label is next edited.
 * @param {ModelState} modelState
 * @param {Frame} frame
 */
export function ruleEditor(modelState, { commands, signal }) {
  const { session } = modelState;
  const list = make("fieldset", "wb-stack wb-rules", { disabled: session.overview.readOnly });
  const problem = make("p", "wb-problem", { role: "alert" });
  /** @type {RuleFields[]} The rules on screen. They differ from the saved ones while the kernel refuses them. */
  let rules = [];
  let [attitude, saving] = [modelState.facts.attitude, 0];

  /** @type {string[]} The rules as JSON after each change since the last label edit, oldest first. */
  let history = [];
  const { undo } = commands;
  commands.undo = () => {
    if (history.length < 2) return undo(null);
    rules = JSON.parse(history.splice(-2)[0]);
    save();
  };
  const forgetHistory = () => history.splice(0, history.length - 1);
  session.labelling.on("change", () => session.labelling.saving && forgetHistory(), signal);

  async function save() {
    history.push(JSON.stringify(rules));
    draw();
    saving += 1;
    try {
      await modelState.remote.link.ask("triggers", { attitude: attitude ?? "", rules });
      setText(problem, "");
    } catch (error) {
      setText(problem, `Not saved yet. ${/** @type {Error} */ (error).message}`);
    }
    saving -= 1;
    modelState.refresh();
  }

  /**
   * Add a trigger or a score with the default settings, and save it.
   * @param {RuleFields["kind"]} kind
   */
  function add(kind) {
    const ofEvents = session.kind === "event";
    const when = session.values.at(ofEvents ? 1 : -1) ?? "";
    const stem =
      kind === "score" ? "trust" : session.kind === "state" ? "she_opens_up" : `on_${when}`;
    let name = stem;
    for (let n = 2; rules.some((rule) => rule.name === name); n++) name = `${stem}_${n}`;
    const defaults =
      kind === "score"
        ? { gain: ofEvents ? 10 : 1, loss: 0.5, most: 100, start: 0 }
        : ofEvents
          ? { reaches: 1, seconds: 3, release: 0, cooldown: 0 }
          : { reaches: 0.8, seconds: 5, release: 0.5, cooldown: 10 };
    rules.push({ kind, name, when, ...defaults });
    return save().then(() => list.lastElementChild?.scrollIntoView({ block: "nearest" }));
  }

  /**
   * Build the box in which one rule is edited.
   * @param {RuleFields} rule
   * @param {number} index
   */
  function card(rule, index) {
    const id = `${rule.kind} ${index + 1}`;
    /** @type {(key: Exclude<keyof RuleFields, "kind" | "name" | "when">, name: string, scale?: number) => HTMLElement} */
    const number = (key, name, scale = 1) =>
      numberBox(`${name} of ${id}`, rounded((rule[key] ?? 0) * scale), (given) => {
        if (given !== null) rule[key] = rounded(given / scale);
        const { reaches = 0, release } = rule;
        if (key === "reaches" && (release ?? 0) >= reaches)
          rule.release = rounded(RELEASE_SHARE * reaches);
        save();
      });
    const name = textBox(`Name of ${id}`, rule.name, (given) => {
      const followers = rules.filter((other) => other !== rule && scoreOf(other, rules) === rule);
      for (const other of followers) other.when = given;
      rule.name = given;
      save();
    });
    const scores = rule.kind === "trigger" ? rules.filter(({ kind }) => kind === "score") : [];
    const values = session.values.slice(session.kind === "event" ? 1 : 0);
    const options = [...values, ...scores.map(({ name }) => name)].map((text) => [text]);
    const when = choice(`What ${id} follows`, options, rule.when, (chosen) => {
      const before = scoreOf(rule, rules);
      rule.when = chosen;
      const max = scoreOf(rule, rules)?.most;
      if (before !== scoreOf(rule, rules))
        [rule.reaches, rule.release] = max
          ? [max / 2, max / 4]
          : countsEvents(rule, session)
            ? [1, 0]
            : [0.8, 0.5];
      save();
    });
    function remove() {
      // Removing a score also removes the triggers that follow it.
      rules = rules.filter((other) => other !== rule && scoreOf(other, rules) !== rule);
      return save();
    }

    /** Return the rule's sentences, each as a list of words and controls. */
    function sentences() {
      if (rule.kind === "score")
        return [
          [
            "Gains",
            number("gain", "Gain"),
            countsEvents(rule, session) ? "at each" : "a second while",
            when,
          ],
          ["Otherwise loses", number("loss", "Loss"), "a second"],
          ["Starts at", number("start", "Start"), "and stops at", number("most", "Most")],
        ];
      const cooldown = ["Fires at most every", number("cooldown", "Cool-down"), "s"];
      if (scoreOf(rule, rules)) {
        const reaches = ["When", when, "reaches", number("reaches", "Level")];
        return [reaches, ["Resets at", number("release", "Release")], cooldown];
      }
      if (countsEvents(rule, session)) {
        const count = [number("reaches", "Count"), "× in", number("seconds", "Window"), "s"];
        return [["When", when, together("comes", ...count)], cooldown];
      }
      const share = [number("reaches", "Share", 100), "% of", number("seconds", "Window"), "s"];
      const release = ["Resets at", number("release", "Release", 100), "%"];
      return [["When", when, together("for", ...share)], release, cooldown];
    }
    const removeButton = button(icon("close"), `Remove ${id}`, remove, "wb-quiet");
    const badge = make("span", "wb-badge", rule.kind);
    const header = make("div", "wb-row", badge, name, removeButton);
    const lines = sentences().map((line) => make("div", "wb-row wb-tight", ...line));
    return make("div", "wb-rule wb-stack wb-tight", header, ...lines);
  }

  const scoreHint =
    "Add a score, such as trust, that gains or loses points over time. A trigger can fire when the score is high enough";
  const addButtons = [
    button([icon("plus"), "Trigger"], "Add a trigger", () => add("trigger"), "wb-small"),
    button([icon("plus"), "Score"], scoreHint, () => add("score"), "wb-small"),
  ];

  function draw() {
    const hint = rules.length
      ? "A trigger that has fired cannot fire again until its percentage or score falls to “Resets at”. Press N to see where a trigger next fires. Ctrl+Z undoes a change."
      : "A trigger tells your game when to react: for example, when the player nods, or has seemed engaged for 5 seconds. Add a trigger to see where it would fire in your recordings.";
    const text = attitude ? hint : "First add something to detect on the Label page.";
    rebuild(list, () => fill(list, make("p", "wb-soft", text), ...rules.map(card)));
    for (const adder of addButtons) adder.disabled = !attitude || session.overview.readOnly;
  }

  /** Show the saved rules, unless that would overwrite an edit that is not saved yet. */
  function showSaved() {
    const { facts } = modelState;
    const same = attitude === facts.attitude;
    if (same && (saving || problem.textContent)) return;
    if (same && list.firstChild && JSON.stringify(facts.rules) === JSON.stringify(rules)) return;
    [attitude, rules] = [facts.attitude, structuredClone(facts.rules)];
    history = [JSON.stringify(rules)];
    setText(problem, "");
    draw();
  }
  modelState.watch("facts", showSaved, signal);
  const title = make("h3", "wb-grow", "Triggers and scores");
  const parts = [make("div", "wb-row wb-tight", title, ...addButtons), problem, list];
  return make("section", "wb-side-panel wb-stack", { "aria-label": "Triggers" }, ...parts);
}
