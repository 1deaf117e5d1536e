// The root element of every view. It handles the keyboard, and shows errors and a lost kernel.

import { isDialogOpen } from "../controls/dialog.js";
import { button, fill, icon, make } from "../controls/dom.js";
import { showHelp } from "../controls/help.js";
import { commandFor, valueOfKey } from "../controls/keys.js";
import { linked } from "../kernel/widget-models.js";
import { playbackOf } from "../playback/playback.js";
import { sessionOf } from "../state/session.js";
import { WATCHED } from "../timeline/events.js";
import { withEdgeAt } from "../timeline/spans.js";
import { restoreButton } from "./restore.js";

/** @import { WidgetModel, WidgetName } from "../kernel/contract.js" */
/** @import { Playback } from "../playback/playback.js" */
/** @import { Session } from "../state/session.js" */
/** @typedef {Record<string, (argument?: any) => void>} Commands What keys and buttons run, by the names in keys.js. */
/** @typedef {{root: HTMLElement, playback: Playback, commands: Commands, signal: AbortSignal}} Frame What the parts of a view share. A part may add its own commands. */
/** @typedef {{el: HTMLElement, signal: AbortSignal}} ViewContainer The element that holds a view, and a signal that aborts when the view closes. */
/**
 * What loader.js passes to a module's `render`. `mount` shows another view inside this one.
 * @template {WidgetName} [W=any] The view's Python class.
 * @typedef {ViewContainer & {model: WidgetModel<W>, mount: (model: WidgetModel<"Page">, el: HTMLElement) => Promise<void>}} View
 */

const SETTLING_MS = 1000;
const READING_MS_A_LETTER = 60;
const REPEATING = ["step", "jump", "zoom", "nudge"];
const CONNECTION_PROBLEMS = {
  up: "",
  waiting:
    "The workbench is not answering, so you cannot label just now. Your saved labels are safe. If the workbench is only busy, this message will go away. If the workbench was stopped, start it again and reload the page.",
  lost: "The workbench has stopped, so you cannot label. Your saved labels are safe. To continue, reload the page. In a notebook, run the cell again.",
};

/**
 * Create the root of a view that shows a recording, with the keys for playback and, if there is a
 * session, for labelling.
 * @param {ViewContainer} place
 * @param {Playback} playback
 * @param {Session | null} session
 * @param {string} classes
 * @returns {Frame}
 */
export function makeFrame({ el, signal }, playback, session, classes) {
  const root = makeRoot({ el, signal }, session, classes);
  const { clock } = playback;
  /** @type {Commands} */
  const commands = {
    play: () => clock.toggle(),
    step: (direction) => playback.step(direction),
    jump: (seconds) => clock.seek(clock.time + seconds),
    speed: (direction) => clock.changeSpeed(direction),
    loop: () =>
      clock.setLoop(clock.loop ? null : (playback.selection ?? { start: 0, end: clock.duration })),
    select(edge) {
      // A value's key labels the selection only while the playhead has not played on beyond it.
      if (edge === "end") clock.pause();
      playback.select(withEdgeAt(playback.selection, edge, clock.time, clock.duration));
    },
    stop: () => playback.select(null),
    help: () => showHelp(root),
    ...(session && sessionCommands(session)),
  };
  handleKeys(root, commands, session);
  if (session) reportVisibility(session, signal);
  playback.shownUntil(signal);
  return { root, playback, commands, signal };
}

/**
 * Create the frame of a widget that shows a session's recording or one of its own.
 * @param {View<"Replay"> | View<"Timeline"> | View<"Plot">} view
 * @param {string} classes
 * @returns {Promise<[Frame, Session | null]>}
 */
export async function playbackFrame(view, classes) {
  const model = /** @type {WidgetModel<"PlaybackView">} */ (/** @type {unknown} */ (view.model));
  const session = model.get("session") ? await sessionOf(model) : null;
  const playback = playbackOf(await linked(model, "_playback"));
  return [makeFrame(view, playback, session, classes), session];
}

/**
 * Create the root of a view, with its messages but no keys. A page that shows no recording uses
 * this.
 * @param {ViewContainer} place
 * @param {Session | null} session
 * @param {string} classes
 */
export function makeRoot({ el, signal }, session, classes) {
  // Without the attribute, JupyterLab takes the arrows and Ctrl+Z for the notebook.
  const root = make("div", `wb ${classes}`, { tabIndex: 0, "data-lm-suppress-shortcuts": "true" });
  // Some of its shortcuts match the focused control itself, so that needs the attribute too.
  root.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement) target.dataset.lmSuppressShortcuts = "true";
  });
  // JupyterLab would cancel this in any field of a cell, and Enter would then do nothing there.
  root.addEventListener(
    "beforeinput",
    (event) => event.inputType === "insertLineBreak" && event.stopPropagation(),
    true,
  );
  root.addEventListener("keyup", ({ key, target }) => {
    if (key === "Tab" && target === root) root.classList.add("wb-tabbed-to");
  });
  root.addEventListener("blur", () => root.classList.remove("wb-tabbed-to"));
  if (session) root.append(messages(session, root, signal));
  el.append(root);
  signal.addEventListener("abort", () => root.remove());
  return root;
}

/**
 * Switch the dashboard to the Label page, showing a recording.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {string} recording
 * @param {string[]} [attitudes] The attitudes to label. The first is selected, unless one of them
 *   is selected already.
 */
export async function goToLabel(root, session, recording, attitudes = []) {
  const attitude = attitudes.includes(session.labels.attitude) ? undefined : attitudes[0];
  await session.select({ recording, attitude });
  goToPage(root, "Label");
}

/**
 * Ask the dashboard that contains `root`, if there is one, to switch to a page.
 * @param {HTMLElement} root
 * @param {string} name
 */
export function goToPage(root, name) {
  root.dispatchEvent(new CustomEvent("wb-visit", { bubbles: true, detail: name }));
}

/**
 * Tell the kernel that a view is open, since it scores models only while one is. This waits a
 * moment, so that scoring does not compete with loading the 3D view.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function reportVisibility({ link }, signal) {
  setTimeout(() => {
    if (signal.aborted) return;
    link.tell("view opened");
    signal.addEventListener("abort", () => link.tell("view closed"));
  }, SETTLING_MS);
}

/**
 * Return the commands for labelling, training and moving between recordings.
 * @param {Session} session
 * @returns {Commands}
 */
function sessionCommands(session) {
  const { labelling } = session;
  return {
    value: (place) => labelling.applyValue(valueOfKey(place, session.kind)),
    watched: () => session.kind === "event" && labelling.applyValue(WATCHED),
    nudge: (direction) => labelling.nudge(direction),
    stop: () => labelling.stop(),
    erase: () => labelling.erase(),
    undo: () => labelling.undoOrRedo("undo"),
    redo: () => labelling.undoOrRedo("redo"),
    loop: () => labelling.toggleLoop(),
    disagreement: (direction) => labelling.toDisagreement(direction),
    recording: (direction) => session.nextRecording(direction),
    person: (direction) => session.nextPerson(direction),
    train: () => session.train(),
  };
}

/**
 * Run commands for the keys pressed inside `root`, except while the user is typing in a control.
 * @param {HTMLElement} root
 * @param {Commands} commands
 * @param {Session | null} session
 * @param {import("../controls/keys.js").KeyTable} [table]
 */
export function handleKeys(root, commands, session, table) {
  const focus = () => root.focus({ preventScroll: true });
  /** @type {(event: Event, selector: string) => boolean} */
  const isInside = ({ target }, selector) =>
    target instanceof Element && !!target.closest(selector);
  const typing = "input[type=text], input[type=search], input[type=number], select, dialog";
  /** @param {KeyboardEvent} event */
  const sliding = (event) =>
    isInside(event, "input[type=range]") && /^(Arrow|Home|End)/.test(event.key);
  let byPointer = false;

  // After a click on a control, the focus returns to the root, or Space would press it again.
  /** @param {PointerEvent} event */
  function onPointerDown(event) {
    byPointer = true;
    if (!isInside(event, typing)) focus();
  }
  root.addEventListener("pointerdown", onPointerDown, true);
  root.addEventListener("click", (event) => byPointer && !isInside(event, typing) && focus(), true);
  root.addEventListener("change", (event) => byPointer && isInside(event, "select") && focus());

  root.addEventListener("keydown", (event) => {
    if (isDialogOpen()) return;
    // A drop-down list gets letter keys only if the user reached it by keyboard.
    const passed =
      isInside(event, "select:not(dialog *)") && (byPointer ? /^\S$/ : /^\d$/).test(event.key);
    if (passed && byPointer) focus();
    byPointer = false;
    if (isInside(event, typing) && !passed) return;
    // Space presses a button, but the current row of a list has been pressed already.
    const spacePlays = event.target === root || isInside(event, ".wb-recording[aria-current=true]");
    if (sliding(event) || (event.key === " " && !spacePlays)) return;
    const [name = "", argument] = commandFor(event, table) ?? [];
    if (!commands[name]) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && !REPEATING.includes(name)) return;
    if (session) session.afterSelection(() => commands[name](argument));
    else commands[name](argument);
  });
}

/**
 * Create the message area. A lasting problem shows for as long as it lasts, an error until it is
 * dismissed or its cause has gone, and any other notice for a few seconds.
 * @param {Session} session
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
function messages(session, root, signal) {
  const lasting = make("div", "wb-message wb-error", { role: "alert" });
  const error = make("div", "wb-message wb-error", { role: "alert" });
  const news = make("div", "wb-message", { role: "status" });
  const restore = restoreButton(session.link, root);
  const dismiss = button(icon("close"), "Dismiss", () => fill(error), "wb-quiet");
  let timer = 0;

  function showLasting() {
    const restorable = session.damaged && session.link.state === "up" && !session.overview.readOnly;
    fill(
      lasting,
      CONNECTION_PROBLEMS[session.link.state] || session.problem,
      restorable && restore,
    );
    root.classList.toggle("wb-offline", session.link.state !== "up");
  }
  session.link.on("state", showLasting, signal);
  session.watch("problem damaged", showLasting, signal);

  /** @type {(text: string, isError: boolean) => void} */
  const notice = (text, isError) => {
    if (isError && !text) return fill(error);
    // A hidden page would keep the message until long after it mattered.
    if (!root.getClientRects().length) return;
    if (isError) return fill(error, text, dismiss);
    // Of several views of one session, only the one with the focus shows the notice.
    if (!root.contains(document.activeElement)) return;
    fill(news, text);
    clearTimeout(timer);
    timer = setTimeout(() => fill(news), Math.max(3000, READING_MS_A_LETTER * text.length));
  };
  session.on("notice", notice, signal);
  return make("div", "wb-messages", lasting, error, news);
}
