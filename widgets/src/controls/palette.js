// The colours of an attitude's values.

// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442", "#d55e00"];
const DARK = new Set(["#0072b2"]);
const CLEAR = "#8b929c";
/** The background of 3D views that cannot be transparent. */
export const SKY = "#dde3ea";

/**
 * Return the CSS colour of a value.
 * @param {number | null} value The value's index, or null for "no label".
 */
export function colourOf(value) {
  if (value === null) return CLEAR;
  return COLOURS[value] ?? `hsl(${(value * 137) % 360} 45% 68%)`;
}

/**
 * Return a text colour that is readable on `colourOf(value)`.
 * @param {number | null} value
 */
export function textColourOn(value) {
  return DARK.has(colourOf(value)) ? "#ffffff" : "#15181d";
}

/**
 * Set an element's CSS variables `--value` and `--on-value` to a value's colour and its text colour.
 * @param {HTMLElement} element
 * @param {number | null} value
 */
export function setValueColours({ style }, value) {
  style.setProperty("--value", colourOf(value));
  style.setProperty("--on-value", textColourOn(value));
}
