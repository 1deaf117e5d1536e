// The labelled controls that forms are made of.

import { button, dropdown, make, say } from "./dom.js";
import { colourOf, inkOn } from "./palette.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} name
 * @param {Child} control
 */
export function field(name, control, hint = "") {
  return make("label", "wb-field", { title: hint }, make("span", "", {}, name), control);
}

/**
 * @param {string} name
 * @param {string[][]} options Each a value and its text.
 * @param {string} current
 * @param {(value: string) => void} chosen
 */
export function choice(name, options, current, chosen) {
  const select = dropdown(name, chosen);
  select.append(...options.map(([value, text = value]) => make("option", "", { value }, text)));
  select.value = current;
  return select;
}

/**
 * @param {string} name
 * @param {string} value
 * @param {(value: string) => void} changed
 */
export function textBox(name, value, changed, placeholder = "") {
  const input = make("input", "wb-input", { type: "text", value, placeholder, "aria-label": name });
  input.onchange = () => changed(input.value.trim());
  return input;
}

/**
 * @param {string} name
 * @param {number | null | undefined} value
 * @param {(value: number | null) => void} changed Null when it is emptied.
 */
export function numberBox(name, value, changed, placeholder = "") {
  const options = { type: "number", step: "any", placeholder, "aria-label": name };
  const input = make("input", "wb-input", { ...options, value: value ?? "" });
  input.onchange = () => changed(Number.isNaN(input.valueAsNumber) ? null : input.valueAsNumber);
  return input;
}

/**
 * @param {string} text
 * @param {boolean} checked
 * @param {(on: boolean) => void} changed
 */
export function tickBox(text, checked, changed) {
  const input = make("input", "", { type: "checkbox", checked });
  input.onchange = () => changed(input.checked);
  return make("label", "wb-check", {}, input, text);
}

/**
 * A value's button, in its colour and with its key.
 * @param {number | null} value
 * @param {string} name
 * @param {string} title
 * @param {() => void} pressed
 */
export function valueButton(value, name, title, pressed) {
  const key = value === null ? 0 : value + 1;
  const face = [key < 10 && make("kbd", "", {}, String(key)), make("span", "", {}, name)];
  const element = button(face, title, pressed, "wb-value");
  element.style.setProperty("--value", colourOf(value));
  element.style.setProperty("--on-value", inkOn(value));
  return element;
}

/**
 * Builds an element's content again without taking the keys, or what is half typed, from a control.
 * @param {HTMLElement} element
 * @param {() => void} build
 */
export function rebuild(element, build) {
  const active = /** @type {HTMLInputElement} */ (document.activeElement);
  const name = element.contains(active) && active.getAttribute("aria-label");
  const typed = active instanceof HTMLInputElement && !active.checked ? active.value : null;
  const { scrollTop } = element;
  // Taking a control away makes it report a change, in the middle of this one.
  if (name) active.onchange = null;
  build();
  element.scrollTop = scrollTop;
  const controls = [...element.querySelectorAll("input, select, button")];
  const again = controls.find((control) => name && control.getAttribute("aria-label") === name);
  if (!(again instanceof HTMLElement)) return;
  again.focus({ preventScroll: true });
  if (again instanceof HTMLInputElement && typed !== null && typed !== again.value) {
    const settled = again.value;
    again.value = typed;
    // The browser reports no change for a value that was not typed into this very control.
    const report = () => again.value !== settled && again.dispatchEvent(new Event("change"));
    again.addEventListener("blur", report, { once: true });
    again.addEventListener("keydown", ({ key }) => key === "Enter" && report());
  }
}

/**
 * Its range widens to take in whatever it is shown.
 * @param {string} name
 * @param {number[]} range
 * @param {number} step
 * @param {(value: number) => void} changed Called as it moves.
 */
export function slider(name, [min, max], step, changed, hint = "") {
  const input = make("input", "", { type: "range", min, max, step, "aria-label": name });
  const shown = make("span", "");
  input.oninput = () => changed(input.valueAsNumber);
  /** @param {number} value */
  const show = (value) => {
    if (value < Number(input.min)) input.min = String(Math.floor(value));
    if (value > Number(input.max)) input.max = String(Math.ceil(value));
    input.valueAsNumber = value;
    say(shown, value.toFixed(step < 0.1 ? 2 : 1));
  };
  const element = make(
    "label",
    "wb-slider",
    { title: hint },
    make("span", "", {}, name),
    input,
    shown,
  );
  return { element, show };
}
