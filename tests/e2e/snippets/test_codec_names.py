"""Every name of a codec, in a snippet and with `--encoding`, compared with real Python."""

import ast
import json
import subprocess
from pathlib import Path

import pytest
from releases import MODELLED

TABLE = Path(__file__).parents[3] / "src/cpython/codecs/names.txt"
LINES = [line.split() for line in TABLE.read_text().splitlines()]
MODULES = {name.rstrip("?"): names[0] for names in LINES for name in names}
NOT_IN_EVERY_RELEASE = [name.rstrip("?") for names in LINES for name in names if name.endswith("?")]
# Enough scripts to distinguish the codecs from each other.
SAMPLE = (
    "".join(map(chr, [*range(0x20, 0x700), *range(0xE01, 0xE30), *range(0x2010, 0x2600, 3)]))
    + "日本語们가丂😀"
)
ENCODE = "for name in {names}:\n    print(name, {sample!a}.encode(name, 'ignore').hex())"
ROUND_TRIP = """
import json, sys
names, sample = json.load(sys.stdin)
encoded = {name: sample.encode(name, "ignore") for name in names}
print(json.dumps([[name, data.hex(), data.decode(name)] for name, data in encoded.items()]))
"""


def run(*words, data=b""):
    return subprocess.run(words, input=data, capture_output=True)


def spellings(names):
    return [spelling for name in names for spelling in (name, name.upper().replace("_", "-"))]


@pytest.fixture(scope="module")
def in_snippets(binary):
    """The modules whose codecs a snippet can use."""
    modules = set(MODULES.values()) - {"unicode_escape"}
    return {module for module in modules if run(binary, "-c", f"'a'.encode('{module}')").returncode == 0}


@pytest.fixture(scope="module")
def in_files(binary):
    """The modules whose codecs `--encoding` accepts."""
    return {it for it in set(MODULES.values()) if run(binary, "--encoding", it, "-f", "-").returncode == 0}


def test_each_codec_of_snippets_also_reads_files(in_snippets, in_files):
    assert {"latin_1", "utf_32", "cp1252", "gbk"} < in_snippets < in_files


@pytest.mark.parametrize("release", MODELLED)
def test_each_name_in_a_snippet(binary, output, python, in_snippets, release):
    names = [name for name in MODULES if MODULES[name] in in_snippets and name not in NOT_IN_EVERY_RELEASE]
    assert "cp819" in names
    code = ENCODE.format(names=spellings(names), sample=SAMPLE)
    real = output(python(release), "-c", code).splitlines()
    model = json.loads(output(binary, "--json", "-p", release, "-c", code))["printed"]
    assert [theirs.split()[0] for ours, theirs in zip(model, real, strict=True) if ours != theirs] == []


def test_a_snippet_refuses_a_name_that_some_release_lacks(binary):
    assert "windows_874" in NOT_IN_EVERY_RELEASE
    for name in NOT_IN_EVERY_RELEASE:
        assert run(binary, "-p", MODELLED[0], "-c", f"'a'.encode('{name}')").returncode == 2, name


def test_each_name_for_a_file(binary, python, in_files):
    names = spellings(name for name in MODULES if MODULES[name] in in_files)
    real = run(python(MODELLED[-1]), "-c", ROUND_TRIP, data=json.dumps([names, SAMPLE]).encode())
    for name, digits, text in json.loads(real.stdout):
        done = run(binary, "--json", "--encoding", name, "-f", "-", data=bytes.fromhex(digits))
        assert done.returncode == 0, (name, done.stderr)
        assert ast.literal_eval(json.loads(done.stdout)["repr"]) == text, name
