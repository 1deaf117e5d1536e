// The Import page's Level tab: drop a level, and line it up with the paths that people walked.

import { askFirst } from "../../../controls/dialog.js";
import { make, onResize } from "../../../controls/dom.js";
import { dropZone } from "../../../controls/drop-zone.js";
import { taskStatus } from "../../../controls/task-status.js";
import { linked } from "../../../kernel/widget-models.js";
import { playbackOf } from "../../../playback/playback.js";
import { transportBar } from "../../../playback/transport.js";
import { framingOf, resetCamera } from "../../../scene/cameras.js";
import { add } from "../../../scene/vectors.js";
import { makeFrame } from "../../../views/frame.js";
import { replay } from "../../../views/replay.js";
import { levelDragging } from "./level-dragging.js";
import { levelForm } from "./level-form.js";

/** @import { DroppedFile } from "../../../controls/drop-zone.js" */
/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { LayerHost } from "../../../world/layer.js" */
/** @import { Tab } from "../page.js" */

/** Matches the files that a model may be made of. A folder's other files are not sent. */
const MODEL_PART = /\.(glb|gltf|bin|png|jpe?g|webp)$/i;

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"LevelImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function levelTab(tab, model) {
  const { element, remote, session, ask, signal, failed: onError } = tab;
  await remote.link.ask("open");
  const state = await linked(model, "_level");
  const playback = playbackOf(await linked(state, "playback"));
  const level = await playback.world.level;
  const size = () => level.get("shown").size ?? [0, 0, 0];
  const pivot = () =>
    playback.motion
      ? add(framingOf(playback.motion, playback.person).centre, playback.origin)
      : playback.origin;

  /** @param {DroppedFile[]} files */
  async function filter(files) {
    // A level may have a skin in it, so a glTF file that is dropped here is always taken as one.
    const level = files.find(({ path }) => /\.(glb|gltf)$/i.test(path));
    if (level) {
      const isWanted = await mayReplace(tab, level.file.name.replace(/\.\w+$/, ""));
      return isWanted ? files.filter(({ path }) => MODEL_PART.test(path)) : [];
    }
    return (await tab.handOver(files)) ? [] : files.slice(0, 20);
  }
  const drop = dropZone(element, remote.link, { filter, onUploaded: () => ask("add"), onError });
  const cancel = () => ask("cancel");
  const adding = taskStatus(remote, "adding", cancel, signal);
  const status = taskStatus(remote, "showing", cancel, signal);
  const middle = make("div", "wb-preview wb-column");
  element.append(
    make("div", "wb-picker wb-stack", drop, adding, levelForm(tab, pivot, size)),
    middle,
  );

  /** @param {LayerHost} host */
  async function aligning(host) {
    const { bridge } = host;
    host.options.levelAlone = true;
    const paths = await bridge.objectOf(String(state.get("paths")));
    playback.watch("motion", () => paths.position.fromArray(playback.origin).negate(), signal);
    function showWhole() {
      const [x, , z] = add(level.get("shown").middle ?? playback.origin, playback.origin, -1);
      const radius = Math.hypot(size()[0], size()[2]) / 2;
      resetCamera(bridge, host.camera(), {
        centre: [x, 0, z],
        radius,
        reach: radius,
        bearing: 0.6,
      });
    }
    // Without a recording, nothing else aims the camera.
    level.watch("shown", () => playback.motion || showWhole(), signal);
    remote.on("chosen", host.redraw, signal);
    levelDragging(host, tab, pivot, showWhole);
  }
  const frame = makeFrame({ el: middle, signal }, playback, null, "wb-replay-alone wb-grow");
  const view = await replay(frame, state, null, {
    views: false,
    stage: "viewport",
    layers: [aligning],
  });
  view.append(emptyState(tab), status);
  frame.root.append(view, transportBar(frame));
  onResize(element, () => element.clientWidth || playback.clock.pause(), signal);

  const show = () => remote.link.ask("show", {}).catch(({ message }) => onError(message));
  const changes = () => [session.changes.assets, session.changes.recordings];
  session.onChange("changes", changes, show, signal);
  await show();
}

/**
 * Return whether to add a level of this name, after asking if it would replace one.
 * @param {Tab<"LevelImportState">} tab
 * @param {string} name
 * @returns {Promise<boolean>}
 */
async function mayReplace({ element, remote }, name) {
  if (!remote.get("names").includes(name)) return true;
  const text =
    "The new file replaces this level, and gets the same position, rotation and scale. To keep both, rename the file first.";
  return new Promise((answer) => {
    const answers = ["Replace it", "Keep it"];
    const dialog = askFirst(element, `Replace ${name}?`, text, answers, () => answer(true));
    dialog.addEventListener("close", () => answer(false));
  });
}

/**
 * Build the instructions that show until the project has a level.
 * @param {Tab<"LevelImportState">} tab
 */
function emptyState({ remote, signal }) {
  const lines = [
    "In your game engine, export the level where people were recorded, as a .glb file. A .gltf file works too, if you drop its folder.",
    "The level is then drawn in every replay, so that you can see what people were looking at.",
  ].map((text) => make("p", "wb-soft", text));
  const element = make(
    "div",
    "wb-empty wb-stack wb-level-empty",
    make("h2", "", "Drop your level here"),
    ...lines,
  );
  remote.watch("names", () => (element.hidden = remote.get("names").length > 0), signal);
  return element;
}
