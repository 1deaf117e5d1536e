// Shows a run on the page, and lets the mouse and keyboard control it while no headset does.

import { button, fill, make, setText } from "../../controls/dom.js";
import { buildHand, SELECTED_COLOUR } from "../../scene/person.js";
import { place } from "../../scene/shapes.js";
import { FirstPerson } from "./first-person.js";

/** @import { Bridge } from "../../scene/three-bridge.js" */
/** @import { ScenarioView } from "./scenario-scene.js" */
/** @import { StudyRun } from "./study-run.js" */

const [FIELD_OF_VIEW, MAX_FRAME_SECONDS] = [62, 0.25];

/**
 * Draw a run and its cards over `element`, in every frame until `signal` aborts.
 * @param {StudyRun} run
 * @param {HTMLElement} element
 * @param {Bridge} bridge
 * @param {ScenarioView} view
 * @param {() => boolean} isInControl Returns false while a headset controls the run.
 * @param {AbortSignal} signal Aborts when the run ends.
 */
export function runAtDesk(run, element, bridge, view, isInControl, signal) {
  const person = new FirstPerson();
  const { camera, controls } = bridge;
  const hand = buildHand(view.shapes, bridge.root, SELECTED_COLOUR, 1);
  const [card, subtitle, hint] = ["wb-run-card wb-stack", "wb-subtitle", "wb-run-hint"].map((c) =>
    make("div", c),
  );
  const readouts = make("div", "wb-run-readouts wb-row", { role: "status" });
  const overlay = make("div", "wb-run", { tabIndex: 0 }, hint, readouts, subtitle, card);
  const { fov } = camera;
  let [last, shown] = [0, ""];

  /** @param {number} milliseconds */
  function frame(milliseconds) {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    const now = milliseconds / 1000;
    const seconds = Math.min(now - last, MAX_FRAME_SECONDS);
    last = now;
    overlay.classList.toggle("wb-run-away", !isInControl());
    if (!element.clientWidth) return run.recorder?.stop("The page was left.");
    setText(subtitle, run.subtitle);
    const captions = run.readouts.filter(({ text }) => text);
    if (shown !== (shown = JSON.stringify(captions))) fill(readouts, ...captions.map(captionChip));
    if (!isInControl()) return;
    const body = person.step(run.scene, seconds);
    run.step(now, seconds, body);
    setText(hint, person.hint(run.scene));
    place(camera, body.head);
    place(hand, body.hands[1].pose);
    view.show(run.scene, body.eye);
    bridge.redraw();
  }

  function showCard() {
    const { title = "", text = "", buttons = [], even, fixed, from = 0 } = run.card ?? {};
    const row = buttons.map(({ name, press }, i) =>
      button(name, "", press, i || even ? "" : "wb-primary"),
    );
    for (const one of row) one.disabled = true;
    setTimeout(() => row.forEach((one) => (one.disabled = false)), from + 20 - performance.now());
    const lines = [make("h2", "", title), make("p", "", text)];
    fill(card, ...lines, make("div", "wb-row", ...row));
    card.hidden = !run.card;
    card.classList.toggle("wb-run-aside", !!fixed);
    overlay.focus({ preventScroll: true });
  }

  overlay.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (FirstPerson.isMovementKey(event.code)) person.keys.add(event.code);
    else if (event.code === "KeyE") event.repeat || person.toggleGrab(run.scene);
    else if (event.key === "Escape") run.recorder?.stop("It was stopped.");
    else if (event.key === "Enter" && event.target === overlay && !run.card?.even && !event.repeat)
      run.card?.buttons[0]?.press();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  overlay.onkeyup = ({ code }) => person.keys.delete(code);
  overlay.onblur = () => person.keys.clear();
  overlay.onpointerdown = ({ target, pointerId }) =>
    target === overlay && overlay.setPointerCapture(pointerId);
  overlay.onpointermove = ({ pointerId, movementX, movementY }) =>
    overlay.hasPointerCapture(pointerId) && person.look(movementX, movementY);
  const hidden = () =>
    document.hidden && isInControl() && run.recorder?.stop("The page was hidden.");
  document.addEventListener("visibilitychange", hidden, { signal });

  /** @type {(fov: number, running: boolean) => void} */
  const setCamera = (fov, running) => {
    controls.enabled = !running;
    Object.assign(camera, { fov }).updateProjectionMatrix();
  };
  setCamera(FIELD_OF_VIEW, true);
  element.append(overlay);
  run.watch("card", showCard, signal);
  run.watch("scene", () => (person.enter(run.scene), place(hand, null)), signal);
  const cleanUp = () => (setCamera(fov, false), overlay.remove(), bridge.root.remove(hand));
  signal.addEventListener("abort", cleanUp);
  requestAnimationFrame(frame);
}

/**
 * Build a caption as a coloured label.
 * @param {import("../../xr/boards.js").Caption} caption
 */
function captionChip({ text, colour = "#15181d", ink = "#ffffff" }) {
  const element = make("span", "", text);
  Object.assign(element.style, { background: colour, color: ink });
  return element;
}
