// The playback controls.

import {
  button,
  dropdown,
  fill,
  icon,
  make,
  setOptions,
  setPressed,
  setText,
} from "../controls/dom.js";
import { clockText } from "../controls/formatting.js";
import { SPEEDS } from "./clock.js";

/** @import { Frame } from "../views/frame.js" */

/**
 * Create the row of playback controls: step, play, time, speed, loop and sound.
 * @param {Frame} frame
 */
export function transport({ playback, commands, signal }) {
  const { clock, sound, video } = playback;
  const play = button(icon("play"), "Play or pause (Space)", () => clock.toggle(), "wb-play");
  const [time, total] = [make("span", "wb-time"), make("span", "wb-soft")];
  const speed = dropdown("Speed", (value) => clock.setSpeed(Number(value)));
  const loop = button(icon("loop"), "Loop (L)", () => commands.loop(), "wb-quiet");
  const audible = button(icon("sound"), "Sound", () => sound.toggle(), "wb-quiet");

  clock.watch("time", () => setText(time, clockText(clock.time)), signal);
  function showClock() {
    fill(play, icon(clock.playing ? "pause" : "play"));
    setText(total, ` / ${clockText(clock.duration, 0)}`);
    const speeds = [...new Set([...SPEEDS, clock.speed])].sort((a, b) => a - b);
    setOptions(speed, speeds.map(String), String(clock.speed), (value) => `${value}×`);
    setPressed(loop, !!clock.loop);
  }
  function showSound() {
    const failed = sound.failed && !video.hasSound;
    audible.hidden = !sound.audio && !video.hasSound;
    audible.disabled = failed;
    audible.title = failed ? "This browser cannot play the recording's audio" : "Sound";
    setPressed(audible, !sound.muted && !failed);
  }
  clock.watch("state", showClock, signal);
  sound.watch("state", showSound, signal);
  video.on("state", showSound, signal);

  const back = button(icon("back"), "Back one frame (←)", () => playback.step(-1), "wb-quiet");
  const forward = button(
    icon("forward"),
    "Forward one frame (→)",
    () => playback.step(1),
    "wb-quiet",
  );
  const readout = make("span", "wb-clock", time, total);
  return make("div", "wb-row wb-tight wb-wrap", back, play, forward, readout, speed, loop, audible);
}

/**
 * Create the playback controls with a time slider, for a replay that has no timeline beside it.
 * @param {Frame} frame
 */
export function transportBar(frame) {
  const { clock } = frame.playback;
  const slider = make("input", "wb-grow", { type: "range", step: "any", "aria-label": "Time" });
  slider.oninput = () => clock.seek(slider.valueAsNumber);
  const show = () => Object.assign(slider, { max: clock.duration, value: clock.time });
  clock.watch("time", show, frame.signal);
  return make("div", "wb-row wb-toolbar", transport(frame), slider);
}

/**
 * Create the large Play button of a page that has its own clock, and a function that updates it.
 * @param {{playing: boolean, toggle: () => void}} clock
 * @returns {[HTMLElement, () => void]}
 */
export function playButton(clock) {
  const element = button("", "", () => clock.toggle(), "wb-play-button");
  function show() {
    const { playing } = clock;
    const text = playing ? "Pause" : "Play";
    if (element.textContent !== text) fill(element, icon(playing ? "pause" : "play"), text);
    element.classList.toggle("wb-primary", !playing);
  }
  return [element, show];
}
