"""Random programs, run by the model and by every release from 3.8. COUNT says how many of each kind."""

import json
import os
import random
import subprocess

import programs
import pytest
import recording
import startup_texts
from releases import MODELLED

COUNT = int(os.environ.get("COUNT", 30))


def run_live(binary, python, mode, code):
    command = [binary, f"--live={python}", "--json", "--as", mode, "-c", code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert done.stdout, f"as {mode}:\n{code}\n{done.stderr}"
    return json.loads(done.stdout)


def is_about_an_exception_message(failure):
    """The identity of `str(error)` is unknown, and so are its interning and its cached hash."""
    return failure.fault.kind == "a field is unknown" and "= str(error)" in failure.program.code


@pytest.mark.parametrize("kind", programs.KINDS)
def test_the_model_does_what_each_release_does(binary, builds, seed, kind):
    # The recordings in tests/ have plain numbers as their seeds, so these programs are others.
    cases = recording.record(programs.generate(programs.KINDS[kind], f"e2e {seed}", COUNT), builds, MODELLED)
    assert len(cases) > COUNT / 2
    failures = [it for it in recording.check(binary, cases) if not is_about_an_exception_message(it)]
    if kind in programs.EDGE_CASES:
        # The lists of `unsure_sizes` are chosen for their unknown capacity, so only a refusal counts there.
        is_unanswered = recording.Fault.is_refusal if kind == "unsure_sizes" else recording.Fault.withholds
        unanswered = {it.program for it in failures if is_unanswered(it.fault)}
        assert len(unanswered) <= len(cases) / 2, f"{len(unanswered)} of {len(cases)} got no answer"
        failures = [it for it in failures if not it.fault.withholds()]
    if failures:
        pytest.fail(f"SEED={seed}\n{recording.summarise(failures)}", pytrace=False)


@pytest.mark.parametrize("release", MODELLED)
def test_live_does_what_a_plain_run_does(binary, builds, python, seed, release):
    for kind in programs.KINDS.values():
        for program in programs.generate(kind, f"{seed} {release}", max(COUNT // 10, 3)):
            live = run_live(binary, python(release), program.mode, program.code)
            plain = recording.run_for_real(program, builds, release)
            for key in ("printed", "raises", "message"):
                assert live.get(key) == plain.get(key), f"as {program.mode}:\n{program.code}"


@pytest.mark.parametrize("release", MODELLED)
def test_the_model_claims_nothing_that_depends_on_the_process(binary, python, seed, release):
    wrong = []
    for program in programs.generate(programs.doubtful, f"{seed} {release}", COUNT):
        verdict = run_live(binary, python(release), program.mode, program.code)["live"]
        if not (verdict["matches"] and verdict["modelled"]):
            wrong.append(f"as {program.mode}:\n{program.code}\n{verdict}")
    if wrong:
        shortest = "\n\n".join(sorted(wrong, key=len)[:3])
        pytest.fail(f"SEED={seed}: {len(wrong)} differ\n{shortest}", pytrace=False)


@pytest.mark.parametrize("release", MODELLED)
def test_no_text_interned_at_startup_is_treated_as_new(binary, builds, python, output, seed, release):
    texts = sorted(startup_texts.interned(python(release), startup_texts.SNIPPET_IMPORTS))
    others = [text for text in texts if not text.isidentifier() and len(text) < 200]
    rng = random.Random(seed)
    chosen = [
        "%%",
        "capwords",
        "idpattern",
        *rng.sample(texts, 10),
        *rng.sample(others, min(len(others), 100)),
    ]
    # Each is built backwards, so that no literal of the program has its text.
    code = (
        startup_texts.SNIPPET_IMPORTS
        + "\n"
        + "".join(f"d = {it[::-1] + '#'!a}[-2::-1]\nprint(sys.intern(d) is d)\n" for it in chosen)
    )
    real = recording.run_for_real(programs.Program(code, "script"), builds, release)["printed"]
    model = json.loads(output(binary, "--json", "-p", release, "-c", code))["printed"]
    assert "False" in real
    assert [it for it, ours, theirs in zip(chosen, model, real) if ours not in (None, theirs)] == []


def printed(binary, python, mode, code):
    answer = run_live(binary, python, mode, code)
    assert answer["live"]["matches"], answer["live"]
    return answer["printed"]


@pytest.mark.parametrize("release", MODELLED)
def test_live_compares_bytes_objects_with_the_real_ones(binary, python, release):
    code = "s = 'né'\nbuilt = s.encode()\nliteral = b'qz jv'\none = built[:1]\nempty = built[:0]"
    answer = run_live(binary, python(release), "script", code)
    assert answer["live"]["matches"] and answer["live"]["modelled"], answer["live"]
    assert [it["length"] for it in answer["bytes_objects"]] == [3, 5, 1, 0]


def test_live_draws_calls_and_containers_from_real_objects(binary, python):
    code = "class Box: pass\ndef f(s):\n    s += '!'\nwords = ['qz jv'] * 2\nf(words[0])"
    answer = run_live(binary, python("3.12"), "script", code)
    assert not answer["live"]["modelled"]
    assert [it["type"] for it in answer["picture"]["objects"]] == ["list", "str"]
    assert len(answer["calls"]) == 1


def test_a_function_that_interns_is_specialised_too(binary, python):
    code = "a = 'qz'\na += 'j'\nold = id(a)\na += 'k'\nprint(old == id(a))\nprint(sys.intern(a) is a)"
    assert printed(binary, python("3.12.3"), "function", code) == ["True", "True"]


def test_a_later_line_at_the_prompt_has_interned_nothing_yet(binary, python):
    code = "a = 'qzab'[:3]\nsys.intern(a) is a\nqza = 1"
    assert printed(binary, python("3.11"), "repl", code) == ["True"]


@pytest.mark.parametrize("release", ["3.5", "3.13"])
def test_a_statement_at_the_prompt_may_span_lines(binary, python, release):
    code = '@id\ndef f(): pass\nif f:\n s = """\nx"""\n# so\nelse: pass\nt = s \\\n+ \'y\'\n(\nt)'
    assert printed(binary, python(release), "repl", code) == [r"'\nxy'"]
