// The "Label next" tool: one clip loops, and one key labels it. The next clip is loaded in advance,
// so it plays without waiting for the kernel.

import { button, fill, make, wrappingName } from "../../controls/dom.js";
import { choice, rebuild, valueButton } from "../../controls/fields.js";
import { rangeText } from "../../controls/formatting.js";
import { WATCHED } from "../../timeline/events.js";

/** @import { Traits } from "../../kernel/contract.js" */
/** @import { Tool } from "./guide-tool.js" */
/** @typedef {Traits<"GuideState">["clips"][number]} Clip A recording, an actor, a start, an end and the reason for choosing it. For events, the time and the value of the model's guess follow. */

const DOUBLE_TAP_MS = 300;
const SECONDS_IN_VIEW = 40;
const NOTHING_LEFT = "Nothing is left to label for this attitude. Try “Check these labels”.";
const NO_MORE_EVENTS =
  "The model finds no more events in the parts that are not marked as watched.";

/** @param {Clip} clip */
const keyOf = (clip) => JSON.stringify(clip.slice(0, 4));

/**
 * Open the tool, and take over the value keys, S, A, R, undo and redo until it closes.
 * @param {Tool} tool
 */
export function queueTool({ body, frame, session, remote, signal, ask }) {
  const { labelling, playback } = session;
  const ofEvents = session.kind === "event";
  const passed = new Set();
  /** @type {Clip | undefined} */
  let clip;
  /** @type {Clip | undefined} The last clip that began to play. */
  let looped;
  let [started, shownAt] = [false, 0];
  /** @type {Map<string, Clip>} Every clip that was given a value, even if that was undone. */
  const answered = new Map();
  /** @type {Set<string>} The keys of the clips whose label has not been undone. */
  const labelled = new Set();
  /** @type {(Clip | null)[]} What Ctrl+Z takes back: a skipped clip, or null for an edit. */
  const steps = [];
  /** @type {Clip[]} Clips whose answer was undone. They are shown again first. */
  const again = [];

  const nextClip = () => [...again, ...remote.get("clips")].find((c) => !passed.has(keyOf(c)));
  const isShown = () => clip?.[0] === playback.motion?.name && clip?.[1] === playback.person;

  const inClip = () => !!clip && playback.clock.time >= clip[2] && playback.clock.time <= clip[3];
  const isLooping = () => isShown() && playback.clock.loop?.start === clip?.[2];

  /** Start looping the clip, if its recording and person are being shown. */
  function loop() {
    if (!clip || !isShown() || signal.aborted) return;
    const range = { start: clip[2], end: clip[3] };
    playback.select(range);
    playback.clock.setLoop(range);
    playback.emit("focus", range);
    playback.clock.seek(range.start);
    playback.emit("frame", range, ofEvents ? SECONDS_IN_VIEW / 2 : SECONDS_IN_VIEW);
    playback.clock.play();
    [looped, shownAt] = [clip, performance.now()];
  }

  /**
   * Restore the loop after the kernel switches to a clip that is already playing, since that may
   * load the poses again. The kernel's updates may arrive in any order, before or
   * after its answer.
   */
  function keepLooping() {
    if (!clip || !isShown() || isLooping() || labelling.selection || signal.aborted) return;
    const [{ time }, since, played] = [playback.clock, shownAt, looped === clip && inClip()];
    loop();
    if (played) (playback.clock.seek(time), (shownAt = since));
  }

  /** Ask the kernel to switch to the clip's recording and person, and then loop the clip. */
  async function fetchClip() {
    const wanted = clip;
    draw();
    if (wanted) await session.select({ recording: wanted[0], actor: wanted[1] });
    if (wanted !== clip) return;
    playback.showKernelRecording();
    loop();
  }

  /**
   * Label the clip with a value, and move on to the next clip at once.
   * @param {number | null} value The value's index, or null to skip the clip.
   */
  function answer(value) {
    const last = clip;
    if (!last || session.link.state !== "up") return;
    if (!isLooping() && !(isShown() && inClip())) {
      session.notify("Nothing was labelled, because the clip was not playing.");
      return void fetchClip();
    }
    if (performance.now() - shownAt < DOUBLE_TAP_MS) return;
    passed.add(keyOf(last));
    steps.push(value === null ? last : null);
    if (value !== null) (answered.set(keyOf(last), last), labelled.add(keyOf(last)));
    const next = (clip = nextClip());
    const { attitude } = session.labels;
    const saved = ask("answer", { attitude, clip: last, value, following: next ?? null });
    const upcoming = remote.get("upcoming");
    labelling.stop();
    playback.clock.pause();
    if (next && upcoming.name === next[0]) playback.load(upcoming, next[1]);
    loop();
    draw();
    saved.then((done) => {
      if (signal.aborted) return;
      if (done !== undefined) return keepLooping();
      // It was not saved, so it is asked again.
      steps.pop();
      labelled.delete(keyOf(last));
      showAgain(last);
    });
  }

  /** Return the index of the event that the model finds in the clip. */
  const guess = () => session.values.indexOf(clip?.[6] ?? "", 1);
  const [accept, reject] = [() => answer(guess()), () => answer(WATCHED)];

  /** @param {Clip} earlier */
  function showAgain(earlier) {
    passed.delete(keyOf(earlier));
    again.unshift((clip = earlier));
    fetchClip();
  }

  /**
   * Undo or redo a step, and return the clip that the step labelled, if it labelled one.
   * @param {"undo" | "redo"} action
   */
  async function reverse(action) {
    const step = await labelling.undoOrRedo(action);
    if (!step) keepLooping();
    else if (action === "redo") steps.push(null);
    if (!step) return;
    return answered.get(JSON.stringify([step.recordings[0], step.actor, step.start, step.end]));
  }

  /** Undo the last answer or skip, and show its clip again. */
  async function undoAnswer() {
    const earlier = steps.pop() ?? (await reverse("undo"));
    if (!earlier || signal.aborted) return;
    labelled.delete(keyOf(earlier));
    showAgain(earlier);
  }

  /** Redo the last undone answer, and move on to the next clip. */
  async function redoAnswer() {
    const redone = await reverse("redo");
    if (!redone || signal.aborted) return;
    labelled.add(keyOf(redone));
    passed.add(keyOf(redone));
    clip = nextClip();
    fetchClip();
  }

  const lengths = [2, 5, 10].map((seconds) => [String(seconds), `Clips of ${seconds} s`]);
  const length = choice("Length of clips", lengths, String(remote.get("seconds")), (seconds) => {
    [clip, started, again.length] = [undefined, false, 0];
    labelling.stop();
    begin(Number(seconds));
  });
  length.title = "The length of each clip. Choose a short length if the attitude changes quickly";

  /** @param {number} seconds */
  function begin(seconds) {
    ask("queue", { seconds }).then(() => ((started = true), start()));
  }

  function draw() {
    const { busy, problem } = remote.get("working");
    const done =
      labelled.size > 0 &&
      make("small", "", `${labelled.size} labelled so far. The model trains while you label.`);
    if (!clip) {
      const none = started && !busy && !problem;
      return fill(body, none && make("p", "", ofEvents ? NO_MORE_EVENTS : NOTHING_LEFT), done);
    }
    const values = session.values.map((name, value) =>
      valueButton(value, name, `This clip is ${name}`, () => answer(value), session.kind),
    );
    const verdicts = [
      button([make("kbd", "", "A"), `Accept ${clip[6]}`], "Mark this event", accept),
      button([make("kbd", "", "R"), "Reject"], "Nothing happens in this clip", reject),
    ];
    const others = values.filter((_, value) => value !== WATCHED && value !== guess());
    const [recording, actor, start, end, reason] = clip;
    const title = `${recording}${actor === "user" ? "" : `, ${actor}`}, ${rangeText({ start, end })}`;
    const content = [
      wrappingName("strong", "wb-clip", title),
      make("p", "wb-soft wb-reason", reason),
      ...(ofEvents ? [...verdicts, ...others] : values),
      button([make("kbd", "", "S"), "Skip"], "Skip this clip", () => answer(null)),
      !ofEvents && length,
      done,
    ];
    rebuild(body, () => fill(body, ...content));
  }

  function start() {
    if (clip || !started) return draw();
    clip = nextClip();
    fetchClip();
  }

  remote.on("clips", start, signal);
  remote.on("working", () => clip || draw(), signal);
  const subject = () => [session.labels.recording, session.labels.actor];
  session.onChange("labels", subject, keepLooping, signal);
  // The clock is reset just after new poses are announced.
  playback.on("motion person", () => queueMicrotask(keepLooping), signal);
  labelling.interceptValue = (value) => {
    const { selection } = labelling;
    const isClip = isShown() && selection?.start === clip?.[2] && selection?.end === clip?.[3];
    // A stretch that the user selected is labelled and undone in the ordinary way.
    if (selection && !isClip) {
      steps.push(null);
      return false;
    }
    answer(value);
    return true;
  };
  const { undo, redo } = frame.commands;
  Object.assign(frame.commands, { skip: () => answer(null), undo: undoAnswer, redo: redoAnswer });
  if (ofEvents) Object.assign(frame.commands, { accept, reject });
  signal.addEventListener("abort", () => {
    labelling.interceptValue = null;
    Object.assign(frame.commands, { undo, redo });
    playback.emit("frame", { start: 0, end: playback.clock.duration }, Infinity);
    for (const name of ["skip", "accept", "reject"]) delete frame.commands[name];
    labelling.stop();
    playback.clock.pause();
    playback.showKernelRecording();
  });
  begin(remote.get("seconds"));
}
