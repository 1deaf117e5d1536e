// The Crowd page: who wants to talk, and where the character looks.

import { button, make } from "../../controls/dom.js";
import { linkedRemote } from "../../kernel/remote.js";
import { sessionOf } from "../../state/session.js";
import { makeFrame } from "../../views/frame.js";
import { refreshWhileVisible, setPageHeight } from "../../views/page-layout.js";
import { recordingList } from "../../views/recording-list.js";
import { replay } from "../../views/replay.js";
import { timeline } from "../../views/timeline.js";
import { CrowdLanes } from "./crowd-lanes.js";
import { crowdPlan } from "./crowd-plan.js";
import { CrowdScene } from "./crowd-scene.js";
import { CrowdState } from "./crowd-state.js";
import { cueBars } from "./cue-bars.js";
import { weightsPanel } from "./weights-panel.js";

/** @import { View } from "../../views/frame.js" */

const LANE_KEY =
  "Under each person's labels, a thin line shows when their score is high. A red line shows when the character looks at them.";

/**
 * Draw the Crowd page.
 * @param {View<"Crowd">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const remote = await linkedRemote(model, "_crowd_state");
  const crowdState = new CrowdState(remote, session, signal);
  const frame = makeFrame(view, session.playback, session, "wb-column wb-crowd-page");
  const { root, commands } = frame;
  setPageHeight(root, model.get("_height"));

  const middle = make("div", "wb-middle");
  const list = recordingList(frame, session, ({ people }) => people.length > 1);
  const charts = [...crowdPlan(crowdState, signal), cueBars(crowdState, signal)];
  const above = make("section", "wb-above", { "aria-label": "From above" }, ...charts);
  const lanes = timeline(frame, session, new CrowdLanes(crowdState, signal));
  // The lanes of a large crowd scroll, and hold no control from which a keyboard could do that.
  lanes.querySelector(".wb-timeline-body")?.setAttribute("tabindex", "0");
  lanes.append(make("small", "wb-lane-key", LANE_KEY));
  list.append(sampleOffer(crowdState, signal));
  const weights = weightsPanel(root, crowdState, signal);
  root.append(make("div", "wb-studio wb-crowd", list, middle, above, weights, lanes));
  commands.train = () => (session.labelling.live.release(), crowdState.ask("fit"));

  function inputs() {
    const { dataVersion, labels, blind } = session;
    return [dataVersion, labels.recording, labels.attitude, blind];
  }
  refreshWhileVisible(root, { session, signal }, inputs, crowdState.refresh);
  const options = { views: false, modifier: new CrowdScene(crowdState) };
  middle.append(await replay(frame, model, session, options));
}

/**
 * Build the note that offers to add the sample crowd to a project that lacks it.
 * @param {CrowdState} crowdState
 * @param {AbortSignal} signal
 */
function sampleOffer(crowdState, signal) {
  const { session } = crowdState;
  const hint = "Add five simulated recordings of a reception desk";
  const add = button("Add a sample", hint, addSample, "wb-primary");
  function addSample() {
    add.disabled = true;
    crowdState.ask("sample").then(() => (add.disabled = false));
  }
  const text =
    "No recording in this project has several people, so only one person is shown. Import recordings of groups, or add simulated recordings of a reception desk.";
  const none = make("p", "wb-soft", text);
  const element = make("div", "wb-stack wb-invitation", none, add);
  const show = () => {
    const { recordings, readOnly } = session.overview;
    none.hidden = recordings.some(({ people }) => people.length > 1);
    add.hidden = readOnly || recordings.some(({ name }) => name.startsWith("reception_"));
    add.classList.toggle("wb-primary", !none.hidden);
    element.hidden = none.hidden && add.hidden;
  };
  session.watch("overview", show, signal);
  return element;
}
