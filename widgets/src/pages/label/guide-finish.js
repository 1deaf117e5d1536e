// The "Finish this recording" tool: the model proposes labels, and the user accepts, changes or
// rejects them.

import { button, fill, make } from "../../controls/dom.js";
import { rebuild } from "../../controls/fields.js";
import { percent, rangeText } from "../../controls/formatting.js";
import { spanAt } from "../../timeline/spans.js";
import { momentButton } from "../../views/recording-list.js";

/** @import { Tool } from "./guide-tool.js" */
/** @typedef {{start: number, end: number, value: number, confidence: number, doubtful: boolean}} Proposal */

const HINT =
  "The model proposes these labels. To give one a different value, press that value's key. Accepted proposals are used for training, but never for scoring.";
const NOTHING_LEFT =
  "The model has nothing more to propose here. The rest of this recording is labelled, or you rejected the proposals. Press ↓ for the next recording.";

/**
 * Open the tool, and take over the value keys, A and S until it closes.
 * @param {Tool} tool
 */
export function finishTool({ body, frame, session, signal, ask, run }) {
  const { labelling, playback } = session;
  /** @type {Proposal[]} */
  let open = [];
  /** @type {{start: number, end: number}[]} */
  let rejected = [];
  let subject = { recording: "", actor: "" };
  let asked = "";

  const chosen = () => open.find(({ start }) => start === labelling.selection?.start);

  /**
   * Select a proposal and move the playhead to it.
   * @param {Proposal | undefined} proposal
   */
  function visit(proposal) {
    session.playback.select(proposal ?? null);
    if (proposal) playback.clock.seek(proposal.start);
    draw();
  }

  /**
   * Remove proposals that have been dealt with, and go to the next one.
   * @param {(Proposal | undefined)[]} settled
   */
  function drop(settled) {
    const after = Math.max(...settled.map((proposal) => proposal?.start ?? -1));
    open = open.filter((proposal) => !settled.includes(proposal));
    visit(open.find(({ start }) => start > after) ?? open[0]);
  }

  /** @param {(Proposal | undefined)[]} some */
  function accept(some) {
    /** @type {import("../../kernel/contract.js").Details<"GuideState", "accept">["proposed"]} */
    const proposed = some.flatMap((p) => (p ? [[p.start, p.end, session.values[p.value]]] : []));
    const { attitude } = session.labels;
    const saved = proposed.length > 0 && ask("accept", { ...subject, attitude, proposed });
    drop(some);
    // If they were not saved, they are proposed again.
    return Promise.resolve(saved).then((done) => done === undefined && ((asked = ""), refresh()));
  }

  /** @param {(Proposal | undefined)[]} some */
  function reject(some) {
    rejected.push(...some.flatMap((proposal) => proposal ?? []));
    drop(some);
  }

  /** @param {Proposal[]} proposals */
  function showOnTimeline(proposals) {
    session.proposals = proposals;
    session.emit("proposals");
  }

  function draw() {
    showOnTimeline(open);
    const sure = open.filter(({ doubtful }) => !doubtful);
    const rows = open.map((proposal) => {
      const { value, confidence, doubtful } = proposal;
      const sureness = `${percent(confidence)} sure${doubtful ? ": doubtful" : ""}`;
      const range = rangeText(proposal);
      const texts = [range, session.values[value], sureness];
      const row = momentButton(texts, range, () => visit(proposal), doubtful ? "wb-problem" : "");
      row.setAttribute("aria-current", String(proposal === chosen()));
      return row;
    });
    const sureHint = "Accept every proposal that is not marked as doubtful";
    const together = [
      button("Accept if confident", sureHint, () => accept(sure), "wb-small"),
      button("Accept all", "", () => accept(open), "wb-small"),
      button("Reject all", "", () => reject(open), "wb-small"),
    ];
    /** @type {(key: string, name: string, act: typeof reject) => HTMLElement} */
    const forChosen = (key, name, act) =>
      button(
        [make("kbd", "", key), name],
        `${name} the selected proposal`,
        () => act([chosen()]),
        "wb-grow",
      );
    const single = [forChosen("A", "Accept", accept), forChosen("S", "Reject", reject)];
    const content = open.length
      ? [
          make("div", "wb-row", ...single),
          make("div", "wb-row wb-wrap wb-tight", ...together),
          make("small", "", HINT),
          ...rows,
        ]
      : [make("p", "", NOTHING_LEFT)];
    rebuild(body, () => fill(body, ...content));
  }

  /** Ask the kernel for new proposals if the recording, the labels or the model have changed. */
  function refresh() {
    const { recording, actor, spans } = session.labels;
    const state = JSON.stringify([recording, actor, spans, session.model?.title]);
    if (state === asked) return;
    asked = state;
    if (recording !== subject.recording || actor !== subject.actor) {
      [open, rejected, subject] = [[], [], { recording, actor }];
      showOnTimeline(open);
      fill(body);
    }
    run({}, ({ proposals = [] }) => {
      const first = !open.length;
      open = proposals
        .map(([start, end, name, confidence, doubtful]) => ({
          start,
          end,
          value: session.values.indexOf(name),
          confidence,
          doubtful,
        }))
        .filter(({ start, end }) => !spanAt(rejected, (start + end) / 2));
      if (first && !labelling.selection) visit(open[0]);
      else draw();
    });
  }

  labelling.interceptValue = (value) => {
    const proposal = chosen();
    if (!proposal || labelling.selection?.end !== proposal.end) return false;
    if (value === null) return (reject([proposal]), true);
    labelling.edit([{ start: proposal.start, end: proposal.end, value }]);
    drop([proposal]);
    return true;
  };
  Object.assign(frame.commands, {
    accept: () => accept([chosen()]),
    skip: () => reject([chosen()]),
    reject: () => reject([chosen()]),
  });
  session.watch("labels model", refresh, signal);
  signal.addEventListener("abort", () => {
    labelling.interceptValue = null;
    for (const name of ["accept", "skip", "reject"]) delete frame.commands[name];
    showOnTimeline([]);
  });
}
