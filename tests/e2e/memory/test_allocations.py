"""The allocator calls and the C functions that `--explain` lists, compared with real traces.

COUNT is the number of random cases for each kind of statement.
"""

import json
import os
import subprocess

import pytest
from allocations import BUILDS, Case, abbreviate, cases_for, random_cases, trace
from releases import DEBUG_BUILD, MODELLED, target_options

COUNT = int(os.environ.get("COUNT", "8"))


@pytest.fixture
def explain(binary, build):
    def explain(*arguments):
        command = [binary, *target_options(build), "--explain", "--json", *arguments]
        return json.loads(subprocess.run(command, capture_output=True).stdout)

    return explain


def listed_calls(record):
    return record["statements"][-1]["allocations"] if "statements" in record else record["allocations"]


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("is_snippet", [False, True], ids=["recipes", "snippets"])
def test_every_listed_call_is_in_the_real_trace(builds, build, seed, explain, is_snippet):
    cases = [it for it in cases_for(build, random_cases(seed, COUNT)) if it.is_snippet() == is_snippet]
    if not cases:
        pytest.skip("snippets are not modelled for this release")
    unknown = []
    for case, real in zip(cases, trace(builds, build, cases)):
        listed = listed_calls(explain(*case.arguments))
        if listed is None:
            unknown.append(case.statement)
        else:
            assert abbreviate(listed) == abbreviate(real), case.arguments
    # The order in which one operation frees two temporary strings is not always known. A debug build
    # also looks up each codec that is named.
    share = 5 if build == DEBUG_BUILD else 10
    assert len(unknown) <= (len(cases) // share if is_snippet else 0), unknown


@pytest.mark.parametrize("build", MODELLED)
@pytest.mark.parametrize("text", ["héllo", "hé世😀", "x" * 30 + "😀", "a plain text"])
def test_a_literal_is_built_by_the_decoder(builds, build, explain, text):
    listed = abbreviate(explain("--origin", "literal", text)["allocations"])
    case = Case([], f"source = {repr(text).encode()!r}", "code = compile(source, 'f', 'eval')")
    (real,) = trace(builds, build, [case])
    assert f" {listed} " in f" {abbreviate(real)} "


@pytest.mark.parametrize("build", MODELLED)
@pytest.mark.parametrize("text", ["x" * 30 + "😀", "x" * 60 + "éé", "é" * 40, "世" * 9, "x" * 200 + "世"])
def test_a_decoded_string_is_in_the_block_that_is_shown(python, output, build, explain, text):
    """Equal strings that are allocated in turn are one block apart."""
    code = f"""
import collections
data = {text.encode()!r}
addresses = sorted(map(id, [data.decode() for _ in range(3000)]))
print(collections.Counter(b - a for a, b in zip(addresses, addresses[1:])).most_common(1)[0][0])
"""
    assert explain("--origin", "decoded", text)["allocated"] == int(output(python(build), "-c", code))


def functions_in_backtraces(executable, output, calls):
    """For each call, the C functions on its stack, including those that were inlined."""
    symbols = (line.split() for line in output("nm", executable).splitlines())
    base = next(int(symbol[0], 16) for symbol in symbols if symbol[-1] == "PyUnicode_New")
    stacks = [[base + frame - 1 for frame in call["frames"] if abs(frame) < 10**8] for call in calls]
    addresses = sorted({address for stack in stacks for address in stack})
    # Each address is followed by a name and a place for each function that contains it.
    listing = "\n" + output("addr2line", "-aif", "-e", executable, *map(hex, addresses))
    names = [entry.splitlines()[1::2] for entry in listing.split("\n0x")[1:]]
    functions = dict(zip(addresses, names, strict=True))
    return [{name for address in stack for name in functions[address]} for stack in stacks]


@pytest.mark.parametrize("build", MODELLED)
def test_the_steps_of_the_decoder_name_functions_on_the_real_stack(builds, python, build, output, explain):
    steps = explain("--origin", "decoded", "hé世😀")["steps"]
    named = [it["function"] for it in steps if it["title"].startswith(("Allocate", "Widen", "Shrink"))]
    (real,) = trace(
        builds, build, [Case([], "data = 'h\\xe9\\u4e16\\U0001f600'.encode()", "r = data.decode()")]
    )
    stacks = functions_in_backtraces(
        python(build).resolve(), output, [it for it in real if it["call"] != "free"]
    )
    assert len(named) == len(stacks) >= 3
    for function, stack in zip(named, stacks):
        assert function in stack


@pytest.mark.parametrize("build", MODELLED)
def test_the_function_of_an_operation_is_on_the_real_stack(builds, python, build, output, explain):
    """A slice without a step is left out, since PyUnicode_Substring ends in a tail call."""
    set_up = "a = ''.join(['h', '\\xe9', '\\u4e16']); b = a * 2"
    statements = ["r = a + b", "r = a * 3", "r = a[::2]", "r = a[2]", "r = a.join([b, b])", "r = f'{a}{b}'"]
    explained = explain("-c", "\n".join([set_up, *statements]))["statements"][2:]
    real = [call for (call,) in trace(builds, build, [Case([], set_up, it) for it in statements])]
    stacks = functions_in_backtraces(python(build).resolve(), output, real)
    for statement, stack in zip(explained, stacks, strict=True):
        (function,) = statement["functions"]
        assert function in stack


RECIPES = [
    "héllo --then hash --then utf8 --then append=世 --then append=x --then intern",
    "é --then free",
    "hé世 --origin decoded --then free",
    "name --origin literal",
    "-e a\\n --origin literal",
    "héllo --origin subclass --then intern",
    "héllo --origin legacy --then wstr --then ready",
]
SNIPPET = """import sys
a = ''.join(['x', 'é']); b = a * 2; c = b[1:]; a += c; d = '{}!'.format(a); e = '%s' % d
a == b; a == a; a < b; hash(a); sys.intern(a + b); d.encode().decode(); a[::2]; '世界'[len(a) % 2]"""


@pytest.mark.parametrize("build", MODELLED)
def test_every_named_function_exists_on_that_release(python, build, binary, explain):
    named = set()
    for recipe in RECIPES:
        if "legacy" not in recipe or MODELLED.index(build) <= MODELLED.index("3.11"):
            named.update(step["function"] for step in explain(*recipe.split())["steps"])
    for statement in explain("-c", SNIPPET)["statements"]:
        named.update(statement["functions"])
    assert len(named) >= 20
    # The debugging information has the name of every function, even of one that was inlined.
    executable = python(build).resolve().read_bytes()
    assert [name for name in named if name.encode() + b"\0" not in executable] == []
