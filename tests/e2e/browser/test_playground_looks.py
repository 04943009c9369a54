"""What the playground puts first, and what it scrolls into view."""

from urllib.parse import urlencode

import pytest
from playground import PAGE, go, loaded
from playwright.sync_api import expect

SHOUT = "def shout(text):\n    text += '!'\n\nword = 'hey'\nshout(word)\nprint(word)"
PHONE = {"width": 375, "height": 667, "has_touch": True}
LARGEST_WORDS = """() => {
  const hasWords = (it) => [...it.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const size = (it) => parseFloat(getComputedStyle(it).fontSize);
  const parts = all(":is(#result, #lesson) :not(.box-label)").filter((it) => isShown(it) && hasWords(it));
  return parts.reduce((largest, it) => (size(it) > size(largest) ? it : largest)).textContent;
}"""
BROKEN_WORDS = """() => all("th").flatMap((head) => {
  const walker = document.createTreeWalker(head, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    for (const {0: word, index} of walker.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + word.length);
      const [first, second] = range.getClientRects();
      if (second || first?.right > head.getBoundingClientRect().right + 4) broken.push(word);
    }
  }
  return broken;
})"""


@pytest.fixture
def visit(open_file):
    return lambda link="", **options: loaded(open_file(PAGE, link, **options))


@pytest.mark.parametrize("options", [{}, PHONE], ids=["laptop", "phone"])
def test_each_screen_has_its_answer_in_the_largest_type(visit, options):
    page = visit(**options)
    answers = {
        "text=héllo": "78 bytes",
        "text=héllo&view=releases": "62 to 78 bytes",
        "text=👍🏽&view=forms": "2 code points",
        "text=héllo&view=steps&step=2": "Step 2 of",
        urlencode({"code": SHOUT}): "hey",
        "code=print(1); wrod": "NameError",
        "code=print(1)%0Aclass A: pass": "class",
        "lesson=4&guess=1": "54",
        "lesson=end": "questions right",
    }
    for link, words in answers.items():
        go(page, link)
        assert words in page.evaluate(LARGEST_WORDS), link


def test_a_term_is_underlined_once_on_a_screen(visit):
    page = visit()
    for link in ("text=héllo", "text=héllo&view=steps&step=7", "lesson=5&guess=4"):
        go(page, link)
        underlined = page.evaluate("""() => all(".term")
          .filter((term) => isShown(term) && getComputedStyle(term).textDecorationLine === "underline")
          .map(meaningOf)""")
        assert len(set(underlined)) == len(underlined) > 1, link


def test_the_code_is_shown_once_and_a_step_marks_its_line_there(visit):
    page = visit("#" + urlencode({"code": SHOUT}))
    assert "def shout" not in page.inner_text("#result")
    go(page, urlencode({"code": "a = 'x'\n\nb = a * 2", "view": "steps", "step": 1}))
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(".stage .listing")).to_be_hidden()
    expect(page.locator("#code")).to_have_css("--lines-above", "2")
    expect(page.locator("#code")).to_have_css("--lines-marked", "1")


def test_the_full_map_of_code_opens_on_a_map(visit):
    page = visit("#code=a = 'hi there'")
    page.get_by_role("button", name="Full map").click()
    expect(page.get_by_text("ob_refcnt").first).to_be_visible()


def test_on_a_phone_the_result_of_a_tap_is_in_view(visit):
    page = visit("#text=héllo&view=map", **PHONE)
    page.get_by_role("link", name="5 €").tap()
    expect(page.get_by_text("80 bytes", exact=True)).to_be_in_viewport()
    page.get_by_text("Hash, append, more").tap()
    page.get_by_role("button", name="get UTF-8").tap()
    expect(page.get_by_text("86 bytes", exact=True)).to_be_in_viewport()

    go(page, "text=a&repeat=2")
    page.locator("main").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    page.get_by_label("Repeated").fill("many")
    expect(page.get_by_text("must be a whole number").last).to_be_in_viewport()

    go(page, urlencode({"code": SHOUT}))
    page.get_by_role("link", name="a decoding error").tap()
    expect(page.locator(".answer .alert")).to_be_in_viewport()

    go(page, "lesson=write")
    page.locator("#course").fill("# Only a title")
    expect(page.locator(".mistakes")).to_be_in_viewport()


@pytest.mark.parametrize(
    "options", [{}, {"width": 853, "height": 480}, PHONE], ids=["laptop", "projector", "phone"]
)
def test_freeing_a_string_in_the_pool_keeps_the_answer_in_view(visit, options):
    page = visit("#text=hello&view=pool", **options)
    expect(page.locator("#result").get_by_label("Platform")).to_be_in_viewport()
    page.get_by_text("Hash, append, more").click()
    button = page.get_by_role("button", name="free", exact=True)
    button.click()
    expect(page.get_by_text("Its freed block")).to_be_in_viewport(ratio=0.95)
    expect(button).to_be_disabled()
    page.get_by_label("Free the string").uncheck()
    expect(button).to_be_enabled()
    page.get_by_label("Free the string").check()
    assert page.url.endswith("then=free&view=pool")
    page.get_by_role("button", name="Structs").click()
    page.locator("#result").get_by_label("Platform").select_option("windows-i686")
    expect(page.locator(".answer h2")).to_contain_text("windows-i686")


def test_on_a_phone_no_table_heading_breaks_within_a_word(visit):
    page = visit(**PHONE)
    loop = "s = ''\nfor i in range(1000):\n    s += 'y'\nt = ''.join(['y'] * 1000)"
    for link in (
        "text=héllo&text=😀&view=map",
        "text=héllo&text=😀&view=releases",
        "text=👍🏽&view=forms",
        urlencode({"code": loop}),
        urlencode({"code": loop, "view": "releases"}),
    ):
        go(page, link)
        assert page.locator("th").count() > 0 and page.evaluate(BROKEN_WORDS) == [], link


@pytest.mark.parametrize("width", [375, 1280])
def test_no_text_of_a_scale_bar_overprints_or_breaks_within_a_word(visit, width):
    page = visit(width=width)
    for link in (
        "text=héllo wörld&focus=data",
        "text=日本語のテキスト&focus=hash",
        "text=hello&view=pool",
        "text=hi&focus=state",
    ):
        go(page, f"view=map&python=3.12&{link}")
        spilled = page.evaluate("""() => all(".segment > span, .contents b")
          .filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent)""")
        assert page.locator(".segment").count() > 0 and spilled == [], link
