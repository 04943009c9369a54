"""Tests that need a browser, a pseudo-terminal or real interpreters. `.ci/run` sets them up."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def binary():
    return str(ROOT / "target/release/pystr-inspect")


@pytest.fixture(scope="session")
def output():
    """Runs a command and returns what it prints."""
    return lambda *words: subprocess.check_output(list(map(str, words)), encoding="utf-8")


@pytest.fixture(scope="session")
def python():
    """The interpreter of a release, from where `install-pythons` put it."""
    return lambda release: Path(os.environ["PYTHON_BUILDS"]) / release / "bin/python"
