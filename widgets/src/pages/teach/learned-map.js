// What she has learned, as a map of situations by behaviours.

import { button, fill, make } from "../../controls/dom.js";
import { colourOf } from "../../controls/palette.js";
import { clamp } from "../../scene/vectors.js";

/** @import { TeachState } from "./teach-state.js" */

const STRONG = 0.6;

/**
 * @param {TeachState} teaching
 * @param {AbortSignal} signal
 */
export function learnedMap(teaching, signal) {
  const table = make("table", "wb-map");
  /** @type {HTMLElement[][]} */
  let dots = [];

  function build() {
    const { states, actions } = teaching.pupil;
    if (!states) return;
    const situations = states.choices.flatMap((own, n) =>
      own.map((choice) => [states.names[n], choice]),
    );
    const heads = situations.map(([name, choice]) =>
      button(choice, "Hold this situation", () => teaching.hold({ [name]: choice }), "wb-quiet"),
    );
    const top = [make("span", "", {}, "always"), ...heads].map((head) =>
      make("th", "", { scope: "col" }, head),
    );
    dots = [];
    const rows = actions.choices.flatMap((own, place) =>
      own.map((choice, n) => {
        dots.push(top.map(() => make("i", "")));
        const name = make(
          "th",
          "",
          { scope: "row", title: choice },
          n ? choice : `${actions.names[place]}: ${choice}`,
        );
        return make(
          "tr",
          n ? "" : "wb-first",
          {},
          name,
          ...dots[dots.length - 1].map((dot) => make("td", "", {}, dot)),
        );
      }),
    );
    fill(table, make("tr", "", {}, make("td", ""), ...top), ...rows);
    show();
  }

  function show() {
    const { situations, behaviours, liking, doubt, ratings } = teaching.remote.get("learned");
    if (behaviours?.length !== dots.length || situations.length !== dots[0].length) return;
    dots.forEach((row, b) =>
      row.forEach((dot, s) => {
        const [lead, error, count] = [liking[s][b], doubt[s][b], ratings[s][b]];
        const strength = Math.round(100 * clamp(Math.abs(lead) / STRONG, 0, 1));
        dot.style.background = `color-mix(in srgb, ${colourOf(Number(lead > 0))} ${strength}%, var(--wb-line))`;
        const errors = Math.abs(lead) / Math.max(error, 1e-3);
        dot.style.scale = String(count ? clamp(0.4 + 0.22 * errors, 0.4, 1) : 0.15);
        const when = s ? `when ${situations[s]}` : "always";
        /** @type {HTMLElement} */ (dot.parentElement).title =
          `${behaviours[b].join(": ")}, ${when}. ${lead > 0 ? "+" : ""}${lead.toFixed(2)} ± ${error.toFixed(2)} points. Ratings: ${count}`;
      }),
    );
  }
  teaching.remote.watch("pupil", build, signal);
  teaching.remote.on("learned", show, signal);
  const key =
    "Orange is liked and blue disliked. The larger the dot, the surer she is of that. A speck is not yet rated.";
  return make(
    "section",
    "wb-live-panel wb-stack wb-tight wb-map-room",
    { "aria-label": "Map of what she has learned" },
    table,
    make("small", "", {}, key),
  );
}
