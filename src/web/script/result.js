// Shows the example's result, at the panel and the step that the link names.

import { address, query, updateLinkInPlace } from "./address.js";
import { markLines } from "./editor.js";
import { patch } from "./patch.js";

/** Output within these limits is shown in large type. */
const SHORT_OUTPUT = { lines: 3, characters: 24 };

const result = one("#result > .answer");

/** @param {string} markup */
export function showResult(markup) {
  const widths = tileWidths();
  patch(result, markup);
  const buttons = all(".switch button", result);
  if (buttons.length > 0) switchTo(buttons[linkedNumber("panel", buttons.length) - 1]);
  showLinkedStep();
  const printed = all(".listing .output code", shownPanel()).map((line) => line.textContent);
  const isShort = printed.length <= SHORT_OUTPUT.lines && printed.every((line) => line.length <= SHORT_OUTPUT.characters);
  result.classList.toggle("prints-little", isShort);
  one("#result").classList.toggle("has-title", Boolean(query().get("title")?.trim()));
  markStepInEditor();
  widenTiles(widths);
}

const shownPanel = () => one(".panel:not([hidden])", result) ?? result;

/**
 * Reads a number from the link, and clamps it to the range from 1 to `max`. If it was too large, the
 * link is corrected, so that a saved slide matches the screen.
 * @type {(key: string, max: number) => number}
 */
function linkedNumber(key, max) {
  const linked = Math.trunc(Number(query().get(key))) || 1;
  if (linked > max && address.damagedKeys.length === 0) updateLinkInPlace({ [key]: [String(max)] });
  return Math.min(Math.max(linked, 1), max);
}

function showLinkedStep() {
  const player = one(".player", shownPanel());
  if (!player) return;
  const frames = frameCount(player);
  showFrame(player, query().get("step") === "result" ? frames : linkedNumber("step", frames) - 1);
}

function markStepInEditor() {
  const gutters = all(".stage:not([hidden]) .listing .marked > span", shownPanel());
  markLines(gutters.map((gutter) => Number(gutter.textContent.replace(/\D/g, ""))));
}

result.addEventListener("stepped", ({ target }) => {
  const player = /** @type {HTMLElement} */ (target);
  const at = Number(player.dataset.at);
  updateLinkInPlace({ step: [at === frameCount(player) ? "result" : String(at + 1)] });
  markStepInEditor();
});

// Browsers limit how often the address may change, so it waits until the slider is released.
result.addEventListener("slid", markStepInEditor);

result.addEventListener("switched", ({ target }) => {
  const position = all(".switch button", result).indexOf(/** @type {HTMLElement} */ (target));
  updateLinkInPlace({ panel: [String(position + 1)] });
  showLinkedStep();
});

/** The widths of the tiles, if the result has exactly one string. */
function tileWidths() {
  return all(".tiles", result).length === 1 ? all(".tile", result).map((tile) => tile.offsetWidth) : [];
}

/** Animates the widths of the tiles, to show that one wide character makes all of them wider. @param {number[]} before */
function widenTiles(before) {
  const after = before.length > 0 ? tileWidths() : [];
  if (after.length === 0 || after[0] === before[0] || matchMedia("(prefers-reduced-motion)").matches) return;
  all(".tile", result).forEach((tile, position) => {
    const width = [`${before[position] ?? 0}px`, `${after[position]}px`];
    tile.animate({ width }, { duration: 600, easing: "ease-out" });
  });
}
