"""Changing only the cause that a reason names must change the output of a real interpreter."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
import recording
import tomllib
from programs import Program
from releases import since


class Claim(NamedTuple):
    words: str
    code: str
    # The code that the words name as the cause, and its replacement.
    cause: str
    other: str
    mode: str = "script"
    release: str = "3.12"
    # For a cause that is not in the code.
    other_mode: str = ""
    other_release: str = ""


def claim_about_environment(words, code, **where):
    return Claim(words, code, "", "", **where)


EQUAL_LITERALS = "a = 'qz jv'\nb = 'qz jv'\nprint(a is b)"
BUILT = "n = 'qz'\na = n + ' jv'\n"

CLAIMS = [
    Claim("each character below U+0100", "n = 0xE9\nprint(chr(n) is chr(n))", "0xE9", "0x100"),
    Claim("each single byte", "b = b'qzj'\nprint(b[:1] is b[:1])", ":1", ":2"),
    Claim("never copy it", BUILT + "b = a\nprint(a is b)", "b = a", "b = n + ' jv'"),
    claim_about_environment("equal literals in one file", EQUAL_LITERALS, other_mode="repl"),
    claim_about_environment("is compiled separately", EQUAL_LITERALS, mode="repl", other_mode="script"),
    claim_about_environment(
        "interns every literal", EQUAL_LITERALS, mode="repl", release="3.14t", other_release="3.14"
    ),
    Claim("only ASCII letters, digits and _", EQUAL_LITERALS.replace("z j", "z_j"), "_", " ", mode="repl"),
    Claim("computes 'qz' + ' jv' in advance", "n = 'qz'\nprint('qz' + ' jv' is 'qz jv')", "('qz' +", "(n +"),
    Claim("builds a new object at run time", BUILT + "print(a is 'qz jv')", "n +", "'qz' +"),
    Claim("at most 4,096", "a = 'a' * 4097\nb = 'a' * 4097\nprint(a is b)", "4097", "4096"),
    Claim("at most 4,096", "a = b'ab' * 2049 + b'c'\nb = b'ab' * 2049 + b'c'\nprint(a is b)", "2049", "2048"),
    Claim("'b' comes before 'C'", "print(sorted(['b', 'C'], reverse=True))", "True", "False"),
    Claim("can encode this text", "print('é'.encode('ascii'))", "ascii", "utf-8"),
    Claim(
        "lone surrogate U+D800",
        r"print('é\ud800'.encode('ascii'))",
        r"\ud800'.encode('ascii",
        "'.encode('utf-8",
    ),
    Claim(
        "already interned",
        "import sys\n" + BUILT + "a = sys.intern(a)\nb = sys.intern(n + ' jv')\nprint(a is b)",
        "b = sys.intern",
        "b = str",
    ),
    Claim(
        "was never interned",
        "import sys\nn = 'qz'\na = sys.intern(n + ' jv')\nb = 'qz jv'\nprint(a is b)",
        "b = 'qz jv'",
        "b = sys.intern('qz jv')",
    ),
    Claim(
        "created at startup and did not intern",
        "import sys\nprint(__name__ is '__main__')",
        "__name__ is",
        "sys.intern(__name__) is",
    ),
    Claim("has nothing to change", BUILT + "print(a.replace('x', 'q') is a)", "'x'", "'z'"),
    Claim("their contents differ", "a = 'qz'\nb = 'jv'\nprint(a is b)", "jv", "qz"),
    Claim("both refer to one container", "a = ['qz']\nb = a\nprint(a is b)", "b = a", "b = a[:]"),
    Claim("they are two containers", "a = ['qz']\nb = a[:]\nprint(a is b)", "[:]", ""),
    Claim(
        "each build a new object", BUILT + "b = n + ' jv'\nprint(id(a) == id(b))", "b = n + ' jv'", "b = a"
    ),
    Claim("'€' needs 2 bytes", "import sys\nprint(sys.getsizeof('qz€'))", "€", "é"),
    Claim("text that is not ASCII has", "import sys\nprint(sys.getsizeof('qzé'))", "é", "e"),
    Claim("counts code points", r"print(len('qe\u0301'))", r"e\u0301", "é"),
    Claim("splits a visible character", r"s = 'e\u0301'; print(s[::-1] == s)", r"e\u0301", "é"),
    Claim("changes the one list", "a = ['qz']\nb = a\nb.append('jv')\nprint(a)", "b = a", "b = a[:]"),
    Claim("is invisible", r"print(len('q\u200bz'))", r"\u200b", ""),
    Claim("'é' alone takes 2 of them", "print(len('qé'.encode()))", "é", "e"),
    Claim(
        "normalize",
        "from unicodedata import normalize\na = 'é'\nb = 'e\\u0301'\nprint(a == b)",
        "== b",
        "== normalize('NFC', b)",
    ),
    Claim("Decode the bytes", "a = b'qz'\nprint('qz' == a)", "== a", "== a.decode()"),
    Claim(
        "only if it is returned and assigned",
        "def f(s):\n    s += '!'\n    pass\na = 'qz'\nf(a)\nprint(a)",
        "pass\na = 'qz'\n",
        "return s\na = 'qz'\na = ",
    ),
    Claim("write: s = s.upper()", "s = 'qz'\ns.upper()\ns", "s.upper()", "s = s.upper()", mode="repl"),
    Claim("decode('cp1252')", r"print(b'caf\xe9 noir'.decode('utf-8'))", "utf-8", "cp1252"),
    Claim("byte order mark", "print('qz'.encode('utf-16').decode('utf-8'))", "utf-8", "utf-16"),
    Claim("read as cp1252 or latin-1", "print('café'.encode().decode('latin-1'))", "latin-1", "utf-8"),
]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.words)
def test_changing_what_a_reason_names_changes_the_answer(binary, builds, claim):
    command = [binary, "--json", "--python", claim.release, "--as", claim.mode, "-c", claim.code]
    model = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert any(claim.words in reason["text"] for reason in model["reasons"]), model["reasons"]

    real = recording.run_for_real(Program(claim.code, claim.mode), builds, claim.release)
    assert (model["printed"], model.get("raises")) == (real["printed"], real.get("raises"))

    changed = Program(claim.code.replace(claim.cause, claim.other), claim.other_mode or claim.mode)
    other = recording.run_for_real(changed, builds, claim.other_release or claim.release)
    assert "raises" not in other
    assert other["printed"] != real["printed"]


@pytest.mark.parametrize("release", since("3.10"))
@pytest.mark.parametrize("mode", ["script", "function"])
def test_a_loop_is_said_to_copy_exactly_when_two_strings_are_alive(binary, python, output, release, mode):
    loop = "s = 'q' * size\nfor i in range(200):\n    {}\n    s += 'z'"
    code = "size = 10000\n" + loop.format("pass")
    model = json.loads(output(binary, "--json", "--python", release, "--as", mode, "-c", code))

    real = "import tracemalloc\ntracemalloc.start()\nsize = 10**6\n" + loop.format("tracemalloc.reset_peak()")
    real += "\nprint(tracemalloc.get_traced_memory()[1] > 1.9 * size)"
    if mode == "function":
        real = "def f():\n    " + real.replace("\n", "\n    ") + "\nf()"
    copies = output(python(release), "-c", real).strip() == "True"
    assert (model["work"]["copies"] > model["work"]["resizes"]) == copies


CASES = tomllib.loads((Path(__file__).parents[2] / "data/reasons.toml").read_text())["case"]


@pytest.mark.parametrize("release", since("3.8"))
def test_advice_runs_on_its_release(binary, python, release):
    advised = set()
    for case in CASES:
        words = [binary, "--json", "-p", release, "-c", case["reported"]]
        reasons = json.loads(subprocess.run(words, capture_output=True).stdout)["reasons"]
        for reason in (reason for reason in reasons if "advice" in reason):
            program = (
                f"try: exec({case['reported']!a})\nexcept AttributeError: pass\nexec({reason['advice']!a})"
            )
            subprocess.run([python(release), "-X", "utf8", "-c", program], check=True, capture_output=True)
            # The model must support the suggested code too.
            words = [binary, "-p", release, "-c", reason["advice"]]
            assert subprocess.run(words, capture_output=True).returncode != 2, reason["advice"]
            advised.add(reason["id"])
    assert len(advised) >= 7
