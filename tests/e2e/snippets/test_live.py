"""`--live -c`, compared with `python file.py` on programs that the model refuses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from releases import INSTALLED, MODELLED, is_free_threaded, minor

INPUT = "first\nsécond\r\nthird\nlast"
_, *SECTIONS = Path(__file__).with_name("live_programs.txt").read_text(encoding="utf-8").split("\n== ")
PROGRAMS = dict(section.split("\n", 1) for section in SECTIONS)
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "PYTHONUNBUFFERED": "1"}


def run(*words, folder=None, **variables):
    environment = {**ENVIRONMENT, **variables}
    done = subprocess.run(words, input=INPUT.encode(), capture_output=True, cwd=folder, env=environment)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def live(binary, python, code, *options, **settings):
    status, output, errors = run(binary, f"--live={python}", "--json", *options, "-c", code, **settings)
    assert output, errors
    return status, json.loads(output), errors


def releases_for(heading):
    _, _, first = heading.partition(", from ")
    return [release for release in INSTALLED if not first or minor(release) >= minor(first)]


@pytest.mark.parametrize(("name", "release"), [(name, it) for name in PROGRAMS for it in releases_for(name)])
def test_live_does_what_python_file_does(binary, python, tmp_path, name, release):
    (tmp_path / "neighbour.py").write_text("WORD = 'next door'")
    (tmp_path / "file.py").write_text(PROGRAMS[name], encoding="utf-8")
    plain_status, printed, plain_errors = run(python(release), tmp_path / "file.py", folder=tmp_path)
    assert printed, plain_errors

    temporary = tmp_path / "temporary"
    temporary.mkdir()
    status, answer, errors = live(binary, python(release), PROGRAMS[name], folder=tmp_path, TMPDIR=temporary)
    assert answer["printed"] == printed.splitlines()
    assert status == min(plain_status, 1), answer["live"]
    if plain_status == 0:
        assert errors == plain_errors
    assert list(temporary.iterdir()) == []


def test_a_failing_exit_is_reported(binary, python):
    _, answer, _ = live(binary, python("3.12"), "sys.exit('no luck')")
    assert (answer["raises"], answer["message"]) == ("SystemExit", "no luck")


def test_specialisation_reads_no_input_and_prints_nothing(binary, python):
    code = "class A: pass\nprint('a' + 'b', file=sys.stderr)\nprint(input() + '!')"
    _, answer, errors = live(binary, python("3.12"), code, "--as", "function")
    assert (answer["printed"], errors) == (["first!"], "ab\n")


def test_endless_output_is_stopped(binary, python):
    status, _, errors = run(binary, f"--live={python('3.12')}", "-c", "while True: print('a' * 100_000)")
    assert status == 2 and "printed more than 64 MiB" in errors


def test_a_prompt_is_shown_before_input_is_read(binary, python):
    code = "class A: pass\nprint('Hello')\nprint(input('Name? ').upper(), sys.stdin.isatty())"
    child = pexpect.spawn(binary, [f"--live={python('3.12')}", "-c", code], encoding="utf-8", env=ENVIRONMENT)
    child.expect_exact("Hello\r\nName? ")
    child.sendline("zoé")
    child.expect_exact("ZOÉ True")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_ctrl_c_leaves_no_folder_behind(binary, python, tmp_path):
    environment = {**ENVIRONMENT, "TMPDIR": str(tmp_path)}
    child = pexpect.spawn(binary, [f"--live={python('3.12')}", "-c", "input('Name? ')"], env=environment)
    child.expect_exact("Name? ")
    assert len(list(tmp_path.iterdir())) == 1
    child.sendintr()
    child.expect(pexpect.EOF)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("release", INSTALLED)
@pytest.mark.parametrize(
    "session",
    [
        "print('a')\nprint 'b'\nprint('c')",
        "print('a')\ns = 'b\nprint('c')",
        "for c in 'ab'\nprint('c')\n  print('d')\nprint('e')",
        "for c in 'ab':\n    print(c)\n    print(c c)\nprint('c')",
        "print('a')\nreturn\nprint(('c',\n'd'))\n1 +",
        "print('a')\nexit()\nprint('b')",
    ],
)
def test_a_session_continues_or_ends_as_at_the_prompt(binary, python, release, session):
    real = subprocess.run([python(release), "-i"], input=session + "\n", capture_output=True, text=True)
    _, answer, _ = live(binary, python(release), session, "--as", "repl")
    assert answer["printed"] == real.stdout.splitlines()
    assert answer.get("raises") == ("SyntaxError" if "SyntaxError" in real.stderr else None)


@pytest.mark.parametrize("release", MODELLED)
def test_the_model_agrees_on_a_pasted_session_with_a_typo(binary, python, release):
    paste = ">>> a = 'qz'\n>>> print a\n>>> for c in a:\n...     c\n...\n>>> exit()\n>>> print('after')"
    _, answer, _ = live(binary, python(release), paste)
    assert (answer["printed"], answer["raises"]) == (["'q'", "'z'"], "SyntaxError")
    assert answer["live"]["matches"] and answer["live"]["modelled"], answer["live"]


@pytest.mark.parametrize(
    "cell",
    [
        "a = 'qz jv'\nb = 'qz jv'\na is b",
        "'qz'\nprint('a')\n'jv'",
        "for c in 'qz':\n    c",
        "'qz';  # not shown",
        "'qz'; 'jv;'  # shown;",
        "print('a')\n'qz'[5]\nprint('b')",
    ],
)
def test_a_cell_shows_what_ipython_shows(binary, tmp_path, cell):
    shell = (
        "import sys; from IPython.core.interactiveshell import InteractiveShell\n"
        "shell = InteractiveShell.instance(); shell.showtraceback = lambda *_, **__: None\n"
        "shell.displayhook.write_output_prompt = lambda: None\n"
        "shell.run_cell(sys.argv[1], store_history=True)"
    )
    _, printed, _ = run(sys.executable, "-c", shell, cell, IPYTHONDIR=tmp_path)
    _, answer, _ = live(binary, sys.executable, cell, "--as", "cell")
    assert answer["printed"] == printed.splitlines()
    assert answer["live"]["matches"] and answer["live"]["modelled"], answer["live"]


@pytest.fixture
def path_with(python, tmp_path):
    """Makes a PATH on which each of these names is an interpreter of the given release."""

    def path_with(programs):
        for name, release in programs.items():
            (tmp_path / name).write_text(f'#!/bin/sh\nexec "{python(release)}" "$@"\n')
            (tmp_path / name).chmod(0o755)
        return str(tmp_path)

    return path_with


@pytest.mark.parametrize("question", [["héllo"], ["-c", "class A: pass"]])
@pytest.mark.parametrize("release", ["3.5", "3.11", "3.12.3", "3.13", "3.13t"])
def test_a_named_release_is_taken_from_the_path(binary, python, output, path_with, release, question):
    named = {"python3.5": "3.5", "python3.12": "3.12.3", "python3.13": "3.13", "python3.13t": "3.13t"}
    path = path_with({**named, "python3": "3.11"})
    status, printed, errors = run(binary, "-p", release, "--live", "--json", *question, PATH=path)
    assert status == 0, errors
    number = output(python(release), "-c", "import platform; print(platform.python_version())").strip()
    assert json.loads(printed)["target"]["python"] == number + "t" * is_free_threaded(release)


@pytest.mark.parametrize(
    ("release", "options", "cause"),
    [
        ("3.12.3", "-p 3.13", "is CPython 3.12.3, and not 3.13"),
        ("3.12.3", "-p 3.12.4", "is CPython 3.12.3, and not 3.12.4"),
        ("3.13t", "-p 3.13", "t, and not 3.13"),
        ("3.13", "-p 3.13t", ", and not 3.13t"),
        ("3.13", "--platform win64", "is for linux-x86_64, and not windows-x86_64"),
        ("3.13", "--debug-build", "is not a debug build"),
    ],
)
def test_another_target_than_the_named_one_runs_nothing(binary, python, path_with, release, options, cause):
    code = "print('it ran', file=sys.stderr)"
    for flag in ("--live", f"--live={python(release)}"):
        path = path_with({"python3": release})
        status, printed, errors = run(binary, flag, *options.split(), "-c", code, PATH=path)
        assert (status, printed) == (2, "")
        assert cause in errors and "it ran" not in errors
