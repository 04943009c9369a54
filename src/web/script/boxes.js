// A browser takes seconds to lay out a megabyte in a text box, so a long text is held beside it.

/** @type {Record<string, number>} The most that a box shows. No snippet that can run is longer. */
const ROOM = { text: 10_000, code: 66_000 };

/** @type {WeakMap<HTMLTextAreaElement, string>} */
const held = new WeakMap();

/** @param {HTMLTextAreaElement} box */
function read(box) {
  return box.value || (held.get(box) ?? "");
}

/** @type {(box: HTMLTextAreaElement, text: string) => void} */
function write(box, text) {
  const isLong = text.length > ROOM[box.name];
  held.set(box, isLong ? text : "");
  box.placeholder = isLong ? "(too long to show)" : "";
  const shown = isLong ? "" : text;
  if (box.value !== shown) box.value = shown;
}

document.addEventListener("beforeinput", (event) => {
  const [box, added] = [event.target, event.data ?? ""];
  if (!(box instanceof HTMLTextAreaElement)) return;
  const text = box.value.slice(0, box.selectionStart) + added + box.value.slice(box.selectionEnd);
  const dropsHeld = held.get(box) && !added;
  held.delete(box);
  if (text.length <= ROOM[box.name] && !dropsHeld) return;
  event.preventDefault();
  write(box, text.replace(/\r\n?/g, "\n"));
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("input", ({ target: box }) => box instanceof HTMLTextAreaElement && write(box, read(box)), true);
