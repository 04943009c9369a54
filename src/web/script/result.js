// Shows the example's result, at the panel and the step where the reader was.

import { address, amend, query } from "./address.js";
import { patch } from "./patch.js";

const result = one("#result > .answer");
let hasResult = false;

/**
 * While the reader types something that has no result, the previous one stays and is marked as such.
 * @param {string | undefined} markup
 */
export function showResult(markup) {
  hasResult &&= address.isTyping;
  document.body.classList.toggle("is-stale", hasResult && !markup);
  if (!markup) {
    if (!hasResult) result.replaceChildren();
    return;
  }
  hasResult = true;

  const widths = tileWidths();
  const panel = all(".switch button", result).findIndex((button) => button.ariaPressed === "true");
  patch(result, markup);
  const panelButton = all(".switch button", result)[panel];
  if (panel > 0 && panelButton) switchTo(panelButton);
  showLinkedStep();
  widenTiles(widths);
}

function showLinkedStep() {
  const linked = query().get("step");
  for (const player of all(".player", result)) {
    const frames = frameCount(player);
    const number = Math.min(Math.max(Math.trunc(Number(linked)) || 1, 1), frames);
    showFrame(player, linked === "result" ? frames : number - 1);
    // An edit may have left fewer steps, and a slide is to be of the one that is shown.
    if (Number(linked) > frames) amend({ step: [String(number)] });
  }
}

result.addEventListener("stepped", ({ target }) => {
  const player = /** @type {HTMLElement} */ (target);
  const at = Number(player.dataset.at);
  amend({ step: [at === frameCount(player) ? "result" : String(at + 1)] });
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
