// Shows the state of a background task in the kernel.

import { button, make, setText } from "./dom.js";
import { withControlNames } from "./findings.js";

/** @import { TraitName, WidgetName } from "../kernel/contract.js" */
/** @import { TaskStatus } from "../kernel/messages.js" */
/** @import { Remote } from "../kernel/remote.js" */
/** @import { Session } from "../state/session.js" */

/**
 * Create a task's progress bar and Cancel button, with a message if it failed or was cancelled.
 * @template {WidgetName} W
 * @param {Remote<W>} remote
 * @param {TraitName<W>} name The trait of `remote` that holds the status of a Python `BackgroundTask`.
 * @param {() => void} stop
 * @param {AbortSignal} signal
 * @param {Session} [session] If it is given, the message is hidden once the labels, the
 *   recordings or the attitude have changed.
 */
export function taskStatus(remote, name, stop, signal, session) {
  const progress = make("progress", "wb-grow", { max: 1, "aria-label": "Progress" });
  const cancel = button("Cancel", "Cancel", stop, "wb-quiet wb-small");
  const bar = make("div", "wb-row", progress, cancel);
  const status = make("p", "", { role: "status" });
  const element = make("div", "wb-stack wb-tight wb-task-status", bar, status);
  const inputs = () => JSON.stringify([session?.dataVersion, session?.labels.attitude]);
  let inputsAtEnd = "";
  function show() {
    const { busy, task, fraction = 0, ...ended } = /** @type {TaskStatus} */ (remote.get(name));
    const { problem = "", cancelled } = inputsAtEnd === inputs() ? ended : {};
    bar.hidden = !busy;
    progress.value = fraction;
    setText(status, busy ? `${task}…` : cancelled ? "Cancelled." : withControlNames(problem));
    status.className = problem ? "wb-problem" : "wb-soft";
    element.hidden = !status.textContent;
  }
  function update() {
    inputsAtEnd = inputs();
    show();
  }
  remote.watch(/** @type {never} */ (name), update, signal);
  session?.on("changes labels", show, signal);
  return element;
}
