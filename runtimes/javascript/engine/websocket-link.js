// Carries the live link over a WebSocket, since a browser cannot send UDP.

import { LiveLink } from "../core/live-link.js";
import { AXES, checkAxes } from "./axes.js";

/** @import { LinkStatus } from "../body-language.js" */
/** @import { Detector } from "../core/detector.js" */

/** While this many bytes wait to be sent, newer poses are dropped. */
const MOST_UNSENT_BYTES = 1 << 16;
const RETRY_MILLISECONDS = 2000;
const ADDRESS = /^wss?:\/\/[^\s/?#]+\/?\?token=\w+$/;
const MESSAGES = {
  off: "The live link is off.",
  connecting:
    "Waiting for the workbench. Press Listen on its Live page, and check that the address is " +
    "the one shown there.",
  connected: "The workbench is receiving poses, but no model is answering there.",
  answering: "The model in the workbench is answering.",
};

/** A live link that connects by itself. body-language.d.ts describes its public members. */
export class WebSocketLink extends LiveLink {
  /** @type {LinkStatus} */
  status = { state: "off", message: MESSAGES.off };
  /** @type {((status: LinkStatus) => void) | null} */
  onStatus = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /** @param {Detector | null} detector */
  constructor(detector = null) {
    if (detector) checkAxes(detector);
    super((packet) => this.#send(packet), AXES, detector);
  }

  /** @param {string} address */
  connect(address) {
    if (!ADDRESS.test(address.trim())) {
      throw new Error(
        "This is not the live link's address, which looks like ws://127.0.0.1:39539/?token=… " +
          "Press Listen on the Live page, and copy the whole address.",
      );
    }
    this.disconnect();
    this.#open(address.trim());
  }

  disconnect() {
    clearTimeout(this.#retry);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#updateStatus();
  }

  /** @param {number} time */
  advance(time) {
    super.advance(time);
    this.#updateStatus();
  }

  /** @param {string} address */
  #open(address) {
    const socket = (this.#socket = openSocket(address));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#updateStatus();
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) this.receive(new Uint8Array(data));
    };
    socket.onclose = () => {
      this.#retry = setTimeout(() => this.#open(address), RETRY_MILLISECONDS);
      this.#updateStatus();
    };
    this.#updateStatus();
  }

  /** @param {Uint8Array<ArrayBuffer>} packet */
  #send(packet) {
    const socket = this.#socket;
    if (isOpen(socket) && socket.bufferedAmount < MOST_UNSENT_BYTES) socket.send(packet);
  }

  #updateStatus() {
    /** @type {LinkStatus["state"]} */
    let state = this.#socket ? "connecting" : "off";
    if (isOpen(this.#socket)) state = this.isAnswering ? "answering" : "connected";
    if (state === this.status.state) return;
    this.status = { state, message: MESSAGES[state] };
    this.onStatus?.(this.status);
  }
}

/**
 * @param {WebSocket | null} socket
 * @returns {socket is WebSocket}
 */
function isOpen(socket) {
  return socket !== null && socket.readyState === socket.OPEN;
}

/** @param {string} address */
function openSocket(address) {
  try {
    return new WebSocket(address);
  } catch (cause) {
    throw new Error(
      "The browser refuses this address. Check it, and note that a page that is served over " +
        "HTTPS can link only to 127.0.0.1.",
      { cause },
    );
  }
}
