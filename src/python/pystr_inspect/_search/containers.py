"""Readers for lists, tuples and dicts.

`gc.get_referents` copies what containers hold in one step, which no other thread can interrupt. On a
free-threaded build it pauses them all for that, so it is called for many objects at once.
"""

from __future__ import annotations

import builtins
import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

from .batches import Objects, addresses, batches, by_type, grouped, in_parts
from .paths import Path
from .walk import Walk

#: A dict with more entries is treated as an index and not as a record, so its values are not listed by key.
MAX_RECORD_FIELDS = 1000
#: Up to this many keys or positions are named. More are named only if many rows have them.
MAX_NAMED_KEYS, MAX_NAMED_POSITIONS, MIN_ROWS = 64, 8, 8
MAX_NAME_LENGTH = 80
#: From 3.15. It is not a subclass of dict, and like a dict it hides its keys from the collector.
FROZENDICT: Any = vars(builtins).get("frozendict") if sys.version_info >= (3, 15) else None


def read_items(walk: Walk, path: Path, containers: Objects) -> None:
    """Reads containers whose referents are their items, such as sets."""
    for part in in_parts(containers, len):
        items = gc.get_referents(*reversed(part))
        items.reverse()
        for batch in batches(items):
            walk.enqueue(path.items(), batch)


def read_lists(walk: Walk, path: Path, lists: Objects) -> None:
    for part in in_parts(lists, len):
        # A copy of one long list would take much memory.
        items = part[0] if len(part) == 1 else tuple(chain.from_iterable(map(list.copy, part)))
        for batch in batches(items):
            walk.enqueue(path.items(), batch)


def read_tuples(walk: Walk, path: Path, tuples: Objects, names: Sequence[str] = ()) -> None:
    """`names` are the fields of a named tuple."""
    if type(tuples[0]) is not tuple:
        # A subclass may have its own `__len__` and `__iter__`. This slice is a plain tuple.
        tuples = tuple(map(tuple.__getitem__, tuples, repeat(slice(None))))
    for part in in_parts(tuples, len):
        lengths = tuple(map(len, part))
        is_even = lengths.count(lengths[0]) == len(part)
        for length, rows in ({lengths[0]: part} if is_even else grouped(part, lengths)).items():
            items = tuple(chain.from_iterable(rows))
            if length == len(names):
                for index, name in enumerate(names):
                    walk.enqueue(path.attribute(name), items[index::length])
            elif are_records(path, len(rows), length):
                for index in range(length):
                    walk.enqueue(path.position(index), items[index::length])
            else:
                for batch in batches(items):
                    walk.enqueue(path.items(), batch)


def are_records(path: Path, rows: int, length: int) -> bool:
    """Whether these tuples are records, with a path for each position, and not sequences."""
    if length <= MAX_NAMED_POSITIONS or path.has_key(length - 1):
        return True
    return rows > 1 and length <= (MAX_RECORD_FIELDS if rows >= MIN_ROWS else MAX_NAMED_KEYS)


def read_dicts(walk: Walk, path: Path, dicts: Objects) -> None:
    Entries(walk, path).read(dicts)


def read_frozendicts(walk: Walk, path: Path, dicts: Objects) -> None:
    Entries(walk, path, FROZENDICT).read(dicts)


def read_attribute_dicts(walk: Walk, path: Path, dicts: Objects) -> None:
    """Reads dicts that are each the `__dict__` of an object at `path`."""
    Attributes(walk, path).read(dicts)


class Entries:
    """Sorts the entries of dicts into columns, one for each key."""

    def __init__(self, walk: Walk, path: Path, base: Any = dict) -> None:
        self.walk, self.path = walk, path
        #: The methods of this base class are called, because a subclass may override them.
        self.base = base

    def path_of_keys(self) -> Path:
        return self.path.keys()

    def path_of_any_value(self) -> Path:
        return self.path.items()

    def path_of_value(self, key: str) -> Path:
        return self.path.key(key)

    def is_named(self, key: str, rows: int, fields: int) -> bool:
        """Whether a key gets its own path, if `rows` dicts have it and there are `fields` different keys."""
        if len(key) > MAX_NAME_LENGTH:
            return False
        return fields <= MAX_NAMED_KEYS or rows >= MIN_ROWS or self.path.has_key(key)

    def read(self, dicts: Objects) -> None:
        # A subclass may have its own `__len__`, but `len` is faster.
        length: Callable[[Any], int] = len if type(dicts[0]) is self.base else self.base.__len__
        for part in in_parts(dicts, length):
            if max(map(length, part)) <= MAX_RECORD_FIELDS:
                self.read_records(part)
                continue
            self.read_records([it for it in part if length(it) <= MAX_RECORD_FIELDS])
            for index in part:
                if length(index) > MAX_RECORD_FIELDS:
                    self.read_index(index)

    def read_index(self, index: dict[object, object]) -> None:
        for batch in batches(list(self.base.keys(index))):
            self.walk.enqueue(self.path_of_keys(), batch)
        for batch in batches(list(self.base.values(index))):
            self.walk.enqueue(self.path_of_any_value(), batch)

    def read_records(self, dicts: Objects) -> None:
        keys, values = entries(dicts, self.base) if dicts else ((), ())
        if not keys:
            return
        width = len(keys) // len(dicts) or 1
        first = keys[:width]
        shares_keys = len(dicts) == 1 or addresses(keys) == addresses(first) * len(dicts)
        different = first if shares_keys else keys
        self.walk.enqueue(self.path_of_keys(), different, are_keys=True)

        groups = by_type(different)
        if len(groups) > 1 or type(keys[0]) is not str:
            keys, values = self.with_text_keys(keys, values)
        elif shares_keys or keys == list(first) * len(dicts):
            columns = {key: values[index::width] for index, key in enumerate(first)}
            if len(columns) == width:
                self.read_columns(columns)
                return
        self.read_columns(grouped(values, keys))

    def with_text_keys(self, keys: Objects, values: Objects) -> tuple[Objects, Objects]:
        """Reads the values under other keys, and returns the rest, with plain strings as keys."""
        text_keys, text_values, others = [], [], []
        for key, value in zip(keys, values):
            if issubclass(type(key), str):
                text_keys.append(str.__str__(key))
                text_values.append(value)
            else:
                others.append(value)
        self.walk.enqueue(self.path_of_any_value(), others)
        return text_keys, text_values

    def read_columns(self, columns: Mapping[str, Objects]) -> None:
        other_keys: list[str] = []
        other_values: list[object] = []
        for key, column in columns.items():
            if self.is_named(key, len(column), len(columns)):
                self.walk.enqueue(self.path_of_value(key), column, [key])
            else:
                other_keys += repeat(key, len(column))
                other_values += column
        if other_values:
            self.walk.enqueue(self.path_of_any_value(), other_values, other_keys)


class Attributes(Entries):
    def path_of_keys(self) -> Path:
        return self.path.child(".<names>")

    def path_of_any_value(self) -> Path:
        return self.path.any_attribute()

    def path_of_value(self, key: str) -> Path:
        return self.path.attribute(key)

    def is_named(self, key: str, rows: int, fields: int) -> bool:
        return (fields <= MAX_RECORD_FIELDS or rows >= MIN_ROWS) and len(key) <= MAX_NAME_LENGTH


def entries(dicts: Objects, base: Any) -> tuple[Objects, Objects]:
    """All their keys, and the value of each."""
    try:
        keys = list(chain.from_iterable(dicts if type(dicts[0]) is base else map(base.keys, dicts)))
        values = list(chain.from_iterable(map(base.values, dicts)))
        if len(keys) == len(values):
            return keys, values
    except RuntimeError:
        pass
    # Another thread changed a dict. Listing the keys or the values of a single dict is atomic.
    keys, values = [], []
    for each in dicts:
        for key, value in zip(list(base.keys(each)), list(base.values(each))):
            keys.append(key)
            values.append(value)
    return keys, values
