"""Sessions typed into each release's real prompt, on a pseudo-terminal. `--as repl` must show the same."""

import functools
import json
import os
import re
import subprocess

import pexpect
import programs
import pyte
import pytest
import recording
from releases import MODELLED

SESSIONS = {
    "literals on one line": "a = 'qz jv'; b = 'qz jv'; a is b",
    "literals on two lines": "a = 'qz jv'\nb = 'qz jv'\na is b",
    "names on two lines": "a = 'qzjv'\nb = 'qzjv'\na is b",
    "literals in one statement": "a, b = 'qz jv', 'qz jv'\na is b\na = 'qz kw'; a is 'qz kw'",
    "a folded constant": "a = 'qz ' + 'jv'; b = 'qz jv'; print(a is b)\nc = 'qz' + 'jv'\nd = 'qzjv'\nc is d",
    "several values on one line": "'qzj'; 'qzk'\n1; print(2); 3\n'qzv'; a = 4",
    "what an echo looks like": "'qzé\\n'\nNone\nprint('qzé')\n[None, \"'\"]\n'qzé'.encode()\n0.1 + 0.2",
    "echoes in a loop": (
        "for ch in 'qz':\n    ch\n    ch * 2\n\n"
        "for i in range(2): i; -i\n\n"
        "while i:\n    i -= 1\n    if True:\n        'qzj'\n"
    ),
    "literals in one block": "if True:\n    a = 'qz jv'\n    b = 'qz jv'\nelse:\n    pass\n\na is b",
    "the last value": "a = 'qz jv'\na\n_ is a\n_\na + '!'\nNone\nprint(_)\nb = _\nlen(_)\n_ + 1\nb",
    "the last value of a line": "'qzj'\n'qzk'; print(_)\n_\nfor ch in 'qz': ch\n\n_",
    "a name hides the last value": "'qzj'\n_ = 'qzk'\n'qzv'\n_\ndel _\n_",
    "no last value yet": "print('qzj')\n_\n'qzk'",
    "a function": (
        "def make():\n    'qz doc'\n    len('qz')\n    return 'qz jv'\n\n"
        "make()\nmake() is make()\na = 'qz jv'\nmake() is a"
    ),
    "two functions": "def one(): return 'qz jv'\n\ndef two(): return 'qz jv'\n\none() is two()",
    "a global name": "s = 'qz'\ndef grow(tail='é'):\n    global s\n    s += tail\n\ngrow()\ngrow('j'); s",
    "an entry of several lines": "a = ['qz jv',\n     'qz jv']\na[0] is a[1]\nb = '''qz\njv'''\nb",
    "comments and empty lines": "# qz\n\na = 'qz jv'  # kw\n\na",
    "interning": (
        "import sys\na = 'qzab'[:3]\nsys.intern(a) is a\nqza = 1\n"
        "b = sys.intern('qz jv')\nc = 'qz jv'\nb is c\nsys.intern(c) is b"
    ),
    "interning a literal": "import sys\na = 'qz kw'\nsys.intern(a) is a\nb = 'qz kw'\nb is a",
    "continuing after an exception": "a = 'qz jv'\na[9]\na\nb = a + 1\nb\na.upper()",
    "an exception ends its line": "a = 'qzj'; print(a); a[9]; a = 'qzk'; print(a)\na",
    "an exception ends its loop": "for i in range(5):\n    'qz'[i]\n\ni\n_",
    "a caught exception": (
        "try:\n    int('qz')\nexcept ValueError as error:\n    str(error)\n\nerror\n'qzj'"
    ),
}  # fmt: skip

PROMPTS = (">>>", "...")
# The prompt of 3.13 and later indents a new line by itself. This key removes that indent.
CLEAR_LINE = "\x15"
ROWS, COLUMNS = 120, 200


class Terminal:
    """An interpreter at its prompt, and the screen that its user sees."""

    def __init__(self, python, home):
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.Stream(self.screen)
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "xterm", "LC_ALL": "C.UTF-8"}
        self.child = pexpect.spawn(
            str(python),
            ["-q", "-W", "ignore::SyntaxWarning"],
            cwd=home,
            env=environment,
            encoding="utf-8",
            dimensions=(ROWS, COLUMNS),
            timeout=60,
        )
        self.child.delaybeforesend = None
        self.wait_for_prompt(below=-1)

    def row(self, index):
        cells = self.screen.buffer[index]
        return "".join(cells[column].data for column in range(COLUMNS)).rstrip()

    def wait_for_prompt(self, below):
        cursor = self.screen.cursor
        while not (cursor.y > below and cursor.x >= len(">>> ") and self.row(cursor.y) in PROMPTS):
            self.stream.feed(self.child.read_nonblocking(1 << 16))

    def type(self, line):
        row = self.screen.cursor.y
        self.child.send(CLEAR_LINE + line + "\r")
        self.wait_for_prompt(below=row)

    def output(self):
        rows = [self.row(index) for index in range(self.screen.cursor.y)]
        return [row for row in rows if not row.startswith(PROMPTS)]


def read_output(rows):
    """What was printed, apart from tracebacks, and the class of the first exception."""
    printed, raised, in_traceback = [], [], False
    for row in rows:
        if row.startswith("Traceback"):
            in_traceback = True
        elif not in_traceback:
            printed.append(row)
        elif not row.startswith(" "):
            raised.append(re.match(r"\w+", row).group())
            in_traceback = False
    return {"printed": printed, "raises": raised[0] if raised else None}


def outcome(answer):
    return {"printed": answer["printed"], "raises": answer.get("raises")}


@pytest.fixture(scope="module")
def typed(python, tmp_path_factory):
    """What a release's prompt shows for a session."""

    @functools.lru_cache(maxsize=None)
    def typed(release, name):
        terminal = Terminal(python(release), tmp_path_factory.mktemp("home"))
        try:
            for line in SESSIONS[name].split("\n"):
                terminal.type(line)
            return read_output(terminal.output())
        finally:
            terminal.child.close(force=True)

    return typed


def ask(binary, *options):
    done = subprocess.run([binary, "--json", *options], capture_output=True, encoding="utf-8", timeout=60)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("release", MODELLED)
def test_the_terminal_gets_the_new_prompt_from_3_13(typed, release):
    """On an unsupported terminal, Python falls back to the old prompt, which echoes every value."""
    echoes_the_first = "'qzj'" in typed(release, "several values on one line")["printed"]
    assert echoes_the_first != recording.has_new_prompt(release)


@pytest.mark.parametrize("release", MODELLED)
@pytest.mark.parametrize("name", SESSIONS)
class TestASession:
    def test_the_model(self, binary, typed, release, name):
        answer = ask(binary, "--python", release, "--as", "repl", "-c", SESSIONS[name])
        assert outcome(answer) == typed(release, name)

    def test_live(self, binary, python, typed, release, name):
        answer = ask(binary, f"--live={python(release)}", "--as", "repl", "-c", SESSIONS[name])
        assert outcome(answer) == typed(release, name)
        assert answer["live"]["matches"], answer["live"]

    def test_the_recorder(self, builds, typed, release, name):
        answer = recording.run_for_real(programs.Program(SESSIONS[name], "repl"), builds, release)
        assert outcome(answer) == typed(release, name)
