// Reads detector.json, and refuses a file that is damaged or newer than this runtime.

/** @import { GazeStyle } from "./attention.js" */
/** @import { ProgramData } from "./program.js" */

/**
 * @typedef {object} Input A part or a channel that the program reads.
 * @property {"user" | "character" | "partner"} role Whose it is.
 * @property {string} name
 * @property {"part" | "channel" | "signal" | "event" | "height"} kind
 * @property {number} register Where its first number goes.
 */

/**
 * @typedef {object} ModelFile
 * @property {string} model The model's title.
 * @property {string} attitude
 * @property {"state" | "event" | "scale"} kind
 * @property {string[]} values
 * @property {number} rate Model frames a second.
 * @property {string} axes
 * @property {number} z_sign It is -1 if the axes are left-handed, and otherwise 1.
 * @property {string} partner
 * @property {number} event_delay The frames from a gesture to its report.
 * @property {GazeStyle} gaze
 * @property {Input[]} inputs
 * @property {{probabilities: number[], value: number, event: number, average: number,
 *   level: number, engagement: number}} outputs
 * @property {{name: string, points: number}[]} scores
 * @property {{name: string, fired: number, released: number}[]} triggers
 * @property {ProgramData} program
 * @property {{tolerance: number, names: string[],
 *   moments: {time: number, given: number[][], answers: number[]}[]}} self_test
 */

const FORMAT = "body language detector";
const VERSION = 1;
const LARGEST_TERM = 1e4;
const PLACE_WEIGHTS = 7;
const DAMAGED = "The detector's file is damaged, or has been edited. Export it again.";

/**
 * @param {string} text The content of detector.json.
 * @returns {ModelFile}
 */
export function readModelFile(text) {
  const { checksum: expected, ...file } = parseJson(text, DAMAGED);
  if (file.format !== FORMAT) {
    throw new Error("This is not a detector's file. Give the detector.json of an export.");
  }
  if (file.version > VERSION) {
    throw new Error(
      `The detector's file has version ${file.version}, which is newer than this runtime's ` +
        `${VERSION}. Export the whole package again.`,
    );
  }
  const found = checksum(file);
  if (!(Math.abs(found - expected) <= 1e-6 + 1e-12 * Math.abs(found))) throw new Error(DAMAGED);
  return file;
}

/**
 * @param {string} text JSON, to which an editor may have added a byte order mark.
 * @param {string} complaint The error's message if it is not JSON.
 * @returns {any} The object that the text holds.
 */
export function parseJson(text, complaint) {
  if (typeof text !== "string") throw new TypeError("Give the file's content as text.");
  try {
    return Object(JSON.parse(text.trim()));
  } catch (cause) {
    throw new Error(complaint, { cause });
  }
}

/**
 * @param {any} value
 * @returns {number} A weighted sum of all that a JSON value holds.
 */
function checksum(value) {
  let sum = 0;
  if (typeof value === "string") {
    for (let n = 0; n < value.length; n++)
      if (value.charCodeAt(n) < 128) sum += value.charCodeAt(n);
  } else if (Array.isArray(value)) {
    value.forEach((item, n) => (sum += (1 + (n % PLACE_WEIGHTS)) * checksum(item)));
  } else if (value && typeof value === "object") {
    for (const [key, item] of Object.entries(value)) sum += checksum(key) + checksum(item);
  } else {
    sum = Math.min(Math.max(Number(value), -LARGEST_TERM), LARGEST_TERM);
  }
  return sum;
}
