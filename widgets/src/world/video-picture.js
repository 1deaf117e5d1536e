// Draws a recording's video in one view, or says why there is no picture.

import { button, fill, make, onResize, setText } from "../controls/dom.js";
import { clockText } from "../controls/formatting.js";

/** @import { Playback } from "../playback/playback.js" */

/**
 * Create the element that shows the picture.
 * @param {Playback} playback
 * @param {AbortSignal} signal
 */
export function videoPicture({ video, clock }, signal) {
  const canvas = make("canvas", "", { role: "img", "aria-label": "Video" });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [status, problem] = [make("p", "wb-video-status"), make("div", "wb-video-problem")];
  const element = make("div", "wb-video", canvas, status, problem);
  let [width, height] = [0, 0];

  /** Return the reason that the recording has no picture at this time, or "". */
  function gapText() {
    const { shown, follower } = video;
    if (!shown) return "";
    const start = clockText(-shown.offset);
    if (follower.time < 0) return `The video starts at ${start}.`;
    return follower.time > shown.duration ? "The video has ended." : "";
  }

  function draw() {
    if (!width) return;
    const [source, gap] = [video.element, gapText()];
    const isReady = !!source && source.readyState >= source.HAVE_CURRENT_DATA && !source.seeking;
    const isStarved = !!source && !source.paused && source.readyState < source.HAVE_FUTURE_DATA;
    const isWaiting = !gap && !video.problem && (!isReady || isStarved);
    // The last picture stays during a seek. The style dims it if that takes long enough to notice.
    element.classList.toggle("wb-video-waiting", isWaiting);
    setText(status, isWaiting ? "Loading…" : gap);
    if (gap) context.clearRect(0, 0, canvas.width, canvas.height);
    else if (isReady && source.videoWidth) paint(source);
  }

  /** @param {HTMLVideoElement} source */
  function paint(source) {
    const { videoWidth, videoHeight } = source;
    const fit = Math.min(width / videoWidth, height / videoHeight) * devicePixelRatio;
    const [w, h] = [videoWidth, videoHeight].map((size) => Math.ceil(size * Math.min(fit, 1)));
    if (canvas.width !== w || canvas.height !== h) {
      Object.assign(canvas, { width: w, height: h });
      element.style.setProperty("--wb-video-shape", String(videoWidth / videoHeight));
    }
    context.drawImage(source, 0, 0, w, h);
  }

  /** @type {HTMLVideoElement | null} The element that the canvas has a picture of. */
  let painted = null;
  function showState() {
    // No view may keep one recording's picture beside another's poses, even while it is hidden.
    if (painted !== video.element) context.clearRect(0, 0, canvas.width, canvas.height);
    painted = video.element;
    const retry = video.mayRetry && button("Try again", "", () => video.retry(), "wb-small");
    fill(problem, video.problem && make("p", "", { role: "alert" }, video.problem), retry);
    element.classList.toggle("wb-video-failed", !!video.problem);
    draw();
  }

  function resized() {
    [width, height] = [element.clientWidth, element.clientHeight];
    video.setWatching(element, width > 0);
    draw();
  }
  onResize(element, resized, signal);
  signal.addEventListener("abort", () => video.setWatching(element, false));
  video.watch("state", showState, signal);
  video.on("picture", draw, signal);
  // While the video plays, its own frames call for the drawing.
  clock.on("time", () => (gapText() || status.textContent) && draw(), signal);
  return element;
}
