// The dialog for creating or editing an attitude.

import { button, fill, icon, make, setText } from "../controls/dom.js";
import { choice, tickBox } from "../controls/fields.js";
import { openForm } from "../controls/form-dialog.js";
import { colourOf } from "../controls/palette.js";

/** @import { Session } from "../state/session.js" */

/** @type {Record<string, {name: string, heading: string, values: string[]}>} */
const KINDS = {
  state: {
    name: "A state that lasts, such as engaged",
    heading: "Its values. Put the one that you want to detect last.",
    values: ["low", "high"],
  },
  event: {
    name: "Gestures or other events, such as a nod",
    heading: "The events to detect",
    values: ["nod", "shake"],
  },
  scale: {
    name: "A scale, such as 1 to 5",
    heading: "Its values, from the lowest to the highest",
    values: ["1", "2", "3", "4", "5"],
  },
};
const SIDED_HINT =
  "Tick this to tell “swipe left” from “swipe right”. Otherwise each example also counts as its mirror image";

/**
 * Open a dialog that creates an attitude, or that renames one and its values and adds values to it.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {string | null} old The name of the attitude to edit, or null to create one.
 */
export function editAttitude(root, session, old) {
  session.labelling.stop();
  const name = textInput("Name", old ?? "", "Such as interest, or gesture");
  const [heading, values] = [make("h3"), make("div", "wb-stack")];
  const typed = () => [...values.querySelectorAll("input")].map((input) => input.value);
  const ofEvents = session.kind === "event";
  const kept = old ? session.values.slice(ofEvents ? 1 : 0) : [];
  const kinds = Object.keys(KINDS).filter((key) => !old || (key === "event") === ofEvents);
  let kind = old ? session.kind : "state";
  const sided = tickBox("Left and right differ", !!old && !!session.attitude?.sided, () => {});
  sided.title = SIDED_HINT;

  /** @param {string} text */
  function addValue(text) {
    const index = values.children.length;
    const swatch = make("span", "wb-swatch");
    swatch.style.background = colourOf(kind === "event" ? index + 1 : index);
    const input = textInput(`Value ${index + 1}`, text, "");
    values.append(make("div", "wb-row", swatch, input));
    return input;
  }

  /** @param {string[]} texts */
  function showValues(texts) {
    setText(heading, KINDS[kind].heading);
    fill(values);
    texts.forEach(addValue);
  }
  showValues(old ? kept : KINDS[kind].values);

  const options = kinds.map((key) => [key, KINDS[key].name]);
  const kindList = choice("Kind", options, kind, (chosen) => {
    const isUntouched = !old && typed().join() === KINDS[kind].values.join();
    kind = chosen;
    showValues(isUntouched ? KINDS[kind].values : typed());
  });
  kindList.classList.add("wb-wide");

  function save() {
    const wanted = typed().filter((text, index) => text.trim() || index < kept.length);
    const attitude = { name: name.value, values: wanted, kind, sided: sided.input.checked };
    return session.link.ask("save attitude", { old, ...attitude });
  }
  const [title, verb] = old ? ["Edit the attitude", "Save"] : ["New attitude", "Create"];
  openForm(
    root,
    title,
    verb,
    save,
    make("h3", "", "What are you judging?"),
    name,
    kindList,
    heading,
    values,
    button([icon("plus"), "Add a value"], "Add a value", () => addValue("").focus(), "wb-quiet"),
    make("small", "", "Values can be renamed later, but not removed or reordered."),
    sided,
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
