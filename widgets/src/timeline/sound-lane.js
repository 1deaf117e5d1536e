// The lane that shows the waveform of a recording's sound, or else of its video's.

import { clockText } from "../controls/formatting.js";

/** @import { Playback } from "../playback/playback.js" */
/** @import { Lane } from "./lanes.js" */

/**
 * Return the waveform's lane, if the recording has any sound.
 * @param {Playback} playback
 * @returns {Lane[]}
 */
export function soundLanes({ waveform, sound, video }) {
  if (!waveform) return [];
  const { peaks, rate, note, isOfVideo } = waveform;
  const { offset } = (isOfVideo ? video : sound).follower;
  /** @type {Lane} */
  const lane = {
    kind: "sound",
    name: isOfVideo ? "Video's sound" : "Sound",
    height: 26,
    paint: (painter) => (note ? painter.note(note) : painter.waveform(peaks, rate, offset)),
    describe(time) {
      const isInside = time + offset >= 0 && time + offset < peaks.length / rate;
      return isInside ? `${clockText(time + offset)} in the ${isOfVideo ? "video" : "sound"}` : "";
    },
  };
  return [lane];
}
