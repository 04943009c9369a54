// The link (the URL fragment), which holds all UI state. `showLink` emits the event "linked".

/** Browsers and forums truncate or reject longer addresses. */
export const MAX_LINK_LENGTH = 32_000;
/** Typing after a pause of this many milliseconds gets its own entry in the history. */
const TYPING_PAUSE_MS = 1500;
const KEY_ORDER = `lesson part exercise variant name guess pick answers text code input as escapes repeat origin then
  python course-python platform view focus language beside explain panel step title question`.split(/\s+/);

export const address = {
  /** The part of the address after `#`. */
  link: "",
  /** @type {string[]} The invalid keys of the link, which the next edit removes. */
  damagedKeys: [],
  /** Whether the last change was typed, so that the text boxes are already up to date. */
  isTyping: false,
  lastTyped: -Infinity,
};

export const query = () => new URLSearchParams(address.link);

/** Shows the state for a link, without changing the URL or the history. @param {string} link */
export function showLink(link, isTyping = false) {
  Object.assign(address, { link, isTyping, damagedKeys: [] });
  address.lastTyped = isTyping ? performance.now() : -Infinity;
  document.dispatchEvent(new Event("linked"));
}

/** Puts a link in the address and the history, and shows it. @param {string} link */
export function go(link, isTyping = false) {
  const isContinued = isTyping && performance.now() - address.lastTyped < TYPING_PAUSE_MS;
  writeHistory(link, isContinued ? "replaceState" : "pushState");
  showLink(link, isTyping);
}

/** Gives some keys new values. An empty list removes its key. @param {Record<string, string[]>} changes */
export function edit(changes, isTyping = false) {
  go(linkWith(changes), isTyping);
}

/** Updates the link for a change that is already on the screen. @param {Record<string, string[]>} changes */
export function updateLinkInPlace(changes) {
  address.link = linkWith(changes);
  writeHistory(address.link, "replaceState");
}

/** The link with these changes. @param {Record<string, string[]>} changes */
export function linkWith(changes) {
  const old = query();
  for (const key of address.damagedKeys) {
    if (key !== "text" && key !== "code") old.delete(key);
  }
  const fresh = new URLSearchParams();
  for (const key of KEY_ORDER) {
    for (const value of changes[key] ?? old.getAll(key)) fresh.append(key, value);
  }
  return fresh.toString();
}

/** @type {(link: string, how: "pushState" | "replaceState") => void} */
function writeHistory(link, how) {
  try {
    if (link.length <= MAX_LINK_LENGTH) {
      history[how](null, "", fullAddress(link));
    } else {
      // The history entry's state survives a reload too. The address then only names the tab.
      const tab = new URLSearchParams(link).has("code") ? "code" : "text";
      history[how]({ link }, "", fullAddress(`tab=${tab}`));
    }
  } catch {
    // Some iframes forbid the History API, and Safari rate-limits it. The page works without it.
  }
}

/** @param {string} link */
export function fullAddress(link) {
  return `${location.href.split("#")[0]}#${link}`;
}
