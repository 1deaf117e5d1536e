// A map of what the character has learned: how well each behaviour is rated in each situation.

import { button, fill, make } from "../../controls/dom.js";
import { colourOf } from "../../controls/palette.js";
import { clamp } from "../../scene/vectors.js";

/** @import { TeachState } from "./teach-state.js" */

/** A preference of this many rating points gets the full colour. */
const STRONG_PREFERENCE = 0.6;

/**
 * Build the map, which has a dot for each behaviour in each situation.
 * @param {TeachState} teachState
 * @param {AbortSignal} signal
 */
export function learnedMap(teachState, signal) {
  const table = make("table", "wb-map");
  /** @type {HTMLElement[][]} */
  let dots = [];
  const shown = teachState.displayName;

  function build() {
    const { states, actions, clips } = teachState.character;
    if (!states) return;
    const situations = states.choices.flatMap((choices, n) =>
      choices.map((choice) => [states.names[n], choice]),
    );
    const headings = situations.map(([name, choice]) =>
      button(
        shown(choice).replace(/^the /, ""),
        `Hold this situation: ${shown(choice)}`,
        () => teachState.hold({ [name]: choice }),
        "wb-quiet",
      ),
    );
    const top = [make("span", "", "always"), ...headings].map((head) =>
      make("th", "", { scope: "col" }, head),
    );
    dots = [];
    const rows = actions.choices.flatMap((choices, part) =>
      choices.map((choice, n) => {
        dots.push(top.map(() => make("i")));
        const text = n || clips.length ? shown(choice) : `${actions.names[part]}: ${shown(choice)}`;
        const name = make("th", "", { scope: "row", title: shown(choice) }, text);
        const cells = dots[dots.length - 1].map((dot) => make("td", "", dot));
        return make("tr", n ? "" : "wb-first", name, ...cells);
      }),
    );
    fill(table, make("tr", "", make("td"), ...top), ...rows);
    show();
  }

  function show() {
    const { situations, behaviours, liking, doubt, ratings } = teachState.remote.get("learned");
    if (!behaviours || behaviours.length !== dots.length || situations.length !== dots[0].length)
      return;
    dots.forEach((row, b) =>
      row.forEach((dot, s) => {
        const [preference, error, count] = [liking[s][b], doubt[s][b], ratings[s][b]];
        const strength = Math.round(100 * clamp(Math.abs(preference) / STRONG_PREFERENCE, 0, 1));
        dot.style.background = `color-mix(in srgb, ${colourOf(Number(preference > 0))} ${strength}%, var(--wb-line))`;
        const zScore = Math.abs(preference) / Math.max(error, 1e-3);
        dot.style.scale = String(count ? clamp(0.4 + 0.22 * zScore, 0.4, 1) : 0.15);
        const when = s ? `when ${shown(situations[s])}` : "always";
        /** @type {HTMLElement} */ (dot.parentElement).title =
          `${behaviours[b].map(shown).join(": ")}, ${when}. ${preference > 0 ? "+" : ""}${preference.toFixed(2)} ± ${error.toFixed(2)} points. Ratings: ${count}`;
      }),
    );
  }
  teachState.remote.watch("character", build, signal);
  teachState.remote.on("learned", show, signal);
  const key =
    "Each row is a behaviour, and each column is a situation. Orange means that you liked the behaviour there, and blue that you did not. The larger the dot, the surer the character is. A tiny dot has no ratings.";
  const properties = { "aria-label": "Map of what the character has learned", tabIndex: 0 };
  const classes = "wb-side-panel wb-stack wb-tight wb-map-room";
  const hidden =
    "The map is hidden while you compare, because it could reveal which side is your character.";
  const notes = [make("small", "wb-map-hidden", hidden), make("small", "", key)];
  return make("section", classes, properties, ...notes, table);
}
