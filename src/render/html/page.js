"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const panels = all(".panel");

// Lights up a row or a character, with whatever else is the same character or the same bytes.
function light({ target }) {
  const source = target.closest?.("[data-explain]");
  if (!source) return;
  const { index, place, leads, explain } = source.dataset;
  for (const other of all("[data-explain]", source.closest(".panel"))) {
    const its = other.dataset;
    const isRelated =
      (index && its.index === index) ||
      (place && (its.place === place || its.leads === place)) ||
      (leads && its.place === leads);
    other.classList.toggle("lit", Boolean(isRelated));
  }
  document.getElementById("explanation").textContent = explain;
}

// Returns a function that moves through a panel's frames. The result comes after the last.
function player(panel) {
  const [map, caption, rows, frames] = [".map", ".caption", ".rows", ".frames"].map((selector) =>
    panel.querySelector(selector),
  );
  if (!frames) return () => {};
  const copy = (nodes) => [...nodes].map((node) => node.cloneNode(true));
  const views = [...frames.content.children].map((frame) => ({
    words: frame.childNodes,
    rows: frame.dataset.rows.split(" ").filter(Boolean).map((number) => rows.content.children[number]),
  }));
  views.push({ words: copy(caption.childNodes), rows: copy(map.children) });

  let shown = views.length - 1;
  const move = (by) => {
    shown = (shown + by + views.length) % views.length;
    caption.replaceChildren(...copy(views[shown].words));
    map.replaceChildren(...copy(views[shown].rows));
  };
  panel.querySelector(".back").onclick = () => move(-1);
  panel.querySelector(".next").onclick = () => move(1);
  panel.querySelector(".last").onclick = () => move(-1 - shown);
  return move;
}

const moves = panels.map(player);
document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey) moves[panels.findIndex((panel) => !panel.hidden)]?.(by);
});

const switches = all("nav button");
switches.forEach((button, chosen) => {
  button.onclick = () => {
    panels.forEach((panel, position) => (panel.hidden = position !== chosen));
    switches.forEach((each) => each.setAttribute("aria-pressed", each === button));
  };
});
