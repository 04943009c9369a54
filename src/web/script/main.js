// Starts the page, and redraws it whenever the link changes.
//
// These modules also use the globals of ../../output/render/html/page.js, such as `one` and `all`.
// The build joins them into one script, so no two may declare the same name.

import { address, query } from "./address.js";
import { core } from "./core.js";
import { requestScreen } from "./course.js";
import { fillForm, fillLists, showSuggestion } from "./form.js";
import { showLesson } from "./lesson.js";
import { fillTabs, followAddress, releases } from "./navigation.js";
import { showNextStep } from "./next-step.js";
import { showResult } from "./result.js";
import { notify } from "./share.js";
import { scrollToResult } from "./scroll.js";
import { enableHandout, fillEditor } from "./teacher.js";
import { fillUndo } from "./undo.js";

/** A reply counts as slow after this many milliseconds. */
const SLOW_REPLY_MS = 300;

let isDrawing = false;
/** Whether something has changed since the core was asked. */
let isOutOfDate = false;

/** Requests and shows the latest link. A slow request for an outdated link is cancelled. */
async function draw() {
  if (isDrawing) {
    isOutOfDate = true;
    if (document.body.matches(".is-slow")) core.restart();
    return;
  }
  isDrawing = true;
  isOutOfDate = false;
  const timer = setTimeout(() => (isOutOfDate ? core.restart() : showWorking()), SLOW_REPLY_MS);
  const reply = await requestScreen();
  clearTimeout(timer);
  isDrawing = false;
  document.body.classList.remove("is-slow");
  // While the user types, a result that is one keystroke behind is better than none.
  if (reply && (!isOutOfDate || address.isTyping)) show(reply);
  if (isOutOfDate || !reply) draw();
}

function showWorking() {
  document.body.classList.add("is-slow");
  showMessage("Working…");
  showNextStep(undefined);
}

/** The lines from the second to the caret point at a place in the code, and must not wrap. @param {string} message */
function showMessage(message) {
  const [sentence, ...rest] = message.split("\n");
  const pointer = rest.splice(0, rest.findIndex((line) => /^ *\^+$/.test(line)) + 1);
  one("#message p").textContent = sentence.charAt(0).toUpperCase() + sentence.slice(1);
  one("#message pre").textContent = pointer.join("\n");
  one("#message div").textContent = rest.join(" ");
}

/** @param {import("./core.js").Reply} reply */
function show(reply) {
  explain(null);
  notify("");
  showMessage(reply.error ?? "");
  showNextStep(reply.nextStep);
  fillLists(reply);
  showSuggestion(reply.suggestion);
  if (reply.offers) releases.runsCode = reply.offers.runsCode;
  if (!isOutOfDate) address.damagedKeys = reply.damagedKeys ?? [];
  enableHandout(Boolean(reply.isValid) && !isOutOfDate);

  one("#loading").hidden = true;
  one("#workspace").hidden = !reply.error && !query().has("text") && !query().has("code");
  showLesson(reply.lesson ?? "");
  showResult(reply.answer ?? "");
  touchUp();
  scrollToResult();
  document.dispatchEvent(new Event("answered"));
}

async function start() {
  core.start();
  const reply = await core.ask("newest");
  if (!reply?.answer) {
    one("#loading").textContent = `Sorry, ${reply?.error}`;
    return;
  }
  releases.newest = reply.answer;
  fillEditor();
  document.addEventListener("linked", () => {
    fillTabs();
    fillForm();
    fillUndo();
    draw();
  });
  window.addEventListener("popstate", followAddress);
  followAddress();
}

start();
