"""Random snippets, run by the model and by real interpreters. SEED repeats a run, COUNT lengthens it."""

import json
import os
import random
import subprocess
import time

import pytest

RELEASES = ["3.8", "3.9", "3.10", "3.11", "3.12.3", "3.12", "3.13", "3.13t", "3.14", "3.14t", "3.15"]
SEED = int(os.environ.get("SEED", time.time()))
TAILS = ["", "", "_9", "!", " b ", "é", "€k", "😀", "Ößŉ", "\n", "ΑΣ", "\ud800", "\x1c", "é€😀" * 9]


def snippet(rng):
    words = ["qz" + rng.choice("jkv") + rng.choice(TAILS) for _ in range(2)] + [
        "",
        "~",
        "é",
        "€",
        "k",
        "name",
    ]
    names = []

    def literal():
        return ascii(rng.choice(words[:2] * 3 + words))

    def number():
        return rng.choice(["0", "1", "2", "3", "-1", "-2", "1+1", "40", "True"])

    def bound():
        return rng.choice(["", "", "None", number()])

    def value(depth=2):
        if not depth or rng.random() < 0.25:
            return rng.choice(names) if names and rng.random() < 0.7 else literal()
        s, t, name = value(depth - 1), value(depth - 1), rng.choice(names or ["missing"])
        codecs = [rng.choice(["", "", "'latin-1'", "'ascii'"]) for _ in range(2)]
        return rng.choice([
            f"({s} + {t})", f"({s} + {t})", f"({s} * {number()})", f"(3 * {s})", f"{s}[{number()}]",
            f"{s}[{bound()}:{bound()}]", f"{s}[{bound()}:{bound()}:{bound()}]", f"{s}.join([{t}])",
            f"{s}.join(({t}, {name}))", f"{s}.join({t})", f"{s}.strip()", f"{s}.rstrip({t})", f"{s}.upper()",
            f"{s}.lower()", f"str({s})", f"str(len({s}))", f"chr(ord({s}[0]))", f"sys.intern({s})",
            f"{s}.encode({codecs[0]}).decode({codecs[1]})", f"{s}.encode()[1:-1].decode()", f"f'{{{name}}}'",
            f"f'a {{{name}}}' ''", f"f{literal()}", f"({literal()} {literal()})", f"({s}, {t})[1]",
        ])  # fmt: skip

    lines = []
    for name in "abcd"[: rng.randint(2, 4)]:
        lines.append(f"{name} = {value()}")
        names.append(name)
        s, t, end = rng.choice(names), rng.choice(names), rng.choice(";\n")
        extras = [
            f"{s} += {value(1)}", f"{s}, {t} = {t}, {s}", f"{s}, {t} = {value(1)}", f"h = hash({s})",
            f"print({s} == {t}, {s} is {value(1)})", f"{s}.encode()", f"print({s})", s, f"e = {s}; del e",
            f"for i in range(4):\n {s} += {literal()}",
            f"print(sys.getsizeof({s}.encode()), id({s}) == id({t}))",
            f"{s} += 'xy'\nold = id({s})\n{s} += {literal()}{end}n = {s}\nold == id({s})",
        ]  # fmt: skip
        lines += rng.sample(extras, rng.randint(0, 2))
    return "\n".join([*lines, "{} is {}".format(*rng.sample(names, 2))])


@pytest.mark.parametrize("release", RELEASES)
def test_the_model_agrees(binary, python, release):
    if not python(release).exists():
        pytest.skip("not installed")
    rng, wrong = random.Random(f"{SEED} {release}"), []
    for _ in range(int(os.environ.get("COUNT", 60))):
        code, mode = snippet(rng), rng.choice(["script", "repl", "function"])
        words = [binary, f"--live={python(release)}", "--json", "--as", mode, "-c", code]
        done = subprocess.run(words, capture_output=True, encoding="utf-8")
        live = json.loads(done.stdout)["live"] if done.stdout else done.stderr
        if not done.stdout or not (live["matches"] and live["modelled"]):
            wrong.append(f"as {mode}:\n{code}\n{live}")
    assert not wrong, f"SEED={SEED}: {len(wrong)} differ\n" + "\n\n".join(sorted(wrong, key=len)[:3])


def printed(binary, python, mode, code):
    words = [binary, f"--live={python}", "--json", "--as", mode, "-c", code]
    answer = json.loads(subprocess.run(words, capture_output=True).stdout)
    assert answer["live"]["matches"], answer["live"]
    return answer["printed"]


def test_a_function_that_interns_warms_up_too(binary, python):
    code = "a = 'qz'\na += 'j'\nold = id(a)\na += 'k'\nold == id(a)\nsys.intern(a) is a"
    assert printed(binary, python("3.12.3"), "function", code) == ["True", "True"]


def test_a_later_line_at_the_prompt_has_interned_nothing_yet(binary, python):
    code = "a = 'qzab'[:3]\nsys.intern(a) is a\nqza = 1"
    assert printed(binary, python("3.11"), "repl", code) == ["True"]


@pytest.mark.parametrize("release", ["3.5", "3.13"])
def test_a_statement_at_the_prompt_may_span_lines(binary, python, release):
    code = '@id\ndef f(): pass\nif f:\n s = """\nx"""\n# so\nelse: pass\nt = s \\\n+ \'y\'\n(\nt)'
    assert printed(binary, python(release), "repl", code) == [r"'\nxy'"]
