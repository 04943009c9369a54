"""A teacher's own course: opened, fixed, tried and handed out."""

import json
import os
import random
import re
import subprocess

import pytest
from playground import PAGE, ROOT, ask, go, loaded, open_course, saved
from playwright.sync_api import expect

SAMPLE = (ROOT / "tests/data/courses/sample.md").read_text(encoding="utf-8")
# What Python 3.12 gives, apart from 7b, which asks about 3.11.
ANSWERS = {"7a": "62", "7b": "85", "2a": "False True", "2b": "IndexError", "8a": "</\n9"}
START = "# Title\n\n## Lesson\n\n### Question\n\n"


@pytest.fixture
def editor(open_file):
    return loaded(open_file(PAGE, "#lesson=write&python=3.12"))


def answers(page, course, more=""):
    lines = ask(page, "answer-key", "lesson=all&python=3.12" + more, course=course)["answer"].splitlines()
    return {record["question"]: record["answer"] for record in map(json.loads, lines)}


def test_the_frozen_sample_keeps_its_meaning(editor):
    assert list(answers(editor, SAMPLE).items()) == list(ANSWERS.items())
    assert answers(editor, SAMPLE, "&variant=1")["7a"] == "49"
    assert {answers(editor, SAMPLE, f"&variant={number}")["2b"] for number in (1, 2)} == {"a", "b"}
    assert answers(editor, SAMPLE, "&name=Al")["7a"] == "43"


def test_the_first_releases_template_opens_with_all_its_questions(editor):
    """Teachers got this file from the button that saves the built-in course. Never change it."""
    course = (ROOT / "tests/data/courses/built-in-1.md").read_text(encoding="utf-8")
    review = ask(editor, "page", "lesson=write&python=3.12", course=course)["lesson"]
    assert "✓ 14 lessons, 40 questions and no mistakes" in review


@pytest.mark.parametrize(
    ("settings", "code", "answer"),
    [
        ("", "l = ['a']\nl.pop()\nprint(l)", "[]"),
        ("as=function", "l = ['a']\nprint(l)\nl.pop()", "['a']"),
        ("as=repl", "l = ['a']\nl.pop()\nprint(l)", "'a'\n[]"),
        ("", "'a'.upper()", "'A'"),
    ],
)
def test_a_bare_value_is_the_answer_only_where_nothing_is_printed(editor, settings, code, answer):
    assert answers(editor, f"{START}```python {settings}\n{code}\n```") == {"1a": answer}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(editor, encoding):
    open_course(editor, SAMPLE.replace("\n", "\r\n").encode(encoding))
    expect(editor.locator("#lesson h2")).to_contain_text("3 lessons, 5 questions and no mistakes")
    expect(editor.locator(".reviewed b")).to_have_text(list(ANSWERS.values()))


def test_a_file_in_an_old_code_page_is_named_as_such(editor):
    open_course(editor, (START + "```python\nprint('é')\n```\n").encode("cp1252"))
    expect(editor.locator("#done")).to_have_text(re.compile("line 8.*Save the file as UTF-8"))
    expect(editor.locator("#course-title")).to_have_text("My course")


def test_a_course_may_hold_the_replacement_character(editor):
    open_course(editor, (START + "```python\nprint('caf\ufffd')\n```\n").encode())
    expect(editor.locator(".reviewed b")).to_have_text("caf\ufffd")


@pytest.mark.parametrize(
    ("course", "line", "words"),
    [
        (START[9:] + "```python\nprint(1)\n```", 1, "no title"),
        ("# Title\n", 1, "no lesson"),
        ("# Title\n\n## Lesson\n", 3, "no question"),
        (START + "print(1)\n", 5, "no code"),
        (START + "```python\nprint(1)\n\n### Next\n\n```python\nprint(2)\n```", 7, "is not closed"),
        (START + "```python\nprint(1)\n```\n## 1. Again\n### Q\n```py\nprint(1)\n```", 10, "already"),
        (START + "```python\nprint(1)\n```\n# Second\n", 10, "one title"),
        (START + "```python shw=a\nprint(1)\n```", 7, "not a setting"),
        (START + "```python view=utf8\nprint(1)\n```", 7, "show=NAME"),
        (START + "```python show=b\na = 'x'\nprint(a)\n```", 7, "not a string"),
        (START + "```python show=a then=wstr\na = 'x'\nprint(a)\n```", 7, "3.12 has no wstr"),
        (START + "```python show=a then=free then=hash\na = 'x'\nprint(a)\n```", 7, "follow free"),
        (START + "```python python=2.7\nprint(1)\n```", 7, "too old"),
        (START + "```python\na = 'x'\n\nb = $\n```", 10, r"b = \$"),
        (START + "```python\na = 'x'\n```", 7, "prints nothing"),
        (START + "```python\n\na = 1\n\nprint(wrod)\n```", 11, "NameError"),
        (START + "```python as=function\ndef f():\n    1 / 0\nf()\n```", 9, "ZeroDivisionError"),
        (START + "```python\nprint(id('ab'))\n```", 7, "run to run"),
        (START + "```python\nn = 0 # or 9\nprint('ab'[n])\n```", 9, "n = 9.*IndexError"),
        (START + "```python\nn = 0 # or 9..1\nprint(n)\n```", 8, "smaller number"),
        (START + "```python\nprint(1) # or 2\n```", 8, "assignment"),
        (START + "```python\n>>> 'a'\n'a'\n```", 8, "as=repl"),
        (START + "```python\nprint(1)\n```\n\nSee\n![this](a.png)", 12, "image"),
        (START + "It is `= nope`.\n\n```python\nprint(1)\n```", 7, "NameError"),
        pytest.param(START + "x" * 200_000, 1, "limit", id="too long"),
    ],
)
def test_a_mistake_is_shown_with_its_line(editor, course, line, words):
    open_course(editor, course.encode())
    expect(editor.locator(".mistakes li")).to_have_text([re.compile(f"Line {line}\\D(.|\n)*{words}")])
    expect(editor.get_by_role("button", name="hand out")).to_be_disabled()


@pytest.mark.parametrize(("settings", "quoted"), [("show=b", "'b'"), ("shw=a", "'shw=a'"), ("view=m", "'m'")])
def test_a_mistake_quotes_code_as_it_was_typed(editor, settings, quoted):
    editor.locator("#course").fill(f"{START}```python {settings}\nprint(1)\n```")
    message = editor.locator(".mistakes p")
    expect(message).to_contain_text(quoted)
    assert message.evaluate("it => getComputedStyle(it, '::first-letter').textTransform") == "none"


@pytest.mark.parametrize("settings", ["view=map", "view=releases", "show=s view=map", "show=s view=releases"])
def test_an_answer_sheet_with_a_picture_prints_on_one_page(editor, settings):
    editor.locator("#course").fill(f"{START}```python {settings}\ns = 'héllo'\nprint(len(s))\n```")
    editor.get_by_role("button", name="Try it").click()
    go(editor, "lesson=all&answers&python=3.12")
    expect(editor.locator(".sheet .picture")).to_be_visible()
    assert len(re.findall(rb"/Type\s*/Page\b", editor.pdf(format="A4"))) == 1


def test_all_mistakes_are_shown_at_once_and_each_selects_its_line(editor):
    editor.locator("#course").fill(START + "```python as=now\nprint(1)\n```\n\n### Empty\n")
    expect(editor.locator(".mistakes button")).to_have_text(["Line 7", "Line 11"])
    editor.get_by_role("button", name="Line 11").click()
    editor.keyboard.press("Delete")
    expect(editor.locator(".mistakes button")).to_have_text(["Line 7"])
    editor.reload()
    expect(editor.locator(".mistakes button")).to_have_text(["Line 7"])


def test_an_unrecognised_question_gets_a_warning_and_the_course_still_opens(editor):
    block = "```python\nprint(1)\n```\n"
    editor.locator("#course").fill(f"{START}{block}\n###Second\n\n{block}")
    expect(editor.locator("#lesson h2")).to_have_text("1 lesson, 1 question and 1 warning")
    expect(editor.locator(".warnings li")).to_have_text(re.compile("Line 11.*not start a question"))
    expect(editor.get_by_role("button", name="hand out")).to_be_enabled()


def test_no_damage_to_a_file_breaks_the_page(editor, seed):
    rng = random.Random(seed)
    pieces = ["\n", "#", "## ", "### ", "```", "```python ", "# or ", "é", "'", "<!--", "> ", "\t", "===\n"]
    for _ in range(100):
        course = SAMPLE
        for _ in range(6):
            at = rng.randrange(len(course))
            course = course[:at] + rng.choice(pieces) + course[at + rng.choice([0, 1, 30]) :]
        for link in ("lesson=write", "lesson=all&answers", "lesson=7&guess=1", "lesson=end"):
            assert "isBroken" not in ask(editor, "page", link, course=course), course


def test_a_course_can_be_tried_and_closed(editor):
    open_course(editor, SAMPLE.encode())
    expect(editor.locator("#course-title")).to_contain_text("Week 3")
    editor.get_by_role("button", name="Try it").click()
    editor.reload()
    expect(editor.locator("#lesson h2")).to_contain_text("Week 3")
    editor.get_by_role("button", name="Back to the built-in course").click()
    expect(editor.locator("#lesson h2")).to_contain_text("A first course")


def test_an_empty_box_is_the_answer_only_to_an_empty_line(editor):
    editor.locator("#course").fill(START + "```py\nprint()\n```\n### Next\n```py\nprint('a')\n```")
    editor.get_by_role("button", name="Try it").click()
    editor.get_by_role("link", name="Start").click()
    editor.get_by_role("button", name="Check").click()
    expect(editor.locator("#verdict")).to_have_text("✓ Right. Python 3.12 prints an empty line")
    editor.locator("#next").click()
    editor.get_by_role("button", name="Check").click()
    expect(editor.locator("#advice")).to_contain_text("Type your answer first")


def test_a_removed_lesson_shows_the_contents(editor):
    lesson = "## Lesson\n### Question\n```py\nprint(1)\n```\n"
    editor.locator("#course").fill("# Title\n" + lesson * 2)
    editor.get_by_role("button", name="Try it").click()
    editor.get_by_role("link", name="2. Lesson").click()
    editor.get_by_role("link", name="Edit it").click()
    editor.locator("#course").fill("# Title\n" + lesson)
    editor.locator("#to-lesson").click()
    expect(editor.locator(".lessons li")).to_have_count(1)
    expect(editor.locator("#workspace")).to_be_hidden()
    assert "no such lesson" in ask(editor, "page", "lesson=nonsense")["lesson"]


def test_a_title_and_a_paragraph_have_the_direction_of_their_language(editor):
    editor.locator("#course").fill("# שלום😀\n\nשלום!\n" + START[7:] + "```py\nprint(1)\n```")
    editor.get_by_role("button", name="Try it").click()
    expect(editor.locator(".contents h2 bdi")).to_have_css("direction", "rtl")
    expect(editor.get_by_text("שלום!").locator("visible=true")).to_have_css("direction", "rtl")


@pytest.mark.parametrize(
    ("setting", "words"), [("view=pool", "arena"), ("focus=state", "interned"), ("beside=3.11", "wstr")]
)
def test_a_picture_can_be_of_the_pool_a_part_or_the_structs(editor, setting, words):
    course = f"{START}```python show=s {setting}\ns = 'hi'\nprint(s)\n```"
    assert words in ask(editor, "page", "lesson=1&guess=&python=3.12", course=course)["lesson"]


def test_the_handout_is_one_file_whose_text_stays_text(editor, open_file, tmp_path):
    open_course(editor, SAMPLE.encode())
    expect(editor.locator("#course-title")).to_contain_text("Week 3")
    with editor.expect_download() as download:
        editor.get_by_role("button", name="hand out").click()
    download.value.save_as(tmp_path / "course.html")

    page = loaded(open_file(tmp_path / "course.html"))
    assert page.title() == page.inner_text("#lesson h2") == "Week 3: <b>text</b> & bytes"
    expect(page.locator("[name=python]")).to_have_value("3.12")
    expect(page.locator("#lesson")).to_contain_text('<script>alert("</script>")</script>')
    expect(page.locator("#lesson")).to_contain_text("onerror=alert(1)> stays text")
    expect(page.locator("#lesson")).to_contain_text("takes 41 bytes")
    expect(page.locator("#lesson a:not([href^='#'])")).to_have_text(["the notes"])
    expect(page.get_by_role("link", name="Teach")).to_be_hidden()
    page.get_by_role("link", name="Start").click()
    for guess in ("62", "85 bytes", "no, yes", "index error", "</ 9"):
        page.get_by_label("Your answer").fill(guess)
        page.get_by_role("button", name="Check").click()
        expect(page.locator("#verdict")).to_contain_text("Right")
        page.locator("#next").click()
    expect(page.locator("#lesson")).to_contain_text("5 of 5 questions")


def test_the_handout_has_no_comment_and_keeps_the_progress_of_an_earlier_one(editor, open_file, tmp_path):
    title = "# Title <!-- private title -->"
    course = START.replace("# Title", title) + "<!-- private\n\nhint -->\n\n```python\nprint(1)\n```\n"
    editor.locator("#course").fill(course)
    handout = saved(editor, "hand out")
    assert "private title" not in handout and "hint --" not in handout
    (tmp_path / "course.html").write_text(handout, encoding="utf-8")

    # An earlier handout stored the progress under the whole first line.
    marks = ask(editor, "progress", "lesson=1&guess=1", course=course)["progress"]["marks"]
    page = loaded(open_file(tmp_path / "course.html"))
    stored = {f"pystr-inspect progress {title}": json.dumps(marks)}
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    go(page, "lesson=end")
    expect(page.locator("#record .lead")).to_have_text("1 of 1 question right")


def test_the_manuals_course_and_recipe_work(editor, binary, python, output, tmp_path):
    manual = (ROOT / "docs/courses.md").read_text(encoding="utf-8")
    [course] = re.findall(r"````markdown\n(.*?)````", manual, re.DOTALL)
    assert ask(editor, "page", "lesson=write", course=course)["isValid"]

    [recipe] = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "names.txt").write_text("Zoë\nAl\n李明\n", encoding="utf-8")
    path = os.pathsep.join([os.path.dirname(binary), os.environ["PATH"]])
    subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, env={**os.environ, "PATH": path}, check=True)
    rows = [row.split("\t") for row in (tmp_path / "key.tsv").read_text(encoding="utf-8").splitlines()]
    assert len(rows) == 3
    for question, size in rows:
        assert output(python("3.14"), "-c", f"import sys; print({question})") == size + "\n"
