"""`audit()` of the whole process, what grew, and other threads."""

import functools
import gc
import sys
import sysconfig
import threading
import types
from unittest import mock

from common import Case, counts, in_fresh_process, printed, texts
from pystr_inspect import _resident, audit

IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
#: The interpreter's own caches vary by a few strings. A fault that these tests look for adds hundreds.
NOISE = 50

BUSY = """
import threading, time
from pystr_inspect import audit

class Row:
    pass

def small(number):
    text = f"made {number}"
    return text + "!"

def call():
    for number in range(1000):
        small(number)

def churn():
    for row, record in shared:
        row.extra = record["extra"] = small(1)
        items.append(tuple(small(number) for number in range(3)))
    for row, record in shared:
        del row.extra, record["extra"]
    items.clear()

def repeat_until_done(work):
    while not done.is_set():
        work()

shared, items = [(Row(), {}) for _ in range(300)], []
steady = [f"steady {number}" for number in range(5000)]
done, errors = threading.Event(), []
threading.excepthook = errors.append
threads = [threading.Thread(target=repeat_until_done, args=[work], daemon=True) for work in (call, churn)]
for thread in threads:
    thread.start()
found = {audit().by_path["__main__.steady[*]"].strings for _ in range(%d)}
done.set()
for thread in threads:
    thread.join()
print(found, errors)
"""

# The imports leave garbage, which is collected first. Any that the audits leave then stays, and shows.
TWICE = """
import gc
from pystr_inspect import audit, inspect
kept = [audit(), inspect("é!")]
kept.append(audit() - kept[0])
gc.collect()
gc.disable()
before = audit()
kept.append(before - kept[0])
change = audit() - before
print(len(before.by_path), sum(abs(it.strings) for it in change.by_path.values()))
"""

FIRST_TWO = """
from pystr_inspect import audit
before = audit()
print((audit() - before).strings)
"""

# The cache of attribute lookups holds each name until another one happens to take its place.
LOOKUPS = """
import gc, sys
from pystr_inspect import audit
audit()
gc.collect()
before = audit()
for _ in range(1000):
    hasattr(before, sys.intern(f"missing{_}"))
change = audit() - before
print(sum(abs(it.strings) for it in change.by_path.values()))
"""

# In a process that has done other work, the allocator may reuse memory that is resident already.
GROWTH = """
from pystr_inspect import _resident, audit
audit()
by_audit, by_ps = audit().process_memory, _resident.from_ps()
text = "x" * 200_000_000
print(_resident.from_ps() - by_ps, audit().process_memory - by_audit)
"""

# Some releases intern each part of a path, and some never free an interned string.
INTERNING = """
import gc, pathlib, sys
from pystr_inspect import audit
before = audit()
gc.collect()
blocks = sys.getallocatedblocks()
for number in range(100_000):
    sys.intern(pathlib.Path(f"/srv/name{number}").name)
gc.collect()
kept = sys.getallocatedblocks() - blocks
change = audit() - before
print(kept, change.immortal_interned or 0, change)
"""


class Process(Case):
    def setUp(self):
        gc.collect()
        # Restoring all of sys.modules would make each test import ctypes again, and count the garbage.
        self.app = sys.modules["app"] = types.ModuleType("app")
        self.addCleanup(sys.modules.pop, "app")

    def test_paths_start_at_a_modules_name(self):
        def remember(seen=texts(3000, "default")):  # noqa: B008
            return seen

        self.app.cache = dict(enumerate(texts(1000)))
        self.app.Settings = type("Settings", (), {"names": texts(2000)})
        self.app.remember = remember
        self.app.lookup = functools.lru_cache(maxsize=None)("cached {}".format)
        for number in range(4000):
            self.app.lookup(number)
        alias, local = self.app.cache, texts(5000)  # noqa: F841
        found = {count: path for path, count in counts(audit()).items()}
        self.assertEqual(found[1000], "app.cache[*]")
        self.assertEqual(found[2000], "app.Settings.names[*]")
        self.assertEqual(found[3000], "app.remember.__defaults__[0][*]")
        self.assertEqual(found[4000], "app.lookup.<inside>[*]")
        # The test runner imports this module by a name that is in no code.
        self.assertRegex(found[5000], r"^\*\..*_modules_name\.<locals>\.local\[\*\]$")

    def test_a_script_without_a_module(self):
        scope = {"__name__": "script", "audit": audit, "rows": texts(1000)}
        exec("report = audit(samples=True)", scope)
        self.assertEqual(counts(scope["report"])["script.rows[*]"], 1000)

    def test_what_grew(self):
        self.app.leak, self.app.queue, self.app.steady = texts(100), texts(2000), texts(3000)
        before, gone = audit(), sum(map(sys.getsizeof, self.app.queue))
        self.app.leak += texts(5000, "leaked")
        self.app.queue.clear()
        change, grown = audit(samples=True) - before, sum(map(sys.getsizeof, self.app.leak[100:]))
        largest = [(path, it.strings, it.getsizeof) for path, it in change.by_path.items()][:2]
        self.assertEqual(largest, [("app.leak[*]", 5000, grown), ("app.queue[*]", -2000, -gone)])
        self.assertNotIn("app.steady[*]", change.by_path)
        self.assertAlmostEqual(change.strings, 3000, delta=NOISE)
        self.assertRegex(printed(change), r"app.leak\[\*\] \+5,000 .* app.queue\[\*\] -2,000")
        self.assertEqual(change.by_path["app.leak[*]"].sample, repr(self.app.leak[-1]))
        self.assertRaises(TypeError, lambda: before - 1)
        self.assertRaisesRegex(ValueError, "whole process", lambda: before - audit([]))

    def test_a_tiny_change_beside_a_leak_is_not_printed(self):
        change = audit({"leak": texts(5000), "stir": texts(1)}) - audit({"leak": [], "stir": []})
        self.assertEqual(list(change.by_path), ["['leak'][*]", "['stir'][*]"])
        self.assertRegex(printed(change), r"'leak'.*by_path for 1 more path")
        self.assertNotIn("stir", printed(change))

    def test_a_dict_that_outgrows_its_named_keys_shows_only_what_it_gained(self):
        values = texts(70)
        cache = {f"it's [{number}].\\": [values[number]] for number in range(60)}
        before = audit({"cache": cache})
        cache.update({f"new {number}": [values[number]] for number in range(60, 70)})
        after = audit({"cache": cache})
        for change, sign in ((after - before, 1), (before - after, -1)):
            found = {path: sign * it.strings for path, it in change.by_path.items()}
            self.assertEqual(found, {"['cache'][*][*]": 10, "['cache'].keys()": 10})

    def test_its_own_results_are_left_out(self):
        paths_in_a_report, changed = map(int, in_fresh_process(TWICE).split())
        self.assertGreater(paths_in_a_report, 4 * NOISE)
        self.assertLess(changed, NOISE)

    def test_the_first_audit_leaves_almost_no_strings_behind(self):
        self.assertLess(int(in_fresh_process(FIRST_TWO)), 15)

    def test_names_that_only_the_interpreter_remembers_are_left_out(self):
        self.assertLess(int(in_fresh_process(LOOKUPS)), NOISE)

    def test_immortal_strings_that_only_the_intern_table_holds(self):
        kept, reported, *words = in_fresh_process(INTERNING).split()
        self.assertAlmostEqual(int(reported), int(kept), delta=5000)
        if int(kept) > 50_000:
            self.assertIn(f"The intern table grew by {int(reported):,} immortal strings", " ".join(words))

    def test_a_string_that_garbage_shares_has_one_path_in_any_order(self):
        gc.disable()
        self.addCleanup(gc.enable)
        for names in (["First", "Second"], ["Second", "First"]):
            [shared] = texts(1, "shared")
            for name in names:
                holder = type(name, (), {"__module__": "app", "__slots__": ("itself", "text")})()
                holder.itself, holder.text = holder, shared
            del holder, shared
            found = [path for path in audit(samples=True).by_path if path.startswith("<other app.")]
            self.assertEqual(found, ["<other app.First>.text"])
            gc.collect()

    def test_the_memory_of_the_process_grows_with_a_string(self):
        by_ps, by_audit = map(int, in_fresh_process(GROWTH).split())
        self.assertAlmostEqual(by_audit, 200e6, delta=40e6)
        self.assertAlmostEqual(by_ps, 200e6, delta=40e6)

    def test_ps_counts_in_kibibytes(self):
        with mock.patch("subprocess.check_output", return_value=b" 2048\n"):
            self.assertEqual(_resident.from_ps(), 2 * 1024 * 1024)

    def test_the_strings_share_of_memory(self):
        self.app.text = "x" * 200_000_000
        report = audit()
        self.assertIn(f"{100 * report.getsizeof // report.process_memory}% of", printed(report))
        self.assertIsNone(audit([]).process_memory)

    def test_another_threads_locals_are_counted_or_named_as_skipped(self):
        def wait():
            mine = tuple(texts(1234))  # noqa: F841
            ready.set()
            done.wait()

        ready, done = threading.Event(), threading.Event()
        threading.Thread(target=wait).start()
        ready.wait()
        report = audit()
        done.set()
        threads = [it.count for it in report.skipped if it.what == "threads"]
        if IS_FREE_THREADED:
            self.assertEqual(threads, [1])
            self.assertIn("1 other thread", printed(report))
        else:
            [path] = [path for path, count in counts(report).items() if count == 1234]
            self.assertEqual((threads, path.endswith("wait.<locals>.mine[*]")), ([], True))

    def test_while_threads_run(self):
        self.assertEqual(in_fresh_process(BUSY % (50 if IS_FREE_THREADED else 2)), "{5000} []\n")

    def test_inside_a_tuple_that_is_being_filled(self):
        self.assertEqual(len(tuple(audit().strings for _ in range(2))), 2)
