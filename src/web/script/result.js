// Shows the example's result, at the panel and the step that the link names.

import { address, query, updateLinkInPlace } from "./address.js";
import { markLines } from "./editor.js";
import { patch } from "./patch.js";

/** Output of no more lines and characters than this is set as large as a size is. */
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
 * A number of the link, from 1 to `most`. An edit may have left fewer than it names. The link is then
 * mended, since a slide is to be of what is shown.
 * @type {(key: string, most: number) => number}
 */
function linkedNumber(key, most) {
  const linked = Math.trunc(Number(query().get(key))) || 1;
  if (linked > most && address.damagedKeys.length === 0) updateLinkInPlace({ [key]: [String(most)] });
  return Math.min(Math.max(linked, 1), most);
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

// Browsers limit how often the address may change, so it waits until the slider is let go.
result.addEventListener("slid", markStepInEditor);

result.addEventListener("switched", ({ target }) => {
  const position = all(".switch button", result).indexOf(/** @type {HTMLElement} */ (target));
  updateLinkInPlace({ panel: position > 0 ? [String(position + 1)] : [] });
  showLinkedStep();
});

/** Only one string's tiles are followed. */
function tileWidths() {
  return all(".tiles", result).length === 1 ? all(".tile", result).map((tile) => tile.offsetWidth) : [];
}

/** Lets the reader see every character grow when a wide one is typed. @param {number[]} before */
function widenTiles(before) {
  const after = before.length > 0 ? tileWidths() : [];
  if (after.length === 0 || after[0] === before[0] || matchMedia("(prefers-reduced-motion)").matches) return;
  all(".tile", result).forEach((tile, position) => {
    const width = [`${before[position] ?? 0}px`, `${after[position]}px`];
    tile.animate({ width }, { duration: 600, easing: "ease-out" });
  });
}
