// The searchable list of recordings.

import { button, fill, make, setText, wrappingName } from "../controls/dom.js";
import { arrowKeysForRows } from "../controls/focus.js";
import { clockText, countText } from "../controls/formatting.js";
import { colourOf } from "../controls/palette.js";
import { sessionOf } from "../state/session.js";
import { makeFrame } from "./frame.js";

/** @import { AnnotatorCount, ListedRecording } from "../kernel/messages.js" */
/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "../state/session.js" */

/**
 * Render the `RecordingList` widget.
 * @param {View<"RecordingList">} view
 */
export async function render(view) {
  const session = await sessionOf(view.model);
  const frame = makeFrame(view, session.playback, session, "wb-alone wb-part");
  frame.root.style.height = `${view.model.get("_height")}px`;
  frame.root.append(recordingList(frame, session));
}

/**
 * Create the list of recordings, each with a coloured strip that shows how it is labelled.
 * @param {Frame} frame
 * @param {Session} session
 * @param {(recording: ListedRecording) => boolean} [wanted] Return whether to list a recording.
 */
export function recordingList({ signal }, session, wanted = () => true) {
  const [heading, list] = [make("h3"), make("div", "wb-recordings")];
  const search = make("input", "wb-input", {
    type: "search",
    placeholder: "Find",
    "aria-label": "Find a recording",
  });
  /** @type {{name: string, shown: string, about: string, row: HTMLElement, strip: HTMLElement, times: HTMLElement}[]} */
  let rows = [];
  let revealed = "";

  function build() {
    const recordings = session.overview.recordings.filter(wanted);
    rows = recordings.map(({ name, shown, duration, about, partial }) => {
      const [strip, times] = [make("span", "wb-strip"), make("small", "wb-whole-row")];
      const content = [
        wrappingName("span", "", shown),
        make("small", "", `${partial ? "partial, " : ""}${clockText(duration, 0)}`),
        times,
        strip,
      ];
      const select = () => session.select({ recording: name });
      const row = button(content, about || shown, select, "wb-recording");
      return { name, shown, about, row, strip, times };
    });
    fill(list, ...rows.map(({ row }) => row));
    show();
  }

  function show() {
    const { coverage, annotators, labels } = session;
    if (search.value !== session.search) search.value = session.search;
    for (const { name, shown, about, row, strip, times } of rows) {
      setText(times, timesLabelled(annotators.get(name), !!session.blind));
      times.hidden = !times.textContent;
      const [current, cells] = [name === labels.recording, coverage.get(name) ?? ""];
      row.hidden = !session.matchesSearch({ shown, about });
      row.setAttribute("aria-current", String(current));
      if (strip.dataset.cells !== cells) strip.style.backgroundImage = gradient(cells);
      strip.dataset.cells = cells;
      if (current && revealed !== name) requestAnimationFrame(() => reveal(list, row));
    }
    revealed = labels.recording;
    const found = rows.filter(({ row }) => !row.hidden).length;
    const all = countText(rows.length, "recording");
    setText(heading, found < rows.length ? `${found} of ${rows.length}` : all);
  }

  arrowKeysForRows(list);
  search.oninput = () => (session.search = search.value);
  session.watch("overview", build, signal);
  session.on("labels coverage annotators search", show, signal);
  return make("nav", "wb-list", { "aria-label": "Recordings" }, heading, search, list);
}

/**
 * Return a text such as "labelled twice". It says "labelled once" only in blind mode, where the
 * strip does not show other people's labels.
 * @param {Pick<AnnotatorCount, "count" | "mine"> | undefined} labelled
 * @param {boolean} blind
 */
function timesLabelled({ count, mine } = { count: 0, mine: false }, blind) {
  if (count < (blind ? 1 : 2)) return "";
  const times = ["once", "twice"][count - 1] ?? `${count} times`;
  return `labelled ${times}${blind && mine ? (count > 1 ? ", once by you" : ", by you") : ""}`;
}

/**
 * Return the CSS gradient that draws a recording's label strip.
 * @param {string} cells A letter for each slice: "A" for the first value, a space for none.
 */
function gradient(cells) {
  const stops = [...cells.matchAll(/(.)\1*/g)].map(({ 0: run, index }) => {
    const colour = run[0] === " " ? "transparent" : colourOf(run.charCodeAt(0) - 65);
    return `${colour} ${(100 * index) / cells.length}% ${(100 * (index + run.length)) / cells.length}%`;
  });
  return stops.length ? `linear-gradient(90deg, ${stops.join(", ")})` : "none";
}

/**
 * Scroll the list until a row is visible. `scrollIntoView` would scroll the notebook as well.
 * @param {HTMLElement} list
 * @param {HTMLElement} row
 */
function reveal(list, row) {
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), row.offsetTop);
}

/**
 * Create a button for a list of moments, in the style of the list of recordings.
 * @param {string[]} texts The name, a short text beside it, and a line beneath them.
 * @param {string} title
 * @param {() => unknown} chosen
 * @param {string} [lineClasses] Further classes for the line beneath.
 */
export function momentButton([name, aside, line], title, chosen, lineClasses = "") {
  const content = [
    wrappingName("span", "", name),
    make("small", "", aside),
    make("small", `wb-whole-row ${lineClasses}`, line),
  ];
  return button(content, title, chosen, "wb-recording");
}
