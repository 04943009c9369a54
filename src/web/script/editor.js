// Gives the box for code the habits of an editor. Escape and then Tab leaves it.

import { isComposing } from "./actions.js";

const INDENT = "    ";
export const codeBox = /** @type {HTMLTextAreaElement} */ (one("#code"));
/** Tab indents only once the reader works in the box, so that it traps nobody who is passing through. */
let keepsTab = false;

/** Replaces a stretch of the code, in a way that can be undone. @type {(start: number, end: number, text: string) => void} */
function replaceCode(start, end, text) {
  if (codeBox.value.slice(start, end) === text) return;
  codeBox.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const lineStart = () => codeBox.value.slice(0, codeBox.selectionStart).lastIndexOf("\n") + 1;
const beforeCaret = () => codeBox.value.slice(lineStart(), codeBox.selectionStart);

function breakLine() {
  const line = beforeCaret();
  let indent = line.slice(0, line.length - line.trimStart().length);
  if (/^[^#]*:\s*(#.*)?$/.test(line)) indent += INDENT;
  else if (/^\s*(return|break|continue|pass)\b/.test(line)) indent = indent.slice(INDENT.length);
  replaceCode(codeBox.selectionStart, codeBox.selectionEnd, `\n${indent}`);
}

/** Indents or dedents each line that the selection touches. @param {boolean} isBack */
function shiftLines(isBack) {
  const { selectionStart, selectionEnd, value } = codeBox;
  if (selectionStart === selectionEnd && !isBack) {
    replaceCode(selectionStart, selectionEnd, INDENT.slice(beforeCaret().length % INDENT.length));
    return;
  }
  const start = lineStart();
  const lastBreak = value.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const end = lastBreak < 0 ? value.length : lastBreak;
  const lines = value.slice(start, end).split("\n");
  const shifted = lines.map((line) => (isBack ? line.replace(/^( {1,4}|\t)/, "") : INDENT + line)).join("\n");
  replaceCode(start, end, shifted);
  if (selectionStart < selectionEnd) codeBox.setSelectionRange(start, start + shifted.length);
}

function isAfterIndent() {
  return codeBox.selectionStart === codeBox.selectionEnd && /^( {4})+$/.test(beforeCaret());
}

codeBox.addEventListener("keydown", (event) => {
  if (isComposing(event) || event.ctrlKey || event.altKey || event.metaKey || event.key === "Shift") return;
  if (event.key !== "Tab") keepsTab = event.key !== "Escape";

  if (event.key === "Enter") breakLine();
  else if (event.key === "Tab" && keepsTab) shiftLines(event.shiftKey);
  else if (event.key === "Backspace" && isAfterIndent()) {
    replaceCode(codeBox.selectionStart - INDENT.length, codeBox.selectionStart, "");
  } else return;
  event.preventDefault();
});
codeBox.addEventListener("pointerdown", () => (keepsTab = true));
codeBox.addEventListener("input", () => (keepsTab = true));
codeBox.addEventListener("blur", () => (keepsTab = false));
