// Sends videos to the project one at a time, while the user carries on with other work.

import { button, fill, make, setText } from "../../../controls/dom.js";
import { upload } from "../../../controls/drop-zone.js";
import { remarks } from "../../../controls/findings.js";
import { sizeText } from "../../../controls/formatting.js";
import { Emitter } from "../../../kernel/emitter.js";
import { remoteOf } from "../../../kernel/remote.js";
import { onePerModel } from "../../../kernel/widget-models.js";

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @typedef {{file: File, recording: string}} Delivery */

/**
 * A queue of videos for recordings. It emits "change" as it goes.
 * @extends {Emitter<"change">}
 */
export class VideoSender extends Emitter {
  /** @type {Delivery[]} The first is being sent. */
  queue = [];
  /** How much of the first has been sent. */
  fraction = 0;
  /** @type {string[]} The recordings that have got their videos since the queue was last empty. */
  added = [];
  /** @type {string[]} Why the others have not. */
  problems = [];
  #sending = new AbortController();

  /** @param {WidgetModel<"VideoImportState">} model */
  constructor(model) {
    super();
    this.remote = remoteOf(model);
  }

  /**
   * Add videos to the queue.
   * @param {Delivery[]} deliveries
   * @param {string[]} [problems] Messages about files that will not be sent.
   */
  async send(deliveries, problems = []) {
    const isRunning = this.queue.length > 0;
    if (!isRunning) [this.added, this.problems] = [[], []];
    this.queue.push(...deliveries);
    this.problems.push(...problems);
    this.emit("change");
    if (isRunning) return;
    const { signal } = (this.#sending = new AbortController());
    // A reload would lose the files that are still to be sent.
    const warn = (/** @type {Event} */ event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    for (; this.queue.length && !signal.aborted; this.queue.shift()) {
      const [{ file, recording }] = this.queue;
      try {
        await this.#deliver(file, recording, signal);
        this.added.push(recording);
      } catch (error) {
        this.remote.link.tell("drop upload");
        if (signal.aborted) break;
        this.problems.push(`${recording} did not get its video. ${Object(error).message}`);
      }
    }
    removeEventListener("beforeunload", warn);
    const unsent = this.queue.splice(0).map(({ file }) => file.name);
    if (unsent.length)
      this.problems.push(`Cancelled, so these were not added: ${unsent.join(", ")}.`);
    this.emit("change");
  }

  /** Stop sending, and empty the queue. */
  cancel() {
    this.#sending.abort();
    this.remote.link.tell("cancel");
  }

  /**
   * Upload one video, and wait until the kernel has copied it into the project.
   * @param {File} file
   * @param {string} recording
   * @param {AbortSignal} signal
   */
  async #deliver(file, recording, signal) {
    const { remote } = this;
    /** @type {(sent: number, total: number) => void} */
    const progress = (sent, total) => {
      this.fraction = sent / (total || 1);
      this.emit("change");
    };
    progress(0, 1);
    await upload(remote.link, [{ path: file.name, file }], progress, signal);
    signal.throwIfAborted();
    await remote.link.ask("add", { recording });
    const waiting = new AbortController();
    await new Promise((done) => {
      const check = () => (remote.get("adding").busy && remote.link.state !== "lost") || done(null);
      remote.link.on("state", check, waiting.signal);
      remote.watch("adding", check, waiting.signal);
    });
    waiting.abort();
    const { busy, problem, cancelled } = remote.get("adding");
    if (busy || problem || cancelled) throw new Error(problem ?? "The copying was stopped.");
  }
}

/**
 * Return the one `VideoSender` of the page.
 * @type {(model: WidgetModel<"VideoImportState">) => VideoSender}
 */
export const videoSenderOf = onePerModel((model) => new VideoSender(model));

/**
 * Create a sender's progress bar and Cancel button, with a report of what it has added.
 * @param {VideoSender} sender
 * @param {AbortSignal} signal
 */
export function sendingStatus(sender, signal) {
  const progress = make("progress", "wb-grow", { max: 1, "aria-label": "Video sent" });
  const cancel = button("Cancel", "Stop adding videos", () => sender.cancel(), "wb-quiet wb-small");
  const [bar, text] = [make("div", "wb-row", progress, cancel), make("p", "wb-soft")];
  const outcome = make("div", "wb-stack wb-tight");
  const element = make("div", "wb-stack wb-tight wb-video-sending", { role: "status" });
  element.append(bar, text, outcome);
  let reported = "";
  function show() {
    const { queue, added, problems } = sender;
    const [first] = queue;
    element.hidden = !first && !added.length && !problems.length;
    bar.hidden = text.hidden = !first;
    progress.value = sender.fraction;
    const more = queue.length > 1 ? `, and then ${queue.length - 1} more` : "";
    if (first) setText(text, `Adding ${first.file.name} (${sizeText(first.file.size)})${more}…`);
    // Drawing the report again would undo a selection of the command in it.
    if (reported === (reported = JSON.stringify([added, problems]))) return;
    const whose = added.length > 3 ? `${added.length} recordings` : added.join(", ");
    const done = whose && `Added the video of ${whose}.`;
    fill(outcome, ...remarks("note", [done]), ...remarks("problem", problems));
  }
  sender.watch("change", show, signal);
  return element;
}
