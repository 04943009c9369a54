"""The built-in course, as a student takes it. Its answers are compared with real interpreters."""

import re
import subprocess

import pytest
from playground import PAGE, answer, answer_key, ask, go, link_to, loaded
from playwright.sync_api import expect
from releases import MODELLED, is_old_patch

RELEASES = [release for release in MODELLED if not is_old_patch(release)]
NEWEST = RELEASES[-1]
# What fills a cache, for the questions that ask for a size after it. Pickling asks for UTF-8.
STEPS = {
    "9a": "pickle.dumps(word)",
    "9b": "pickle.dumps(word)",
    "19b": "ctypes.pythonapi.PyUnicode_AsUTF8(ctypes.py_object(word))",
    "19c": "ctypes.pythonapi.PyUnicode_AsUnicode(ctypes.py_object(word))",
}


@pytest.fixture
def visit(open_file):
    return lambda link="", **options: loaded(open_file(PAGE, link, **options))


def first_part(page):
    """The second part's pictures are whole structs and pools, which a small window has to scroll."""
    return [record for record in answer_key(page) if int(record["question"][:-1]) < 15]


def real_answer(interpreter, record):
    """What Python prints, or the class that it raises."""
    code = record["code"] + "\n"
    step = STEPS.get(record["question"])
    if step:
        code += f"import ctypes, pickle, sys; _ = {step}; print(sys.getsizeof(word))\n"
    words = [interpreter, "-I", "-Xutf8", "-i" if record["as"] == "repl" else "-"]
    done = subprocess.run(words, input=code, capture_output=True, encoding="utf-8")
    return done.stderr.splitlines()[-1].split(":")[0] if done.returncode else done.stdout.rstrip("\n")


@pytest.mark.parametrize("release", RELEASES)
def test_python_confirms_every_answer(visit, python, release):
    page, records = visit(), {}
    variants = [{"variant": number} for number in range(30 if release == NEWEST else 4)]
    for variant in [*variants, {"name": "O'Néil"}, {"name": "Ö"}]:
        for record in answer_key(page, python=release, **variant):
            records[record["question"], record["code"]] = record
    assert len(records) > 100
    for record in records.values():
        assert record["answer"] == real_answer(python(record["python"]), record), record


def test_it_has_no_mistakes_on_any_release(visit):
    page = visit()
    for release in RELEASES:
        reply = ask(page, "page", f"lesson=write&python={release}")
        assert reply["isValid"], reply["lesson"]


def test_lessons_keep_their_numbers(visit):
    titles = visit("#lesson=contents").locator(".lessons li > a").all_text_contents()
    topics = "code points|several|encoding|header|widest|objects|prompt|\\+=|grow|Releases".split("|")
    for number, topic in enumerate(topics, 1):
        assert any(re.match(rf"{number}\. .*{topic}", title) for title in titles), number


def test_the_contents_show_where_the_second_part_begins(visit):
    page = visit("#lesson=contents")
    expect(page.locator(".course-part")).to_have_text("Part 2: for those who read C")
    expect(page.locator(".course-part ~ .lessons li").first).to_contain_text("15. Every object")
    first, heading, second = (it.bounding_box() for it in page.locator(".lessons, .course-part").all())
    assert first["y"] + first["height"] <= heading["y"] <= second["y"] - heading["height"]


def test_a_new_string_gets_the_id_of_a_freed_one(python, output):
    code = """
def reused(old_length, new_length):
    old = 'x' * old_length
    address = id(old)
    del old
    return id('y' * new_length) == address
print(reused(10, 20), reused(10, 30))
"""
    assert output(python("3.12"), "-I", "-c", code).split() == ["True", "False"]


def test_one_string_in_a_thousand_keeps_every_arena_allocated(python, output):
    code = """
def mebibytes():
    with open('/proc/self/statm') as pages:
        return int(pages.read().split()[1]) * os.sysconf('SC_PAGE_SIZE') / 2**20
import os
words, length = [None] * 160_000, 10
before = mebibytes()
for index in range(len(words)):
    words[index] = 'x' * length
full = mebibytes()
for index in range(len(words)):
    if index % 1000:
        words[index] = None
print(full - before, mebibytes() - before)
"""
    full, thinned = map(float, output(python("3.12"), "-I", "-c", code).split())
    assert 9 < full < 11 and thinned > full - 0.5


def test_an_old_link_to_a_lessons_example_shows_the_answer_and_the_example(visit):
    page = visit("#lesson=4&text=hello&view=brief")
    expect(page.locator("#verdict")).to_contain_text("3.11 prints 54")
    page.get_by_label("Type a string").fill("mine")
    expect(page.locator("#result h2")).to_contain_text("mine")
    expect(page.get_by_label("Type a string")).to_be_focused()


def test_a_guess_is_checked_for_the_release_in_use(visit):
    page = visit("#lesson=4&python=3.11")
    assert "54" not in page.inner_text("main") and page.locator(".picture").count() == 0
    answer(page, "lots")
    expect(page.locator("#advice")).to_contain_text("whole number")
    answer(page, "54 bytes")
    expect(page.locator("#verdict")).to_contain_text("Right")
    expect(page.locator("#verdict")).to_be_focused()
    page.locator("[name=python]").select_option("3.12")
    answer(page, "54")
    expect(page.locator("#verdict")).to_have_text(
        "This question isn't marked. The answer given was 54. Python 3.12 prints 46"
    )
    expect(page.locator(".picture")).to_contain_text("40 header")
    expect(page.locator(".reason")).to_contain_text("The header comes first")


def test_a_reason_covers_the_variant_whose_answer_is_the_other(visit):
    page = visit()
    for link, printed, words in (
        ("lesson=5&exercise=1", "True", "only if both are all ASCII"),
        ("lesson=7", "False", "Different texts are always"),
        ("lesson=14&exercise=2", "False", "Only ASCII stays right"),
    ):
        go(page, f"{link}&variant=1&guess={printed}")
        expect(page.locator("#verdict")).to_contain_text("Right")
        expect(page.locator(".reason")).to_contain_text(words)


@pytest.mark.parametrize(
    ("question", "answer_pattern"),
    [
        ("2", "U\\+1F3FD"),
        ("9", "copy"),
        ("13&exercise=2", "Error|stuck|fail"),
        ("14", "Ã"),
        ("2&exercise=2", "unequal"),
    ],
)
def test_a_questions_slide_is_saved_and_gives_nothing_away(visit, question, answer_pattern):
    page = visit(f"#lesson={question}&guess=")
    link = page.locator("#explore").get_attribute("href")[1:]
    assert "<svg" in ask(page, "slide", link)["answer"]
    assert not re.findall(answer_pattern, ask(page, "slide", link + "&question")["answer"])


def test_a_value_in_the_prose_is_that_of_the_release(visit, python, output):
    page = visit()
    for release in ("3.11", "3.14t"):
        go(page, f"lesson=4&exercise=2&python={release}")
        size = output(python(release), "-c", "import sys; print(sys.getsizeof('a' * 10), end='')")
        expect(page.locator(".question")).to_contain_text(f"Ten letters take {size}.")


def test_another_like_this_is_fresh_and_can_have_the_students_name(visit):
    page, seen = visit("#lesson=1"), set()
    for _ in range(8):
        page.get_by_role("button", name="Show me").wait_for()
        seen.add(page.locator(".code").inner_text())
        page.get_by_role("button", name="Show me").click()
        page.get_by_role("link", name="Another like this").click()
    assert len(seen) == 8
    page.get_by_role("button", name="Show me").click()
    page.get_by_label("Your name").fill("<i>O'Néil")
    page.keyboard.press("Enter")
    expect(page.locator(".code")).to_contain_text('''word = "<i>O'Néil"''')
    answer(page, "nine")
    expect(page.locator("#verdict")).to_contain_text("Right")


def test_the_example_can_be_changed_under_its_lesson(visit):
    page = visit("#lesson=7&exercise=1&guess=no")
    page.get_by_role("link", name="Change it yourself").click()
    expect(page.locator("#code")).to_be_in_viewport()
    expect(page.locator("[name=as]")).to_have_value("repl")
    expect(page.locator("#verdict")).to_contain_text("Right")


def test_the_example_opens_on_the_questions_release_and_the_course_keeps_the_students(visit):
    page = visit()
    for record in answer_key(page)[len(first_part(page)) :]:
        go(page, link_to(record, python=NEWEST, guess=""))
        page.get_by_role("link", name="Change it yourself").click()
        expect(page.locator("#result h2").first).to_contain_text(record["python"])
        expect(page.locator("[name=python]")).to_have_value(record["python"])
        assert f"python={NEWEST}" in page.locator("#next").get_attribute("href")


@pytest.mark.parametrize(
    ("link", "guess"),
    [("17", "010"), ("17", "0b010"), ("17&variant=1", "100"), ("21&exercise=1", "255 blocks")],
)
def test_an_answer_can_be_in_bits_or_have_the_questions_unit(visit, link, guess):
    assert "✓ Right." in ask(visit(), "page", f"lesson={link}&guess={guess}")["lesson"]


def test_the_course_can_be_taken_to_its_end_and_progress_survives_a_reload(visit):
    page = visit()
    records = answer_key(page, python=NEWEST)
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="Start").click()
    for position, record in enumerate(records):
        if record["question"] == "15a":
            page.get_by_role("link", name="Next part").click()
        answer(page, record["answer"] if position else "99")
        expect(page.locator("#verdict")).to_contain_text("Right" if position else "Not quite")
        page.locator("#next").click()
        if record["question"] == "14c":
            expect(page.locator("#lesson h2")).to_have_text("You have finished part 1")
            expect(page.locator("#record .lead")).to_have_text("37 of 38 questions right")
    second = len(records) - len(first_part(page))
    second_score = f"{second} of {second} questions right"
    page.reload()
    expect(page.locator("#lesson h2")).to_have_text("You have finished part 2")
    expect(page.locator("#record .lead")).to_have_text(second_score)
    go(page, "lesson=contents")
    expect(page.locator(".part-score")).to_have_text(["37 of 38 right.", f"{second} of {second} right."])
    page.get_by_role("link", name="See your results").click()
    expect(page.locator("#lesson h2")).to_have_text("You have finished the course")
    expect(page.locator("#record .lead")).to_have_text(["37 of 38 questions right", second_score])
    page.get_by_role("button", name="Forget my answers").click()
    page.get_by_role("button", name="Cancel").click()
    page.reload()
    page.get_by_role("button", name="Forget my answers").click()
    page.get_by_role("button", name="Forget them").click()
    expect(page.locator(".outcome")).to_have_text(["Not tried"] * len(first_part(page)))


@pytest.mark.parametrize("release", ["3.11", NEWEST])
@pytest.mark.parametrize(("width", "height"), [(853, 480), (1280, 720)])
def test_each_question_fits_the_window_with_its_picture(visit, release, width, height):
    page = visit(width=width, height=height)
    for record in first_part(page):
        go(page, link_to(record, python=release, guess=record["answer"]))
        page.locator("main").evaluate("main => main.scrollTo(0, 0)")
        room = page.locator("main").bounding_box()
        for part in (".question", "#verdict", ".picture", ".reason", "#next"):
            box = page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= room["height"] + 1, (record["question"], part)
            assert box["x"] + box["width"] <= room["width"], (record["question"], part)


def test_each_reason_is_in_view_beside_a_tall_picture(visit):
    page = visit(width=1280, height=720)
    for record in answer_key(page)[len(first_part(page)) :]:
        go(page, link_to(record, guess=record["answer"]))
        for part in ("#verdict", ".reason", "#next"):
            expect(page.locator(part), record["question"]).to_be_in_viewport(ratio=0.95)


# For each question about a tall picture, a selector for the part that it is about.
SUBJECTS = {
    "16a 16b 16c": ".layer.marked",
    "17a 17b 17c 20c": ".of-bits",
    "18a 19b 19c": ".tiles >> nth=-1",
    "18b": ".deck",
    "19a": ".scale-bar >> nth=-1",
    "20a 20b": ".struct-diagram:has(.caption:text('3.12')) .layer.marked",
    "21a 21c 22b": ".scale-bar >> nth=0",
    "21b": ".scale-bar >> nth=1",
    "22a": ".row.marked",
    "22c": ".scale-bar >> nth=2",
    "24a": ".scale-bar >> nth=0",
    "24b 24c 25a 25b 25c": ".scale-bar >> nth=-1",
}


@pytest.mark.parametrize(("width", "height"), [(375, 667), (853, 480)])
def test_on_a_small_screen_the_subject_of_a_tall_picture_is_in_view(visit, width, height):
    page = visit(width=width, height=height)
    records = {record["question"]: record for record in answer_key(page)}
    for labels, subject in SUBJECTS.items():
        for label in labels.split():
            go(page, link_to(records[label], python=NEWEST))
            answer(page, records[label]["answer"])
            for part in (page.locator("#verdict"), page.locator(".picture").locator(subject)):
                expect(part, label).to_be_in_viewport(ratio=0.95)


def test_on_a_phone_the_question_the_verdict_and_the_picture_are_in_view_together(visit):
    page = visit(width=375, height=667)
    fitting = first_part(page)
    for record in answer_key(page):
        go(page, link_to(record))
        assert page.locator(".code").evaluate(
            "code => code.clientHeight < (code.innerText.trim().split('\\n').length + 1) * 22"
        ), f"{record['question']} wraps"
        answer(page, record["answer"])
        expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.95)
        for part in (".question", ".picture") if record in fitting else ():
            box, room = page.locator(part).bounding_box(), page.locator("main").bounding_box()
            assert -1 <= box["y"] and box["y"] + box["height"] <= room["height"] + 1, record["question"]


def test_no_lesson_names_a_flag_and_the_first_have_nothing_advanced(visit):
    page = visit()
    for record in answer_key(page):
        go(page, link_to(record, python=NEWEST, guess=""))
        words = page.locator("#lesson").evaluate("""lesson => {
          const terms = all("[data-term], [data-meaning]", lesson).filter((term) => term.checkVisibility());
          const footers = terms.map((term) => (explain(term), one("#explanation").textContent));
          return [lesson.innerText, ...footers].join("\\n");
        }""")
        assert not re.findall(r".*(?:--[a-z]|\b1 (?:code points|bytes|characters)).*", words), record
        if int(record["question"][:-1]) <= 8:
            assert not re.findall(r".*(?:[Pp]ickle|thread|NFD|bytes object).*", words), record


def test_a_term_in_the_prose_can_be_tapped_and_its_meaning_is_cleared_on_the_next_page(visit):
    page = visit("#lesson=1", has_touch=True)
    page.locator(".introduction .term", has_text="Unicode").tap()
    expect(page.locator("#explanation")).to_contain_text("a number")
    go(page, "lesson=2")
    expect(page.locator("#explanation")).to_be_empty()


def test_the_worksheet_has_the_chosen_lessons_and_its_answers_stand_alone(visit):
    page = visit("#lesson=all&python=3.12")
    page.get_by_role("button", name="Choose none").click()
    expect(page.locator("article")).to_have_count(0)
    for count, title in enumerate(("4. A string", "2. What you"), 1):
        page.get_by_label(title).click()
        expect(page.locator("article")).to_have_count(count)
    assert page.url.endswith("pick=2%2C4&python=3.12") and page.locator(".solved").count() == 0
    page.get_by_role("button", name="Show the answers").click()
    expect(page.locator(".sheet h2")).to_contain_text("Answers: A first course")
    page.emulate_media(media="print")
    sheet = page.inner_text("main")
    for words in ("Python 3.12", "4a. Make a guess", "word = 'hello'", "Answer: 46", "The header comes"):
        assert words in sheet
    assert "Print" not in sheet
    go(page, "lesson=all&answers")
    assert not re.findall(r"picture|column|the table|above|below", page.inner_text(".sheet"))


# Numbers on the worksheet that equal an answer by chance, and are about something else.
COINCIDENCES = [
    "a byte only goes up to 255",
    "numbers from 0 to 255",
    "string_at(id(word), 24)",
    "string_at(id(word), 32)[24]",
    "a header of 48 bytes",
    "(16384 - 48)",
    "A list has 56 bytes",
    "(size - 56)",
    "It takes 78 now",
    "Ten letters take 67",
]


@pytest.mark.parametrize("release", ["3.11", "3.14t", NEWEST])
def test_no_answer_is_on_the_worksheet(visit, release):
    page = visit(f"#lesson=all&python={release}")
    sheet = re.sub(r"\s+", " ", page.inner_text(".sheet"))
    for phrase in [*COINCIDENCES, *page.locator(".sheet h3").all_inner_texts()]:
        sheet = sheet.replace(phrase, "")
    found = []
    for record in answer_key(page, python=release):
        expected = record["answer"]
        # A small number or a Boolean says nothing, and a question may print one of its own literals.
        is_common = expected in ("True", "False") or (expected.isdigit() and int(expected) <= 16)
        if not is_common and f"'{expected}'" not in record["code"]:
            pattern = rf".{{0,30}}(?<![\w.,]){re.escape(expected)}(?![\w-]).{{0,30}}"
            found += [(record["question"], context) for context in re.findall(pattern, sheet)]
    assert found == []
