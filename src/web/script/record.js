// The last page of a course: the student's name and the date, and a copy of it to hand in.

import { field, onPress } from "./actions.js";
import { address, showLink } from "./address.js";
import { forgetProgress } from "./course.js";
import { askToConfirm } from "./dialog.js";
import { notify, save } from "./share.js";
import { readStored, removeStored, writeStored } from "./storage.js";

const NAME_KEY = "student";
/** In code points. File systems allow 255 bytes, and a code point takes up to 4. */
const MAX_FILE_NAME_LENGTH = 60;

export function fillNameAndDate() {
  if (!one("#record")) return;
  field("#student").value = readStored(NAME_KEY) ?? "";
  one("#full-name").textContent = field("#student").value;
  one("#today").textContent = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
}

/** An HTML page with only the record. It has no script and no link. */
function recordPage() {
  const record = /** @type {HTMLElement} */ (one("#record").cloneNode(true));
  const name = one("#full-name", record);
  name.removeAttribute("id");
  one("#student", record).remove();
  for (const link of all("a", record)) link.removeAttribute("href");

  const page = document.implementation.createHTMLDocument(`${one("h3", record).textContent}: ${name.textContent}`);
  page.documentElement.lang = "en";
  page.head.prepend(...all("meta[charset], meta[name=viewport], style").map((part) => part.cloneNode(true)));
  page.body.appendChild(document.createElement("main")).append(record);
  return `<!DOCTYPE html>\n${page.documentElement.outerHTML}\n`;
}

document.addEventListener("input", (event) => {
  if (!around(event, "#student")) return;
  writeStored(NAME_KEY, field("#student").value);
  one("#full-name").textContent = field("#student").value;
  notify("");
});

/** The file's name has only the letters and digits of the student's name, with hyphens between its words. @param {string} student */
function recordFileName(student) {
  const words = ["answers", ...(student.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])];
  return `${Array.from(words.join("-")).slice(0, MAX_FILE_NAME_LENGTH).join("")}.html`;
}

onPress("#save-record", () => {
  const student = field("#student").value.trim();
  if (student) {
    save(recordPage(), recordFileName(student), "text/html");
  } else {
    notify("Type your name first, so that your teacher knows whose record this is.");
    field("#student").focus();
  }
});

onPress("#forget", async () => {
  if (!(await askToConfirm("Forget your name and all your answers to this course? That can't be undone.", "Forget them"))) return;
  forgetProgress();
  removeStored(NAME_KEY);
  showLink(address.link);
});
