"""The check_*.py files test the module in the interpreter that runs them, and need no packages."""

import ctypes
import gc
import re
import subprocess
import sys
import tracemalloc
import unittest
from pathlib import Path


def new(text):
    return "".join(list(text))


def texts(count, word="text"):
    return [f"{word} {number}" for number in range(count)]


def unchecked_string(maxchar, points):
    """What C code gets if it calls `PyUnicode_New` with `maxchar` and writes `points` into the result."""
    allocate = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_ssize_t, ctypes.c_uint32)
    s = allocate(("PyUnicode_New", ctypes.pythonapi))(len(points), maxchar)
    unit = ctypes.c_uint8 if maxchar < 0x100 else ctypes.c_uint16 if maxchar < 0x10000 else ctypes.c_uint32
    start = id(s) + sys.getsizeof(s) - (len(points) + 1) * ctypes.sizeof(unit)
    (unit * len(points)).from_address(start)[:] = list(points)
    return s


def printed(picture):
    return " ".join(str(picture).split())


def counts(report):
    """By path, without attribute names, which only some releases keep in each instance."""
    return {path: it.strings for path, it in report.by_path.items() if not path.endswith(".<names>")}


def in_fresh_process(program):
    """Runs a program and returns its output. A crash fails the test."""
    words = [sys.executable, "-X", "faulthandler", "-W", "error", "-c", program]
    return subprocess.check_output(words, cwd=Path(__file__).parent, encoding="utf-8", timeout=900)


def memory_of(load):
    """The bytes that stay allocated for the result of `load`."""
    gc.collect()
    tracemalloc.start()
    try:
        kept = load()  # noqa: F841
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


class Case(unittest.TestCase):
    def assert_counts(self, report, strings):
        once = {id(s): s for s in strings}.values()
        self.assertEqual((report.strings, report.getsizeof), (len(once), sum(map(sys.getsizeof, once))))

    def advice(self, report, remedy, path):
        """The only advice with this remedy and path. The printed report must show it too."""
        [advice] = [it for it in report.advice if (it.remedy, it.path) == (remedy, path)]
        self.assertRegex(printed(report), f"{re.escape(path)}, to save .*{re.escape(advice.line)}")
        return advice

    def assert_saving(self, advice, saved):
        self.assertAlmostEqual(advice.saving, saved, delta=0.1 * saved, msg=advice)
