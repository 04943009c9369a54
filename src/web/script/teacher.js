// The editor of a teacher's own course, and the page that they hand out.

import { field, onPress } from "./actions.js";
import { address, go, showLink } from "./address.js";
import { readBox, writeBox } from "./boxes.js";
import { core } from "./core.js";
import { firstLine, hashOfLine } from "./course.js";
import { askToConfirm } from "./dialog.js";
import { beginDraft, changeDraft, deleteDraft, draft, selectDraft, storedDrafts } from "./drafts.js";
import { notify, save, saveAnswer } from "./share.js";
import { writeStored } from "./storage.js";

/** The page as it was loaded. No script has changed it yet. */
const originalPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const courseBox = /** @type {HTMLTextAreaElement} */ (one("#course"));
/** The maximum number of bytes that are read from a file. It is above the limit of a course in any encoding. */
const MAX_FILE_BYTES = 500_000;

export function fillEditor() {
  writeBox(courseBox, draft().markdown);
  listDrafts();
}

function listDrafts() {
  const others = storedDrafts().filter(({ key }) => key !== draft().key);
  one("#drafts").hidden = others.length === 0;
  one("#drafts summary").textContent = `Your other drafts (${others.length})`;
  one("#drafts ul").replaceChildren(...others.map((other) => draftItem(other, [draft(), ...others])));
}

/** @typedef {import("./drafts.js").Draft} StoredDraft */

/** The line of a draft that the fewest drafts have. It is empty if all have every line. @type {(chosen: StoredDraft, drafts: StoredDraft[]) => string} */
function distinctiveLine(chosen, drafts) {
  const lineSets = drafts.map(({ markdown }) => new Set(markdown.split("\n")));
  let rarest = { line: "", count: drafts.length };
  for (const line of chosen.markdown.split("\n")) {
    const count = lineSets.filter((lines) => lines.has(line)).length;
    if (line.trim() && count < rarest.count) rarest = { line, count };
  }
  return rarest.line;
}

/** @type {(other: StoredDraft, drafts: StoredDraft[]) => DocumentFragment} */
function draftItem(other, drafts) {
  const title = /^# +(.+)/m.exec(other.markdown)?.[1] ?? "No title";
  const when = new Date(other.changed).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });
  const item = /** @type {DocumentFragment} */ (/** @type {HTMLTemplateElement} */ (one("#draft")).content.cloneNode(true));
  one("bdi", item).textContent = title;
  const size = `${Array.from(other.markdown).length.toLocaleString("en-GB")} characters`;
  one(".aside", item).textContent = other.changed ? `${when}, ${size}` : size;
  one("code", item).textContent = distinctiveLine(other, drafts);
  one(".open-draft", item).onclick = () => {
    selectDraft(other);
    fillEditor();
    reviewDraft();
    one("#drafts summary").focus();
  };
  one(".delete-draft", item).onclick = async () => {
    if (await askToConfirm(`Delete this draft of “${title}”? That can't be undone.`, "Delete it")) deleteDraft(other);
    listDrafts();
  };
  return item;
}

/** A course with mistakes can't be tried or handed out. @param {boolean} isValid */
export function enableHandout(isValid) {
  for (const button of all("#try-course, #save-handout")) button.toggleAttribute("disabled", !isValid);
}

function reviewDraft() {
  enableHandout(false);
  showLink(address.link, true);
}

/** Detects UTF-16, which Notepad calls Unicode, by its byte order mark. @param {Uint8Array} bytes */
function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** @param {File} file */
async function openCourse(file) {
  const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES).arrayBuffer());
  let markdown;
  try {
    // A truncated file may end in the middle of a character.
    markdown = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes, { stream: file.size > bytes.length });
  } catch {
    const [before] = new TextDecoder(encodingOf(bytes)).decode(bytes).split("\ufffd", 1);
    notify(`Not opened: line ${before.split("\n").length} has a character that can't be read. Save the file as UTF-8.`);
    return;
  }
  one("#unstored").hidden = beginDraft(markdown);
  fillEditor();
  one("#drafts").setAttribute("open", "");
  reviewDraft();
}

/** @param {string} markdown The course as students receive it. */
function handoutPage(markdown) {
  const page = /** @type {HTMLElement} */ (originalPage.cloneNode(true));
  const written = firstLine(draft().markdown);
  const firstLineHash = written === firstLine(markdown) ? undefined : hashOfLine(written);
  const contents = { markdown, firstLineHash, python: field("[name=python]").value };
  // Without a `<`, nothing in the course can end the element that holds it.
  one("#handout", page).textContent = JSON.stringify(contents).replaceAll("<", "\\u003c");
  one("title", page).textContent = one("#course-title").textContent;
  one("#to-write", page).hidden = true;
  return `<!DOCTYPE html>\n${page.outerHTML}\n`;
}

courseBox.addEventListener("input", () => {
  const { key } = draft();
  one("#unstored").hidden = changeDraft(readBox(courseBox));
  if (draft().key !== key) listDrafts();
  reviewDraft();
});

// Another tab has stored something.
window.addEventListener("storage", listDrafts);

field("#course-file").addEventListener("change", () => {
  const file = field("#course-file").files?.[0];
  if (file) openCourse(file);
  // The same file can then be opened again, after it is fixed.
  field("#course-file").value = "";
});

onPress("[data-line]", (button) => {
  const lines = courseBox.value.split("\n");
  const before = lines.slice(0, Number(button.dataset.line) - 1);
  const start = before.reduce((length, line) => length + line.length + 1, 0);
  courseBox.focus();
  courseBox.setSelectionRange(start, start + (lines[before.length]?.length ?? 0));
  courseBox.scrollTop = (courseBox.scrollHeight * before.length) / lines.length - courseBox.clientHeight / 2;
});

onPress("#try-course", () => {
  writeStored("trying", "yes", "sessionStorage");
  go(`lesson=contents&python=${field("[name=python]").value}`);
});

onPress("#stop-trying", () => {
  writeStored("trying", "no", "sessionStorage");
  go(`lesson=contents&python=${field("[name=python]").value}`);
});

onPress("#open-course", () => field("#course-file").click());
onPress("#save-handout", async () => {
  const reply = await core.ask("handout-course", "", { course: draft().markdown });
  if (reply?.answer) save(handoutPage(reply.answer), "course.html", "text/html");
  else notify(`Not saved: ${reply?.error ?? "the course changed"}.`);
});
onPress("#save-course", () => save(draft().markdown, "course.md", "text/markdown"));
onPress("#save-built-in", () => saveAnswer("built-in-course", "lessons.md", "text/markdown"));
