// Shows the problems, warnings and notes that the importers report.

import { make } from "./dom.js";
import { ENGINES } from "./engines.js";
import { countText } from "./formatting.js";

const NO_CHARACTER =
  "has no character. If you want to detect how people behave towards a character, click the plan where it stood. Otherwise, ignore this.";
/** @type {Record<string, string>} The page's control for each command-line option. */
const CONTROLS = {
  axes: "Engine",
  rate: "Frame rate",
  "time-unit": "Time in",
  "sensor-height": "Sensor height",
  "sensor-tilt": "Sensor tilt",
  floor: "Floor at",
  forward: "Head points along",
  unit: "Lengths in",
  time: "Clock",
  replace: "Replace",
  port: "Port",
  character: "Character is at",
  recording: "Recording",
  source: "Rows of",
  attitude: "Attitude",
  offset: "Offset",
  "add-values": "Add new values",
  "as-subtitles": "Import as subtitles",
  "label-column": "Label column",
};

/**
 * Write the keys of body parts in words: "user.left_hand" becomes "the left hand".
 * @param {string} text
 */
export function withPartNames(text) {
  const keys = /(^|\s)(user|character)\.(head|left_hand|right_hand|torso|root)(?=[,.]?(\s|$))/g;
  return text.replace(keys, (_, before, actor, part) => {
    const whose = actor === "user" ? "" : "character's ";
    return `${before ? `${before}the` : "The"} ${whose}${part.replace("_", " ")}`;
  });
}

/** @param {string} key A word that may be an engine's key, such as `z_up`. */
function engineName(key) {
  const name = ENGINES.find(([known]) => known === key)?.[1];
  return name ? `“${name.split(/[:,]/)[0]}”` : key;
}

/**
 * Reword a message from Python so that it names the page's controls, not command-line options.
 * @param {string} text
 */
export function withControlNames(text) {
  return text
    .replace(/has no character\.head, .*/, NO_CHARACTER)
    .replace(/ on the Import page, or name them in a --mapping/, " under Parts")
    .replace(/Give --axes: [a-z_, ]+\./, "Choose its “Engine”.")
    .replace(
      /(?<=Choose |most natural with |Cameras, such as )[a-z_]+(?= if| for|[.,])/g,
      engineName,
    )
    .replace("Are its axes right? If they are,", "Is its “Engine” right? If it is,")
    .replace(/Are its axes( and rotations)? right\?/, "Is its “Engine” right?")
    .replace(/name them with --left-hand and --right-hand/, "choose them under Parts")
    .replace(/and give --head .*/, "and choose its head under Parts.")
    .replace(/give --head .*/, "choose it as the head's “Rotation” under Parts.")
    .replace(/give --(floor|forward|time)[ =](\S+?)\.(?= |$)/g, "set --$1 to $2.")
    .replace(/--placeholders untracked/, "Ticking “Ignore poses from lost trackers”")
    .replace(
      /import them with --gaps low-throughout/,
      "have the gaps be “low or watched, throughout”",
    )
    .replace(/give --keep with their names(, or with all)?/, "keep them under “Other columns”")
    .replace(/ --tier picks among them\.| Pick one with --tier .*/, " Tick those that you want.")
    .replace(/Name the person with --actor.*/, "Choose each tier's “Person”.")
    .replace(/--([a-z-]+)/g, (flag, name) => (CONTROLS[name] ? `“${CONTROLS[name]}”` : flag));
}

/**
 * Create a paragraph for each text that is not empty, styled for its kind.
 * @param {"problem" | "question" | "warning" | "note"} kind
 * @param {(string | undefined)[] | undefined} texts
 */
export function remarks(kind, texts) {
  const role = kind === "problem" ? "alert" : "note";
  return (texts ?? []).flatMap((text) =>
    text ? [make("p", "wb-remark", { "data-kind": kind, role }, withControlNames(text))] : [],
  );
}

/**
 * Return a sentence that says how many things were imported and how many were there already.
 * @param {Pick<import("../kernel/messages.js").ImportSummary, "added" | "already">} report
 * @param {string} noun
 */
export function importedText({ added, already }, noun) {
  const before = already ? ` ${already} ${already === 1 ? "was" : "were"} there already.` : "";
  return `Imported ${countText(added, noun)}.${before}`;
}
