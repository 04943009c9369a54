// Asks for confirmation before data is deleted. The browser's own `confirm` is forbidden in some frames.

import { onPress } from "./actions.js";

const dialog = /** @type {HTMLDialogElement} */ (one("#dialog"));

/** Resolves to true if the user confirms. @type {(question: string, agreement: string) => Promise<boolean>} */
export function askToConfirm(question, agreement) {
  one("#dialog-question").textContent = question;
  one("#agree").textContent = agreement;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

onPress("#agree", () => dialog.close("yes"));
onPress("#disagree", () => dialog.close());
