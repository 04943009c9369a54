"""Corners of the language in which the model once gave a wrong answer, on every release from 3.8."""

import json
import subprocess
from typing import NamedTuple

import pytest
import recording
from releases import MODELLED


class Corner(NamedTuple):
    code: str
    may_refuse: bool = False
    may_not_know: bool = False


def rare(code):
    return Corner(code, may_refuse=True)


def interning(code):
    return Corner(f"import sys\n{code}\nprint(sys.intern(d) is d)", may_not_know=True)


def sized(code):
    return Corner(f"import sys\n{code}\nprint(sys.getsizeof(l))")


UNSEEN = "c for c in 'aab' if c not in l"
LOWERED = "for k in {}: d[k.lower()] = d.pop(k)\nprint(d)"
BUILT = "x = 'qz'\nd = x + 'jv'"

CORNERS = {
    "extend": Corner(f"l = []; l.extend({UNSEEN}); print(l)"),
    "+=": Corner(f"l = []; l += ({UNSEEN}); print(l)"),
    "set.update": Corner("l = set(); l.update(c + str(len(l)) for c in 'ab'); print(sorted(l))"),
    "dict.update": Corner("d = {}; d.update((c, len(d)) for c in 'ab'); print(d)"),
    "sum": Corner("sum(print(c) or c for c in [1, 'a', 2])"),
    "max": Corner("max(print(c) or c for c in [1, 'a', 2])"),
    "set": Corner("set(print(c) or c for c in [1, [], 2])"),
    "bytes": Corner("bytes(print(c) or c for c in [1, 256, 2])"),
    "two keys change": rare("d = {'A': 1, 'B': 2}\n" + LOWERED.format("d")),
    "three keys change": rare("d = {'A': 1, 'B': 2, 'C': 3}\n" + LOWERED.format("d")),
    "keys change in reverse": rare("d = {'A': 1, 'B': 2}\n" + LOWERED.format("reversed(d)")),
    "read while sorted": rare("l = [2, 1]\ndef key(n):\n    print(l)\n    return n\nl.sort(key=key)"),
    "changed while sorted": rare("l = [2, 1]\ndef key(n):\n    l.append(n)\n    return n\nl.sort(key=key)"),
    "a sort fails": Corner(
        "l = [3, 1, 2, 'a', 0]\ntry: l.sort()\nexcept TypeError: print(l)", may_not_know=True
    ),
    "a time is a float": Corner("import time\nprint('took ' + time.time())"),
    "a set's items have types": Corner("','.join({1, 'a'})"),
    "a parameter's annotation": Corner("def f(w: List[str]): pass\nprint('ran')"),
    "a name's annotation": Corner("x: list[int] = []\nprint(x)"),
    "a tie in a float's digits": Corner("print(2**-25)"),
    "floor division by infinity": Corner("print(-5 // 1e999)"),
    "nan is in its list": rare("n = 1e999 - 1e999\nprint(n in [n])"),
    "a sum of ints and floats": Corner("print(sum([1, 0.1, 0.2, 1]))"),
    "interned at startup": interning("x = '%'; d = x + x"),
    "a literal in dead code": interning(f"if 0: y = 'qzjv'\n{BUILT}"),
    "a literal after return": interning(f"def f():\n    return\n    y = 'qzjv'\n{BUILT}"),
    "a literal in an annotation": interning(f"def f():\n    y: 'qzjv' = 1\n{BUILT}"),
    "a part of a format": interning(f"n = 1\ny = 'qzjv%s' % (n,)\n{BUILT}"),
    "a literal that is a docstring": rare(
        "import sys\ndef f():\n    'qzé'\ns = 'qzé'\nprint(sys.getsizeof(s))"
    ),
    "match as a name": rare("a = 1; match = 'b'\nprint(match)"),
    "a space after a conversion": Corner("a = 1\nprint(f'{a!r }')"),
    "250 brackets": rare("print(" + "(" * 250 + "1" + ")" * 251),
    "a coding line": rare("# coding: latin-1\nprint(len('é'))"),
    "errors without an encoding": Corner("print(bytes('a', errors='strict'))"),
    "insert with one argument": Corner("[].insert('a')"),
    "an open bracket in a field": Corner("'{0[}'.format()"),
    "del from a long list": sized("l = [0] * 62\nwhile len(l) > 12: del l[0]"),
    "del of the last item": sized("l = [0] * 5\nwhile l: del l[0]"),
    "a list that had room, and has none": sized("l = list(filter(None, range(1)))\nl += 'q' * 13"),
}


@pytest.mark.parametrize("corner", CORNERS.values(), ids=CORNERS)
@pytest.mark.parametrize("release", MODELLED)
def test_the_answer_is_right_or_is_withheld(binary, python, tmp_path, release, corner):
    script = tmp_path / "program.py"
    script.write_text(corner.code + "\n", encoding="utf-8")
    real = subprocess.run([python(release), script], env={}, capture_output=True, encoding="utf-8")
    raises, _, message = real.stderr.strip().split("\n")[-1].partition(": ")

    command = [binary, "--json", "-p", release, "-c", corner.code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode == 2:
        if "SyntaxError" in done.stderr.split("\n")[0]:
            assert raises == "SyntaxError", done.stderr
        else:
            assert corner.may_refuse, done.stderr
        return

    model = json.loads(done.stdout)
    assert model.get("raises", "") == raises
    # A traceback adds its suggestion to the message.
    assert recording.fits(model.get("message", ""), message.split(". Did you ")[0])
    if not (corner.may_not_know and model["printed"] == [None]):
        assert model["printed"] == real.stdout.splitlines()
