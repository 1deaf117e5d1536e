// The Record page: a participant goes through a scenario, and each stage becomes a recording.

import { button, failureMessage, fill, make, onResize, wrappingName } from "../../controls/dom.js";
import { remarks } from "../../controls/findings.js";
import { linkedRemote } from "../../kernel/remote.js";
import { fitShadows, resetCamera } from "../../scene/cameras.js";
import { Shapes } from "../../scene/shapes.js";
import { openBridge } from "../../scene/three-bridge.js";
import { sessionOf } from "../../state/session.js";
import { goToLabel } from "../../views/frame.js";
import { pageRoot } from "../../views/page-layout.js";
import { openAvatars } from "../../world/avatars.js";
import { entryButton } from "../../xr/entry-button.js";
import { AT_A_DESK } from "./first-person.js";
import { RecordForm } from "./record-form.js";
import { runAtDesk } from "./run-at-desk.js";
import { runInHeadset } from "./run-in-headset.js";
import { ScenarioScene, ScenarioView } from "./scenario-scene.js";
import { StudyRun } from "./study-run.js";

/** @import { StageReport } from "../../kernel/messages.js" */
/** @import { Bridge } from "../../scene/three-bridge.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { View } from "../../views/frame.js" */
/** @import { Headset } from "../../xr/headset.js" */

const PURPOSE =
  "Record people here, with no game needed, and label the recordings later. Choose a scenario, give the participant a code such as P01, and start.";

/**
 * Draw the Record page.
 * @param {View<"Record">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const root = pageRoot(view, session, "wb-record-page");
  const panel = make("section", "wb-side-panel wb-source wb-stack");
  const element = make("div", "wb-replay");
  root.append(panel, element);
  const { link } = await linkedRemote(model, "_record_state");
  const form = new RecordForm(link, panel);
  try {
    const bridge = await openBridge(model, "_viewport", signal);
    element.append(bridge.element);
    const resize = () =>
      element.clientWidth && bridge.resize(element.clientWidth, element.clientHeight);
    onResize(element, resize, signal);
    const avatars = await openAvatars(session.playback, bridge, signal);
    avatars.on("change", bridge.redraw, signal);
    const scenarioView = new ScenarioView(new Shapes(bridge.three), bridge.root, avatars);
    const heading = make("h3", "", "Record someone meeting the character");
    fill(panel, heading, make("p", "", PURPOSE), form.element);
    panel.append(...runControls({ root, element, signal }, form, session, bridge, scenarioView));
  } catch (error) {
    const text = `The scene could not start. Is WebGL switched off in this browser? (${error})`;
    element.append(failureMessage(text));
  }
  const modelsVersion = () => [session.changes.models, session.changes.attitudes];
  session.onChange("changes", modelsVersion, () => form.refresh(), signal);
  let visible = false;
  const refreshWhenShown = () => {
    const wasVisible = visible;
    visible = panel.clientWidth > 0;
    if (visible && !wasVisible) form.refresh();
  };
  // The browser reports a size only when it draws a frame, which a busy 3D view can hold up.
  refreshWhenShown();
  onResize(panel, refreshWhenShown, signal);
}

/**
 * Return the buttons that start and stop a run, and preview the chosen scenario between runs.
 * @param {{root: HTMLElement, element: HTMLElement, signal: AbortSignal}} page
 * @param {RecordForm} form
 * @param {Session} session
 * @param {Bridge} bridge
 * @param {ScenarioView} view
 */
function runControls({ root, element, signal }, form, session, bridge, view) {
  const notes = make("div", "wb-stack wb-tight");
  const saved = make("div", "wb-stack wb-tight wb-saved-recordings");
  /** @type {StudyRun | null} */
  let run = null;
  /** @type {ScenarioScene | null} The scene that is drawn between runs. */
  let previewed = null;
  let starting = false;
  /** @param {string} text */
  const problem = (text) => fill(notes, ...remarks("problem", [text]));

  function preview() {
    const { plan } = form;
    const spot = plan?.spots.find(({ name }) => name === form.spot.value);
    if (run || !plan || !spot) return;
    const scene = new ScenarioScene(plan, { build: plan.figure, spot, script: [] });
    scene.characterParts = scene.character?.pose(0, 0, scene.entrance.with(1, 1.6)) ?? {};
    const reach = Math.hypot(plan.room.size[0], plan.room.size[2]) / 2;
    fitShadows(bridge, Math.max(reach, 4));
    const bearing = scene.yaw + 0.4;
    resetCamera(bridge, "Orbit", { centre: [0, 0, 0], radius: 0.9 * reach, reach, bearing });
    previewed = scene;
    bridge.redraw();
  }
  bridge.on("beforeRender", () => {
    if (!run && previewed) view.show(previewed, bridge.camera.position.toArray());
  });

  /** The control that had the focus went with the run, so move the focus back to the form. */
  function keepFocus() {
    if (document.activeElement === document.body) form.participant.focus({ preventScroll: true });
  }

  /** Start a run with the choices in the form. */
  async function open() {
    starting = true;
    try {
      await form.refresh();
      const { choices, link } = form;
      const plan = await link.ask("open", choices);
      const spot = plan.spots.find(({ name }) => name === choices.spot);
      if (!spot) throw new Error(`The scenario has no spot called ${choices.spot}.`);
      const [current, ending] = [(run = new StudyRun(link, plan, spot)), new AbortController()];
      current.use(AT_A_DESK);
      current.on("saved", (name, partial) => {
        session
          .attempt(link, "stage report")
          .then((about) => saved.prepend(savedRow(root, session, { name, partial, ...about })));
        // Clear the code, or the next participant would be recorded under it.
        current.on("over", () => (form.participant.value = ""));
      });
      current
        .conduct()
        .catch(({ message }) =>
          problem(`${message} What was already saved is kept, and marked as partial (incomplete).`),
        )
        .finally(() => ((run = null), ending.abort(), refresh(), preview(), keepFocus()));
      runAtDesk(current, element, bridge, view, () => current.device === AT_A_DESK, ending.signal);
      const leaving = (/** @type {Event} */ event) => current.busy && event.preventDefault();
      addEventListener("beforeunload", leaving, { signal: ending.signal });
    } catch (error) {
      problem(/** @type {Error} */ (error).message);
    }
    starting = false;
    refresh();
  }

  /** @param {Headset} headset */
  async function onHeadset(headset) {
    if (!run) await open();
    const current = run;
    if (!current || headset.signal.aborted) return headset.leave();
    runInHeadset(current, headset, view);
    headset.signal.addEventListener("abort", () => current.use(AT_A_DESK));
  }

  const refusal = () => (form.participant.value.trim() ? "" : "Give the participant a code first.");
  const start = button("Start with mouse and keyboard", "", () => starting || open(), "wb-primary");
  const stop = button("Stop", "End the run. What has been recorded is kept", () => run?.quit());
  function refresh() {
    [form.element.disabled, start.hidden, stop.hidden] = [!!run, !!run, !run];
    saved.inert = !!run;
  }
  session.on("erasure", () => fill(saved), signal);
  form.on("plan", preview, signal);
  form.on("problem", problem, signal);
  signal.addEventListener("abort", () => (run?.quit(), view.shapes.dispose()));
  refresh();
  return [start, stop, entryButton(root, bridge, signal, onHeadset, refusal), notes, saved];
}

/**
 * Build the row that names a saved recording, with a warning if its tracking has gaps.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {{name: string, partial: boolean} & Partial<StageReport>} recording
 */
function savedRow(root, session, { name, partial, gaps, attitudes }) {
  const label = () => goToLabel(root, session, name, attitudes);
  const text = wrappingName("span", "wb-grow", `Saved ${name}${partial ? " (partial)" : ""}`);
  const open = root.closest(".wb-pages") && button("Label it", `Label ${name}`, label, "wb-small");
  const row = make("div", "wb-row", text, open);
  return make("div", "wb-stack wb-tight", row, ...remarks("warning", [gaps]));
}
