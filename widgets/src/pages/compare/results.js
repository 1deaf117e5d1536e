// The results of a comparison: verdicts, scores, their spread, confusion matrices and statistics.

import { chart } from "../../controls/chart.js";
import {
  button,
  download,
  dropdown,
  fill,
  icon,
  make,
  setOptions,
  setText,
  wrappingName,
} from "../../controls/dom.js";
import {
  delayText,
  numberText,
  percent,
  sizeText,
  statisticText,
} from "../../controls/formatting.js";
import { card, emptyPlaceholder, recordTable, table } from "../../controls/tables.js";
import { isOutdated } from "../../state/session.js";
import { PRECISION, RECALL } from "../../views/scores.js";
import { confusionMatrices } from "./confusion-matrices.js";

/** @import { Cell } from "../../controls/tables.js" */
/** @import { ShownComparison, VerdictText } from "../../kernel/messages.js" */
/** @import { ShownMeasure } from "../../views/scores.js" */
/** @import { Page } from "./page.js" */

const BASELINES = new Map([
  ["head-angle", "This simple rule only checks where the head points."],
  ["majority", "This simple rule always gives the most common value."],
]);
const F1_MEANING =
  "F1 runs from 0 to 1. It is high when the model misses little of what you labelled, and gives few false alarms.";
/** @typedef {(score: number | null) => string} Format */
/** @type {Format[]} */
const [onePlace, threePlaces] = [(x) => numberText(x, 1), (x) => numberText(x, 3)];
/** @type {Map<string, ShownMeasure>} By Python's heading. */
const MEASURES = new Map([
  [
    "accuracy",
    [
      "Accuracy",
      "The share of seconds with the right answer. It can be high even if the model always misses a rare value",
      threePlaces,
    ],
  ],
  [
    "paper accuracy",
    ["Paper's accuracy", "The accuracy in each recording, averaged over recordings", threePlaces],
  ],
  [
    "paper F1",
    [
      "Paper's F1",
      "The average F1 of the recordings. In each recording, common values count more than rare ones",
      threePlaces,
    ],
  ],
  [
    "correlation",
    [
      "Correlation",
      "How closely the model's output rises and falls with the labels. 1 is perfect, and 0 is no relation",
      threePlaces,
    ],
  ],
  ["flicker a minute", ["Flicker", "How many times a minute the model's answer changes", onePlace]],
  [
    "changes noticed",
    [
      "Changes noticed",
      "When the label changes, how often the model's answer changes too",
      percent,
    ],
  ],
  [
    "delay s",
    [
      "Delay",
      "The typical time from a change in the labels to the same change in the model's answer",
      delayText,
    ],
  ],
  ["mean F1", ["Mean F1", "The average F1 of all the kinds of event", threePlaces]],
  ["precision", PRECISION],
  ["recall", RECALL],
  [
    "false alarms a minute",
    [
      "False alarms",
      "How many events the model wrongly reports in a minute",
      (x) => numberText(x, 2),
    ],
  ],
  [
    "mean error",
    [
      "Mean error",
      "How far the model's level is from your label, on average. Lower is better",
      threePlaces,
    ],
  ],
  [
    "training s",
    ["Training", "The time that it takes to train one model", (x) => `${onePlace(x)} s`],
  ],
  ["size kB", ["Size", "How much storage space the model needs", (x) => sizeText(1000 * (x ?? 0))]],
]);
const EXPORTS = [
  ["scores", "Scores", "comparison.csv"],
  ["recordings", "By recording", "comparison-by-recording.csv"],
  ["report", "Report", "comparison.html"],
];

/**
 * Build the sheet that shows the last comparison, and says when it is out of date.
 * @param {Page} page
 */
export function results(page) {
  const { compareState, session, signal } = page;
  const element = make("div", "wb-sheet");
  const outdated = "The labels or recordings have changed. Compare again to include the changes.";
  const stale = make("p", "wb-note", { role: "status" });
  const [spreadCard, showSpread] = spread(page);

  function show() {
    const comparison = compareState.results;
    if (!comparison) {
      const advice =
        "A recipe is a way to train a model. Tick some recipes or saved models, then press Compare. " +
        "The workbench splits the people into groups, called folds. It scores each fold with a model " +
        "that was trained on the other folds. It also scores two simple rules, which a good model should beat.";
      return fill(element, emptyPlaceholder("Which model is better?", advice));
    }
    const notes = comparison.notes.map((note) => make("p", "wb-note", note));
    const weights = comparison.weights.map((one) => {
      const key = make("small", "", one.key);
      return card(`The weights of ${one.name}`, [], recordTable(one, String), key);
    });
    const cards = [
      plainScores(comparison),
      comparison.rows.length > 1 && verdicts(page, comparison),
      scores(page, comparison),
      ...weights,
      spreadCard,
    ];
    fill(
      element,
      stale,
      ...notes,
      ...cards,
      confusionMatrices(page, comparison),
      statistics(comparison),
    );
    element.scrollTop = 0;
    showSpread(comparison);
    showStaleness();
  }
  function showStaleness() {
    const [comparison, { attitude }] = [compareState.results, session.labels];
    const other = comparison?.attitude !== attitude;
    const ofOther = `These results are for ${comparison?.attitude}. Press Compare to get the results for ${attitude}.`;
    setText(stale, other ? ofOther : outdated);
    stale.hidden = !other && !isOutdated(comparison?.changes, session.changes);
  }
  const showBusy = () =>
    element.setAttribute("aria-busy", String(compareState.get("running").busy));
  compareState.watch("results", show, signal);
  compareState.watch("running", showBusy, signal);
  session.on("changes labels", showStaleness, signal);
  return element;
}

/**
 * Build the card that says in words how well each contender does.
 * @param {ShownComparison} comparison
 */
function plainScores(comparison) {
  const cells = comparison.rows.flatMap(({ name, baseline, words }) => [
    wrappingName(baseline ? "span" : "strong", baseline ? "wb-soft" : "", name),
    make("p", baseline ? "wb-soft" : "", baseline && `${BASELINES.get(name) ?? ""} `, words),
  ]);
  const list = make("div", "wb-plain-scores", ...cells);
  return card(
    `How well each model detects ${comparison.attitude}`,
    [samePeopleBadge(comparison)],
    list,
  );
}

/**
 * Build the card that says which contender is better, and compares any two on request.
 * @param {Page} page
 * @param {ShownComparison} comparison
 */
function verdicts({ ask }, comparison) {
  /** @param {VerdictText} verdict */
  function line({ call, claim, grounds }) {
    const parts = [make("strong", "", claim), " ", make("span", "wb-soft", grounds)];
    return make("p", "wb-verdict", { "data-call": call }, ...parts);
  }
  const pairVerdict = make("div", "", { role: "status" });
  async function comparePair() {
    const pair = { name: first.value, other: second.value };
    const verdict =
      pair.name && pair.other && pair.name !== pair.other && (await ask("verdict", pair));
    fill(pairVerdict, verdict && line(verdict));
  }
  const [first, second] = ["This one", "Against"].map((title) => dropdown(title, comparePair));
  const names = ["", ...comparison.rows.map(({ name }) => name)];
  for (const select of [first, second]) setOptions(select, names, "", (name) => name || "choose…");
  const [anyTwo, against] = ["Any two:", "against"].map((text) => make("span", "wb-soft", text));
  const tools = [anyTwo, first, against, second];
  return card("Verdict", tools, ...comparison.verdicts.map(line), pairVerdict);
}

/**
 * Return a warning badge if the training and test data share people, or else false.
 * @param {ShownComparison} comparison
 */
function samePeopleBadge({ sharesPeople }) {
  return sharesPeople && make("span", "wb-badge wb-warning", "Same people in training and test");
}

/**
 * Build the card that has the table of scores, and the buttons that download it.
 * @param {Page} page
 * @param {ShownComparison} comparison
 */
function scores({ ask }, comparison) {
  const columns = Object.keys(comparison.rows[0].measures).map((key) => {
    const [name, hint, text] = MEASURES.get(key) ?? [key, F1_MEANING, threePlaces];
    const best = Math.max(...comparison.rows.map(({ measures }) => measures[key] ?? 0));
    return { key, name, hint, text, best: key.includes("F1 ") && best };
  });
  /** @param {ShownComparison["rows"][number]} row */
  const cellsOf = ({ measures }) =>
    columns.map(({ key, text, best }) =>
      make(best && measures[key] === best ? "strong" : "span", "", text(measures[key])),
    );
  const rows = comparison.rows.map((row) => {
    const description = `${row.saved ? `saved ${row.recipe}, ` : ""}features: ${row.features}`;
    const about = make("small", "", row.baseline ? "simple rule" : description);
    return [[wrappingName("strong", "", row.name), about], ...cellsOf(row)];
  });
  /** @type {[string, string][]} */
  const headings = [["", ""]];
  for (const { name, hint } of columns) headings.push([name, hint]);
  const exports = EXPORTS.map(([kind, label, file]) => {
    const save = () => ask("export", { kind }).then((bytes) => download(file, bytes));
    return button([icon("download"), label], `Download ${file}`, save, "wb-small");
  });
  const ofStates = `${F1_MEANING} Flicker is how many times a minute the model's answer changes. For comparison, your labels change ${numberText(comparison.labelFlicker, 1)} times a minute.`;
  const isWide = columns.length > 7;
  // Where the table is too wide to fit, CSS shows its last five columns as a second table.
  const lastColumns = comparison.rows.map((row) => [row.name, ...cellsOf(row).slice(-5)]);
  return card(
    comparison.title,
    [samePeopleBadge(comparison), ...exports],
    table(headings, rows, isWide ? "wb-ranking wb-wide-ranking" : "wb-ranking"),
    isWide && table([headings[0], ...headings.slice(-5)], lastColumns, "wb-overflow"),
    comparison.kind === "state" && make("small", "", ofStates),
    make("small", "", "Point at a column's heading to see what it measures."),
  );
}

/** @type {Record<string, string[]>} */
const SPREAD_MEASURES = { state: ["F1", "accuracy"], event: ["F1"], scale: ["mean error"] };

/**
 * Build the card that charts each recording's score, and return it with a function to update it.
 * @param {Page} page
 * @returns {[HTMLElement, (comparison: ShownComparison) => void]}
 */
function spread(page) {
  const [plot, draw] = chart(page.compareState.link, page.signal, {
    async clicked({ customdata: [recording, name] }) {
      const wrong = await page.ask("moments", { name, recording });
      const title = `Where ${name} is wrong in ${recording}`;
      if (wrong) page.open({ ...wrong, title, recording, compared: name });
    },
  });
  const redraw = () =>
    page
      .ask("spread", { split: split.value || null, measure: measure.value })
      .then((plotted) => draw(plotted ?? null));
  const [measure, split] = ["Measure", "Split"].map((name) => dropdown(name, redraw));
  const hint = "Each point is a recording. Click one to watch where the model was wrong.";
  return [
    card("Spread over recordings", [measure, split], plot, make("small", "", hint)),
    ({ groups, kind }) => {
      const measures = SPREAD_MEASURES[kind];
      const measured = measures.includes(measure.value) ? measure.value : measures[0];
      setOptions(measure, measures, measured, (name) => `paper's ${name}`);
      measure.hidden = measures.length < 2;
      const chosen = split.value in groups ? split.value : "";
      setOptions(split, ["", ...Object.keys(groups)], chosen, (key) =>
        key ? `by ${key}` : "all together",
      );
      split.hidden = split.length < 2;
      redraw();
    },
  ];
}

/**
 * Build the folded section that has the statistical tests.
 * @param {ShownComparison} comparison
 */
function statistics({ statistics, statisticsNote }) {
  /** @type {(cell: Cell, column: string) => string} */
  const text = (cell, column) => {
    if (typeof cell === "string" || column.endsWith("df")) return String(cell);
    return statisticText(cell, column);
  };
  return make(
    "details",
    "wb-card wb-statistics",
    make("summary", "", "For researchers: the paper's ANOVAs and Tukey test"),
    ...statistics.flatMap((test) => [make("h3", "", test.title), recordTable(test, text)]),
    make("p", "wb-soft", statisticsNote),
  );
}
