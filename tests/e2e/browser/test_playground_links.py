"""Links that earlier releases wrote. People keep them, so each must still open with all that it holds."""

from urllib.parse import parse_qs

import pytest
from playground import PAGE, ROOT, go, loaded
from playwright.sync_api import expect

RELEASED = (ROOT / "tests/data/links.tsv").read_text(encoding="utf-8").splitlines()
# The first playground had these links in its lessons, behind "I have a guess: show me".
FIRST_LESSONS = [
    "lesson=1&text=Aé€😀&view=forms",
    "lesson=2&text=👍🏽&view=forms",
    "lesson=3&text=5 €&view=forms",
    "lesson=4&text=hello",
    "lesson=5&text=hello&text=hellö&text=hell€&text=hell😀",
    "lesson=6&code=a = 'hi there'%0Ab = 'hi there'%0Ac = a[:2] %2B ' there'%0Aprint(a is b, a is c)",
    "lesson=7&code=a = 'hi there'%0Ab = 'hi there'%0Ac = 'hi_there'%0Ad = 'hi_there'%0A"
    "print(a is b, c is d)&as=repl",
    "lesson=8&code=s = 'xx'%0Afor i in range(1000): s %2B= 'y'",
    "lesson=9&text=héllo&then=utf8",
    "lesson=10&text=héllo&view=releases",
]


@pytest.fixture
def page(open_file):
    return loaded(open_file(PAGE))


def values(page, selector):
    return page.locator(selector).evaluate_all("controls => controls.map((control) => control.value)")


def test_each_key_of_a_released_link_reaches_the_screen(page):
    for link in [*FIRST_LESSONS, *(line.split("\t")[0] for line in RELEASED)]:
        go(page, link)
        keys = parse_qs(link, keep_blank_values=True)
        assert page.inner_text("#message") == "" and page.inner_text("#result > .answer") != "", link
        for key in keys.keys() & {"text", "code", "as", "python", "platform", "origin", "repeat"}:
            assert values(page, f"[name={key}]") == keys[key], link
        assert values(page, "#views [aria-pressed=true]") == keys.get("view", ["brief"]), link
        assert page.locator("#steps button").count() == len(keys.get("then", [])), link
        assert page.is_checked("[name=escapes]") == ("escapes" in keys), link
        for number in keys.get("lesson", []):
            assert page.inner_text(".lesson-head h2").startswith(f"{number}. "), link


def test_the_first_links_to_the_worksheet_open_it_with_and_without_answers(page):
    go(page, "lesson=all")
    expect(page.locator(".sheet article").first).to_contain_text("1. A string")
    expect(page.locator(".solved")).to_have_count(0)
    go(page, "lesson=all&answers=yes")
    expect(page.locator(".solved")).to_have_count(page.locator(".sheet section").count())
