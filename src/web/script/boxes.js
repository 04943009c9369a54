// A browser takes seconds to lay out a megabyte in a text box, so a long text is held beside it.

import { numberLines } from "./gutter.js";

/** @type {Record<string, number>} The most that a box shows. No snippet or course that works is longer. */
const ROOM = { text: 10_000, input: 10_000, code: 66_000, course: 201_000 };

/** @type {WeakMap<HTMLTextAreaElement, string>} */
const held = new WeakMap();

/** @param {HTMLTextAreaElement} box */
export function readBox(box) {
  return box.value || (held.get(box) ?? "");
}

/** @type {(box: HTMLTextAreaElement, text: string) => void} */
export function writeBox(box, text) {
  const isLong = text.length > ROOM[box.name];
  held.set(box, isLong ? text : "");
  box.placeholder = isLong ? "(too long to show)" : "";
  const shown = isLong ? "" : text;
  if (box.value !== shown) box.value = shown;
  numberLines(box);
}

document.addEventListener("beforeinput", (event) => {
  const box = event.target;
  if (!(box instanceof HTMLTextAreaElement) || !(box.name in ROOM)) return;
  const added = event.data ?? "";
  const text = box.value.slice(0, box.selectionStart) + added + box.value.slice(box.selectionEnd);
  const dropsHeld = held.get(box) && !added;
  held.delete(box);
  if (text.length <= ROOM[box.name] && !dropsHeld) return;
  event.preventDefault();
  writeBox(box, text.replace(/\r\n?/g, "\n"));
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

/** @param {Event} event */
function holdIfLong({ target: box }) {
  if (box instanceof HTMLTextAreaElement && box.name in ROOM) writeBox(box, readBox(box));
}
document.addEventListener("input", holdIfLong, { capture: true });
