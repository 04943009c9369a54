// The form for the example. It is filled from the link, and its changes are written back to the link.

import { field, isComposing, onPress } from "./actions.js";
import { address, edit, linkWith, query } from "./address.js";
import { readBox, writeBox } from "./boxes.js";
import { codeBox } from "./editor.js";
import { fillInput, typedInput } from "./input.js";
import { keepWhatIsReplaced } from "./undo.js";

/** @type {Record<string, string>} The value of each key when the link lacks it. */
const DEFAULTS = { focus: "", language: "", beside: "", as: "", origin: "runtime", repeat: "", title: "", platform: "linux-x86_64", view: "brief" };
const MAX_TEXT_ROWS = 6;
const MIN_CODE_ROWS = 4;
const MAX_CODE_ROWS = 16;

const textBoxes = () => /** @type {HTMLTextAreaElement[]} */ (all("#texts textarea"));
const typedTexts = () => textBoxes().map(readBox);

export function fillForm() {
  const keys = query();
  const view = keys.get("view") ?? DEFAULTS.view;
  for (const tab of all("#views button")) tab.ariaPressed = String(tab.getAttribute("value") === view);
  if (!address.isTyping) fillBoxes(keys, view);
  fillInput();
  codeBox.rows = Math.min(Math.max(lineCount(codeBox) + 1, MIN_CODE_ROWS), MAX_CODE_ROWS);
  for (const box of textBoxes()) box.rows = Math.min(lineCount(box), MAX_TEXT_ROWS);
}

/** @param {HTMLTextAreaElement} box */
const lineCount = (box) => box.value.split("\n").length;

/** @type {(keys: URLSearchParams, view: string) => void} */
function fillBoxes(keys, view) {
  fillTexts(keys.has("text") ? keys.getAll("text") : [""]);
  writeBox(codeBox, keys.get("code") ?? "");
  for (const key of ["as", "repeat", "origin", "title"]) field(`[name=${key}]`).value = keys.get(key) ?? DEFAULTS[key];
  for (const key of ["escapes", "question"]) field(`[name=${key}]`).checked = keys.has(key);
  for (const label of ["#explain", "#buffers"]) field(`${label} input`).checked = keys.has("explain");
  for (const key of ["focus", "language", "beside"]) chooseInList(key, keys.get(key) ?? "");
  for (const label of all("#view-options [data-view]")) label.hidden = label.dataset.view !== view;
  const offersBuffers = view === "map" && keys.get("origin") === "decoded" && !keys.has("focus");
  one("#buffers").hidden = !offersBuffers;
  one("#beside").hidden = view === "structs" ? keys.has("language") : !(offersBuffers && keys.has("explain"));
  one("#explain").hidden = view !== "brief" && view !== "forms";
  one("#explain span").textContent = view === "forms" ? "Show the bits" : "List the steps";
  if (["escapes", "repeat", "origin", "platform"].some((key) => keys.has(key))) one("#more").setAttribute("open", "");
  if (keys.has("title") || keys.has("question")) one("#for-class").setAttribute("open", "");
  one("#steps").replaceChildren(...keys.getAll("then").map(stepButton));
  // No step can follow "free".
  const isFreed = keys.getAll("then").includes("free");
  for (const button of all("[data-step]")) button.toggleAttribute("disabled", isFreed);
  field("#free").checked = isFreed;
  placePlatformList(!keys.has("code") && (view === "structs" || view === "pool"));
}

/** The list of platforms is above the result in the views that depend most on it. @param {boolean} isAboveResult */
function placePlatformList(isAboveResult) {
  const label = one("#platform");
  if (isAboveResult === label.matches("#view-options *")) return;
  if (isAboveResult) one("#view-options").append(label);
  else one("#more summary").after(label);
}

/** A link may name a choice that the list lacks, which is then added. @type {(name: string, value: string) => void} */
function chooseInList(name, value) {
  const select = /** @type {HTMLSelectElement} */ (one(`[name=${name}]`));
  if (!Array.from(select.options).some((option) => option.value === value)) select.add(new Option(value));
  select.value = value;
}

/** @param {string[]} texts */
function fillTexts(texts) {
  const template = /** @type {HTMLTemplateElement} */ (one("#text"));
  for (const entry of all(".entry").slice(texts.length)) entry.remove();
  while (textBoxes().length < texts.length) one("#texts").append(template.content.cloneNode(true));
  textBoxes().forEach((box, position) => {
    box.id = `text-${position}`;
    box.ariaLabel = position ? `String ${position + 1}` : null;
    writeBox(box, texts[position]);
  });
}

/** @param {string} name */
function stepButton(name) {
  const properties = { type: "button", textContent: `then ${name} ×`, ariaLabel: `Remove: then ${name}` };
  return Object.assign(document.createElement("button"), properties);
}

/** Fills the lists whose choices come from the core. @param {import("./core.js").Reply} reply */
export function fillLists({ offers, mode }) {
  const implied = field("[name=as]").value === "" && one(`[name=as] [value="${mode}"]`);
  one('[name=as] [value=""]').textContent = implied ? `automatically: ${implied.textContent}` : "automatically";
  if (!offers) return;
  fillList("python", offers.python);
  fillList("platform", offers.platform);
  const beside = query().get("beside") ?? "";
  for (const release of [...offers.python.choices, beside]) chooseInList("beside", release);
}

/** @param {import("./core.js").Suggestion | undefined} suggestion */
export function showSuggestion(suggestion) {
  one("#suggestion").hidden = !suggestion;
  if (!suggestion) return;
  const { remark, button, key, value } = suggestion;
  one("#suggestion span").textContent = remark;
  one("#suggestion button").textContent = button;
  one("#suggestion button").onclick = () => edit({ [key]: value === null ? [] : [value] });
}

/** @type {(name: string, list: import("./core.js").List) => void} */
function fillList(name, { chosen, choices }) {
  const select = /** @type {HTMLSelectElement} */ (one(`[name=${name}]`));
  const present = Array.from(select.options, (option) => option.value);
  if (String(present) !== String(choices)) select.replaceChildren(...choices.map((choice) => new Option(choice)));
  if (select.value !== chosen) select.value = chosen;
}

/** @type {(key: string, value: string) => string[]} */
const unlessDefault = (key, value) => (value === DEFAULTS[key] ? [] : [value]);

one("#workspace").addEventListener("input", ({ target }) => {
  const { name, type, value, checked } = /** @type {HTMLInputElement} */ (target);
  if (name === "text") edit({ text: typedTexts() }, true);
  else if (name === "code") edit({ code: [readBox(codeBox)] }, true);
  else if (name === "input") edit({ input: typedInput() }, true);
  else if (type === "checkbox") edit({ [name]: checked ? [value] : [] });
  else if (name) edit({ [name]: unlessDefault(name, value) }, type === "text");
});

// Users often press Enter to submit, so it does nothing here. Shift and Enter still adds a line break.
one("#texts").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !isComposing(event)) event.preventDefault();
});

/** @type {Map<string, string[]>} The key `explain` means something else in each view, so each keeps its own. */
const explainByView = new Map();

onPress("#views button", (tab) => {
  const view = tab.getAttribute("value") ?? DEFAULTS.view;
  explainByView.set(query().get("view") ?? DEFAULTS.view, query().getAll("explain"));
  // The first panel of a snippet's maps only repeats the picture, so the second is selected.
  const panel = view === "map" && query().has("code") ? ["2"] : [];
  edit({ view: unlessDefault("view", view), explain: explainByView.get(view) ?? [], panel, step: [] });
});

onPress("#add-emoji", () => {
  const texts = typedTexts();
  texts[texts.length - 1] += "😀";
  edit({ text: texts });
});

onPress("#add-text", () => {
  edit({ text: [...typedTexts(), ""] });
  textBoxes().at(-1)?.focus();
});

onPress(".remove", (button) => {
  const texts = typedTexts();
  texts.splice(all(".remove").indexOf(button), 1);
  keepWhatIsReplaced(linkWith({ text: texts }));
  edit({ text: texts });
  textBoxes()[0].focus();
});

onPress("[data-step]", (button) => {
  const name = button.dataset.step ?? "";
  const tail = name.endsWith("=") ? field("#tail").value : "";
  edit({ then: [...query().getAll("then"), name + tail] });
});

onPress("#free", () => {
  const steps = query().getAll("then").filter((step) => step !== "free");
  edit({ then: field("#free").checked ? [...steps, "free"] : steps });
});

onPress("#steps button", (button) => {
  const steps = query().getAll("then");
  steps.splice(all("#steps button").indexOf(button), 1);
  edit({ then: steps });
  one("#more summary").focus();
});
