"""The HTML page, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

SHOWN = ".panel:not([hidden])"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, binary, output, tmp_path):
    """Opens the page for a command line. Any error, dialog or further request fails the test."""
    trouble, file = [], tmp_path / "page.html"

    def visit(*words, **options):
        file.write_text(output(binary, "--format", "html", *words), encoding="utf-8")
        page = browser.new_page(**options)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(str(what)))
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        page.goto(file.as_uri())
        return page

    yield visit
    assert trouble == []


def test_a_character_lights_up_its_bytes_in_every_block(visit):
    page = visit("héllo", "--then", "utf8")
    page.locator(".character").nth(1).hover()
    expect(page.locator(".lit .byte")).to_have_text(["e9", "c3", "a9"])
    expect(page.locator("#explanation")).to_contain_text("LATIN SMALL LETTER E WITH ACUTE")


def test_a_byte_lights_up_its_character_and_a_pointer_its_block(visit):
    page = visit("héllo", "--origin", "subclass")
    page.locator(".byte", has_text="6f").hover()
    expect(page.locator(".character.lit")).to_have_text("'o'")
    page.locator(".label", has_text="data").hover()
    expect(page.locator(".lit .label")).to_have_text(["data", "[0]"])


def test_tabbing_explains_too(visit):
    page = visit("hé")
    for _ in range(6):  # Two characters and three buttons come first.
        page.keyboard.press("Tab")
    expect(page.locator(".lit .label")).to_have_text("ob_refcnt")
    expect(page.locator("#explanation")).to_contain_text("1 reference")


def test_buttons_and_keys_step_through_the_life(visit):
    page = visit("hé", "--then", "hash")
    result = page.locator(".map").inner_text()
    for _ in range(6):
        page.get_by_role("button", name="Next").click()
    expect(page.locator(".caption")).to_contain_text("Step 6 of 15: Allocate")
    assert set(page.locator(".map .byte").all_inner_texts()) == {"??"}
    page.keyboard.press("ArrowRight")
    expect(page.locator(".map .marked .label")).to_have_text(["ob_refcnt", "ob_type"])
    page.get_by_role("button", name="Result").click()
    assert page.locator(".map").inner_text() == result
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".caption")).to_contain_text("Then hash")


def test_the_reader_switches_between_targets(visit):
    page = visit("hé", "--python", "3.11,3.12")
    expect(page.locator(f"{SHOWN} h1")).to_contain_text("3.11")
    page.locator("nav button", has_text="3.12").click()
    expect(page.locator(f"{SHOWN} h1")).to_contain_text("3.12")
    page.keyboard.press("ArrowRight")
    expect(page.locator(f"{SHOWN} .caption")).to_contain_text("Step 1 of")


def test_markup_in_the_text_is_inert(visit):
    text = "</script><img src=x onerror=f()>"
    page = visit(text, "--then", 'append="><b>')
    page.keyboard.press("ArrowLeft")
    expect(page.locator("h1")).to_contain_text(text)
    assert page.locator("img").count() == 0


def test_it_fits_a_phone_in_light_and_dark(visit):
    papers = set()
    for scheme in ("light", "dark"):
        page = visit("hello", "日本語😀", viewport={"width": 340, "height": 700}, color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(papers) == 2
