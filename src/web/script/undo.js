// Lets the user restore what they typed after an example has replaced it.

import { onPress } from "./actions.js";
import { address, go, query } from "./address.js";
import { INITIAL_LINKS } from "./initial-links.js";
import { readStored, writeStored } from "./storage.js";

/** @typedef {"text" | "code"} Kind */

/**
 * @typedef {object} UndoHistory
 * @property {string} lastShown The link that the tab showed last.
 * @property {string[]} replaced The links with the user's own input that others have replaced. The latest is last.
 */

/** @type {(kind: Kind) => UndoHistory} */
function storedHistory(kind) {
  try {
    const { lastShown, replaced } = JSON.parse(readStored(`undo ${kind}`, "sessionStorage") ?? "");
    return { lastShown: String(lastShown), replaced: replaced.map(String) };
  } catch {
    return { lastShown: "", replaced: [] };
  }
}

const histories = { text: storedHistory("text"), code: storedHistory("code") };

window.addEventListener("pagehide", () => {
  for (const [kind, kept] of Object.entries(histories)) writeStored(`undo ${kind}`, JSON.stringify(kept), "sessionStorage");
});

/** @type {(keys: URLSearchParams) => Kind | undefined} */
function kindOf(keys) {
  if (keys.has("lesson")) return undefined;
  return keys.has("code") ? "code" : "text";
}

/** @type {(link: string, kind: Kind) => string} */
const inputOf = (link, kind) => new URLSearchParams(link).getAll(kind).join("\0");

const exampleLinks = all(".examples a").map((anchor) => anchor.getAttribute("href")?.slice(1) ?? "");
const builtInLinks = [...Object.values(INITIAL_LINKS), ...exampleLinks];

/** Whether `before` has input that the user typed, and `after` has other input. @type {(before: string, after: string, kind: Kind) => boolean} */
function losesInput(before, after, kind) {
  const input = inputOf(before, kind);
  return input !== "" && [after, ...builtInLinks].every((other) => inputOf(other, kind) !== input);
}

/** Call this before a link replaces the contents of the text boxes. @param {string} link */
export function keepWhatIsReplaced(link) {
  const kind = kindOf(new URLSearchParams(link));
  if (!kind) return;
  const { lastShown, replaced } = histories[kind];
  if (!losesInput(lastShown, link, kind)) return;
  const others = replaced.filter((other) => inputOf(other, kind) !== inputOf(lastShown, kind));
  histories[kind].replaced = [...others, lastShown];
}

export function fillUndo() {
  const kind = kindOf(query());
  if (kind) histories[kind].lastShown = address.link;
  one("#undo").hidden = !kind || histories[kind].replaced.length === 0;
}

onPress("#undo", () => {
  const kind = kindOf(query());
  const link = kind && histories[kind].replaced.pop();
  if (!kind || !link) return;
  // The current input goes to the other end, so repeated presses go through every input and lose none.
  if (losesInput(address.link, link, kind)) histories[kind].replaced.unshift(address.link);
  go(link);
  one(kind === "code" ? "#code" : "#text-0").focus();
});
