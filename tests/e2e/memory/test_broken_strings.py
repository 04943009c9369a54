"""The faults of `--new SIZE,MAXCHAR TEXT` and `--decode`, compared with real broken strings."""

import json
import os
import random
import re
import subprocess

import pytest
from releases import DEBUG_BUILDS, MODELLED, target_options

# Calls PyUnicode_New and writes code points as PyUnicode_WRITE does. `s` is an address, so that
# nothing but the test reads the string.
WRITE = """
import ctypes, sys
api = ctypes.pythonapi
api.PyUnicode_New.restype = ctypes.c_void_p
def write(size, maxchar, text):
    s = api.PyUnicode_New(ctypes.c_ssize_t(size), ctypes.c_uint32(maxchar))
    kind = 1 if maxchar < 256 else 2 if maxchar < 65536 else 4
    total = str.__sizeof__(ctypes.cast(s, ctypes.py_object).value)
    data = ({1: ctypes.c_uint8, 2: ctypes.c_uint16, 4: ctypes.c_uint32}[kind] * (size + 1))
    data = data.from_address(s + total - (size + 1) * kind)
    for index, point in enumerate(text[: size + 1]):
        data[index] = point
    return s, total
def dump(s, total):
    print(ctypes.string_at(s, total).hex(), flush=True)
"""
CHECK = "api._PyUnicode_CheckConsistency(ctypes.c_void_p(s), 1)"

CLASSIC_BUGS = [
    (5, 127, "héllo"),
    (5, 255, "hello"),
    (5, 0xFFFF, "héllo"),
    (5, 0x10FFFF, "h世llo"),
    (2, 255, "世界"),
    (3, 0xFFFF, "a😀b"),
    (6, 127, "héllo".encode().decode("latin-1")),
    (8, 127, "hello"),
    (8, 255, "héllo"),
    (4, 0x10FFFF, "a😀"),
    (4, 127, "hello"),
    (2, 0xFFFF, "世界!"),
    (5, 255, "héllo"),
]


def random_calls(seed, count):
    generator = random.Random(seed)
    for _ in range(count):
        text = "".join(generator.choices("aaaazé世😀Ā"[: generator.randint(5, 9)], k=generator.randint(2, 6)))
        size = len(text) + generator.choice([0, 0, -1, 2])
        yield size, generator.choice([127, 255, 0xFFFF, 0x10FFFF]), text


def write_call(size, maxchar, text):
    return f"s, total = write({size}, {maxchar}, {list(map(ord, text))})"


def run(python, *lines, **environment):
    code = "\n".join([WRITE, *lines])
    return subprocess.run(
        [python, "-"], input=code, capture_output=True, text=True, env={**os.environ, **environment}
    )


def failed_assertion(done):
    found = re.search(r"_PyUnicode_CheckConsistency: Assertion failed: (.*)", done.stderr)
    assert (done.returncode == 0) == (found is None), done.stderr
    return found and found[1]


@pytest.fixture
def ask(binary, build):
    def ask(*words):
        done = subprocess.run([binary, *target_options(build), "--json", *words], capture_output=True)
        return done.returncode, json.loads(done.stdout)

    return ask


@pytest.mark.parametrize("build", DEBUG_BUILDS)
def test_a_written_text_fails_the_assertion_that_is_quoted(python, build, ask, seed):
    assertions = set()
    for size, maxchar, text in [*CLASSIC_BUGS, *random_calls(seed, 40)]:
        done = run(python(build), write_call(size, maxchar, text), "dump(s, total)", CHECK)
        real = failed_assertion(done)
        assertions.add(real)
        code, record = ask("--new", f"{size},{maxchar}", text)
        assert code == (1 if record["faults"] else 0)
        quoted = [it["assertion"] for it in record["faults"] if it["assertion"]]
        assert next(iter(quoted), None) == real, (size, maxchar, text)

        _, record = ask("--decode", done.stdout.strip())
        quoted = [it["assertion"] for it in record["decode"]["faults"] if it["assertion"]]
        assert next(iter(quoted), None) == real, (size, maxchar, text)
    assert len(assertions) == 7


# The text, the class of the object, a field, and the wrong value that it gets.
BROKEN_HEADERS = [
    ("qz jv", "str", "kind", 2),
    ("qz jv", "str", "kind", 3),
    ("qz é", "str", "kind", 5),
    ("qz é", "str", "ready", 0),
    ("qz jv", "str", "ready", 0),
    ("qz é", "str", "utf8_length", 100),
    ("qz é", "str", "wstr_length", 100),
    ("qz 😀", "str", "wstr_length", 1),
    ("qz jv", "S", "utf8_length", 2),
    ("qz jv", "S", "utf8", 0),
    ("qz é", "S", "data", 0),
    ("qz é", "S", "kind", 0),
    ("qz é", "S", "ready", 0),
    ("qz é", "str", "interned", 3),
]


@pytest.mark.parametrize("build", DEBUG_BUILDS)
@pytest.mark.parametrize("text, class_name, field, value", BROKEN_HEADERS)
def test_a_broken_header_fails_the_assertion_that_is_quoted(
    python, binary, output, build, ask, text, class_name, field, value
):
    declarations = output(binary, *target_options(build), "--structs=ctypes")
    if f'"{field}"' not in declarations:
        pytest.skip("this release has no such field")
    owner = {"utf8": "._base", "utf8_length": "._base", "wstr_length": "._base", "data": ".data"}
    path = owner.get(field, "._base._base.state") + (".any" if field == "data" else f".{field}")
    done = run(
        python(build),
        declarations,
        "class S(str): pass",
        f"kept = {class_name}(''.join(list({text!a}))); s = id(kept)",
        "total = ctypes.sizeof(PyUnicodeObject) if type(kept) is S else kept.__sizeof__()",
        f"PyUnicodeObject.from_address(s){path} = {value}",
        "dump(s, total)",
        CHECK,
        "import os; os._exit(0)",
    )
    _, record = ask("--decode", done.stdout.strip())
    found = re.search(r"_PyUnicode_CheckConsistency: Assertion failed: (.*)", done.stderr)
    assert record["decode"]["faults"][0]["assertion"] == (found and found[1])


def apply_fixes(faults, size, maxchar, text):
    """The code that a C programmer writes after reading the fixes."""
    fixes = " ".join(fault["fix"] for fault in faults)
    if "PyUnicode_DecodeUTF8" in fixes:
        utf8 = text.encode("latin-1")
        call = f"api.PyUnicode_DecodeUTF8({utf8!r}, ctypes.c_ssize_t({len(utf8)}), None)"
        return f"api.PyUnicode_DecodeUTF8.restype = ctypes.c_void_p; s = {call}", utf8.decode()
    for number, argument in re.findall(r"(\d+) as (size|maxchar)", fixes):
        size, maxchar = (int(number), maxchar) if argument == "size" else (size, int(number))
    return write_call(size, maxchar, text), text


def assert_is_valid_and_equal(python, code, meant):
    compare = f"assert ctypes.cast(s, ctypes.py_object).value == {meant!a}"
    done = run(python(DEBUG_BUILDS[0]), code, CHECK, compare)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("build", ["3.11"])
@pytest.mark.parametrize("size, maxchar, text", CLASSIC_BUGS[:-1])
def test_the_fix_for_a_call_gives_the_string_that_was_meant(python, ask, size, maxchar, text):
    _, record = ask("--new", f"{size},{maxchar}", text)
    assert record["faults"]
    assert_is_valid_and_equal(python, *apply_fixes(record["faults"], size, maxchar, text))


# A dump cannot show what a write has truncated, or how much was written past the end.
VISIBLE_IN_A_DUMP = [*CLASSIC_BUGS[:4], *CLASSIC_BUGS[6:10], (6, 0xFFFF, "世界")]


@pytest.mark.parametrize("build", [MODELLED[0], "3.12", "3.14t", MODELLED[-1]])
@pytest.mark.parametrize("size, maxchar, text", VISIBLE_IN_A_DUMP)
def test_the_fix_for_a_dump_gives_the_string_that_was_meant(python, build, ask, size, maxchar, text):
    done = run(python(build), write_call(size, maxchar, text), "dump(s, total)", PYTHONMALLOC="debug")
    code, record = ask("--decode", done.stdout.strip())
    assert code == 1
    assert_is_valid_and_equal(python, *apply_fixes(record["decode"]["faults"], size, maxchar, text))


@pytest.mark.parametrize("build", DEBUG_BUILDS)
@pytest.mark.parametrize("size, maxchar, text", [CLASSIC_BUGS[index] for index in (0, 1, 2, 3, 9, 10)])
def test_a_pasted_assertion_names_a_call_that_fails_it(python, binary, build, ask, size, maxchar, text):
    done = run(python(build), write_call(size, maxchar, text), CHECK)
    pasted = subprocess.run([binary, "--decode"], input=done.stderr, capture_output=True, text=True)
    assert pasted.returncode == 2 and "x/128xb" in pasted.stderr
    example = re.search(r"To see it: (--new \S+ \S+)", pasted.stderr)[1]
    _, record = ask(*example.split())
    assert record["faults"][0]["assertion"] == failed_assertion(done)


@pytest.mark.parametrize("build", ["3.5", *MODELLED, *DEBUG_BUILDS])
def test_live_writes_the_same_bytes(binary, python, build):
    for size, maxchar, text in CLASSIC_BUGS:
        command = [binary, f"--live={python(build)}", "--json", "--new", f"{size},{maxchar}", text]
        record = json.loads(subprocess.run(command, capture_output=True).stdout)
        assert record["live"]["matches"], record["live"]


@pytest.mark.parametrize("call", ["3,127", "0,127"])
def test_live_refuses_to_write_outside_the_string(binary, python, call):
    command = [binary, f"--live={python('3.12')}", "--new", call, "hello"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and "corrupt" in done.stderr
