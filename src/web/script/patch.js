// Puts new markup into the page by changing only what differs. That avoids layout work, and
// preserves the focus and any open details.

/** @type {(element: Element, markup: string) => void} */
export function patch(element, markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(element, template.content);
}

/** @type {(old: Node, fresh: Node) => void} */
function patchChildren(old, fresh) {
  const oldChildren = Array.from(old.childNodes);
  const freshChildren = Array.from(fresh.childNodes);
  for (const child of oldChildren.slice(freshChildren.length)) child.remove();
  freshChildren.forEach((child, position) => {
    if (position < oldChildren.length) patchNode(oldChildren[position], child);
    else old.appendChild(child);
  });
}

/** @type {(old: ChildNode, fresh: ChildNode) => void} */
function patchNode(old, fresh) {
  if (old instanceof HTMLTemplateElement && fresh instanceof HTMLTemplateElement) {
    old.content.replaceChildren(fresh.content);
    patchAttributes(old, fresh);
  } else if (old instanceof Element && fresh instanceof Element && old.tagName === fresh.tagName) {
    if (old.isEqualNode(fresh) && !old.querySelector("template, input") && !old.matches("input")) return;
    patchAttributes(old, fresh);
    patchChildren(old, fresh);
  } else if (!old.isEqualNode(fresh)) {
    old.replaceWith(fresh);
  }
}

/** @type {(old: Element, fresh: Element) => void} */
function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement) {
    old.value = old.defaultValue;
    old.checked = old.defaultChecked;
  }
}
