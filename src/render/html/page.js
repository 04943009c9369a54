"use strict";
// Lights, steps and switches. It listens on the document, so the answer can be replaced at any time.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within = document) => all(selector, within)[0];
/** @type {(event: Event, selector: string) => HTMLElement | null} */
const around = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @type {HTMLElement | null} */
let explained = null;

/**
 * Says what a part or a term is, and lights whatever belongs with it. Null clears both.
 * @param {HTMLElement | null} source
 */
function explain(source) {
  explained = source;
  const part = /** @type {HTMLElement | null | undefined} */ (source?.closest("[data-explain]"));
  const keys = part?.dataset.lights?.split(" ") ?? [];
  all(".lit").forEach((other) => other.classList.remove("lit"));
  for (const other of part ? all("[data-explain]", part.closest(".figure") ?? part) : []) {
    const belongs = other === part || keys.some((key) => other.dataset.is?.split(" ").includes(key));
    other.classList.toggle("lit", belongs);
  }
  const entry = source?.dataset.term ? document.getElementById(source.dataset.term) : null;
  const heading = document.createElement("b");
  heading.textContent = source?.dataset.explain ?? (entry ? one("dt", entry).textContent : "");
  one("#explanation").replaceChildren(...(source ? [heading, entry ? one("dd", entry).textContent ?? "" : ""] : []));
}

/**
 * Moves to another part of a figure.
 * @param {HTMLElement} figure
 * @param {number} by
 */
function wander(figure, by) {
  const parts = all("[data-explain]", figure);
  const at = parts.findIndex((part) => part.contains(explained));
  const part = parts[at < 0 ? 0 : Math.min(Math.max(at + by, 0), parts.length - 1)];
  explain(part ?? null);
  part?.scrollIntoView({ block: "nearest" });
}

/**
 * Shows another frame. The result comes after the last one, and `by` of 0 goes there.
 * @param {HTMLElement} player
 * @param {number} by
 */
function step(player, by) {
  const [frames, parts] = [".frames", ".parts"].map(
    (selector) => /** @type {HTMLTemplateElement} */ (one(selector, player)).content.children,
  );
  const views = frames.length + 1;
  const at = by ? (Number(player.dataset.at ?? frames.length) + by + views) % views : frames.length;
  const frame = /** @type {HTMLElement | undefined} */ (frames[at]);
  player.dataset.at = String(at);
  one(".result", player).hidden = Boolean(frame);
  one(".stage", player).hidden = !frame;
  one(".last", player).ariaPressed = String(!frame);
  const numbers = frame?.dataset.parts?.split(" ").filter(Boolean) ?? [];
  one(".telling", player).replaceChildren(...(frame ? [frame.cloneNode(true)] : []));
  one(".stage .figure", player).replaceChildren(...numbers.map((number) => parts[Number(number)].cloneNode(true)));
  explain(null);
}

/** @param {HTMLElement} button */
function switchTo(button) {
  const chosen = all(".switch button").indexOf(button);
  all(".switch button").forEach((each) => (each.ariaPressed = String(each === button)));
  all(".panel").forEach((panel, position) => (panel.hidden = position !== chosen));
  explain(null);
}

/** @param {Event} event */
function point(event) {
  const source = around(event, "[data-term], [data-explain]");
  if (source && source !== explained) explain(source);
}

// A browser also sends this when the page scrolls under a mouse that is at rest.
let mouse = "";
document.addEventListener("mousemove", (event) => {
  const place = `${event.screenX} ${event.screenY}`;
  if (place !== mouse) point(event);
  mouse = place;
});

document.addEventListener("click", (event) => {
  const [button, player] = [around(event, "button"), around(event, ".player")];
  if (button && player) {
    // If the page grew shorter, it would scroll, and the buttons would move from under the mouse.
    player.style.minHeight = `${player.offsetHeight}px`;
    step(player, button.matches(".back") ? -1 : button.matches(".next") ? 1 : 0);
  }
  if (button?.matches(".switch *")) switchTo(button);
  point(event);
  if (!button && around(event, ".answer")) explained?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("focusin", (event) => {
  const figure = around(event, ".figure:focus-visible");
  if (figure) wander(figure, 0);
});

document.addEventListener("keydown", (event) => {
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };
  const [by, figure, player] = [moves[event.key], around(event, ".figure"), one(".panel:not([hidden]) .player")];
  if (!by || event.altKey || event.metaKey || around(event, "input, textarea, select")) return;
  if (figure) wander(figure, by);
  else if (player && /Left|Right/.test(event.key)) step(player, by);
  else return;
  event.preventDefault();
});
