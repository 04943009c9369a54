"""`import pystr_inspect`, from the checkout: on several releases, with packages, and in a notebook."""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy
import pyarrow
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def checkout(monkeypatch, binary):
    monkeypatch.setenv("PYSTR_INSPECT_BINARY", binary)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src/python"))
    monkeypatch.syspath_prepend(ROOT / "src/python")


@pytest.mark.parametrize("release", ["3.9", "3.11", "3.12.3", "3.13t", "3.14t", "3.15"])
def test_on_a_release(python, release):
    subprocess.run(
        [python(release), "-W", "error", ROOT / "tests/e2e/module/check_basics.py"], check=True, timeout=120
    )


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


def test_the_manuals_examples_run():
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    for example, words in zip(examples, ["7 more for a UTF-8", "Share the keys"], strict=True):
        assert words in subprocess.check_output([sys.executable, "-c", example], encoding="utf-8")
