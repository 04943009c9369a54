// Ties buttons to what they do. It listens on the document, so a button may come and go.

/** @type {(selector: string, action: (button: HTMLElement) => unknown) => void} */
export function onPress(selector, action) {
  document.addEventListener("click", (event) => {
    const button = around(event, selector);
    if (button) action(button);
  });
}

/** @param {string} selector */
export const field = (selector) => /** @type {HTMLInputElement} */ (one(selector));

// A sandboxed frame may forbid forms, so a box names the button that Enter presses.
document.addEventListener("keydown", (event) => {
  const box = around(event, "[data-enter]");
  if (box && event.key === "Enter" && !event.isComposing) one(`#${box.dataset.enter}`).click();
});
