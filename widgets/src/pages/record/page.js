// The Record page: a participant goes through a scenario, and each stage becomes a recording.

import { button, fill, make, onResize } from "../../controls/dom.js";
import { remarks } from "../../controls/findings.js";
import { Link } from "../../kernel/link.js";
import { linked, onePerModel } from "../../kernel/widget-models.js";
import { aim, light } from "../../scene/cameras.js";
import { Shapes } from "../../scene/shapes.js";
import { openBridge } from "../../scene/three-bridge.js";
import { sessionOf } from "../../state/session.js";
import { goToLabel, makeRoot } from "../../views/frame.js";
import { entryButton } from "../../xr/entry-button.js";
import { AT_A_DESK } from "./first-person.js";
import { RecordForm } from "./record-form.js";
import { runAtDesk } from "./run-at-desk.js";
import { runInHeadset } from "./run-in-headset.js";
import { ScenarioScene, ScenarioView } from "./scenario-scene.js";
import { Run } from "./study-run.js";

/** @import { View } from "../../views/frame.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { Bridge } from "../../scene/three-bridge.js" */
/** @import { Headset } from "../../xr/headset.js" */

const linkOf = onePerModel((widget) => new Link(widget));

/** @param {View} view */
export async function render(view) {
  const { model, signal } = view;
  const [session, height] = [await sessionOf(model), model.get("_height")];
  const root = makeRoot(view, session, `wb-record-page ${height ? "wb-alone" : "wb-fill"}`);
  if (height) root.style.height = `${height}px`;
  const [panel, scene] = [
    make("section", "wb-live-panel wb-source wb-stack"),
    make("div", "wb-replay"),
  ];
  root.append(panel, scene);
  const form = new RecordForm(linkOf(await linked(model, "_record_state")), panel);
  try {
    const bridge = await openBridge(await linked(model, "_viewport"), signal);
    scene.append(bridge.element);
    onResize(
      scene,
      () => scene.clientWidth && bridge.resize(scene.clientWidth, scene.clientHeight),
      signal,
    );
    fill(panel, make("h3", "", {}, "Record someone meeting the character"), form.element);
    panel.append(...runControls({ root, scene, signal }, form, session, bridge));
  } catch (error) {
    const text = `The scene could not start. Is WebGL switched off in this browser? (${error})`;
    scene.append(make("p", "wb-empty wb-stack", { role: "alert" }, text));
  }
  let models = session.changes.models;
  session.on(
    "changes",
    () => models !== (models = session.changes.models) && form.refresh(),
    signal,
  );
  let shown = false;
  const refreshWhenShown = () => {
    const wasShown = shown;
    shown = panel.clientWidth > 0;
    if (shown && !wasShown) form.refresh();
  };
  // The browser reports a size only when it draws a frame, which a busy 3D view can hold up.
  refreshWhenShown();
  onResize(panel, refreshWhenShown, signal);
}

/**
 * @param {{root: HTMLElement, scene: HTMLElement, signal: AbortSignal}} page
 * @param {RecordForm} form
 * @param {Session} session
 * @param {Bridge} bridge
 */
function runControls({ root, scene, signal }, form, session, bridge) {
  const view = new ScenarioView(new Shapes(bridge.three), bridge.cast);
  const [notes, saved] = [
    make("div", "wb-stack wb-tight"),
    make("div", "wb-stack wb-tight wb-takes"),
  ];
  /** @type {Run | null} */
  let run = null;
  let starting = false;
  /** @param {string} text */
  const problem = (text) => fill(notes, ...remarks("problem", [text]));

  function preview() {
    const { plan } = form;
    const spot = plan?.spots.find(({ name }) => name === form.spot.value);
    if (run || !plan || !spot) return;
    const set = new ScenarioScene(plan, { build: plan.figure, spot, script: [] });
    set.her = set.performer?.pose(0, 0, [set.entrance[0], 1.6, set.entrance[2]]) ?? {};
    const reach = Math.hypot(plan.room.size[0], plan.room.size[2]) / 2;
    light(bridge, Math.max(reach, 4));
    aim(bridge, "Orbit", { centre: [0, 0, 0], radius: 0.9 * reach, reach, bearing: set.yaw + 0.4 });
    shown = set;
    bridge.redraw();
  }
  /** @type {ScenarioScene | null} */
  let shown = null;
  bridge.on(
    "beforeRender",
    () => !run && shown && view.show(shown, bridge.camera.position.toArray()),
  );

  async function open() {
    starting = true;
    try {
      await form.refresh();
      const { choices, link } = form;
      const plan = await link.ask("open", choices);
      const spot = plan.spots.find((/** @type {{name: string}} */ s) => s.name === choices.spot);
      const [own, ending] = [(run = new Run(link, plan, spot)), new AbortController()];
      own.use(AT_A_DESK);
      own.on("saved", (name, partial) => {
        session
          .attempt(link, "about take")
          .then((about) => saved.prepend(savedRow(root, session, { name, partial, ...about })));
        // Left as it is, the code would be given to whoever comes next.
        own.on("over", () => (form.participant.value = ""));
      });
      own
        .conduct()
        .catch(({ message }) =>
          problem(`${message} What had arrived is kept, and marked as partial.`),
        )
        .finally(() => ((run = null), ending.abort(), refresh(), preview()));
      runAtDesk(own, scene, bridge, view, () => own.device === AT_A_DESK, ending.signal);
      addEventListener("beforeunload", (event) => own.busy && event.preventDefault(), {
        signal: ending.signal,
      });
    } catch (error) {
      problem(/** @type {Error} */ (error).message);
    }
    starting = false;
    refresh();
  }

  /** @param {Headset} headset */
  async function entered(headset) {
    if (!run) await open();
    const own = run;
    if (!own || headset.signal.aborted) return headset.leave();
    runInHeadset(own, headset, view);
    headset.signal.addEventListener("abort", () => own.use(AT_A_DESK));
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
  return [start, stop, entryButton(root, bridge, signal, entered, refusal), notes, saved];
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {{name: string, partial: boolean, gaps?: string, attitudes?: string[]}} take
 */
function savedRow(root, session, { name, partial, gaps, attitudes }) {
  const label = () => goToLabel(root, session, name, attitudes);
  const row = make(
    "div",
    "wb-row",
    {},
    make("span", "wb-grow", {}, `Saved ${name}${partial ? " (partial)" : ""}`),
    root.closest(".wb-pages") && button("Label it", `Label ${name}`, label, "wb-small"),
  );
  return make("div", "wb-stack wb-tight", {}, row, ...remarks("warning", [gaps]));
}
