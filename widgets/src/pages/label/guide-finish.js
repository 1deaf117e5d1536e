// Finish this recording: the model's proposals, to accept, amend or reject.

import { button, fill, make } from "../../controls/dom.js";
import { rebuild } from "../../controls/fields.js";
import { percent, rangeText } from "../../controls/formatting.js";

/** @import { Tool } from "./guide.js" */
/** @typedef {{start: number, end: number, value: number, confidence: number, doubtful: boolean}} Proposal */

/** @param {Tool} tool */
export function finishTool({ body, frame, session, signal, ask, run }) {
  const { labelling, playback } = session;
  /** @type {Proposal[]} */
  let open = [];
  /** @type {{start: number, end: number}[]} */
  let rejected = [];
  let subject = { recording: "", actor: "" };
  let asked = "";

  const chosen = () => open.find(({ start }) => start === labelling.selection?.start);

  /** @param {Proposal | undefined} proposal */
  function visit(proposal) {
    labelling.select(proposal ?? null);
    if (proposal) playback.clock.seek(proposal.start);
    draw();
  }

  /** @param {(Proposal | undefined)[]} settled */
  function drop(settled) {
    const after = Math.max(...settled.map((proposal) => proposal?.start ?? -1));
    open = open.filter((proposal) => !settled.includes(proposal));
    visit(open.find(({ start }) => start > after) ?? open[0]);
  }

  /** @param {(Proposal | undefined)[]} some */
  function accept(some) {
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

  function draw() {
    session.proposals = open;
    session.emit("proposals");
    const sure = open.filter(({ doubtful }) => !doubtful);
    const rows = open.map((proposal) => {
      const { value, confidence, doubtful } = proposal;
      const face = [
        make("span", "", {}, rangeText(proposal)),
        make("small", "", {}, session.values[value]),
        make(
          "small",
          `wb-whole-row ${doubtful ? "wb-problem" : ""}`,
          {},
          `${percent(confidence)} sure${doubtful ? ": doubtful" : ""}`,
        ),
      ];
      const row = button(face, rangeText(proposal), () => visit(proposal), "wb-recording");
      row.setAttribute("aria-current", String(proposal === chosen()));
      return row;
    });
    const together = [
      button(
        "Accept the sure",
        "Accept those that are not doubtful",
        () => accept(sure),
        "wb-small",
      ),
      button("Accept all", "", () => accept(open), "wb-small"),
      button("Reject all", "", () => reject(open), "wb-small"),
    ];
    const single = [
      button(
        [make("kbd", "", {}, "A"), "Accept"],
        "Accept this one",
        () => accept([chosen()]),
        "wb-grow",
      ),
      button(
        [make("kbd", "", {}, "S"), "Reject"],
        "Reject this one",
        () => reject([chosen()]),
        "wb-grow",
      ),
    ];
    const hint =
      "A value's key amends one. Accepted guesses are trained on, but never count in a score.";
    const content = open.length
      ? [
          make("div", "wb-row", {}, ...single),
          make("div", "wb-row wb-wrap wb-tight", {}, ...together),
          make("small", "", {}, hint),
          ...rows,
        ]
      : [
          make(
            "p",
            "",
            {},
            "Nothing more is proposed here: the rest is labelled, or you rejected it. Press ↓ for the next recording.",
          ),
        ];
    rebuild(body, () => fill(body, ...content));
  }

  function refresh() {
    const { recording, actor, spans } = session.labels;
    const state = JSON.stringify([recording, actor, spans, session.model?.title]);
    if (state === asked) return;
    asked = state;
    if (recording !== subject.recording || actor !== subject.actor) {
      [open, rejected, subject] = [[], [], { recording, actor }];
      session.proposals = open;
      session.emit("proposals");
      fill(body);
    }
    run({}, ({ proposals }) => {
      const first = !open.length;
      open = /** @type {any[][]} */ (proposals)
        .map(([start, end, name, confidence, doubtful]) => ({
          start,
          end,
          value: session.values.indexOf(name),
          confidence,
          doubtful,
        }))
        .filter(
          ({ start, end }) =>
            !rejected.some((r) => r.start <= (start + end) / 2 && (start + end) / 2 < r.end),
        );
      if (first && !labelling.selection) visit(open[0]);
      else draw();
    });
  }

  labelling.takeValue = (value) => {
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
  });
  session.watch("labels model", refresh, signal);
  signal.addEventListener("abort", () => {
    labelling.takeValue = null;
    for (const name of ["accept", "skip"]) delete frame.commands[name];
    session.proposals = [];
    session.emit("proposals");
  });
}
