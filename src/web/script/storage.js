// Remembers things in the browser. Where that is forbidden, they last until the page is closed.

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

const PREFIX = "pystr-inspect ";

/** @type {Map<string, string>} What could not be stored. */
const unstored = new Map();

/** @type {(key: string, shelf?: Shelf) => string | null} */
export function recall(key, shelf = "localStorage") {
  try {
    return unstored.get(key) ?? window[shelf].getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** False if it will not outlast the page. @type {(key: string, value: string, shelf?: Shelf) => boolean} */
export function remember(key, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(PREFIX + key, value);
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
    return false;
  }
}

/** @param {string} key */
export function forget(key) {
  unstored.delete(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Then it was never stored there.
  }
}

export function storedKeys() {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return [...new Set([...own.map((key) => key.slice(PREFIX.length)), ...unstored.keys()])];
  } catch {
    return [...unstored.keys()];
  }
}
