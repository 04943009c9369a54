"""Helper functions for the tests of the playground."""

import json
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).parents[3]
PAGE = ROOT / "target/playground.html"
GO = """link => new Promise(done => {
  document.addEventListener("answered", () => done(), {once: true});
  go(link);
})"""


def loaded(page):
    page.locator("#loading").wait_for(state="hidden")
    return page


def ask(page, wanted, link, **more):
    """The core's reply."""
    return page.evaluate("request => core.ask(...request)", [wanted, link, more])


def answer_key(page, **keys):
    lines = ask(page, "answer-key", urlencode({"lesson": "all", **keys}))["answer"].splitlines()
    return [json.loads(line) for line in lines]


def link_to(record, **keys):
    lesson, letter = record["question"][:-1], record["question"][-1]
    return urlencode({"lesson": lesson, "exercise": ord(letter) - ord("a"), **keys})


def answer(page, guess):
    page.get_by_label("Your answer").fill(guess)
    page.keyboard.press("Enter")


def open_course(page, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files({"name": "course.md", "mimeType": "text/markdown", "buffer": content})


def saved(page, button):
    """The text of the file that a button saves."""
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text(encoding="utf-8")


def go(page, link):
    """Follows a link within the page, and waits for its answer."""
    page.evaluate(GO, link)
