"""The button "Save slide" saves what is on the screen."""

import re
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from playground import PAGE, ask, go, loaded, saved

TWO_STRINGS = quote("a = 'hé' * 3\nb = a + '€'\nprint(len(b))")
DECODING_ERROR = quote("data = 'café'.encode('cp1252')\ntext = data.decode('utf-8')")
UNSUPPORTED = quote("a = 'hi there'\nprint(a)\nopen(a)")

# Each link, with phrases that say what its screen is about.
SCREENS = {
    "text=héllo": ["72 bytes", "e9"],
    "text=héllo&explain": ["Find the widest character", "Copy the characters", "e9"],
    "text=héllo&then=utf8": ["Before", "After", "UTF-8 copy"],
    "text=hi&text=h€": ["'hi'", "'h€'"],
    "text=hi&text=héllo&then=free&panel=2": ["'héllo'", "free"],
    "text=héllo&view=map": ["ob_refcnt", "utf8_length"],
    "text=hi&text=h€&view=map": ["'hi'", "'h€'", "Widest"],
    "text=hi&text=h€&view=map&panel=2": ["ob_refcnt", "utf8_length"],
    "text=hi&text=h€&view=map&focus=state&panel=2": ["'h€'", "kind"],
    "text=hé€&view=map&origin=decoded&explain": ["malloc(55)", "realloc(p, 80)"],
    "text=hé€&view=map&origin=decoded&explain&beside=3.14": ["malloc(55)", "malloc(64)"],
    "text=hé&text=é&text=a&view=map&origin=decoded&explain": ["malloc(52)", "malloc(51)"],
    "text=héllo&view=steps&step=3": ["Step 3 of"],
    "text=héllo&view=steps&step=result": ["ob_refcnt", "utf8_length"],
    "text=hé€&view=steps&origin=decoded&step=2": ["Step 2 of", "malloc(55)"],
    "text=é&view=forms": ["UTF-16", "c3 a9"],
    "text=é&view=forms&explain": ["110"],
    "text=héllo&view=releases": ["3.12", "78", "62", "Widest"],
    "text=héllo&view=releases&then=free&panel=2": ["'héllo'", "free"],
    "text=héllo&view=structs&beside=3.12": ["PyCompactUnicodeObject", "3.12"],
    "text=héllo&view=structs&language=rust": ["#[repr(C)]"],
    "text=hi&text=héllo&view=pool&panel=2": ["'héllo'", "arena"],
    f"code={TWO_STRINGS}": ["'héhéhé€'"],
    f"code={TWO_STRINGS}&explain": ["Line by line"],
    f"code={TWO_STRINGS}&view=map": ["'héhéhé€'", "88 bytes"],
    f"code={TWO_STRINGS}&view=map&panel=2": ["a = 'héhéhé'", "ob_refcnt"],
    f"code={TWO_STRINGS}&view=map&panel=3": ["b = 'héhéhé€'", "ob_refcnt"],
    f"code={TWO_STRINGS}&view=steps&step=2": ["Step 2 of"],
    f"code={TWO_STRINGS}&view=steps&step=result": ["'héhéhé€'"],
    f"code={TWO_STRINGS}&view=releases": ["3.8", "3.15"],
    f"code={DECODING_ERROR}": ["UnicodeDecodeError", "e9", "decode('cp1252')"],
    f"code={UNSUPPORTED}": ["hi there", "doesn't cover 'open'"],
}


@pytest.fixture
def page(open_file):
    return loaded(open_file(PAGE))


def without_spaces(text):
    """The slide and the page break their lines at different places."""
    return re.sub(r"\s", "", text)


def text_of(svg):
    return " ".join("".join(text.itertext()) for text in ElementTree.fromstring(svg).iterfind(".//{*}text"))


def slide_text(page):
    reply = ask(page, "slide", page.url.split("#")[1])
    assert reply["error"] is None, page.url
    return text_of(reply["answer"])


def test_the_slide_has_what_the_screen_is_about(page):
    missing = []
    for link, phrases in SCREENS.items():
        go(page, link)
        texts = {"screen": page.inner_text("#result"), "slide": slide_text(page)}
        for place, text in texts.items():
            missing += [(link, place, it) for it in phrases if without_spaces(it) not in without_spaces(text)]
    assert missing == []


def test_the_slide_has_no_number_that_the_screen_lacks(page):
    extra = []
    for link in SCREENS:
        go(page, link)
        screen = page.inner_text("#workspace")
        numbers = set(re.findall(r"\b\d\d+\b", slide_text(page)))
        extra += [(link, number) for number in numbers if number not in screen]
    assert extra == []


def test_the_slide_of_a_stop_leaves_out_the_caret(page):
    go(page, f"code={UNSUPPORTED}")
    assert "^" in page.inner_text("#message") and "^" not in slide_text(page)


def test_a_map_below_a_comparison_is_saved_once_it_is_selected(page):
    go(page, "text=hi&text=h€&view=map")
    comparison = text_of(saved(page, "Save slide"))
    assert "'hi'" in comparison and "'h€'" in comparison
    page.locator(".switch button").first.click()
    first_map = text_of(saved(page, "Save slide"))
    assert "'hi'" in first_map and "'h€'" not in first_map
