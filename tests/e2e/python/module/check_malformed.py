"""Strings that C code created incorrectly."""

import ctypes
import pickle
import sys
import unittest

from common import Case, new, printed, unchecked_string
from pystr_inspect import Malformed, audit, inspect

#: The maxchar that was passed to PyUnicode_New, and the code points that were written.
MISTAKES = [
    (0xFF, b"hello"),
    (0xFFFF, b"hello"),
    (0x10FFFF, b"hello"),
    (0xFFFF, "héllo".encode("latin-1")),
    # Its excess size equals that of a UTF-8 cache.
    (0x10FFFF, [*map(ord, "中文a")]),
    (0x7F, "héllo".encode()),
    (0x7F, b"\xff\0\xcd\x80\x80\x80\x80\x80\x80\x80"),
    (0x10FFFF, [0x1F600, 0x110000]),
    (0x10FFFF, [0xCDCDCDCD] * 3),
]


@unittest.skipIf(hasattr(sys, "gettotalrefcount"), "a debug build aborts on a malformed string")
class MalformedStrings(Case):
    def test_inspect_has_no_text_for_a_code_point_that_is_out_of_range(self):
        for point in (0x110000, 0xFFFFFFFF):
            found = inspect(unchecked_string(0x10FFFF, [0x1F600, point]))
            self.assertIsNone(found.text)
            self.assertTrue(found.faults)
        self.assertIn("U+10FFFF", inspect(unchecked_string(0x10FFFF, [0x110000])).faults[0])

    def test_an_audit_counts_them_and_finds_no_cache(self):
        for maxchar, points in MISTAKES:
            for valid in ([], ["plain"], ["é!", "中文", "😀", "a\0b"]):
                with self.subTest(maxchar=maxchar, points=points, valid=valid):
                    strings = [unchecked_string(maxchar, points) for _ in range(2)] + [*map(new, valid)]
                    report = audit([strings, strings[:1]])
                    self.assertEqual(report.malformed, [Malformed("[*][*]", 2)])
                    self.assert_counts(report, strings)
                    found = report.by_path["[*][*]"]
                    self.assertEqual((found.utf8_caches, found.wstr_caches, found.copies), (0, 0, 0))
                    self.assertIn("2 malformed strings", printed(report))
                    self.assertIn("Fix the C code", printed(report))
                    self.assertNotIn("is in caches", printed(report))

    def test_valid_strings_with_caches_are_not_malformed(self):
        strings = [new(text) for text in ("hello", "héllo", "中文a", "a😀", "\ud800😀")]
        pickle.dumps(strings)
        if sys.version_info < (3, 12):
            for s in strings:
                ctypes.pythonapi.PyUnicode_AsUnicode(ctypes.py_object(s))
        self.assertEqual((audit(strings).malformed, audit().malformed), ([], []))
