// The replay that opens over the Compare page, with a list of moments and a lane for each
// contender.

import { button, fill, icon, make, setText } from "../../controls/dom.js";
import { arrowKeysForRows } from "../../controls/focus.js";
import { clockText, lengthText } from "../../controls/formatting.js";
import { Emitter } from "../../kernel/emitter.js";
import { bufferOf } from "../../playback/motion.js";
import { isMoment, marksAndWatched } from "../../timeline/events.js";
import { runsOf, spanAt } from "../../timeline/spans.js";
import { makeFrame } from "../../views/frame.js";
import { momentButton } from "../../views/recording-list.js";
import { replay } from "../../views/replay.js";
import { timeline } from "../../views/timeline.js";

/** @import { WidgetModel } from "../../kernel/contract.js" */
/** @import { MomentRow } from "../../kernel/messages.js" */
/** @import { LanePainter } from "../../timeline/lane-painter.js" */
/** @import { Lane } from "../../timeline/lanes.js" */
/** @import { Page } from "./page.js" */
/** @typedef {MomentRow & {about?: string}} Moment */
/**
 * @typedef {object} ViewerContent What the viewer is opened with.
 * @property {string} title
 * @property {Moment[]} moments
 * @property {number} count The number of moments in all. `moments` has only the longest.
 * @property {string} [recording] The recording to open if there are no moments.
 * @property {string} [compared] The contender that the moments are about.
 */

/**
 * A timeline lane for each contender, with its held-out answers for the selected person. It emits
 * "lanes" when they change.
 */
class ComparedLanes extends Emitter {
  /** @type {Lane[] | undefined} */
  lanes = undefined;
  #shown = "";

  /**
   * Load the lanes for the selected person, and highlight the contender called `compared`.
   * @param {Page} page
   * @param {string | undefined} compared
   */
  async follow({ session, compareState, ask }, compared) {
    const [{ recording, actor, attitude }, results] = [session.labels, compareState.results];
    const wanted = JSON.stringify([recording, actor, attitude, compared]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    if (!compared || results?.attitude !== attitude) return this.#show(undefined);
    this.#show(results.rows.map(({ name }) => contenderLane(name, [], name === compared, [])));
    const bytes = await ask("answers", { recording, actor });
    if (!bytes || wanted !== this.#shown) return;
    const answers = new Int8Array(bufferOf(bytes));
    const frames = answers.length / results.rows.length;
    const lanes = results.rows.map(({ name }, i) => {
      const runs = runsOf(answers.subarray(i * frames, (i + 1) * frames), results.rate);
      const lane = contenderLane(name, runs, name === compared, results.values);
      if (results.kind !== "event") return lane;
      const { marks } = marksAndWatched(runs);
      return { ...lane, paint: (/** @type {LanePainter} */ p) => p.moments(marks, results.values) };
    });
    this.#show(lanes);
  }

  /** Make the next `follow` load the lanes again. */
  invalidate() {
    this.#shown = "";
  }

  /** @param {Lane[] | undefined} lanes */
  #show(lanes) {
    this.lanes = lanes;
    this.emit("lanes");
  }
}

/**
 * Return the lane that shows one contender's answers.
 * @param {string} name
 * @param {import("../../timeline/spans.js").Span[]} runs
 * @param {boolean} chosen
 * @param {string[]} values
 * @returns {Lane}
 */
function contenderLane(name, runs, chosen, values) {
  return {
    kind: chosen ? "model" : "compared",
    name,
    height: 16,
    paint: (painter) => painter.spans(runs),
    describe(time) {
      const run = spanAt(runs, time);
      return run ? `${name} says ${values[run.value]}` : "";
    },
  };
}

/**
 * Build the viewer, and return the function that opens it.
 * @param {Page} page
 * @param {HTMLElement} el
 * @param {WidgetModel<"Compare">} model
 */
export function momentViewer(page, el, model) {
  const { session, compareState, signal } = page;
  const classes = "wb-moments wb-column wb-fill";
  const frame = makeFrame({ el, signal }, session.playback, session, classes);
  const [compared, { clock }] = [new ComparedLanes(), session.playback];
  /** @type {ViewerContent} */
  let viewerContent = { title: "", moments: [], count: 0 };
  let [index, attitude] = [0, ""];

  const [title, count] = [make("h2", "wb-grow"), make("h3")];
  const [list, middle] = [make("div", "wb-recordings"), make("div", "wb-middle")];

  arrowKeysForRows(list);
  /** @type {Element | null} The control that had the focus when the viewer was opened. */
  let opener = null;

  /** @param {number} next */
  async function goToMoment(next) {
    const moment = viewerContent.moments[next];
    if (!moment) return;
    index = next;
    [...list.children].forEach((row, i) => row.setAttribute("aria-current", String(i === index)));
    list.children[index].scrollIntoView({ block: "nearest" });
    await session.select({ attitude, recording: moment.recording, actor: moment.actor });
    if (viewerContent.moments[index] !== moment || session.labels.recording !== moment.recording)
      return;
    session.playback.select(isMoment(moment) ? null : moment);
    clock.seek(moment.start);
  }

  // In the dashboard, the browser's Back button closes the viewer too.
  const inHistory = !!el.closest(".wb-pages");
  const onBack = () => history.state?.moments || frame.root.hidden || hide();
  addEventListener("popstate", onBack, { signal });

  function close() {
    hide();
    if (history.state?.moments) history.back();
  }

  function hide() {
    session.labelling.stop();
    clock.pause();
    [frame.root.hidden, page.root.hidden] = [true, false];
    const isThere = opener?.isConnected && page.root.contains(opener);
    /** @type {HTMLElement} */ (isThere ? opener : page.root).focus({ preventScroll: true });
  }

  frame.commands.disagreement = frame.commands.recording = (way) => goToMoment(index + way);
  delete frame.commands.train;
  const follow = () => frame.root.hidden || compared.follow(page, viewerContent.compared);
  let lastAttitude = session.labels.attitude;
  function onLabels() {
    const leftAttitude = lastAttitude === attitude && session.labels.attitude !== attitude;
    lastAttitude = session.labels.attitude;
    if (leftAttitude && !frame.root.hidden) close();
    follow();
  }
  session.on("labels", onLabels, signal);
  compareState.on("results", () => (compared.invalidate(), follow()), signal);
  session.on("erasure", () => (fill(list), frame.root.hidden || close()), signal);

  const back = button([icon("left"), "Back"], "Back to the comparison", close);
  const hint = make("small", "", "Press N for the next moment. You can edit labels here too.");
  const side = make("nav", "wb-list", { "aria-label": "Moments" }, count, list);
  frame.root.append(
    make("div", "wb-row wb-page-bar", back, title, hint),
    make("div", "wb-studio", side, middle, timeline(frame, session, compared)),
  );
  replay(frame, model, session).then((element) => middle.append(element));

  return (/** @type {ViewerContent} */ next) => {
    viewerContent = next;
    opener = document.activeElement;
    attitude =
      (viewerContent.compared && compareState.results?.attitude) || session.labels.attitude;
    setText(title, viewerContent.title);
    const [all, listed] = [viewerContent.count, viewerContent.moments.length];
    const total = `${all || "No"} moment${all === 1 ? "" : "s"}`;
    setText(count, all > listed ? `The longest ${listed} of ${all}` : total);
    fill(list, ...viewerContent.moments.map((moment, i) => momentRow(moment, () => goToMoment(i))));
    [frame.root.hidden, page.root.hidden] = [false, true];
    if (inHistory && !history.state?.moments) history.pushState({ moments: true }, "");
    frame.root.focus({ preventScroll: true });
    follow();
    if (listed) goToMoment(0);
    else session.select({ attitude, recording: viewerContent.recording });
  };
}

/**
 * Build the button for one moment in the list.
 * @param {Moment} moment
 * @param {() => void} chosen
 */
function momentRow({ recording, actor, start, end, about }, chosen) {
  const when = `${actor === "user" ? "" : `${actor}, `}from ${clockText(start, 0)}`;
  const texts = [recording, lengthText(end - start), about ? `${when}: ${about}` : when];
  return momentButton(texts, `${recording}, ${when}`, chosen);
}
