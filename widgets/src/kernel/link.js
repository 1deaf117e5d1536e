import { Emitter } from "./emitter.js";

const PATIENCE_MS = 4000;
const ENDED = ["dead", "restarting", "autorestarting", "terminating"];

/**
 * Requests to the kernel, and whether it is there to answer them. Event: "state".
 *
 * "waiting" means that it is busy or out of reach and may come back. "lost" is for good.
 */
export class Link extends Emitter {
  /** @type {"up" | "waiting" | "lost"} */
  state = "up";
  /** @type {Map<string, {resolve: (result: any) => void, reject: (error: Error) => void, timer: number}>} */
  #open = new Map();
  #model;

  /** @param {any} model A widget model that answers requests. */
  constructor(model) {
    super();
    this.#model = model;
    // State is applied after a delay and messages are not, so wait for what was sent before.
    model.on("msg:custom", (/** @type {any} */ reply, /** @type {DataView[]} */ buffers) =>
      Promise.resolve(model.state_change).then(() =>
        this.#settle({ result: buffers?.[0], ...reply }),
      ),
    );
    model.on("comm:close", () => this.#become("lost"));
    const { kernel } = model.widget_manager;
    kernel?.disposed.connect(() => this.#become("lost"));
    kernel?.statusChanged.connect(() => ENDED.includes(kernel.status) && this.#become("lost"));
    kernel?.connectionStatusChanged.connect(() => {
      if (kernel.connectionStatus !== "connected") this.#become("waiting");
      // Only an answer shows that this is still the same kernel.
      else this.ask("ping").catch(() => {});
    });
  }

  /**
   * @param {string} action
   * @param {object} [details]
   * @param {ArrayBuffer} [data]
   * @returns {Promise<any>} Rejected with the kernel's own message if it refuses.
   */
  ask(action, details = {}, data) {
    return new Promise((resolve, reject) => {
      if (this.state === "lost") throw new Error("The workbench is no longer running.");
      const id = Math.random().toString(36);
      const timer = setTimeout(() => this.#become("waiting"), PATIENCE_MS);
      this.#open.set(id, { resolve, reject, timer });
      try {
        this.#model.send({ id, action, with: details }, {}, data && [data]);
      } catch {
        this.#become("lost");
      }
    });
  }

  /**
   * A request that nobody waits on, so a busy kernel is no cause for alarm.
   * @param {string} action
   */
  tell(action) {
    try {
      if (this.state !== "lost") this.#model.send({ action }, {});
    } catch {
      this.#become("lost");
    }
  }

  /** @param {{id: string, result?: unknown, error?: string}} reply */
  #settle({ id, result, error }) {
    const request = this.#open.get(id);
    if (!request) return;
    this.#become("up");
    // The kernel answers in order, so any request from before this one never reached it.
    for (const earlier of this.#open.keys()) {
      if (earlier === id) break;
      this.#close(earlier)?.reject(new Error("The connection dropped before it was confirmed."));
    }
    this.#close(id);
    if (error) request.reject(new Error(error));
    else request.resolve(result);
  }

  /** @param {string} id */
  #close(id) {
    const request = this.#open.get(id);
    clearTimeout(request?.timer);
    this.#open.delete(id);
    return request;
  }

  /** @param {"up" | "waiting" | "lost"} state */
  #become(state) {
    if (this.state === state || this.state === "lost") return;
    this.state = state;
    this.emit("state");
    if (state !== "lost") return;
    for (const id of this.#open.keys()) {
      this.#close(id)?.reject(new Error("The workbench stopped before it was confirmed."));
    }
  }
}
