// Stores values in the browser. Where that is forbidden, they are kept in memory until the page is closed.

/** @typedef {"localStorage" | "sessionStorage"} StorageArea */

const PREFIX = "pystr-inspect ";

/** @type {Map<string, string>} The values that could not be stored. */
const unstored = new Map();

/** @type {(key: string, area?: StorageArea) => string | null} */
export function readStored(key, area = "localStorage") {
  try {
    return unstored.get(key) ?? window[area].getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Returns false if the value is kept only in memory. @type {(key: string, value: string, area?: StorageArea) => boolean} */
export function writeStored(key, value, area = "localStorage") {
  try {
    window[area].setItem(PREFIX + key, value);
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
    return false;
  }
}

/** @param {string} key */
export function removeStored(key) {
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
