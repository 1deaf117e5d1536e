// Shows a run on the page, and lets mouse and keyboard drive it while no headset does.

import { button, fill, make, say } from "../../controls/dom.js";
import { buildHand, FOLLOWED } from "../../scene/person.js";
import { place } from "../../scene/shapes.js";
import { FirstPerson } from "./first-person.js";

/** @import { ScenarioView } from "./scenario-scene.js" */
/** @import { Run } from "./study-run.js" */
/** @import { Bridge } from "../../scene/three-bridge.js" */

const [FIELD_OF_VIEW, LONGEST_FRAME] = [62, 0.25];

/**
 * @param {Run} run
 * @param {HTMLElement} scene
 * @param {Bridge} bridge
 * @param {ScenarioView} view
 * @param {() => boolean} driving
 * @param {AbortSignal} signal Ends with the run.
 */
export function runAtDesk(run, scene, bridge, view, driving, signal) {
  const person = new FirstPerson();
  const { camera, controls } = bridge;
  const hand = buildHand(view.shapes, bridge.cast, FOLLOWED, 1);
  const [card, subtitle, hint] = ["wb-run-card wb-stack", "wb-subtitle", "wb-run-hint"].map((c) =>
    make("div", c),
  );
  const readouts = make("div", "wb-run-readouts wb-row", { role: "status" });
  const cover = make("div", "wb-run", { tabIndex: 0 }, hint, readouts, subtitle, card);
  const { fov } = camera;
  let [last, shown] = [0, ""];

  /** @param {number} milliseconds */
  function frame(milliseconds) {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    const now = milliseconds / 1000;
    const seconds = Math.min(now - last, LONGEST_FRAME);
    last = now;
    cover.classList.toggle("wb-run-away", !driving());
    if (!scene.clientWidth) return run.take?.stop("The page was left.");
    say(subtitle, run.subtitle);
    const captions = run.readouts.filter(({ text }) => text);
    if (shown !== (shown = JSON.stringify(captions))) fill(readouts, ...captions.map(chip));
    if (!driving()) return;
    const body = person.step(run.set, seconds);
    run.step(now, seconds, body);
    say(hint, person.hint(run.set));
    place(camera, body.head);
    place(hand, body.hands[1].pose);
    view.show(run.set, body.eye);
    bridge.redraw();
  }

  function showCard() {
    const { title = "", text = "", buttons = [], even, fixed, from = 0 } = run.card ?? {};
    const row = buttons.map(({ name, press }, i) =>
      button(name, "", press, i || even ? "" : "wb-primary"),
    );
    for (const one of row) one.disabled = true;
    setTimeout(() => row.forEach((one) => (one.disabled = false)), from + 20 - performance.now());
    fill(
      card,
      make("h2", "", {}, title),
      make("p", "", {}, text),
      make("div", "wb-row", {}, ...row),
    );
    card.hidden = !run.card;
    card.classList.toggle("wb-run-aside", !!fixed);
    cover.focus({ preventScroll: true });
  }

  cover.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (FirstPerson.takes(event.code)) person.keys.add(event.code);
    else if (event.code === "KeyE") event.repeat || person.handle(run.set);
    else if (event.key === "Escape") run.take?.stop("It was stopped.");
    else if (event.key === "Enter" && event.target === cover && !run.card?.even && !event.repeat)
      run.card?.buttons[0]?.press();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  cover.onkeyup = ({ code }) => person.keys.delete(code);
  cover.onblur = () => person.keys.clear();
  cover.onpointerdown = ({ target, pointerId }) =>
    target === cover && cover.setPointerCapture(pointerId);
  cover.onpointermove = ({ pointerId, movementX, movementY }) =>
    cover.hasPointerCapture(pointerId) && person.look(movementX, movementY);
  const hidden = () => document.hidden && driving() && run.take?.stop("The page was hidden.");
  document.addEventListener("visibilitychange", hidden, { signal });

  /** @type {(fov: number, running: boolean) => void} */
  const lens = (fov, running) => {
    controls.enabled = !running;
    Object.assign(camera, { fov }).updateProjectionMatrix();
  };
  lens(FIELD_OF_VIEW, true);
  scene.append(cover);
  run.watch("card", showCard, signal);
  run.watch("set", () => (person.enter(run.set), place(hand, null)), signal);
  signal.addEventListener(
    "abort",
    () => (lens(fov, false), cover.remove(), bridge.cast.remove(hand)),
  );
  requestAnimationFrame(frame);
}

/** @param {import("../../xr/boards.js").Caption} caption */
function chip({ text, colour = "#15181d", ink = "#ffffff" }) {
  const element = make("span", "", {}, text);
  Object.assign(element.style, { background: colour, color: ink });
  return element;
}
