// Shows line numbers beside a text box. The box never wraps, so each number is one row.

/** @param {HTMLElement} box */
const gutterOf = (box) => (box.parentElement?.matches(".editor") ? one(".numbers", box.parentElement) : undefined);

/** @param {HTMLTextAreaElement} box */
export function numberLines(box) {
  const gutter = gutterOf(box);
  if (!gutter) return;
  const count = box.value.split("\n").length;
  if (gutter.dataset.count === String(count)) return;
  gutter.dataset.count = String(count);
  gutter.textContent = Array.from({ length: count }, (_, position) => position + 1).join("\n");
}

/** @param {Event} event */
function followScroll({ target: box }) {
  if (box instanceof HTMLTextAreaElement) gutterOf(box)?.style.setProperty("translate", `0 ${-box.scrollTop}px`);
}
document.addEventListener("scroll", followScroll, { capture: true });
