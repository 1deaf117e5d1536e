// The replay that opens over the Compare page, with a list of moments and a lane for each model.

import { button, fill, icon, make, say } from "../../controls/dom.js";
import { clockText, lengthText } from "../../controls/formatting.js";
import { Emitter } from "../../kernel/emitter.js";
import { bufferOf } from "../../playback/motion.js";
import { runsOf, spanAt } from "../../timeline/spans.js";
import { makeFrame } from "../../views/frame.js";
import { replay } from "../../views/replay.js";
import { timeline } from "../../views/timeline.js";

/** @import { Page } from "./page.js" */
/** @import { Lane } from "../../timeline/lanes.js" */
/** @typedef {{recording: string, actor: string, start: number, end: number, about?: string}} Moment */
/**
 * @typedef {object} Showing
 * @property {string} title
 * @property {Moment[]} moments
 * @property {number} count How many there are, of which `moments` are the longest.
 * @property {string} [recording] Where to go if there are none.
 * @property {string} [compared] The contender that they are about.
 */

/** What each contender said of the person on show, when it had not seen them. Event: "lanes". */
class ComparedLanes extends Emitter {
  /** @type {Lane[] | undefined} */
  lanes = undefined;
  #page;
  #shown = "";

  /** @param {Page} page */
  constructor(page) {
    super();
    this.#page = page;
  }

  /** @param {string | undefined} compared */
  async follow(compared) {
    const { session, comparer, ask } = this.#page;
    const [{ recording, actor, attitude }, results] = [session.labels, comparer.results];
    const wanted = JSON.stringify([recording, actor, attitude, compared]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    if (!compared || results?.attitude !== attitude) return this.#show(undefined);
    this.#show(results.rows.map(({ name }) => lane(name, [], name === compared, [])));
    const bytes = await ask("answers", { recording, actor });
    if (!bytes || wanted !== this.#shown) return;
    const said = new Int8Array(bufferOf(bytes));
    const frames = said.length / results.rows.length;
    const lanes = results.rows.map(({ name }, i) => {
      const runs = runsOf(said.subarray(i * frames, (i + 1) * frames), results.rate);
      return lane(name, runs, name === compared, results.values);
    });
    this.#show(lanes);
  }

  forget() {
    this.#shown = "";
  }

  /** @param {Lane[] | undefined} lanes */
  #show(lanes) {
    this.lanes = lanes;
    this.emit("lanes");
  }
}

/**
 * @param {string} name
 * @param {import("../../timeline/spans.js").Span[]} runs
 * @param {boolean} chosen
 * @param {string[]} values
 * @returns {Lane}
 */
function lane(name, runs, chosen, values) {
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
 * @param {Page} page
 * @param {HTMLElement} el
 * @param {any} model The page's model, which has a `_viewport`.
 * @returns {(showing: Showing) => void} Builds it on first use, and opens it.
 */
export function momentViewer(page, el, model) {
  /** @type {((showing: Showing) => void) | undefined} */
  let open;
  return (showing) => (open ??= build(page, el, model))(showing);
}

/**
 * @param {Page} page
 * @param {HTMLElement} el
 * @param {any} model
 */
function build(page, el, model) {
  const { session, comparer, signal } = page;
  const frame = makeFrame(
    { el, signal },
    session.playback,
    session,
    "wb-moments wb-column wb-fill",
  );
  const [compared, { clock }] = [new ComparedLanes(page), session.playback];
  /** @type {Showing} */
  let showing = { title: "", moments: [], count: 0 };
  let [place, attitude] = [0, ""];

  const [title, count] = [make("h2", "wb-grow"), make("h3", "")];
  const [list, middle] = [make("div", "wb-recordings"), make("div", "wb-middle")];

  /** @param {number} next */
  async function go(next) {
    const moment = showing.moments[next];
    if (!moment) return;
    place = next;
    [...list.children].forEach((item, i) => item.setAttribute("aria-current", String(i === place)));
    list.children[place].scrollIntoView({ block: "nearest" });
    await session.select({ attitude, recording: moment.recording, actor: moment.actor });
    if (showing.moments[place] !== moment || session.labels.recording !== moment.recording) return;
    session.labelling.select(moment);
    clock.seek(moment.start);
  }

  // In the dashboard, the browser's Back closes this, like the button.
  const inHistory = !!el.closest(".wb-pages");
  addEventListener("popstate", () => history.state?.moments || frame.root.hidden || hide(), {
    signal,
  });

  function close() {
    hide();
    if (history.state?.moments) history.back();
  }

  function hide() {
    session.labelling.stop();
    clock.pause();
    [frame.root.hidden, page.root.hidden] = [true, false];
    page.root.focus({ preventScroll: true });
  }

  frame.commands.disagreement = frame.commands.recording = (way) => go(place + way);
  delete frame.commands.train;
  const follow = () => frame.root.hidden || compared.follow(showing.compared);
  let onShow = session.labels.attitude;
  session.on(
    "labels",
    () => {
      const left = onShow === attitude && session.labels.attitude !== attitude;
      onShow = session.labels.attitude;
      if (left && !frame.root.hidden) close();
      follow();
    },
    signal,
  );
  comparer.on("results", () => (compared.forget(), follow()), signal);
  session.on(
    "erasure",
    () => {
      fill(list);
      if (!frame.root.hidden) close();
    },
    signal,
  );

  const back = button([icon("left"), "Back"], "Back to the comparison", close);
  const hint = make("small", "", {}, "N goes to the next. Labels can be changed here too.");
  const side = make("nav", "wb-list", { "aria-label": "Moments" }, count, list);
  frame.root.append(
    make("div", "wb-row wb-compare-bar", {}, back, title, hint),
    make("div", "wb-studio", {}, side, middle, timeline(frame, session, compared)),
  );
  replay(frame, model, session).then((element) => middle.append(element));

  return (/** @type {Showing} */ next) => {
    showing = next;
    attitude = (showing.compared && comparer.results?.attitude) || session.labels.attitude;
    say(title, showing.title);
    const [all, listed] = [showing.count, showing.moments.length];
    say(
      count,
      all > listed
        ? `The longest ${listed} of ${all}`
        : `${all || "No"} moment${all === 1 ? "" : "s"}`,
    );
    fill(list, ...showing.moments.map((moment, i) => item(moment, () => go(i))));
    [frame.root.hidden, page.root.hidden] = [false, true];
    if (inHistory && !history.state?.moments) history.pushState({ moments: true }, "");
    frame.root.focus({ preventScroll: true });
    follow();
    if (listed) go(0);
    else session.select({ attitude, recording: showing.recording });
  };
}

/**
 * @param {Moment} moment
 * @param {() => void} chosen
 */
function item({ recording, actor, start, end, about }, chosen) {
  const when = `${actor === "user" ? "" : `${actor}, `}from ${clockText(start, 0)}`;
  const face = [
    make("span", "", {}, recording),
    make("small", "", {}, lengthText(end - start)),
    make("small", "wb-whole-row", {}, about ? `${when}: ${about}` : when),
  ];
  return button(face, `${recording}, ${when}`, chosen, "wb-recording");
}
