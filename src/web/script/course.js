// Which course the page has, and the student's progress in it.

import { query } from "./address.js";
import { recall, remember } from "./storage.js";

/** @type {{markdown: string, python: string} | null} Only a page that a teacher has saved has one. */
export const handout = JSON.parse(one("#handout").textContent);

/** The course in the teacher's editor. */
export const draft = () => recall("draft") ?? one("#course").textContent;

export const isTryingDraft = () => !handout && recall("trying", "sessionStorage") === "yes";

/** Null stands for the built-in course. */
function courseMarkdown() {
  if (query().get("lesson") === "write" || isTryingDraft()) return draft();
  return handout?.markdown ?? null;
}

/** A course is known by its first line, so that its progress outlives an edit. */
function progressKey() {
  const [title] = (courseMarkdown() ?? "").trimStart().split("\n", 1);
  return `progress ${title}`;
}

/** @returns {Record<string, string>} */
function storedProgress() {
  try {
    const marks = Object.entries(JSON.parse(recall(progressKey()) ?? "{}"));
    return Object.fromEntries(marks.filter(([, mark]) => mark === "seen" || mark === "right"));
  } catch {
    return {};
  }
}

/** @param {Record<string, string>} progress */
export function storeProgress(progress) {
  remember(progressKey(), JSON.stringify(progress));
}

/** What the core needs beside the link. */
export function courseRequest() {
  return query().has("lesson") ? { course: courseMarkdown(), progress: storedProgress() } : {};
}
