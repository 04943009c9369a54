"""A run that stops keeps its earlier results and gives useful advice, and `input()` reads given lines."""

import json
import os
import subprocess

import programs
import pytest
import recording
from releases import MODELLED

COUNT = int(os.environ.get("COUNT", 30))
# Code to append to a program, the reason why the model stops there, and the line within that code.
ENDINGS = [
    ("class Qz: pass", "unmodelled", 1),
    ("import fractions", "unmodelled", 1),
    ("print(2 ** 200)", "unmodelled", 1),
    ("def later():\n    return open('qz')\nlater()", "unmodelled", 2),
    ("print(len('qz' * 10 ** 8))", "limit", 1),
]


def model(binary, release, code, *options):
    command = [binary, "--json", "-p", release, *options, "-c", code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    assert done.stdout, f"{code}\n{done.stderr}"
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("release", [MODELLED[0], "3.12", MODELLED[-1]])
def test_a_stop_keeps_what_python_had_done_by_then(binary, builds, seed, release):
    stops = 0
    made = programs.generate(programs.everyday, f"stops {seed} {release}", COUNT // 2, modes=["script"])
    for index, program in enumerate(made):
        real = recording.run_for_real(program, builds, release)
        if recording.depends_on_startup(program, real):
            continue
        ending, why, line = ENDINGS[index % len(ENDINGS)]
        code = f"{program.code}\n{ending}\nprint('never')"
        status, answer = model(binary, release, code)
        assert recording.find_fault(answer, real) is None, code
        if "raises" in real:
            assert (status, answer.get("stopped")) == (1, None), code
        else:
            stopped = answer["stopped"]
            line += program.code.count("\n") + 1
            assert (status, stopped["why"], stopped["line"]) == (2, why, line), code
            stops += 1
    assert stops >= len(ENDINGS)


def test_an_endless_loop_stops_at_its_own_line(binary):
    status, answer = model(binary, "3.12", "print('before')\nn = 0\nwhile n < 3:\n    s = 'qz'\n    t = s")
    assert (status, answer["printed"]) == (2, ["before"])
    assert (answer["stopped"]["why"], answer["stopped"]["line"]) == ("limit", 3)


# Each program reaches a limit of the model. Real Python ends it with this exception, or never ends it.
UNFINISHED = [
    (
        "def check(i):\n    assert i < 10 ** 7\ni = 0\nwhile True:\n    i += 1\n    check(i)",
        "AssertionError",
        "only an exception can end it",
    ),
    ("def f(n):\n    return f(n + 1)\nf(0)", "RecursionError", "returns without another call"),
    ("xs = [1]\nfor x in xs:\n    xs.append(x)", None, "iterate over a copy"),
]


@pytest.mark.parametrize(("code", "raises", "advice"), UNFINISHED)
def test_the_advice_at_a_limit_can_work(binary, python, code, raises, advice):
    if raises:
        real = subprocess.run([python("3.12"), "-c", code], capture_output=True, encoding="utf-8")
        assert real.stderr.splitlines()[-1].startswith(raises)
    done = subprocess.run([binary, "-c", code], capture_output=True, encoding="utf-8")
    message = " ".join(done.stderr.split())
    assert done.returncode == 2
    assert advice in message
    assert not any(wrong in message for wrong in ["endless", "smaller numbers", "--live"])


PROGRAMS_WITH_INPUT = [
    ("name = input('Name? ')\nprint('Hello,', name)", ["qzé"]),
    ("a = input()\nb = input()\nprint(a == b, a is b, a is 'qzjv')", ["qzjv", "qzjv"]),
    ("a = input()\nb = input()\nprint(a is b, repr(a))", ["", ""]),
    ("import sys\na = input()\nb = input()\nprint(a is b, sys.getsizeof(a))", ["~", "~"]),
    ("import sys\nprint(sys.getsizeof(input(7)), repr(input(None)))", ["q€", "  qz\t"]),
    ("n = int(input('n: '))\nprint(n + 1)", ["4x"]),
    ("print(input('n: ') + 1)", ["4"]),
    (
        "while True:\n    word = input('> ')\n    if not word:\n        break\n    print(word[::-1])",
        ["qz", "jv", ""],
    ),
]


@pytest.mark.parametrize("release", MODELLED)
def test_input_behaves_as_with_a_pipe(binary, python, release):
    for code, lines in PROGRAMS_WITH_INPUT:
        command = [python(release), "-X", "utf8", "-W", "ignore", "-c", code]
        real = subprocess.run(command, input="\n".join([*lines, ""]), capture_output=True, encoding="utf-8")
        status, answer = model(binary, release, code, *(f"--input={line}" for line in lines))
        assert (status, answer["printed"]) == (real.returncode, real.stdout.splitlines()), code
        if status:
            assert real.stderr.endswith(f"{answer['raises']}: {answer['message']}\n")
