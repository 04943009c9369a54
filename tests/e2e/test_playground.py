"""The playground, as `docs/playground/build` leaves it."""

import json
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "target/playground.html"
# Links that people may have kept, with the command that each means. Add to them; never change one.
LINKS = [line.split("\t") for line in (ROOT / "tests/links.tsv").read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def visit(open_file):
    def visit(link="", **options):
        page = open_file(PAGE, link, **options)
        page.locator(".answer h2, #lesson h2, #message:not(:empty)").first.wait_for()
        return page

    return visit


def ask(page, wanted, link):
    return page.evaluate("([wanted, link]) => core.ask(wanted, link)", [wanted, link])


def run(binary, command, *more):
    words = [binary, *more, *shlex.split(command)[1:]]
    return subprocess.run(words, capture_output=True, encoding="utf-8").stdout


def test_it_opens_on_hello_and_answers_as_you_type(visit):
    page = visit()
    expect(page.locator(".tile .bytes")).to_have_text(["68", "e9", "6c", "6c", "6f", "00"])
    page.get_by_label("Type a string").fill("hi")
    expect(page.locator(".answer")).to_contain_text("51 bytes")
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


def test_the_form_is_in_the_address(visit):
    page = visit("#text=a")
    page.get_by_role("button", name="Compare with another").click()
    page.keyboard.type("b c")
    page.locator("[name=python]").select_option("3.14t")
    page.locator("#more summary").click()
    page.get_by_role("button", name="append").click()
    expect(page.locator(".answer h2")).to_contain_text("3.14t, linux-x86_64, after append '!'")
    assert page.url.endswith("#text=a&text=b+c&then=append%3D%21&python=3.14t")


def test_kept_links_mean_what_they_meant(visit, binary):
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
            rng.choice(["runtime", "literal", "subclass"]),
            rng.choice(["map", "steps", "forms", "brief"]),
        )
        questions = [{"text": text, "then": steps, "origin": origin, "view": view}]
        if int(target["python"][2:].rstrip("t")) >= 8:
            code = f"s = {text!a} + 'xy'\nfor i in range(9): s += s[:2]\nprint(s is s[:], s.upper())"
            questions.append({"code": code, "as": rng.choice(["script", "repl", "function"]), "view": view})
        for question in questions:
            link = urlencode(
                {**question, "python": target["python"], "platform": target["platform"]}, doseq=True
            )
            command = ask(page, "page", link)["command"]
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
        with page.expect_download() as saved:
            page.get_by_role("button", name=button).click()
        assert saved.value.path().read_text() == output(binary, "it's", "-p3.12", "--brief", "--format", form)
    for button, text in (
        ("Copy link", page.url),
        ("Copy command", 'pystr-inspect "it\'s" --python 3.12 --brief'),
    ):
        page.get_by_role("button", name=button).click()
        assert page.evaluate("navigator.clipboard.readText()") == text


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("view=mop", "no view"),
        ("python=2.7", "2.7"),
        ("then=%C3", "garbled"),
        ("pyt", "nothing"),
        ("lesson=99", "no lesson"),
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


def test_a_bad_snippet_is_pointed_at_and_text_stays_text(visit):
    page = visit("#" + urlencode({"code": "a = '<img src=x onerror=f()>'"}))
    page.locator("#code").press("Control+End")
    page.keyboard.type("; b = (")
    expect(page.locator("#message")).to_contain_text("^")
    expect(page.locator("#code")).to_have_value(re.compile(r"onerror.*; b = \($"))
    assert page.locator("img").count() == 0


def test_a_megabyte_or_a_long_loop_does_not_hold_up_the_next_question(visit):
    page = visit()
    page.get_by_label("Type a string").fill("héllo " * 170_000)
    expect(page.locator(".answer")).to_contain_text("1,020,073 bytes", timeout=30_000)
    expect(page.get_by_label("Type a string")).to_have_value("")
    page.keyboard.type("hi")
    expect(page.locator(".answer")).to_contain_text("51 bytes")
    page.locator("#to-code").click()
    page.locator("#code").fill("s = 'é' * 999\nfor i in range(999999): t = s.upper()")
    page.locator("#code").fill("print('next')")
    expect(page.locator(".listing .output")).to_contain_text("next", timeout=30_000)


def test_each_lesson_hides_its_answer_and_then_shows_its_own_command(visit):
    page, manual = visit("#lesson=1"), (ROOT / "docs/lessons.md").read_text(encoding="utf-8")
    commands = re.findall(r"```console\n\$ (.*?)\n\.\.\.", manual, re.DOTALL)
    assert len(commands) == page.locator(".numbers a").count() - 1
    for number, command in enumerate(commands, 1):
        page.locator(".numbers a").nth(number - 1).click()
        expect(page.locator("#lesson h2")).to_contain_text(f"{number}. ")
        expect(page.locator("#desk")).to_be_hidden()
        page.get_by_role("link", name="show me").click()
        expect(page.locator("#lesson")).to_contain_text("Answer:")
        expect(page.locator("#revealed")).to_be_focused()
        assert shlex.split(page.evaluate("command")) == shlex.split(command)
    page.get_by_label("Type a string").fill("mine")
    expect(page.locator(".answer h2")).to_contain_text("mine")
    expect(page.locator("#lesson")).to_be_visible()


def test_the_worksheet_prints_with_or_without_answers(visit):
    page = visit("#lesson=all")
    assert page.locator("article").count() == 10 and "Answer:" not in page.inner_text("main")
    page.get_by_role("link", name="Show the answers").click()
    expect(page.locator("article", has_text="Answer:")).to_have_count(10)


@pytest.mark.parametrize(
    ("width", "scheme"), [(375, "light"), (375, "dark"), (1920, "light"), (1366, "dark")]
)
def test_no_barrier(visit, barriers, width, scheme):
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
    ]
    for link in links:
        page = visit("#" + link, width=width, color_scheme=scheme)
        assert barriers(page) == [], link
        page.close()


def test_it_is_small():
    assert PAGE.stat().st_size <= 2_000_000


def test_firefox_loads_it_and_types(tmp_path):
    firefox = Marionette(bin=shutil.which("firefox-esr"), headless=True, gecko_log=str(tmp_path / "log"))
    try:
        firefox.start_session()
        firefox.navigate(PAGE.as_uri())
        for keys, size in (("", "78 bytes"), ("€", "86 bytes")):
            if keys:
                firefox.find_element(By.ID, "text-0").send_keys(keys)
            Wait(firefox, 30).until(
                lambda it, size=size: size in it.find_element(By.CLASS_NAME, "answer").text
            )
    finally:
        firefox.cleanup()
