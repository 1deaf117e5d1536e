// The Crowd page: who wants to talk, and where the character looks.

import { button, make, onResize } from "../../controls/dom.js";
import { remoteOf } from "../../kernel/remote.js";
import { linked } from "../../kernel/widget-models.js";
import { sessionOf } from "../../state/session.js";
import { makeFrame } from "../../views/frame.js";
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

/** @param {View} view */
export async function render(view) {
  const { model, signal } = view;
  const [session, height] = [await sessionOf(model), model.get("_height")];
  const crowding = new CrowdState(remoteOf(await linked(model, "_crowd_state")), session, signal);
  const frame = makeFrame(
    view,
    session.playback,
    session,
    `wb-column wb-crowd-page ${height ? "wb-alone" : "wb-fill"}`,
  );
  const { root, commands } = frame;
  if (height) root.style.height = `${height}px`;

  const middle = make("div", "wb-middle");
  const list = recordingList(frame, session, ({ people }) => people.length > 1);
  const above = make(
    "section",
    "wb-above",
    { "aria-label": "From above" },
    ...crowdPlan(crowding, signal),
    cueBars(crowding, signal),
  );
  const lanes = timeline(frame, session, new CrowdLanes(crowding, signal));
  lanes.append(
    make(
      "small",
      "wb-lane-key",
      {},
      "Under each lane, the thin line is where they score high enough to count, and the red one is where she looks at them.",
    ),
  );
  list.append(invitation(crowding, signal));
  root.append(
    make(
      "div",
      "wb-studio wb-crowd",
      {},
      list,
      middle,
      above,
      weightsPanel(root, crowding, signal),
      lanes,
    ),
  );
  commands.train = () => (session.labelling.pen.lift(), crowding.ask("fit"));

  // Out of sight, it asks for nothing, as every edit on another page would cost a gaze too.
  let asked = "";
  function keepUp() {
    const { changes, labels, blind } = session;
    const wanted = JSON.stringify([
      changes.labels,
      changes.recordings,
      changes.attitudes,
      labels.recording,
      labels.attitude,
      blind,
    ]);
    if (root.clientWidth && asked !== (asked = wanted)) crowding.refresh();
  }
  session.on("changes labels blind", keepUp, signal);
  onResize(root, keepUp, signal);
  middle.append(
    await replay(frame, model, session, { views: false, director: new CrowdScene(crowding) }),
  );
}

/**
 * @param {CrowdState} crowding
 * @param {AbortSignal} signal
 */
function invitation(crowding, signal) {
  const { session } = crowding;
  const add = button(
    "Add a sample",
    "Five simulated recordings of a reception desk",
    () => {
      add.disabled = true;
      crowding.ask("sample").then(() => (add.disabled = false));
    },
    "wb-primary",
  );
  const text =
    "No recording here has several people, so this shows one alone. Import some, or add a simulated reception desk to this project.";
  const none = make("p", "wb-soft", {}, text);
  const element = make("div", "wb-stack wb-invitation", {}, none, add);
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
