"""Print the Unicode data of each release of CPython, in the format of src/text/unicode.txt.

    python3 tests/scripts/unicode_table.py PYTHON... > src/text/unicode.txt

Name every release from 3.4, oldest first. Each line is a kind, a Unicode version and items in hex:

    age V       the code points that V added
    CLASS V     the members of a class in the newest version
    CLASS~ V    the older code points that joined or left that class in V
    to_title V, to_fold V    the mappings that are not those of upper() and of lower()
    name V      the names that V added, for the versions that unicode_names2 lacks
"""

import json
import subprocess
import sys

ASK = """
import json, unicodedata
known = [chr(n) for n in range(0x110000) if unicodedata.category(chr(n)) != "Cn"]
tests = {name: getattr(str, "is" + name) for name in "alpha decimal digit numeric lower upper title".split()}
tests["identifier_start"] = str.isidentifier
tests["identifier_part"] = lambda c: ("a" + c).isidentifier()
# A sigma is final after a letter and such a character, and not after that character alone.
tests["case_ignorable"] = lambda c: (
    ("a" + c + "\\u03a3").lower()[-1] == "\\u03c2" and (c + "\\u03a3").lower()[-1] != "\\u03c2"
)
print(json.dumps({
    "version": unicodedata.unidata_version.rsplit(".", 1)[0],
    "known": list(map(ord, known)),
    "classes": {name: [ord(c) for c in known if test(c)] for name, test in tests.items()},
    "title": {c: c.title() for c in known if c.title() != c.upper()},
    "fold": {c: c.casefold() for c in known if c.casefold() != c.lower()},
    "names": {ord(c): unicodedata.name(c, "") for c in known},
}))
"""
# No build of 3.3 is available. It has Unicode 6.1, and these are all that 6.2 and 6.3 added.
AFTER_6_1 = {"6.2": {0x20BA}, "6.3": {0x061C, 0x2066, 0x2067, 0x2068, 0x2069}}
LAST_IN_THE_CRATE = 16.0
# Only snippets use the character classes, and they are modelled from 3.8.
FIRST_FOR_SNIPPETS = 12.1


def show_ranges(kind, version, points):
    runs = []
    for point in sorted(points):
        if runs and runs[-1][1] == point - 1:
            runs[-1][1] = point
        else:
            runs.append([point, point])
    if runs:
        print(kind, version, *(f"{a:x}" if a == b else f"{a:x}-{b:x}" for a, b in runs))


releases = [json.loads(subprocess.check_output([python, "-c", ASK])) for python in sys.argv[1:]]
newest = releases[-1]
show_ranges("age", "6.1", set(releases[0]["known"]).difference(*AFTER_6_1.values()))
for version, points in AFTER_6_1.items():
    show_ranges("age", version, points)
for old, new in zip(releases, releases[1:]):
    known = set(old["known"])
    added = set(new["known"]) - known
    show_ranges("age", new["version"], added)
    if float(old["version"]) >= FIRST_FOR_SNIPPETS:
        for name in sorted(new["classes"]):
            changed = set(old["classes"][name]) ^ set(new["classes"][name])
            show_ranges(name + "~", new["version"], changed & known)
    if float(new["version"]) > LAST_IN_THE_CRATE:
        names = {point: new["names"][str(point)] for point in sorted(added)}
        # A name that ends in its own number is computed, so it is not stored.
        names = {point: name for point, name in names.items() if name and not name.endswith(f"-{point:X}")}
        print(
            "name", new["version"], *(f"{point:x}={name.replace(' ', '_')}" for point, name in names.items())
        )
for name, points in sorted(newest["classes"].items()):
    show_ranges(name, newest["version"], points)
for kind in ("title", "fold"):
    items = (f"{ord(c):x}=" + ",".join(f"{ord(it):x}" for it in to) for c, to in newest[kind].items())
    print("to_" + kind, newest["version"], *items)
