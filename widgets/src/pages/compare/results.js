// What a comparison found.

import { chart } from "../../controls/chart.js";
import { button, download, dropdown, fill, icon, make, offer, say } from "../../controls/dom.js";
import { delayText, figure, percent, sizeText } from "../../controls/formatting.js";
import { card, nothingYet, recordTable, table } from "../../controls/tables.js";
import { isOutdated } from "../../state/session.js";
import { matrices } from "./confusion-matrices.js";

/** @import { Page } from "./page.js" */
/** @import { Results, Verdict } from "./compare-state.js" */

const BASELINES = new Map([
  ["head-angle", "Simple rule: goes by the head's angle"],
  ["majority", "Same answer: the commonest value"],
]);
const EXPORTS = [
  ["scores", "Scores", "comparison.csv"],
  ["recordings", "By recording", "comparison-by-recording.csv"],
  ["report", "Report", "comparison.html"],
];

/** @param {Page} page */
export function results(page) {
  const { comparer, session, signal } = page;
  const element = make("div", "wb-sheet");
  const outdated = "The labels or recordings have changed since. Compare again to take them in.";
  const stale = make("p", "wb-note", { role: "status" });
  const [spreadCard, showSpread] = spread(page);

  function show() {
    const found = comparer.results;
    if (!found) {
      const advice =
        "Tick some recipes or saved models, then press Compare. The people are dealt into folds. " +
        "Each model learns without one fold and is scored on it, in turn, beside two simple rules.";
      return fill(element, nothingYet("Which detector is better?", advice));
    }
    const notes = found.notes.map((note) => make("p", "wb-note", {}, note));
    const weights = found.weights.map((one) =>
      card(
        `The weights of ${one.name}`,
        [],
        recordTable(one, String),
        make("small", "", {}, one.key),
      ),
    );
    const cards = [verdicts(page, found), scores(page, found), ...weights, spreadCard];
    fill(element, stale, ...notes, ...cards, matrices(page, found), statistics(found));
    element.scrollTop = 0;
    showSpread(found);
    showAge();
  }
  function showAge() {
    const [found, { attitude }] = [comparer.results, session.labels];
    const other = found?.attitude !== attitude;
    say(
      stale,
      other ? `These are for ${found?.attitude}. Press Compare for ${attitude}.` : outdated,
    );
    stale.hidden = !other && !isOutdated(found?.changes, session.changes);
  }
  const dim = () => element.setAttribute("aria-busy", String(comparer.errand("running").busy));
  comparer.watch("results", show, signal);
  comparer.watch("running", dim, signal);
  session.on("changes labels", showAge, signal);
  return element;
}

/**
 * @param {Page} page
 * @param {Results} found
 */
function verdicts({ ask }, found) {
  /** @param {Verdict} verdict */
  const line = ({ call, claim, grounds }) =>
    make(
      "p",
      "wb-verdict",
      { "data-call": call },
      make("strong", "", {}, claim),
      " ",
      make("span", "wb-soft", {}, grounds),
    );
  const asked = make("div", "", { role: "status" });
  async function weigh() {
    const pair = { name: first.value, other: second.value };
    const verdict =
      pair.name && pair.other && pair.name !== pair.other && (await ask("verdict", pair));
    fill(asked, verdict && line(verdict));
  }
  const [first, second] = ["This one", "Against"].map((title) => dropdown(title, weigh));
  const names = ["", ...found.rows.map(({ name }) => name)];
  for (const select of [first, second]) offer(select, names, "", (name) => name || "choose…");
  const tools = [
    make("span", "wb-soft", {}, "Any two:"),
    first,
    make("span", "wb-soft", {}, "against"),
    second,
  ];
  return card("Verdict", [warning(found), ...tools], ...found.verdicts.map(line), asked);
}

/** @param {Results} found */
function warning({ sharesPeople }) {
  return sharesPeople && make("span", "wb-badge wb-warning", {}, "Same people on both sides");
}

/**
 * @param {Page} page
 * @param {Results} found
 */
function scores({ ask }, found) {
  const balance = "0 to 1: how well it finds this value, without crying wolf";
  const best = found.values.map((_, i) => Math.max(...found.rows.map((row) => row.f1[i])));
  const rows = found.rows.map((row) => {
    const made = `${row.saved ? `saved ${row.recipe}, ` : ""}${row.features} features`;
    return [
      [
        make("strong", "", {}, row.name),
        make("small", "", {}, row.baseline ? BASELINES.get(row.name) : made),
      ],
      ...best.map((top, i) =>
        make(top && row.f1[i] === top ? "strong" : "span", "", {}, figure(row.f1[i], 3)),
      ),
      figure(row.accuracy, 3),
      figure(row.paper_accuracy, 3),
      figure(row.paper_f1, 3),
      figure(row.correlation, 3),
      figure(row.flicker_per_minute, 1),
      percent(row.changes_noticed),
      delayText(row.delay_seconds),
      `${figure(row.training_seconds, 1)} s`,
      sizeText(row.size_bytes),
    ];
  });
  /** @type {[string, string][]} */
  const headings = [
    ["", ""],
    ...found.values.map((value) => /** @type {[string, string]} */ ([`F1 ${value}`, balance])),
    ["Accuracy", "The share of seconds that it gets right. It flatters where one value is rare"],
    ["Paper's accuracy", "Accuracy in each recording, averaged"],
    ["Paper's F1", "F1 weighted by how common each value is, in each recording, averaged"],
    ["Correlation", `Of its probability of ${found.values.at(-1)} with the labels, frame by frame`],
    ["Flicker", "How many times a minute its answer changes"],
    ["Changes noticed", "The share of changes in the labels that its answer follows"],
    ["Delay", "How long it typically takes to follow one"],
    ["Training", "For one fold"],
    ["Size", "Of its weights"],
  ];
  const exports = EXPORTS.map(([kind, face, file]) => {
    const save = () => ask("export", { kind }).then((bytes) => bytes && download(file, bytes));
    return button([icon("download"), face], `Download ${file}`, save, "wb-small");
  });
  const key = `Higher F1 is better. Flicker is changes of answer a minute; the labels change ${figure(found.labelFlicker, 1)} times a minute.`;
  return card(
    found.title,
    [warning(found), ...exports],
    table(headings, rows, "wb-ranking"),
    // Where there is no room for one table, its last five columns show as another.
    table(
      [headings[0], ...headings.slice(-5)],
      rows.map((cells, i) => [found.rows[i].name, ...cells.slice(-5)]),
      "wb-overflow",
    ),
    make("small", "", {}, key),
  );
}

/**
 * @param {Page} page
 * @returns {[HTMLElement, (found: Results) => void]}
 */
function spread(page) {
  const [plot, draw] = chart(page, async ([recording, name]) => {
    const wrong = await page.ask("moments", { name, recording });
    const title = `Where ${name} is wrong in ${recording}`;
    if (wrong) page.open({ ...wrong, title, recording, compared: name });
  });
  const redraw = () =>
    page.ask("spread", { split: split.value || null, measure: measure.value }).then(draw);
  const [measure, split] = ["Measure", "Split"].map((name) => dropdown(name, redraw));
  offer(measure, ["F1", "accuracy"], "F1", (name) => `paper's ${name}`);
  const hint = make(
    "small",
    "",
    {},
    "Each point is a recording. Click one to watch where it went wrong.",
  );
  return [
    card("Spread over recordings", [measure, split], plot, hint),
    ({ groups }) => {
      const chosen = split.value in groups ? split.value : "";
      offer(split, ["", ...Object.keys(groups)], chosen, (key) =>
        key ? `by ${key}` : "all together",
      );
      split.hidden = split.length < 2;
      redraw();
    },
  ];
}

/** @param {Results} found */
function statistics({ statistics, statisticsNote }) {
  /** @type {(cell: any, column: string) => string} */
  const text = (cell, column) => {
    if (typeof cell === "string" || column.endsWith("df")) return String(cell);
    return column === "p" && cell !== null && cell < 0.001 ? "< 0.001" : figure(cell, 3);
  };
  return make(
    "details",
    "wb-card wb-statistics",
    {},
    make("summary", "", {}, "For researchers: the paper's ANOVAs and Tukey test"),
    ...statistics.flatMap((test) => [make("h3", "", {}, test.title), recordTable(test, text)]),
    make("p", "wb-soft", {}, statisticsNote),
  );
}
