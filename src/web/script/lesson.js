// Shows a place in the course, and handles the student's actions there.

import { field, onPress } from "./actions.js";
import { address, go, linkWith, query } from "./address.js";
import { recordGuess } from "./course.js";
import { patch } from "./patch.js";
import { fillNameAndDate } from "./record.js";

/** The zoom factors to try for a picture. A smaller one would be unreadable on a projector. */
const ZOOMS = ["0.95", "0.9", "0.85", "0.8", "0.75"];

const lesson = one("#lesson");
let lessonMarkup = "";
/** The question and the guess on the screen, which distinguish navigation from an update in place. */
let shownPlace = "";
let shownGuess = /** @type {string | null} */ (null);

/** @param {string} markup */
export function showLesson(markup) {
  const keys = query();
  const place = ["lesson", "exercise", "variant", "name"].map((key) => keys.get(key) ?? "0").join("&");
  const hasMoved = place !== shownPlace;
  const hasGuessed = keys.get("guess") !== shownGuess;
  const isFirst = shownPlace === "";
  shownPlace = place;
  shownGuess = keys.get("guess");

  if (markup !== lessonMarkup) patch(lesson, markup);
  lessonMarkup = markup;
  fillNameAndDate();
  if (!address.isTyping) fitPicture();
  if (hasMoved) one("main").scrollTo(0, 0);
  if (!isFirst && (hasMoved || hasGuessed)) moveFocus();
}

function moveFocus() {
  const verdict = one("#verdict");
  // On a touch screen, the keyboard would cover the question before it is read.
  const box = matchMedia("(pointer: fine)").matches ? one("#guess") : undefined;
  if (!document.activeElement?.matches("#picks *, #guess, .tools button")) {
    (verdict ?? box ?? one("h2[tabindex]", lesson))?.focus({ preventScroll: true });
  }
  if (!verdict) return;
  const reason = one(".reason", lesson);
  const start = reason && getComputedStyle(reason).order === "-1" ? reason : one(".picture", lesson);
  // If not all of these fit, each has priority over those before it.
  for (const part of [start, one(".question", lesson), pictureSubject(), verdict]) bringIntoSight(part);
}

/** The part of a tall picture that its question is about: a struct, the last diagram, or a changed row. */
function pictureSubject() {
  const picture = one(".sides .picture", lesson);
  if (!picture) return undefined;
  const structs = picture.matches(".of-later-release") ? all(".struct-diagram", picture).at(-1) : one(".struct-diagram", picture);
  if (structs) return one(".layer.marked", structs) ?? structs;
  return all(".scale-bar", picture).filter(isShown).at(-1) ?? one(".row.marked", picture);
}

/** @param {string} selector */
const boundsOf = (selector) => one(selector).getBoundingClientRect();

/**
 * The picture shrinks until it is in the window with its question. Where it stands beside the
 * question, so are the lesson's head and the reason.
 */
function fitPicture() {
  const picture = one(".sides .picture", lesson);
  if (!picture) return;
  picture.style.zoom = "";
  const isBeside = boundsOf(".solution").left >= boundsOf(".asking").right;
  const [first, last] = isBeside ? [".top", ".solution"] : [".question", ".sides .picture"];
  const room = one("main").clientHeight - (isBeside ? 0 : SIGHT_MARGIN);
  for (const zoom of ZOOMS) {
    if (boundsOf(last).bottom - boundsOf(first).top <= room) return;
    picture.style.zoom = zoom;
  }
}
window.addEventListener("resize", fitPicture);

/** An empty guess asks to see the answer. @param {string} guess */
async function submit(guess) {
  const asked = address.link;
  const link = linkWith({ guess: [guess] });
  await recordGuess(link);
  if (address.link === asked) go(link);
}

onPress("#check", () => {
  // In a link, an empty guess asks to see the answer. So if the answer is an empty line, '' is submitted.
  const guess = field("#guess").value.trim() || field("#guess").dataset.ifEmpty;
  if (guess) submit(guess);
  else one("#advice").textContent = "Type your answer first. A guess is fine.";
});

onPress("#reveal", () => submit(""));

onPress("#with-name", () => {
  const name = field("#name").value.trim();
  if (!name) {
    field("#name").focus();
    return;
  }
  const keys = query();
  const python = keys.get("course-python") ?? field("[name=python]").value;
  const [exercise, variant] = ["exercise", "variant"].map((key) => keys.get(key) ?? "0");
  go(new URLSearchParams({ lesson: keys.get("lesson") ?? "", exercise, variant, name, python }).toString());
});

onPress("#explore", () => {
  document.addEventListener("answered", () => bringIntoSight(one("#workspace"), "top"), { once: true });
});
