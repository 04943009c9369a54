"""The model reports a syntax error exactly when the chosen release does, with the same line, class and cause.

EVERY=1 tries all of each release's library, and not a sample. COUNT says how many programs get a random typo.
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
from releases import MODELLED, is_free_threaded, is_old_patch, minor

# A patch release and a free-threaded build have the grammar of their release.
RELEASES = [it for it in MODELLED if not is_old_patch(it) and not is_free_threaded(it)]
MAX_SOURCE = 65_536
LIBRARY_SAMPLE = 40
COUNT = int(os.environ.get("COUNT", 60))

COMPILE_EACH = """
import json, sys

def error_of(source):
    try:
        compile(source + "\\n", "<snippet>", "exec")
    except SyntaxError as error:
        return {"line": error.lineno, "class": type(error).__name__, "message": error.msg}

print(json.dumps([error_of(source) for source in json.load(sys.stdin)]))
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

# Mistakes, and valid code that looks like one. Each release says which is which.
EDGE_CASES = [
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
    "print('hello)", "print(a is b", "print(s[0)", "input('Name: )", "print(\"qz')", "print('it's')",
    "print(f'{a})", "print(f'{a')", "print(f'{a[0}')", "print(f'{a:>5')", "print(a b)", "print(a\nb)",
    "print('qz' a", "print(a))", "a = [1,\n2)", "a = '''qz\nb = 1", "a = 'qz\\\njv", "a = 1 \\ 2",
    "a = = 1\nb = 'qz", "a = = 1\nb = (]", "a = = 1\nb = €", " a = 1\nb = 'qz", "if a\n    print(a",
    "a = ('qz'\n'\\x4'\n)", "a = '''\n\\x4\n'''", "if a:\n\n\n", "a = (1,\n2\n\n", "if a:\n\tb\n        c",
    "def f():\n    from sys import *", "try:\n    pass\nexcept:\n    pass\nexcept KeyError:\n    pass",
    "a = b c\\n", "a = b c + d\\n", "a = b c d\\n", "a = (b c\\n)", "print a\\n", "a = 1 c\\n",
    "x = 1; f'{x:{x}}'", "x = 1; f'{x:{x:{x}}}'", "x = 1; f'{x:{x:{x:{x}}}}'",
    "'\\N{hangul syllable ga}'", "'\\N{HANGUL SYLLABLE ga}'", "'\\N{HANGUL SYLLABLE GA}'",
    "'\\N{CJK UNIFIED IDEOGRAPH-4e00}'", "'\\N{CJK UNIFIED IDEOGRAPH-4E00}'",
]  # fmt: skip

# Each cause, with a pattern for Python's messages and one for the model's. The first match counts.
CAUSES = {
    "triple quotes": ("triple-quoted", "unterminated triple-quoted"),
    "unterminated string": ("EOL while|unterminated (f-)?string", "unterminated string"),
    "mismatched bracket": ("^closing parenthesis", "does not match the opening"),
    "unmatched bracket": ("^unmatched", "^unmatched"),
    "f-string": ("^f-string", "^f-string"),
    "end of file": ("never closed|unexpected EOF", "never closed|code ends"),
    "print statement": ("Missing parentheses", "Missing parentheses"),
    "character": ("invalid (non-printable )?character", "invalid character"),
    "number": (r"invalid \w+ literal|leading zeros", "invalid number|leading zeros"),
    "backslash": ("after line continuation", "backslash outside"),
    "unexpected indent": ("unexpected indent", "unexpected indent"),
    "missing block": ("expected an indented block", "expected an indented block"),
    "dedent": ("unindent does not match", "matches no enclosing block"),
    "tabs": ("inconsistent use of tabs", "mixes tabs"),
    "missing colon": ("expected ':'", "expected ':'"),
    "missing comma": ("forgot a comma", "comma or an operator"),
    "= in a condition": ("Maybe you meant '==' or ':='", "compares with =="),
    "assignment target": (
        "cannot assign to (?!__debug__|None)|illegal expression for aug",
        "assignment target$",
    ),
    "argument order": ("positional argument follows", "positional argument cannot follow"),
}
# For these causes every release has a message of its own, so the model may name them only if Python does.
ALWAYS_NAMED = {
    "triple quotes",
    "unterminated string",
    "unmatched bracket",
    "unexpected indent",
    "dedent",
    "tabs",
}

# Common typos, as a pattern in correct code and its replacement.
TYPOS = {
    "no closing quote": (r"(?<=\w)'(?=[),\]\n])", ""),
    "no opening quote": (r"(?<=[( ])'(?=\w)", ""),
    "the other quote": (r"(?<=\w)'(?=[),\]\n])", '"'),
    "a curly quote": (r"(?<=[( ])'(?=\w)", "‘"),
    "no closing bracket": (r"[)\]](?=\n)", ""),
    "no inner bracket": (r"\](?=\))", ""),
    "an extra bracket": (r"\)(?=\n)", "))"),
    "the wrong bracket": (r"\)(?=\n)", "]"),
    "no colon": (r":(?=\n)", ""),
    "no comma": (r"(?<=\)),(?= [a-z]+\()", ""),
    "= for ==": (r"(?m)(?<=^)( *if \w+) (?:==|in|<|>) ", r"\1 = "),
    "a print statement": (r"(?m)^print\((\w.*)\)$", r"print \1"),
    "an extra indent": (r"\n(?=print)", "\n  "),
    "no indent": (r":\n +", ":\n"),
    "a short indent": (r"(?<!:)\n    (?=\w)", "\n  "),
    "a tab": (r"(?<!:)\n    (?=\w)", "\n\t"),
    "a no-break space": (r" = ", " =\u00a0"),
}
PROGRAMS_PER_TYPO = int(os.environ.get("PROGRAMS_PER_TYPO", 6))


def real_errors(python, sources):
    """For each source, the line, class and message of Python's syntax error, or None."""
    command = [python, "-W", "ignore", "-c", COMPILE_EACH]
    return json.loads(subprocess.check_output(command, input=json.dumps(sources).encode()))


def cause_of(message, is_ours):
    return next((cause for cause, patterns in CAUSES.items() if re.search(patterns[is_ours], message)), None)


def may_omit_line(release, source, real):
    """Whether Python's line is the end of the file, or depends on how far its parser has read."""
    if re.search("indented block|unexpected EOF", real["message"]):
        return real["line"] >= source.rstrip().count("\n") + 1
    if "positional argument follows" in real["message"]:
        return minor(release) > 8
    if minor(release) < 10 and re.search(
        r"triple-quoted|EOL while|import \*|default 'except", real["message"]
    ):
        return "EOL" not in real["message"] or "\\\n" in source
    return minor(release) < 12 and bool(re.search("unicode error|nested too deeply", real["message"]))


def disagreement(binary, release, source, real, compares_cause):
    """What is wrong with our answer for this source, if anything."""
    command = [binary, "--json", "--python", release, "-c", "-"]
    done = subprocess.run(command, input=source.encode(), capture_output=True, timeout=60)
    refusal = done.stderr.decode().split("\n")[0]
    if done.returncode not in (0, 1, 2):
        return f"exit {done.returncode}: {done.stderr.decode()}"
    ours = re.match(r"error: (?:line (\d+): )?((?:Syntax|Indentation|Tab)Error): (.*)", refusal)
    if real is None:
        return f"valid, but: {refusal}" if ours else None
    problem = f"{real}, but: {refusal or 'it ran'}"
    if not ours:
        # Python finds some errors only as it compiles. The model may stop earlier, at unsupported code.
        stop = re.match(r"error: line (\d+): the model doesn't cover", refusal)
        return None if stop and int(stop[1]) <= real["line"] else problem
    line, error_class, message = ours.groups()
    if not (int(line) == real["line"] if line else may_omit_line(release, source, real)):
        return problem
    if not compares_cause:
        return None
    real_cause, cause = cause_of(real["message"], is_ours=False), cause_of(message, is_ours=True)
    # Python 3.8 calls a missing block at the end of the file an unexpected end.
    if (real_cause, cause) == ("end of file", "missing block"):
        real_cause = cause
    # Before 3.10, Python stops at the `s` of `'it's'`, one token before the string that is left open.
    if (real["message"], cause) == ("invalid syntax", "unterminated string") and minor(release) < 10:
        real_cause = cause
    has_same_cause = cause == real_cause if real_cause else cause not in ALWAYS_NAMED
    return None if has_same_cause and error_class == real["class"] else problem


def assert_agrees(binary, python, release, sources, compares_cause=True):
    """`sources` maps the label that a failure shows to its source."""
    wrong = []
    for (label, source), real in zip(sources.items(), real_errors(python(release), list(sources.values()))):
        problem = disagreement(binary, release, source, real, compares_cause)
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
        if 0 < file.stat().st_size <= MAX_SOURCE and "site-packages" not in file.parts
    ]
    assert len(files) > 400
    if not os.environ.get("EVERY"):
        files = random.Random(f"{seed} {release}").sample(files, LIBRARY_SAMPLE)
    sources = {}
    for file in files:
        with tokenize.open(file) as text:
            sources[str(file)] = text.read()
    assert_agrees(binary, python, release, sources)


def add_typo(rng, source):
    """The source with one random typo."""
    lines = source.split("\n")
    tokens = [
        token for token in tokenize.generate_tokens(io.StringIO(source).readline) if token.string.strip()
    ]
    token = rng.choice(tokens)
    (row, start), (_, end) = token.start, token.end
    line = lines[row - 1]
    stray = rng.choice(["(", ")", "]", ":", ",", "=", "'", ".", "$", "if ", "\\"])
    typos = [
        line[:start] + line[end:],
        line[: end - 1] + line[end:],
        line[:end] + " " + line[start:],
        line[:start] + stray + line[start:],
        line[:-1],
        " " + line,
        line.lstrip(),
    ]
    lines[row - 1] = rng.choice(typos)
    return "\n".join(lines)


@pytest.mark.parametrize("release", RELEASES)
def test_a_random_typo_is_reported_on_pythons_line(binary, python, seed, release):
    rng = random.Random(f"{seed} {release}")
    whole = programs.generate(programs.everyday, f"{seed} {release}", COUNT)
    damaged = [add_typo(rng, program.code) for program in whole]
    assert sum(error is not None for error in real_errors(python(release), damaged)) > COUNT / 3
    assert_agrees(binary, python, release, {source: source for source in damaged}, compares_cause=False)


@pytest.mark.parametrize("release", RELEASES)
def test_a_common_typo_has_pythons_line_and_cause(binary, python, seed, release):
    rng = random.Random(f"{seed} {release}")
    correct = [program.code + "\n" for program in programs.generate(programs.everyday, f"{seed} typos", 600)]
    sources = {}
    for typo, (pattern, replacement) in TYPOS.items():
        places = [place for code in correct for place in re.finditer(pattern, code)]
        assert places, typo
        for place in rng.sample(places, min(len(places), PROGRAMS_PER_TYPO)):
            source = place.string[: place.start()] + place.expand(replacement) + place.string[place.end() :]
            sources[f"{typo}:\n{source}"] = source
    errors = [error for error in real_errors(python(release), list(sources.values())) if error]
    assert len({cause_of(error["message"], is_ours=False) for error in errors}) >= 9
    assert_agrees(binary, python, release, sources)


@pytest.mark.parametrize("release", RELEASES)
def test_syntax_that_a_release_lacks_is_an_error_there(binary, python, release):
    sources = [f"a = 'qz'\n{source}" for _, source in NEWER_SYNTAX]
    for (first, source), error in zip(NEWER_SYNTAX, real_errors(python(release), sources)):
        assert (error is None) == (RELEASES.index(release) >= RELEASES.index(first)), source
    # An older Python can only guess at the cause. The model names the release that added the syntax.
    assert_agrees(binary, python, release, {source: source for source in sources}, compares_cause=False)


@pytest.mark.parametrize("release", RELEASES)
def test_edge_cases(binary, python, release):
    assert_agrees(binary, python, release, {source: f"a = 1\n{source}" for source in EDGE_CASES})
