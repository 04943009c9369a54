// Suggests a next step after the model has stopped.

import { onPress } from "./actions.js";
import { offerInput, startInputLine } from "./input.js";

/** @param {import("./core.js").NextStep | undefined} next */
export function showNextStep(next) {
  one("#next-step").hidden = !next;
  if (!next) return;
  one("#next-step span").textContent = next.remark;
  for (const button of all("#next-step .line button")) button.hidden = button.id !== next.action;
  one("#next-step .to-copy").hidden = !next.command;
  one("#how-to-install").hidden = !next.command;
  one("#next-step .to-copy code").textContent = next.command ?? "";
  // The button may still say "Copied" for an earlier command. `touchUp` adds a new one.
  one("#next-step .to-copy button")?.remove();
  if (next.action === "type-input") offerInput();
}

onPress("#type-input", startInputLine);
onPress("#show-steps", () => {
  const tab = one('#views [value="steps"]');
  tab.focus();
  tab.click();
});
