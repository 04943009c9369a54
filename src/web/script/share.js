// Copies and saves. A frame on a course site may forbid both, and the text is then offered by hand.

import { field, onPress } from "./actions.js";
import { LONGEST_LINK, address, fullAddress } from "./address.js";
import { core } from "./core.js";
import { courseRequest } from "./course.js";

const isFramed = window.self !== window.top;

/** Says something under the buttons, with text to copy if there is any. @type {(words: string, text?: string) => void} */
export function notify(words, text = "") {
  one("#done").textContent = words;
  const box = field("#by-hand");
  box.hidden = !text;
  box.value = text;
  one("#notice").hidden = !words;
  if (text) {
    box.focus();
    box.select();
  }
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    notify("Copied.");
  } catch {
    notify("The page may not copy here. Copy this by hand:", text);
  }
}

/** @type {(text: string, name: string, type: string) => void} */
export function save(text, name, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // A page is not told whether its download was allowed.
  if (isFramed) notify(`If nothing was saved, this site forbids it. Copy this into a file named ${name}:`, text);
}

/** Saves what the core gives for the link. @type {(wanted: string, name: string, type: string) => Promise<void>} */
export async function saveAnswer(wanted, name, type) {
  const reply = await core.ask(wanted, address.link, courseRequest());
  if (typeof reply?.answer === "string") save(reply.answer, name, type);
  else notify(`Not saved: ${reply?.error ?? "the example changed"}.`);
}

export function printPage() {
  let hasStarted = false;
  window.addEventListener("beforeprint", () => (hasStarted = true), { once: true });
  print();
  if (isFramed && !hasStarted) notify("This site forbids printing. Open the page in a tab of its own.");
}

onPress("#copy-link", () => {
  if (address.link.length > LONGEST_LINK) notify("This is too long for a link.");
  else if (location.protocol !== "about:") copy(fullAddress(address.link));
  else notify("In this frame the page has no address. Put this after the address of its file:", `#${address.link}`);
});

onPress("#copy-command", async () => {
  const command = (await core.ask("command", address.link))?.answer;
  if (!command) notify("Not copied: the example changed.");
  else if (command.length > LONGEST_LINK) notify("This is too long for a command.");
  else copy(command);
});

onPress("#save-slide", () => saveAnswer("slide", "slide.svg", "image/svg+xml"));
onPress("#save-json", () => saveAnswer("json", "answer.json", "application/json"));
onPress("#dismiss", () => notify(""));
