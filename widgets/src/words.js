/**
 * @param {number} seconds
 * @param {number} [decimals]
 * @returns {string} Such as "1:12.4".
 */
export function clockText(seconds, decimals = 1) {
  const scale = 10 ** decimals;
  const rounded = Math.round(seconds * scale) / scale;
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

/** @param {{start: number, end: number}} range */
export function rangeText({ start, end }) {
  return `${clockText(start)} to ${clockText(end)}`;
}

/** @param {number} seconds */
export function lengthText(seconds) {
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
