"""What the browser keeps: a student's progress, their record to hand in, and a teacher's drafts."""

import datetime
import json
import re

import pytest
from playground import PAGE, ROOT, answer, go, loaded, open_course, saved
from playwright.sync_api import expect

# As an earlier release left it: each question of its course right but 1b, and a draft that was tried.
RELEASED = json.loads((ROOT / "tests/data/courses/storage.json").read_text(encoding="utf-8"))


def course(title):
    return f"# {title}\n\n## Lesson\n\n### Question\n\n```python\nprint(1)\n```\n"


@pytest.fixture
def visit(open_file):
    return lambda link="", **options: loaded(open_file(PAGE, link, **options))


@pytest.fixture
def returning(visit):
    """The page, in a browser that an earlier release has stored things in."""
    page = visit()
    page.evaluate("stored => Object.assign(localStorage, stored)", RELEASED)
    page.reload()
    return loaded(page)


def outcome(page, question):
    return page.locator("tr", has=page.get_by_role("link", name=question, exact=True)).locator(".outcome")


def try_question(page, link, guess):
    go(page, link)
    if guess is None:
        page.get_by_role("button", name="Show me").click()
    else:
        answer(page, guess)
    page.locator("#verdict").wait_for()


def test_progress_from_an_earlier_release_still_counts(returning):
    page = returning
    expect(page.locator("[name=python]")).to_have_value("3.12")
    go(page, "lesson=end")
    outcomes = page.locator(".outcome").all_inner_texts()[:40]
    assert outcomes.count("✓ Right, at some try") == 37 and outcomes.count("A guess, not marked") == 2
    expect(outcome(page, "1b")).to_have_text("Wrong or shown")
    try_question(page, "lesson=1&exercise=1", "99")
    go(page, "lesson=end")
    expect(outcome(page, "1b")).to_have_text("Wrong or shown, right later")
    expect(page.locator("#record .lead")).to_have_text(re.compile("^38 of"))


def test_a_draft_from_an_earlier_release_opens_with_its_progress(returning):
    page = returning
    go(page, "lesson=write")
    expect(page.locator("#course")).to_have_value(RELEASED["pystr-inspect draft"])
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#lesson")).to_contain_text("1 of 1 right")


@pytest.mark.parametrize(
    "link", ["lesson=1&guess=4", "lesson=1&guess=5", "lesson=1&guess=", "lesson=1&text=a"]
)
def test_opening_a_link_changes_no_score(visit, link):
    page = visit("#" + link)
    page.locator("#verdict").wait_for()
    go(page, "lesson=end")
    expect(outcome(page, "1a")).to_have_text("Not tried")


def test_the_first_try_is_kept(visit):
    page = visit("#lesson=1")
    answer(page, "<b>")
    expect(page.locator("#advice")).to_contain_text("whole number")
    try_question(page, "lesson=1", "5")
    try_question(page, "lesson=1", None)
    page.go_back()
    answer(page, "4")
    expect(page.get_by_role("link", name="Question 1a, right at a later try")).to_be_visible()
    try_question(page, "lesson=1&exercise=1", None)
    try_question(page, "lesson=1&exercise=2", "D")
    try_question(page, "lesson=1&exercise=2", "E")
    try_question(page, "lesson=4", "5")
    expect(page.locator("#verdict")).to_contain_text("isn't marked")
    go(page, "lesson=end")
    page.reload()
    outcomes = {
        "1a": "✗ Wrong: 5, right later",
        "1b": "Asked to be shown",
        "1c": "✓ Right",
        "2a": "Not tried",
        "4a": "A guess, not marked",
    }
    for question, words in outcomes.items():
        expect(outcome(page, question)).to_have_text(words)
    expect(page.locator("#record")).to_contain_text(re.compile(r"2 of \d+ questions right.*first try: 1\."))


def test_the_record_has_name_title_and_date_on_paper_and_in_its_file(visit, open_file, tmp_path):
    page = visit()
    page.clock.set_fixed_time(datetime.datetime(2031, 3, 4, 12))
    try_question(page, "lesson=1&exercise=2", "<img src=x>")
    go(page, "lesson=end")
    page.get_by_label("Name").fill("Zoë </title><i>")
    page.reload()
    (tmp_path / "record.html").write_text(saved(page, "Save to hand in"), encoding="utf-8")
    page.emulate_media(media="print")
    expect(page.get_by_label("Name")).to_have_value("Zoë </title><i>")
    expect(page.get_by_role("button")).to_have_count(0)

    handed_in = open_file(tmp_path / "record.html")
    assert handed_in.locator("script, img, i, input, [href]").count() == 0
    assert "Zoë </title><i>" in handed_in.inner_text("main")
    for words in ("A first course", "4 March 2031", "✗ Wrong: <img src=x>"):
        assert words in page.inner_text("main") and words in handed_in.inner_text("main")


def test_a_question_with_no_answer_on_the_release_is_not_left_open(visit):
    page = visit("#lesson=write&python=3.12")
    newer = "### Newer\n\n```python\nprint('ab'.removeprefix('a'))\n```\n"
    page.locator("#course").fill(course("Mine") + newer)
    page.get_by_role("button", name="Try it").click()
    try_question(page, "lesson=1&python=3.8", "1")
    go(page, "lesson=end&python=3.8")
    expect(page.locator("#lesson h2")).to_have_text("You have finished the course")
    expect(outcome(page, "1b")).to_have_text("Has no answer")


def test_opening_a_file_keeps_the_draft_until_it_is_deleted(visit):
    page = visit("#lesson=write")
    page.locator("#course").fill(course("Typed"))
    open_course(page, course("Opened").encode())
    expect(page.locator("#drafts bdi")).to_have_text(["Typed"])
    page.reload()
    expect(page.locator("#course")).to_have_value(course("Opened"))
    page.get_by_text("Your other drafts").click()
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("#course")).to_have_value(course("Typed"))
    expect(page.locator("#course-title")).to_have_text("Typed")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator("#drafts")).to_be_hidden()


def test_two_tabs_each_save_and_keep_their_own_course(visit):
    first = visit("#lesson=write")
    first.locator("#course").fill(course("First"))
    # A tab that is opened so begins with a copy of all that the other has stored.
    with first.expect_popup() as opened:
        first.evaluate("window.open(location.href)")
    second = loaded(opened.value)
    second.locator("#course").fill(course("Second"))
    for page, title in ((first, "First"), (second, "Second")):
        assert saved(page, "Save the Markdown") == course(title)
        assert json.dumps(course(title)) in saved(page, "hand out")
        page.reload()
        expect(page.locator("#course")).to_have_value(course(title))
    expect(second.locator("#drafts bdi")).to_have_text(["First"])


def test_a_draft_that_cannot_be_stored_is_said_to_be_so_and_can_be_saved(visit):
    page = visit("#lesson=write")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('full'); }; }")
    page.locator("#course").fill(course("Mine"))
    expect(page.locator("#unstored")).to_be_visible()
    assert saved(page, "Save the Markdown") == course("Mine")
