"""A bill of the whole process can be pasted into a bug report."""

import gc
import io
import json
import pickle
import random
import sys
import types

from common import Case, counts, new, said, texts
from pystr_inspect import audit

#: Each planted secret has this, and nothing else in the process does.
MARK = "zqxj"


def secret(name):
    return new(f"{MARK}-{name}")


def everything_in(result):
    """All the ways in which it can be passed on."""
    forms = [str(result), result._repr_svg_(), json.dumps(result.to_dict()), repr(vars(result))]
    return " ".join([*forms, repr(pickle.dumps(result))])


class Secrets(Case):
    def setUp(self):
        gc.collect()
        self.app = sys.modules["app"] = types.ModuleType("app")
        self.addCleanup(sys.modules.pop, "app")

    def assert_safe(self, result):
        self.assertFalse(MARK in everything_in(result), "a secret shows")

    def plant(self):
        app = self.app
        app.KEY = secret("global")
        app.SETTINGS = {"database": {"password": secret("nested")}}
        app.few = {secret("small"): new("admin"), secret("file"): io.StringIO()}
        app.some = {secret(f"middle{number}"): texts(2) for number in range(500)}
        app.tokens = {secret(f"large{number}"): None for number in range(50_000)}
        app.repeated = [secret("repeated") for _ in range(20_000)]
        app.holder = types.SimpleNamespace(**{secret("attribute"): new("value")})

    def test_no_secret_shows_in_a_bill_or_a_difference(self):
        before = audit()
        self.plant()
        bill = audit()
        for result in (bill, bill - before, before - bill):
            self.assert_safe(result)
            self.assertEqual(next(iter(result.by_path)), "app.tokens.keys()")
            self.assertIn("app.tokens.keys()", said(result))
            self.assertEqual({it.sample for it in result.by_path.values()}, {None})
        self.assertEqual({it.last_sample for it in bill.by_path.values()}, {None})
        found = counts(bill)
        self.assertEqual((found["app.SETTINGS[*][*]"], found["app.few[*]"]), (1, 1))
        self.assertEqual(sum(it.getsizeof for it in bill.by_path.values()), bill.getsizeof)
        self.assertIn("app.few[*]", [it.path for it in bill.skipped])

    def test_samples_on_request_and_for_a_root(self):
        self.plant()
        bill = audit(samples=True)
        self.assertEqual(bill.by_path["app.SETTINGS['database']['password']"].sample, repr(secret("nested")))
        self.assertIn(secret("small"), bill.by_key)
        self.assertIn(secret("large0"), said(bill))
        self.assertEqual(audit(self.app).by_path[".KEY"].sample, repr(secret("global")))
        self.assert_safe(audit(self.app, samples=False))

    def test_no_character_is_quoted(self):
        self.app.text = "a" * 100_000 + "\N{SNOWMAN}"
        self.assertIn("U+2603", said(audit(self.app)))
        bill = audit()
        self.assertNotIn("2603", said(bill))
        self.assertEqual(bill.to_dict()["culprits"], [])

    def test_a_field_of_rows_is_named_and_so_is_a_key_that_leads_to_much(self):
        self.app.rows = [{"town": text} for text in texts(20)]
        self.app.state = {"backlog": [], secret("beside"): texts(3)}
        self.app.state["backlog"] += texts(10)
        before = audit()
        self.app.state["backlog"] += texts(50_000)
        bill = audit()
        self.assertEqual((counts(before)["app.state[*][*]"], counts(bill)["app.state[*][*]"]), (13, 3))
        self.assertEqual((counts(bill)["app.rows[*]['town']"], bill.by_key["town"].strings), (20, 20))
        change = bill - before
        grown = {path: it.strings for path, it in change.by_path.items() if path.startswith("app.")}
        self.assertEqual(grown, {"app.state['backlog'][*]": 50_000})
        self.assert_safe(change)

    def test_a_key_that_reads_like_data_is_hidden_even_then(self):
        token = f"{MARK}{random.Random(1).getrandbits(128):x}"
        self.app.pools = {f"db://ann:{MARK}@host": [new("same text") for _ in range(20_000)]}
        self.app.sessions = [{token: new("same text")} for _ in range(20_000)]
        self.app.users = types.SimpleNamespace(**{token: texts(20_000)})
        bill = audit()
        self.assert_safe(bill)
        for path in ("app.pools[*][*]", "app.sessions[*][*]", "app.users.*[*]"):
            self.assertEqual(counts(bill)[path], 20_000)
        line = self.advice(bill, "intern_values", "app.sessions[*][*]").line
        self.assertEqual(line, "value = sys.intern(value)")
