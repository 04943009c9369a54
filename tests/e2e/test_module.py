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

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def checkout(monkeypatch, binary):
    monkeypatch.setenv("PYSTR_INSPECT_BINARY", binary)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src/python"))
    monkeypatch.syspath_prepend(ROOT / "src/python")


def run_checks(python, *words):
    command = [python, "-W", "error", "-m", "unittest", *words]
    subprocess.run(command, cwd=ROOT / "tests/e2e/module", check=True, timeout=1200)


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
    for cell, words in zip(notebook.cells, ["ob_refcnt", "Remembers", "UTF-16", "What to do"]):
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
    assert json.loads(record["text"])["printed"] == ["True"]
    assert unknown["name"] == "stderr" and "--no-such-flag" in unknown["text"]
    assert unclosed["name"] == "stderr" and "quotation" in unclosed["text"]
    assert was_run["data"]["text/plain"] == "False"


def test_the_manuals_examples_run():
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    for example, words in zip(
        examples, ["7 more for a UTF-8", "Share the keys", "__main__.seen[*]"], strict=True
    ):
        assert words in subprocess.check_output([sys.executable, "-c", example], encoding="utf-8")
