"""What the browser stores: a student's progress, their record to hand in, and a teacher's drafts."""

import datetime
import json
import re

import pytest
from playground import PAGE, ROOT, answer, go, loaded, open_course, saved
from playwright.sync_api import expect


def recorded(version):
    """What a released page left in the browser's storage. Never change these files: add another."""
    return json.loads((ROOT / f"tests/data/courses/storage-{version}.json").read_text(encoding="utf-8"))


# Each built-in question is right except 1b, and a draft was tried.
VERSION_1 = recorded(1)
# Each built-in question was tried, and so was a draft with questions that differ only in their settings.
# "builtInRecord" is the record that the released page showed for this storage.
VERSION_2 = recorded(2)
SIZE_QUESTION = "### {}\n\n```python {}\nimport sys\nprint(sys.getsizeof('hello'))\n```\n"


def course(title):
    return f"# {title}\n\n## Lesson\n\n### Question\n\n```python\nprint(1)\n```\n"


@pytest.fixture
def visit(open_file):
    return lambda link="", **options: loaded(open_file(PAGE, link, **options))


def with_storage(page, stored):
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.reload()
    return loaded(page)


def whole_record(page):
    go(page, "lesson=end&python=3.12")
    labels = page.locator("#record td a").all_text_contents()
    return dict(zip(labels, page.locator(".outcome").all_text_contents(), strict=True))


def outcome(page, question):
    return page.locator("tr", has=page.get_by_role("link", name=question, exact=True)).locator(".outcome")


def try_question(page, link, guess):
    go(page, link)
    if guess is None:
        page.get_by_role("button", name="Show me").click()
    else:
        answer(page, guess)
    page.locator("#verdict").wait_for()


def test_progress_from_an_earlier_release_still_counts(visit):
    page = with_storage(visit(), VERSION_1)
    expect(page.locator("[name=python]")).to_have_value("3.12")
    go(page, "lesson=end")
    outcomes = page.locator(".outcome").all_inner_texts()[:40]
    assert outcomes.count("✓ Right, first try not recorded") == 37
    assert outcomes.count("A guess, not marked") == 2
    expect(outcome(page, "1b")).to_have_text("Wrong or shown")
    try_question(page, "lesson=1&exercise=1", "99")
    go(page, "lesson=end")
    expect(outcome(page, "1b")).to_have_text("Wrong or shown, right later")
    expect(page.locator("#record .lead")).to_have_text(re.compile("^38 of"))


def test_a_draft_from_an_earlier_release_opens_with_its_progress(visit):
    page = with_storage(visit(), VERSION_1)
    go(page, "lesson=write")
    expect(page.locator("#course")).to_have_value(VERSION_1["pystr-inspect draft"])
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#lesson")).to_contain_text("1 of 1 right")


def test_every_try_in_the_built_in_course_survives_its_rewording(visit):
    page = with_storage(visit(), VERSION_2["localStorage"])
    expected = {
        label: words.replace("Asked to be shown", "Asked to see the answer")
        for label, words in VERSION_2["builtInRecord"].items()
    }
    # The second pass reads the storage that the migration wrote.
    for _ in range(2):
        record = whole_record(page)
        assert {label: record[label] for label in expected} == expected
        expect(page.get_by_label("Name")).to_have_value("Zoë Example")
        page.reload()
        loaded(page)


def test_progress_in_a_teachers_course_is_migrated_and_then_survives_a_rewording(visit):
    page = with_storage(visit(), VERSION_2["localStorage"])
    # The student typed 54 at 1a and 1b, and False at 1d. Each pair had one id, so one first try is stored.
    expected = {
        "1a": "✓ Right",
        "1b": "Not tried",
        "1c": "Not tried",
        "1d": "✓ Right",
        "1e": "✗ Wrong: 2, right later",
        "1f": "Asked to see the answer",
    }
    go(page, "lesson=write&python=3.12")
    original = page.locator("#course").input_value()
    assert original.startswith("# Week 4")
    for markdown in (original, original.replace("### ", "### Reworded: ")):
        go(page, "lesson=write&python=3.12")
        page.locator("#course").fill(markdown)
        page.get_by_role("button", name="Try it").click()
        assert whole_record(page) == expected


def test_questions_that_differ_only_in_their_settings_have_separate_marks(visit):
    page = visit("#lesson=write")
    questions = [SIZE_QUESTION.format("Size?", f"python={release}") for release in ("3.11", "3.12", "3.11")]
    page.locator("#course").fill("# Mine\n\n## Lesson\n\n" + "".join(questions))
    page.get_by_role("button", name="Try it").click()
    try_question(page, "lesson=1", "54")
    try_question(page, "lesson=1&exercise=1", "54")
    assert whole_record(page) == {"1a": "✓ Right", "1b": "✗ Wrong: 54", "1c": "Not tried"}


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
        "1b": "Asked to see the answer",
        "1c": "✓ Right",
        "2a": "Not tried",
        "4a": "A guess, not marked",
    }
    for question, words in outcomes.items():
        expect(outcome(page, question)).to_have_text(words)
    expect(page.locator("#record")).to_contain_text(
        re.compile(r"2 of \d+ questions right.*1 answer was right at")
    )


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


def test_a_record_needs_a_name_and_prints_all_of_it(visit):
    page, name = visit("#lesson=end", width=700), "María de los Ángeles Fernández-Wolfeschlegelstein " * 2
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    page.get_by_role("button", name="Save to hand in").click()
    expect(page.locator("#done")).to_contain_text("Type your name first")
    expect(page.locator("#student")).to_be_focused()
    page.keyboard.insert_text(name)
    assert name in saved(page, "Save to hand in")
    [download] = downloads
    assert download.suggested_filename.startswith("answers-María-de-los-Ángeles-Fernández")

    page.emulate_media(media="print")
    assert name.strip() in page.inner_text("#record")
    printed, record = (page.locator(it).bounding_box() for it in ("#full-name", "#record"))
    assert printed["x"] + printed["width"] <= record["x"] + record["width"] + 1
    assert page.locator("#full-name").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_question_with_no_answer_on_the_release_is_not_counted_as_remaining(visit):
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


def test_a_draft_that_another_tab_deletes_is_kept_by_the_tab_that_has_it_open(visit):
    first = visit("#lesson=write")
    first.locator("#course").fill(course("First"))
    with first.expect_popup() as opened:
        first.evaluate("window.open(location.href)")
    second = loaded(opened.value)
    second.locator("#course").fill(course("Second"))
    second.get_by_text("Your other drafts").click()
    second.get_by_role("button", name="Delete").click()
    second.get_by_role("button", name="Delete it").click()
    expect(second.locator("#drafts")).to_be_hidden()
    first.reload()
    expect(first.locator("#course")).to_have_value(course("First"))
    expect(second.locator("#drafts bdi")).to_have_text(["First"])


def test_drafts_with_the_same_title_show_how_they_differ(visit):
    page = visit("#lesson=write")
    for number in "234":
        open_course(page, course("Same").replace("1", number).encode())
        expect(page.locator(".reviewed b")).to_have_text(number)
    expect(page.locator("#drafts code")).to_have_text(["print(3)", "print(2)"])


def test_a_draft_that_cannot_be_stored_gets_a_warning_and_can_be_saved(visit):
    page = visit("#lesson=write")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('full'); }; }")
    page.locator("#course").fill(course("Mine"))
    expect(page.locator("#unstored")).to_be_visible()
    assert saved(page, "Save the Markdown") == course("Mine")
