"""`is` on the strings that the library returns, compared with a real script on every release."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import pytest
import tomllib
from releases import MODELLED

CHECKS = tomllib.loads((Path(__file__).parents[2] / "data/programs/identity.toml").read_text("utf-8"))
PROBES_PER_SCRIPT = 100
INPUT = ["", "", "~", "~", "é", "é", "€", "€", "qz jv", "qz jv"]

# `fresh` builds a new object even for one character, so that an argument differs from the singleton.
PRELUDE = r"""
import codecs, copy, io, string, sys, unicodedata
def fresh(text):
    return text[:0].join([text, text[:0]])
LONG = ['', '~', ' ', '\t', 'é', '€', '~~', '~ ', ' ~', '~\n', 'é~', '€~', 'qz', 'Qz jv', '~ qz ~', 'e\u0301']
SHORT = ['', '~', ' ', 'qz']
try:
    int('qz')
except ValueError as error:
    caught = error
def written(*texts):
    buffer = io.StringIO()
    for text in texts:
        buffer.write(text)
    return buffer
def printed(value, end):
    buffer = io.StringIO()
    print(value, end=end, file=buffer)
    return buffer
def read_twice(first, second):
    buffer = written(first)
    before = buffer.getvalue()
    buffer.write(second)
    return [before, buffer.getvalue()]
def items(result):
    return result if type(result) in (list, tuple) else [result]
def shared(item):
    if len(item) > 1:
        return None
    return (item + item + item)[:len(item)] if item else item[:0].join([])
def probe(number, call, long, short):
    for s in map(fresh, long):
        for t in map(fresh, short):
            b, c = fresh(s.encode()), fresh(t.encode())
            try:
                first, second = items(call(s, t, b, c)), items(call(s, t, b, c))
            except Exception:
                continue
            for item, again in zip(first, second):
                others = [again, first[0], shared(item)] + ([s, t] if type(item) is str else [b, c])
                print(number, ascii([s, t, item]), '|', *[item is other for other in others])
"""


def expand(expression):
    for name, choices in CHECKS["placeholders"].items():
        if f"${name}" in expression:
            return [expression.replace(f"${name}", choice) for choice in choices]
    return [expression]


def probe(number, expression):
    def uses(names):
        return re.search(rf"(?<![\w%!{{'])[{names}](?![\w'])|\{{[{names}]\b", expression)

    long = "LONG" if uses("sb") else f"[''] * {len(INPUT) // 2}" if expression == "input()" else "['']"
    short = "SHORT" if uses("tc") else "SHORT[:1]"
    return f"probe({number}, lambda s, t, b, c: {expression}, {long}, {short})\n"


def run_both(binary, python, tmp_path, release, code):
    """The lines that the model shows, and the lines that a real script prints."""
    script = tmp_path / "program.py"
    script.write_text(code, encoding="utf-8")
    typed = "\n".join(INPUT)
    real = subprocess.check_output(
        [python(release), "-W", "ignore", script], input=typed, env={"LC_ALL": "C.UTF-8"}, encoding="utf-8"
    )
    command = [binary, "--json", "-p", release, "--input", typed, "-c", code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr or done.stdout[-2000:]
    return json.loads(done.stdout)["shown"], real.splitlines()


@pytest.mark.parametrize("release", MODELLED)
def test_each_identity_that_the_model_gives_is_the_real_one(binary, python, tmp_path, release):
    checks = [
        (name, expression)
        for name, expressions in itertools.chain(CHECKS["verified"].items(), CHECKS["language"].items())
        for template in expressions
        for expression in expand(template)
        if release != "3.8" or ".remove" not in name
    ]
    probes = [probe(number, expression) for number, (_, expression) in enumerate(checks)]
    model, real = [], []
    # One program with every probe would exceed the model's limit on printed bytes.
    for start in range(0, len(probes), PROBES_PER_SCRIPT):
        code = PRELUDE + "".join(probes[start : start + PROBES_PER_SCRIPT])
        model_lines, real_lines = run_both(binary, python, tmp_path, release, code)
        model += model_lines
        real += real_lines

    wrong, confirmed = {}, set()
    for model_line, real_line in zip(model, real, strict=True):
        case, _, answers = model_line.partition(" | ")
        real_case, _, real_answers = real_line.partition(" | ")
        name, expression = checks[int(real_case.split()[0])]
        assert case == real_case, expression
        pairs = zip(re.findall(r"<[^>]*>|\w+", answers), real_answers.split(), strict=True)
        known = [(ours, theirs) for ours, theirs in pairs if ours in ("True", "False")]
        if any(ours != theirs for ours, theirs in known):
            wrong.setdefault(expression, f"{model_line}; really {real_answers}")
        if "<" not in answers:
            confirmed.add(name)
    if wrong:
        pytest.fail("\n".join(f"{expression}: {fault}" for expression, fault in wrong.items()), pytrace=False)
    assert confirmed == {name for name, _ in checks}


@pytest.mark.parametrize("name", CHECKS["verified"])
def test_each_check_calls_the_function_that_it_is_listed_under(name):
    call = name.split(".")[-1] + "("
    assert any(call in expression for expression in CHECKS["verified"][name])


@pytest.mark.parametrize("release", MODELLED)
def test_an_identity_that_is_not_verified_is_unknown(binary, python, tmp_path, release):
    questions = [
        "string.digits is '0123456789'",
        "str(True) is 'True'",
        "str(None) is 'None'",
        "str(caught) is str(caught)",
        "'a'.encode('gbk') is b'a'",
        "id(str(caught)) == id(message)",
    ]
    code = PRELUDE + "message = str(caught)\n" + "".join(f"print({it})\n" for it in questions)
    model, _ = run_both(binary, python, tmp_path, release, code)
    assert [line.startswith("<") for line in model] == [True] * len(questions), model
