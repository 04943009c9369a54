// The box for the lines that `input()` reads. The link has each line under a key of its own.

import { address, query } from "./address.js";
import { readBox, writeBox } from "./boxes.js";

const CALLS_INPUT = /^[^#\n]*\binput\s*\(/m;
const INPUT_ROWS = { min: 2, max: 5 };

const inputBox = /** @type {HTMLTextAreaElement} */ (one("#input"));

/** As in a terminal, a final line break does not start another line. */
export function typedInput() {
  const text = readBox(inputBox);
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

export function fillInput() {
  const keys = query();
  const lines = keys.getAll("input");
  if (!address.isTyping) writeBox(inputBox, lines.join("\n") + (lines.at(-1) === "" ? "\n" : ""));
  inputBox.rows = Math.min(Math.max(inputBox.value.split("\n").length, INPUT_ROWS.min), INPUT_ROWS.max);
  const isInUse = lines.length > 0 || document.activeElement === inputBox;
  one("#for-input").hidden = !isInUse && !CALLS_INPUT.test(keys.get("code") ?? "");
}

/** Shows the box. Code may call `input` under another name, which is detected only when it runs. */
export function offerInput() {
  one("#for-input").hidden = false;
}

/** Puts the caret on a new line. */
export function startInputLine() {
  if (/[^\n]$/.test(inputBox.value)) inputBox.value += "\n";
  inputBox.focus();
  inputBox.setSelectionRange(inputBox.value.length, inputBox.value.length);
}
