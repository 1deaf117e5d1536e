// Small preferences that this browser remembers, such as whether a panel is open.

/**
 * Return a remembered preference, or `usual` if there is none or storage is switched off.
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {T}
 */
export function readPreference(name, usual) {
  try {
    return JSON.parse(localStorage.getItem(`workbench ${name}`) ?? "null") ?? usual;
  } catch {
    return usual;
  }
}

/**
 * Remember a preference, unless storage is switched off.
 * @param {string} name
 * @param {unknown} value
 */
export function savePreference(name, value) {
  try {
    localStorage.setItem(`workbench ${name}`, JSON.stringify(value));
  } catch {
    // The preference then lasts only as long as the page.
  }
}
