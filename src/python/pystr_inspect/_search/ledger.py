"""All that the walk tells the binary. `src/python/audit.rs` is the other end."""

from __future__ import annotations

import struct
from itertools import compress
from typing import Any

from .._command import Conversation, as_line
from .batches import Objects, addresses
from .classes import bytes_before, full_name
from .paths import Path

#: Strings that take more bytes than this go in two messages.
HEAVY = 1 << 19
#: Strings of this average size are sent only once, however many objects refer to them.
LARGE = 2000
#: The commonest message, which `json.dumps` would take far longer to write.
STRINGS = b'{"strings":{"path":%d,"count":%d,"text_bytes":%d,"key_bytes":%d,"are_keys":%b,"form":%b}}\n'
#: The size of an ASCII string, less its length. Every other sort of string has more than this.
ASCII_OVERHEAD = str(10**9).__sizeof__() - 10
SHORT_ASCII = b'{"short_ascii":{"overhead":%d}}' % ASCII_OVERHEAD


class Ledger:
    def __init__(self, talk: Conversation) -> None:
        talk.receive()  # The binary is ready, or refuses this interpreter.
        self._talk = talk
        self._paths = 0
        self._large_sent: set[tuple[int, str | None, bool]] = set()
        #: Objects that were met without asking the binary, and those that it has yet to hear of.
        self._met_here: set[int] = set()
        self._untold: list[int] = []
        self._unseen: dict[tuple[str, str], int] = {}
        self._skipped: dict[tuple[str, str], dict[str, Any]] = {}

    def unmet(self, objects: Objects) -> bytes:
        """1 for each object that is met for the first time. The binary needs less room than a set."""
        untold, self._untold = self._untold, []
        count = len(untold) + len(objects)
        self._talk.send({"meet": count}, words(untold), addresses(objects))
        return self._talk.read(count)[len(untold) :]

    def unmet_here(self, objects: Objects) -> Objects:
        """Quicker for a few, but it lets each object through once even if the binary has met it."""
        unmet = []
        for item in objects:
            if id(item) not in self._met_here:
                self._met_here.add(id(item))
                self._untold.append(id(item))
                unmet.append(item)
        return unmet

    def count(self, path: Path, strings: Objects, keys: Objects = (), are_keys: bool = False) -> None:
        """Strings of one type. For values of small dicts, `keys` has the key of each, or one for all."""
        sizes = tuple(map(str.__sizeof__, strings))
        total = sum(sizes)
        if total > HEAVY and len(strings) > 1:
            middle = len(strings) // 2
            for half in (slice(middle), slice(middle, None)):
                self.count(path, strings[half], keys[half] if len(keys) > 1 else keys, are_keys)
            return
        if total > LARGE * len(strings):
            is_new = self._are_unsent(strings, keys, are_keys)
            strings, sizes = tuple(compress(strings, is_new)), tuple(compress(sizes, is_new))
            keys = tuple(compress(keys, is_new)) if len(keys) > 1 else keys
        if strings:
            kind = type(strings[0])
            form = b'"plain"' if kind is str else b'{"subclass":{"before":%d}}' % bytes_before(kind)
            self._write(path, strings, form, words(sizes), texts(strings), keys, are_keys)

    def count_if_short_ascii(self, path: Path, objects: Objects, keys: Objects, are_keys: bool) -> bool:
        """Most batches are such strings alone. Their sizes prove it, and tell where each text ends."""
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

    def unseen(self, path: Path, type_name: str, nbytes: int) -> None:
        place = (encodable(path.text), type_name)
        self._unseen[place] = self._unseen.get(place, 0) + nbytes

    def skip(self, what: str, path: Path, objects: Objects) -> None:
        """Objects of one type. `what` is a variant of the core's `Skipped`."""
        name = full_name(type(objects[0]))
        if (what, name) not in self._skipped:
            self._skipped[what, name] = {"what": what, "type": name, "count": 0, "path": encodable(path.text)}
        self._skipped[what, name]["count"] += len(objects)

    def close(self, unread_threads: int = 0, process_memory: int | None = None) -> None:
        skipped = sorted(self._skipped.values(), key=lambda it: -it["count"])
        if unread_threads:
            skipped.insert(0, {"what": "threads", "count": unread_threads})
        unseen = [{"path": path, "type": name, "nbytes": size} for (path, name), size in self._unseen.items()]
        self._talk.send({"end": {"unseen": unseen, "skipped": skipped, "process_memory": process_memory}})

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
        self._talk.write(line, addresses(strings), sizes, text, key_text)

    def _number(self, path: Path) -> int:
        if path.number is None:
            self._talk.write(as_line({"path": {"text": encodable(path.text), "holder": path.holder}}))
            path.number = self._paths
            self._paths += 1
        return path.number


def words(numbers: Objects) -> bytes:
    return struct.Struct(f"{len(numbers)}N").pack(*numbers)


def texts(strings: Objects) -> bytes:
    """Each in UTF-8, then a byte that none of them has. `join` and `encode` fill no cache."""
    joined = "\0".join(strings).encode("utf-8", "surrogatepass") + b"\0"
    if joined.count(0) == len(strings):
        return joined
    return b"".join(str.encode(s, "utf-8", "surrogatepass") + b"\xff" for s in strings)


def encodable(text: str) -> str:
    """A module's name may have a surrogate, which the binary's JSON may not."""
    return text.encode("utf-8", "backslashreplace").decode()
