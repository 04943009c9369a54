"""What the tests of the playground share."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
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


def go(page, link):
    """Follows a link within the page, and waits for its answer."""
    page.evaluate(GO, link)
