// Makes long lists and lists of commands easy to use by keyboard.

/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

/**
 * Make Tab visit only one row of a list, and the up and down arrows move between its rows. A row
 * that is itself a button is pressed when an arrow reaches it. The rows may change at any time.
 * @param {HTMLElement} list
 * @param {string} [selector] Matches the rows.
 */
export function arrowKeysForRows(list, selector = ".wb-recording") {
  /** @param {Element} row */
  const controlsOf = (row) =>
    /** @type {HTMLElement[]} */ (
      row.matches("button") ? [row] : [...row.querySelectorAll("input, button")]
    );
  const rows = () =>
    [...list.querySelectorAll(`:is(${selector}):not([hidden])`)].filter(
      (row) => controlsOf(row).length,
    );
  /** @param {Element} row */
  const hasFocus = (row) => row.contains(document.activeElement);

  function setTabStops() {
    const all = rows();
    const stop = all.find(hasFocus) ?? all.find((row) => row.matches("[aria-current=true]"));
    for (const row of all)
      for (const control of controlsOf(row)) control.tabIndex = row === (stop ?? all[0]) ? 0 : -1;
  }
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "aria-current"] };
  new MutationObserver(setTabStops).observe(list, changes);
  list.addEventListener("focusin", setTabStops);

  list.addEventListener("keydown", (event) => {
    const all = event.key in STEPS ? rows() : [];
    const index = all.findIndex(hasFocus);
    if (index < 0) return;
    event.preventDefault();
    event.stopPropagation();
    const next = all[index + STEPS[event.key]];
    // A held key would ask the kernel for each recording that it passed.
    if (!next || event.repeat) return;
    const control = controlsOf(next)[controlsOf(all[index]).findIndex(hasFocus)];
    control?.focus();
    if (control === next) control.click();
  });
}

/**
 * Make the arrow keys open a drop-down list of commands. They would otherwise run its first one.
 * @param {HTMLSelectElement} select
 */
export function openOnArrowKeys(select) {
  select.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || !select.showPicker) return;
    event.preventDefault();
    select.showPicker();
  });
  return select;
}
