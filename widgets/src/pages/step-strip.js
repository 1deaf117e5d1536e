// The strip under the dashboard's header, which shows the steps of making a detector.

import { button, fill, icon, make, setPressed, setText } from "../controls/dom.js";
import { openExportDialog } from "../export/export-dialog.js";
import { readPreference, savePreference } from "../state/preferences.js";
import { editAttitude } from "../timeline/attitude-dialog.js";
import { tryAttitudeButton } from "../views/page-header.js";
import { nextStep, STEPS } from "./next-step.js";

/** @import { Session } from "../state/session.js" */
/** @import { Shell } from "../views/page-header.js" */
/** @import { Action, Progress, Step } from "./next-step.js" */
/** @typedef {Partial<Record<"checked" | "exported", string>>} Milestones The title of the model that last reached each. */

const SHOWN = "steps shown";

/**
 * Create the strip, and the header's button that hides and shows it.
 * @param {Shell} shell
 * @param {Session} session
 * @param {(page: string) => void} visit Switches the dashboard to a page.
 */
export function stepStrip(shell, session, visit) {
  const [list, advice] = [make("ol"), make("p", "wb-grow", { role: "status" })];
  const [action, extra] = [make("span"), make("span")];
  const close = button(icon("close"), "Hide the steps", () => setShown(false), "wb-quiet wb-small");
  const name = { "aria-label": "Steps" };
  const element = make("section", "wb-steps wb-row", name, list, advice, action, extra, close);
  const toggle = button("Steps", "Show or hide the steps", () => setShown(!isShown), "wb-small");
  let [isShown, page, drawn] = [readPreference(SHOWN, true), "", ""];

  const key = () => `milestones ${session.overview.path} ${session.labels.attitude}`;
  const milestones = () => readPreference(key(), /** @type {Milestones} */ ({}));
  /** @param {keyof Milestones} milestone */
  function reach(milestone, title = session.model?.title) {
    savePreference(key(), { ...milestones(), [milestone]: title });
    show();
  }

  /** @type {(act: () => unknown) => () => unknown} */
  const onLabelPage = (act) => () => (page === "Label" || visit("Label"), act());
  const define = onLabelPage(() => editAttitude(shell.root, session, null));
  const train = onLabelPage(() => session.train());
  const exportModel = onLabelPage(() => openExportDialog(shell, session));
  /** @type {Record<Step, () => unknown>} */
  const goTo = {
    Import: () => visit("Import"),
    Label: () => (session.attitude ? visit("Label") : define()),
    Train: train,
    Check: onLabelPage(() => session.labelling.toDisagreement(1)),
    Export: exportModel,
  };

  /**
   * Return the text and the effect of the button for an action, or null if it needs no button.
   * @param {Action} wanted
   * @returns {[string, () => unknown] | null}
   */
  function buttonFor(wanted) {
    if (wanted === "import") return page === "Import" ? null : ["Go to Import", goTo.Import];
    if (wanted === "define")
      return [session.attitude ? "Detect something else" : "Choose what to detect", define];
    if (wanted === "export") return ["Put it in a game", exportModel];
    if (page !== "Label") return ["Go to Label", goTo.Label];
    if (wanted === "train") return ["Train now", train];
    return wanted === "accept" ? ["It looks right", () => reach("checked")] : null;
  }

  function show() {
    toggle.hidden = session.overview.readOnly || !!session.blind || !page;
    element.hidden = toggle.hidden || !isShown;
    setPressed(toggle, isShown);
    const next = nextStep(progressOf(session, milestones()));
    // The buttons are made again only when they change, so that they keep the focus.
    const state = JSON.stringify([next, page, session.labels.attitude, session.overview.toTry]);
    if (state === drawn) return;
    drawn = state;
    const reached = next.step ? STEPS.indexOf(next.step) : STEPS.length;
    fill(list, ...STEPS.map((step, index) => stepItem(index, reached, goTo[step])));
    setText(advice, next.advice);
    const offered = buttonFor(next.action);
    fill(action, offered && button(offered[0], "", offered[1], "wb-small wb-next"));
    fill(extra, page === "Label" && tryAttitudeButton(session));
  }

  /** @param {boolean} on */
  function setShown(on) {
    savePreference(SHOWN, (isShown = on));
    show();
  }

  session.watch("overview labels coverage model blind", show, shell.signal);
  session.on("exported", (title) => reach("exported", title), shell.signal);
  /** @param {string} name The page on show, or "" for a page that has no steps. */
  const setPage = (name) => ((page = name), show());
  return { element, toggle, setPage };
}

/**
 * Create the list item of a step.
 * @param {number} index The step's place in `STEPS`.
 * @param {number} reached The place of the step that the user has come to.
 * @param {() => unknown} go
 */
function stepItem(index, reached, go) {
  const isDone = index < reached;
  const mark = make("span", "wb-step-mark", isDone ? "✓" : String(index + 1));
  const element = button([mark, " ", STEPS[index]], "", go, "wb-quiet wb-small");
  element.ariaLabel = `Step ${index + 1}: ${STEPS[index]}${isDone ? ", done" : ""}`;
  if (index === reached) element.ariaCurrent = "step";
  return make("li", isDone ? "wb-done" : "", element);
}

/**
 * Return how far the attitude on show has come.
 * @param {Session} session
 * @param {Milestones} milestones
 * @returns {Progress}
 */
function progressOf({ overview, attitude, coverage, labels, model }, { checked, exported }) {
  const letters = [...new Set([...coverage.values()].join("").replaceAll(" ", ""))];
  const covered = letters.map((letter) => letter.charCodeAt(0) - "A".charCodeAt(0));
  return {
    hasRecordings: overview.recordings.length > 0,
    attitude,
    labelled: new Set([...covered, ...labels.spans.map(({ value }) => value)]),
    model: !model ? "none" : model.current ? "current" : "outdated",
    isChecked: checked === model?.title,
    isExported: exported === model?.title,
  };
}
