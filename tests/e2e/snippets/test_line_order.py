"""The lines that `--explain` steps through are those that `sys.settrace` reports, in its order."""

import json
import operator
import os
import subprocess
from pathlib import Path

import programs
import pytest
from releases import MODELLED, minor

COUNT = int(os.environ.get("COUNT", 30))
KEPT_STEPS = 1000
WRITTEN = (
    (Path(__file__).parent / "line_order_programs.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
)

TRACE = """
import contextlib, io, json, sys

def lines_of(source):
    lines = []
    def trace(frame, event, _):
        if frame.f_code.co_filename != "<program>":
            return None
        if event == "line":
            lines.append(frame.f_lineno)
        return trace
    code = compile(source, "<program>", "exec")
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
        sys.settrace(trace)
        exec(code, {"__name__": "__main__"})
    sys.settrace(None)
    return lines

print(json.dumps([lines_of(source) for source in json.load(sys.stdin)]))
"""


@pytest.fixture
def compare(binary, python, release):
    def compare(sources, agree=operator.eq):
        command = [python(release), "-W", "ignore", "-c", TRACE]
        traced = json.loads(subprocess.check_output(command, input=json.dumps(sources), text=True))
        wrong = []
        for source, real in zip(sources, traced, strict=True):
            command = [binary, "--json", "--explain", "-p", release, "-c", source]
            done = subprocess.run(command, capture_output=True, encoding="utf-8")
            assert done.returncode in (0, 1), f"{source}\n{done.stderr}"
            ours = [step["line"] for step in json.loads(done.stdout)["walk"]]
            if not agree(ours, real[:KEPT_STEPS]):
                wrong.append(f"{source}\nmodel  {ours[:60]}\nreally {real[:60]}")
        if wrong:
            shortest = "\n\n".join(sorted(wrong, key=len)[:COUNT])
            pytest.fail(f"{len(wrong)} of {len(sources)} differ\n{shortest}", pytrace=False)

    return compare


def omits_only_repeats(ours, real):
    """Whether `ours` is `real` without some events for a line that has already run."""
    remaining = list(ours)
    for position, line in enumerate(real):
        if remaining[:1] == [line]:
            remaining.pop(0)
        elif line not in real[:position]:
            return False
    return not remaining


@pytest.mark.parametrize("release", MODELLED)
def test_written_programs(compare, release):
    repeating = [it for it in WRITTEN if minor(release) < 10 and it.startswith("# repeats before 3.10")]
    compare([source for source in WRITTEN if source not in repeating])
    compare(repeating, agree=omits_only_repeats)


@pytest.mark.parametrize("release", MODELLED)
def test_random_programs(compare, seed, release):
    made = programs.generate(programs.branching, f"{seed} {release}", COUNT // 2, modes=["script"])
    made += programs.generate(programs.everyday, f"{seed} {release}", COUNT // 3, modes=["script"])
    compare([program.code for program in made])
