"""`audit` of objects that SQLAlchemy, lxml and BeautifulSoup made."""

import sys

import bs4
import sqlalchemy
from common import Case, counts, memory_of, printed
from lxml import etree
from pystr_inspect import audit
from sqlalchemy import orm

ROWS = 20_000


def database(city_type=sqlalchemy.String, is_declared=True):
    """A session, and the class of its rows."""
    registry = orm.registry()
    columns = [
        sqlalchemy.Column("id", sqlalchemy.Integer, primary_key=True),
        sqlalchemy.Column("city", city_type),
    ]
    table = sqlalchemy.Table("users", registry.metadata, *columns)
    if is_declared:
        user = type("User", (registry.generate_base(),), {"__table__": table, "__module__": __name__})
    else:
        user = registry.map_imperatively(type("User", (), {}), table).class_
    session = orm.Session(sqlalchemy.create_engine("sqlite://"))
    table.create(session.connection())
    session.execute(table.insert(), [{"city": f"city {number % 50}"} for number in range(ROWS)])
    return session, user


def load(session, user):
    return session.scalars(sqlalchemy.select(user)).all()


class Orm(Case):
    def connect(self, *arguments, **options):
        session, user = database(*arguments, **options)
        self.addCleanup(session.bind.dispose)
        self.addCleanup(session.close)
        return session, user

    def test_no_advice_assigns_to_a_row(self):
        for is_declared in (True, False):
            report = audit(load(*self.connect(is_declared=is_declared)))
            self.assertEqual(self.advice(report, "intern_values", "[*].city").library, "sqlalchemy")
            self.assertEqual([it.line for it in report.advice], ["return sys.intern(value)"])
            self.assertIn("loading hook", printed(report))

    def test_the_line_saves_what_it_says_in_the_hook_that_it_names(self):
        plain = self.connect()
        report = audit(load(*plain))
        advice = self.advice(report, "intern_values", "[*].city")
        self.assertIn("process_result_value of a TypeDecorator", printed(report))
        body = {"impl": sqlalchemy.String, "cache_ok": True}
        exec(f"def process_result_value(self, value, dialect):\n    {advice.line}", {"sys": sys}, body)
        hooked = self.connect(type("Interned", (sqlalchemy.TypeDecorator,), body))
        rows = load(*hooked)
        self.assertEqual((len(rows), list(hooked[0].dirty)), (ROWS, []))
        del rows
        self.assert_saving(advice, memory_of(lambda: load(*plain)) - memory_of(lambda: load(*hooked)))


class Lxml(Case):
    def test_a_tree_is_named_first_and_the_share_is_a_lower_bound(self):
        global TREE
        TREE = etree.fromstring("<a>" + f"<b>{'x' * 5000}</b>" * 2000 + "</a>")
        report = audit()
        first = report.skipped[0]
        self.assertEqual((first.what, first.type), ("opaque", "lxml.etree._Element"))
        self.assertEqual(first.path, "*.TREE")
        self.assertRegex(printed(report), r"rest is text is unknown, [^.]*: lxml\.etree\._Element")
        self.assertNotIn("No change would save", printed(report) + printed(audit(TREE)))


class Soup(Case):
    def test_tags_and_texts_are_grouped_by_class(self):
        rows = "".join(f"<div><p id='p{number}'>text {number}<b>bold</b></p></div>" for number in range(1000))
        soup = bs4.BeautifulSoup(f"<html><body>{rows}</body></html>", "html.parser")
        report = audit(soup)
        largest = ["[...]NavigableString", "[...]Tag.name", "[...]Tag.attrs['id']", "[...]Tag.attrs.keys()"]
        self.assertEqual(list(report.by_path)[:4], largest)
        self.assertAlmostEqual(counts(report)["[...]Tag.name"], len(soup.find_all()), delta=10)
        size = sum(sys.getsizeof(text) + sys.getsizeof(vars(text)) for text in soup.strings)
        self.assertAlmostEqual(report.by_path["[...]NavigableString"].getsizeof, size, delta=0.01 * size)
        self.assertEqual({it.library for it in report.advice}, {"bs4"})
