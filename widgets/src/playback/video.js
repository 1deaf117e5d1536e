// Streams a recording's video from the server, and plays it in step with the clock.

import { Emitter } from "../kernel/emitter.js";
import { MediaFollower } from "./media-follower.js";

/** @import { ShownMedia, ShownVideo } from "../kernel/messages.js" */
/** @import { Clock } from "./clock.js" */
/** @import { Sound } from "./sound.js" */
/** @typedef {{isShown: boolean, isLarge: boolean}} VideoLayout */

/** The video is kept within about a frame of the clock, in seconds. */
const TOLERANCE = 0.035;
const PROBLEMS = {
  noRoute:
    "This server cannot stream video. Install the workbench in the Jupyter server’s own Python and restart that server, or use “workbench open PROJECT”.",
  signedOut: "You are no longer signed in to the server. Reload the page, and sign in if it asks.",
  refused:
    "The server will not send this video. If it is still in the project, reload the page or run the cell again. The server and the kernel must run as one user on one machine.",
  connection: "The video stopped arriving. Check the connection to the workbench.",
};

/**
 * A recording's video. There is one element, which every view of the recording draws from.
 *
 * Events: "state" when the video, its problem or the layout changes, and "picture" when there may
 * be another picture to draw.
 * @extends {Emitter<"state" | "picture">}
 */
export class Video extends Emitter {
  /** @type {ShownVideo | null} The video of the recording on show. */
  shown = null;
  /** Whether the recording has a video. Until the kernel says, it is as for the last recording. */
  exists = false;
  /** Whether the video is not sent, since the project is read-only. */
  isLeftOut = false;
  /** Why there is no picture, or "". */
  problem = "";
  /** Whether `problem` may go away with `retry`. */
  mayRetry = false;
  /** @type {VideoLayout} */
  layout = { isShown: true, isLarge: false };
  /** @type {Set<object>} */
  #viewers = new Set();
  #sound;
  #baseUrl;

  /**
   * @param {Clock} clock
   * @param {Sound} sound The recording's own sound, whose mute applies here too.
   * @param {() => string} baseUrl Return the address of the Jupyter server, ending in a slash.
   * @param {AbortSignal} signal
   */
  constructor(clock, sound, baseUrl, signal) {
    super();
    this.#sound = sound;
    this.#baseUrl = baseUrl;
    this.follower = new MediaFollower(clock, TOLERANCE, signal);
    sound.on("state", () => this.#listen(), signal);
    clock.on("state", () => this.#listen(), signal);
  }

  get element() {
    return /** @type {HTMLVideoElement | null} */ (this.follower.element);
  }

  /** Whether the video has a sound track that can be played. */
  get hasSound() {
    return !!this.shown?.hasSound && !this.problem;
  }

  /**
   * Show a recording's video, if it has one.
   * @param {Partial<ShownMedia> | null} media Null means that the kernel has yet to say.
   */
  show(media) {
    const [before, shown] = [this.shown, media?.video ?? null];
    this.shown = shown;
    if (media) this.exists = !!(shown || media.problem);
    if (media) this.isLeftOut = !!media.isLeftOut;
    if (!shown || shown.address !== before?.address) this.#load(media?.problem ?? "");
    this.follower.setOffset(shown?.offset ?? 0);
    this.#changed();
  }

  /** Load the video again, after it failed. */
  retry() {
    this.#load("");
    this.#changed();
  }

  /** @param {Partial<VideoLayout>} changes */
  setLayout(changes) {
    this.layout = { ...this.layout, ...changes };
    this.emit("state");
  }

  /**
   * Say whether a view is showing the picture. A video that nobody sees or hears is not played.
   * @param {object} viewer
   * @param {boolean} isWatching
   */
  setWatching(viewer, isWatching) {
    this.#viewers[isWatching ? "add" : "delete"](viewer);
    this.#listen();
  }

  /**
   * Play by another clock until `signal` aborts, to find a moment in the video.
   * @param {Clock} clock
   * @param {AbortSignal} signal
   */
  lendTo(clock, signal) {
    this.follower.lendTo(clock, signal);
    clock.on("time", () => this.emit("picture"), signal);
    signal.addEventListener("abort", () => this.#changed());
    this.#changed();
  }

  /** @param {string} problem */
  #load(problem) {
    [this.problem, this.mayRetry] = [problem, false];
    if (!this.shown) return this.follower.use(null);
    const element = Object.assign(document.createElement("video"), { playsInline: true });
    const pictureChanged = () => element === this.element && this.emit("picture");
    for (const name of ["loadeddata", "seeking", "seeked", "waiting", "playing"])
      element.addEventListener(name, pictureChanged);
    const onFrame = () => (pictureChanged(), element.requestVideoFrameCallback(onFrame));
    element.requestVideoFrameCallback(onFrame);
    element.onerror = () => this.#explain(element);
    // A browser that lacks the pictures' codec may play the sound alone, with no error.
    element.onloadedmetadata = () => element.videoWidth || this.#explain(element);
    this.follower.use(element);
    element.src = this.#baseUrl() + this.shown.address;
  }

  /**
   * Find out why an element failed. Its own error is the same for a refusal and for a format.
   * @param {HTMLVideoElement} element
   */
  async #explain(element) {
    // In this mode JupyterHub needs no more than the cookie, as for the element itself.
    const answer = await fetch(element.src, { method: "HEAD", mode: "no-cors" }).catch(() => null);
    if (element !== this.element || !this.shown) return;
    const isFormat = answer?.ok && element.error?.code !== MediaError.MEDIA_ERR_NETWORK;
    if (answer?.redirected && /login|authorize/.test(answer.url)) this.problem = PROBLEMS.signedOut;
    else if (answer && answer.status < 500 && !answer.headers.has("X-Workbench-Video"))
      this.problem = PROBLEMS.noRoute;
    else if (answer?.status === 403) this.problem = PROBLEMS.signedOut;
    else if (answer?.status === 404) this.problem = PROBLEMS.refused;
    else this.problem = isFormat ? this.shown.advice : PROBLEMS.connection;
    this.mayRetry = this.problem !== this.shown.advice;
    this.follower.use(null);
    this.#changed();
  }

  #changed() {
    this.#listen();
    this.emit("state");
  }

  /** Decide whether the video is heard, and whether it plays at all. */
  #listen() {
    const { element, follower } = this;
    const sound = this.#sound;
    if (!element) return;
    // Two recordings of one room would echo, so the recording's own sound comes first.
    const hasTurn = !sound.audio || sound.failed || !!follower.borrower;
    // Before the first click, a browser plays a video only if it is muted.
    const isAllowed = navigator.userActivation?.hasBeenActive ?? true;
    element.muted = !(this.hasSound && hasTurn && isAllowed && !sound.muted);
    follower.isWanted = !element.muted || this.#viewers.size > 0;
    follower.sync();
  }
}
