// Keeps the address, the form and the answer in step. The core knows what a question means.

const OPENING = "text=h%C3%A9llo";
const KEYS = "lesson text code as escapes repeat origin then python platform view".split(" ");
/** Browsers and forums cut or refuse longer addresses. */
const LONGEST_LINK = 32_000;
/** In milliseconds: when an answer counts as slow, and when typing counts as a new question. */
const [PATIENCE, PAUSE] = [300, 1500];

const core = new Core();
/** @type {Record<string, string>} */
const defaults = { as: "script", origin: "runtime", view: "brief", repeat: "", escapes: "" };
/** The question, as the part of the address after `#`. */
let link = "";
let command = "";
let lastTyped = -Infinity;
let isDrawing = false;
let lesson = "";
let hasAnswer = false;

const texts = () => /** @type {HTMLTextAreaElement[]} */ (all("#texts textarea"));
const codeBox = /** @type {HTMLTextAreaElement} */ (one("#code"));
/** @param {string} name */
const control = (name) => /** @type {HTMLInputElement} */ (one(`form [name=${name}]`));

/**
 * Changes some keys of the question, and drops those that are damaged or have their default.
 * @param {Record<string, string[]>} changes
 */
function edit(changes, isTyping = false) {
  const [old, query] = [new URLSearchParams(link), new URLSearchParams()];
  for (const key of KEYS) {
    const values = (changes[key] ?? old.getAll(key)).filter((value) => value !== defaults[key]);
    const isDamaged = (key === "view" && !one("#views [aria-pressed=true]")) || (key === "lesson" && !lesson);
    if (key in changes || !isDamaged) values.forEach((value) => query.append(key, value));
  }
  link = query.toString();
  const goesOn = isTyping && performance.now() - lastTyped < PAUSE;
  lastTyped = isTyping ? performance.now() : -Infinity;
  try {
    if (link.length <= LONGEST_LINK) history[goesOn ? "replaceState" : "pushState"](null, "", `#${link}`);
  } catch {
    // Safari limits how often the address may change. The next change catches up.
  }
  fill(isTyping);
  draw();
}

/** @param {boolean} isTyping The controls are then right already. */
function fill(isTyping) {
  const query = new URLSearchParams(link);
  const view = query.get("view") ?? defaults.view;
  all("#views button").forEach((tab) => (tab.ariaPressed = String(tab.getAttribute("value") === view)));
  const mode = ["lesson", "code"].find((key) => query.has(key)) ?? "text";
  // Each tab leads back to where it was left.
  if (link.length <= LONGEST_LINK) one(`#to-${mode}`).setAttribute("href", `#${link}`);
  if (isTyping) return;

  all(".top a").forEach((tab) => (tab.ariaCurrent = tab.id === `to-${mode}` ? "page" : null));
  document.body.classList.toggle("is-code", query.has("code"));
  document.body.classList.toggle("is-lesson", mode === "lesson");
  fillTexts(query.has("text") ? query.getAll("text") : [""]);
  write(codeBox, query.get("code") ?? "");
  for (const key of ["as", "repeat", "origin", "python", "platform"]) {
    const [element, value] = [/** @type {HTMLElement} */ (control(key)), query.get(key) ?? defaults[key] ?? ""];
    const lacksIt = element instanceof HTMLSelectElement && !Array.from(element.options).some((it) => it.value === value);
    if (lacksIt) element.add(new Option(value));
    if (control(key).value !== value) control(key).value = value;
  }
  control("escapes").checked = query.has("escapes");
  if (["escapes", "repeat", "origin", "platform"].some((key) => query.has(key))) one("#more").setAttribute("open", "");
  const steps = query.getAll("then").map((name) => {
    const properties = { type: "button", textContent: `then ${name} ×`, ariaLabel: `Remove: then ${name}` };
    return Object.assign(document.createElement("button"), properties);
  });
  one("#steps").replaceChildren(...steps);
}

/** @param {string[]} values */
function fillTexts(values) {
  const template = /** @type {HTMLTemplateElement} */ (one("#text"));
  all(".entry").slice(values.length).forEach((entry) => entry.remove());
  values.slice(texts().length).forEach(() => one("#texts").append(template.content.cloneNode(true)));
  texts().forEach((box, position) => {
    Object.assign(box, { id: `text-${position}`, ariaLabel: position ? `String ${position + 1}` : null });
    write(box, values[position]);
  });
}

/** Asks for the latest question only. One that is slow and out of date is given up. */
async function draw() {
  if (isDrawing) {
    if (document.body.matches(".is-slow")) core.restart();
    return;
  }
  const asked = link;
  isDrawing = true;
  const patience = setTimeout(() => {
    if (asked !== link) return core.restart();
    document.body.classList.add("is-slow", "is-stale");
    one("#message").textContent = "Working…";
  }, PATIENCE);
  const reply = await core.ask("page", asked);
  clearTimeout(patience);
  isDrawing = false;
  document.body.classList.remove("is-slow");
  if (reply) show(reply);
  if (asked !== link || !reply) draw();
}

/** @param {Reply} reply */
function show(reply) {
  const words = reply.error ?? "";
  one("#message").textContent = words.charAt(0).toUpperCase() + words.slice(1);
  one("#done").textContent = "";
  showLesson(reply.lesson ?? ["", ""]);
  one("#desk").hidden = !words && !reply.answer && Boolean(lesson);
  document.body.classList.toggle("is-stale", hasAnswer && !reply.answer);
  if (!reply.answer) {
    if (!hasAnswer) one(".answer").replaceChildren();
    return;
  }
  [hasAnswer, command] = [true, reply.command];

  const widths = all(".tile").map((tile) => tile.offsetWidth);
  const hadOneStrip = all(".tiles").length === 1;
  explain(null);
  patch(one(".answer"), Object.assign(document.createElement("template"), { innerHTML: reply.answer }).content);
  all(".player").forEach((player) => step(player, 1));
  if (hadOneStrip && all(".tiles").length === 1) widen(widths);
  document.dispatchEvent(new Event("answered"));
}

/**
 * Gives `old` the children of `fresh`, but keeps those that are the same, which spares their layout.
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  const [olds, news] = [Array.from(old.childNodes), Array.from(fresh.childNodes)];
  olds.slice(news.length).forEach((node) => node.remove());
  news.forEach((node, position) => {
    const was = olds[position];
    if (!was) old.appendChild(node);
    else if (was.cloneNode().isEqualNode(node.cloneNode()) && !(node instanceof HTMLTemplateElement)) {
      if (!was.isEqualNode(node)) patch(was, node);
    } else was.replaceWith(node);
  });
}

/** @param {string[]} parts What goes above the example, and below it. */
function showLesson([above, below]) {
  if (lesson === above) return;
  const wasInUse = document.activeElement?.closest(".lesson");
  one("#lesson").innerHTML = lesson = above;
  one("#after").innerHTML = below;
  const start = one("#revealed") ?? one("#lesson h2");
  if (!start || !wasInUse) return;
  start.tabIndex = -1;
  start.focus({ preventScroll: true });
  // By the next frame the example is there too, so the page is long enough.
  requestAnimationFrame(() => (start.id ? start : one(".top")).scrollIntoView());
}

/** @param {number[]} before How wide each tile was. */
function widen(before) {
  const tiles = all(".tile").map((tile) => ({ tile, width: tile.offsetWidth }));
  if (tiles[0].width === before[0] || matchMedia("(prefers-reduced-motion)").matches) return;
  tiles.forEach(({ tile, width }, position) => {
    tile.animate({ width: [`${before[position] ?? 0}px`, `${width}px`] }, { duration: 600, easing: "ease-out" });
  });
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    one("#done").textContent = "Copied.";
  } catch {
    prompt("Copy this:", text);
  }
}

/** @type {(wanted: string, name: string, type: string) => Promise<void>} */
async function save(wanted, name, type) {
  const reply = await core.ask(wanted, link);
  one("#done").textContent = reply?.answer ? "" : `Not saved: ${reply?.error ?? "the question changed"}.`;
  if (!reply?.answer) return;
  const href = URL.createObjectURL(new Blob([reply.answer], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

const typed = () => texts().map(read);
const chosenSteps = () => new URLSearchParams(link).getAll("then");

/** What each button does, by its selector. @type {Record<string, (button: HTMLElement) => unknown>} */
const actions = {
  "#add-emoji": () => edit({ text: typed().map((text, position, { length }) => text + (position + 1 === length ? "😀" : "")) }),
  "#add-text": () => {
    edit({ text: [...typed(), ""] });
    texts().at(-1)?.focus();
  },
  ".remove": (button) => {
    edit({ text: typed().filter((_, position) => all(".remove")[position] !== button) });
    texts()[0].focus();
  },
  "[data-step]": ({ dataset: { step: name = "" } }) => {
    const tail = name.endsWith("=") ? /** @type {HTMLInputElement} */ (one("#tail")).value : "";
    edit({ then: [...chosenSteps(), name + tail] });
  },
  "#steps button": (button) => {
    edit({ then: chosenSteps().filter((_, position) => all("#steps button")[position] !== button) });
    one("#more summary").focus();
  },
  "#views button": (button) => edit({ view: [button.getAttribute("value") ?? ""] }),
  "#copy-link": () => {
    if (link.length > LONGEST_LINK) one("#done").textContent = "This is too long for a link.";
    else copy(new URL(`#${link}`, location.href).href);
  },
  "#copy-command": () => {
    if (command.length > LONGEST_LINK) one("#done").textContent = "This is too long for a command. Use --file.";
    else copy(command);
  },
  "#save-slide": () => save("slide", "slide.svg", "image/svg+xml"),
  "#save-json": () => save("json", "answer.json", "application/json"),
  "#print": () => print(),
};

document.addEventListener("click", (event) => {
  const button = around(event, "button");
  const action = Object.entries(actions).find(([selector]) => button?.matches(selector));
  if (button) action?.[1](button);
});

one("form").addEventListener("submit", (event) => event.preventDefault());
one("form").addEventListener("input", ({ target }) => {
  const { name, type, value, checked } = /** @type {HTMLInputElement} */ (target);
  const values = { text: typed(), code: [read(codeBox)] }[name] ?? [type === "checkbox" && !checked ? "" : value];
  if (name) edit({ [name]: values }, type.startsWith("text"));
});

function follow() {
  const hash = location.hash.slice(1);
  const isWhole = !hash || ["lesson", "text", "code"].some((key) => new URLSearchParams(hash).has(key));
  link = hash && isWhole ? hash : [OPENING, hash].filter(Boolean).join("&");
  lastTyped = -Infinity;
  fill(false);
  draw();
}

core.ask("choices").then((choices) => {
  if (choices?.error) return show(choices);
  for (const [name, [usual, values]] of Object.entries(choices ?? {})) {
    defaults[name] = usual;
    control(name).append(...values.map((/** @type {string} */ value) => new Option(value)));
  }
  window.addEventListener("popstate", follow);
  follow();
});
