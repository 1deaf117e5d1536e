// The rules for the names of actors, parts and channels, which are the workbench's own.

export const CHARACTER = "character";
export const EVENT_PREFIX = "event:";
const LONGEST_NAME = 64;
const BUTTONS = ["trigger", "grip"];

/**
 * @param {string} key Such as "user.head".
 * @returns {[actor: string, name: string]} The name is on one line, and has no dot.
 */
export function splitKey(key) {
  const dot = key.indexOf(".");
  const words = key.slice(dot + 1).replaceAll(".", "_");
  const name = [...words.trim().replace(/\s+/g, " ")].slice(0, LONGEST_NAME).join("").trim();
  if (dot < 1 || !name) throw new Error(`"${key}" is not a name like user.head or user.trigger.`);
  return [key.slice(0, dot), name];
}

/**
 * Case is ignored, and any trigger but the left and the right one supplies "trigger". So for grips.
 * @param {string} given The name of a game's channel.
 * @param {string} name The name of a channel that the model reads.
 * @returns {boolean} Whether the first supplies the second.
 */
export function suppliesChannel(given, name) {
  given = given.toLowerCase();
  if (given === name.toLowerCase()) return true;
  const isSided = given === `left_${name}` || given === `right_${name}`;
  const isNumber = !given.includes("=") && !given.includes(EVENT_PREFIX);
  return BUTTONS.includes(name) && given.includes(name) && !isSided && isNumber;
}

/**
 * @param {string} given The name of a game's channel, such as "looked_at=door".
 * @param {string} name The name of a channel that the model reads, such as "looked_at=menu".
 * @returns {boolean} Whether both are texts of one text channel.
 */
export function sharesTextChannel(given, name) {
  return name.includes("=") && given.startsWith(name.slice(0, name.indexOf("=") + 1));
}
