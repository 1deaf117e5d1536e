// The Import page: logs, labels, the user's own world, and the recordings that the project has.

import { make, panelTabs } from "../../controls/dom.js";
import { dropOn } from "../../controls/drop-zone.js";
import { linkedRemote } from "../../kernel/remote.js";
import { sessionOf } from "../../state/session.js";
import { goToLabel } from "../../views/frame.js";
import { pageRoot } from "../../views/page-layout.js";
import { labelImport } from "./label-import.js";
import { logImport } from "./log-import.js";
import { recordingManager } from "./manage-recordings.js";
import { avatarTab } from "./world/avatar-tab.js";
import { tabForFiles } from "./world/file-kinds.js";
import { levelTab } from "./world/level-tab.js";
import { videoTab } from "./world/video-tab.js";
import { zoneTab } from "./world/zone-tab.js";

/** @import { DroppedFile } from "../../controls/drop-zone.js" */
/** @import { Ask, WidgetName } from "../../kernel/contract.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Session } from "../../state/session.js" */
/** @import { View } from "../../views/frame.js" */

/**
 * What each of the page's tabs is built from.
 * @template {WidgetName} W The Python class that answers the tab's requests.
 * @typedef {object} Tab
 * @property {HTMLElement} element
 * @property {Session} session
 * @property {Remote<W>} remote
 * @property {AbortSignal} signal
 * @property {(problem: string) => void} failed Shows an error, or clears it if the text is empty.
 * @property {Ask<W, undefined>} ask Sends a request. If it fails, shows the error and returns undefined.
 * @property {(recording: string, attitudes: string[]) => Promise<void>} label Opens a recording on the Label page.
 * @property {(files: DroppedFile[]) => Promise<boolean>} handOver Passes a level, an avatar or a video to its own tab, and returns whether it did.
 */

/**
 * Draw the Import page.
 * @param {View<"Import">} view
 */
export async function render(view) {
  const { model, signal } = view;
  const session = await sessionOf(model);
  const root = pageRoot(view, session, "wb-import wb-column");

  /** @param {string} problem */
  const failed = (problem) =>
    problem ? session.showError(problem, "import") : session.clearError("import");
  /**
   * @template {WidgetName} W
   * @param {Remote<W>} remote
   * @returns {Tab<W>}
   */
  function tabFor(remote) {
    return {
      element: make("div", "wb-tab-body"),
      session,
      remote,
      signal,
      failed,
      ask(action, ...rest) {
        failed("");
        return remote.link.ask(action, ...rest).catch((error) => void failed(error.message));
      },
      label: (recording, attitudes) => goToLabel(root, session, recording, attitudes),
      handOver,
    };
  }
  const logs = tabFor(await linkedRemote(model, "_logs"));
  const labels = tabFor(await linkedRemote(model, "_labels"));
  const recordings = tabFor(await linkedRemote(model, "_recording_list_state"));
  const level = tabFor(await linkedRemote(model, "_level"));
  const avatar = tabFor(await linkedRemote(model, "_avatar"));
  const video = tabFor(await linkedRemote(model, "_video"));
  const zones = tabFor(await linkedRemote(model, "_zones"));
  /** @type {Record<string, HTMLElement>} */
  const panels = {
    Recordings: logs.element,
    Labels: labels.element,
    Level: level.element,
    Avatar: avatar.element,
    Video: video.element,
    Zones: zones.element,
    "In the project": recordings.element,
  };
  /** @type {Record<string, () => Promise<void>>} These tabs have 3D views, so each waits for a visit. */
  const builders = {
    Level: () => levelTab(level, model),
    Avatar: () => avatarTab(avatar, model),
    Video: () => videoTab(video, model),
    Zones: () => zoneTab(zones, model),
  };
  /** @type {Record<string, Promise<void>>} */
  const built = {};
  const nav = panelTabs("What to import", panels, (name) => {
    failed("");
    built[name] ??= builders[name]?.().catch((error) => failed(error.message));
  });

  /** @param {DroppedFile[]} files */
  async function handOver(files) {
    const name = await tabForFiles(files);
    if (!name || !panels[name].hidden) return false;
    [...nav.querySelectorAll("button")][Object.keys(panels).indexOf(name)].click();
    await built[name];
    dropOn(panels[name], files);
    return true;
  }

  root.append(make("div", "wb-row wb-page-bar", nav), ...Object.values(panels));
  labelImport(labels);
  recordingManager(recordings);
  await logImport(logs, model);
}
