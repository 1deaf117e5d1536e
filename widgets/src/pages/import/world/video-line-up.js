// The controls that set the offset of a recording's video or sound.

import { keepDrawn } from "../../../controls/canvas.js";
import { button, fill, icon, make, onResize, setText } from "../../../controls/dom.js";
import { field, numberBox } from "../../../controls/fields.js";
import { clockText } from "../../../controls/formatting.js";
import { Clock } from "../../../playback/clock.js";
import { handleWheel } from "../../../timeline/gestures.js";
import { LanePainter } from "../../../timeline/lane-painter.js";
import { Zoom } from "../../../timeline/zoom.js";

/** @import { Playback } from "../../../playback/playback.js" */
/** @import { Tab } from "../page.js" */
/** @typedef {"video" | "sound"} MediaKind */

const HINTS = {
  video:
    "In this video, find a moment that is easy to recognise, such as a clap. Then find the same moment in the replay.",
  sound:
    "In this sound, click a moment that is easy to recognise, such as a clap. Then find the same moment in the replay.",
};

/**
 * Create the controls for one kind of media of the recording on show.
 * @param {Tab<"VideoImportState">} tab
 * @param {MediaKind} kind
 */
export function offsetControls({ session, ask, signal }, kind) {
  const { playback } = session;
  const { follower } = playback[kind];
  const frameSeconds = () =>
    1 / ((kind === "video" ? playback.video.shown : playback.motion)?.rate ?? 30);
  /** @type {number | null} The latest offset asked for, so that quick nudges add up. */
  let asked = null;
  let lining = new AbortController();

  /** @param {number} seconds */
  async function save(seconds) {
    const offset = (asked = Number(seconds.toFixed(6)));
    const recording = playback.motion?.name ?? "";
    const saved = await ask(`${kind} offset`, { recording, offset });
    if (saved === undefined) asked = null;
    show();
    return saved !== undefined;
  }

  const box = numberBox(`Offset of the ${kind}`, 0, (typed) =>
    typed === null ? show() : save(typed),
  );
  /** @type {(direction: 1 | -1, name: "minus" | "plus", word: string) => HTMLElement} */
  const nudge = (direction, name, word) =>
    button(icon(name), `Play the ${kind} a frame ${word}`, () => {
      save((asked ?? follower.offset) + direction * frameSeconds());
    });
  const hint = `How many seconds of the ${kind} have passed when the recording starts. It is negative if the ${kind} starts after the recording`;
  const nudges = [nudge(-1, "minus", "later"), nudge(1, "plus", "earlier")];
  const row = make("div", "wb-row wb-tight", field("Offset (s)", box, hint), ...nudges);
  const start = button(
    "Line up a moment…",
    `Find the same moment in the ${kind} and in the replay, so that they play together`,
    lineUp,
  );
  const finder = make("div", "wb-stack wb-video-finder", { hidden: true });
  const element = make("fieldset", "wb-stack wb-video-offset", row, start, finder);

  function lineUp() {
    const own = (lining = new AbortController());
    const until = AbortSignal.any([own.signal, signal]);
    const clock = new Clock();
    clock.reset(follower.element?.duration || 0);
    playback.clock.pause();
    clock.seek(follower.time);
    (kind === "video" ? playback.video : follower).lendTo(clock, until);
    const accept = async () => (await save(clock.time - playback.clock.time)) && own.abort();
    fill(
      finder,
      make("p", "wb-soft", HINTS[kind]),
      waveformStrip(playback, kind, clock, element, until),
      ...ownTransport(clock, kind, frameSeconds(), until),
      button(
        "These are the same moment",
        "Set the offset so that these two moments play together",
        accept,
        "wb-primary",
      ),
      button("Cancel", "Leave the offset as it is", () => own.abort()),
    );
    [row.hidden, start.hidden, finder.hidden] = [true, true, false];
    until.addEventListener("abort", () => {
      clock.pause();
      fill(finder);
      [row.hidden, start.hidden, finder.hidden] = [false, false, true];
    });
    playback.onChange(
      "media",
      () => follower.element?.src,
      () => own.abort(),
      until,
    );
  }

  function show() {
    if (asked === follower.offset) asked = null;
    // An edit shows once it is saved, and a value that is being typed is left alone.
    if (asked === null && !(box.matches(":focus") && box.dataset.typing))
      box.value = String(Number(follower.offset.toFixed(3)));
    element.disabled = session.overview.readOnly;
    start.disabled = !follower.element;
  }
  box.addEventListener("input", () => (box.dataset.typing = "yes"));
  box.addEventListener("change", () => delete box.dataset.typing, true);
  playback.on("motion", () => ((asked = null), lining.abort()), signal);
  playback.onChange(
    "media",
    () => follower.offset,
    () => asked === follower.offset && (asked = null),
    signal,
  );
  playback.watch("media", show, signal);
  playback.video.on("state", show, signal);
  onResize(element, () => element.clientWidth || lining.abort(), signal);
  return element;
}

/**
 * Create the slider and buttons that move a video or a sound alone, and run its clock.
 * @param {Clock} clock
 * @param {MediaKind} kind
 * @param {number} frameSeconds
 * @param {AbortSignal} signal
 */
function ownTransport(clock, kind, frameSeconds, signal) {
  const range = { type: "range", step: "any", max: clock.duration };
  const slider = make("input", "", { ...range, "aria-label": `Time in the ${kind}` });
  slider.oninput = () => clock.seek(slider.valueAsNumber);
  /** @param {1 | -1} direction */
  const step = (direction) => {
    clock.pause();
    clock.seek((Math.floor(clock.time / frameSeconds + 0.02) + direction) * frameSeconds);
  };
  const play = button(icon("play"), `Play or pause the ${kind} alone`, () => clock.toggle());
  const back = button(icon("back"), `Back one frame in the ${kind}`, () => step(-1), "wb-quiet");
  const forward = button(
    icon("forward"),
    `Forward one frame in the ${kind}`,
    () => step(1),
    "wb-quiet",
  );
  const time = make("span");
  function show() {
    slider.valueAsNumber = clock.time;
    setText(time, `${clockText(clock.time, 2)} / ${clockText(clock.duration, 0)}`);
  }
  clock.watch("time", show, signal);
  clock.on("state", () => fill(play, icon(clock.playing ? "pause" : "play")), signal);
  let last = performance.now();
  function tick() {
    clock.advance(Math.min(-(last - (last = performance.now())) / 1000, 0.5));
    if (!signal.aborted) requestAnimationFrame(tick);
  }
  tick();
  return [slider, make("div", "wb-row wb-tight", back, play, forward, time)];
}

/**
 * Create a waveform in the media's own time, which can be clicked and zoomed, if there is one.
 * @param {Playback} playback
 * @param {MediaKind} kind
 * @param {Clock} clock
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
function waveformStrip(playback, kind, clock, root, signal) {
  if (playback.waveform?.isOfVideo !== (kind === "video")) return null;
  const title = "Click to go to a moment, and scroll to zoom";
  const canvas = make("canvas", "wb-video-waveform", { title, "aria-label": "Waveform" });
  const zoom = new Zoom();
  zoom.fit(clock.duration);
  /** @type {import("../../../controls/canvas.js").Draw} */
  const paint = (ctx, width, height, theme) => {
    zoom.width = width;
    const painter = new LanePainter(ctx, theme, zoom, 0, height);
    painter.background();
    if (playback.waveform) painter.waveform(playback.waveform.peaks, playback.waveform.rate, 0);
    painter.playhead(clock.time);
  };
  const draw = keepDrawn(canvas, paint, signal);
  canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX }) =>
    buttons === 1 && clock.seek(zoom.time(offsetX));
  handleWheel(canvas, root.closest(".wb") ?? root, zoom, draw);
  clock.on("time", () => (zoom.reveal(clock.time), draw()), signal);
  playback.on("media", draw, signal);
  return canvas;
}
