// Formats times, numbers and sizes as text for the pages.

/**
 * Format a time as minutes and seconds.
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

/**
 * Format a time range, such as "0:02.0 to 0:05.0", or only its time if it is a moment.
 * @param {{start: number, end: number}} range
 */
export function rangeText({ start, end }) {
  return start === end ? clockText(start) : `${clockText(start)} to ${clockText(end)}`;
}

/**
 * Say where a range is, such as "from 0:02.0 to 0:05.0", or "at 0:02.0" for a moment.
 * @param {{start: number, end: number}} range
 */
export function placeText(range) {
  const start = clockText(range.start);
  return start === clockText(range.end) ? `at ${start}` : `from ${rangeText(range)}`;
}

/**
 * Format a duration in whole seconds or, from two minutes on, in whole minutes.
 * @param {number} seconds
 */
export function lengthText(seconds) {
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/**
 * Format a number with fixed decimals, or return a dash if it is missing.
 * @param {number | null | undefined} number
 * @param {number} decimals
 */
export function numberText(number, decimals) {
  return number?.toFixed(decimals) ?? "–";
}

/**
 * Format a number for a sentence, such as "1,000,000" or "0.0001", as Python's `number_text` does.
 * @param {number} number
 */
export function plainNumber(number) {
  const digits = { maximumSignificantDigits: 6, maximumFractionDigits: 0 };
  const options = { ...digits, roundingPriority: /** @type {const} */ ("morePrecision") };
  return (Math.abs(number) < 1e-12 ? 0 : number).toLocaleString("en", options);
}

/**
 * Format a fraction as a whole percentage, or return a dash if it is missing.
 * @param {number | null | undefined} share
 */
export function percent(share) {
  return typeof share === "number" ? `${Math.round(100 * share)}%` : "–";
}

/**
 * Format the level that is `share` of the way up a scale.
 * @param {number} share
 * @param {number[]} levels The scale's lowest and highest level.
 */
export function levelAt(share, [low, high]) {
  return (low + share * (high - low)).toFixed(1);
}

/**
 * Format a count of things, such as "1 span" or "3 spans".
 * @param {number} count
 * @param {string} noun Its plural must end in an added "s".
 */
export function countText(count, noun) {
  return `${plainNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Format a number in a table of statistics, in which the column "p" holds p-values.
 * @param {number | null} number
 * @param {string} column
 */
export function statisticText(number, column) {
  return column === "p" && number !== null && number < 0.001 ? "< 0.001" : numberText(number, 3);
}

/**
 * Format a file size in kB or MB.
 * @param {number} bytes
 */
export function sizeText(bytes) {
  if (bytes < 1000) return "< 1 kB";
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * Format a delay as "on time" or "0.4 s late", or return a dash if it is unknown.
 * @param {number | null} seconds
 */
export function delayText(seconds) {
  if (seconds === null) return "–";
  return seconds < 0.05 ? "on time" : `${seconds.toFixed(1)} s late`;
}

/**
 * Split a name after its separators and between the words of camel case.
 * @param {string} name
 * @returns {string[]} Such as "Head", "Log_" and "P01" for "HeadLog_P01".
 */
export function wordsOfName(name) {
  return name.split(/(?<=[_/])(?![_/])|(?<=\p{Ll})(?=\p{Lu})|(?=\.\p{L})/u);
}

/**
 * Break text into lines that fit: at spaces where possible, and otherwise inside a word.
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
export function wrapText(text, fits) {
  return text.split("\n").flatMap((paragraph) => {
    const lines = [""];
    for (const word of paragraph.split(" ")) {
      (fits(word) ? [word] : [...word]).forEach((piece, i) => {
        const last = lines[lines.length - 1];
        const longer = last && !i ? `${last} ${piece}` : last + piece;
        if (fits(longer) || !last) lines[lines.length - 1] = longer;
        else lines.push(piece);
      });
    }
    return lines;
  });
}

/**
 * Describe a step of the label history, for the message after an undo or a redo.
 * @param {import("../kernel/messages.js").ReversedStep} step
 * @returns {string} Such as "the edit from 0:02.0 to 0:05.0".
 */
export function stepText(step) {
  const { origin, spans, recordings } = step;
  const some = countText(spans, "span");
  const several = recordings.length > 1 ? `${recordings.length} recordings` : "";
  const where = several ? `in ${several}` : placeText(step);
  if (origin === "restore") return `“Go back to here”, which changed labels ${where}`;
  if (origin === "accepted") return `accepting ${spans > 2 ? some : "what was suggested"} ${where}`;
  if (origin === "edit") return `the edit ${where}`;
  return `${origin === "merge" ? "a merge" : "an import"} of ${some} ${where}`;
}
