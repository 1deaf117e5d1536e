// The History tab: every saved model of an attitude, with its scores on the current labels.

import { chart } from "../../controls/chart.js";
import { button, fill, icon, make, setPressed, wrappingName } from "../../controls/dom.js";
import { rebuild, textBox } from "../../controls/fields.js";
import { arrowKeysForRows } from "../../controls/focus.js";
import { openForm } from "../../controls/form-dialog.js";
import { lengthText, numberText } from "../../controls/formatting.js";
import { card, emptyPlaceholder, table } from "../../controls/tables.js";
import { taskStatus } from "../../controls/task-status.js";
import { isOutdated } from "../../state/session.js";
import { labelChanges } from "./label-changes.js";

/** @import { ModelRow } from "../../kernel/messages.js" */
/** @import { Page } from "./page.js" */

const NO_PARTICIPANT =
  "Some recordings do not name their participant, so each counts as a different person. If one person is in several of them, these scores may be too high. Name the participants on the Import page, under “In the project”.";

/**
 * Build the tab, which scores any unscored model when it becomes visible.
 * @param {Page} page
 */
export function modelHistory(page) {
  const { session, compareState, signal, ask } = page;
  /** @type {ModelRow[]} */
  let models = [];
  const [plot, draw] = chart(page.compareState.link, page.signal);
  const [changes, offerModels] = labelChanges(page);
  const list = make("div");
  arrowKeysForRows(list, "tr");
  const rescore = () => ask("rescore", { attitude: session.labels.attitude });
  const rescoreButton = button(
    "Score them",
    "Score every model on the current labels",
    rescore,
    "wb-small",
  );
  const draftsHint =
    "A model that has no name is a draft, and only the ten newest drafts are kept. Name or star a model to keep it permanently.";
  const scoresHint =
    "Each model is scored on people that it was not trained on, using the current labels. F1 runs from 0 to 1, and higher is better. If the score is an error, lower is better.";
  const participantNote = make("p", "wb-note", NO_PARTICIPANT);
  const status = taskStatus(compareState, "rescoring", () => ask("stop rescoring"), signal);
  const cards = [
    card("Models", [rescoreButton], status, list, participantNote, make("small", "", draftsHint)),
    card("Scores over time", [], plot, make("small", "", scoresHint)),
    changes,
  ];
  const nothing = emptyPlaceholder(
    "No models yet",
    "Each model that you train will be listed here.",
  );
  const element = make("div", "wb-sheet", nothing, ...cards);

  function currentScores() {
    const { attitude, changes, rows = [] } = compareState.get("scores");
    const current = attitude === session.labels.attitude && !isOutdated(changes, session.changes);
    return new Map(current ? rows.map(([id, f1, note]) => [id, { f1, note }]) : []);
  }
  const isScored = () => models.every(({ id }) => currentScores().has(id));

  function show() {
    const scores = currentScores();
    nothing.hidden = models.length > 0;
    participantNote.hidden = !session.overview.unnamed;
    for (const part of cards) part.hidden = !models.length;
    const measures = scores.size ? (compareState.get("scores").headings ?? []) : [];
    const headings = ["", "Model", "Made", "Learned from", ...measures, ""];
    const unscored = { f1: measures.map(() => null), note: "" };
    const rows = models.map((model, i) => row(page, model, !i, scores.get(model.id) ?? unscored));
    rebuild(list, () => fill(list, table(headings, rows, "wb-history")));
    cards[1].hidden = !scores.size;
    if (scores.size)
      ask("history chart", { attitude: session.labels.attitude }).then((plotted) =>
        draw(plotted ?? null),
      );
    showRescoreButton();
  }
  function showRescoreButton() {
    rescoreButton.hidden = isScored() || compareState.get("rescoring").busy;
  }

  page.keepFresh(element, async () => {
    models = (await ask("models", { attitude: session.labels.attitude })) ?? [];
    show();
    offerModels(models);
    if (!isScored()) rescore();
  });
  compareState.watch("scores", show, signal);
  compareState.on("rescoring", showRescoreButton, signal);
  return element;
}

/**
 * Return the cells of one model's row in the table.
 * @param {Page} page
 * @param {ModelRow} model
 * @param {boolean} latest Whether this is the model in use.
 * @param {{f1: (number | null)[], note: string}} score
 */
function row(page, model, latest, score) {
  const { session, ask } = page;
  const { title, starred, recipe, features } = model;
  const toggleStar = () => ask("star", { model: title, starred: !starred });
  const star = button(icon("star"), `Star ${title}`, toggleStar, "wb-quiet wb-star");
  setPressed(star, starred);

  async function restore() {
    const copy = await ask("restore", { model: title });
    const notice = `${title} is in use again, as a copy called ${copy}. The Train button now uses its recipe and cues. The labels are unchanged.`;
    if (copy) session.notify(notice);
  }
  const actions = [
    button("Name", `Name ${title}`, () => askName(page, model), "wb-small"),
    button("Restore", `Put ${title} back in use`, restore, "wb-small"),
    button("Delete", `Delete ${title}`, () => askToDelete(page, title), "wb-small"),
  ];
  for (const control of [star, ...actions]) control.disabled = session.overview.readOnly;
  actions[1].disabled ||= latest;

  const { annotator, restored_from: original } = model;
  const about = [
    `${recipe} on ${features}`,
    annotator && `labels of ${annotator === "majority" ? "the majority" : annotator}`,
    original && `restored from ${original}`,
  ];
  const erased = "This model was trained on a participant whose data was later erased.";
  return [
    star,
    [
      wrappingName("strong", "", title),
      latest && make("span", "wb-badge", "in use"),
      make("small", "", about.filter(Boolean).join(", ")),
      model.saw_erased && make("small", "wb-problem", erased),
      !!score.note && make("small", "", `No score. ${score.note}`),
    ],
    new Date(model.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    lengthText(model.labelled_seconds),
    ...score.f1.map((f1) => numberText(f1, 3)),
    make("div", "wb-row wb-tight", ...actions),
  ];
}

/**
 * Open the dialog that renames a model.
 * @param {Page} page
 * @param {ModelRow} model
 */
function askName({ root, compareState }, { title, name }) {
  const input = textBox("Name", name ?? "");
  const hint = make(
    "small",
    "",
    "A model with no name is a draft. Only the ten newest drafts are kept.",
  );
  const save = () =>
    compareState.link.ask("rename", { model: title, name: input.value.trim() || null });
  openForm(root, `Name ${title}`, "Save", save, input, hint);
  input.select();
}

/**
 * Open the dialog that confirms the deletion of a model.
 * @param {Page} page
 * @param {string} model
 */
function askToDelete({ root, compareState }, model) {
  const warning = make("p", "", "This cannot be undone. The labels stay as they are.");
  const remove = () => compareState.link.ask("delete", { model });
  openForm(root, `Delete ${model}?`, "Delete it", remove, warning);
}
