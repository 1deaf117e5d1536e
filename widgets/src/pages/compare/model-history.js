// Every saved model of an attitude: their scores on today's labels, and what can be done with each.

import { chart } from "../../controls/chart.js";
import { openDialog } from "../../controls/dialog.js";
import { button, fill, icon, make, press, say } from "../../controls/dom.js";
import { figure, lengthText } from "../../controls/formatting.js";
import { card, nothingYet, table } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";
import { isOutdated } from "../../state/session.js";
import { labelChanges } from "./label-changes.js";

/** @import { Page } from "./page.js" */
/** @typedef {{id: number, title: string, name: string | null, recipe: string, features: string, created: string, starred: boolean, labelled_seconds: number, restored_from: string | null, annotator: string | null, saw_erased: boolean}} SavedModel */

/** @param {Page} page */
export function modelHistory(page) {
  const { session, comparer, signal, ask } = page;
  /** @type {SavedModel[]} */
  let models = [];
  const [plot, draw] = chart(page);
  const [changes, offerModels] = labelChanges(page);
  const list = make("div", "");
  const rescore = () => ask("rescore", { attitude: session.labels.attitude });
  const again = button("Score them", "Score every model on today's labels", rescore, "wb-small");
  const kept = "Only the ten newest drafts are kept. A name or a star keeps a model for good.";
  const same = "Each is scored on people it had not seen, against the labels as they are now.";
  const unnamed = make(
    "p",
    "wb-note",
    {},
    "Recordings with no participant each count as another person. If someone is in several, import an index, or these scores flatter.",
  );
  const cards = [
    card(
      "Models",
      [again],
      taskStatus(page.comparer, "rescoring", () => page.ask("stop rescoring"), page.signal),
      list,
      unnamed,
      make("small", "", {}, kept),
    ),
    card("Scores over time", [], plot, make("small", "", {}, same)),
    changes,
  ];
  const nothing = nothingYet("No models yet", "Each one that you train will be listed here.");
  const element = make("div", "wb-sheet", {}, nothing, ...cards);

  function currentScores() {
    const { attitude, changes, rows = [] } = comparer.scores;
    const current = attitude === session.labels.attitude && !isOutdated(changes, session.changes);
    return new Map(current ? rows.map(([id, f1, note]) => [id, { f1, note }]) : []);
  }
  const isScored = () => models.every(({ id }) => currentScores().has(id));

  function show() {
    const scores = currentScores();
    nothing.hidden = models.length > 0;
    unnamed.hidden = !session.overview.unnamed;
    for (const part of cards) part.hidden = !models.length;
    const headings = [
      "",
      "Model",
      "Made",
      "Learned from",
      ...session.values.map((v) => `F1 ${v}`),
      "",
    ];
    const rows = models.map((model, i) => row(page, model, !i, scores.get(model.id)));
    fill(list, table(headings, rows, "wb-history"));
    cards[1].hidden = !scores.size;
    if (scores.size) ask("history chart", { attitude: session.labels.attitude }).then(draw);
    offerToScore();
  }
  function offerToScore() {
    again.hidden = isScored() || comparer.errand("rescoring").busy;
  }

  page.keepFresh(element, async () => {
    models = (await ask("models", { attitude: session.labels.attitude })) ?? [];
    show();
    offerModels(models);
    if (!isScored()) rescore();
  });
  comparer.watch("scores", show, signal);
  comparer.on("rescoring", offerToScore, signal);
  return element;
}

/**
 * @param {Page} page
 * @param {SavedModel} model
 * @param {boolean} latest
 * @param {{f1: (number | null)[], note: string} | undefined} score
 */
function row(page, model, latest, score) {
  const { session, ask } = page;
  const { title, starred, recipe, features } = model;
  const star = button(
    icon("star"),
    `Star ${title}`,
    () => ask("star", { model: title, starred: !starred }),
    "wb-quiet wb-star",
  );
  press(star, starred);

  async function restore() {
    const copy = await ask("restore", { model: title });
    if (!copy) return;
    session.emit(
      "notice",
      `${title} is in use again, as ${copy}. Train now uses its recipe and cues. The labels are unchanged.`,
      false,
    );
  }
  const actions = [
    button("Name", `Name ${title}`, () => askName(page, model), "wb-small"),
    button("Restore", `Put ${title} back in use`, restore, "wb-small"),
    button("Delete", `Delete ${title}`, () => askToDelete(page, title), "wb-small"),
  ];
  for (const control of [star, ...actions]) control.disabled = session.overview.readOnly;
  actions[1].disabled ||= latest;

  const about = [
    `${recipe} on ${features}`,
    model.annotator &&
      `labels of ${model.annotator === "majority" ? "the majority" : model.annotator}`,
    model.restored_from && `restored from ${model.restored_from}`,
  ];
  const made = new Date(model.created).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return [
    star,
    [
      make("strong", "", {}, title),
      latest && make("span", "wb-badge", {}, "in use"),
      make("small", "", {}, about.filter(Boolean).join(", ")),
      model.saw_erased && make("small", "wb-problem", {}, "It saw someone who has been erased."),
      !!score?.note && make("small", "", {}, `No score. ${score.note}`),
    ],
    made,
    lengthText(model.labelled_seconds),
    ...session.values.map((_, i) => figure(score?.f1[i], 3)),
    make("div", "wb-row wb-tight", {}, ...actions),
  ];
}

/**
 * @param {Page} page
 * @param {SavedModel} model
 */
function askName(page, { title, name }) {
  const input = make("input", "wb-input", {
    type: "text",
    value: name ?? "",
    "aria-label": "Name",
  });
  const hint = make("small", "", {}, "Leave it empty to make the model a draft.");
  const details = () => ({ model: title, name: input.value.trim() || null });
  confirm(
    page,
    `Name ${title}`,
    "Save",
    () => page.comparer.link.ask("rename", details()),
    input,
    hint,
  );
  input.select();
}

/**
 * @param {Page} page
 * @param {string} model
 */
function askToDelete(page, model) {
  const warning = make("p", "", {}, "This cannot be undone. The labels stay as they are.");
  confirm(
    page,
    `Delete ${model}?`,
    "Delete it",
    () => page.comparer.link.ask("delete", { model }),
    warning,
  );
}

/**
 * @param {Page} page
 * @param {string} title
 * @param {string} verb
 * @param {() => Promise<unknown>} act
 * @param {...HTMLElement} content
 */
function confirm({ root }, title, verb, act, ...content) {
  const problem = make("p", "wb-problem", { role: "alert" });
  const submit = make("button", "wb-button wb-primary", { type: "submit" }, verb);
  const form = make("form", "wb-stack wb-form", {}, ...content, problem, submit);
  const dialog = openDialog(root, title, form);
  form.onsubmit = (event) => {
    event.preventDefault();
    act().then(
      () => dialog.close(),
      (error) => say(problem, error.message),
    );
  };
}
