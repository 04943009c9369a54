"""Finds strings and hands them over in batches.

A loop in Python would take ten times as long, so each pass over a batch is one `map` or
`compress`. The binary remembers which objects were met, in far less room than a set of ids.
"""

from __future__ import annotations

import gc
import struct
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from operator import attrgetter, countOf, is_
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from ._command import Conversation

BATCH = 8192
#: For fewer objects than this, to ask the binary would take longer than to look them up here.
FEW = 32
#: A batch whose strings take more bytes than this is halved.
HEAVY = 1 << 22
#: A dict with more entries is an index and no record, so its values are not listed by key.
WIDEST_RECORD = 1000
#: From these, everything in the process can be reached.
CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, FrameType, CodeType)
NAMES = attrgetter("co_consts", "co_names", "co_varnames", "co_freevars", "co_cellvars")
WORD = struct.calcsize("P")
NOT = bytes.maketrans(b"\0\1", b"\1\0")

Objects = Sequence[Any]


class Walk:
    def __init__(self, talk: Conversation, enters_code: bool) -> None:
        self.talk, self.enters_code = talk, enters_code
        self.pending: list[Iterator[Any]] = []
        self.met: set[int] = set()

    def start(self, roots: list[object]) -> None:
        self.pending.append(iter(roots))
        if not self.enters_code and issubclass(type(roots[0]), CODE):
            self.pending.append(iter(gc.get_referents(*roots)))
        while self.pending:
            batch: list[Any] = []
            while self.pending and len(batch) < BATCH:
                batch += islice(self.pending[-1], BATCH - len(batch))
                if len(batch) < BATCH:
                    self.pending.pop()
            if batch:
                self.visit(batch)
        self.talk.send(["end", []])

    def visit(self, objects: Objects) -> None:
        strings, rest = split(self.unmet(objects), str)
        self.hand_over("strings", strings)
        records, rest = split(rest, dict)
        lists, rest = split(rest, list)
        # Another thread could append to a list for ever.
        self.pending.append(chain.from_iterable(map(islice, lists, map(len, lists))))
        if rest:
            records = [*records, *self.visit_others(rest)]
        if records:
            self.visit_dicts(records)

    def visit_others(self, objects: Objects) -> Objects:
        """Returns those that are dicts too."""
        types = list(map(type, objects))

        def those(kind: type | tuple[type, ...], are: bool = True) -> Objects:
            mask = bytes(map(issubclass, types, repeat(kind)))
            return tuple(compress(objects, mask if are else mask.translate(NOT)))

        self.hand_over("strings", those(str))
        # A frame can lead to the walk itself, which would then never end.
        self.pending.append(iter(gc.get_referents(*those(Walk if self.enters_code else CODE, False))))
        # The collector doesn't look into code objects.
        for code in those(CodeType) if self.enters_code else ():
            own = code.co_name, code.co_filename, getattr(code, "co_qualname", None)
            self.pending.append(chain(*NAMES(code), own))
        return those(dict)

    def visit_dicts(self, dicts: Objects) -> None:
        if sum(map(dict.__len__, dicts)) > 8 * BATCH and len(dicts) > 1:
            for half in halves(dicts):
                self.visit_dicts(half)
            return
        if max(map(dict.__len__, dicts)) > WIDEST_RECORD:
            for index in (it for it in dicts if dict.__len__(it) > WIDEST_RECORD):
                self.pending += [iter(list(dict.keys(index))), iter(list(dict.values(index)))]
            dicts = [it for it in dicts if dict.__len__(it) <= WIDEST_RECORD]
        flat = entries(dicts)
        keys, values = flat[::2], flat[1::2]

        is_text = are_strings(keys)
        if 0 in is_text:
            is_other = is_text.translate(NOT)
            self.pending += [compress(keys, is_other), compress(values, is_other)]
            keys, values = tuple(compress(keys, is_text)), tuple(compress(values, is_text))
        self.hand_over("keys", self.unmet(keys, as_keys=True))

        is_text = are_strings(values)
        if 0 in is_text:
            self.pending.append(compress(values, is_text.translate(NOT)))
            keys, values = tuple(compress(keys, is_text)), tuple(compress(values, is_text))
        self.hand_over("strings", values, keys)

    def unmet(self, objects: Objects, as_keys: bool = False) -> Objects:
        """It may let an object through twice, once from each memory. No string counts twice for that."""
        if len(objects) < FEW and as_keys:
            return objects
        if len(objects) < FEW:
            new = {id(it): it for it in objects if id(it) not in self.met}
            self.met.update(new)
            return tuple(new.values())
        self.send("meetkeys" if as_keys else "meet", addresses(objects))
        is_new = self.talk.replies.read(len(objects))
        return tuple(compress(objects, is_new)) if 0 in is_new else objects

    def hand_over(self, batch: str, strings: Objects, keys: Objects = ()) -> None:
        if not strings:
            return
        sizes = tuple(map(str.__sizeof__, strings))
        is_plain = are_exactly(strings, str)
        if 0 in is_plain and 1 in is_plain:
            for mask in (is_plain, is_plain.translate(NOT)):
                self.hand_over(batch, tuple(compress(strings, mask)), tuple(compress(keys, mask)))
        elif sum(sizes) > HEAVY and len(strings) > 1:
            for half in zip(halves(strings), halves(keys)):
                self.hand_over(batch, *half)
        else:
            instances = tuple(map(sys.getsizeof, strings)) if 0 in is_plain else ()
            self.send(batch, addresses(strings), words(sizes), texts(strings), words(instances), texts(keys))
            if 0 in is_plain:
                self.pending.append(iter(strings))  # For their attributes.

    def send(self, batch: str, *parts: bytes) -> None:
        self.talk.send([batch, list(map(len, parts))], *parts)


def split(objects: Objects, kind: type) -> tuple[Objects, Objects]:
    """Those of exactly this type, and the rest."""
    mask = are_exactly(objects, kind)
    if 0 not in mask or 1 not in mask:
        return ((), objects) if 0 in mask else (objects, ())
    return tuple(compress(objects, mask)), tuple(compress(objects, mask.translate(NOT)))


def are_exactly(objects: Objects, kind: type) -> bytes:
    """Most batches are all of one type, and to count takes half as long as to mark."""
    count = countOf(map(type, objects), kind)
    if count in (0, len(objects)):
        return bytes([count > 0]) * len(objects)
    return bytes(map(is_, map(type, objects), repeat(kind)))


def are_strings(objects: Objects) -> bytes:
    if countOf(map(type, objects), str) == len(objects):
        return b"\1" * len(objects)
    return bytes(map(issubclass, map(type, objects), repeat(str)))


def halves(objects: Objects) -> Iterable[Objects]:
    return objects[: len(objects) // 2], objects[len(objects) // 2 :]


def entries(dicts: Objects) -> Objects:
    """Key, value, key, value. If another thread changes a dict meanwhile, each is read on its own."""
    try:
        return tuple(chain.from_iterable(chain.from_iterable(map(dict.items, dicts))))
    except RuntimeError:
        return [part for each in dicts for entry in dict.copy(each).items() for part in entry]


def addresses(objects: Objects) -> bytes:
    """A tuple holds them side by side, after its fixed part."""
    import ctypes

    objects = tuple(objects)
    return ctypes.string_at(id(objects) + tuple.__basicsize__, WORD * len(objects))


def words(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"{len(numbers)}N", *numbers)


def texts(strings: Objects) -> bytes:
    """Each in UTF-8, then a byte that none of them has. `join` and `encode` fill no cache."""
    joined = "\0".join(strings).encode("utf-8", "surrogatepass") + b"\0"
    if joined.count(0) == len(strings):
        return joined
    return b"".join(str.encode(s, "utf-8", "surrogatepass") + b"\xff" for s in strings)
