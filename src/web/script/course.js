// The page's current course, and the student's progress in it.

import { address, query } from "./address.js";
import { core } from "./core.js";
import { draft } from "./drafts.js";
import { readStored, removeStored, storedKeys, writeStored } from "./storage.js";

/**
 * Only a page that a teacher has saved has one. It has `firstLineHash` if a comment was removed from
 * the course's first line.
 * @type {{markdown: string, firstLineHash?: string, python: string} | null}
 */
export const handout = JSON.parse(one("#handout").textContent);

export const isTryingDraft = () => !handout && readStored("trying", "sessionStorage") === "yes";

/** The current course's Markdown, or null for the built-in course. */
function courseMarkdown() {
  if (query().get("lesson") === "write" || isTryingDraft()) return draft().markdown;
  return handout?.markdown ?? null;
}

const MARKS = ["seen", "right"];
const OUTCOMES = ["right", "wrong", "shown", "missed", "unrecorded"];

const MARKS_PREFIX = "progress ";

/** @param {string} markdown */
export const firstLine = (markdown) => markdown.trimStart().split("\n", 1)[0];

/** The 64-bit FNV-1a hash of the line's UTF-8. @param {string} line */
export function hashOfLine(line) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(line)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

/** The course's first line identifies its progress, which therefore survives other edits. */
function progressName() {
  const hash = query().get("lesson") === "write" ? undefined : handout?.firstLineHash;
  if (!hash) return firstLine(courseMarkdown() ?? "");
  // An earlier handout of this course still had the comment, and stored its progress under the whole line.
  const storedNames = storedKeys().filter((key) => key.startsWith(MARKS_PREFIX)).map((key) => key.slice(MARKS_PREFIX.length));
  return storedNames.find((name) => hashOfLine(name) === hash) ?? hash;
}

function progressKeys() {
  const name = progressName();
  return { marks: MARKS_PREFIX + name, firstTries: `first tries ${name}` };
}

/** Reads a stored object, and skips its invalid entries. @type {(key: string, isValid: (value: any) => boolean) => Record<string, any>} */
function validEntries(key, isValid) {
  try {
    const entries = Object.entries(JSON.parse(readStored(key) ?? "{}"));
    return Object.fromEntries(entries.filter(([, value]) => isValid(value)));
  } catch {
    return {};
  }
}

/** @returns {import("./core.js").Progress} */
function storedProgress() {
  const keys = progressKeys();
  return {
    marks: validEntries(keys.marks, (mark) => MARKS.includes(mark)),
    firstTries: validEntries(keys.firstTries, (it) => OUTCOMES.includes(it?.outcome) && typeof it.guess === "string"),
  };
}

/** @type {(keys: ReturnType<typeof progressKeys>, progress: import("./core.js").Progress) => void} */
function storeProgress(keys, progress) {
  writeStored(keys.marks, JSON.stringify(progress.marks));
  writeStored(keys.firstTries, JSON.stringify(progress.firstTries));
}

/** Asks the core for the current screen. If it has migrated the progress to new ids, that is stored. */
export async function requestScreen() {
  const keys = progressKeys();
  const reply = await core.ask("page", address.link, courseRequest());
  if (reply?.progress) storeProgress(keys, reply.progress);
  return reply;
}

/** Records the guess in a link as the student's own. Opening a link never records one. @param {string} link */
export async function recordGuess(link) {
  const keys = progressKeys();
  const request = courseRequest();
  let reply = null;
  while (!reply) reply = await core.ask("progress", link, request);
  if (reply.progress) storeProgress(keys, reply.progress);
}

export function forgetProgress() {
  for (const key of Object.values(progressKeys())) removeStored(key);
}

/** The course and the progress, which are sent to the core with the link. */
export function courseRequest() {
  return query().has("lesson") ? { course: courseMarkdown(), progress: storedProgress() } : {};
}
