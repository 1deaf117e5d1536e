// The dialog for creating or editing an attitude.

import { button, icon, make } from "../controls/dom.js";
import { openForm } from "../controls/form-dialog.js";
import { colourOf } from "../controls/palette.js";

/** @import { Session } from "../state/session.js" */

/**
 * Open a dialog that creates an attitude, or that renames one and its values and adds values to it.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {string | null} old The name of the attitude to edit, or null to create one.
 */
export function editAttitude(root, session, old) {
  session.labelling.stop();
  const name = textInput("Name", old ?? "", "Such as interest, or shyness");
  const values = make("div", "wb-stack");

  /** @param {string} text */
  function addValue(text) {
    const index = values.children.length;
    const swatch = make("span", "wb-swatch");
    swatch.style.background = colourOf(index);
    const input = textInput(`Value ${index + 1}`, text, "");
    values.append(make("div", "wb-row", swatch, input));
    return input;
  }
  const kept = old ? session.values : ["low", "high"];
  kept.forEach(addValue);

  function save() {
    const typed = [...values.querySelectorAll("input")].map((input) => input.value);
    const wanted = typed.filter((text, index) => text.trim() || index < kept.length);
    return session.link.ask("save attitude", { old, name: name.value, values: wanted });
  }
  const [title, verb] = old ? ["Edit the attitude", "Save"] : ["New attitude", "Create"];
  openForm(
    root,
    title,
    verb,
    save,
    make("h3", "", "What are you judging?"),
    name,
    make("h3", "", "Its values. Put the one that you want to detect last."),
    values,
    button([icon("plus"), "Add a value"], "Add a value", () => addValue("").focus(), "wb-quiet"),
    make("small", "", "Values can be renamed later, but not removed or reordered."),
  );
  name.focus();
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} placeholder
 */
function textInput(label, value, placeholder) {
  const properties = { type: "text", "aria-label": label, value, placeholder };
  return make("input", "wb-input wb-grow", properties);
}
