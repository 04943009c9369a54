"""The paths of strings, the objects that an audit skips, and that it modifies nothing."""

import array
import builtins
import collections
import dataclasses
import functools
import gc
import io
import json
import os
import re
import tempfile
import types
import unittest

from common import Case, counts, memory_of, printed, texts
from pystr_inspect import audit


class Plain:
    pass


@dataclasses.dataclass
class Row:
    city: str
    tags: list = None
    note: str = "no note"


@dataclasses.dataclass
class Node:
    value: str
    left: object = None
    right: object = None


class Slots:
    __slots__ = ("__secret", "city", "unset")

    def __init__(self, city):
        self.city, self.__secret = city, city + "!"


def set_from_outside(city):
    row = Plain()
    setattr(row, "".join(["ci", "ty"]), city)
    return row


def closure(cache):
    return lambda: cache


class Paths(Case):
    def test_rows_of_every_sort(self):
        point = collections.namedtuple("Point", "x city")
        for make, paths in [
            (set_from_outside, ["[*].city"]),
            (lambda s: Row(s, [s + "!"], None), ["[*].city", "[*].tags[*]"]),
            (Slots, ["[*].city", "[*]._Slots__secret"]),
            (lambda s: point(1, s), ["[*].city"]),
            (lambda s: (1, 2, s), ["[*][2]"]),
            (lambda s: (*range(99), s), ["[*][99]"]),
            (lambda s: types.SimpleNamespace(city=s), ["[*].city"]),
            (lambda s: {1: {s}}, ["[*][*][*]"]),
            (lambda s: collections.deque([s]), ["[*][*]"]),
            (lambda s: {s: 1}, ["[*].keys()"]),
            (closure, ["[*].<closure>.cache"]),
            (lambda s: functools.partial(len, s), ["[*].args[0]"]),
        ]:
            with self.subTest(paths):
                self.assertEqual(counts(audit([make(s) for s in texts(4097)])), dict.fromkeys(paths, 4097))

    def test_dicts(self):
        for kind in (dict, collections.OrderedDict, collections.Counter):
            rows = [kind({"city": s}) for s in texts(5000)]
            self.assertEqual(counts(audit(rows)), {"[*]['city']": 5000, "[*].keys()": 1})
        self.assertEqual(counts(audit({"city": texts(9)})), {"['city'][*]": 9, ".keys()": 1})
        for size in (100, 5000):
            index = {s: {"city": s + "!"} for s in texts(size)}
            self.assertEqual(counts(audit(index)), {"[*]['city']": size, ".keys()": size, "[*].keys()": 1})
        different = [{s: s + "!"} for s in texts(5000)]
        self.assertEqual(counts(audit(different)), {"[*][*]": 5000, "[*].keys()": 5000})

    @unittest.skipUnless(hasattr(builtins, "frozendict"), "it came with 3.15")
    def test_frozendicts(self):
        for kind in (builtins.frozendict, type("Frozen", (builtins.frozendict,), {})):
            for size in (1000, 5000):
                self.assertEqual(counts(audit(kind(dict.fromkeys(texts(size))))), {".keys()": size})
            rows = [kind(city=s) for s in texts(100)]
            self.assertEqual(counts(audit(rows)), {"[*]['city']": 100, "[*].keys()": 1})

    def test_types_of_the_standard_library_that_the_collector_does_not_traverse(self):
        with tempfile.NamedTemporaryFile() as file, os.scandir(os.path.dirname(file.name)) as entries:
            [entry] = [it for it in entries if it.path == file.name]
        self.assert_counts(audit(entry), [entry.name, entry.path])
        match = re.match("te.t", texts(1)[0])
        self.assert_counts(audit(match), [match.string, match.re.pattern])
        letters = array.array("w" if "w" in array.typecodes else "u", "text")
        unseen = audit([letters, array.array("i", [1])]).unseen
        self.assertEqual([it.nbytes for it in unseen], [4 * letters.itemsize])

    def test_the_largest_path_comes_first(self):
        report = audit([Row("x" * 100 + s, [s]) for s in texts(1000)])
        self.assertEqual(list(counts(report)), ["[*].city", "[*].tags[*]", "[*].note"])
        self.assertRegex(printed(report), r"Where the strings are .*?\[\*\]\.city 1,000 [\d.]+ kB 0 B 'xxxx")

    def test_a_shared_string_counts_under_the_shorter_path(self):
        shared = texts(100)
        self.assertEqual(counts(audit(([[list(shared)]], shared))), {"[1][*]": 100})

    def test_recursive_paths_are_abbreviated(self):
        chain = None
        for s in texts(20_000):
            chain = Node(s, chain)
        expected = {".value": 1, ".left.value": 1, ".left.left.value": 1, "[...].value": 19_997}
        self.assertEqual(counts(audit(chain)), expected)

        def tree(depth):
            return Node(f"at {depth}", tree(depth - 1), tree(depth - 1)) if depth else None

        found = counts(audit(tree(13)))
        self.assertEqual(sum(found.values()), 2**13 - 1)
        self.assertLess(len(found), 30)

    def test_objects_with_several_links_are_grouped_by_class(self):
        nodes = [Node(s) for s in texts(5000)]
        for number, node in enumerate(nodes):
            node.left, node.right = nodes[number - 1], [nodes[7 * number % len(nodes)]]
        found = counts(audit({"graph": nodes[1]}))
        self.assertGreater(found["['graph'][...]Node.value"], 4980)
        self.assertLess(len(found), 20)

    def test_nested_objects_of_one_class_keep_their_paths(self):
        root = Plain()
        root.database = Plain()
        root.database.replica = Plain()
        root.database.replica.hosts = texts(3)
        self.assertEqual(counts(audit(root)), {".database.replica.hosts[*]": 3})

    def test_a_long_ring(self):
        nodes = [Node(s) for s in texts(10_000)]
        for node, following in zip(nodes, nodes[1:] + nodes[:1]):
            node.left, following.right = following, node
        self.assertEqual(sum(counts(audit(nodes[0])).values()), len(nodes))


class Skipping(Case):
    def test_a_closure_is_the_same_anywhere(self):
        function = closure(texts(100))
        self.assert_counts(audit(function), function())
        self.assert_counts(audit([function]), function())

    def test_it_says_where_it_stopped(self):
        report = audit({"text": "x!", "parser": json, "kinds": [Row, Node], "file": io.StringIO("hidden")})
        found = {(it.what, it.type, it.count, it.path) for it in report.skipped}
        expected = {
            ("code", "module", 1, "['parser']"),
            ("code", "type", 2, "['kinds'][*]"),
            ("opaque", "_io.StringIO", 1, "['file']"),
        }
        self.assertEqual(found, expected)
        self.assertIn("['parser']", printed(report))
        self.assertNotIn("No change would save", printed(report))
        self.assertEqual(audit([Row("x!", [1.5, b""])]).skipped, [])

    def test_a_root_that_is_code_is_entered(self):
        module = types.ModuleType("app")
        module.cache = texts(50)
        self.assertEqual(counts(audit(module))[".cache[*]"], 50)
        self.assertEqual(counts(audit(type("Holder", (), {"cache": texts(50)})))[".cache[*]"], 50)


class SideEffects(Case):
    def test_it_runs_none_of_the_users_code(self):
        calls = []

        def spy(name):
            def method(*args):
                calls.append(name)
                raise AttributeError(name)

            return method

        hooks = "getattribute getattr eq hash len iter getitem bool repr str sizeof contains reversed"
        spies = {f"__{name}__": spy(name) for name in hooks.split()}
        spies.update({name: spy(name) for name in ("keys", "values", "items", "encode", "isascii")})
        meta = type("Meta", (type,), dict(spies))
        spies.update(__class__=property(spy("class")), lazy=functools.cached_property(spy("lazy")))
        strings, objects = iter(texts(1000)), []
        for base in (object, list, tuple, dict, set, str, collections.deque) * 2:
            kind = meta("Spy", (base,), dict(spies))
            for number in range(3):
                content = [] if base is object else [{next(strings): 1} if base is not str else next(strings)]
                objects.append(kind(*content))
                if base is not dict or number:
                    object.__setattr__(objects[-1], "lazy" if number else "city", next(strings))
        used = int(next(strings).split()[1])
        calls.clear()
        found = sum(counts(audit(objects)).values())
        audit()
        self.assertEqual((calls, found), ([], used))

    def test_no_instance_grows_a_dict(self):
        def load(look):
            rows = [make(s) for s in texts(5000) for make in (set_from_outside, Row, closure, ValueError)]
            look(rows)
            return rows

        audit()
        untouched = memory_of(lambda: load(len))
        for look in (audit, lambda rows: audit()):
            self.assertLess(memory_of(functools.partial(load, look)) - untouched, 100_000)

    def test_a_report_holds_none_of_the_strings(self):
        key, value = texts(2)
        report, reached = audit([{key: value}]), {}
        pending = [report, report - audit(None)]
        while pending:
            part = pending.pop()
            if id(part) not in reached and not isinstance(part, type):
                reached[id(part)] = part
                pending += [*gc.get_referents(part), *(part if isinstance(part, dict) else ())]
        self.assertIn(key, [it for it in reached.values() if isinstance(it, str)])
        self.assertFalse({id(key), id(value)} & reached.keys())
