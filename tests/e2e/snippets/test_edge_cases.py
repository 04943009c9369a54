"""Edge cases of the language, compared with a real script on every release from 3.8."""

import json
import random
import re
import subprocess
from typing import NamedTuple

import pytest
import recording
from releases import MODELLED


class Case(NamedTuple):
    code: str
    may_refuse: bool = False
    may_not_know: bool = False


def rare(code):
    return Case(code, may_refuse=True)


def interning(code):
    return Case(f"import sys\n{code}\nprint(sys.intern(d) is d)", may_not_know=True)


def sized(code):
    return Case(f"import sys\n{code}\nprint(sys.getsizeof(l))")


def resumed(iterator):
    return Case(f"m = {iterator}\ntry: list(m)\nexcept ValueError: print(list(m))")


SHOW = "def p(x):\n    print(x)\n    return x\n"
UNSEEN = "c for c in 'aab' if c not in l"
LOWERED = "for k in {}: d[k.lower()] = d.pop(k)\nprint(d)"
BUILT = "x = 'qz'\nd = x + 'jv'"

CASES = {
    "extend": Case(f"l = []; l.extend({UNSEEN}); print(l)"),
    "+=": Case(f"l = []; l += ({UNSEEN}); print(l)"),
    "set.update": Case("l = set(); l.update(c + str(len(l)) for c in 'ab'); print(sorted(l))"),
    "dict.update": Case("d = {}; d.update((c, len(d)) for c in 'ab'); print(d)"),
    "sum": Case("sum(print(c) or c for c in [1, 'a', 2])"),
    "max": Case("max(print(c) or c for c in [1, 'a', 2])"),
    "set": Case("set(print(c) or c for c in [1, [], 2])"),
    "bytes": Case("bytes(print(c) or c for c in [1, 256, 2])"),
    "two keys change": rare("d = {'A': 1, 'B': 2}\n" + LOWERED.format("d")),
    "three keys change": rare("d = {'A': 1, 'B': 2, 'C': 3}\n" + LOWERED.format("d")),
    "keys change in reverse": rare("d = {'A': 1, 'B': 2}\n" + LOWERED.format("reversed(d)")),
    "read while sorted": rare("l = [2, 1]\ndef key(n):\n    print(l)\n    return n\nl.sort(key=key)"),
    "changed while sorted": rare("l = [2, 1]\ndef key(n):\n    l.append(n)\n    return n\nl.sort(key=key)"),
    "a sort fails": Case(
        "l = [3, 1, 2, 'a', 0]\ntry: l.sort()\nexcept TypeError: print(l)", may_not_know=True
    ),
    "a time is a float": Case("import time\nprint('took ' + time.time())"),
    "a set's items have types": Case("','.join({1, 'a'})"),
    "a parameter's annotation": Case("def f(w: List[str]): pass\nprint('ran')"),
    "a name's annotation": Case("x: list[int] = []\nprint(x)"),
    "a tie in a float's digits": Case("print(2**-25)"),
    "floor division by infinity": Case("print(-5 // 1e999)"),
    "nan is in its list": rare("n = 1e999 - 1e999\nprint(n in [n])"),
    "a sum of ints and floats": Case("print(sum([1, 0.1, 0.2, 1]))"),
    "interned at startup": interning("x = '%'; d = x + x"),
    "a literal in dead code": interning(f"if 0: y = 'qzjv'\n{BUILT}"),
    "a literal after return": interning(f"def f():\n    return\n    y = 'qzjv'\n{BUILT}"),
    "a literal in an annotation": interning(f"def f():\n    y: 'qzjv' = 1\n{BUILT}"),
    "a part of a format": interning(f"n = 1\ny = 'qzjv%s' % (n,)\n{BUILT}"),
    "a literal that is a docstring": rare(
        "import sys\ndef f():\n    'qzé'\ns = 'qzé'\nprint(sys.getsizeof(s))"
    ),
    "match as a name": rare("a = 1; match = 'b'\nprint(match)"),
    "a space after a conversion": Case("a = 1\nprint(f'{a!r }')"),
    "250 brackets": rare("print(" + "(" * 250 + "1" + ")" * 251),
    "a coding line": rare("# coding: latin-1\nprint(len('é'))"),
    "errors without an encoding": Case("print(bytes('a', errors='strict'))"),
    "insert with one argument": Case("[].insert('a')"),
    "an open bracket in a field": Case("'{0[}'.format()"),
    "del from a long list": sized("l = [0] * 62\nwhile len(l) > 12: del l[0]"),
    "del of the last item": sized("l = [0] * 5\nwhile l: del l[0]"),
    "a list that had capacity, and has none": sized("l = list(filter(None, range(1)))\nl += 'q' * 13"),
    "map after an exception": resumed("map(int, ['1', 'x', '3'])"),
    "filter after an exception": resumed("filter(int, ['1', 'x', '3'])"),
    "zip after an exception": resumed("zip('abc', map(int, '1x3'))"),
    "enumerate after an exception": resumed("enumerate(map(int, '1x3'))"),
    "a generator after an exception": resumed("(int(c) for c in '1x3')"),
    "a generator enters itself": Case("g = (list(g) for c in 'ab')\nprint(list(g))"),
    "a map enters itself": Case("m = map(lambda c: [c] + list(m), 'abc')\nprint(list(m))"),
    "an exhausted zip takes another item": Case(
        "a = map(str, 'abcd')\nz = zip(a, 'x')\nprint(list(z), list(z), list(a))"
    ),
    "a dict iterator keeps raising": Case(
        "d = {1: 1}\nm = map(str, d)\nd[2] = 2\ntry: list(m)\nexcept RuntimeError: del d[2]\nprint(list(m))"
    ),
    "the name of a script": Case("if __name__ is '__main__': print('run')\nprint(__name__ is __name__)"),
    "a power near a tie": Case("print(41.0 ** 10)", may_not_know=True),
    "ordinary powers": Case("print(2 ** 0.5, 1.05 ** 10, 10 ** -3, (-2.0) ** 3, 0.5 ** 2000, 0.0 ** 0)"),
    "the end of a long range": Case("print(range(-5 * 10**18, 5 * 10**18)[-1])"),
    "a sum of negative zeros": Case("print(sum([-0.0], -0.0))"),
    "a sum of no iterable": Case("sum(0, '')"),
    "a sum that starts with a bool": Case("print(sum([0.1] * 10, False))"),
    "a sum of a set of floats": Case("print(sum({0.1, 0.2, 0.3, 1e16, -1e16}))", may_not_know=True),
    "a sum of a set of ints": Case("print(sum({1, 2, 3}))"),
    "sorting a mixed set": rare("sorted({1, 'a'})"),
    "the minimum of a mixed set": rare("min({2.5, None, 1})"),
    "sorting two types": Case("sorted([3, 1, 2, 'a', 0])"),
    "sorting three types": rare("sorted([2.5, 1.5, 3.5, 4, 'a'])"),
    "sorting with nan": rare("print(sorted([3, 1e999 - 1e999, 2, 1, 5, 4]))"),
    "a dict from a set": rare("print(dict({(3, 4), (1, 2), (5, 6)}))"),
    "a dict display": Case(f"{SHOW}{{p([]): p(2), p(3): p(4)}}"),
    "a long dict display": rare(f"{SHOW}{{p([]): 0, {'p(1): 2, ' * 40}}}"),
    "a set display": Case(f"{SHOW}{{p([]), p(2)}}"),
    "a long set display": rare(f"{SHOW}{{p([]), {'p(1), ' * 40}}}"),
    "the values of %": Case("l = []\nprint('%s %s' % (l, l.append(2)))"),
    "a conversion and a spec": Case("l = []\nprint(f'{l!r:{l.append(2) or 9}}')"),
    "a time minus itself": rare("import time\nt = time.time()\nprint(1 / (t - t))"),
    "a hash as an index": rare("print('ab'[hash('qz')])"),
    "an id as a code point": rare("s = 'qz'\nprint(chr(id(s)))"),
    "a time as an int literal": rare("import time\nprint(int(str(time.time())))"),
    "a rate": Case(
        "import time\na = time.perf_counter()\nsum(range(999))\nprint(5 / (time.perf_counter() - a))",
        may_not_know=True,
    ),
    "a method of another type": rare("print(list.count('abc', 'a'))"),
    "a method of a similar type": rare("s = {1}\ndict.clear(s)\nprint(s)"),
    "a method of its own type": Case("print(list(map(str.upper, 'ab')), list.count([1], 1))"),
    "the type of a method": Case("''.join([str.upper])"),
    "a lambda in a comprehension": Case("[(lambda x: x)() for c in 'a']"),
    "a lambda in a generator": Case("def f():\n    return list((lambda x: x)() for c in 'a')\nf()"),
    "a function that is declared global": Case("def f():\n    global g\n    def g(x): pass\nf()\ng()"),
    "named and unnamed values of %": rare("print('%(a)s %s' % {'a': 1})"),
    "a deep copy of a shared set": Case("import copy\nc = copy.deepcopy([{1}] * 2)\nprint(c[0] is c[1])"),
    "a deep copy of a constant": Case("import copy\nt = ((1,),)\nprint(copy.deepcopy(t) is t)"),
    "a deep copy of a cycle": Case(
        "import copy\nt = ([],)\nt[0].append(t)\nc = copy.deepcopy(t)\nprint(c[0][0] is c, c[0] is t[0])"
    ),
    "equal constant tuples": Case(
        "a = (1, ('q z', None))\ndef f(): return (1, ('q z', None))\nprint(id(a) == id(f()))"
    ),
    "equal tuples of different types": Case("a = (1, 0.0)\nb = (True, -0.0)\nc = (1.0, 0)\nprint(a, b, c)"),
    "the empty tuple": Case("a = tuple([])\nb = tuple([])\nprint(id(a) == id(b))", may_not_know=True),
    "adding the empty tuple": Case("t = (1, [])\nprint(t is t + (), t is () + t)"),
    "an intersection with a list": Case("print({1.0, 2}.intersection([1, 3]), {1}.intersection([1.0, 2]))"),
    "intersection stops early": Case(f"{SHOW}print({{1}}.intersection(map(p, [1, 2])))"),
    "issubset stops early": Case(f"{SHOW}print({{1}}.issubset(map(p, [1, 2])))"),
    "issuperset stops early": Case(f"{SHOW}print({{1}}.issuperset(map(p, [2, 1])))"),
    "isdisjoint stops early": Case(f"{SHOW}print({{1}}.isdisjoint(map(p, [1, []])))"),
    "relations of two sets": Case(
        "a, b = {1, 2}, {1, 2, 3}\nprint(a.issubset(b), a.issuperset(b), b.issuperset(a), a.isdisjoint(b))"
    ),
    "the type of an unknown minimum": rare("import time\nprint(isinstance(min(time.time(), 5), int))"),
    "a float key above the largest int": Case("print(len({9223372036854775807: 1, 2.0**63: 2}))"),
    "a width after a star": rare("print('%*5d' % (3, 1))"),
    "a large power of one": Case(
        "n = 10**10\nprint(1**n, 0**n, (-1)**n, (-1)**(n + 1), 0**(n - n), (-1)**1)"
    ),
    "many unused results": Case(
        "import io\nb = io.StringIO()\nfor i in range(100_001): b.write('x')\nprint(len(b.getvalue()))"
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
@pytest.mark.parametrize("release", MODELLED)
def test_the_answer_is_right_or_is_withheld(binary, python, tmp_path, release, case):
    script = tmp_path / "program.py"
    script.write_text(case.code + "\n", encoding="utf-8")
    real = subprocess.run(
        [python(release), "-W", "ignore", script], env={}, capture_output=True, encoding="utf-8"
    )
    raises, _, message = real.stderr.strip().split("\n")[-1].partition(": ")

    command = [binary, "--json", "-p", release, "-c", case.code]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode == 2:
        if "SyntaxError" in done.stderr.split("\n")[0]:
            assert raises == "SyntaxError", done.stderr
        else:
            assert case.may_refuse, done.stderr
            printed = json.loads(done.stdout)["printed"] if done.stdout else []
            assert printed == real.stdout.splitlines()[: len(printed)]
        return

    model = json.loads(done.stdout)
    assert model.get("raises", "") == raises
    # A traceback adds its suggestion to the message.
    assert recording.fits(model.get("message", ""), message.split(". Did you ")[0])
    if not (case.may_not_know and model["printed"] == [None]):
        assert model["printed"] == real.stdout.splitlines()


# The last statement of each program has several lines, and raises.
MULTILINE_STATEMENTS = [
    "t = (s\n    .upper()\n    .nope())",
    "t = (s\n    .upper()\n    .index(\n        'z'))",
    "t = (s\n    .index('z')\n    .upper())",
    "t = (s\n    .split(*['']))",
    "t = (s\n    .join(\n        int(c) for c in s))",
    "t = (s +\n    s +\n    1)",
    "t = s[\n    5]",
    "t = [\n    c\n    for c in s\n    if c > 1]",
]


@pytest.mark.parametrize("release", MODELLED)
def test_an_exception_has_the_line_of_the_traceback(binary, python, release):
    for statement in MULTILINE_STATEMENTS:
        code = f"s = 'ab'\n{statement}"
        real = subprocess.run([python(release), "-c", code], capture_output=True, encoding="utf-8")
        line = re.findall(r'File "<string>", line (\d+)', real.stderr)[-1]
        model = subprocess.run([binary, "-p", release, "-c", code], capture_output=True, encoding="utf-8")
        assert f"Line {line} raises" in model.stdout, code


@pytest.mark.parametrize("release", MODELLED)
def test_a_power_of_floats_is_right_or_unknown(binary, output, python, seed, release):
    rng = random.Random(f"{seed} {release}")
    bases = [round(rng.uniform(0.01, 100), rng.randint(1, 4)) for _ in range(60)] + [41.0, 3.0, 10.0]
    exponents = [rng.uniform(-140, 140) for _ in range(20)] + [0.5, *range(-5, 35)]
    code = f"for a in {bases}:\n    for b in {exponents}: print(a ** b)"
    model = json.loads(output(binary, "--json", "-p", release, "-c", code))["printed"]
    real = output(python(release), "-c", code).splitlines()
    assert [pair for pair in zip(model, real, strict=True) if pair[0] not in (None, pair[1])] == []
    assert model.count(None) < len(model) / 10
