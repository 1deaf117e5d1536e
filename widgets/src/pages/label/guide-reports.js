// The guide's tools that show a report, made of text, moments, bars, a curve or the label history.

import { keepDrawn } from "../../controls/canvas.js";
import { button, fill, make } from "../../controls/dom.js";
import { choice, field, rebuild, tickBox } from "../../controls/fields.js";
import { rangeText } from "../../controls/formatting.js";
import { WATCHED, WATCHED_NAME } from "../../timeline/events.js";
import { momentButton } from "../../views/recording-list.js";

/** @import { CueSwitches, ReportSection, ToolResult } from "../../kernel/messages.js" */
/** @import { Tool, ToolDetails } from "./guide-tool.js" */

const WHY_EVERY_MS = 400;
const SELECTION_HINT =
  "Select part of the recording: drag on the timeline, click a label, or press I at the start and O at the end. Then press “Use the selection”.";
/** @type {Record<string, string>} */
const ACTIONS = {
  edit: "labelled",
  import: "imported",
  accepted: "accepted",
  blind: "labelled blind",
  test: "set aside",
  merge: "merged",
  restore: "went back to an earlier step, which changed",
  undo: "undid the step that changed",
  redo: "redid the step that changed",
};

/**
 * The reports that update after every edit, and those that update after every training. The others
 * say that they are out of date.
 */
const FOLLOW_LABELS = ["history", "annotators"];
const FOLLOW_MODEL = ["matters", "done"];

/**
 * Open a tool that shows a report, and keep the report current or marked as out of date.
 * @param {Tool} tool
 */
export function reportTool(tool) {
  const { name, body, session, remote, signal, run } = tool;
  const { labelling, playback } = session;
  /** @type {ToolDetails | null} */
  let details = null;
  let [askedOn, shownOn, model] = ["", "", session.model?.title];

  /**
   * Ask the kernel for the report, and show it when it arrives.
   * @param {ToolDetails} wanted
   */
  function request(wanted) {
    const now = session.dataVersion;
    [details, askedOn, model] = [wanted, now, session.model?.title];
    run(wanted, (result) => ((shownOn = now), show(result), showAge()));
  }

  /** @param {ToolResult} result */
  const show = (result) =>
    rebuild(body, () =>
      fill(
        body,
        result.annotators && learnFrom(tool, result.annotators),
        ...(result.sections ?? []).flatMap((part) => section(tool, part)),
        ...(result.steps ? steps(tool, result.steps) : []),
      ),
    );

  const update = button(
    "Update",
    "Calculate this again",
    () => details && request(details),
    "wb-small",
  );
  const text = make(
    "span",
    "wb-grow",
    "This result is out of date, because the project has changed.",
  );
  const stale = make("div", "wb-remark wb-row", { "data-kind": "warning", role: "status" });
  stale.append(text, update);
  function showAge() {
    const outdated = !!details && (shownOn || askedOn) !== session.dataVersion;
    // These two reports update in a moment, and showing the note would make the layout jump.
    stale.hidden =
      !outdated || (["why", "history"].includes(name) && !remote.get("working").problem);
    update.hidden = remote.get("working").busy;
    body.setAttribute("aria-busy", String(!stale.hidden));
  }
  body.before(stale);
  // These two reports have no controls, so the keyboard could not otherwise scroll them.
  if (["why", "done"].includes(name)) body.tabIndex = 0;
  remote.watch("working", showAge, signal);
  session.on("changes", showAge, signal);

  if (name === "similar" || name === "rivals") {
    const look = () => {
      const range = labelling.selection ?? labelling.moment;
      if (range) request({ start: range.start, end: range.end });
    };

    const again = button(
      "Use the selection",
      "Search again, using the part of the timeline that is selected now",
      look,
      "wb-small",
    );
    body.before(again);
    fill(body, make("p", "wb-soft", SELECTION_HINT));
    // There is no Update: the user may have left the recording that the search started from.
    update.remove();
    look();
  } else if (name === "why") {
    let asked = "";
    const follow = () => {
      const { time } = playback.clock;
      const { recording, actor } = session.labels;
      const { model, dataVersion } = session;
      const state = JSON.stringify([time, recording, actor, model?.title, dataVersion]);
      if (state === asked || remote.get("working").busy) return;
      asked = state;
      request({ time });
    };
    const timer = setInterval(follow, WHY_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    follow();
  } else {
    const follow = () => {
      const edited = FOLLOW_LABELS.includes(name) && askedOn !== session.dataVersion;
      if (edited || (FOLLOW_MODEL.includes(name) && model !== session.model?.title)) request({});
    };
    session.on("changes model", follow, signal);
    request({});
  }
}

/**
 * Create the elements of one section of a report.
 * @param {Tool} tool
 * @param {ReportSection} part
 */
function section(tool, { title, text, warning, moments = [], bars, switches, curve }) {
  const classes = warning ? "wb-remark" : bars ? "wb-soft" : "";
  return [
    title && make("h3", "", title),
    curve && curveOf(curve, tool.signal),
    ...(bars ? barsOf(tool, bars, switches) : []),
    text && make("p", classes, warning ? { "data-kind": "warning" } : {}, text),
    ...moments.map((moment) => momentRow(tool, moment)),
  ];
}

/**
 * Create a button that describes a stretch of a recording, and goes to it when clicked.
 * @param {Tool} tool
 * @param {Required<ReportSection>["moments"][number]} moment
 */
function momentRow({ body, session }, [recording, actor, start, end, reason]) {
  async function go() {
    for (const other of body.querySelectorAll("[aria-current]"))
      other.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    await session.goToMoment(recording, actor, { start, end });
  }
  const name = actor === "user" ? recording : `${recording}, ${actor}`;
  const row = momentButton([name, rangeText({ start, end }), reason], `Go to ${recording}`, go);
  return row;
}

/**
 * Create a bar for each cue. With `switches`, each has a tick box that trains again with or without
 * that cue. Otherwise the bars run left or right of the middle, by their sign.
 * @param {Tool} tool
 * @param {Required<ReportSection>["bars"]} bars Each has a cue's name, its size and that size as text.
 * @param {CueSwitches | undefined} switches
 */
function barsOf({ session, signal }, bars, switches) {
  const most = Math.max(...bars.map(([, size]) => Math.abs(size)), switches ? 0.05 : 1);
  /** The cues that Train leaves out, which may have changed since the model was trained. */
  const off = () => {
    const [base, cues] = session.choice.features.split(" without ");
    return base === switches?.features ? (cues?.split(", ") ?? []) : (switches?.off ?? []);
  };
  /** @type {(cue: string, on: boolean) => Promise<void>} */
  async function train(cue, on) {
    const cues = on ? off().filter((other) => other !== cue) : [...off(), cue].sort();
    const features = [switches?.features, cues.join(", ")].filter(Boolean).join(" without ");
    if ((await session.adjustTraining({ features }).catch(failed)) !== undefined) session.train();
  }
  /** @param {Error} error */
  const failed = ({ message }) => (session.showError(message, "train"), session.emit("choice"));
  /** @param {string} cue */
  function tick(cue) {
    const box = tickBox(session.displayName(cue), true, (on) => train(cue, on));
    box.input.disabled = session.overview.readOnly;
    session.watch("choice", () => (box.input.checked = !off().includes(cue)), signal);
    return box;
  }
  return bars.map(([name, size, amountText]) => {
    const bar = make("span", size < 0 ? "wb-against" : "");
    const width = ((switches ? 100 : 50) * Math.abs(switches ? Math.max(size, 0) : size)) / most;
    bar.style.width = `${width}%`;
    bar.style.left = `${switches ? 0 : 50 - (size < 0 ? width : 0)}%`;
    const label = make("span", "wb-grow", switches ? tick(name) : name);
    const amount = make("small", "", amountText.replace("-0.00", "0.00"));
    const top = make("div", "wb-row", label, amount);
    return make("div", "wb-cue", top, make("div", "wb-push", bar));
  });
}

/**
 * Create a chart of the score against the minutes of labels that were trained on.
 * @param {number[][]} points Pairs of minutes and score. They are evenly spaced, since the
 *   minutes double.
 * @param {AbortSignal} signal
 */
function curveOf(points, signal) {
  const described = points.map(
    ([minutes, score]) => `${score.toFixed(2)} at ${minutes.toFixed(1)} min`,
  );
  const properties = { role: "img", "aria-label": described.join(", ") };
  const canvas = make("canvas", "wb-plan wb-minutes", properties);
  const scores = points.map(([, score]) => score);
  const [low, high] = [Math.min(...scores) - 0.05, Math.max(...scores) + 0.05];
  /** @type {import("../../controls/canvas.js").Draw} */
  const draw = (ctx, width, height, theme) => {
    const line = new Path2D();
    Object.assign(ctx, { font: theme.font, textAlign: "center" });
    Object.assign(ctx, { strokeStyle: theme.accent, lineWidth: 2 });
    points.forEach(([minutes, score], i) => {
      const x = 20 + ((width - 40) * i) / Math.max(points.length - 1, 1);
      const y = 14 + ((height - 50) * (high - score)) / (high - low);
      line.lineTo(x, y);
      ctx.fillStyle = theme.ink;
      ctx.fillText(score.toFixed(2), x, y - 8);
      ctx.fillStyle = theme.soft;
      ctx.fillText(minutes.toFixed(minutes < 10 ? 1 : 0), x, height - 20);
    });
    ctx.stroke(line);
    ctx.fillText("minutes labelled", width / 2, height - 6);
  };
  keepDrawn(canvas, draw, signal);
  return canvas;
}

/**
 * Create the drop-down list that chooses whose labels the model trains on.
 * @param {Tool} tool
 * @param {string[]} annotators
 */
function learnFrom({ session, signal }, annotators) {
  const options = [
    ["", "the latest edit"],
    ["majority", "the majority"],
    ...annotators.map((a) => [a]),
  ];
  /** @param {string} name */
  const chosen = (name) =>
    session.attempt(session.trainLink, "learn from", { annotator: name || null });
  const list = choice("Train on", options, "", chosen);
  list.disabled = session.overview.readOnly;
  session.watch("choice", () => (list.value = session.choice.annotator ?? ""), signal);
  return field("Train on", list);
}

/**
 * Create a row for each step of the label history, with a button that goes back to it.
 * @param {Tool} tool
 * @param {Required<ToolResult>["steps"]} table Python's `label_history`.
 */
function steps({ session, ask }, { rows }) {
  /** @param {number} revision */
  const goBack = (revision) => async () => {
    const { attitude } = session.labels;
    if ((await ask("restore labels", { attitude, revision })) === undefined) return;
    session.notify("The labels are back as they were at that time. Ctrl+Z undoes this.");
  };
  const listed = rows.map(
    ([revision, at, author, action, recording, , start, end, value, spans], i) => {
      const isWatched = session.kind === "event" && value === session.values[WATCHED];
      const name = isWatched ? WATCHED_NAME : (value ?? "cleared");
      const what = spans > 1 ? `${spans} spans` : `${rangeText({ start, end })} ${name}`;
      const cleared = spans === 1 && value === null && ["edit", "blind", "test"].includes(action);
      const description = cleared
        ? `cleared ${action === "edit" ? "" : "their own labels from "}${rangeText({ start, end })}`
        : `${ACTIONS[action] ?? action} ${what}`;
      const text = `${author} ${description}${recording ? ` in ${recording}` : ""}`;
      const date = new Date(at).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
      const hint = "Put the labels back as they were after this step";
      const canGoBack = i > 0 && !session.overview.readOnly;
      const back = canGoBack && button("Go back to here", hint, goBack(revision), "wb-small");
      const footer = make("div", "wb-row", make("small", "wb-grow", date), back);
      return make("div", "wb-step", make("p", "", text), footer);
    },
  );
  return listed.length ? listed : [make("p", "", "Nothing has been labelled yet.")];
}
