// Builds DOM elements. Text always goes in as text, never as markup.

import { wordsOfName } from "./formatting.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Create an element. `role` and properties with a hyphen in their name are set as attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [classes]
 * @param {[properties: Record<string, unknown>, ...children: Child[]] | Child[]} content Its
 *   children, after a plain object of its properties if it has any.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, classes, ...content) {
  const properties = content[0]?.constructor === Object ? content.shift() : null;
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-") || name === "role") element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  fill(element, .../** @type {Child[]} */ (content));
  return element;
}

/**
 * Replace an element's children, leaving out those that are false, null, undefined or empty.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * Set an element's text if it differs. This is cheap enough to call in every frame.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Create an element for a name such as "HeadLog_P01", which wraps between the name's words.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} classes
 * @param {string} name
 */
export function wrappingName(tag, classes, name) {
  const words = wordsOfName(name).flatMap((word) => [make("wbr"), word]);
  return make(tag, `wb-name ${classes}`, ...words.slice(1));
}

/** Whether the last click started a request. */
let lastClickWasRequest = false;

/**
 * Create a button. If `onclick` returns a promise, the click counts as a request, and a double
 * click sends it only once. The second click is ignored even if the page has changed under the
 * pointer and it lands on another button.
 * @param {Child | Child[]} content The text and icons on the button.
 * @param {string} title The tooltip. It is also the accessible name of a button that has only an
 *   icon.
 * @param {() => unknown} onclick
 * @param {string} [classes]
 */
export function button(content, title, onclick, classes = "") {
  let pending = false;
  /** @param {MouseEvent} event */
  function click({ detail: clicks }) {
    if (pending || (clicks > 1 && lastClickWasRequest)) return;
    const result = onclick();
    pending = lastClickWasRequest = result instanceof Promise;
    if (result instanceof Promise) result.finally(() => (pending = false));
  }
  const properties = { type: "button", title, onclick: click };
  const element = make("button", `wb-button ${classes}`, properties, ...[content].flat());
  if (!element.textContent) element.setAttribute("aria-label", title);
  return element;
}

/**
 * Mark a toggle button as pressed or not.
 * @param {HTMLElement} element
 * @param {boolean} on
 */
export function setPressed(element, on) {
  element.setAttribute("aria-pressed", String(on));
}

/**
 * Create a button for each name, and a `mark` function that shows one of them as pressed.
 * @param {string[]} names
 * @param {(name: string) => unknown} chosen
 * @param {(name: string) => string} [tooltip]
 */
export function buttonGroup(names, chosen, tooltip = () => "") {
  const buttons = names.map((name) => button(name, tooltip(name), () => chosen(name)));
  /** @param {string} name */
  const mark = (name) => buttons.forEach((one, i) => setPressed(one, names[i] === name));
  return { buttons, mark };
}

/**
 * Create a row of tabs with `first` selected, and call `chosen` when one is clicked.
 * @param {string} title
 * @param {string[]} names
 * @param {string} first
 * @param {(name: string) => void} chosen
 */
export function tabs(title, names, first, chosen) {
  const { buttons, mark } = buttonGroup(names, (name) => void (mark(name), chosen(name)));
  mark(first);
  return make("nav", "wb-tabs", { "aria-label": title }, ...buttons);
}

/**
 * Create a row of tabs that shows one of `panels` at a time, starting with the first.
 * @param {string} title
 * @param {Record<string, HTMLElement>} panels By the name of their tab.
 * @param {(name: string) => void} [switched] Called after a tab is clicked.
 */
export function panelTabs(title, panels, switched) {
  const names = Object.keys(panels);
  /** @param {string} shown */
  const show = (shown) => names.forEach((name) => (panels[name].hidden = name !== shown));
  show(names[0]);
  return tabs(title, names, names[0], (name) => (show(name), switched?.(name)));
}

/**
 * Create an empty drop-down list that calls `chosen` when the user picks an option.
 * @param {string} name
 * @param {(value: string) => void} [chosen]
 */
export function dropdown(name, chosen) {
  const select = make("select", "wb-select", { title: name, "aria-label": name });
  select.onchange = () => chosen?.(select.value);
  return select;
}

/**
 * Set a drop-down list's options and its current value. The options are rebuilt only if they have
 * changed, so that an open list stays open.
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} current
 * @param {(value: string) => string} [label]
 */
export function setOptions(select, values, current, label = (value) => value) {
  const old = [...select.options].map((option) => option.value);
  if (JSON.stringify(old) !== JSON.stringify(values)) {
    fill(select, ...values.map((value) => make("option", "", { value }, label(value))));
  }
  select.value = current;
}

/**
 * Save bytes as a file in the user's downloads. Do nothing if there are none, as after a failed
 * request.
 * @param {string} name
 * @param {DataView | Blob | null | undefined | void} bytes
 */
export function download(name, bytes) {
  if (!bytes) return;
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (bytes)]));
  make("a", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Create a message that covers a view which could not be shown.
 * @param {string} text
 */
export function failureMessage(text) {
  return make("p", "wb-empty wb-stack", { role: "alert" }, text);
}

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  back: "M4 4v8M12 4L7 8l5 4z",
  forward: "M12 4v8M4 4l5 4-5 4z",
  loop: "M3 8V7a2.5 2.5 0 012.5-2.5H13l-2-2M13 8v1a2.5 2.5 0 01-2.5 2.5H3l2 2",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 4v8M13.5 4v8M5 8h6",
  pencil: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  close: "M4 4l8 8M12 4l-8 8",
  star: "M8 2.2l1.8 3.7 4 .6-2.9 2.8.7 4L8 11.4l-3.6 1.9.7-4L2.2 6.5l4-.6z",
  left: "M9.5 4l-4 4 4 4",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
  upload: "M8 10.5v-8M5 5.5l3-3 3 3M3 13.5h10",
  sound: "M2.5 6.5v3h2l3 2.5V4l-3 2.5zM10.5 5.5a3.5 3.5 0 010 5",
};

/**
 * Create one of the built-in icons as an SVG element.
 * @param {keyof typeof ICONS} name
 */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(namespace, tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `wb-icon wb-icon-${name}`);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/**
 * Call `resized` whenever an element's size changes, until `signal` aborts.
 * @param {Element} element
 * @param {() => void} resized
 * @param {AbortSignal} signal
 */
export function onResize(element, resized, signal) {
  const observer = new ResizeObserver(resized);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}
