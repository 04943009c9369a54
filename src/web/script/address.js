// The link, which holds all that is on the screen. Every change of it sends the event "linked".

/** Browsers and forums cut or refuse longer addresses. */
export const MAX_LINK_LENGTH = 32_000;
/** Typing after a pause of this many milliseconds gets its own entry in the history. */
const TYPING_PAUSE_MS = 1500;
const KEY_ORDER = `lesson part exercise variant name guess pick answers text code input as escapes repeat origin then
  python course-python platform view focus language beside explain panel step title question`.split(/\s+/);

export const address = {
  /** The part of the address after `#`. */
  link: "",
  /** @type {string[]} The next edit drops these. */
  damagedKeys: [],
  /** Whether the last change was typed, so that the boxes are right already. */
  isTyping: false,
  lastTyped: -Infinity,
};

export const query = () => new URLSearchParams(address.link);

/** Shows a link that is in the address already. @param {string} link */
export function showLink(link, isTyping = false) {
  Object.assign(address, { link, isTyping, damagedKeys: [] });
  address.lastTyped = isTyping ? performance.now() : -Infinity;
  document.dispatchEvent(new Event("linked"));
}

/** @param {string} link */
export function go(link, isTyping = false) {
  const isContinued = isTyping && performance.now() - address.lastTyped < TYPING_PAUSE_MS;
  writeHistory(link, isContinued ? "replaceState" : "pushState");
  showLink(link, isTyping);
}

/** Gives some keys new values. An empty list drops its key. @param {Record<string, string[]>} changes */
export function edit(changes, isTyping = false) {
  go(linkWith(changes), isTyping);
}

/** Notes a change that is on the screen already. @param {Record<string, string[]>} changes */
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
    // Some frames forbid it, and Safari limits how often. The page works without.
  }
}

/** @param {string} link */
export function fullAddress(link) {
  return `${location.href.split("#")[0]}#${link}`;
}
