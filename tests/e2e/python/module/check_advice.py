"""Each piece of advice is applied as it is written, and tracemalloc measures the saving."""

import json
import pickle
import sys
from xml.dom import minidom

from common import Case, memory_of
from pystr_inspect import audit

ROWS = 30_000


class Row:
    def __init__(self, city):
        self.city = city


def rewriter(line, name):
    """A function that runs the line on a variable of that name."""
    scope = {"sys": sys}
    exec(f"def rewrite({name}):\n    {line}\n    return {name}", scope)
    return scope["rewrite"]


class Advice(Case):
    def follow(self, load, remedy, path, name):
        """`load` calls its argument on each thing that it makes."""
        advice = self.advice(audit(load(lambda it: it)), remedy, path)
        rewrite = rewriter(advice.line, name)
        self.assert_saving(advice, memory_of(lambda: load(lambda it: it)) - memory_of(lambda: load(rewrite)))

    def test_intern_values(self):
        for different in (5, 500):

            def load(rewrite, different=different):
                return [Row(rewrite(f"city {number % different}")) for number in range(10 * ROWS)]

            self.follow(load, "intern_values", "[*].city", "city")

    def test_intern_keys(self):
        def load(rewrite):
            return [rewrite(json.loads('{"latitude": 1, "longitude": 2}')) for _ in range(3 * ROWS)]

        self.follow(load, "intern_keys", "[*].keys()", "row")

    def test_drop_utf8_caches(self):
        def load(rewrite):
            names = [f"Łódź, a city in Poland {number}" for number in range(ROWS)]
            pickle.dumps(names)
            return [rewrite(name) for name in names]

        self.follow(load, "drop_utf8_caches", "[*]", "item")

    def test_keep_bytes_where_only_some_shrink(self):
        kinds = ["a long message that ends in one emoji 😀" * 3, "plain", "中文" * 20]

        def load(rewrite):
            return [{"body": rewrite(f"{kinds[number % 3]}{number}")} for number in range(ROWS)]

        self.follow(load, "keep_bytes", "[*]['body']", "body")

    def test_no_line_assigns_to_a_librarys_object(self):
        def track(self, name, value):
            object.__setattr__(self, name, value)

        model = type("Model", (), {"__module__": "some_orm", "__setattr__": track})
        user = type("User", (Row, model), {})
        rows = [user(f"Łódź {number % 5}") for number in range(1000)]
        pickle.dumps([row.city for row in rows])
        document = minidom.parseString(f"<a>{'<b>same text</b>' * 1000}</a>")
        for root, library in ((rows, "some_orm"), (document, "xml")):
            found = {(it.library, it.line) for it in audit(root).advice}
            self.assertEqual(found, {(library, "return sys.intern(value)")})

    def test_none_where_it_would_save_nothing(self):
        self.assertEqual(audit([f"unique {number}" for number in range(ROWS)]).advice, [])
        self.assertEqual(audit([f"{'中文' * 50}{number}" for number in range(ROWS)]).advice, [])
