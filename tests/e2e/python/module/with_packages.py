"""`audit` of numpy, pandas and pyarrow objects. It runs under pandas 2 and under pandas 3."""

import sys

import numpy
import pandas
import pyarrow
from common import Case, counts, memory_of, printed, texts
from pystr_inspect import audit

ROWS = 5000


def objects(strings):
    return pandas.Series(strings, dtype=object)


def unseen(report):
    return {it.path: it.nbytes for it in report.unseen}


class Numpy(Case):
    def test_object_arrays(self):
        strings = texts(ROWS * 2)
        array = numpy.array(strings, dtype=object)
        for same in (array, array.reshape(2, -1).T, numpy.ma.masked_array(array)):
            self.assertEqual(counts(audit([same]))["[*][*]"], len(strings))
        self.assert_counts(audit(array), strings)

    def test_records_and_fixed_text(self):
        array = numpy.zeros(ROWS, dtype=[("city", object), ("code", "U8"), ("size", int)])
        array["city"] = texts(ROWS)
        report = audit(array)
        self.assertEqual((counts(report), unseen(report)), ({"['city'][*]": ROWS}, {"['code']": ROWS * 32}))
        self.assertEqual(audit(numpy.arange(9)).unseen, [])

    def test_one_row_of_a_structured_array(self):
        array = numpy.zeros(9, dtype=[("city", object), ("code", "U8")])
        array["city"] = texts(9)
        for row in (array[3], array.view(numpy.recarray)[3]):
            report = audit(row)
            self.assert_counts(report, [array["city"][3]])
            self.assertEqual(
                (unseen(report), [it.what for it in report.skipped]), ({"['code']": 32}, ["view"])
            )
        self.assertEqual([it.what for it in audit(array.flat).skipped], ["opaque"])

    def test_a_shared_buffer_counts_once(self):
        for array in (numpy.array(texts(ROWS)), pyarrow.array(texts(ROWS))):
            size = sum(unseen(audit([array, array[:], array[10:]])).values())
            self.assertAlmostEqual(size, array.nbytes, delta=8)

    def test_the_long_texts_of_a_string_dtype(self):
        strings = texts(ROWS, "é" * 100)

        def load():
            return numpy.array(strings, dtype=numpy.dtypes.StringDType())

        # The first conversion fills the strings' UTF-8 caches. The array's arena grows by quarters.
        [size] = unseen(audit(load())).values()
        self.assertTrue(size <= memory_of(load) <= 1.3 * size, (size, memory_of(load)))

    def test_a_slice_says_that_it_keeps_more(self):
        report = audit(numpy.array(texts(ROWS), dtype=object)[:10])
        self.assertEqual((report.strings, [it.what for it in report.skipped]), (10, ["view"]))


class Pandas(Case):
    def test_columns_against_memory_usage(self):
        frame = pandas.DataFrame({"n": range(ROWS), "city": texts(ROWS, "é"), 7: texts(ROWS)}, dtype=object)
        frame.index = pandas.Index(texts(ROWS, "row"), dtype=object)
        report, usage = audit(frame), frame.memory_usage(deep=True) - frame.memory_usage()
        for path, label in (("['city'][*]", "city"), ("[7][*]", 7), (".index[*]", "Index")):
            self.assertEqual(report.by_path[path].getsizeof, usage[label])
        self.assertEqual((report.strings, report.unseen, report.skipped), (3 * ROWS + 2, [], []))
        self.assertEqual(counts(audit(frame["city"]))["[*]"], ROWS)

    def test_memory_usage_counts_a_shared_string_in_every_row(self):
        column = objects(texts(1) * ROWS)
        size = audit(column).getsizeof
        self.assertEqual(size, sys.getsizeof(column[0]))
        self.assertEqual(column.memory_usage(deep=True) - column.memory_usage(), ROWS * size)

    def test_categories_and_other_wrappers(self):
        kinds = pandas.Index(texts(7, "kind"), dtype=object)
        columns = {
            "kind": pandas.Categorical.from_codes([0, 6] * 50, kinds),
            "name": pandas.array(texts(100), dtype="string[python]"),
            "tags": objects([[s] for s in texts(100, "tag")]),
        }
        frame = pandas.DataFrame(columns)
        found = counts(audit(frame))
        self.assertEqual(found["['kind'][*]"], 7)
        self.assertEqual((found["['name'][*]"], found["['tags'][*][*]"]), (100, 100))
        index = pandas.MultiIndex(levels=[kinds, range(3)], codes=[[0], [0]])
        self.assertEqual(counts(audit(pandas.Series([1], index=index))), {".index[*]": 7})

    def test_arrow_text_is_listed_and_not_converted(self):
        frame = pandas.DataFrame({"city": pandas.array(texts(ROWS), dtype="string[pyarrow]")})
        before = pyarrow.total_allocated_bytes()
        report = audit(frame)
        self.assertEqual(unseen(report)["['city']"], frame.memory_usage(deep=True)["city"])
        self.assertLess(report.strings, 5)
        self.assertEqual(pyarrow.total_allocated_bytes(), before)
        self.assertIn("not held as str objects", printed(report))
        self.assertNotIn("No change would save", printed(report))

    def test_arrow_text_that_grows_is_a_change(self):
        steady, leaked = pyarrow.array(texts(10)), pyarrow.array(texts(ROWS))
        change = audit({"steady": steady, "leak": leaked}) - audit({"steady": steady, "leak": None})
        self.assertEqual(change.unseen, {"['leak']": leaked.nbytes})
        self.assertIn("not held as str objects changed by +", printed(change))

    def test_a_default_frame_is_accounted_for(self):
        frame = pandas.DataFrame({"city": texts(ROWS)})
        report, usage = audit(frame), frame.memory_usage(deep=True)["city"]
        if frame["city"].dtype == object:
            self.assertEqual(report.by_path["['city'][*]"].getsizeof + 8 * ROWS, usage)
        else:
            self.assertEqual(unseen(report)["['city']"], usage)

    def test_in_the_whole_process(self):
        global FRAME
        FRAME = pandas.DataFrame({"city": objects(texts(ROWS))})
        FRAME["name"] = pandas.array(texts(ROWS), dtype="string[pyarrow]")
        report = audit()
        self.assertEqual(counts(report)["*.FRAME[*][*]"], ROWS)
        self.assertEqual([it.path for it in report.unseen if it.nbytes > ROWS * 8], ["*.FRAME[*]"])

    def test_column_labels_are_hidden_without_samples(self):
        columns = {"ann@example.org": ["".join("same text") for _ in range(ROWS)], "city": texts(ROWS)}
        report = audit(pandas.DataFrame(columns, dtype=object), samples=False)
        self.assertEqual(counts(report)["[*][*]"], 2 * ROWS)
        self.assertIn("category", report.advice[0].line)
        self.assertNotRegex(printed(report) + str(report.to_dict()), "ann@|city")

    def test_field_names_are_hidden_without_samples(self):
        records = numpy.zeros(9, dtype=[("marmalade", "U8")])
        report = audit([records, pyarrow.table({"marmalade": [{"marmalade": "x"}]})], samples=False)
        self.assertEqual([it.path for it in report.unseen], ["[*][*]", "[*][*]"])
        self.assertNotIn("marmalade", printed(report) + str(report.to_dict()))

    def test_the_advice_to_use_categories(self):
        def load(line=""):
            cities = [f"city {number % 50}" for number in range(20 * ROWS)]
            scope = {"df": pandas.DataFrame({"city": cities, "id": texts(len(cities))}, dtype=object)}
            exec(line, scope)
            return scope["df"]

        advice = self.advice(audit(load()), "use_categories", "['city'][*]")
        self.assert_saving(advice, memory_of(load) - memory_of(lambda: load(advice.line)))


class Arrow(Case):
    def test_a_table_by_column(self):
        table = pyarrow.table({"n": range(ROWS), "city": texts(ROWS), "tags": [["x"]] * ROWS})
        expected = {"['city']": table["city"].nbytes, "['tags']": table["tags"].nbytes}
        self.assertEqual(unseen(audit(table)), expected)
