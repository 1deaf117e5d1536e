// What the latest corrections did to the model, with buttons that go to the labels against them.

import { button, fill, make } from "../controls/dom.js";
import { clockText, rangeText } from "../controls/formatting.js";

/** @import { Session } from "../state/session.js" */

/**
 * Create the part of the Train panel that says what the corrections since the last model did.
 * @param {{signal: AbortSignal}} place
 * @param {Session} session
 */
export function correctionEffect({ signal }, session) {
  const element = make("div", "wb-effect", { role: "status" });
  function show() {
    const { effect, model, training } = session;
    // The two traits arrive separately, so the effect may still be that of another model.
    element.hidden = !model || effect.model !== model.title || training.busy;
    if (element.hidden || !effect.model) return fill(element);
    element.classList.toggle("wb-outdated", !model?.current);
    fill(
      element,
      !model?.current && make("p", "", "This result is from before the latest changes."),
      make("p", "", effect.text),
      ...effect.contradictions.map((moment) => contradictionButton(session, moment)),
    );
  }
  const shown = () => {
    const { effect, model, training } = session;
    return [effect, model?.title, model?.current, training.busy];
  };
  // Going to a moment changes `model`, and drawing again then would take the focus off its button.
  session.onChange("effect model training", shown, show, signal);
  show();
  return element;
}

/**
 * Create the button that goes to a contradicting label and selects it.
 * @param {Session} session
 * @param {import("../kernel/messages.js").ShownEffect["contradictions"][number]} moment
 */
function contradictionButton(session, [recording, actor, start, end, reason]) {
  const name = actor === "user" ? recording : `${recording}, ${actor}`;
  const go = () => session.goToMoment(recording, actor, { start, end });
  const title = `${reason}. Go to ${name}, ${rangeText({ start, end })}`;
  return button(`${name} ${clockText(start, 0)}`, title, go, "wb-quiet");
}
