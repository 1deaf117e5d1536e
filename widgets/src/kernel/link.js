// Sends requests to a Python widget, and notices when the kernel is busy or gone.

import { Emitter } from "./emitter.js";

/** @import { Arguments, RequestName, Result, WidgetModel, WidgetName } from "./contract.js" */

const WAITING_AFTER_MS = 4000;
const ENDED_STATUSES = ["dead", "restarting", "autorestarting", "terminating"];

/**
 * A channel for requests to one Python widget, which tracks whether the kernel can answer them.
 *
 * Its `state` is "waiting" while the kernel is busy or out of reach, and "lost" once the kernel has
 * gone for good. It emits "state" when that changes.
 * @template {WidgetName} W The widget's Python class.
 * @extends {Emitter<"state">}
 */
export class Link extends Emitter {
  /** @type {"up" | "waiting" | "lost"} */
  state = "up";
  /** @type {Map<string, {resolve: (result: any) => void, reject: (error: Error) => void, timer: number}>} */
  #pending = new Map();
  /** @type {WidgetModel<any>} */
  #model;

  /** @param {WidgetModel<W>} model */
  constructor(model) {
    super();
    this.#model = model;
    // ipywidgets applies traits after a delay, so a reply waits for those that were sent before it.
    this.#model.on("msg:custom", (reply, buffers) =>
      Promise.resolve(model.state_change).then(() =>
        this.#settle({ result: buffers?.[0], ...reply }),
      ),
    );
    const { kernel } = model.widget_manager;
    const lose = () => this.#setState("lost");
    const checkConnection = () => {
      if (kernel.connectionStatus !== "connected") this.#setState("waiting");
      // Only an answer shows that this is still the same kernel.
      else
        /** @type {Link<"SharedState">} */ (/** @type {unknown} */ (this))
          .ask("ping")
          .catch(() => {});
    };
    const slots = Object.entries({
      disposed: lose,
      statusChanged: () => ENDED_STATUSES.includes(kernel.status) && lose(),
      connectionStatusChanged: checkConnection,
    });
    for (const [name, slot] of slots) kernel?.[name].connect(slot);
    this.#model.on("comm:close", () => {
      lose();
      // The kernel outlives the widget, and would keep all of its data in memory.
      for (const [name, slot] of slots) kernel?.[name].disconnect(slot);
    });
  }

  /**
   * Send a request, with its arguments and any bytes.
   * @template {RequestName<W>} R
   * @param {R} action
   * @param {Arguments<W, R>} rest
   * @returns {Promise<Result<W, R>>} It is rejected with the kernel's own message if that refuses.
   */
  ask(action, ...[details, data]) {
    return new Promise((resolve, reject) => {
      if (this.state === "lost") throw new Error("The workbench is no longer running.");
      const id = Math.random().toString(36);
      const timer = setTimeout(() => this.#setState("waiting"), WAITING_AFTER_MS);
      this.#pending.set(id, { resolve, reject, timer });
      try {
        this.#model.send({ id, action, with: details ?? {} }, {}, data && [data]);
      } catch {
        this.#setState("lost");
      }
    });
  }

  /**
   * Send a request without waiting for its reply, so that a busy kernel does not change `state`.
   * @param {RequestName<W>} action
   */
  tell(action) {
    try {
      if (this.state !== "lost") this.#model.send({ action }, {});
    } catch {
      this.#setState("lost");
    }
  }

  /**
   * Resolve or reject the request that a reply answers.
   * @param {{id: string, result?: unknown, error?: string}} reply
   */
  #settle({ id, result, error }) {
    const request = this.#pending.get(id);
    if (!request) return;
    this.#setState("up");
    // The kernel answers in order, so any request from before this one never reached it.
    for (const earlier of this.#pending.keys()) {
      if (earlier === id) break;
      this.#remove(earlier)?.reject(
        new Error("The connection dropped before the workbench confirmed the change."),
      );
    }
    this.#remove(id);
    if (error) request.reject(new Error(error));
    else request.resolve(result);
  }

  /**
   * Stop waiting for a request, and return it.
   * @param {string} id
   */
  #remove(id) {
    const request = this.#pending.get(id);
    clearTimeout(request?.timer);
    this.#pending.delete(id);
    return request;
  }

  /** @param {"up" | "waiting" | "lost"} state */
  #setState(state) {
    if (this.state === state || this.state === "lost") return;
    this.state = state;
    this.emit("state");
    if (state !== "lost") return;
    for (const id of this.#pending.keys()) {
      this.#remove(id)?.reject(new Error("The workbench stopped before it confirmed the change."));
    }
  }
}
