// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442", "#d55e00"];
const DARK = new Set(["#0072b2"]);
const CLEAR = "#8b929c";
export const SKY = "#dde3ea";

/** @param {number | null} value A value's place, or null for "no label". */
export function colourOf(value) {
  if (value === null) return CLEAR;
  return COLOURS[value] ?? `hsl(${(value * 137) % 360} 45% 68%)`;
}

/**
 * The colour for text on top of `colourOf(value)`.
 * @param {number | null} value
 */
export function inkOn(value) {
  return DARK.has(colourOf(value)) ? "#ffffff" : "#15181d";
}
