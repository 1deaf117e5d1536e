// The labelled controls that forms are made of.

import { button, dropdown, make, setText } from "./dom.js";
import { keyOfValue } from "./keys.js";
import { setValueColours } from "./palette.js";

/** @import { Child } from "./dom.js" */

/**
 * Put a visible label in front of a control. `hint` is the tooltip.
 * @param {string} name
 * @param {Child} control
 */
export function field(name, control, hint = "") {
  return make("label", "wb-field", { title: hint }, make("span", "", name), control);
}

/**
 * Create a drop-down list with fixed options.
 * @param {string} name
 * @param {string[][]} options Pairs of a value and its text. The text defaults to the value.
 * @param {string} current
 * @param {(value: string) => void} [chosen]
 */
export function choice(name, options, current, chosen) {
  const select = dropdown(name, chosen);
  select.append(...options.map(([value, text = value]) => make("option", "", { value }, text)));
  select.value = current;
  return select;
}

/**
 * Create a text box that calls `changed` with the trimmed text after each completed edit.
 * @param {string} name
 * @param {string} value
 * @param {(value: string) => void} [changed]
 */
export function textBox(name, value, changed, placeholder = "") {
  const input = make("input", "wb-input", { type: "text", value, placeholder, "aria-label": name });
  input.onchange = () => changed?.(input.value.trim());
  return input;
}

/**
 * Create a number box that calls `changed` after each completed edit.
 * @param {string} name
 * @param {number | null | undefined} value
 * @param {(value: number | null) => void} changed It receives null if the box was emptied.
 */
export function numberBox(name, value, changed, placeholder = "") {
  const options = { type: "number", step: "any", placeholder, "aria-label": name };
  const input = make("input", "wb-input", { ...options, value: value ?? "" });
  input.onchange = () => changed(Number.isNaN(input.valueAsNumber) ? null : input.valueAsNumber);
  return input;
}

/**
 * Create a tick box with its label. The box itself is the result's `input`.
 * @param {string} text
 * @param {boolean} checked
 * @param {(on: boolean) => void} changed
 */
export function tickBox(text, checked, changed) {
  const input = make("input", "", { type: "checkbox", checked });
  input.onchange = () => changed(input.checked);
  return Object.assign(make("label", "wb-check", input, text), { input });
}

/**
 * Create the button for one of an attitude's values, in its colour and showing its key.
 * @param {number | null} value The value's index, or null for the button that clears labels.
 * @param {string} name
 * @param {string} title
 * @param {() => void} pressed
 * @param {string} [kind] The attitude's kind, on which the keys depend.
 */
export function valueButton(value, name, title, pressed, kind = "state") {
  const key = keyOfValue(value, kind);
  const content = [key && make("kbd", "", key), make("span", "", name)];
  const element = button(content, title, pressed, "wb-value");
  setValueColours(element, value);
  return element;
}

/**
 * Return what tells a control apart from those around it: its label, or else its tooltip and text.
 * @param {Element} control
 */
function identityOf(control) {
  const worded = control.matches("button, summary") ? control : control.closest(".wb-check");
  const text = worded && `${worded.getAttribute("title")} ${worded.textContent}`;
  return control.getAttribute("aria-label") ?? text;
}

/**
 * Run `build` to replace an element's content, while keeping the scroll position, the focus, and any
 * half-typed text with its selection. Controls are matched by `identityOf`.
 * @param {HTMLElement} element
 * @param {() => void} build
 */
export function rebuild(element, build) {
  const active = /** @type {HTMLInputElement} */ (document.activeElement);
  const name = element.contains(active) && identityOf(active);
  const typed = active.matches("input:not([type=checkbox])") ? active.value : null;
  const { selectionStart, selectionEnd } = active;
  const { scrollTop } = element;
  // Removing a focused control fires its change event, which would interrupt this rebuild.
  if (name) active.onchange = null;
  build();
  element.scrollTop = scrollTop;
  const controls = [...element.querySelectorAll("input, select, button, summary")];
  const replacement = controls.find((control) => name && identityOf(control) === name);
  if (!(replacement instanceof HTMLElement)) return;
  replacement.focus({ preventScroll: true });
  if (replacement instanceof HTMLInputElement && typed !== null && typed !== replacement.value) {
    const savedValue = replacement.value;
    replacement.value = typed;
    // The browser reports no change for a value that was not typed into this very control.
    const report = () =>
      replacement.value !== savedValue && replacement.dispatchEvent(new Event("change"));
    replacement.addEventListener("blur", report, { once: true });
    replacement.addEventListener("keydown", ({ key }) => key === "Enter" && report());
  }
  if (replacement instanceof HTMLInputElement && typeof selectionStart === "number")
    replacement.setSelectionRange(selectionStart, selectionEnd);
}

/**
 * Create a labelled slider. Return its element and a `show` function that sets its value. The range
 * widens to include any value that is shown.
 * @param {string} name
 * @param {number[]} range
 * @param {number} step
 * @param {(value: number) => void} changed Called continuously while the slider moves.
 */
export function slider(name, [min, max], step, changed, hint = "") {
  const input = make("input", "", { type: "range", min, max, step, "aria-label": name });
  const shown = make("span");
  input.oninput = () => changed(input.valueAsNumber);
  /** @param {number} value */
  const show = (value) => {
    if (value < Number(input.min)) input.min = String(Math.floor(value));
    if (value > Number(input.max)) input.max = String(Math.ceil(value));
    input.valueAsNumber = value;
    setText(shown, value.toFixed(step < 0.1 ? 2 : 1));
  };
  const label = make("span", "", name);
  return { element: make("label", "wb-slider", { title: hint }, label, input, shown), show };
}
