"""Tests that need a browser, a pseudo-terminal or real interpreters. `.ci/run` sets them up."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def binary():
    return str(ROOT / "target/release/pystr-inspect")


@pytest.fixture(scope="session")
def output():
    """Runs a command and returns what it prints."""
    return lambda *words: subprocess.check_output(list(map(str, words)), encoding="utf-8")


@pytest.fixture(scope="session")
def python():
    """The interpreter of a release, from where `install-pythons` put it."""
    return lambda release: Path(os.environ["PYTHON_BUILDS"]) / release / "bin/python"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_file(browser):
    """Opens a page. Any error, dialog or further request fails the test."""
    trouble, pages = [], []

    def open_file(file, link="", width=1366, height=650, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(str(what)))
        page.on("request", lambda it: it.url.startswith((file.as_uri(), "blob:")) or trouble.append(it.url))
        page.goto(file.as_uri() + link)
        pages.append(page)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture(scope="session")
def barriers():
    """What axe-core finds wrong with a page, and whether it is wider than its window."""
    axe = (ROOT / ".ci/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")

    def barriers(page):
        page.evaluate(axe)
        found = [(it["id"], it["nodes"][0]["html"]) for it in page.evaluate("axe.run()")["violations"]]
        overhang = page.locator("main").evaluate("main => main.scrollWidth - main.clientWidth")
        return found + [("too wide", overhang)] * (overhang > 0)

    return barriers
