// Offers the way back to what the reader typed, once an example has taken its place.

import { onPress } from "./actions.js";
import { address, go, query } from "./address.js";
import { OPENINGS } from "./openings.js";

/** @typedef {"text" | "code"} Kind */

/** @type {Partial<Record<Kind, string>>} The link that each of the two tabs showed last. */
const lastShown = {};
/** @type {Partial<Record<Kind, string>>} The link with the reader's own input, which another replaced. */
const replaced = {};

/** @type {(keys: URLSearchParams) => Kind | undefined} */
function kindOf(keys) {
  if (keys.has("lesson")) return undefined;
  return keys.has("code") ? "code" : "text";
}

/** @type {(link: string, kind: Kind) => string} */
const inputOf = (link, kind) => new URLSearchParams(link).getAll(kind).join("\0");

const exampleLinks = all(".examples a").map((anchor) => anchor.getAttribute("href")?.slice(1) ?? "");
const stockLinks = [...Object.values(OPENINGS), ...exampleLinks];

/** Call this before a link takes the place of what is in the boxes. @param {string} link */
export function keepWhatIsReplaced(link) {
  const kind = kindOf(new URLSearchParams(link));
  const before = kind && lastShown[kind];
  if (!kind || !before) return;
  const input = inputOf(before, kind);
  const isOwn = input !== "" && [link, ...stockLinks].every((other) => inputOf(other, kind) !== input);
  if (isOwn) replaced[kind] = before;
}

export function fillUndo() {
  const kind = kindOf(query());
  if (kind) lastShown[kind] = address.link;
  one("#undo").hidden = !kind || !replaced[kind];
}

onPress("#undo", () => {
  const kind = kindOf(query());
  const link = kind && replaced[kind];
  if (!kind || !link) return;
  delete replaced[kind];
  keepWhatIsReplaced(link);
  go(link);
  one(kind === "code" ? "#code" : "#text-0").focus();
});
