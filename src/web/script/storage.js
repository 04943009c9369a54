// Remembers things in the browser. Where that is forbidden, they last until the page is closed.

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/** @type {Map<string, string>} What could not be stored. */
const unstored = new Map();

/** @type {(key: string, shelf?: Shelf) => string | null} */
export function recall(key, shelf = "localStorage") {
  try {
    return unstored.get(key) ?? window[shelf].getItem(`pystr-inspect ${key}`);
  } catch {
    return null;
  }
}

/** @type {(key: string, value: string, shelf?: Shelf) => void} */
export function remember(key, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`pystr-inspect ${key}`, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}
