"""A report of the whole process can be pasted into a bug report."""

import collections
import dataclasses
import gc
import io
import json
import pickle
import sys
import tempfile
import types
from pathlib import Path

from common import Case, counts, in_fresh_process, new, printed, texts
from pystr_inspect import audit

#: Each planted secret has this, and nothing else in the process does.
MARK = "zqxj"
#: Ordinary words, names of people, and tokens. No code has one of them as an identifier.
WORDS = [
    "marmalade",
    "Wednesday",
    "Ann Example",
    "ann_example",
    "Zoë",
    "hunter2",
    "fQxTbLw",
    "9f86d081884c7d65",
]

# The top-level code of both modules has been freed by the time of the audit.
SHOP = "import warehouse"
WAREHOUSE = """
import dataclasses

@dataclasses.dataclass
class Crate:
    contents: str

shelves = [Crate(f"text {number}") for number in range(1234)]
globals()["marmalade"] = [f"text {number}" for number in range(2345)]  # marmalade
"""
IMPORT_AND_AUDIT = """
import sys
sys.path.append(%r)
import shop
from pystr_inspect import audit
found = {it.strings: path for path, it in audit().by_path.items()}
print(found[1234], found[2345])
"""

# Each process has its own key for the ids of hidden steps.
STEP_IDS = """
import json
from pystr_inspect import audit
print(*json.loads(audit({"hunter2": "value"}, samples=False)._totals)["steps"])
"""


def secret(name):
    return new(f"{MARK}-{name}")


def everything_in(result):
    """Every form in which a result can be shared."""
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

    def test_no_secret_shows_in_a_report_or_a_difference(self):
        before = audit()
        self.plant()
        report = audit()
        for result in (report, report - before, before - report):
            self.assert_safe(result)
            self.assertEqual(next(iter(result.by_path)), "app.tokens.keys()")
            self.assertIn("app.tokens.keys()", printed(result))
            self.assertEqual({it.sample for it in result.by_path.values()}, {None})
        self.assertEqual({it.last_sample for it in report.by_path.values()}, {None})
        found = counts(report)
        self.assertEqual((found["app.SETTINGS[*][*]"], found["app.few[*]"]), (1, 1))
        self.assertEqual(sum(it.getsizeof for it in report.by_path.values()), report.getsizeof)
        self.assertIn("app.few[*]", [it.path for it in report.skipped])

    def test_samples_on_request_and_for_a_root(self):
        self.plant()
        report = audit(samples=True)
        self.assertEqual(
            report.by_path["app.SETTINGS['database']['password']"].sample, repr(secret("nested"))
        )
        self.assertIn(secret("small"), report.by_key)
        self.assertIn(secret("large0"), printed(report))
        self.assertEqual(audit(self.app).by_path[".KEY"].sample, repr(secret("global")))
        self.assert_safe(audit(self.app, samples=False))

    def test_no_character_is_quoted(self):
        self.app.text = "a" * 100_000 + "\N{SNOWMAN}"
        self.assertIn("U+2603", printed(audit(self.app)))
        report = audit()
        self.assertNotIn("2603", printed(report))
        self.assertEqual(report.to_dict()["culprits"], [])

    def plant_as_names(self, word):
        """Uses the word in each position from which a report takes a name."""

        def copies():
            return [new("same text") for _ in range(3000)]

        holder = type(word, (), {"__module__": word, "__setattr__": lambda *_: None})
        nodes = [holder() for _ in range(300)]
        for number, node in enumerate(nodes):
            vars(node).update(
                text=new("same text" * 99), left=nodes[number - 1], right=nodes[7 * number % 300]
            )
        module = sys.modules[f"app.{word}"] = types.ModuleType(word)
        self.addCleanup(sys.modules.pop, f"app.{word}")
        setattr(module, word, copies())
        garbage = holder()
        vars(garbage).update(itself=garbage, text=new("garbage"))
        planted = [
            {word: copies()},
            [{word: text} for text in copies()],
            types.SimpleNamespace(**{word: copies()}),
            [types.SimpleNamespace(**{word: text}) for text in copies()],
            type(word, (io.StringIO,), {"__module__": word})(),
            nodes[1],
        ]
        if word.isidentifier():
            planted.append(collections.namedtuple(word, [word])(copies()))
            planted.append(dataclasses.make_dataclass(word, [word])(copies()))
            planted.append(type(word, (), {"__slots__": [word]})())
            setattr(planted[-1], word, copies())
        return planted

    def test_no_word_from_data_shows_as_a_key_or_a_name(self):
        gc.disable()
        self.addCleanup(gc.enable)
        before = audit()
        self.app.planted = [self.plant_as_names(new(word)) for word in WORDS]
        report, of_root = audit(), audit(self.app.planted, samples=False)
        self.assertEqual((report.by_key, of_root.by_key), ({}, {}))
        self.assertIn("audit(root) and samples=True show them", printed(report))
        results = [report, report - before, before - report, of_root, of_root - audit(None, samples=False)]
        hidden, shown = " ".join(map(everything_in, results)), everything_in(audit(samples=True))
        self.assertEqual([word for word in WORDS if word in hidden or json.dumps(word)[1:-1] in hidden], [])
        self.assertEqual([word for word in WORDS if word not in shown], [])

    def test_the_identifiers_in_the_source_of_a_module_are_shown(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "shop.py").write_text(SHOP)
            Path(folder, "warehouse.py").write_text(WAREHOUSE)
            paths = in_fresh_process(IMPORT_AND_AUDIT % folder).split()
        self.assertEqual(paths, ["warehouse.shelves[*].contents", "warehouse.*[*]"])

    def test_a_report_has_no_hash_against_which_a_guess_can_be_checked(self):
        first, second = (set(in_fresh_process(STEP_IDS).split()) for _ in range(2))
        self.assertEqual((len(first), first & second), (3, set()))

    def test_a_new_variable_is_not_merged_with_hidden_names(self):
        setattr(self.app, secret("variable"), texts(10))
        self.app.state = {"backlog": texts(10)}
        before = audit()
        self.app.leak = texts(5000)
        self.app.state["backlog"] += texts(3000)
        for samples, path in ((False, "app.state[*][*]"), (True, "app.state['backlog'][*]")):
            change = audit(samples=samples) - before
            grown = {path: it.strings for path, it in change.by_path.items() if path.startswith("app.")}
            self.assertEqual(grown, {"app.leak[*]": 5000, path: 3000})

    def test_advice_names_no_key(self):
        self.app.sessions = [{"town": new("same text")} for _ in range(20_000)]
        line = self.advice(audit(), "intern_values", "app.sessions[*][*]").line
        self.assertEqual(line, "value = sys.intern(value)")
