"""The claims of the lessons on decoding, compared with the allocator calls of real interpreters."""

import re

import pytest
from allocations import Case, trace
from playground import PAGE, answer_key, go, link_to, loaded

# Each question has at most this many variants.
VARIANTS = range(5)
# On 64-bit Linux, a pool has 16 KiB, and its header has the size class at offset 36.
PRINT_BLOCK_SIZE = """
import ctypes
decoded = word.encode().decode()
size_class = ctypes.c_uint.from_address(id(decoded) // 16384 * 16384 + 36).value
print((size_class + 1) * 16)
"""


@pytest.fixture
def page(open_file):
    return loaded(open_file(PAGE))


@pytest.fixture
def variants(page):
    def variants(label):
        records = [it for number in VARIANTS for it in answer_key(page, pick=label[:-1], variant=number)]
        own = {record["code"]: record for record in records if record["question"] == label}
        assert len(own) >= 4
        return list(own.values())

    return variants


@pytest.fixture
def real_calls(builds):
    """For each question, the calls that decode the UTF-8 of its `word`, as pairs of a name and a size."""

    def real_calls(release, records, arguments=""):
        set_ups = [f"print = id\n{record['code']}\ndata = word.encode()" for record in records]
        cases = [Case([], set_up, f"decoded = data.decode({arguments})") for set_up in set_ups]
        return [[(call["call"], call["size"]) for call in calls] for calls in trace(builds, release, cases)]

    return real_calls


def names(calls):
    return [name for name, _ in calls]


def test_the_first_buffer_has_the_size_that_3_13_asks_for(variants, real_calls):
    records = variants("24a")
    for record, calls in zip(records, real_calls("3.13", records), strict=True):
        assert calls[0] == ("malloc", int(record["answer"]))
        assert (len(calls) == 1) == record["code"].isascii()


def test_each_wider_character_replaces_the_buffer(variants, real_calls):
    for calls in real_calls("3.13", variants("24b")):
        assert names(calls) == ["malloc", *["malloc", "free"] * 3, "realloc"]


def test_widening_copies_the_number_of_characters_that_the_command_states(variants, binary, output):
    for record in variants("24b"):
        word = re.search("word = '(.*)'", record["code"])[1]
        explanation = " ".join(output(binary, word, "--origin=decoded", "--explain", "-p3.13").split())
        assert f"copies {record['answer']} characters" in explanation


@pytest.mark.parametrize("label", ["24c", "25c"])
def test_the_decoded_string_keeps_the_block_that_the_lesson_names(variants, python, output, label):
    for record in variants(label):
        printed = output(python(record["python"]), "-I", "-Xutf8", "-c", record["code"] + PRINT_BLOCK_SIZE)
        assert printed.split() == [record["answer"]] * 2


def test_one_call_of_3_14_replaces_four(variants, real_calls):
    records = variants("25a")
    assert real_calls("3.14", records) == [[("malloc", int(record["answer"]))] for record in records]
    assert {len(calls) for calls in real_calls("3.13", records)} == {4}


def test_3_14_widens_if_a_later_character_is_wider_and_never_shrinks(variants, real_calls):
    records = variants("25b")
    assert {record["answer"] for record in records} == {"True", "False"}
    for record, calls in zip(records, real_calls("3.14", records), strict=True):
        assert str(len(calls) == 1) == record["answer"] and "realloc" not in names(calls)


def test_with_an_error_handler_3_14_allocates_as_3_13_does(variants, real_calls):
    records = variants("25c")
    earlier = real_calls("3.13", records)
    assert real_calls("3.14", records, "errors='strict'") == earlier != real_calls("3.14", records)


@pytest.mark.parametrize("label", ["24a", "24b", "24c", "25a", "25b", "25c"])
def test_the_picture_has_a_bar_for_each_real_buffer(page, variants, real_calls, label):
    record = variants(label)[0]
    go(page, link_to(record, guess=""))
    calls = [call for it in sorted({"3.13", record["python"]}) for call in real_calls(it, [record])[0]]
    labels = {"malloc": "malloc({})", "realloc": "realloc(p, {})"}
    expected = [labels[name].format(size) for name, size in calls if name != "free"]
    assert page.locator(".picture .sequence-step b").all_inner_texts() == expected
