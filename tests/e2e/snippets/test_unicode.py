"""Text follows each release's own Unicode version.

The interpreters determine which characters are new or changed: those that two successive
releases describe differently.
"""

import json
import os
import random
import subprocess
from collections import defaultdict

import pytest
from releases import MODELLED

# New in 12.1, and no modelled release has an earlier version: SQUARE ERA NAME REIWA.
NEW_IN_THE_FIRST = 0x32FF
CHARACTERS_PER_SNIPPET = 250

# The expressions evaluated for each character `c`. The longer ones test properties that need a neighbour.
EXPRESSIONS = [
    "repr(c)", "c.upper()", "c.lower()", "c.title()", "c.casefold()", "c.capitalize()", "c.swapcase()",
    "(c + 'a').title()", "('Α' + c + 'Σ').lower()", "(c + 'Σ').lower()",
    "c.isalpha()", "c.isalnum()", "c.isdecimal()", "c.isdigit()", "c.isnumeric()", "c.isspace()",
    "c.isupper()", "c.islower()", "c.istitle()", "c.isprintable()", "c.isidentifier()",
    "('a' + c).isidentifier()",
    "normalize('NFC', c)", "normalize('NFD', c)", "normalize('NFKC', c)", "normalize('NFKD', c)",
    "normalize('NFC', 'a' + c + '\\u0323')", "normalize('NFD', '\\u0345' + c)",
    "name(c, '')",
]  # fmt: skip
IMPORTS = "from unicodedata import name, normalize"

# Prints a checksum of the answers for each assigned character, and the answers' shape: which are true,
# and which just repeat the character.
SURVEY = f"""
{IMPORTS}
import json, unicodedata, zlib

found = []
for point in range(0x110000):
    c = chr(point)
    if unicodedata.category(c) not in ("Cn", "Co", "Cs"):
        answers = repr([{", ".join(EXPRESSIONS)}])
        shape = answers[: answers.rindex(",")].replace(c, "")
        found.append([point, zlib.crc32(answers.encode()), zlib.crc32(shape.encode())])
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def unicode_releases(python, output):
    """The first release with each Unicode version."""
    first = {}
    for release in MODELLED:
        version = output(python(release), "-c", "import unicodedata; print(unicodedata.unidata_version)")
        first.setdefault(version, release)
    return list(first.values())


@pytest.fixture(scope="module")
def code_points(python, output, seed, unicode_releases):
    """Every character that changed, and of the new ones each that differs in kind from a neighbour."""
    chosen, earlier = {NEW_IN_THE_FIRST}, None
    for release in unicode_releases:
        survey = json.loads(output(python(release), "-c", SURVEY))
        answers = {point: checksum for point, checksum, _ in survey}
        if earlier:
            new = {point: shape for point, _, shape in survey if point not in earlier}
            assert new, f"{release} has no new characters"
            chosen.update(random.Random(seed).sample(sorted(new), 20))
            for point, shape in new.items():
                if new.get(point - 1) != shape or new.get(point + 1) != shape:
                    chosen.add(point)
            changed = {point: answers[point] for point in earlier if answers[point] != earlier[point]}
            chosen.update(ends_of_long_runs(changed))
        earlier = answers
    return sorted(chosen)


def ends_of_long_runs(points):
    """Leaves out the middle of a long run, such as a whole script that got its names at once."""
    return [point for point in points if not all(point + step in points for step in range(-8, 9))]


def snippet_for(points):
    answers = ", ".join(f"ascii({expression})" for expression in EXPRESSIONS)
    return f"{IMPORTS}\nfor point in {points}:\n    c = chr(point)\n    print({answers}, sep='\\t')"


@pytest.mark.parametrize("release", MODELLED)
def test_new_and_changed_characters(binary, python, output, code_points, release):
    wrong = defaultdict(list)
    for start in range(0, len(code_points), CHARACTERS_PER_SNIPPET):
        points = code_points[start : start + CHARACTERS_PER_SNIPPET]
        code = snippet_for(points)
        real_lines = output(python(release), "-c", code).splitlines()
        lines = json.loads(output(binary, "--json", "--python", release, "-c", code))["printed"]
        for point, line, real_line in zip(points, lines, real_lines, strict=True):
            for expression, answer, real in zip(
                EXPRESSIONS, line.split("\t"), real_line.split("\t"), strict=True
            ):
                if answer != real:
                    wrong[expression].append(f"U+{point:04X} gives {answer}, really {real}")
    report = [
        f"{expression}, {len(cases)} times: {'; '.join(cases[:4])}" for expression, cases in wrong.items()
    ]
    if report:
        pytest.fail("\n".join(report), pytrace=False)


@pytest.mark.parametrize("release", MODELLED)
def test_the_repr_of_a_mapped_text(binary, python, output, code_points, release):
    text = "".join(map(chr, code_points))
    command = [python(release), "-c", "import sys; sys.stdout.write(repr(sys.argv[1]))", text]
    real = subprocess.check_output(command, encoding="utf-8", env={**os.environ, "PYTHONUTF8": "1"})
    assert json.loads(output(binary, "--json", "--python", release, "--", text))["repr"] == real
