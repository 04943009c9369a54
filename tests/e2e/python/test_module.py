"""`import pystr_inspect`, from the checkout: on several releases, with packages, and in a notebook."""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy
import pyarrow
import pytest
from releases import since

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def checkout(monkeypatch, binary):
    monkeypatch.setenv("PYSTR_INSPECT_BINARY", binary)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src/python"))
    monkeypatch.syspath_prepend(ROOT / "src/python")


def run_checks(python, *words):
    command = [python, "-W", "error", "-m", "unittest", *words]
    subprocess.run(command, cwd=ROOT / "tests/e2e/python/module", check=True, timeout=1200)


@pytest.mark.parametrize("release", since("3.9"))
def test_on_a_release(python, release):
    run_checks(python(release), "discover", "--pattern", "check_*.py")


@pytest.mark.parametrize("major", ["2", "3"])
def test_with_numpy_pyarrow_and_pandas(major, monkeypatch, output):
    if major == "2":
        monkeypatch.setenv(
            "PYTHONPATH", str(Path(os.environ["PYTHON_BUILDS"]) / "pandas2"), prepend=os.pathsep
        )
    assert output(sys.executable, "-c", "import pandas; print(pandas.__version__)").startswith(major)
    run_checks(sys.executable, "with_packages")


def test_with_sqlalchemy_lxml_and_beautiful_soup():
    run_checks(sys.executable, "with_libraries")


def test_strings_from_numpy_and_pyarrow():
    from pystr_inspect import inspect

    touched = "".join(["hé", "llo"])
    pyarrow.array([touched])
    for s in (numpy.str_("wörd €"), touched):
        found = inspect(s)
        assert (found.text, found.getsizeof, found.faults) == (s, sys.getsizeof(s), [])


def test_a_notebook_gets_pictures_without_styles():
    cells = [
        "from pystr_inspect import *; inspect('héllo')",
        "_.brief()",
        "inspect('é').forms()",
        "audit([{'a': 'é!'}])",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.execute(notebook)
    for cell, words in zip(notebook.cells, ["ob_refcnt", "Stores the type", "UTF-16", "What to do"]):
        [picture] = [output["data"]["image/svg+xml"] for output in cell.outputs]
        assert words in picture and "<style" not in picture


def test_the_cell_magic():
    code = "a = 'hi you'\nb = 'hi you'\nprint(a is b)"
    flags = ["", "-p 3.14t --explain", "--json", "--no-such-flag", "--title 'unclosed"]
    cells = ["%load_ext pystr_inspect", *(f"%%pystr {it}\n{code}" for it in flags), "'a' in dir()"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.execute(notebook)
    plain, chosen, record, unknown, unclosed, was_run = (cell.outputs[0] for cell in notebook.cells[1:])
    assert f"CPython {platform.python_version()}" in plain["data"]["image/svg+xml"]
    assert "hi you" in plain["data"]["text/plain"] and "<style" not in plain["data"]["image/svg+xml"]
    assert "CPython 3.14t" in chosen["data"]["image/svg+xml"]
    assert json.loads(record["text"])["printed"] == ["False"]
    assert unknown["name"] == "stderr" and "--no-such-flag" in unknown["text"]
    assert unclosed["name"] == "stderr" and "quotation" in unclosed["text"]
    assert was_run["data"]["text/plain"] == "False"


def run_cells(*cells):
    """What each one prints or shows in a real kernel, with the magic loaded."""
    cells = ["%load_ext pystr_inspect", *cells]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.execute(notebook)
    return [
        "".join(it["text"] if "text" in it else it["data"]["text/plain"] for it in cell.outputs)
        for cell in notebook.cells[1:]
    ]


def test_an_audit_names_the_variables_of_earlier_cells():
    cells = run_cells(
        "backlog = [f'text {number}' for number in range(1234)]",
        "from pystr_inspect import audit\n{it.strings: path for path, it in audit().by_path.items()}[1234]",
    )
    assert "'__main__.backlog[*]'" in cells[1]


def test_the_magic_shows_what_the_cell_itself_would():
    codes = [
        "a = 'hi you'\nb = 'hi you'\na is b",
        "a = 'hi you'; b = 'hi you'; a is b",
        "a, b = 'hi you', 'hi you'\na is b",
        "a = 'word'\nb = 'word'\na is b",
        "if True:\n    a = 'hi you'\n    b = 'hi you'\na is b",
        "a = 'one'\na\nprint(a)\na.upper()",
        "for a in 'xy':\n    a\nprint('done')",
    ]
    real = run_cells(*codes)
    assert real[:3] == ["False", "False", "True"]
    for flags in ("--json", "--json --live"):
        records = run_cells(*(f"%%pystr {flags}\n{code}" for code in codes))
        assert [json.loads(it)["printed"] for it in records] == [it.splitlines() for it in real]


def test_the_magic_tells_a_pasted_sessions_output_from_its_code():
    sessions = [
        "# from a book\n>>> a = 'hi you'\n>>> print(a)\nhi you\n>>> a\n'hi you'",
        "In [1]: a = 'hi you'\n\nIn [2]: print(a)\nhi you\n\nIn [3]: a\nOut[3]: 'hi you'",
    ]
    for record in run_cells(*(f"%%pystr --json\n{session}" for session in sessions)):
        assert json.loads(record)["printed"] == ["hi you", "'hi you'"]


def test_the_magic_keeps_the_backslashes_of_a_path(tmp_path):
    bare, spaced = tmp_path / r"C:\new\python", tmp_path / r"C:\Program Files\python"
    for link in (bare, spaced):
        link.symlink_to(Path(sys.executable).resolve())
    for record in run_cells(*(f"%%pystr --json --live={it}\nprint('ok')" for it in (bare, f'"{spaced}"'))):
        assert json.loads(record)["live"]["release"] == platform.python_version()


def test_the_manuals_examples_run():
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    for example, words in zip(
        examples, ["7 more for a UTF-8", "Share the keys", "__main__.seen[*]"], strict=True
    ):
        assert words in subprocess.check_output([sys.executable, "-c", example], encoding="utf-8")
