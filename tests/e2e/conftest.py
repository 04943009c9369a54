"""Tests that need a browser, a pseudo-terminal or real interpreters. `.ci/run` sets them up."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
# The tests share the generator of programs and the recorder with the scripts.
sys.path.append(str(ROOT / "tests/scripts"))
SEED = os.environ.get("SEED", "1")


def pytest_configure():
    """A background job starts with these signals ignored, and each child would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_report_header():
    return f"SEED={SEED}"


@pytest.fixture(scope="session")
def seed():
    return SEED


@pytest.fixture(scope="session")
def binary():
    """The command under test: the release build, unless PYSTR_INSPECT_BINARY names another."""
    return str(Path(os.environ.get("PYSTR_INSPECT_BINARY", ROOT / "target/release/pystr-inspect")).resolve())


@pytest.fixture(scope="session")
def output():
    """Runs a command and returns what it prints."""
    return lambda *words: subprocess.check_output(list(map(str, words)), encoding="utf-8")


@pytest.fixture(scope="session")
def builds():
    """The folder that `install-pythons` filled."""
    return Path(os.environ["PYTHON_BUILDS"]).resolve()


@pytest.fixture(scope="session")
def python(builds):
    """The interpreter of a release."""
    return lambda release: builds / release / "bin/python"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_file(browser):
    """Opens a page. Any error, dialog or further request fails the test."""
    problems, pages = [], []

    def open_file(file, link="", width=1366, height=650, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: problems.append(str(what)))

        def check_request(request):
            if not request.url.startswith((file.as_uri(), "blob:")):
                problems.append(request.url)

        page.on("request", check_request)
        page.goto(file.as_uri() + link)
        pages.append(page)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture(scope="session")
def barriers():
    """Lists the accessibility violations that axe-core finds, and any horizontal overflow."""
    axe = (ROOT / ".ci/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")

    def barriers(page):
        page.evaluate(axe)
        found = [(it["id"], it["nodes"][0]["html"]) for it in page.evaluate("axe.run()")["violations"]]
        overflow = page.locator("main").evaluate("main => main.scrollWidth - main.clientWidth")
        if overflow > 0:
            found.append(("too wide", overflow))
        return found

    return barriers
