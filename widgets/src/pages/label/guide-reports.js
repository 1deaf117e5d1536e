// The guide's tools that only show something: text, moments, bars, a curve or the history.

import { keepDrawn } from "../../controls/canvas.js";
import { button, fill, make } from "../../controls/dom.js";
import { choice, field, rebuild, tickBox } from "../../controls/fields.js";
import { rangeText } from "../../controls/formatting.js";

/** @import { Tool } from "./guide.js" */

const WHY_EVERY_MS = 400;
/** @type {Record<string, string>} */
const ACTIONS = {
  edit: "labelled",
  import: "imported",
  accepted: "accepted",
  blind: "labelled blind",
  test: "set aside",
  merge: "merged",
  restore: "went back, which remade",
  undo: "undid the step of",
  redo: "redid the step of",
};

/** These are worked out again after every change. The others say that they are out of date. */
const FOLLOW_LABELS = ["history", "annotators"];
const FOLLOW_MODEL = ["matters", "done"];

/** @param {Tool} tool */
export function reportTool(tool) {
  const { name, body, session, remote, signal, run } = tool;
  const { labelling, playback } = session;
  /** @type {object | null} */
  let details = null;
  let [askedOn, shownOn, model] = ["", "", session.model?.title];

  /** @param {object} wanted */
  function work(wanted) {
    const now = session.dataVersion;
    [details, askedOn, model] = [wanted, now, session.model?.title];
    run(wanted, (result) => ((shownOn = now), show(result), showAge()));
  }

  /** @param {any} result */
  const show = (result) =>
    rebuild(body, () =>
      fill(
        body,
        result.annotators && learnFrom(tool, result.annotators),
        ...(result.sections ?? []).flatMap((/** @type {any} */ part) => section(tool, part)),
        ...(result.steps ? steps(tool, result.steps) : []),
      ),
    );

  const update = button("Update", "Work it out again", () => details && work(details), "wb-small");
  const text = make("span", "wb-grow", {}, "This is out of date, as the project has changed.");
  const stale = make(
    "div",
    "wb-remark wb-row",
    { "data-kind": "warning", role: "status" },
    text,
    update,
  );
  function showAge() {
    const outdated = !!details && (shownOn || askedOn) !== session.dataVersion;
    // These two take only a moment, and the note would make them jump.
    stale.hidden =
      !outdated || (["why", "history"].includes(name) && !remote.get("working").problem);
    update.hidden = remote.get("working").busy;
    body.setAttribute("aria-busy", String(!stale.hidden));
  }
  body.before(stale);
  remote.watch("working", showAge, signal);
  session.on("changes", showAge, signal);

  if (name === "similar" || name === "rivals") {
    const look = () => labelling.selection && work(labelling.selection);
    const hint = make(
      "p",
      "wb-soft",
      {},
      "Drag out a stretch on the timeline, or click a span. Then press “Use the selection”.",
    );
    const again = button("Use the selection", "Search from what is selected now", look, "wb-small");
    body.before(again);
    fill(body, hint);
    // The stretch that was searched from belongs to the recording that was on show.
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
      work({ time });
    };
    const timer = setInterval(follow, WHY_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    follow();
  } else {
    const follow = () => {
      const edited = FOLLOW_LABELS.includes(name) && askedOn !== session.dataVersion;
      if (edited || (FOLLOW_MODEL.includes(name) && model !== session.model?.title)) work({});
    };
    session.on("changes model", follow, signal);
    work({});
  }
}

/**
 * @param {Tool} tool
 * @param {any} part
 */
function section(tool, { title, text, warning, moments = [], bars, switches, curve }) {
  return [
    title && make("h3", "", {}, title),
    curve && curveOf(curve, tool.signal),
    ...(bars ? barsOf(tool, bars, switches) : []),
    text &&
      make(
        "p",
        warning ? "wb-remark" : bars ? "wb-soft" : "",
        warning ? { "data-kind": "warning" } : {},
        text,
      ),
    ...moments.map((/** @type {any[]} */ moment) => momentRow(tool, moment)),
  ];
}

/**
 * @param {Tool} tool
 * @param {any[]} moment
 */
function momentRow({ body, session }, [recording, actor, start, end, reason]) {
  async function go() {
    for (const other of body.querySelectorAll("[aria-current]"))
      other.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    await session.select({ recording, actor });
    session.labelling.select({ start, end });
    session.playback.clock.seek(start);
  }
  const face = [
    make("span", "", {}, actor === "user" ? recording : `${recording}, ${actor}`),
    make("small", "", {}, rangeText({ start, end })),
    make("small", "wb-whole-row", {}, reason),
  ];
  const row = button(face, `Go to ${recording}`, go, "wb-recording");
  return row;
}

/**
 * @param {Tool} tool
 * @param {[name: string, size: number, figure: string][]} bars
 * @param {{features: string, off: string[]} | undefined} switches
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
    if ((await session.chooseTraining({ features }).catch(failed)) !== undefined) session.train();
  }
  /** @param {Error} error */
  const failed = ({ message }) => (session.showError(message, "train"), session.emit("choice"));
  /** @param {string} cue */
  function tick(cue) {
    const box = tickBox(cue, true, (on) => train(cue, on));
    const state = () => ({ checked: !off().includes(cue), disabled: session.overview.readOnly });
    session.watch("choice", () => Object.assign(box.children[0], state()), signal);
    return box;
  }
  return bars.map(([name, size, figure]) => {
    const bar = make("span", size < 0 ? "wb-against" : "");
    const width = ((switches ? 100 : 50) * Math.abs(switches ? Math.max(size, 0) : size)) / most;
    Object.assign(bar.style, {
      width: `${width}%`,
      left: `${switches ? 0 : 50 - (size < 0 ? width : 0)}%`,
    });
    const label = switches ? tick(name) : name;
    const top = make(
      "div",
      "wb-row",
      {},
      make("span", "wb-grow", {}, label),
      make("small", "", {}, figure.replace("-0.00", "0.00")),
    );
    return make("div", "wb-cue", {}, top, make("div", "wb-push", {}, bar));
  });
}

/**
 * @param {number[][]} points Minutes and score. Minutes are drawn by doublings.
 * @param {AbortSignal} signal
 */
function curveOf(points, signal) {
  const described = points.map(
    ([minutes, score]) => `${score.toFixed(2)} at ${minutes.toFixed(1)} min`,
  );
  const canvas = make("canvas", "wb-plan wb-minutes", {
    role: "img",
    "aria-label": described.join(", "),
  });
  const scores = points.map(([, score]) => score);
  const [low, high] = [Math.min(...scores) - 0.05, Math.max(...scores) + 0.05];
  keepDrawn(
    canvas,
    (pen, width, height, theme) => {
      const line = new Path2D();
      Object.assign(pen, {
        font: theme.font,
        textAlign: "center",
        strokeStyle: theme.accent,
        lineWidth: 2,
      });
      points.forEach(([minutes, score], i) => {
        const x = 20 + ((width - 40) * i) / Math.max(points.length - 1, 1);
        const y = 14 + ((height - 50) * (high - score)) / (high - low);
        line.lineTo(x, y);
        pen.fillStyle = theme.ink;
        pen.fillText(score.toFixed(2), x, y - 8);
        pen.fillStyle = theme.soft;
        pen.fillText(minutes.toFixed(minutes < 10 ? 1 : 0), x, height - 20);
      });
      pen.stroke(line);
      pen.fillText("minutes labelled", width / 2, height - 6);
    },
    signal,
  );
  return canvas;
}

/**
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
  const chosen = (name) => session.request("learn from", { annotator: name || null });
  const list = choice("Train on", options, "", chosen);
  list.disabled = session.overview.readOnly;
  session.watch("choice", () => (list.value = session.choice.annotator ?? ""), signal);
  return field("Train on", list);
}

/**
 * @param {Tool} tool
 * @param {{rows: any[][]}} table Python's `label_history`.
 */
function steps({ session, ask }, { rows }) {
  /** @param {number} revision */
  const goBack = (revision) => async () => {
    const { attitude } = session.labels;
    if ((await ask("go back", { attitude, revision })) === undefined) return;
    session.emit("notice", "The labels are as they were then. Ctrl+Z undoes this.", false);
  };
  const listed = rows.map(
    ([revision, at, author, action, recording, , start, end, value, spans], i) => {
      const what =
        spans > 1 ? `${spans} spans` : `${rangeText({ start, end })} ${value ?? "cleared"}`;
      const cleared = spans === 1 && value === null && ["edit", "blind", "test"].includes(action);
      const deed = cleared
        ? `cleared ${action === "edit" ? "" : "their own labels from "}${rangeText({ start, end })}`
        : `${ACTIONS[action] ?? action} ${what}`;
      const text = `${author} ${deed}${recording ? ` in ${recording}` : ""}`;
      const when = make(
        "small",
        "wb-grow",
        {},
        new Date(at).toLocaleString([], { dateStyle: "short", timeStyle: "short" }),
      );
      const back =
        i > 0 &&
        !session.overview.readOnly &&
        button(
          "Go back to here",
          "Put the labels as they were after this",
          goBack(revision),
          "wb-small",
        );
      return make(
        "div",
        "wb-step",
        {},
        make("p", "", {}, text),
        make("div", "wb-row", {}, when, back),
      );
    },
  );
  return listed.length ? listed : [make("p", "", {}, "Nothing has been labelled yet.")];
}
