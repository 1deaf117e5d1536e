// The Import page's Zones tab: a 3D view to draw zones in, with heatmaps and the time in each zone.

import { isDialogOpen } from "../../../controls/dialog.js";
import { dropdown, fill, make, setOptions, setText } from "../../../controls/dom.js";
import { field } from "../../../controls/fields.js";
import { emptyPlaceholder } from "../../../controls/tables.js";
import { linked } from "../../../kernel/widget-models.js";
import { transportBar } from "../../../playback/transport.js";
import { makeFrame } from "../../../views/frame.js";
import { replay } from "../../../views/replay.js";
import { overlaysOf } from "../../../world/zone-layer.js";
import { overlayFields } from "../../../world/zones/overlay-controls.js";
import { ZoneEditing } from "./zones/zone-editing.js";
import { zonePanel } from "./zones/zone-panel.js";
import { ZonePointer } from "./zones/zone-pointer.js";
import { zoneTimes } from "./zones/zone-times.js";

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { Session } from "../../../state/session.js" */
/** @import { LayerHost } from "../../../world/layer.js" */
/** @import { Tab } from "../page.js" */

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"ZoneImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function zoneTab(tab, model) {
  const { session, signal } = tab;
  const { playback } = session;
  // Without the session, the frame has the keys for playing and none that would change a label.
  const frame = makeFrame({ el: tab.element, signal }, playback, null, "wb-zone-tab");
  const editing = new ZoneEditing(tab, await playback.world.zones);
  const [middle, side] = [make("div", "wb-zone-view"), make("div", "wb-side-panel wb-stack")];
  frame.root.append(zonePanel(editing, frame.root), middle, side);
  frame.root.addEventListener("keydown", (event) => handleKey(event, editing, frame.root), true);

  /** @param {LayerHost} host */
  async function editingLayer(host) {
    const overlays = await overlaysOf(host);
    new ZonePointer(host, editing);
    overlays.choose({ trails: true });
    const { ticks, heat, scope, time } = overlayFields(overlays, signal);
    const counted = [...subjectFields(session, signal), scope, time];
    fill(side, ...counted, heat, ticks, zoneTimes(tab, overlays));
  }
  const view = await replay(frame, await linked(model, "_zones"), session, {
    views: false,
    camera: "Top",
    stage: "viewport",
    layers: [editingLayer],
  });
  const advice =
    "Import a log on the Recordings tab first. You can then draw zones where people walked.";
  const empty = make("div", "wb-empty wb-stack", emptyPlaceholder("No recordings yet", advice));
  const bar = transportBar(frame);
  function showEmpty() {
    bar.hidden = side.hidden = !session.overview.recordings.length;
    empty.hidden = !bar.hidden;
  }
  session.watch("overview", showEmpty, signal);
  middle.append(view, bar, empty);
}

/**
 * Create the lists that choose the recording on show and the attitude.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function subjectFields(session, signal) {
  const recordings = dropdown("Recording on show", (recording) => session.select({ recording }));
  const attitudes = dropdown("Attitude to split by", (attitude) => session.select({ attitude }));
  const fields = [field("Recording", recordings), field("Attitude", attitudes)];
  function show() {
    const { overview, labels } = session;
    const names = overview.recordings.map(({ name }) => name);
    setOptions(recordings, names, labels.recording);
    overview.recordings.forEach(({ shown }, n) => setText(recordings.options[n], shown));
    const known = overview.attitudes.map(({ name }) => name);
    setOptions(attitudes, known, labels.attitude);
    fields[1].hidden = known.length < 2;
  }
  session.watch("overview labels", show, signal);
  return fields;
}

/**
 * Escape cancels. While an outline is being drawn, Enter ends it and Backspace takes back a corner.
 * @param {KeyboardEvent} event
 * @param {ZoneEditing} editing
 * @param {HTMLElement} root
 */
function handleKey(event, editing, root) {
  const { key, target } = event;
  const isDrawing = editing.tool === "draw" && !editing.isComplete && target === root;
  if (isDialogOpen()) return;
  if (key === "Escape" && (editing.tool || editing.selected)) {
    // A name that was half typed must not be saved as its box loses the focus.
    if (target instanceof HTMLInputElement) target.onchange = null;
    root.focus({ preventScroll: true });
    editing.start();
  } else if (key === "Enter" && isDrawing) editing.finishOutline();
  else if (key === "Backspace" && isDrawing)
    editing.drawCorners(editing.draft?.corners.slice(0, -1) ?? []);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
