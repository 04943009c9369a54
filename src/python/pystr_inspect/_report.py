"""What `audit` returns, and the difference of two of them. Every size is in bytes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from ._command import connect
from ._picture import Picture


@dataclass(frozen=True)
class Tally:
    """The memory use of a group of strings."""

    strings: int
    getsizeof: int
    utf8_caches: int
    wstr_caches: int
    widening: int
    #: The size of the strings that equal one counted earlier and that `sys.intern` accepts.
    copies: int
    #: The saving from storing UTF-8 bytes, for the non-ASCII strings that would become smaller.
    bytes_saving: int


@dataclass(frozen=True)
class KeyBill(Tally):
    """The strings that are values under one dict key."""

    #: How many objects there are for the key itself, and the size of all but one.
    key_objects: int
    key_copies: int


@dataclass(frozen=True)
class PathBill(Tally):
    """The strings at the end of one path."""

    #: The start of the first and of the last of them, in quotes. None in a report without samples.
    sample: str | None
    last_sample: str | None


@dataclass(frozen=True)
class PathChange:
    """How the strings at the end of one path changed. A figure is negative if it shrank."""

    strings: int
    getsizeof: int
    utf8_caches: int
    wstr_caches: int
    copies: int
    bytes_saving: int
    sample: str | None = None


@dataclass(frozen=True)
class Advice:
    """One change that would save memory."""

    remedy: str
    path: str
    #: The line of Python to add.
    line: str
    saving: int
    #: The package that created the objects that hold the strings. The line is then for its loading hook.
    library: str | None = None


@dataclass(frozen=True)
class Unseen:
    """Text that is not held as str objects, as in an Arrow array."""

    path: str
    type: str
    nbytes: int


@dataclass(frozen=True)
class Skipped:
    """Objects that were not traversed. `path` is that of the first one. Threads have no type or path."""

    what: str
    count: int
    type: str | None = None
    path: str | None = None


@dataclass(frozen=True)
class Malformed:
    """The strings at one path that break an invariant of CPython."""

    path: str
    count: int


class Bill(Picture):
    """The report of `audit`. `to_dict` has further figures."""

    def __init__(self, formats: dict[str, str], totals: str) -> None:
        super().__init__(formats.__getitem__)
        #: What the binary needs to compare this report with another, as JSON.
        self._totals = totals
        record = self.to_dict()
        self.strings: int = record["strings"]
        self.getsizeof: int = record["getsizeof"]
        self.distinct: int = record["distinct"]
        self.utf8_caches: int = record["utf8_caches"]
        #: The resident memory of the process, if the whole process was audited.
        self.process_memory: int | None = record["process_memory"]
        #: How many interned strings are never freed, for the whole process on 3.12 or later.
        self.immortal_interned: int | None = record["immortal_interned"]
        self.by_key = {key: KeyBill(**sizes) for key, sizes in record["by_key"].items()}
        self.by_path = {path: PathBill(**sizes) for path, sizes in largest_first(record["by_path"])}
        self.advice = [Advice(**it) for it in record["advice"]]
        self.malformed = [Malformed(**it) for it in record["malformed"]]
        self.unseen = [Unseen(**it) for it in record["unseen"]]
        self.skipped = [Skipped(**it) for it in record["skipped"]]

    def __sub__(self, before: Bill) -> Change:
        if not isinstance(before, Bill):
            return NotImplemented
        if (self.process_memory is None) != (before.process_memory is None):
            raise ValueError("an audit of the whole process can't be compared with one of a root")
        totals = {"before": json.loads(before._totals), "after": json.loads(self._totals)}
        with connect({"growth": totals}) as connection:
            return Change(connection.receive()["done"])


class Change(Picture):
    """What grew or shrank between two audits: `after - before`."""

    def __init__(self, formats: dict[str, str]) -> None:
        super().__init__(formats.__getitem__)
        record = self.to_dict()
        self.strings: int = record["strings"]
        self.getsizeof: int = record["getsizeof"]
        self.by_path = {path: PathChange(**sizes) for path, sizes in largest_first(record["by_path"])}
        #: By path, the change in the bytes of text that is not held as str objects.
        self.unseen: dict[str, int] = record["unseen"]
        #: The change in the number of interned strings that are never freed.
        self.immortal_interned: int | None = record["immortal_interned"]


def largest_first(by_path: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(path, by_path[path]) for path in sorted(by_path, key=lambda it: -abs(by_path[it]["getsizeof"]))]
