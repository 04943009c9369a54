"""`--decode`, on real dumps as a crash leaves them: freed, cut short, or of another type."""

import json
import re
import subprocess

import pytest
from releases import since

# The copy is made through views that exist beforehand, so that nothing new can take a freed block.
DUMP = """
import ctypes, sys
make, size, frees = eval("lambda: " + sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "free"
neighbours = [make() for _ in range(40)]
size = size or neighbours[20].__sizeof__()
memory = memoryview((ctypes.c_char * size).from_address(id(neighbours[20]))).cast("B")
copy, everything = memoryview(bytearray(size)), slice(None)
if frees:
    neighbours[10] = None
    neighbours[20] = None
copy[everything] = memory
print(copy.hex())
"""
TEXTS = ["qz jv kw", "héllo wörld", "qz €uro", "qz 😀", "long " * 30]
LONG_TEXTS = ["qzjv " * 100, "héllo " * 100, "€uro " * 100]
OTHER_TYPES = ["[1, 2, 3]", "list('abcdefghij')", "'hello, world'.encode()", "bytes(range(1, 60))"]

pytestmark = pytest.mark.parametrize("release", since("3.9"))


def built(text):
    """Source that makes a new string each time."""
    return f"''.join(list({text!a}))"


@pytest.fixture
def dump(python, release):
    def dump(source, size=0, frees=False, **environment):
        command = [python(release), "-c", DUMP, source, str(size), "free" if frees else "keep"]
        return subprocess.check_output(command, env=environment, text=True)

    return dump


@pytest.fixture(params=["named", "unnamed"])
def decode(binary, release, request):
    """Gives the exit, and all that is said as one line. The release is named, or else not."""

    def decode(digits, *options):
        target = ["-p", release] if request.param == "named" else []
        command = [binary, "--decode", *target, *options]
        done = subprocess.run(command, input=digits, capture_output=True, encoding="utf-8")
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    return decode


def as_json(decode, digits):
    _, said = decode(digits, "--json")
    assert said.startswith("{"), said
    return json.loads(said)


@pytest.mark.parametrize("environment", [{}, {"PYTHONMALLOC": "debug"}], ids=["usual", "debug"])
class TestAString:
    def test_that_was_just_freed(self, dump, decode, environment):
        for text in TEXTS:
            digits = dump(built(text), frees=True, **environment)
            status, said = decode(digits)
            assert status == 1 and "probably freed" in said, f"{digits}{said}"
            assert as_json(decode, digits)["decode"]["freed"] is True

    def test_that_is_alive(self, dump, decode, environment):
        for text in TEXTS:
            digits = dump(built(text), **environment)
            status, said = decode(digits)
            assert status == 0 and "freed" not in said, f"{digits}{said}"
            answer = as_json(decode, digits)
            assert (answer["repr"], answer["decode"]["freed"]) == (repr(text), False)


def test_the_start_of_a_long_string(dump, decode):
    for text in LONG_TEXTS:
        digits, whole = dump(built(text), size=96), dump(built(text))
        status, said = decode(digits)
        assert status == 1 and "truncated" in said, f"{digits}{said}"
        assert f"'{text[:6]}" in said, said
        assert re.search(rf"\b{len(bytes.fromhex(whole)):,} bytes", said), said


@pytest.mark.parametrize("size", [0, 96], ids=["its own size", "96 bytes"])
def test_another_type(dump, decode, size):
    for source in OTHER_TYPES:
        digits = dump(source, size)
        status, said = decode(digits)
        assert status != 0 and "may not be a str" in said, f"{source}: {digits}{said}"
