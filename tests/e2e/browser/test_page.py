"""`--format html` and slides, in headless Chromium."""

import pytest
from playwright.sync_api import expect

SHOWN = ".panel:not([hidden])"


@pytest.fixture
def visit(open_file, binary, output, tmp_path):
    def visit(*words, form="html", **options):
        file = tmp_path / f"page.{form}"
        file.write_text(output(binary, "--format", form, *words), encoding="utf-8")
        return open_file(file, **options)

    return visit


def test_a_character_highlights_its_bytes_in_every_block(visit):
    page = visit("héllo", "--then", "utf8")
    page.locator(".character").nth(1).hover()
    expect(page.locator(".lit .byte")).to_have_text(["e9", "c3", "a9"])
    expect(page.locator("#explanation")).to_contain_text("LATIN SMALL LETTER E WITH ACUTE")


def test_a_byte_highlights_its_character_and_a_pointer_its_block(visit):
    page = visit("héllo", "--origin", "subclass")
    page.locator(".byte", has_text="6f").hover()
    expect(page.locator(".character.lit")).to_have_text("'o'")
    page.locator(".label", has_text="data").hover()
    expect(page.locator(".lit .label")).to_have_text(["data", "[0]"])


def test_state_highlights_all_its_bits(visit):
    page = visit("hé", "-p", "3.14t")
    page.locator(".label", has_text="state").hover()
    names = ["state", "interned", "kind", "compact", "ascii", "statically_allocated"]
    expect(page.locator(".lit .label")).to_have_text(names)


def test_a_term_shows_its_definition(visit):
    page = visit("hé")
    page.locator(".term", has_text="pymalloc").hover()
    expect(page.locator("#explanation")).to_contain_text("rounds each request up")


def test_the_keyboard_keeps_its_focus_under_a_stationary_mouse(visit):
    page = visit("héllo")
    page.mouse.move(500, 400)
    assert page.locator("button, input, [tabindex='0'], summary").locator("visible=true").count() == 6
    for key in ["Tab"] * 5 + ["Home"] + ["ArrowDown", "ArrowRight"] * 11:
        page.keyboard.press(key)
    page.wait_for_timeout(300)
    expect(page.locator(".lit .label")).to_have_text("[2]")
    expect(page.locator(".lit .label")).to_be_in_viewport()
    expect(page.locator(".result .figure")).to_be_focused()


def test_stepping_leaves_no_old_figure_and_moves_no_button(visit):
    page = visit("hé", "--then", "hash")
    result, places = page.locator(".result").inner_text(), set()
    page.locator(".row").first.hover()
    for _ in range(6):
        page.locator(".next").click()
        places.add(str(page.locator(".next").bounding_box()))
    expect(page.locator(".telling")).to_contain_text("Step 6 of 15: Allocate")
    assert set(page.locator(".stage .byte").all_inner_texts()) == {"??"}
    assert len(places) == 1 and "getsizeof" not in page.locator("main").inner_text()
    expect(page.locator("#explanation")).to_be_empty()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".stage .marked .label")).to_have_text(["ob_refcnt", "ob_type"])
    page.locator(".last").click()
    assert page.locator(".result").inner_text() == result


def test_the_reader_switches_between_targets(visit):
    page = visit("hé", "--python", "3.11,3.12")
    page.locator(".row").first.hover()
    page.locator(".switch button", has_text="3.12").click()
    expect(page.locator(f"{SHOWN} h2")).to_contain_text("3.12")
    expect(page.locator("#explanation")).to_be_empty()
    page.keyboard.press("ArrowRight")
    expect(page.locator(f"{SHOWN} .telling")).to_contain_text("Step 1 of")


def test_markup_in_the_text_is_inert(visit):
    text = "</script><img src=x onerror=f()>"
    page = visit(text, "--then", 'append="><b>')
    page.keyboard.press("ArrowLeft")
    expect(page.locator("h2")).to_contain_text(text)
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "words", ["hello 日本語😀", "é👍🏽 --forms", "-c a=b='é';a[:] --explain", "a a é --summary"]
)
def test_a_phone_has_no_accessibility_violation(visit, barriers, scheme, words):
    assert barriers(visit(*words.split(), width=375, color_scheme=scheme)) == []


def test_the_font_grows_on_a_projector_and_print_has_every_row(visit):
    page = visit("hello", "héllo", width=1920, height=1080)
    assert page.locator(".byte").first.evaluate("it => parseFloat(getComputedStyle(it).fontSize)") > 20
    page.emulate_media(media="print")
    expect(page.locator("#explanation")).to_be_hidden()
    assert page.locator(".row").locator("visible=true").count() == page.locator(".row").count()
    assert page.locator(".part").first.evaluate("it => getComputedStyle(it).printColorAdjust") == "exact"


@pytest.mark.parametrize(
    "words",
    [
        ["héllo"],
        ["W" * 99 + "😀", "--then", "utf8", "--then", "append=שלום"],
        ["W" * 40 + "😀" + "W" * 40, "مرحبا بالعالم، مرحبا بالعالم", "日本語のテキスト" * 9, "👨‍👩‍👧🇫🇷" * 5],
        ["héllo", "-p", "all"],
        ["-c", "a_long_name = b = 'שלום' * 9\nc = '語' * len(b)\nd = b + c\nprint(b is c, a_long_name is b)"],
    ],
)
def test_a_slide_cuts_no_text_off(visit, words):
    page = visit("--brief", *words, form="svg", width=1920, height=1080)
    edges = page.evaluate(
        "[...document.querySelectorAll('text')].map(it => it.getBoundingClientRect().toJSON())"
    )
    assert edges and all(0 < it["left"] and it["right"] < 1920 and it["bottom"] < 1080 for it in edges)


def test_a_step_of_a_snippet_has_its_code_beside_its_picture(visit):
    code = "a = 'x'\nfor i in range(3):\n    a += 'y'\nprint(a)"
    page = visit("-c", code, "--explain", width=1280, height=720)
    page.get_by_role("slider").fill("4")
    line, card = page.locator(".stage .listing .marked"), page.locator(".stage li:has(.assigned) .card")
    expect(line).to_contain_text("a += 'y'")
    expect(card).to_contain_text("'xyy'")
    for part in (line, card):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert line.bounding_box()["x"] + line.bounding_box()["width"] < card.bounding_box()["x"]
