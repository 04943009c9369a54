"""`inspect`, and the totals of `audit`."""

import ctypes
import enum
import gc
import json
import os
import pickle
import sqlite3
import sys
import unittest
import weakref
from collections import OrderedDict
from unittest import mock

from common import Case, new, printed
from pystr_inspect import _command, _inspect, _memory, audit, inspect


class Loose(str):
    pass


class Slotted(str):
    __slots__ = ()


def field(found, name):
    return next(it for it in found.to_dict()["blocks"][0]["fields"] if it["name"] == name)


def overwrite_last_character(s, size):
    ctypes.c_char.from_address(id(s) + size - 2).value = b"!"


class Inspect(unittest.TestCase):
    def test_any_str(self):
        member = enum.Enum("Colour", {"RED": "rød"}, type=getattr(enum, "StrEnum", str)).RED
        pickled, stored = new("héllo"), new("5 €")
        pickle.dumps(pickled)
        sqlite3.connect(":memory:").execute("select ?", [stored]).connection.close()
        for s in ["", "é", "name", new("a\ud800😀"), Loose("wörd"), Slotted("word"), member, pickled, stored]:
            size, found = sys.getsizeof(s), inspect(s)
            self.assertEqual((found.getsizeof, found.text, found.faults), (size, str.__str__(s), []))
            self.assertEqual((found.to_dict()["seen"]["address"], sys.getsizeof(s)), (hex(id(s)), size))
        self.assertEqual(inspect(pickled).to_dict()["blocks"][1]["bytes"], "héllo\0".encode().hex())
        self.assertIn("7 more for a UTF-8 cache", printed(inspect(pickled)))
        self.assertIn("more for the longer header of a subclass", printed(inspect(member)))

    def test_it_changes_nothing_and_reads_only_the_object(self):
        s = new("héllo")
        before = ctypes.string_at(id(s), sys.getsizeof(s))
        with mock.patch.object(_inspect, "peek", wraps=_memory.peek) as peek:
            found = inspect(s)
            str(found.brief()), str(found.forms())
        self.assertEqual(ctypes.string_at(id(s), sys.getsizeof(s)), before)
        self.assertEqual(max(call.args for call in peek.call_args_list), (id(s), len(before)))
        hashed = str(hash(s))
        self.assertEqual([field(it, "hash")["value"] for it in (found, inspect(s))], ["-1", hashed])

    def test_its_own_references_are_reported_separately(self):
        holders = [new("héllo")] * 3
        found = inspect(holders[0])
        count = field(found, "ob_ref_local" if _memory.describe()["free_threaded"] else "ob_refcnt")["value"]
        self.assertEqual(count - found.to_dict()["seen"]["held"], 3)

    def test_stale_caches_are_faults(self):
        for use, fault in ((hash, "cached hash is stale"), (pickle.dumps, "UTF-8 cache is stale")):
            s = new("héllo")
            size = sys.getsizeof(s)
            use(s)
            overwrite_last_character(s, size)
            found = inspect(s)
            self.assertEqual((found.text, len(found.faults)), ("héll!", 1))
            self.assertIn(fault, found.faults[0])

    def test_errors(self):
        for value in (b"x", None, mock.Mock(spec=str)):
            self.assertRaises(TypeError, inspect, value)
        newer = {**_memory.describe(), "minor": 99, "release": "3.99.0"}
        for call in (inspect, audit):
            with mock.patch.object(_command, "describe", lambda: newer):
                self.assertRaisesRegex(NotImplementedError, "3.99.0 is newer", call, "x")
            with mock.patch.object(sys.implementation, "name", "pypy"):
                self.assertRaisesRegex(NotImplementedError, "only CPython", call, "x")


class Audit(Case):
    def test_records(self):
        line = '{"id": "u%d", "city": "Łódź %d", "tags": ["x\\u0000y", "\\ud800"], "n": 1}'
        rows = [json.loads(line % (number, number % 7)) for number in range(20_000)]
        for row in rows[::3]:
            row["born"] = row["city"]
        before = sum(sys.getsizeof(row["city"]) for row in rows)
        pickle.dumps([row["city"] for row in rows[:100]])
        cities = [row["city"] for row in rows]
        strings = [s for row in rows for s in (*row, row["id"], row["city"], *row["tags"])]

        report = audit(rows)
        self.assert_counts(report, strings)
        self.assert_counts(report.by_key["city"], cities)
        self.assert_counts(report.by_key["born"], cities[::3])
        self.assertEqual(report.utf8_caches, sum(map(sys.getsizeof, cities)) - before)
        self.assertEqual((report.distinct, report.by_key["city"].key_objects), (len(set(strings)), 20_000))
        self.assertRegex(printed(report), "What to do (?=.*Share the keys).*sys.intern.city.")

    def test_every_sort_of_holder(self):
        class Holder:
            __slots__ = ("slot",)

        strings = [new(f"text {number}") for number in range(9)] + [Loose("é"), Slotted("é!")]
        a, b, c, d, e, f, g, h, i, loose, slotted = strings
        holder = Holder()
        holder.slot, index = h, dict.fromkeys(range(2000), i)
        root = [
            (a,),
            {b},
            {c: d, 1: e},
            OrderedDict({f: [g]}),
            holder,
            index,
            {loose: slotted},
            Holder,
            sys,
            len,
        ]
        root.append(root)
        self.assert_counts(audit(root), strings)
        self.assert_counts(audit(a), [a])
        self.assert_counts(audit(None), [])

    def test_advice_names_only_what_it_would_save(self):
        self.assertNotIn("sys.intern", printed(audit([Loose("hello") for _ in range(1000)])))
        wide, dense = "a" * 100 + "😀", "中" * 400
        self.assertEqual(
            audit([wide, dense]).to_dict()["bytes_saving"], sys.getsizeof(wide) - sys.getsizeof(wide.encode())
        )

    def test_a_large_key_is_listed_after_many_others(self):
        body = new("x" * 500)
        many = [{f"key {number}": "small"} for number in range(20_000)]
        report = audit([*many, *[{"body": body, "\udc80": body}] * 2, {"body": body}, *many])
        self.assert_counts(report.by_key["body"], [body])
        self.assert_counts(report.by_key[r"\udc80"], [body])

    def test_it_keeps_nothing_alive(self):
        local = Loose("x")
        watch = weakref.ref(local)
        audit(), audit()
        del local
        gc.collect()
        self.assertIsNone(watch())

    def test_deep_nesting(self):
        root, strings = None, [new(f"level {number}") for number in range(50_000)]
        for s in strings:
            root = [s, root]
        self.assert_counts(audit(root), strings)

    def test_small_objects_side_by_side(self):
        class Plain:
            def __init__(self, x):
                self.x = x

        report = audit([Plain(str(number)) for number in range(200_000)])
        self.assertEqual(report.by_path["[*].x"].strings, 200_000)

    def test_copies_are_found_however_far_apart(self):
        originals = [f"text {number}" for number in range(300_000)]
        copies = [new(s) for s in originals[::7] + originals[::21]]
        report = audit({"a": originals, "b": [{"key": s} for s in copies]})
        size = sum(map(sys.getsizeof, copies))
        self.assertEqual((report.distinct, report.to_dict()["copies"]), (len(originals) + 3, size))
        self.assertEqual(
            (report.by_path["['a'][*]"].copies, report.by_path["['b'][*]['key']"].copies), (0, size)
        )
        self.assertEqual(report.by_key["key"].copies, size)

    def test_large_strings_with_many_references(self):
        large = [new("é" * 3_000_000), new("x" * 3_000_000)]
        rows = [{"a": large[0], "b": large[number % 2]} for number in range(5000)]
        report = audit(rows)
        self.assert_counts(report, [*large, *rows[0]])
        self.assert_counts(report.by_key["b"], large)

    def test_subclasses_of_every_layout(self):
        for slots in (None, (), ("a",), ("__dict__",), ("__weakref__",), ("a", "__weakref__")):
            s = type("Text", (str,), {} if slots is None else {"__slots__": slots})("wörd")
            self.assert_counts(audit([s]), [s])

    def test_a_subclass_counts_with_its_dict(self):
        for slots in (None, ("a", "b", "__dict__")):
            s = type("Text", (str,), {} if slots is None else {"__slots__": slots})("wörd")
            s.a, s.line = {1: 2}, 7
            size = sys.getsizeof(vars(s))
            report = audit([s])
            self.assertEqual(report.by_path["[*]"].getsizeof, sys.getsizeof(s) + size)
            self.assertEqual(report.to_dict()["instance_dicts"], size)


class Platform(unittest.TestCase):
    def test_a_universal_build_is_macos(self):
        for machine in ("arm64", "x86_64"):
            macos = {"platform": "macosx-10.13-universal2", "machine": machine, "wchar": 4}
            real = {**_memory.describe(), **macos}
            with mock.patch.object(_command, "describe", return_value=real):
                self.assertEqual(audit("x").to_dict()["target"]["platform"], f"macos-{machine}")

    def test_a_missing_binary_is_explained(self):
        with mock.patch.dict(os.environ, PYSTR_INSPECT_BINARY=""), mock.patch.object(
            _command, "NAME", "absent"
        ):
            self.assertRaisesRegex(
                FileNotFoundError, "--target.*PYSTR_INSPECT_BINARY", _command.find.__wrapped__
            )
