// Triggers and scores as sentences with gaps to fill. Each change is saved as it is made.

import { button, fill, icon, make, say } from "../../controls/dom.js";
import { choice, numberBox, rebuild, textBox } from "../../controls/fields.js";
import { scoreOf } from "./readings.js";

/** @import { Frame } from "../../views/frame.js" */
/** @import { ExportState } from "./page.js" */
/** @import { Rule } from "./readings.js" */

const USUAL_RELEASE = 0.6;
/** @param {number} number */
const tidy = (number) => Number(number.toPrecision(6));

/**
 * @param {ExportState} shipping
 * @param {Frame} frame
 */
export function ruleEditor(shipping, { commands, signal }) {
  const { session } = shipping;
  const [list, problem] = [
    make("fieldset", "wb-stack wb-rules", { disabled: session.overview.readOnly }),
    make("p", "wb-problem", { role: "alert" }),
  ];
  /** @type {Rule[]} What is on show, which is ahead of the project while it is refused. */
  let rules = [];
  let [attitude, saving] = [shipping.facts.attitude, 0];

  /** @type {string[]} The rules after each change since the last label, the present ones last. */
  let history = [];
  const { undo } = commands;
  commands.undo = () => {
    if (history.length < 2) return undo(null);
    rules = JSON.parse(history.splice(-2)[0]);
    save();
  };
  session.labelling.on(
    "change",
    () => session.labelling.saving && history.splice(0, history.length - 1),
    signal,
  );

  async function save() {
    history.push(JSON.stringify(rules));
    draw();
    saving += 1;
    try {
      await shipping.remote.link.ask("triggers", { attitude, rules });
      say(problem, "");
    } catch (error) {
      say(problem, `Not saved yet. ${/** @type {Error} */ (error).message}`);
    }
    saving -= 1;
    shipping.refresh();
  }

  /** @param {Rule["kind"]} kind */
  function add(kind) {
    const stem = kind === "score" ? "trust" : "she_opens_up";
    let name = stem;
    for (let n = 2; rules.some((rule) => rule.name === name); n++) name = `${stem}_${n}`;
    const usual =
      kind === "score"
        ? { gain: 1, loss: 0.5, most: 100, start: 0 }
        : { reaches: 0.8, seconds: 5, release: 0.5, cooldown: 10 };
    rules.push({ kind, name, when: session.values.at(-1) ?? "", ...usual });
    return save().then(() => list.lastElementChild?.scrollIntoView({ block: "nearest" }));
  }

  /**
   * @param {Rule} rule
   * @param {number} place
   */
  function card(rule, place) {
    const id = `${rule.kind} ${place + 1}`;
    /** @type {(key: string, name: string, scale?: number) => HTMLElement} */
    const number = (key, name, scale = 1) =>
      numberBox(`${name} of ${id}`, tidy(rule[key] * scale), (given) => {
        if (given !== null) rule[key] = tidy(given / scale);
        if (key === "reaches" && rule.release >= rule.reaches)
          rule.release = tidy(USUAL_RELEASE * rule.reaches);
        save();
      });
    const name = textBox(`Name of ${id}`, rule.name, (given) => {
      const followers =
        rule.kind === "score"
          ? rules.filter((other) => other !== rule && scoreOf(other, rules) === rule)
          : [];
      for (const other of followers) other.when = given;
      rule.name = given;
      save();
    });
    const scores = rule.kind === "trigger" ? rules.filter(({ kind }) => kind === "score") : [];
    const options = [...session.values, ...scores.map(({ name }) => name)].map((text) => [text]);
    const when = choice(`What ${id} follows`, options, rule.when, (chosen) => {
      const before = scoreOf(rule, rules);
      rule.when = chosen;
      const top = scoreOf(rule, rules)?.most;
      if (before !== scoreOf(rule, rules))
        [rule.reaches, rule.release] = top ? [top / 2, top / 4] : [0.8, 0.5];
      save();
    });
    const remove = button(
      icon("close"),
      `Remove ${id}`,
      () => {
        // A trigger goes with the score that it follows.
        rules = rules.filter((other) => other !== rule && scoreOf(other, rules) !== rule);
        return save();
      },
      "wb-quiet",
    );

    const rest = [
      "Fires at most every",
      rule.kind === "trigger" && number("cooldown", "Cool-down"),
      "s",
    ];
    const lines =
      rule.kind === "score"
        ? [
            ["Gains", number("gain", "Gain"), "a second while", when],
            ["Else loses", number("loss", "Loss"), "a second"],
            ["Starts at", number("start", "Start"), "and stops at", number("most", "Most")],
          ]
        : scoreOf(rule, rules)
          ? [
              ["When", when, "reaches", number("reaches", "Level")],
              ["Lets go at", number("release", "Release")],
              rest,
            ]
          : [
              [
                "When",
                when,
                "for",
                number("reaches", "Share", 100),
                "% of",
                number("seconds", "Window"),
                "s",
              ],
              ["Lets go at", number("release", "Release", 100), "%"],
              rest,
            ];
    return make(
      "div",
      "wb-rule wb-stack wb-tight",
      {},
      make("div", "wb-row", {}, make("span", "wb-badge", {}, rule.kind), name, remove),
      ...lines.map((line) => make("div", "wb-row wb-tight", {}, ...line)),
    );
  }

  const adders = [
    button([icon("plus"), "Trigger"], "Add a trigger", () => add("trigger"), "wb-small"),
    button(
      [icon("plus"), "Score"],
      "Add a score that builds up, such as trust",
      () => add("score"),
      "wb-small",
    ),
  ];

  function draw() {
    const hint = rules.length
      ? "A trigger fires again only after it has let go. N goes to the next firing, and Ctrl+Z undoes a change."
      : "A trigger sends your game an event, such as she_opens_up, once an attitude has lasted. Add one to see where it would fire.";
    rebuild(list, () =>
      fill(
        list,
        make("p", "wb-soft", {}, attitude ? hint : "Make an attitude on the Label page first."),
        ...rules.map(card),
      ),
    );
    for (const adder of adders) adder.disabled = !attitude || session.overview.readOnly;
  }

  shipping.watch(
    "facts",
    () => {
      const { facts } = shipping;
      const same = attitude === facts.attitude;
      if (same && (saving || problem.textContent)) return;
      if (same && list.firstChild && JSON.stringify(facts.rules) === JSON.stringify(rules)) return;
      [attitude, rules] = [facts.attitude, structuredClone(facts.rules)];
      history = [JSON.stringify(rules)];
      say(problem, "");
      draw();
    },
    signal,
  );
  const heading = make(
    "div",
    "wb-row wb-tight",
    {},
    make("h3", "wb-grow", {}, "Triggers and scores"),
    ...adders,
  );
  return make(
    "section",
    "wb-live-panel wb-stack",
    { "aria-label": "Triggers" },
    heading,
    problem,
    list,
  );
}
