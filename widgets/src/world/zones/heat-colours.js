// The colours of zones, trails and heatmaps, and the scale from seconds to a colour.

import { colourOf } from "../../controls/palette.js";

export const [ZONE_COLOUR, TRAIL_COLOUR] = ["#4f46d6", "#12507a"];
// These are from the colour map "magma", which darkens evenly under any kind of colour blindness.
const RAMP = ["#fcfdbf", "#feb078", "#f1605d", "#b73779", "#721f81", "#2c115f"].map(rgbOf);
const WHITE = [1, 1, 1];

/**
 * Return the red, green and blue, from 0 to 1, of a colour that `palette.js` writes.
 * @param {string} colour
 */
export function rgbOf(colour) {
  if (colour[0] === "#") return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
  const [hue, saturation, light] = (colour.match(/\d+/g) ?? []).map(Number);
  const spread = (saturation * Math.min(light, 100 - light)) / 10_000;
  return [0, 8, 4].map((offset) => {
    const turn = (offset + hue / 30) % 12;
    return light / 100 - spread * Math.max(-1, Math.min(turn - 3, 9 - turn, 1));
  });
}

/**
 * Return the colours from the least time to the most, for a value or with null for all time.
 * @param {number | null} value
 */
export function rampOf(value) {
  if (value === null) return RAMP;
  const own = rgbOf(colourOf(value));
  return [blend([WHITE, own], 0.2), blend([WHITE, own], 0.6), own, own.map((part) => 0.6 * part)];
}

/**
 * Return the colour that is `share` of the way along a ramp.
 * @param {number[][]} ramp
 * @param {number} share
 */
export function blend(ramp, share) {
  const place = Math.min(Math.max(share, 0), 1) * (ramp.length - 1);
  const step = Math.min(Math.floor(place), ramp.length - 2);
  return ramp[step].map((part, n) => part + (place - step) * (ramp[step + 1][n] - part));
}

/**
 * Return a logarithmic scale that runs between powers of ten, and holds all of these times. People
 * stand still for most of the time, so a linear one would show a single spot.
 * @param {Float32Array} seconds
 */
export function scaleOf(seconds) {
  const least = seconds.reduce((a, b) => Math.min(a, b), Infinity);
  const most = seconds.reduce((a, b) => Math.max(a, b), 0);
  const low = Math.floor(Math.log10(least) + 1e-6);
  const steps = Math.max(Math.ceil(Math.log10(most) - 1e-6) - low, 1);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, step) => Number(`1e${low + step}`)),
    /** @param {number} time */
    shareOf: (time) => (Math.log10(time) - low) / steps,
  };
}
