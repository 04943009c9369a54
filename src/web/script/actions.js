// Attaches actions to buttons. The listeners are on the document, so buttons can be added and removed.

/** @type {(selector: string, action: (button: HTMLElement) => unknown) => void} */
export function onPress(selector, action) {
  document.addEventListener("click", (event) => {
    const button = around(event, selector);
    if (button) action(button);
  });
}

/** @param {string} selector */
export const field = (selector) => /** @type {HTMLInputElement} */ (one(selector));

/**
 * Whether a key belongs to an input method, such as the Enter that confirms a word. Safari ends the
 * composition before it sends that key, and marks it only by its code.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

// A sandboxed frame may forbid forms, so a text box names the button that Enter presses.
document.addEventListener("keydown", (event) => {
  const box = around(event, "[data-enter]");
  if (box && event.key === "Enter" && !isComposing(event)) one(`#${box.dataset.enter}`).click();
});
