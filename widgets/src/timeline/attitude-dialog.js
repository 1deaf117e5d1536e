// The dialog for creating or editing an attitude.

import { button, fill, icon, make, setText } from "../controls/dom.js";
import { tickBox } from "../controls/fields.js";
import { openForm } from "../controls/form-dialog.js";
import { colourOf } from "../controls/palette.js";

/** @import { Session } from "../state/session.js" */

/** @type {Record<string, {name: string, about: string, example: string, heading: string, values: string[]}>} */
const KINDS = {
  state: {
    name: "A state",
    about: "It lasts for a while. For example, a player is engaged, or is waiting.",
    example: "Such as engagement",
    heading: "Name its values. The last one should be the value that you want to detect",
    values: ["low", "high"],
  },
  event: {
    name: "A gesture",
    about: "It happens at one moment. For example, a player nods, or waves.",
    example: "Such as head gestures",
    heading: "Name each gesture. One gesture is enough",
    values: ["", ""],
  },
  scale: {
    name: "A level",
    about: "It rises and falls on a scale. For example, a player’s energy goes from 1 to 5.",
    example: "Such as energy",
    heading: "Name the steps of the scale, from the lowest to the highest",
    values: ["1", "2", "3", "4", "5"],
  },
};
const GESTURE_EXAMPLES = ["Such as nod", "Such as wave"];
const VALUES_HINT = "You can rename values later, but you cannot remove or reorder them.";
const SIDED_HINT =
  "Tick this if “swipe left” and “swipe right” are different gestures. Otherwise the model treats a movement and its mirror image as the same.";

/**
 * Open a dialog that creates an attitude, or that renames one and its values and adds values to it.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {string | null} old The name of the attitude to edit, or null to create one.
 */
export function editAttitude(root, session, old) {
  session.labelling.stop();
  const name = textInput("Name", old ?? "", "");
  const [heading, values] = [make("h3"), make("div", "wb-stack")];
  const typed = () => [...values.querySelectorAll("input")].map((input) => input.value);
  const ofEvents = session.kind === "event";
  const kept = old ? session.values.slice(ofEvents ? 1 : 0) : [];
  const kinds = Object.keys(KINDS).filter((key) => !old || (key === "event") === ofEvents);
  let kind = old ? session.kind : "state";
  const sided = tickBox("Left and right differ", !!old && !!session.attitude?.sided, () => {});

  /** @param {string} text */
  function addValue(text) {
    const index = values.children.length;
    const swatch = make("span", "wb-swatch");
    swatch.style.background = colourOf(kind === "event" ? index + 1 : index);
    const input = textInput(
      `Value ${index + 1}`,
      text,
      kind === "event" ? (GESTURE_EXAMPLES[index] ?? "") : "",
    );
    values.append(make("div", "wb-row", swatch, input));
    return input;
  }

  /** @param {string[]} texts */
  function showValues(texts) {
    setText(heading, KINDS[kind].heading);
    name.placeholder = KINDS[kind].example;
    fill(values);
    texts.forEach(addValue);
  }
  showValues(old ? kept : KINDS[kind].values);

  const kindList = kindChoice(kinds, kind, (chosen) => {
    const isUntouched = !old && typed().join() === KINDS[kind].values.join();
    kind = chosen;
    showValues(isUntouched ? KINDS[kind].values : typed());
  });
  // Someone who clicks a kind types its name next. The arrow keys must stay among the kinds.
  kindList.onclick = ({ detail: clicks }) => clicks && setTimeout(() => name.focus());

  function save() {
    if (!name.value.trim())
      return Promise.reject(new Error("Type a name for what you want to detect."));
    const named = typed().filter((text, index) => text.trim() || index < kept.length);
    // Someone who detects one gesture has usually named it already, in the first box.
    const wanted = kind === "event" && !named.length ? [name.value] : named;
    const attitude = { name: name.value, values: wanted, kind, sided: sided.input.checked };
    // The error on show may be the one that asked for an attitude.
    return session.link
      .ask("save attitude", { old, ...attitude })
      .then(() => session.dismissError());
  }
  const [title, verb] = old
    ? ["Edit the attitude", "Save"]
    : ["What do you want to detect?", "Create"];
  openForm(
    root,
    title,
    verb,
    save,
    kindList,
    make("h3", "", "Give it a name"),
    name,
    make("small", "", "Other pages call this an “attitude”, and list it by this name."),
    heading,
    values,
    button([icon("plus"), "Add a value"], "Add a value", () => addValue("").focus(), "wb-quiet"),
    make("small", "", old ? VALUES_HINT : `Empty a box to leave that value out. ${VALUES_HINT}`),
    sided,
    make("small", "", SIDED_HINT),
  );
  name.focus();
}

/**
 * Create a radio button for each kind of attitude, with an example of it.
 * @param {string[]} kinds
 * @param {string} current
 * @param {(kind: string) => void} chosen
 */
function kindChoice(kinds, current, chosen) {
  const options = kinds.map((kind) => {
    const input = make("input", "", { type: "radio", name: "wb-kind", checked: kind === current });
    input.onchange = () => chosen(kind);
    const { name, about } = KINDS[kind];
    return make("label", "", input, make("b", "", name), make("span", "", about));
  });
  return make("div", "wb-kinds", { role: "radiogroup", "aria-label": "Kind" }, ...options);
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
