"""Writes random cases that build strings, and traces their allocator calls on real interpreters.

    python3 tests/scripts/allocations.py PYTHON_BUILDS SEED COUNT >tests/data/allocations.jsonl

Each line has the command's arguments and, for each build, the real calls: `m51` is a `malloc` of 51
bytes, `r` is a `realloc` and `f` is a `free`. It needs GCC, and MinGW and Wine for the Windows builds.
"""

import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import releases

TRACER = Path(__file__).with_name("tracer")
WINDOWS = [build for build in releases.FOREIGN if build.endswith("win64")]
BUILDS = [*releases.INSTALLED, *WINDOWS, releases.DEBUG_BUILD]

#: The first and last characters of each class, and of each length in UTF-8.
CLASSES = ["az ~\x7f", "\x80\xe9\xff", "\u0100\u07ff\u0800\u4e16\uffff", "\U00010000\U0001f600\U0010ffff"]
#: Lengths around the singletons, the writer's minimum of 100, and pymalloc's limit for each kind.
THRESHOLDS = [0, 1, 2, 8, 30, 80, 100, 110, 125, 226, 440, 460, 1000]

#: Builds a string as `--origin runtime` does, and appends to it as `--then append` does.
RECIPE_SET_UP = """
import ctypes
from_kind = ctypes.pythonapi.PyUnicode_FromKindAndData
from_kind.restype = ctypes.py_object
from_kind.argtypes = [ctypes.c_int, ctypes.c_char_p, ctypes.c_ssize_t]
def append(box, tail):
    s = box.pop()
    s += tail
    box.append(s)
for _ in range(100):
    append(["warm"], "up")
"""

STATEMENTS = [
    "r = data.decode()",
    "r = data.decode('utf-8')",
    "r = data.decode('utf-8', 'strict')",
    "r = data.decode(errors='replace')",
    "r = str(data, 'utf8')",
    "r = a.encode().decode()",
    "r = a + b",
    "r = a + b + c",
    "r = a + (b + c)",
    "r = (a + b) + (c + a)",
    "a += b",
    "r = a * {n}",
    "r = {n} * (a + b)",
    "r = a[{i}:{j}]",
    "r = a[{i}:]",
    "r = a[::{step}]",
    "r = (a + b)[{i}:{j}:{step}]",
    "r = (a + b + 'x')[0]",
    "r = a.join([b, c])",
    "r = a.join((b,))",
    "r = ''.join([a, b, c, a + b])",
    "r = ', '.join([a + b, b + c])",
    "r = f'{{a}}'",
    "r = f'{literal}{{a}}{{b!s}}{literal}'",
    "r = f'{{a + b}}{literal}{{b + c}}'",
    "r = '%s' % a",
    "r = '{literal}%s' % a",
    "r = '%s{literal}%s%%%s' % (a, b, c)",
    "r = '%s%s{literal}' % pair",
    "r = '{literal}%%' % ()",
    "r = '{{}}'.format(a)",
    "r = '{literal}'.format()",
    "r = '{literal}{{}}{{}}{{}}'.format(a, b, c)",
    "r = '{{1}}{{{{{literal}}}}}{{0}}{{1}}{literal}'.format(a, b)",
    "r = '{{x}}{literal}{{y!s}}'.format(x=a, y=b + c)",
    "r = '{{}}{{}}'.format(a + b, b + c)",
    "r = len(a + b)",
    "r = a + b == b + a",
    "r = hash(a + b)",
]


@dataclass
class Case:
    #: For the command, without the target.
    arguments: "list[str]"
    #: The same work in Python. Only the statement is traced.
    set_up: str
    statement: str

    def is_snippet(self) -> bool:
        return "-c" in self.arguments


def random_text(generator: random.Random, thresholds: "list[int]" = THRESHOLDS) -> str:
    """Runs of characters of random classes, so that each order of widening occurs."""
    length = max(0, generator.choice(thresholds) + generator.randint(-3, 3))
    classes = [generator.choice(CLASSES[: generator.randint(1, 4)]) for _ in range(generator.randint(1, 4))]
    ends = sorted(generator.randint(0, length) for _ in classes[1:]) + [length]
    if generator.random() < 0.3:
        classes, ends = [CLASSES[0], classes[0]], [max(0, length - 1), length]
    text = ""
    for characters, end in zip(classes, ends):
        text += generator.choice(characters) * (end - len(text))
    return text


def literal(text: str) -> str:
    """A short expression for a text of few runs. It builds the string at run time."""
    runs: list[list[Any]] = []
    for character in text:
        if runs and runs[-1][0] == character:
            runs[-1][1] += 1
        else:
            runs.append([character, 1])
    return "''.join([" + ", ".join(f"{character!a} * {count}" for character, count in runs) + "])"


def recipe_case(generator: random.Random) -> Case:
    text, tail = random_text(generator), random_text(generator, THRESHOLDS[:5])
    set_up = f"{RECIPE_SET_UP}\ntext = {literal(text)}\ntail = {literal(tail)}\n"
    set_up += "utf8, utf32, length = text.encode(), text.encode('utf-32')[4:], len(text)"
    origin = generator.choice(["decoded", "decoded", "decoded", "runtime"])
    statement = "box = [utf8.decode()]" if origin == "decoded" else "box = [from_kind(4, utf32, length)]"
    arguments = ["--origin", origin]
    if generator.random() < 0.25:
        arguments.append(f"--then=append={tail}")
        statement += "; append(box, tail)"
    if generator.random() < 0.15:
        arguments.append("--then=free")
        statement += "; box.clear()"
    return Case([*arguments, "--", text], set_up, statement)


def snippet_case(generator: random.Random, template: str) -> Case:
    set_up = "".join(f"{name} = {literal(random_text(generator))}\n" for name in "abc")
    set_up += "data = c.encode()\npair = (b, c)" if "data" in template or "pair" in template else "pass"
    statement = template.format(
        n=generator.randint(0, 4),
        i=generator.randint(-5, 8),
        j=generator.choice([-1, 3, 9, 100]),
        step=generator.choice([-1, 1, 2, 50]),
        literal=ascii(random_text(generator, THRESHOLDS[:5]))[1:-1],
    )
    return Case(["-c", f"{set_up}\n{statement}"], set_up, statement)


def random_cases(seed: str, count: int) -> "list[Case]":
    """`count` rounds, each with every statement and with as many recipes."""
    generator = random.Random(seed)
    templates = STATEMENTS * count
    return [recipe_case(generator) for _ in templates] + [snippet_case(generator, it) for it in templates]


def cases_for(build: str, cases: "list[Case]") -> "list[Case]":
    has_snippets = releases.minor(build.split("-")[0]) >= 8
    return [case for case in cases if has_snippets or not case.is_snippet()]


def trace(builds: Path, build: str, cases: "list[Case]") -> "list[list[dict[str, Any]]]":
    """The real calls of each case."""
    is_windows = build in WINDOWS
    with tempfile.TemporaryDirectory() as folder:
        hook = Path(folder, "hook.dll" if is_windows else "hook.so")
        compiler = "x86_64-w64-mingw32-gcc" if is_windows else "gcc"
        subprocess.run([compiler, "-O1", "-shared", "-fPIC", TRACER / "hook.c", "-o", hook], check=True)
        drive = "Z:" if is_windows else ""
        command = [str(builds / build / "bin/python"), f"{drive}{TRACER}/trace.py", f"{drive}{hook}"]
        request = json.dumps([[case.set_up, case.statement] for case in cases])
        traces: list[list[dict[str, Any]]] = json.loads(
            subprocess.check_output(command, input=request, text=True)
        )
        return traces


def abbreviate(calls: "list[dict[str, Any]]") -> str:
    return " ".join(f"{call['call'][0]}{call['size']}" for call in calls)


def main() -> None:
    builds, seed, count = sys.argv[1:]
    cases = random_cases(seed, int(count))
    recorded: dict[int, dict[str, list[str]]] = {id(case): {} for case in cases}
    for build in BUILDS:
        own = cases_for(build, cases)
        for case, calls in zip(own, trace(Path(builds), build, own)):
            recorded[id(case)].setdefault(abbreviate(calls), []).append(build)
    for case in cases:
        calls_by_builds = {" ".join(builds): calls for calls, builds in recorded[id(case)].items()}
        print(json.dumps({"arguments": case.arguments, "calls": calls_by_builds}, ensure_ascii=False))


if __name__ == "__main__":
    main()
