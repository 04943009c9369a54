// A browser takes seconds to lay out a megabyte in a text box, so a long text is kept outside the box.

import { numberLines } from "./gutter.js";

/** @type {Record<string, number>} The maximum length that each box shows. No valid snippet or course is longer. */
const MAX_SHOWN_LENGTH = { text: 10_000, input: 10_000, code: 66_000, course: 201_000 };

/** @type {WeakMap<HTMLTextAreaElement, string>} */
const longTexts = new WeakMap();

/** @param {HTMLTextAreaElement} box */
export function readBox(box) {
  return box.value || (longTexts.get(box) ?? "");
}

/** @type {(box: HTMLTextAreaElement, text: string) => void} */
export function writeBox(box, text) {
  const isLong = text.length > MAX_SHOWN_LENGTH[box.name];
  longTexts.set(box, isLong ? text : "");
  box.placeholder = isLong ? "(too long to show)" : "";
  const shown = isLong ? "" : text;
  if (box.value !== shown) box.value = shown;
  numberLines(box);
}

document.addEventListener("beforeinput", (event) => {
  const box = event.target;
  if (!(box instanceof HTMLTextAreaElement) || !(box.name in MAX_SHOWN_LENGTH)) return;
  const added = event.data ?? "";
  const text = box.value.slice(0, box.selectionStart) + added + box.value.slice(box.selectionEnd);
  const discardsLongText = longTexts.get(box) && !added;
  longTexts.delete(box);
  if (text.length <= MAX_SHOWN_LENGTH[box.name] && !discardsLongText) return;
  event.preventDefault();
  writeBox(box, text.replace(/\r\n?/g, "\n"));
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

/** @param {Event} event */
function hideIfLong({ target: box }) {
  if (box instanceof HTMLTextAreaElement && box.name in MAX_SHOWN_LENGTH) writeBox(box, readBox(box));
}
document.addEventListener("input", hideIfLong, { capture: true });
