"use strict";
// Lights, steps and switches. It listens on the document, so the answer can be replaced at any time.

/** In pixels. */
const SIGHT_MARGIN = 6;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within = document) => all(selector, within)[0];
/** @type {(event: Event, selector: string) => HTMLElement | null} */
const around = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Scrolls this page until a part is in sight: as little as it takes, or until the part is at the top.
 * `scrollIntoView` would also scroll a site that has this page in a frame.
 * @type {(part: Element | null | undefined, where?: "nearest" | "top") => void}
 */
function bringIntoSight(part, where = "nearest") {
  if (!part) return;
  for (const pane of [part.closest(".stage"), one("main")]) {
    if (!pane) continue;
    const box = part.getBoundingClientRect();
    const room = pane.getBoundingClientRect();
    // The buttons of a player stay at the top, over whatever scrolls.
    const deck = pane.matches("main") ? part.closest(".player")?.querySelector(".deck") : null;
    const above = box.top - room.top - (deck?.clientHeight ?? 0) - SIGHT_MARGIN;
    const below = box.bottom - room.bottom + SIGHT_MARGIN;
    pane.scrollTop += where === "top" ? above : Math.min(above, Math.max(below, 0));
  }
}

/** @param {Element} part */
const isShown = (part) => part.getClientRects().length > 0;

/** The definition of a term, or of what a part stands for. @param {HTMLElement} source */
function meaningOf(source) {
  const entry = source.dataset.term ? document.getElementById(source.dataset.term) : null;
  return source.dataset.meaning ?? (entry ? one("dd", entry).textContent : "");
}

/** Call this whenever other words are shown. It underlines each term once, and gives each line to use its button. */
function touchUp() {
  const marked = new Set();
  const terms = all(".term").filter((term) => isShown(term) && !term.closest("h2"));
  for (const term of terms) {
    term.classList.toggle("first", !marked.has(meaningOf(term)));
    marked.add(meaningOf(term));
  }
  for (const line of all(".to-copy:not(:has(button))")) {
    line.prepend(Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" }));
  }
}

/** Where copying is forbidden, the line is selected for the reader to copy. @param {HTMLElement} button */
async function copyLine(button) {
  const code = one("code", button.closest(".to-copy") ?? button);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    button.textContent = "Now copy it by hand";
  }
}

/** @type {HTMLElement | null} */
let explained = null;

/**
 * Says what a part or a term is, and lights whatever belongs with it. Null clears both.
 * @param {HTMLElement | null} source
 */
function explain(source) {
  explained = source;
  for (const other of all(".lit")) other.classList.remove("lit");
  if (!source) {
    one("#explanation").replaceChildren();
    return;
  }
  const part = /** @type {HTMLElement | null} */ (source.closest("[data-explain]"));
  if (part) light(part);
  const heading = document.createElement("b");
  heading.textContent = source.dataset.explain ?? source.textContent;
  one("#explanation").replaceChildren(heading, meaningOf(source));
}

/** @param {HTMLElement} part */
function light(part) {
  const keys = part.dataset.lights?.split(" ") ?? [];
  for (const other of all("[data-explain]", part.closest(".figure") ?? part)) {
    const belongs = other === part || keys.some((key) => other.dataset.is?.split(" ").includes(key));
    other.classList.toggle("lit", belongs);
  }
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
  bringIntoSight(part);
}

/** @type {(player: HTMLElement, selector: string) => HTMLCollection} */
const stored = (player, selector) => /** @type {HTMLTemplateElement} */ (one(selector, player)).content.children;
/** @param {HTMLElement} player */
const frameCount = (player) => stored(player, "template.frames").length;

/**
 * @param {HTMLElement} player
 * @param {number} at Counted from 0. The result comes after the last frame.
 */
function showFrame(player, at) {
  const frame = /** @type {HTMLElement | undefined} */ (stored(player, "template.frames")[at]);
  const parts = stored(player, "template.parts");
  const numbers = frame?.dataset.parts?.split(" ").filter(Boolean) ?? [];
  player.dataset.at = String(at);
  one(".result", player).hidden = Boolean(frame);
  one(".stage", player).hidden = !frame;
  one(".last", player).ariaPressed = String(!frame);
  const slider = /** @type {HTMLInputElement} */ (one(".slider", player));
  // Setting it during a drag would keep the browser from reporting the change.
  if (slider.valueAsNumber !== at) slider.value = String(at);
  slider.ariaValueText = frame ? `Step ${at + 1} of ${frameCount(player)}` : "Result";
  one(".telling", player).replaceChildren(...(frame ? [frame.cloneNode(true)] : []));
  one(".stage .figure", player).replaceChildren(...numbers.map((number) => parts[Number(number)].cloneNode(true)));
  touchUp();
  centreMarked(one(".stage", player));
  explain(null);
}

/**
 * Scrolls to what the step wrote. The stage scrolls by itself, so the buttons stay under the mouse.
 * @param {HTMLElement} stage
 */
function centreMarked(stage) {
  const marked = all(".row.marked, .card.changed, .tags .assigned", stage);
  stage.style.removeProperty("--room");
  if (marked.length === 0 && !one(".names", stage)) return;
  const room = one("main").getBoundingClientRect().bottom - Math.max(stage.getBoundingClientRect().top, 0);
  stage.style.setProperty("--room", `${room}px`);
  if (marked.length === 0) return;
  const last = marked[marked.length - 1];
  const spare = stage.clientHeight - (last.offsetTop + last.offsetHeight - marked[0].offsetTop);
  stage.scrollTop = marked[0].offsetTop - Math.max(spare / 2, 0);
}

/**
 * Goes forward or back, round and round. `by` of 0 goes to the result.
 * @param {HTMLElement} player
 * @param {number} by
 */
function step(player, by) {
  const frames = frameCount(player);
  const from = Number(player.dataset.at ?? frames);
  showFrame(player, by ? (from + by + frames + 1) % (frames + 1) : frames);
  bringIntoSight(one(".stage .marked", player));
  player.dispatchEvent(new Event("stepped", { bubbles: true }));
}

/** If the page grew shorter, it would scroll, and the controls would move from under the mouse. @param {HTMLElement} player */
function holdHeight(player) {
  player.style.minHeight = `${player.offsetHeight}px`;
}

/** @param {HTMLElement} button */
function switchTo(button) {
  const answer = button.closest(".answer") ?? document;
  const buttons = all(".switch button", answer);
  const chosen = buttons.indexOf(button);
  for (const each of buttons) each.ariaPressed = String(each === button);
  all(".panel", answer).forEach((panel, position) => (panel.hidden = position !== chosen));
  touchUp();
  explain(null);
}

/** @param {Event} event */
function point(event) {
  const source = around(event, "[data-term], [data-meaning], [data-explain]");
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
  const button = around(event, "button");
  const player = around(event, ".player");
  if (button && player) {
    holdHeight(player);
    if (button.matches(".back")) step(player, -1);
    else step(player, button.matches(".next") ? 1 : 0);
  }
  if (button?.matches(".switch *")) {
    switchTo(button);
    button.dispatchEvent(new Event("switched", { bubbles: true }));
  }
  if (button?.matches(".to-copy *")) copyLine(button);
  point(event);
  if (!button && around(event, ".answer")) bringIntoSight(explained);
});

document.addEventListener("input", (event) => {
  const player = around(event, ".player");
  if (!player) return;
  holdHeight(player);
  showFrame(player, /** @type {HTMLInputElement} */ (event.target).valueAsNumber);
  player.dispatchEvent(new Event("slid", { bubbles: true }));
});

document.addEventListener("change", (event) => {
  around(event, ".player")?.dispatchEvent(new Event("stepped", { bubbles: true }));
});

document.addEventListener("focusin", (event) => {
  const figure = around(event, ".figure:focus-visible");
  if (figure) wander(figure, 0);
});

document.addEventListener("keydown", (event) => {
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };
  const by = moves[event.key];
  const figure = around(event, ".figure");
  const player = all(".player").find((each) => !each.closest("[hidden]"));
  if (!by || event.altKey || event.metaKey || around(event, "input, textarea, select")) return;
  if (figure) wander(figure, by);
  else if (player && /Left|Right/.test(event.key)) step(player, by);
  else return;
  event.preventDefault();
});

touchUp();
// The keys can then scroll at once. In a frame the focus is the site's, and taking it would scroll that.
if (window.self === window.top) one("main").focus({ preventScroll: true });
