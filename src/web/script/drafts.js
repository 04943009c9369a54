// The courses that a teacher has written in this browser, and the one that this tab has open.
//
// A page writes only to a draft that it created itself. So neither another tab nor a file that is
// opened can overwrite one, and the first change after a reload creates a new draft.

import { readStored, removeStored, storedKeys, writeStored } from "./storage.js";

/**
 * @typedef {object} Draft
 * @property {string} key Its storage key, which is empty for the starter course.
 * @property {string} markdown
 * @property {number} changed In milliseconds since 1970, or 0 if that is not known.
 */

/** The prefix of each draft's key. Earlier releases stored a single draft under this key, as plain text. */
const DRAFT_KEY = "draft";
/** Each tab keeps a copy of its open draft in its session storage, where no other tab can delete it. */
const BACKUP_KEY = "open draft backup";

/** @type {(key: string) => Draft | null} */
function storedDraft(key) {
  const stored = readStored(key);
  if (stored === null) return null;
  if (key === DRAFT_KEY) return { key, markdown: stored, changed: 0 };
  return parseDraft(key, stored);
}

/** @type {(key: string, json: string) => Draft | null} */
function parseDraft(key, json) {
  try {
    const { markdown, changed } = JSON.parse(json);
    return typeof markdown === "string" ? { key, markdown, changed: Number(changed) || 0 } : null;
  } catch {
    return null;
  }
}

/** The stored drafts, with the latest first. */
export function storedDrafts() {
  const keys = storedKeys().filter((key) => key.split(" ")[0] === DRAFT_KEY);
  const drafts = keys.flatMap((key) => storedDraft(key) ?? []);
  drafts.sort((a, b) => b.changed - a.changed);
  return drafts;
}

/** @type {Draft | null} */
let openDraft = null;
/** Whether this page created the open draft. */
let ownsDraft = false;

/** The draft in the editor: the one that this tab had open before a reload, or else the latest. @returns {Draft} */
export function draft() {
  if (openDraft) return openDraft;
  const stored = storedDraft(readStored("open draft", "sessionStorage") ?? "");
  const backup = parseDraft("", readStored(BACKUP_KEY, "sessionStorage") ?? "");
  // Another tab has deleted this draft, or the last change could not be stored.
  if (backup && (!stored || stored.changed < backup.changed)) {
    beginDraft(backup.markdown);
    return draft();
  }
  const starter = { key: "", markdown: one("#course").textContent, changed: 0 };
  return selectDraft(stored ?? storedDrafts()[0] ?? starter);
}

/** @param {Draft} chosen */
export function selectDraft(chosen) {
  openDraft = chosen;
  ownsDraft = false;
  writeStored("open draft", chosen.key, "sessionStorage");
  if (chosen.key) writeStored(BACKUP_KEY, JSON.stringify(chosen), "sessionStorage");
  return chosen;
}

/** Creates a draft, and leaves the open one unchanged. Returns false if it can't be stored. @param {string} markdown */
export function beginDraft(markdown) {
  const [unique] = crypto.getRandomValues(new BigUint64Array(1));
  selectDraft({ key: `${DRAFT_KEY} ${unique}`, markdown, changed: 0 });
  ownsDraft = true;
  return changeDraft(markdown);
}

/** Updates the open draft. Returns false if it can't be stored. @type {(markdown: string) => boolean} */
export function changeDraft(markdown) {
  if (!ownsDraft) return beginDraft(markdown);
  const changed = Date.now();
  openDraft = { key: draft().key, markdown, changed };
  writeStored(BACKUP_KEY, JSON.stringify(openDraft), "sessionStorage");
  return writeStored(openDraft.key, JSON.stringify({ markdown, changed }));
}

/** @param {Draft} unwanted */
export function deleteDraft(unwanted) {
  removeStored(unwanted.key);
}
