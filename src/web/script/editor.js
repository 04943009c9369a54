// Adds automatic indentation to the code box. Escape and then Tab moves the focus out of it.

import { isComposing } from "./actions.js";

const INDENT = "    ";
export const codeBox = /** @type {HTMLTextAreaElement} */ (one("#code"));
/** Tab indents only after the user has clicked or typed in the box, so keyboard navigation is not trapped. */
let capturesTab = false;

/** Replaces a range of the code, in a way that can be undone. @type {(start: number, end: number, text: string) => void} */
function replaceCode(start, end, text) {
  if (codeBox.value.slice(start, end) === text) return;
  codeBox.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

/** Highlights the lines from the first of these to the last, and scrolls to them. @param {number[]} numbers */
export function markLines(numbers) {
  const above = numbers.length > 0 ? numbers[0] - 1 : 0;
  codeBox.style.setProperty("--lines-above", String(above));
  codeBox.style.setProperty("--lines-marked", String((numbers.at(-1) ?? 0) - above));
  if (numbers.length === 0 || document.activeElement === codeBox) return;
  codeBox.scrollTop = above * parseFloat(getComputedStyle(codeBox).lineHeight) - codeBox.clientHeight / 2;
}

const lineStart = () => codeBox.value.slice(0, codeBox.selectionStart).lastIndexOf("\n") + 1;
const beforeCaret = () => codeBox.value.slice(lineStart(), codeBox.selectionStart);

/** @param {string} line */
const indentOf = (line) => line.slice(0, line.length - line.trimStart().length);

/** @type {Record<string, RegExp>} For each clause, a pattern for the lines that it can continue. */
const CLAUSE_OPENERS = {
  else: /^\s*(if|elif|for|while|except)\b/,
  elif: /^\s*(if|elif)\b/,
  except: /^\s*(try|except)\b/,
  finally: /^\s*(try|except|else)\b/,
};

/** Aligns a clause such as `else:`, which ends at the caret, with the nearest line that it can belong to. */
function alignClause() {
  const line = beforeCaret();
  const keyword = /^\s+(else(?=\s*:$)|elif|except|finally)\b.*:$/.exec(line)?.[1];
  if (!keyword) return;
  let widest = indentOf(line).length;
  const above = codeBox.value.slice(0, lineStart()).split("\n");
  above.reverse();
  for (const other of above.filter((each) => /^\s*[^\s#]/.test(each))) {
    const indent = indentOf(other);
    if (indent.length > widest) continue;
    if (CLAUSE_OPENERS[keyword].test(other)) {
      replaceCode(lineStart(), codeBox.selectionStart, indent + line.trimStart());
      return;
    }
    // Any other statement ends the compound statements at its own indentation.
    widest = indent.length - 1;
  }
}

function breakLine() {
  const line = beforeCaret();
  let indent = indentOf(line);
  if (/^[^#]*:\s*(#.*)?$/.test(line)) indent += INDENT;
  else if (/^\s*(return|raise|break|continue|pass)\b/.test(line)) indent = indent.slice(INDENT.length);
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
  const caret = Math.max(start, selectionStart + shifted.length - (end - start));
  if (selectionStart < selectionEnd) codeBox.setSelectionRange(start, start + shifted.length);
  else codeBox.setSelectionRange(caret, caret);
}

function isAfterIndent() {
  return codeBox.selectionStart === codeBox.selectionEnd && /^( {4})+$/.test(beforeCaret());
}

codeBox.addEventListener("keydown", (event) => {
  if (isComposing(event) || event.ctrlKey || event.altKey || event.metaKey || event.key === "Shift") return;
  if (event.key !== "Tab") capturesTab = event.key !== "Escape";

  if (event.key === "Enter") breakLine();
  else if (event.key === "Tab" && capturesTab) shiftLines(event.shiftKey);
  else if (event.key === "Backspace" && isAfterIndent()) {
    replaceCode(codeBox.selectionStart - INDENT.length, codeBox.selectionStart, "");
  } else return;
  event.preventDefault();
});
// A phone's keyboard does not report keys, so this checks the text that is about to be inserted.
codeBox.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertText" || event.data !== ":") return;
  event.preventDefault();
  document.execCommand("insertText", false, ":");
  alignClause();
});
codeBox.addEventListener("pointerdown", () => (capturesTab = true));
codeBox.addEventListener("input", () => (capturesTab = true));
codeBox.addEventListener("blur", () => (capturesTab = false));
