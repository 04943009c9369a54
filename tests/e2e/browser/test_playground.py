"""The playground, as `docs/playground/build` leaves it."""

import json
import random
import re
import shlex
import shutil
import subprocess
from urllib.parse import urlencode

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playground import PAGE, ROOT, ask, go, loaded, saved
from playwright.sync_api import expect

# Links that people may have kept, with the command that each means. Add to them; never change one.
LINKS = [
    line.split("\t") for line in (ROOT / "tests/data/links.tsv").read_text(encoding="utf-8").splitlines()
]


@pytest.fixture
def visit(open_file):
    return lambda link="", **options: loaded(open_file(PAGE, link, **options))


def run(binary, command, *more):
    words = [binary, *more, *shlex.split(command)[1:]]
    return subprocess.run(words, capture_output=True, encoding="utf-8").stdout


def copied(page):
    expect(page.locator("#done")).to_contain_text("Copied.")
    page.get_by_role("button", name="Close").click()
    return page.evaluate("navigator.clipboard.readText()")


def test_it_opens_on_hello_and_answers_as_you_type(visit):
    page = visit()
    expect(page.locator(".tile .bytes")).to_have_text(["68", "e9", "6c", "6c", "6f", "00"])
    page.get_by_label("Type a string").fill("hi")
    expect(page.locator(".answer")).to_contain_text("43 bytes")
    page.get_by_role("button", name="Add 😀").click()
    expect(page.locator(".tile .bytes").first).to_have_text("68 00 00 00")
    assert page.evaluate("document.getAnimations().length") > 0


def test_each_view_is_a_tap_away_and_back_works(visit):
    page = visit("#text=h%C3%A9")
    views = {"Full map": "ob_refcnt", "Steps": "Step 1 of", "Forms": "UTF-16", "Releases": "After 3.11"}
    for view, words in views.items():
        page.get_by_role("button", name=view, exact=True).click()
        expect(page.locator(".answer")).to_contain_text(words, use_inner_text=True)
    assert page.url.endswith("#text=h%C3%A9&view=releases")
    page.go_back()
    expect(page.locator(".answer")).to_contain_text("UTF-16", use_inner_text=True)


def test_the_structs_the_pool_and_a_part_have_their_controls(visit):
    page = visit("#text=hi&view=map")
    page.get_by_label("Enlarge").select_option("state")
    assert page.url.endswith("&view=map&focus=state")
    page.get_by_role("button", name="Structs").click()
    page.get_by_label("Second release").select_option("3.8")
    expect(page.locator(".answer h2")).to_contain_text("3.8, 3.11")
    page.locator("[name=language]").select_option("rust")
    expect(page.locator(".answer")).to_contain_text("#[repr(C)]")
    page.get_by_role("button", name="Pool").click()
    expect(page.locator(".answer")).to_contain_text("arena")


def test_a_decoded_string_shows_its_buffers_on_one_release_or_two(visit):
    """The calls are those of a trace of real interpreters."""
    page = visit("#text=hé世😀&view=map&python=3.13")
    expect(page.get_by_label("Show the decoder's buffers")).to_be_hidden()
    page.get_by_text("Hash, append, more").click()
    page.get_by_label("Created").select_option("decoded")
    page.get_by_label("Show the decoder's buffers").check()
    calls = page.locator(".sequence-step b:visible")
    on_3_13 = ["malloc(51)", "malloc(67)", "malloc(78)", "malloc(100)", "realloc(p, 76)"]
    expect(calls).to_have_text(on_3_13)
    page.get_by_label("Second release").select_option("3.14")
    comparison = page.locator(".answer > section:not(.panel) .sequence-step b")
    expect(comparison).to_have_text([*on_3_13, "malloc(61)", "malloc(66)", "malloc(76)"])
    assert page.url.endswith("origin=decoded&python=3.13&view=map&beside=3.14&explain=yes")


def test_the_form_is_in_the_address(visit):
    page = visit("#text=a")
    page.get_by_role("button", name="Compare with another").click()
    page.keyboard.type("b c")
    page.locator("[name=python]").select_option("3.14t")
    page.locator("#more summary").click()
    page.get_by_role("button", name="append").click()
    expect(page.locator(".answer h2")).to_contain_text("3.14t, linux-x86_64, after append '!'")
    assert page.url.endswith("#text=a&text=b+c&then=append%3D%21&python=3.14t")


def test_a_count_may_have_its_thousands_marked(visit):
    page = visit("#text=a&repeat=2")
    page.get_by_label("Repeated").fill("1,000")
    expect(page.locator(".answer")).to_contain_text("1,049 bytes")


def test_released_links_keep_their_meaning(visit, binary):
    page = visit()
    for link, command in LINKS:
        assert ask(page, "json", link)["answer"] == run(binary, command, "--json") != "", link


def test_its_json_is_the_commands_on_every_target(visit, binary, output):
    page, rng = visit(), random.Random(393)
    records = output(binary, "a", "--json", "-p", "all", "--platform", "all").splitlines()
    for target in (json.loads(line)["target"] for line in records):
        text = "".join(rng.choices("ab -\\'é€😀\u0301\n\0", k=rng.choice([0, 1, 5, 300])))
        steps = rng.sample(["hash", "intern", "utf8", "append=é!"], rng.randint(0, 2))
        origin, view = (
            rng.choice(["runtime", "literal", "subclass", "decoded"]),
            rng.choice(["map", "steps", "forms", "brief"]),
        )
        if origin == "decoded" and target["python"] in ("3.3", "3.4"):
            origin = "runtime"
        questions = [{"text": text, "then": steps, "origin": origin, "view": view}]
        if int(target["python"][2:].rstrip("t")) >= 8:
            code = f"s = {text!a} + 'xy'\nfor i in range(9): s += s[:2]\nprint(s is s[:], s.upper())"
            questions.append({"code": code, "as": rng.choice(["script", "repl", "function"]), "view": view})
        for question in questions:
            keys = {**question, "python": target["python"], "platform": target["platform"], "step": "result"}
            link = urlencode(keys, doseq=True)
            command = ask(page, "command", link)["answer"]
            assert ask(page, "json", link)["answer"] == run(binary, command, "--json") != "", command


@pytest.mark.parametrize(
    "code",
    [
        "s = 'x' * 99\nfor i in range(100000): s += 'y'",
        "'ab' * 4294967297",
        "'ab'[4294967296]",
        "'abc'[::4294967297]",
    ],
)
def test_numbers_beyond_32_bits(visit, binary, code):
    reply = ask(visit(), "json", urlencode({"code": code, "view": "map"}))
    assert (reply["answer"] or "") == run(
        binary, shlex.join(["", "-c", code]), "--json"
    ) and "isBroken" not in reply


def test_saving_and_copying(visit, binary, output):
    page = visit("#text=it's&python=3.12", permissions=["clipboard-read", "clipboard-write"])
    for button, form in (("Save slide", "svg"), ("Save JSON", "json")):
        assert saved(page, button) == output(binary, "it's", "-p3.12", "--brief", "--format", form)
    for button, text in (
        ("Copy link", page.url),
        ("Copy command", 'pystr-inspect "it\'s" --python 3.12 --brief'),
    ):
        page.get_by_role("button", name=button).click()
        assert copied(page) == text


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("view=mop", "not name a view"),
        ("python=2.7", "2.7"),
        ("then=%C3", "wrongly encoded"),
        ("pyt", "unknown key"),
    ],
)
def test_a_damaged_link_is_named_and_keeps_the_text(visit, damage, cause):
    page = visit("#text=mine&" + damage)
    expect(page.locator("#message")).to_contain_text(cause)
    expect(page.get_by_label("Type a string")).to_have_value("mine")
    expect(page.locator(".answer h2")).to_contain_text("mine")


def test_each_tab_keeps_its_question(visit):
    page = visit("#text=mine&python=3.13")
    page.locator("#to-code").click()
    page.locator("#code").fill("a = 'ours'")
    page.locator("#to-text").click()
    expect(page.locator(".answer h2")).to_contain_text("'mine' on CPython 3.13")
    page.locator("#to-code").click()
    expect(page.locator(".card")).to_contain_text("'ours'")


@pytest.mark.parametrize(
    ("tab", "box", "example"), [("#to-code", "#code", "a function"), ("#to-text", "#text-0", "5 €")]
)
def test_what_an_example_replaces_can_be_restored(visit, tab, box, example):
    page = visit()
    page.locator(tab).click()
    page.get_by_role("link", name=example).click()
    expect(page.locator("#undo")).to_be_hidden()
    page.locator(box).fill("mine = 1")
    page.get_by_role("link", name=example).click()
    page.locator(".examples a").locator("visible=true").last.click()
    expect(page.locator(box)).not_to_have_value("mine = 1")
    page.get_by_role("button", name="Restore what you typed").click()
    expect(page.locator(box)).to_have_value("mine = 1")
    expect(page.locator("#undo")).to_be_hidden()


def test_a_tab_keeps_code_that_is_too_long_for_a_link(visit):
    page, code = visit("#code=1"), f"a = '{'é' * 6000}'"
    page.locator("#code").fill(code)
    page.locator("#to-text").click()
    page.locator("#to-code").click()
    expect(page.locator("#code")).to_have_value(code)


def test_every_input_that_an_example_replaced_can_be_restored_after_a_reload(visit):
    page = visit("#code=")
    box = page.locator("#code")
    box.fill("mine = 1")
    page.get_by_role("link", name="a function").click()
    box.press("Control+End")
    box.press("Space")
    edited = box.input_value()
    page.get_by_role("link", name="a decoding error").click()
    page.reload()
    for code in (edited, "mine = 1", edited):
        page.get_by_role("button", name="Restore what you typed").click()
        expect(box).to_have_value(code)


def test_code_that_is_too_long_for_a_link_survives_a_reload_and_the_back_button(visit):
    page, code = visit("#code=1"), "a = [" + "'é', " * 4500 + "]"
    page.locator("#code").fill(code)
    page.reload()
    expect(loaded(page).locator("#code")).to_have_value(code)
    loaded(page).get_by_role("link", name="a function").click()
    expect(page.locator("#code")).not_to_have_value(code)
    page.go_back()
    expect(page.locator("#code")).to_have_value(code)


def test_a_bad_snippet_is_pointed_at_and_text_stays_text(visit):
    page = visit("#" + urlencode({"code": "a = '<img src=x onerror=f()>'"}))
    page.locator("#code").press("Control+End")
    page.keyboard.type("; b = (")
    expect(page.locator("#message")).to_contain_text("^")
    expect(page.locator("#code")).to_have_value(re.compile(r"onerror.*; b = \($"))
    assert page.locator("img").count() == 0


def test_a_refusal_takes_the_place_of_the_last_keystrokes_result(visit):
    page = visit("#code=")
    page.locator("#code").fill("clas")
    expect(page.locator(".answer")).to_contain_text("NameError")
    page.locator("#code").fill("class A: pass")
    expect(page.locator("#result #message")).to_contain_text("class")
    expect(page.locator(".answer")).to_be_empty()


def test_a_megabyte_or_a_long_loop_does_not_delay_the_next_question(visit):
    page = visit("#text=a")
    page.get_by_label("Type a string").fill("héllo " * 170_000)
    expect(page.locator(".answer")).to_contain_text("1,020,073 bytes", timeout=30_000)
    expect(page.get_by_label("Type a string")).to_have_value("")
    page.keyboard.type("hi")
    expect(page.locator(".answer")).to_contain_text("51 bytes")
    page.locator("#to-code").click()
    page.locator("#code").fill("s = 'é' * 999\nfor i in range(999999): t = s.upper()")
    page.locator("#code").fill("print('next')")
    expect(page.locator(".listing .output")).to_contain_text("next", timeout=30_000)


def test_an_endless_loop_meets_a_limit_and_never_freezes_the_page(visit):
    page = visit("#code=1")
    endless = "s = 'a'\nwhile True:\n    t = s.upper()"
    # The page's own thread goes on drawing while the loop runs: the reply comes after a frame.
    order = page.evaluate(
        """link => Promise.race([
          core.ask("page", link).then(() => "reply"),
          new Promise((done) => requestAnimationFrame(() => done("frame"))),
        ])""",
        urlencode({"code": endless}),
    )
    assert order == "frame"
    page.locator("#code").fill(endless)
    expect(page.locator("#message")).to_contain_text(re.compile("Line [23].*limit"), timeout=60_000)
    page.locator("#code").fill("def f(): f()\nf()")
    expect(page.locator("#message")).to_contain_text("200 calls", timeout=60_000)
    page.locator("#code").fill(endless)
    page.locator("#code").fill("print('next')")
    expect(page.locator(".listing .output")).to_contain_text("next", timeout=60_000)


def test_a_pasted_session_is_run_at_the_prompt_unless_the_link_says_otherwise(visit):
    page = visit("#code=1")
    page.locator("#code").fill(">>> a = 'hi you'\n>>> b = 'hi you'\n>>> a is b")
    expect(page.locator(".listing .output")).to_contain_text("False")
    expect(page.locator("[name=as] :checked")).to_have_text("automatically: at the prompt")
    page.locator("[name=as]").select_option("script")
    expect(page.locator(".listing .output")).to_contain_text("True")
    assert page.url.endswith("&as=script")
    page.locator("[name=as]").select_option("")
    expect(page.locator(".listing .output")).to_contain_text("False")
    page.locator("[name=as]").select_option("function")
    page.get_by_role("button", name="Run it at the prompt").click()
    expect(page.locator(".listing .output")).to_contain_text("False")
    assert "as=" not in page.url


def test_an_escape_that_is_typed_out_can_be_read(visit):
    page = visit("#" + urlencode({"text": r"e\u0301"}))
    page.get_by_role("button", name="Read escapes").click()
    expect(page.locator(".answer")).to_contain_text("COMBINING ACUTE ACCENT")
    expect(page.locator("#suggestion")).to_be_hidden()
    for text in ("plain", r"C:\Users", "a\\"):
        assert ask(page, "page", urlencode({"text": text}))["suggestion"] is None, text


def test_every_example_has_an_answer_without_advice_for_the_command(visit):
    page = visit()
    links = page.locator(".examples a").evaluate_all("all => all.map((a) => a.hash.slice(1))")
    assert len(links) > 8
    for link in [*links, "text=a%0A", "code=class A: pass", "code=open('a')", "text=a&repeat=99999999"]:
        go(page, link)
        assert (link in links) <= (page.inner_text("#message") == ""), link
        words = page.inner_text("#workspace")
        for command in page.locator("#next-step code").all_text_contents():
            words = words.replace(command, "")
        assert not re.findall(r".*(?:--[a-z]|\becho\b).*", words), link


@pytest.mark.parametrize(
    ("link", "options"),
    [
        ("text=hé&title=-Why<b>&question", "hé '--title=-Why<b>' --question"),
        ("text=hé&explain", "hé --explain"),
        ("text=hé&view=steps", "hé --step=1"),
        ("text=hé&view=steps&step=7&platform=windows-i686", "hé --step=7 --platform windows-i686"),
        ("text=é&text=e%CC%81&view=forms&panel=2", "e\u0301 --forms"),
        ("code=a='x y'%0Ab=a*2&view=steps&step=2", "-c \"a='x y'\nb=a*2\" --step=2"),
    ],
)
def test_a_slide_is_the_commands(visit, binary, link, options):
    slide = run(binary, f"pystr-inspect {options} --brief --format svg")
    assert ask(visit(), "slide", link)["answer"] == slide != ""


@pytest.mark.parametrize("view", ["map", "map&focus=state", "structs", "structs&beside=3.12", "pool"])
def test_a_slide_is_of_the_view_on_the_screen(visit, binary, view):
    page, link = visit(), f"text=héllo&view={view}"
    command = ask(page, "command", link)["answer"]
    assert ask(page, "slide", link)["answer"] == run(binary, command, "--format=slide") != ""


def test_a_teacher_gives_a_title_and_hides_the_answers(visit):
    page = visit("#text=héllo")
    page.get_by_text("For a slide or a class").click()
    page.get_by_label("Title").fill("How <big>?")
    expect(page.locator(".answer h2")).to_have_text("How <big>?")
    expect(page.locator(".answer")).to_contain_text("78 bytes")
    page.get_by_label("Leave the answers blank").check()
    expect(page.locator(".answer")).not_to_contain_text("78")
    command = ask(page, "command", page.url.split("#")[1])["answer"]
    assert shlex.split(command)[-2:] == ["--title=How <big>?", "--question"]


def test_the_bare_page_opens_on_the_newest_release_and_then_on_the_chosen_one(visit, binary, output):
    records = output(binary, "a", "--json", "-p", "all").splitlines()
    releases = [json.loads(record)["target"]["python"] for record in records]
    page = visit()
    expect(page.locator("[name=python]")).to_have_value([it for it in releases if "t" not in it][-1])
    page.locator("[name=python]").select_option("3.9")
    for link, release in (("", "3.9"), ("#text=a", "3.11"), ("#lesson=4", "3.11"), ("", "3.9")):
        page.goto("about:blank")
        page.goto(PAGE.as_uri() + link)
        expect(page.locator("[name=python]")).to_have_value(release)


def test_a_tab_that_is_chosen_while_the_page_loads_opens_on_the_usual_release(visit):
    page = visit()
    usual = page.locator("[name=python]").input_value()
    page.add_init_script(
        "addEventListener('DOMContentLoaded', () => document.querySelector('#to-code')?.click())"
    )
    page.reload()
    expect(page.locator(".answer h2")).to_contain_text(f"A script on CPython {usual}")


def test_an_example_and_a_tab_keep_the_release(visit):
    page = visit("#text=a&python=3.13&view=map")
    page.get_by_role("link", name="5 €").click()
    expect(page.locator(".answer h2")).to_contain_text("'5 €' on CPython 3.13")
    expect(page.locator(".answer")).to_contain_text("ob_refcnt")
    page.locator("#to-code").click()
    page.get_by_role("link", name="at the prompt").click()
    expect(page.locator(".answer h2")).to_contain_text("At the prompt on CPython 3.13")


@pytest.mark.parametrize(
    "link", ["code=a='x'", "text=a&origin=legacy", "text=a&platform=macos-arm64", "text=a&python=3.3"]
)
def test_the_lists_offer_only_what_works(visit, link):
    page = visit("#" + link)
    for name in ("python", "platform"):
        choices = page.locator(f"[name={name}] option").all_text_contents()
        assert len(choices) > 3
        for choice in choices:
            assert ask(page, "page", f"{link}&{name}={choice}")["error"] is None


def test_code_leaves_a_release_that_is_too_old_for_it(visit):
    page = visit("#text=a&python=3.5")
    page.locator("#to-code").click()
    expect(page.locator(".listing .output")).to_contain_text("True")


def test_enter_adds_no_line_break_to_a_string(visit):
    page = visit("#text=a")
    page.get_by_label("Type a string").press("End")
    page.keyboard.type("\nb")
    expect(page.locator(".answer h2")).to_contain_text("'ab'")


@pytest.mark.parametrize(
    ("link", "box"), [("lesson=1", "#guess"), ("text=a", "#text-0"), ("code=a", "#code")]
)
def test_the_enter_that_confirms_a_word_in_safari_is_left_alone(visit, link, box):
    is_taken = """(box, keyCode) => {
      let isPressed = false;
      document.addEventListener("click", () => (isPressed = true));
      const event = new KeyboardEvent("keydown", {key: "Enter", keyCode, bubbles: true, cancelable: true});
      return !box.dispatchEvent(event) || isPressed;
    }"""
    box = visit("#" + link).locator(box)
    assert [box.evaluate(is_taken, code) for code in (229, 13)] == [False, True]


def test_listing_the_steps_and_showing_the_bits_are_separate_options(visit):
    page = visit("#text=cafÃ©")
    page.get_by_label("List the steps").check()
    page.get_by_role("button", name="Forms").click()
    expect(page.get_by_label("Show the bits")).not_to_be_checked()
    expect(page.locator(".answer")).to_contain_text(".encode('cp1252')")
    page.get_by_role("button", name="Brief").click()
    expect(page.get_by_label("List the steps")).to_be_checked()


@pytest.mark.parametrize(("garbled", "meant"), [("cafÃ©", "café"), ("×©×œ×•×\x9d", "שלום")])
def test_the_repair_can_be_copied_and_runs_in_the_code_tab(visit, garbled, meant):
    link = urlencode({"text": garbled, "view": "forms"})
    page = visit("#" + link, permissions=["clipboard-read", "clipboard-write"])
    page.locator(".answer .to-copy button").click()
    expect(page.locator(".answer .to-copy button")).to_have_text("Copied")
    page.locator("#to-code").click()
    page.locator("#code").fill(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator(".listing .output code")).to_have_text(f"'{meant}'")


def test_common_mistakes_get_an_accurate_message(visit):
    page = visit()
    session = ">>> a = 'hi you'\n>>> b = 'hi you'\n>>> a is b\nFalse"
    for keys, words in (
        ({"code": "print a"}, "Missing parentheses in call to 'print'"),
        ({"code": session, "as": "script"}, "It was typed at the prompt"),
        ({"text": "ée\u0301"}, "unequal unless you first apply unicodedata.normalize"),
    ):
        go(page, urlencode(keys))
        expect(page.locator("#result")).to_contain_text(words)


def test_the_pools_header_is_not_explained_as_a_strings_header(visit):
    page = visit("#text=hello&view=pool")
    explanation = page.locator("#explanation")
    page.locator(".scale-bar").nth(1).locator(".segment").first.hover()
    expect(explanation).to_contain_text("pool_header")
    expect(explanation).not_to_contain_text("part of a string")
    page.locator(".row .label", has_text="freeblock").hover()
    expect(explanation).to_contain_text("offset 8 of the pool")
    expect(explanation).to_contain_text("free list")


def test_a_word_is_explained_in_the_sense_that_it_has(visit):
    page = visit()
    terms = "() => all('.term').filter(isShown).map((term) => [term.textContent, meaningOf(term)])"
    go(page, urlencode({"code": "'café'.encode('cp1252').decode('utf-8')"}))
    meanings = dict(page.evaluate(terms))
    assert "data" not in meanings and "codec" in meanings.get("latin-1", "codec")
    go(page, "text=a&platform=macos-arm64")
    assert "C declarations" in dict(page.evaluate(terms))["derived from headers"]


@pytest.mark.parametrize("link", ["text=שלום😀", "text=a&title=שלום😀"])
def test_right_to_left_text_ends_on_its_left(visit, link):
    expect(visit("#" + link).locator(".answer h2 bdi", has_text="😀")).to_have_css("direction", "rtl")


def test_the_box_grows_with_a_pasted_line_break(visit):
    box = visit("#text=").get_by_label("Type a string")
    box.fill("a line\n")
    assert box.evaluate("box => [box.scrollTop, box.scrollHeight - box.clientHeight]") == [0, 0]


def test_what_was_opened_stays_open_when_the_text_changes(visit):
    page = visit("#text=aa&text=bb&view=steps")
    page.locator(".switch button").nth(1).click()
    for _ in range(2):
        page.locator(".next").locator("visible=true").click()
    page.locator(".definitions summary").click()
    page.get_by_label("String 2").fill("bé")
    expect(page.locator(".panel:not([hidden]) h2")).to_contain_text("'bé'")
    expect(page.locator(".panel:not([hidden]) .telling")).to_contain_text("Step 3 of")
    expect(page.locator(".definitions dl")).to_be_visible()


def test_a_slide_and_a_reload_have_the_string_and_the_step_that_are_shown(visit):
    page = visit("#text=a&text=héllo&view=steps")
    page.locator(".switch button").nth(1).click()
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.locator(".panel:not([hidden]) h2")).to_contain_text("'héllo'")
    expect(page.locator(".panel:not([hidden]) .telling")).to_contain_text("Step 7 of")
    assert saved(page, "Save slide") == ask(page, "slide", "text=héllo&view=steps&step=7")["answer"]


def test_a_link_holds_its_step(visit):
    page = visit("#text=ab&view=steps&step=3")
    expect(page.locator(".telling")).to_contain_text("Step 3 of")
    page.locator(".next").click()
    assert page.url.endswith("&step=4")
    page.locator(".last").click()
    page.reload()
    expect(page.locator(".player .result")).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(375, 667), (853, 480), (1280, 720)])
def test_playing_keeps_the_written_row_in_view(visit, width, height):
    page = visit("#text=héllo&then=utf8&view=steps", width=width, height=height)
    written = 0
    while page.locator(".stage").is_visible():
        if page.locator(".stage .marked").count():
            expect(page.locator(".stage .marked").first).to_be_in_viewport(ratio=0.9)
            expect(page.locator(".telling h3")).to_be_in_viewport()
            written += 1
        page.keyboard.press("ArrowRight")
    assert written > 5


def test_the_command_shows_the_step_that_is_on_the_screen(visit, binary):
    command = ask(visit(), "command", "text=hi&view=steps&step=3")["answer"]
    assert "Step 3 of" in run(binary, command)


def test_the_command_is_that_of_the_box_even_if_it_has_an_error(visit):
    page = visit("#code=a=1", permissions=["clipboard-read", "clipboard-write"])
    page.locator("#code").fill("a = (")
    page.get_by_role("button", name="Copy command").click()
    expect(page.locator("#message")).to_contain_text("^")
    assert shlex.split(copied(page)) == ["pystr-inspect", "-c", "a = (", "--brief"]


def test_the_box_for_code_indents_and_lets_the_keyboard_out(visit):
    page = visit("#code=", width=1280)
    box = page.locator("#code")
    box.focus()
    page.keyboard.press("Tab")
    expect(box).not_to_be_focused()
    box.click()
    page.keyboard.type("for i in range(2):\nprint(i)\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("a = 1")
    expect(box).to_have_value("for i in range(2):\n    print(i)\na = 1")
    for keys, lines in (
        ("Control+a Tab", "    for i in range(2):\n        print(i)\n    a = 1"),
        ("Shift+Tab Shift+Tab", "for i in range(2):\nprint(i)\na = 1"),
        ("Control+z", "for i in range(2):\n    print(i)\na = 1"),
    ):
        for key in keys.split():
            page.keyboard.press(key)
        expect(box).to_have_value(lines)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box).not_to_be_focused()
    box.fill("#" * 60)
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("if a:\nb\nelif c[1:]:\nd\nelse:\ne", "if a:\n    b\nelif c[1:]:\n    d\nelse:\n    e"),
        ("for a in b:\nif c:\nbreak\nelse:", "for a in b:\n    if c:\n        break\n    else:"),
        ("try:\nif a:\nb\nexcept E:\nc\nfinally:", "try:\n    if a:\n        b\nexcept E:\n    c\nfinally:"),
        ("if a:\nelsewhere = b[1:", "if a:\n    elsewhere = b[1:"),
    ],
)
def test_a_clause_goes_under_the_line_that_it_belongs_to(visit, typed, code):
    box = visit("#code=").locator("#code")
    box.press_sequentially(typed)
    expect(box).to_have_value(code)


def test_dedenting_leaves_the_caret_at_its_place(visit):
    box = visit("#code=").locator("#code")
    box.fill("if a:\n    bc")
    for key in ("ArrowLeft", "Shift+Tab", "x"):
        box.press(key)
    expect(box).to_have_value("if a:\nbxc")


def test_the_lines_are_numbered_and_the_numbers_scroll_along(visit):
    page = visit("#" + urlencode({"code": "a = 1\n" * 39}))
    numbers = page.locator("#boxes .numbers")
    assert numbers.inner_text().split() == [str(number) for number in range(1, 41)]
    page.locator("#code").evaluate("box => box.scrollTo(0, 100)")
    expect(numbers).to_have_css("translate", "0px -100px")


def test_the_caret_of_an_error_is_under_its_place_on_a_phone(visit):
    code = "a_rather_long_name = 'some text that is long' + 'and some more of it' + $ + 'and yet more text'"
    page = visit("#" + urlencode({"code": code}), width=375)
    pointer = page.locator("#message pre")
    line, caret = pointer.text_content().split("\n")
    assert line[caret.index("^")] == "$"
    place = pointer.evaluate("""pre => {
      const range = new Range(), at = pre.textContent.lastIndexOf("^");
      range.setStart(pre.firstChild, at);
      range.setEnd(pre.firstChild, at + 1);
      const caret = range.getBoundingClientRect(), box = pre.getBoundingClientRect();
      range.selectNodeContents(pre);
      const lines = range.getBoundingClientRect().height / caret.height;
      return {inside: caret.right <= box.right && caret.left >= box.left, lines};
    }""")
    assert place["inside"] and place["lines"] < 3


def test_on_a_phone_the_result_is_right_under_the_box(visit):
    page = visit(width=375, height=667)
    for link, box in (("text=héllo", "#text-0"), ("code=a='hi'", "#code")):
        go(page, link)
        typed, result = page.locator(box).bounding_box(), page.locator(".answer").bounding_box()
        assert 0 < result["y"] - typed["y"] - typed["height"] < 130


def test_on_a_phone_a_column_heading_can_be_tapped(visit):
    page = visit("#text=héllo&view=releases", width=375, has_touch=True)
    page.locator("th .term", has_text="Kind").tap()
    expect(page.locator("#explanation b")).to_have_text("Kind")


@pytest.mark.parametrize(("width", "scheme"), [(375, "light"), (375, "dark"), (853, "light"), (1366, "dark")])
def test_no_accessibility_barrier(visit, barriers, width, scheme):
    links = [
        f"text=é👍🏽&then=utf8&repeat=2&view={view}"
        for view in ("brief", "map", "steps", "forms", "releases")
    ]
    links += [
        "text=a&text=b&view=map",
        "code=a=b='hi';a is b",
        "code=(",
        "lesson=2&text=a",
        "lesson=all&answers=yes",
        "lesson=contents",
        "lesson=4",
        "lesson=4&guess=1",
        "lesson=6&guess=true",
        "lesson=end",
        "lesson=write",
    ]
    page = visit(width=width, color_scheme=scheme, reduced_motion="reduce")
    for link in links:
        go(page, link)
        assert barriers(page) == [], link


def test_it_is_small():
    assert PAGE.stat().st_size <= 2_700_000


def test_firefox_loads_it_and_types(tmp_path):
    firefox = Marionette(bin=shutil.which("firefox-esr"), headless=True, gecko_log=str(tmp_path / "log"))
    try:
        firefox.start_session()
        firefox.navigate(PAGE.as_uri())
        for keys, size in (("", "62 bytes"), ("€", "70 bytes")):
            if keys:
                firefox.find_element(By.ID, "text-0").send_keys(keys)
            Wait(firefox, 30).until(
                lambda it, size=size: size in it.find_element(By.CLASS_NAME, "answer").text
            )
    finally:
        firefox.cleanup()


def test_it_loads_in_a_browser_that_has_only_atob(open_file, tmp_path):
    older = tmp_path / "older.html"
    start = "async function loadModule(base64) {"
    source = PAGE.read_text(encoding="utf-8")
    assert source.count(start) == 2, "one in the worker, and one in the page"
    older.write_text(source.replace(start, f"{start} delete Uint8Array.fromBase64;"), encoding="utf-8")
    expect(loaded(open_file(older, "#text=héllo")).locator(".answer")).to_contain_text("78 bytes")
