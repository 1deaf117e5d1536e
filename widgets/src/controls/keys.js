// Maps key presses to commands. The help dialog is made from the same table.

/** @typedef {{key: string, code?: string, shiftKey?: boolean, ctrlKey?: boolean, metaKey?: boolean, altKey?: boolean}} KeyPress */
/** @typedef {[name: string, argument?: number | string | null]} Command */

/** @typedef {[group: string, shown: string, meaning: string, keys: Record<string, Command>][]} KeyTable */

/** @type {KeyTable} The keys of every view that shows a recording. */
export const KEYS = [
  ["Play", "Space", "Play or pause", { " ": ["play"] }],
  [
    "Play",
    "← →",
    "Go back or forward one frame",
    { arrowleft: ["step", -1], arrowright: ["step", 1] },
  ],
  [
    "Play",
    "Shift+← Shift+→",
    "Jump 5 seconds",
    { "shift+arrowleft": ["jump", -5], "shift+arrowright": ["jump", 5] },
  ],
  [
    "Play",
    "Home End",
    "Go to the start or the end",
    { home: ["jump", -Infinity], end: ["jump", Infinity] },
  ],
  ["Play", "[ ]", "Play slower or faster", { "[": ["speed", -1], "]": ["speed", 1] }],
  ["Play", "L", "Play the selection, or the label at the playhead, in a loop", { l: ["loop"] }],
  [
    "Play",
    "↑ ↓",
    "Previous or next recording",
    { arrowup: ["recording", -1], arrowdown: ["recording", 1] },
  ],
  ["Play", "P Shift+P", "Next or previous person", { p: ["person", 1], "shift+p": ["person", -1] }],
  ["Label", "I", "Start the selection at the playhead", { i: ["select", "start"] }],
  ["Label", "O", "End the selection at the playhead", { o: ["select", "end"] }],
  ["Label", "1 … 9", "Label the selection. With no selection, label what plays next", {}],
  ["Label", "0", "Remove labels from the selection, or from what plays next", {}],
  ["Label", "Esc", "Stop labelling, and clear the selection", { escape: ["stop"] }],
  ["Label", "Delete", "Remove the selection's labels", { delete: ["erase"], backspace: ["erase"] }],
  ["Label", "Ctrl+Z", "Undo", { "ctrl+z": ["undo"] }],
  ["Label", "Ctrl+Shift+Z", "Redo", { "ctrl+shift+z": ["redo"], "ctrl+y": ["redo"] }],
  ["Events", "1 … 9", "Mark an event at the playhead", {}],
  ["Events", "V", "Mark the selection, or what plays next, as watched", { v: ["watched"] }],
  [
    "Events",
    ", .",
    "Move the event at the playhead earlier or later",
    { ",": ["nudge", -1], ".": ["nudge", 1] },
  ],
  ["Events", "Delete", "Remove the event at the playhead", {}],
  ["Guide", "Q", "Open “Label next”", { q: ["queue"] }],
  ["Guide", "S", "Skip the clip, or reject the proposal", { s: ["skip"] }],
  ["Guide", "A", "Accept the proposal", { a: ["accept"] }],
  ["Guide", "R", "Reject the proposal", { r: ["reject"] }],
  ["Guide", "W", "Ask why the model gave its answer", { w: ["why"] }],
  ["Train", "T", "Train a model", { t: ["train"] }],
  [
    "Train",
    "N Shift+N",
    "Go to the next or previous place where the model disagrees with the labels",
    { n: ["disagreement", 1], "shift+n": ["disagreement", -1] },
  ],
  ["View", "+ -", "Zoom the timeline", { "+": ["zoom", 2], "=": ["zoom", 2], "-": ["zoom", 0.5] }],
  ["View", "F", "Show the whole recording", { f: ["zoom", 0] }],
  ["View", "C", "Next camera", { c: ["camera"] }],
  ["View", "?", "Show this list", { "?": ["help"] }],
];

/**
 * Return the command for a key press, or null if the key has none.
 * @param {KeyPress} event
 * @param {KeyTable} [table]
 * @returns {Command | null}
 */
export function commandFor({ key, code = "", shiftKey, ctrlKey, metaKey, altKey }, table = KEYS) {
  const commands = new Map(table.flatMap(([, , , keys]) => Object.entries(keys)));
  const name = key.toLowerCase();
  const symbol = /^[^a-z]$/.test(name);
  // Some keyboards type brackets with AltGr, which arrives as Alt or as Ctrl and Alt.
  if (altKey) return /^[[\]]$/.test(name) ? (commands.get(name) ?? null) : null;
  const control = ctrlKey || metaKey;
  const chord = `${control ? "ctrl+" : ""}${shiftKey && !symbol ? "shift+" : ""}${name}`;
  const command = commands.get(chord);
  if (command || control) return command ?? null;
  // On a French keyboard the digit keys give other characters unless Shift is down.
  const digit = /^\d$/.exec(name)?.[0] ?? (shiftKey ? undefined : /^Digit(\d)$/.exec(code)?.[1]);
  return digit ? ["value", digit === "0" ? null : Number(digit) - 1] : null;
}

/**
 * Return the index of the value that a digit stands for. Events start at 1, as watched time has V.
 * @param {number | null} place The argument of the "value" command.
 * @param {string} kind The attitude's kind.
 */
export function valueOfKey(place, kind) {
  return place !== null && kind === "event" ? place + 1 : place;
}

/**
 * Return the key for a value, or "" if it has none.
 * @param {number | null} value The value's index, or null for clearing.
 * @param {string} kind The attitude's kind.
 */
export function keyOfValue(value, kind) {
  if (value === null) return "0";
  const digit = kind === "event" ? value : value + 1;
  return digit > 9 ? "" : String(digit || "V");
}
