// The last page of a course: the student's name and the date, and a copy of it to hand in.

import { field, onPress } from "./actions.js";
import { address, arrive } from "./address.js";
import { forgetProgress } from "./course.js";
import { agrees } from "./dialog.js";
import { save } from "./share.js";
import { forget, recall, remember } from "./storage.js";

const NAME_KEY = "student";

export function signRecord() {
  if (!one("#record")) return;
  field("#student").value = recall(NAME_KEY) ?? "";
  one("#today").textContent = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
}

/** A page with the record alone, which has no script and no link. */
function recordPage() {
  const record = /** @type {HTMLElement} */ (one("#record").cloneNode(true));
  const name = document.createElement("bdi");
  name.textContent = field("#student").value;
  one("#student", record).replaceWith(name);
  for (const link of all("a", record)) link.removeAttribute("href");

  const page = document.implementation.createHTMLDocument(`${one("h3", record).textContent}: ${name.textContent}`);
  page.documentElement.lang = "en";
  page.head.prepend(...all("meta[charset], meta[name=viewport], style").map((part) => part.cloneNode(true)));
  page.body.appendChild(document.createElement("main")).append(record);
  return `<!DOCTYPE html>\n${page.documentElement.outerHTML}\n`;
}

document.addEventListener("input", (event) => {
  if (around(event, "#student")) remember(NAME_KEY, field("#student").value);
});

onPress("#save-record", () => save(recordPage(), "my-answers.html", "text/html"));

onPress("#forget", async () => {
  if (!(await agrees("Forget your name and all your answers to this course? That can't be undone.", "Forget them"))) return;
  forgetProgress();
  forget(NAME_KEY);
  arrive(address.link);
});
