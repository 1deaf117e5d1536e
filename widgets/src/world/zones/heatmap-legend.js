// The legend of a replay's trails and heatmap, which also says when they are out of date.

import { button, fill, make, setText } from "../../controls/dom.js";
import { countText, lengthText, percent, plainNumber } from "../../controls/formatting.js";
import { colourOf } from "../../controls/palette.js";
import { rampOf, scaleOf, TRAIL_COLOUR } from "./heat-colours.js";
import { floatsOf } from "./heatmap-marks.js";

/** @import { HeatmapChoice, PackedHeatmap } from "../../kernel/messages.js" */
/** @import { Overlays } from "./overlays.js" */

export const HEAT_TITLES = { stood: "Where people stood", looked: "What people looked at" };

/**
 * Create the legend. It is hidden while no trails or heatmap are wanted.
 * @param {Overlays} overlays
 * @param {AbortSignal} signal
 */
export function heatmapLegend(overlays, signal) {
  const { remote, session } = overlays;
  const key = make("div", "wb-stack wb-tight");
  const progress = make("progress", "", { max: 1, "aria-label": "Progress" });
  const status = make("span", "wb-grow", { role: "status" });
  const cancel = button("Cancel", "Cancel", () => remote.link.tell("cancel"), "wb-quiet wb-small");
  const retry = button("Update", "Calculate the map again", () => overlays.retry(), "wb-small");
  const work = make(
    "div",
    "wb-stack wb-tight",
    progress,
    make("div", "wb-row", status, cancel, retry),
  );
  const element = make("div", "wb-heat-legend wb-stack wb-tight", { tabIndex: 0 }, key, work);

  function showAnswer() {
    const { answer } = overlays;
    fill(key, ...(answer ? legendRows(answer.choice, answer.packed, session?.values ?? []) : []));
    key.hidden = !answer;
  }

  function showState() {
    const { state, answer, problem } = overlays;
    const { busy, task, fraction } = remote.get("status");
    element.hidden = !overlays.wanted;
    element.dataset.state = state;
    work.hidden = state === "current";
    retry.hidden = state !== "stopped";
    progress.hidden = cancel.hidden = state !== "working";
    progress.value = fraction ?? 0;
    const stopped = problem || (answer ? "This map is out of date." : "Cancelled.");
    const working = answer ? "Updating…" : `${busy ? task : "Starting"}…`;
    setText(status, state === "stopped" ? stopped : working);
    status.classList.toggle("wb-problem", state === "stopped" && !!problem);
  }
  overlays.watch("answer", showAnswer, signal);
  overlays.watch("change", showState, signal);
  return element;
}

/**
 * @param {HeatmapChoice} choice
 * @param {PackedHeatmap} packed
 * @param {string[]} names The names of the attitude's values.
 */
function legendRows({ heat, trails, attitude, value }, packed, names) {
  const seconds = floatsOf(packed.tileSeconds);
  const drawn = new Set([packed.tileValues, packed.segmentValues].flatMap(bytesOf));
  const values = attitude ? [...names.keys()].filter((index) => drawn.has(index)) : [null];
  const subject = value === null ? attitude : `${attitude}: ${names[value]}`;
  const title = [heat ? HEAT_TITLES[heat] : "Trails", subject].filter(Boolean).join(" · ");
  /** @type {(index: number | null, swatch: HTMLElement) => HTMLElement[]} */
  const keyRow = (index, swatch) => [
    make("span", "wb-heat-value", index === null || value !== null ? "" : names[index]),
    swatch,
  ];
  const rows = [];
  if (seconds.length) {
    const ticks = scaleOf(seconds).ticks.map((tick) => make("span", "", plainNumber(tick)));
    rows.push(...values.flatMap((index) => keyRow(index, rampBar(index))));
    ticks.at(-1)?.append(" s");
    rows.push(make("span"), make("small", "wb-heat-ticks", ...ticks));
  } else if (trails && packed.seconds) rows.push(...values.flatMap((i) => keyRow(i, trailBar(i))));
  const most = attitude && value === null ? ", for the label that lasted longest there" : "";
  const unit =
    seconds.length > 0 && `Seconds in each ${Math.round(100 * packed.cell)} cm square${most}.`;
  return [
    make("strong", "", title),
    make("div", "wb-heat-key", ...rows),
    make(
      "small",
      "wb-heat-notes",
      [unit, ...legendNotes(packed, !!attitude)].filter(Boolean).join(" "),
    ),
  ];
}

/**
 * Return sentences on what was counted, and what was left out.
 * @param {Omit<PackedHeatmap, "key" | "anchor" | "cell" | `segment${string}` | `tile${string}`>} packed
 * @param {boolean} isSplit
 */
export function legendNotes({ seconds, eyeSeconds, targets, recordings, ...others }, isSplit) {
  const kind = isSplit ? "labelled" : "tracked";
  const amount = seconds ? `${lengthText(seconds)} of ${kind} time` : `No ${kind} time`;
  const notes = [`${amount} in ${countText(recordings, "recording")}.`];
  if (others.elsewhere)
    notes.push(
      `The map leaves out ${countText(others.elsewhere, "recording")} from another game level or room.`,
    );
  if (others.damaged)
    notes.push(`The map leaves out ${countText(others.damaged, "recording")} that cannot be read.`);
  if (!targets.length) return notes;
  const eyes =
    eyeSeconds < seconds
      ? `Eye gaze (tracked for ${percent(eyeSeconds / seconds)} of the time)`
      : "Eye gaze";
  const shares = targets.map(([name, own]) => `${name || "nothing"} ${percent(own / seconds)}`);
  return [...notes, `${eyeSeconds ? eyes : "The head"} pointed at: ${shares.join(", ")}.`];
}

/** @param {number | null} value */
function rampBar(value) {
  const stops = rampOf(value).map((colour) => `rgb(${colour.map((part) => 255 * part)})`);
  return make("span", "wb-heat-ramp", { style: `background: linear-gradient(to right, ${stops})` });
}

/** @param {number | null} value */
function trailBar(value) {
  const colour = value === null ? TRAIL_COLOUR : colourOf(value);
  return make("span", "wb-heat-trail", { style: `background: ${colour}` });
}

/** @param {DataView} bytes */
function bytesOf({ buffer, byteOffset, byteLength }) {
  return [...new Set(new Int8Array(buffer, byteOffset, byteLength))];
}
