"""Compares the summary with real interpreters."""

import json
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
RELEASES = ["3.11", "3.12.3", "3.14t"]
SUM = r"""
import sys
print(sum(sys.getsizeof(line.rstrip("\n")) for line in open(sys.argv[1], encoding="utf-8-sig")))
"""


@pytest.fixture(scope="module")
def corpus(output, tmp_path_factory):
    file = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    file.write_text(output(sys.executable, ROOT / "tests/scripts/make-corpus", 1_000_000), encoding="utf-8")
    return file


@pytest.fixture
def bill(binary, output):
    return lambda file, release: json.loads(
        output(binary, "-f", file, "--lines", "--summary", "--json", "-p", release)
    )


@pytest.mark.parametrize("release", RELEASES)
def test_getsizeof_is_pythons_own_sum(release, corpus, bill, python, output, tmp_path):
    awkward = tmp_path / "awkward.txt"
    straddling = "".join("a" * (65_525 + shift) + "😀\r\n" for shift in range(12))
    awkward.write_bytes(("\ufeff" + straddling + "\r\n\na\né\r€\n😀\nno final newline").encode())
    for file in (corpus, awkward):
        assert bill(file, release)["getsizeof"] == int(output(python(release), "-c", SUM, file))


@pytest.mark.parametrize("release", RELEASES)
def test_allocated_is_the_growth_in_resident_memory(release, corpus, bill, python, output):
    grown = int(output(python(release), ROOT / "tests/scripts/resident.py", corpus))
    ours = bill(corpus, release)
    assert ours["allocated"] + ours["pointers"] == pytest.approx(grown, rel=0.05 if "t" in release else 0.02)
