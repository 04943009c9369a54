"""Sends the results of the walk to the binary. `src/python/audit.rs` receives them."""

from __future__ import annotations

import ctypes
import struct
from dataclasses import dataclass
from itertools import compress, repeat
from operator import getitem
from typing import Any, NamedTuple

from .._command import Connection
from .batches import Objects, addresses
from .classes import field, full_name
from .paths import INSIDE, Path
from .redaction import Redactor
from .subclasses import bytes_before, dict_sizes

#: A batch of strings that is larger than this is split into two messages.
MAX_MESSAGE_SIZE = 1 << 19
#: Strings of this average size are sent only once, however many objects refer to them.
LARGE_STRING_SIZE = 2000
#: The most frequent message, which `json.dumps` would take far longer to write.
STRINGS = b'{"strings":{"path":%d,"count":%d,"text_bytes":%d,"key_bytes":%d,"are_keys":%b,"form":%b}}\n'
#: The size of an ASCII string, minus its length. Every other string has a larger overhead.
ASCII_OVERHEAD = str(10**9).__sizeof__() - 10
SHORT_ASCII = b'{"short_ascii":{"overhead":%d}}' % ASCII_OVERHEAD


class Buffer(NamedTuple):
    """Memory that several arrays may view."""

    address: object
    size: int


class ArrayType(NamedTuple):
    """The class of an array, and the type of its elements."""

    class_name: str
    elements: str


@dataclass
class Skip:
    """The objects of one type that were not traversed, and their size without their referents."""

    path: Path
    count: int = 0
    size: int = 0


class Recorder:
    def __init__(self, connection: Connection, samples: bool) -> None:
        # The binary either rejects this interpreter, or replies with the offset of a string's state bits.
        offset = connection.receive()["state_offset"]
        #: Indexed by the address of a string, it gives the byte with the string's state bits.
        self._state_bytes = ctypes.cast(offset, ctypes.POINTER(ctypes.c_ubyte))
        self._connection = connection
        self.has_samples = samples
        #: The id of each path. The binary receives the steps at the end.
        self._numbers: dict[Path, int] = {}
        self._large_sent: set[tuple[int, str | None, bool]] = set()
        #: The objects that were visited without asking the binary, and those not yet sent to it.
        self._visited_locally: set[int] = set()
        self._unsent_visits: list[int] = []
        self._unseen: dict[tuple[Path, ArrayType], int] = {}
        self._reported_of_buffer: dict[object, int] = {}
        self._skipped: dict[tuple[str, str], Skip] = {}

    def unvisited(self, objects: Objects) -> bytes:
        """Returns 1 for each object on its first visit. The binary needs less memory than a set would."""
        unsent, self._unsent_visits = self._unsent_visits, []
        count = len(unsent) + len(objects)
        self._connection.send({"visit": count}, words(unsent), addresses(objects))
        return self._connection.read(count)[len(unsent) :]

    def mark_visited(self, objects: Objects) -> None:
        """Makes the walk skip these objects."""
        self.unvisited_locally(objects)

    def unvisited_locally(self, objects: Objects) -> Objects:
        """Faster for a few objects, but it returns each object once even if the binary has seen it."""
        unvisited = []
        for item in objects:
            if id(item) not in self._visited_locally:
                self._visited_locally.add(id(item))
                self._unsent_visits.append(id(item))
                unvisited.append(item)
        return unvisited

    def count(self, path: Path, strings: Objects, keys: Objects = (), are_keys: bool = False) -> None:
        """Strings of one type. For values of small dicts, `keys` has the key of each, or one for all."""
        sizes = tuple(map(str.__sizeof__, strings))
        total = sum(sizes)
        if total > MAX_MESSAGE_SIZE and len(strings) > 1:
            middle = len(strings) // 2
            for half in (slice(middle), slice(middle, None)):
                self.count(path, strings[half], keys[half] if len(keys) > 1 else keys, are_keys)
            return
        if total > LARGE_STRING_SIZE * len(strings):
            is_new = self._are_unsent(strings, keys, are_keys)
            strings, sizes = tuple(compress(strings, is_new)), tuple(compress(sizes, is_new))
            keys = tuple(compress(keys, is_new)) if len(keys) > 1 else keys
        if not strings:
            return
        form = b'"plain"'
        if type(strings[0]) is not str:
            form = b'{"subclass":{"preheader_size":%d}}' % bytes_before(type(strings[0]))
            sizes += tuple(dict_sizes(strings))
        # Reading the text makes a legacy string ready, so the state is read after it.
        text = texts(strings)
        # `struct.unpack` would cache each format, and the next audit would count those strings.
        signed_addresses = struct.Struct(f"{len(strings)}n").unpack(addresses(strings))
        states = bytes(map(getitem, repeat(self._state_bytes), signed_addresses))
        self._write(path, strings, form, words(sizes) + states, text, keys, are_keys)

    def count_if_short_ascii(self, path: Path, objects: Objects, keys: Objects, are_keys: bool) -> bool:
        """The fast path for a batch of short ASCII strings, whose sizes identify them and give their
        lengths.
        """
        if type(objects[0]) is not str or not objects[0].isascii():
            return False
        try:
            sizes = bytes(map(str.__sizeof__, objects))
        except (TypeError, ValueError):
            return False
        text = "".join(objects)
        if sum(sizes) != len(text) + ASCII_OVERHEAD * len(objects):
            return False
        self._write(path, objects, SHORT_ASCII, sizes, text.encode(), keys, are_keys)
        return True

    def unseen(self, path: Path, array_type: ArrayType, nbytes: int, buffer: Buffer) -> None:
        """Records an array. The total for arrays that share a buffer is limited to the buffer's size."""
        reported = self._reported_of_buffer.get(buffer.address)
        if reported is not None:
            nbytes = min(nbytes, buffer.size - reported)
            if nbytes <= 0:
                return
        self._reported_of_buffer[buffer.address] = (reported or 0) + nbytes
        self._unseen[path, array_type] = self._unseen.get((path, array_type), 0) + nbytes

    def skip(self, what: str, path: Path, objects: Objects) -> None:
        """Records skipped objects of one type. `what` is a variant of `Skipped` in `audit/report.rs`."""
        cls = type(objects[0])
        skip = self._skipped.setdefault((what, full_name(cls)), Skip(path))
        skip.count += len(objects)
        skip.size += len(objects) * field(cls, "__basicsize__")
        if display_order(path) < display_order(skip.path):
            skip.path = path

    def names(self) -> set[str]:
        """Each part of each module, class, variable or attribute name that the report would show."""
        for path, _ in self._unseen:
            self._number(path)
        for skip in self._skipped.values():
            self._number(skip.path)
        names = [path.step.name for path in self._numbers]
        names += [path.holders_library() for path in self._numbers]
        names += [array_type.class_name for _, array_type in self._unseen]
        names += [type_name for _, type_name in self._skipped]
        return {part for name in names if name for part in name.split(".")}

    def close(
        self,
        redactor: Redactor,
        unread_threads: int = 0,
        process_memory: int | None = None,
        immortal_interned: int | None = None,
    ) -> None:
        skipped = self._list_skipped(redactor)
        if unread_threads:
            skipped.insert(0, {"what": "threads", "count": unread_threads})
        unseen = [
            {"path": self._number(path), "type": f"{redactor.name(class_name)} of {elements}", "nbytes": size}
            for (path, (class_name, elements)), size in self._unseen.items()
        ]
        closing = {
            "paths": [self._describe(path, redactor) for path in self._numbers],
            "samples": self.has_samples,
            "unseen": unseen,
            "skipped": skipped,
            "process_memory": process_memory,
            "immortal_interned": immortal_interned,
        }
        self._connection.send({"end": closing})

    def _list_skipped(self, redactor: Redactor) -> list[dict[str, Any]]:
        """The program's objects come before those of libraries, and within each group the largest first."""
        ranked = sorted(self._skipped.items(), key=lambda it: (display_order(it[1].path), -it[1].size))
        return [
            {"what": what, "type": redactor.name(name), "count": skip.count, "path": self._number(skip.path)}
            for (what, name), skip in ranked
        ]

    def _are_unsent(self, strings: Objects, keys: Objects, are_keys: bool) -> list[bool]:
        is_new = []
        for index, s in enumerate(strings):
            use = (id(s), keys[index % len(keys)] if keys else None, are_keys)
            is_new.append(use not in self._large_sent)
            self._large_sent.add(use)
        return is_new

    def _write(
        self,
        path: Path,
        strings: Objects,
        form: bytes,
        sizes: bytes,
        text: bytes,
        keys: Objects,
        are_keys: bool,
    ) -> None:
        key_text = texts(keys) if keys else b""
        flag = b"true" if are_keys else b"false"
        line = STRINGS % (self._number(path), len(strings), len(text), len(key_text), flag, form)
        self._connection.write(line, addresses(strings), sizes, text, key_text)

    def _number(self, path: Path) -> int:
        """A parent gets its number before its child."""
        if path not in self._numbers:
            if path.parent:
                self._number(path.parent)
            self._numbers[path] = len(self._numbers)
        return self._numbers[path]

    def _describe(self, path: Path, redactor: Redactor) -> dict[str, Any]:
        """The JSON of `PathNode` in `summary/audit/paths.rs`."""
        return {
            "parent": path.parent and self._numbers[path.parent],
            "step": redactor.step(path.step),
            "holder": redactor.holder(path),
        }


def display_order(path: Path) -> tuple[bool, bool]:
    """A sort key. Paths in the program's own modules come first, and named paths before unnamed ones."""
    return not path.starts_in_program(), any(it.step.source == INSIDE for it in path.nodes())


def words(numbers: Objects) -> bytes:
    return struct.Struct(f"{len(numbers)}N").pack(*numbers)


def texts(strings: Objects) -> bytes:
    """Each string in UTF-8, with a terminator that none contains. `join` and `encode` fill no cache."""
    joined = "\0".join(strings)
    # Only a string with four bytes for each character can have a code point that is out of range.
    if joined.__sizeof__() > 4 * len(joined) and not is_in_range(joined):
        # The binary counts the placeholder as malformed, because it does not need four bytes either.
        return texts([s if is_in_range(s) else "?" * str.__len__(s) for s in strings])
    encoded = joined.encode("utf-8", "surrogatepass") + b"\0"
    if encoded.count(0) == len(strings):
        return encoded
    # Only a malformed string that is marked as ASCII can encode to the byte 0xff.
    each = (str.encode(s, "utf-8", "surrogatepass").replace(b"\xff", b"\xfe") for s in strings)
    return b"\xff".join(each) + b"\xff"


def is_in_range(s: str) -> bool:
    """Whether no code point is above U+10FFFF. C code can write one, and the UTF-8 encoder corrupts it."""
    try:
        str.encode(s, "utf-32", "surrogatepass").decode("utf-32", "surrogatepass")
    except UnicodeDecodeError:
        return False
    return True
