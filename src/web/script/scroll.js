// Scrolls the result into view after a tap. On a phone, the options are a screen below the result.

import { notify } from "./share.js";

/** Whether the next reply was caused by a tap on an option or a view. */
let wasTapped = false;

/** @type {(type: string, selector: string) => void} */
function trackTaps(type, selector) {
  document.addEventListener(type, (event) => (wasTapped = Boolean(around(event, selector))), { capture: true });
}
trackTaps("click", "#options :is(a, button), #views button, #explain input");
trackTaps("input", "#options :is(select, [type=checkbox]), #explain input");

/** @param {HTMLElement} part */
function isInView(part) {
  const { top, bottom } = part.getBoundingClientRect();
  return top >= 0 && bottom <= one("main").clientHeight;
}

export function scrollToResult() {
  const parts = all("#message p:not(:empty), #result :is(.lead, .output, .alert, .deck, .names li, tr, .figure, .scale-bar)");
  const first = parts.find(isShown);
  if (first && !isInView(first)) {
    if (wasTapped) {
      bringIntoSight(one("#workspace"), "top");
      bringIntoSight(first);
    } else if (first.matches("#message *") && document.activeElement?.matches("#options input")) {
      // Scrolling would hide the text box that the user is typing in.
      notify(first.textContent);
    }
  }
  wasTapped = false;
}
