"""A snippet in the playground: its input, an early stop, and its steps."""

import json
import re
import shlex
import subprocess
from urllib.parse import urlencode

import pytest
from playground import PAGE, ROOT, ask, go, loaded, saved
from playwright.sync_api import expect

GREETING = "name = input('Name? ')\nprint('Hi', name)\nage = input()\nprint([name, age])"
BEYOND = "a = '<b>so far</b>'\nprint(a)\nclass A: pass\nprint('and on')"
ENDLESS = "n = 0\nprint('start')\nwhile n < 3:\n    s = 'x'"
COUNTING = "word = 'hi'\ntotal = 0\nfor i in range(5000):\n    total += i\n    print(total)"
SLOW = 60_000


@pytest.fixture
def visit(open_file):
    def visit(keys, **options):
        page = open_file(PAGE, "#" + urlencode(keys, doseq=True), **options)
        page.set_default_timeout(SLOW)
        return loaded(page)

    return visit


def printed(page):
    return page.locator(".answer .output code").locator("visible=true")


def test_the_box_for_input_is_there_when_the_code_reads_some(visit):
    page = visit({"code": "a = 1  # no input() here"})
    box = page.locator("#input")
    expect(box).to_be_hidden()
    for code in ("a = input()", "a = input(", "read = input\nread()"):
        page.locator("#code").fill(code)
        expect(box).to_be_visible()
        page.locator("#code").fill("a = 1")
        expect(box).to_be_hidden()


def test_a_program_waits_for_each_line_and_the_link_keeps_them(visit):
    page = visit({"code": GREETING})
    for line, words in (("<i>Zoë", "Hi <i>Zoë"), ("7", "['<i>Zoë', '7']")):
        page.get_by_role("button", name="Type its input").click()
        page.keyboard.type(line)
        expect(page.locator(".answer")).to_contain_text(words)
    expect(page.locator("#next-step")).to_be_hidden()
    assert page.url.endswith("&input=%3Ci%3EZo%C3%AB&input=7")
    page.reload()
    expect(page.locator("#input")).to_have_value("<i>Zoë\n7")
    expect(printed(page).last).to_have_text("['<i>Zoë', '7']")


def test_an_empty_line_is_input_and_an_empty_box_is_none(visit):
    page = visit({"code": "print([input()])", "input": ""})
    expect(printed(page).last).to_have_text("['']")
    expect(page.locator("#input")).to_have_value("\n")
    page.locator("#input").fill("")
    expect(page.locator("#message")).to_contain_text("needs one more line")


def test_the_command_has_the_input(visit, binary, output):
    page, link = visit({"code": "1"}), urlencode({"code": GREETING, "input": ["-a b", ""]}, doseq=True)
    words = shlex.split(ask(page, "command", link)["answer"])[1:]
    assert ask(page, "json", link)["answer"] == output(binary, *words, "--json")


def test_code_beyond_the_model_keeps_its_answer_and_gets_a_command_that_runs(visit, binary):
    keys = {"code": BEYOND, "python": "3.9", "platform": "windows-i686"}
    page = visit(keys, permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator("#message")).to_contain_text("Line 3")
    expect(printed(page)).to_have_text(["<b>so far</b>"])
    assert json.loads(saved(page, "Save JSON"))["stopped"]["why"] == "unmodelled"
    page.locator("#next-step").get_by_role("button", name="Copy").click()
    expect(page.locator("#next-step .to-copy button")).to_have_text("Copied")
    words = shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:]
    real = subprocess.run([binary, *words, "--json"], capture_output=True, check=True)
    assert "and on" in str(json.loads(real.stdout)["printed"])


def test_all_that_the_model_lacks_can_be_read_on_a_phone(visit):
    page = visit({"code": "class A: pass\nimport os\nimport json\nimport random\nimport pathlib"}, width=375)
    lacks = page.locator("#message div")
    expect(lacks).to_contain_text("pathlib")
    assert lacks.evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_limit_offers_a_real_run(visit):
    page = visit({"code": "print('first')\ns = 'ab' * 10**9"})
    expect(printed(page)).to_have_text(["first"])
    expect(page.locator("#next-step .to-copy code")).to_contain_text("--live")
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    install = page.locator("#how-to-install code", has_text="pip install")
    expect(install).to_be_visible()
    assert install.inner_text() in manual


def test_an_endless_loop_offers_its_steps(visit):
    page = visit({"code": ENDLESS})
    expect(page.locator("#message")).to_contain_text("Line 3: the model reached a limit in this loop")
    expect(printed(page)).to_have_text(["start"])
    page.get_by_role("button", name="Show the steps").click()
    expect(page.locator(".telling")).to_contain_text("Step 1 of", timeout=SLOW)
    expect(page.locator("#show-steps")).to_be_hidden()


@pytest.mark.parametrize("rest", ["class A: pass", "input()"])
def test_a_course_takes_no_answer_from_a_run_that_stopped(visit, rest):
    page = visit({"code": "1"})
    course = "# T\n\n## L\n\n### What does it print?\n\n```python\nprint(42)\n{}\n```\n"
    assert ask(page, "page", "lesson=write", course=course.format("pass"))["isValid"]
    assert not ask(page, "page", "lesson=write", course=course.format(rest))["isValid"]
    assert "42" not in ask(page, "answer-key", "lesson=all", course=course.format(rest))["answer"].replace(
        "print(42)", ""
    )


def test_the_slider_and_the_buttons_move_through_a_thousand_steps(visit):
    page = visit({"code": COUNTING, "view": "steps"})
    slider, telling = page.get_by_role("slider"), page.locator(".telling")
    slider.fill("499")
    expect(telling).to_contain_text("Step 500 of 1000")
    assert page.url.endswith("&step=500")
    slider.press("ArrowRight")
    expect(telling).to_contain_text("Step 501 of")
    page.get_by_role("button", name="Back").click()
    expect(slider).to_have_value("499")
    page.get_by_role("button", name="Result").click()
    expect(slider).to_have_attribute("aria-valuetext", "Result")
    page.get_by_role("button", name="Back").click()
    expect(telling).to_contain_text("only the first 1,000")


def test_dragging_shows_each_step_and_moves_no_control(visit):
    page = visit({"code": COUNTING, "view": "steps"})
    slider = page.get_by_role("slider")
    box, seen = slider.bounding_box(), set()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    for tenth in range(1, 10):
        page.mouse.move(box["x"] + box["width"] * tenth / 10, box["y"] + box["height"] / 2)
        seen.add(page.inner_text(".telling h3"))
        assert slider.bounding_box() == box
    page.mouse.up()
    assert len(seen) == 9
    expect(page).to_have_url(re.compile(f"&step={int(slider.input_value()) + 1}$"))


def test_a_step_has_its_code_beside_what_changed(visit):
    page = visit({"code": COUNTING, "view": "steps", "step": 301}, width=1280, height=720)
    changed = page.locator(".stage .tags .assigned")
    expect(changed).to_contain_text("assigned")
    for part in (page.locator("#code"), page.get_by_role("slider"), changed, printed(page).last):
        expect(part).to_be_in_viewport(ratio=0.99)
    code = page.locator("#code").bounding_box()
    assert code["x"] + code["width"] < changed.bounding_box()["x"]
    expect(page.locator("#code")).to_have_css("--lines-above", "3")


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_no_accessibility_barrier(visit, barriers, width, scheme):
    page = visit({"code": "1"}, width=width, color_scheme=scheme)
    for keys in ({"code": GREETING}, {"code": BEYOND}, {"code": COUNTING, "view": "steps", "step": 301}):
        go(page, urlencode(keys))
        assert barriers(page) == [], keys
