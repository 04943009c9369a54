"""A refusal says SyntaxError just when the chosen release would, and on the same line.

EVERY=1 tries all of each release's library, and not a sample. COUNT says how many programs to damage.
"""

import io
import json
import os
import random
import re
import subprocess
import tokenize
from pathlib import Path

import programs
import pytest
from releases import MODELLED, is_free_threaded, is_old_patch

# A patch release and a free-threaded build have the grammar of their release.
RELEASES = [it for it in MODELLED if not is_old_patch(it) and not is_free_threaded(it)]
LONGEST_SOURCE = 65_536
LIBRARY_SAMPLE = 40
COUNT = int(os.environ.get("COUNT", 60))

COMPILE_EACH = """
import json, sys

def line_of_error(source):
    try:
        compile(source + "\\n", "<snippet>", "exec")
    except SyntaxError as error:
        return error.lineno

print(json.dumps([line_of_error(source) for source in json.load(sys.stdin)]))
"""

# Each piece of syntax, with the first release that has it.
NEWER_SYNTAX = [
    ("3.8", "print(a := 'qz')"),
    ("3.8", "def f(a, /): pass"),
    ("3.9", "print({a := 'qz'})"),
    ("3.9", "@[print][0]\ndef f(): pass"),
    ("3.10", "print('qz'[i := 0])"),
    ("3.10", "match 'qz':\n    case 'qz':\n        pass"),
    ("3.11", "try:\n    pass\nexcept* ValueError:\n    pass"),
    ("3.11", "print({(1,): 2}[*[1]])"),
    ("3.12", "type Text = str"),
    ("3.12", "def first[T](items): pass"),
    ("3.12", "print(f'{'qz'}')"),
    ("3.12", "print(f\"{'\\n'.join('qz')}\")"),
    ("3.13", "type Pair[T = str] = tuple[T, T]"),
    ("3.14", "print(t'qz {1}')"),
    ("3.14", "try:\n    pass\nexcept KeyError, ValueError:\n    pass"),
    ("3.15", "print([*word for word in ['qz']])"),
    ("3.15", "lazy import json"),
]

# Slips, and valid code that looks like one. Each release says which is which.
ODDITIES = [
    "नमस्ते = 'a b'", "x² = 'a b'", "a = 'qz'\ndel (a)", "a = .5", "from sys import (intern)",
    "match = type = case = 'qz'", "print(1if True else 2)", "a = '\\q'", "a = 'qz' \\\n    'jv'",
    "for i in range(3)\n    s = 'a'", "print 'qz'", "a = ‘qz’", "a =\u00a0'qz'", "a = 'qz",
    "a = ['qz',\n     'jv'\nb = 1", "print(len('qz')\nprint('jv')", "a = 'qz')",
    "print('qz',\nsep='', 'jv'\nprint(1)", "g = ''.join(c for c in 'qz'.split()\nother = g",
    "for c in 'qz':\n    if c:\n\n  # jv\nbreak", "if a:\n\n# jv", "if a:\n    if b:",
    "if a = 'qz':\n    pass", "if a:\n    pass\nelse if b:\n    pass", "if a:\npass", "a = 1\n  b = 2",
    "if a:\n    b = 1\n  c = 2", "if a:\n        b = 1\n\tc = 2", "i++", "a = 007", "2a = 1", "class = 'qz'",
    "'qz' = a", "len(a) = 1", "None = 1", "a + b += 1", "del 'qz'", "return 'qz'", "break", "continue",
    "yield 1", "await a", "nonlocal a", "def f(a, a): pass", "def f(a=1, b): pass", "print(sep='', 'qz')",
    "print(sep='', sep='')", "print(c for c in 'qz', 1)", "def f(a):\n    global a", "a, *b, *c = 'qz'",
    "def f():\n    a = 1\n    global a", "for c in 'qz':\n    def f():\n        break", "*a = 'qz'",
    "try:\n    pass\na = 1",
    "a = b'é'", "a = 'qz' b'jv'", "a = ur'qz'", "a = '\\N{EM-DASH}'", "a = '\\N{em dash}'", "a = '\\x4'",
    "a = 'C:\\Users'", "a = '\\U00110000'", "a = f'{}'", "a = f'{a'", "a = f'}'", "a = f'{a!z}'",
    "class A:\n    return", "f = lambda: (yield)", "__debug__ = 1",
]  # fmt: skip

# The model names the line that later releases name.
ON_ANOTHER_LINE_BEFORE_3_10 = [
    "a = '''qz\nb = 1",
    "def f():\n    from sys import *",
    "try:\n    pass\nexcept:\n    pass\nexcept KeyError:\n    pass",
]


def real_lines(python, sources):
    """For each source, the line of Python's syntax error, or None."""
    command = [python, "-W", "ignore", "-c", COMPILE_EACH]
    return json.loads(subprocess.check_output(command, input=json.dumps(sources).encode()))


def disagreement(binary, release, source, real_line):
    """What is wrong with our answer for this source, if anything."""
    command = [binary, "--json", "--python", release, "-c", "-"]
    done = subprocess.run(command, input=source.encode(), capture_output=True, timeout=60)
    refusal = done.stderr.decode().split("\n")[0]
    if done.returncode not in (0, 1, 2):
        return f"exit {done.returncode}: {done.stderr.decode()}"
    # The other two are subclasses of SyntaxError.
    says_syntax_error = re.search(r"\b(Syntax|Indentation|Tab)Error\b", refusal)
    if real_line is None:
        return f"valid, but: {refusal}" if says_syntax_error else None
    named = re.match(r"error: line (\d+)", refusal)
    if named and says_syntax_error and int(named[1]) == real_line:
        return None
    # Python finds some errors only as it compiles. The model may stop before, at code that it lacks.
    if named and "doesn't cover" in refusal and int(named[1]) <= real_line:
        return None
    return f"a syntax error on line {real_line}, but: {refusal or 'it ran'}"


def assert_agrees(binary, python, release, sources):
    """`sources` has each source under the label that a failure shows."""
    wrong = []
    for (label, source), line in zip(sources.items(), real_lines(python(release), list(sources.values()))):
        problem = disagreement(binary, release, source, line)
        if problem:
            wrong.append(f"{problem}\n{label}")
    if wrong:
        shortest = "\n\n".join(sorted(wrong, key=len)[:20])
        pytest.fail(f"{len(wrong)} of {len(sources)} differ\n\n{shortest}", pytrace=False)


@pytest.mark.parametrize("release", RELEASES)
def test_the_standard_library_is_valid(binary, python, output, seed, release):
    library = Path(output(python(release), "-c", "import os; print(os.__file__)").strip()).parent
    files = [
        file
        for file in sorted(library.rglob("*.py"))
        if 0 < file.stat().st_size <= LONGEST_SOURCE and "site-packages" not in file.parts
    ]
    assert len(files) > 400
    if not os.environ.get("EVERY"):
        files = random.Random(f"{seed} {release}").sample(files, LIBRARY_SAMPLE)
    sources = {}
    for file in files:
        with tokenize.open(file) as text:
            sources[str(file)] = text.read()
    assert_agrees(binary, python, release, sources)


def damage(rng, source):
    """The source with one slip of the hand."""
    lines = source.split("\n")
    tokens = [
        token for token in tokenize.generate_tokens(io.StringIO(source).readline) if token.string.strip()
    ]
    token = rng.choice(tokens)
    (row, start), (_, end) = token.start, token.end
    line = lines[row - 1]
    stray = rng.choice(["(", ")", "]", ":", ",", "=", "'", ".", "$", "if ", "\\"])
    slips = [
        line[:start] + line[end:],
        line[: end - 1] + line[end:],
        line[:end] + " " + line[start:],
        line[:start] + stray + line[start:],
        line[:-1],
        " " + line,
        line.lstrip(),
    ]
    lines[row - 1] = rng.choice(slips)
    return "\n".join(lines)


@pytest.mark.parametrize("release", RELEASES)
def test_a_slip_is_put_on_pythons_line(binary, python, seed, release):
    rng = random.Random(f"{seed} {release}")
    whole = programs.generate(programs.everyday, f"{seed} {release}", COUNT)
    damaged = [damage(rng, program.code) for program in whole]
    assert sum(line is not None for line in real_lines(python(release), damaged)) > COUNT / 3
    assert_agrees(binary, python, release, {source: source for source in damaged})


@pytest.mark.parametrize("release", RELEASES)
def test_syntax_that_a_release_lacks_is_an_error_there(binary, python, release):
    sources = [f"a = 'qz'\n{source}" for _, source in NEWER_SYNTAX]
    for (first, source), line in zip(NEWER_SYNTAX, real_lines(python(release), sources)):
        assert (line is None) == (RELEASES.index(release) >= RELEASES.index(first)), source
    assert_agrees(binary, python, release, {source: source for source in sources})


@pytest.mark.parametrize("release", RELEASES)
def test_oddities(binary, python, release):
    sources = ODDITIES if release in ("3.8", "3.9") else ODDITIES + ON_ANOTHER_LINE_BEFORE_3_10
    assert_agrees(binary, python, release, {source: f"# qz\n{source}" for source in sources})
