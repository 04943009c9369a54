// Copies and saves. A frame on a course site may forbid both, and the text is then shown for manual copying.

import { field, onPress } from "./actions.js";
import { MAX_LINK_LENGTH, address, fullAddress } from "./address.js";
import { core } from "./core.js";
import { courseRequest } from "./course.js";

const isFramed = window.self !== window.top;

/** Shows a notice, with text to copy if there is any. @type {(words: string, text?: string) => void} */
export function notify(words, text = "") {
  one("#done").textContent = words;
  const box = field("#manual-copy");
  box.hidden = !text;
  box.value = text;
  one("#notice").hidden = !words;
  if (text) {
    box.focus();
    box.select();
  }
}

/** Whether the page's address means nothing on another computer. */
const isPrivate = !location.protocol.startsWith("http") || /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
const PRIVATE_LINK = `This link works only on this computer. To share it, put the page on a web site, or send
  its file with the part of the link from # on.`;

/** @type {(text: string, remark?: string) => Promise<void>} */
async function copy(text, remark = "") {
  try {
    await navigator.clipboard.writeText(text);
    notify(`Copied. ${remark}`.trim());
  } catch {
    notify(`${remark} This site does not allow automatic copying. Copy this text yourself:`.trim(), text);
  }
}

/** @type {(text: string, name: string, type: string) => void} */
export function save(text, name, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // A page is not told whether its download was allowed.
  if (isFramed) notify(`If nothing was saved, this site forbids it. Copy this into a file named ${name}:`, text);
}

/** Saves the core's reply for the link as a file. @type {(wanted: string, name: string, type: string) => Promise<void>} */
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
  if (address.link.length > MAX_LINK_LENGTH) notify("This is too long for a link.");
  else if (location.protocol !== "about:") copy(fullAddress(address.link), isPrivate ? PRIVATE_LINK : "");
  else notify("In this frame the page has no address. Put this after the address of its file:", `#${address.link}`);
});

onPress("#copy-command", async () => {
  const reply = await core.ask("command", address.link);
  const command = reply?.answer;
  if (!command) notify(`Not copied: ${reply?.error ?? "the example changed"}.`);
  else if (command.length > MAX_LINK_LENGTH) notify("This is too long for a command.");
  else copy(command);
});

onPress("#save-slide", () => saveAnswer("slide", "slide.svg", "image/svg+xml"));
onPress("#save-json", () => saveAnswer("json", "answer.json", "application/json"));
onPress("#dismiss", () => notify(""));
