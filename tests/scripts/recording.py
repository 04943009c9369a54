"""What real interpreters do with a program, and where the model differs.

A recording has one line of JSON for each program: its `code`, the mode that it ran `as`, and under
`real` one answer for each group of releases that agree. An answer has

- `printed`, the lines of output;
- `names`, each name that holds a str at the end, with its index in `objects`;
- `objects`, each as [text, getsizeof, interned, hash is cached]. A long text is null. So are the
  last two for a singleton, whose history is the interpreter's;
- `raises` and `message`, for the first exception that nothing caught.
"""

from __future__ import annotations

import ast
import json
import os
import re
import subprocess
import tempfile
import textwrap
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import Program
from releases import minor

Json = Any
OBSERVER = Path(__file__).resolve().parent / "observer"
TIMEOUT_SECONDS = 120


def has_new_prompt(release: str) -> bool:
    return minor(release) >= 13


def run_for_real(program: Program, builds: Path, release: str, hash_seed: int = 1) -> Json:
    """Runs the program in a process of its own: as a file, or line by line at the prompt."""
    with tempfile.TemporaryDirectory() as folder:
        script, report = Path(folder, "program.py"), Path(folder, "report")
        source = program.code + "\n"
        if program.mode == "function":
            body = textwrap.indent(source + "return locals()\n", "    ")
            source = f"def snippet():\n{body}snippet_locals = snippet()\n"
        script.write_text(source, encoding="utf-8")
        if program.mode != "repl":
            arguments = [str(script)]
        elif has_new_prompt(release):
            arguments = ["-c", "__import__('new_prompt')"]
        else:
            arguments = ["-i"]
        done = subprocess.run(
            [str(builds / release / "bin/python"), *arguments],
            input=source.encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            env={
                "HOME": folder,
                "LC_ALL": "C.UTF-8",
                "PYTHONIOENCODING": "utf-8:strict",
                "PYTHONHASHSEED": str(hash_seed),
                "PYTHONPATH": str(OBSERVER),
                "OBSERVER_REPORT": str(report),
            },
        )
        if not report.exists():
            raise RuntimeError(f"{release} made no report:\n{program.code}\n{done.stderr.decode()}")
        answer = {"printed": done.stdout.decode().split("\n")[:-1], **ast.literal_eval(report.read_text())}
    if answer.get("raises") in ("SyntaxError", "IndentationError"):
        raise RuntimeError(f"{release} can't read this program:\n{program.code}\n{answer['message']}")
    return answer


def depends_on_startup(program: Program, answer: Json) -> bool:
    """Whether the program may have interned a lone letter, which the interpreter may have done before.

    On 3.11 the literal 'k' is not chr(107), only because another 'k' was interned during startup.
    """
    texts = [text for text, *_ in answer["objects"] if text]
    has_letter = any(len(text) == 1 and text.isascii() and text.isalnum() for text in texts)
    indexes_a_literal = "'[" in program.code or '"[' in program.code
    return has_letter and ("intern" in program.code or indexes_a_literal)


def record(programs: list[Program], builds: Path, releases: list[str]) -> list[Json]:
    """The lines of a recording, without the programs that depend on the interpreter's startup."""

    def record_one(program: Program) -> Json:
        answers = {release: run_for_real(program, builds, release) for release in releases}
        if any(depends_on_startup(program, answer) for answer in answers.values()):
            return None
        if answers[releases[0]] != run_for_real(program, builds, releases[0], hash_seed=2):
            raise RuntimeError(f"this program depends on the hash seed:\n{program.code}")
        groups = defaultdict(list)
        for release, answer in answers.items():
            groups[json.dumps(answer)].append(release)
        real = {",".join(group): json.loads(answer) for answer, group in groups.items()}
        return {"code": program.code, "as": program.mode, "real": real}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [case for case in pool.map(record_one, programs) if case]


@dataclass(frozen=True)
class Fault:
    #: What the faults of one group have in common.
    kind: str
    detail: str

    def is_refusal(self) -> bool:
        return self.kind.startswith(("no answer: the model doesn't cover", "no answer: what happens next"))

    def withholds(self) -> bool:
        """Whether the model only declined to say."""
        return self.is_refusal() or self.kind in ("a line is unknown", "a field is unknown")


@dataclass(frozen=True)
class Failure:
    fault: Fault
    program: Program
    release: str


def names_sharing(names: dict[str, int]) -> list[list[str]]:
    return sorted(sorted(name for name in names if names[name] == place) for place in set(names.values()))


def describe(string: Json) -> list[object]:
    """One of the model's objects, in the form of a recording."""
    fields = {field["name"]: field for field in string["blocks"][0]["fields"]}
    state = {bit["name"]: bit["value"] for bit in fields["state"]["bits"]}
    hash_value = fields["hash"]["value"]
    is_hashed = None if hash_value is None else hash_value != "-1"
    return [ast.literal_eval(string["repr"]), string["getsizeof"], state["interned"], is_hashed]


def fits(shown: str | None, real: str | None) -> bool:
    """Whether two messages are the same, but for what a placeholder such as `<index>` stands for."""
    if shown is None or real is None:
        return shown == real
    parts = re.split(r"<[a-z][a-z ]*(?: \d+\??)?>", shown)
    return re.fullmatch(".+".join(map(re.escape, parts)), real) is not None


def find_fault_before_a_stop(model: Json, real: Json) -> Fault:
    # The last line may be unfinished.
    for line, real_line in zip(model["printed"][:-1], real["printed"]):
        if line not in (real_line, None):
            return Fault("prints another line", f"{line!r}; really {real_line!r}")
    message = model["stopped"]["message"]
    return Fault("no answer: " + message.split(": ", 1)[-1], message)


def find_fault(model: Json, real: Json) -> Fault | None:
    if model.get("raises") != real.get("raises"):
        kind = f"raises {model.get('raises')}, really {real.get('raises')}"
        return Fault(kind, f"{model.get('message')!r}; really {real.get('message')!r}")
    if not fits(model.get("message"), real.get("message")):
        return Fault("another message", f"{model.get('message')!r}; really {real.get('message')!r}")
    for line, real_line in zip(model["printed"], real["printed"]):
        if line not in (real_line, None):
            return Fault("prints another line", f"{line!r}; really {real_line!r}")
    if len(model["printed"]) != len(real["printed"]):
        return Fault("prints more or fewer lines", f"{model['printed']}; really {real['printed']}")
    sharing, real_sharing = names_sharing(model["names"]), names_sharing(real["names"])
    if sharing != real_sharing:
        return Fault("other names share an object", f"{sharing}; really {real_sharing}")
    unknown_fields = []
    for name, place in real["names"].items():
        values = describe(model["objects"][model["names"][name]])
        columns = ["text", "getsizeof", "interned", "hash cached"]
        for column, value, real_value in zip(columns, values, real["objects"][place]):
            if real_value is not None and value is None:
                unknown_fields.append(f"{name}: {column}")
            elif real_value is not None and value != real_value:
                return Fault(f"{column} differs", f"{name}: {value!r}; really {real_value!r}")
    # These come last, so that they hide no wrong answer.
    if None in model["printed"]:
        return Fault("a line is unknown", f"really {real['printed'][model['printed'].index(None)]!r}")
    if unknown_fields:
        return Fault("a field is unknown", ", ".join(unknown_fields))
    return None


def answers_by_release(case: Json) -> dict[str, Json]:
    return {release: answer for group, answer in case["real"].items() for release in group.split(",")}


def check_one(binary: str, case: Json) -> list[Failure]:
    program, real = Program(case["code"], case["as"]), answers_by_release(case)
    command = [binary, "--json", "--python", ",".join(real), "--as", program.mode, "-c", program.code]
    done = subprocess.run(command, capture_output=True, timeout=TIMEOUT_SECONDS)
    runs = {run["target"]["python"]: run for run in map(json.loads, done.stdout.splitlines())}
    stderr = done.stderr.decode().strip()
    # The first line of a refusal says what was refused, after the place.
    refusal = Fault("no answer: " + stderr.split("\n")[0].split(": ", 2)[-1], stderr)
    failures = []
    for release, answer in real.items():
        if release not in runs:
            fault: Fault | None = refusal
        elif "stopped" in runs[release]:
            fault = find_fault_before_a_stop(runs[release], answer)
        else:
            fault = find_fault(runs[release], answer)
        if fault:
            failures.append(Failure(fault, program, release))
    return failures


def check(binary: str, cases: list[Json]) -> list[Failure]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [
            failure for found in pool.map(lambda case: check_one(binary, case), cases) for failure in found
        ]


def summarise(failures: list[Failure], examples: int = 3) -> str:
    """Each kind of failure, the commonest first, with its shortest programs."""
    kinds: dict[str, dict[Program, list[Failure]]] = defaultdict(lambda: defaultdict(list))
    for failure in failures:
        kinds[failure.fault.kind][failure.program].append(failure)
    lines = []
    for kind in sorted(kinds, key=lambda kind: len(kinds[kind]), reverse=True):
        lines.append(f"== {kind} (programs: {len(kinds[kind])})")
        for program in sorted(kinds[kind], key=lambda program: len(program.code))[:examples]:
            first, *others = kinds[kind][program]
            releases = [first.release] + [other.release for other in others if other.fault == first.fault]
            lines.append(f"-- as {program.mode} on {', '.join(releases)}: {first.fault.detail}")
            lines.append(textwrap.indent(program.code, "    ") + "\n")
    return "\n".join(lines)
