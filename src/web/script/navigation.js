// The tabs, the links within the page, and the chosen release, which navigation preserves.

import { field } from "./actions.js";
import { MAX_LINK_LENGTH, address, edit, go, query, showLink } from "./address.js";
import { handout, isTryingDraft } from "./course.js";
import { INITIAL_LINKS } from "./initial-links.js";
import { readStored, writeStored } from "./storage.js";
import { keepWhatIsReplaced } from "./undo.js";

/** A handout has its own key, so that it opens on the teacher's release until the student picks another. */
const RELEASE_KEY = handout ? `release ${document.title}` : "release";

export const releases = {
  /** Empty until the core has loaded. */
  newest: "",
  /** Whether the chosen release can run a snippet or a lesson. */
  runsCode: true,
};

const defaultRelease = () => readStored(RELEASE_KEY) ?? handout?.python ?? releases.newest;

/** Shows the link in the address. Only an empty link or a tab uses the default release; other links default to 3.11. */
export function followAddress() {
  // A forum may have turned each `&` into `&amp;`.
  const link = history.state?.link ?? location.hash.slice(1).replaceAll("&amp;", "&");
  const bareTab = link ? /^tab=(text|code|lesson|write)$/.exec(link)?.[1] : handout ? "lesson" : "text";
  const keys = new URLSearchParams(link);
  if (bareTab) {
    showLink(`${INITIAL_LINKS[bareTab]}&python=${encodeURIComponent(defaultRelease())}`);
  } else if (["lesson", "text", "code"].some((key) => keys.has(key))) {
    showLink(link);
  } else {
    showLink(`${INITIAL_LINKS.text}&${link}`);
  }
}

function currentTab() {
  const keys = query();
  if (keys.get("lesson") === "write") return "write";
  return ["lesson", "code"].find((key) => keys.has(key)) ?? "text";
}

/** @type {Map<string, string>} The last link of each tab, even if it is too long for an address. */
const lastLinks = new Map(Object.entries(INITIAL_LINKS).map(([tab, link]) => [`to-${tab}`, link]));

export function fillTabs() {
  const current = currentTab();
  lastLinks.set(`to-${current}`, address.link);
  if (address.link.length <= MAX_LINK_LENGTH) one(`#to-${current}`).setAttribute("href", `#${address.link}`);
  for (const tab of all(".top a")) tab.ariaCurrent = tab.id === `to-${current}` ? "page" : null;
  document.body.dataset.tab = current;
  document.body.classList.toggle("is-code", query().has("code"));
  one("#teach").hidden = current !== "write";
  one("#trying").hidden = current !== "lesson" || !isTryingDraft();
}

/** A tab or an example keeps the release, and an example also the platform and the view. @param {HTMLElement} anchor */
function linkFor(anchor) {
  const keys = new URLSearchParams(lastLinks.get(anchor.id) ?? anchor.getAttribute("href")?.slice(1));
  // The list is empty until the first answer has come.
  const python = query().get("course-python") || field("[name=python]").value || query().get("python");
  if (python && (anchor.matches(".top a") || !keys.has("python"))) {
    const isTooOld = (keys.has("code") || keys.has("lesson")) && !releases.runsCode;
    keys.set(keys.has("course-python") ? "course-python" : "python", isTooOld ? releases.newest : python);
  }
  for (const key of anchor.matches(".examples a") ? ["platform", "view"] : []) {
    const value = query().get(key);
    if (value && !keys.has(key)) keys.set(key, value);
  }
  return keys.toString();
}

// The page follows its own links, since in a `srcdoc` frame the browser would load the outer page.
document.addEventListener("click", (event) => {
  const anchor = around(event, "a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // Until the core has loaded, no release is known. The address keeps the tab until then.
  if (!releases.newest) {
    go(anchor.getAttribute("href")?.slice(1) ?? "");
    return;
  }
  const link = linkFor(anchor);
  keepWhatIsReplaced(link);
  go(link);
});

field("[name=python]").addEventListener("input", () => {
  const python = field("[name=python]").value;
  writeStored(RELEASE_KEY, python);
  // A guess was made for the other release, so the question is asked again.
  edit({ python: [python], "course-python": [], guess: query().get("guess") === "" ? [""] : [] });
});
