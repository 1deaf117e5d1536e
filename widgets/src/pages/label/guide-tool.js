// Opens one of the guide's tools: its element, and its requests to the kernel.

import { make } from "../../controls/dom.js";
import { arrowKeysForRows } from "../../controls/focus.js";
import { taskStatus } from "../../controls/task-status.js";

/** @import { Ask } from "../../kernel/contract.js" */
/** @import { ToolResult } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { Frame } from "../../views/frame.js" */
/** @import { Session } from "../../state/session.js" */

/** @typedef {{start?: number, end?: number, time?: number}} ToolDetails The stretch or the time that a tool is asked about. */
/**
 * What an open tool is given. Its `signal` aborts when the tool closes.
 * @typedef {object} Tool
 * @property {string} name
 * @property {HTMLElement} body
 * @property {Frame} frame
 * @property {Session} session
 * @property {Remote<"GuideState">} remote
 * @property {AbortSignal} signal
 * @property {Ask<"GuideState", undefined>} ask Make a request. If it fails, show the error and return undefined.
 * @property {(details: ToolDetails, shown: (result: ToolResult) => void) => void} run Ask the kernel for the tool's result, and pass it to `shown` unless a later call replaces this one.
 */

let tickets = 0;

/**
 * Return what a tool is given, or null if it was closed again before it could open.
 * @param {string} name
 * @param {Frame} frame
 * @param {Session} session
 * @param {AbortSignal} signal Aborts when the tool closes.
 * @returns {Promise<Tool | null>}
 */
export async function openTool(name, frame, session, signal) {
  const remote = await session.guide();
  if (signal.aborted) return null;
  /** @type {Tool["ask"]} */
  const ask = (action, ...rest) => session.attempt(remote.link, action, ...rest);
  /** @type {[number, (result: ToolResult) => void]} */
  let waiting = [0, () => {}];
  /** @type {Tool["run"]} */
  const run = (details, shown) => {
    waiting = [++tickets, shown];
    ask("open", { tool: name, ticket: tickets, ...details });
  };
  const deliver = () =>
    remote.get("result").ticket === waiting[0] && waiting[1](remote.get("result"));
  remote.on("result", deliver, signal);
  signal.addEventListener("abort", () => remote.link.tell("close"));
  const body = make("div", "wb-stack wb-guide-body", { "data-tool": name });
  arrowKeysForRows(body, ".wb-recording, .wb-step");
  return { name, body, frame, session, remote, signal, ask, run };
}

/**
 * Create the progress bar of a tool's work, with its Cancel button.
 * @param {Tool} tool
 */
export function toolStatus({ remote, ask, signal }) {
  return taskStatus(remote, "working", () => ask("cancel"), signal);
}

/**
 * Call `restart` when a recording goes or gets another name, since the queue may have clips of it.
 * @param {Session} session
 * @param {() => unknown} restart
 * @param {AbortSignal} signal
 */
export function onStaleQueue(session, restart, signal) {
  let { recordings } = session.overview;
  function check() {
    const names = new Set(session.overview.recordings.map(({ name }) => name));
    const gone = recordings.some(({ name }) => !names.has(name));
    ({ recordings } = session.overview);
    if (gone) restart();
  }
  session.on("overview", check, signal);
}
