// The Import page's Video tab, which adds videos and lines up videos and sounds.

import { askFirst } from "../../../controls/dialog.js";
import { button, fill, make, onResize, wrappingName } from "../../../controls/dom.js";
import { dropZone } from "../../../controls/drop-zone.js";
import { rebuild } from "../../../controls/fields.js";
import { remarks } from "../../../controls/findings.js";
import { arrowKeysForRows } from "../../../controls/focus.js";
import { clockText, sizeText } from "../../../controls/formatting.js";
import { linked } from "../../../kernel/widget-models.js";
import { makeFrame } from "../../../views/frame.js";
import { momentButton } from "../../../views/recording-list.js";
import { replay } from "../../../views/replay.js";
import { timeline } from "../../../views/timeline.js";
import { VIDEO } from "./file-kinds.js";
import { offsetControls } from "./video-line-up.js";
import { sendingStatus, videoSenderOf } from "./video-sender.js";

/** @import { DroppedFile } from "../../../controls/drop-zone.js" */
/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { ListedVideo } from "../../../kernel/messages.js" */
/** @import { Tab } from "../page.js" */

/**
 * Return the recording for each dropped video: the one of its name, or for a lone video of another
 * name the one on show. Also return the files that have none.
 * @template {{name: string}} F
 * @param {F[]} files
 * @param {string[]} recordings
 * @param {string | undefined} shown
 */
export function matchVideos(files, recordings, shown) {
  /** @type {{file: F, recording: string}[]} */
  const matched = [];
  const unmatched = files.filter((file) => {
    const stem = file.name.replace(/(-converted)?\.\w+$/, "");
    const named =
      recordings.find((name) => name === stem) ??
      recordings.find((name) => name.toLowerCase() === stem.toLowerCase());
    const recording = named ?? (files.length === 1 ? shown : undefined);
    const isFree = recording && !matched.some((other) => other.recording === recording);
    return !(isFree && matched.push({ file, recording }));
  });
  return { matched, unmatched };
}

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"VideoImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function videoTab(tab, model) {
  const { element, session, remote, ask, signal, failed } = tab;
  const { playback } = session;
  const state = await linked(model, "_video");
  const sender = videoSenderOf(state);
  /** @type {Map<string, ListedVideo>} */
  let videos = new Map();

  /**
   * Ask before doing something that deletes the project's copy of a video.
   * @type {(title: string, verb: string, act: () => unknown) => void}
   */
  function confirm(title, verb, act) {
    const text = "This deletes the project's copy of the video. Your own file is not changed.";
    askFirst(element, title, text, [verb, "Keep it"], act);
  }

  /** @type {(file: string, recording: string, add: () => void) => void} */
  function askWhose(file, recording, add) {
    const text =
      "No recording has the same name as this video. If the video belongs to another recording, choose that recording and drop the video again.";
    askFirst(
      element,
      `Is ${file} the video of ${recording}?`,
      text,
      ["Add it", "Leave it out"],
      add,
    );
  }

  /** @param {DroppedFile[]} dropped */
  async function filter(dropped) {
    failed("");
    if (await tab.handOver(dropped)) return [];
    const names = session.overview.recordings.map(({ name }) => name);
    const files = dropped.filter(({ path }) => VIDEO.test(path));
    const all = files.map(({ file }) => file);
    const { matched, unmatched } = matchVideos(all, names, session.labels.recording);
    const left = unmatched.map(({ name }) => name).join(", ");
    const problem = `These videos were not added: ${left}. Each video must have the same name as a recording, and a recording can have only one video. To add a video with another name, choose its recording and drop only that video.`;
    const send = () => void sender.send(matched, left ? [problem] : []);
    const replaced = matched.map(({ recording }) => recording).filter((name) => videos.has(name));
    // A video that was dropped on another tab was not meant for the recording that this one shows.
    const isGuess =
      files[0]?.isHandedOver && matched.length > matchVideos(all, names, undefined).matched.length;
    if (!names.length)
      failed("Import a recording first, on the Recordings tab. Then add its video.");
    else if (!files.length) failed("There are no videos among those files.");
    else if (!replaced.length && isGuess) askWhose(all[0].name, matched[0].recording, send);
    else if (!replaced.length) send();
    else confirm(`Replace the video of ${replaced.join(", ")}?`, "Replace it", send);
    // The sender uploads them, one at a time.
    return [];
  }

  const drop = dropZone(element, remote.link, { filter, onUploaded() {}, onError: failed });
  const list = make("nav", "wb-recordings", { "aria-label": "Recordings and their videos" });
  arrowKeysForRows(list);
  const left = make("div", "wb-picker wb-stack wb-video-list", drop);
  left.append(sendingStatus(sender, signal), list);
  const middle = make("div", "wb-preview wb-column");
  const about = make("div", "wb-stack wb-tight");
  const [forVideo, forSound] = [offsetControls(tab, "video"), offsetControls(tab, "sound")];
  const noSound =
    "This recording has no sound file. To add sound, import the log together with a sound file of the same name.";
  const silent = make("p", "wb-soft", noSound);
  const side = make("div", "wb-side-panel wb-stack wb-video-panel", make("h2", "", "Video"));
  side.append(about, forVideo, make("h2", "", "Sound"), silent, forSound);
  element.append(left, middle, side);

  function showList() {
    const rows = session.overview.recordings.map(({ name: recording, duration }) => {
      const texts = [recording, clockText(duration, 0), videos.get(recording)?.name ?? "No video"];
      const row = momentButton(texts, `Show ${recording}`, () => session.select({ recording }));
      row.setAttribute("aria-current", String(recording === session.labels.recording));
      return row;
    });
    rebuild(list, () => fill(list, ...rows));
    const current = rows.find((row) => row.getAttribute("aria-current") === "true");
    if (current && !list.scrollTop)
      list.scrollTop = current.offsetTop - rows[0].offsetTop - list.clientHeight / 2;
  }

  function showVideo() {
    const { recording } = session.labels;
    const video = videos.get(recording);
    const how = `Drop a video here for the selected recording. To add many videos at once, give each the name of its recording.`;
    if (!video) return fill(about, make("p", "wb-soft", how));
    const { name, codec, duration, rate, size, notes } = video;
    const facts = `${clockText(duration, 0)}, ${codec} at ${+rate.toFixed(2)} Hz, ${sizeText(size)}`;
    const askToRemove = () =>
      confirm(`Remove the video of ${recording}?`, "Remove it", () => ask("remove", { recording }));
    const remove = button("Remove…", "Remove the video", askToRemove, "wb-small");
    remove.disabled = session.overview.readOnly;
    const title = make("div", "wb-row", wrappingName("strong", "wb-grow", name), remove);
    fill(about, title, make("small", "", facts), ...remarks("warning", notes));
  }

  function showOffsets() {
    forVideo.hidden = !playback.video.shown;
    [forSound.hidden, silent.hidden] = [!playback.sound.audio, !!playback.sound.audio];
  }

  const show = () => (showList(), showVideo());
  async function listVideos() {
    videos = new Map(Object.entries((await session.attempt(remote.link, "videos")) ?? {}));
    show();
  }
  const version = () => [session.changes.assets, session.changes.recordings];
  session.onChange("changes", version, listVideos, signal);
  const selection = () => [session.labels.recording, session.overview.recordings];
  session.onChange("labels overview", selection, show, signal);
  playback.watch("media", showOffsets, signal);
  await listVideos();

  const frame = makeFrame({ el: middle, signal }, playback, null, "wb-replay-alone wb-grow");
  const view = await replay(frame, state, null, { views: false, stage: "viewport" });
  frame.root.append(view, timeline(frame, null));
  onResize(element, () => element.clientWidth || playback.clock.pause(), signal);
}
