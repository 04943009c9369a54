"""A breadth-first walk over objects, so that the first path to a string is a shortest one.

Objects move in groups that share a path and a type. A reader takes such a group, and passes their
referents to the walk. Strings go to the binary at once. Other objects are queued for the next level.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, compress
from typing import Any, Optional

from .batches import BATCH, Objects, batches, by_type
from .grouping import ClassGrouping
from .libraries import Libraries
from .paths import INSIDE, Path
from .recorder import Recorder

#: A long chain has more than `CHAIN_DEPTH` levels, each with fewer than `CHAIN_WIDTH` objects.
#: Asking the binary about such a level would take longer than reading it.
CHAIN_DEPTH, CHAIN_WIDTH = 200, 32

Reader = Callable[["Walk", Path, Objects], None]
Level = dict[tuple[Path, Reader], list[Any]]
#: Gives the reader for a type, or None if its objects hold nothing.
Chooser = Callable[[type], Optional[Reader]]


class Walk:
    def __init__(
        self, recorder: Recorder, choose_reader: Chooser, libraries: Libraries, is_whole: bool = False
    ) -> None:
        self.recorder = recorder
        self.libraries = libraries
        #: Whether it covers the whole process.
        self.is_whole = is_whole
        self._choose_reader = choose_reader
        #: By id, since a metaclass can define `__hash__`.
        self._readers: dict[int, Reader | None] = {}
        self._this_level: Level = {}
        self._next_level: Level = {}
        self._postponed: dict[Path, list[Any]] = {}
        self._kept: list[object] = []
        self._grouping = ClassGrouping()

    def enqueue(self, path: Path, objects: Objects, keys: Objects = (), are_keys: bool = False) -> None:
        """Adds objects that are at `path`, one level deeper. `Recorder.count` explains the keys."""
        if not objects or self.recorder.count_if_short_ascii(path, objects, keys, are_keys):
            return
        for group in by_type(objects):
            cls = type(group[0])
            if issubclass(cls, str):
                own_keys = keys
                if len(keys) > 1 and len(group) < len(objects):
                    own_keys = [key for key, item in zip(keys, objects) if type(item) is cls]
                group_path = path if cls is str else self._grouping.group_path(path, cls)
                self.recorder.count(group_path, group, own_keys, are_keys)
            reader = self.reader_for(cls)
            if reader:
                self.enqueue_with_reader(reader, path, group)

    def enter_instances(self, path: Path, cls: type) -> Path:
        """Records new instances of a class at `path`. Returns the parent path for their referents."""
        group_path = self._grouping.enter_instances(path, cls)
        group_path.note_owner(self.libraries.of_class(cls))
        return group_path

    def enqueue_with_reader(self, reader: Reader, path: Path, objects: Objects) -> None:
        self._next_level.setdefault((path, reader), []).extend(objects)

    def enqueue_same_depth(self, reader: Reader, path: Path, parts: Objects) -> None:
        """Adds objects that have no step of their own in a path, such as an instance's `__dict__`."""
        self._this_level.setdefault((path, reader), []).extend(parts)

    def postpone(self, path: Path, objects: Objects) -> None:
        """Adds objects that are counted under `path` only if no other path reaches them."""
        self._postponed.setdefault(path, []).extend(objects)

    def keep(self, temporary: object) -> None:
        """Objects are identified by address, so a visited object must stay alive until the walk ends."""
        self._kept.append(temporary)

    def reader_for(self, cls: type) -> Reader | None:
        if id(cls) not in self._readers:
            self.keep(cls)
            self._readers[id(cls)] = self._choose_reader(cls)
        return self._readers[id(cls)]

    def sort_by_path(self) -> None:
        """Sorts the queued objects by path, so that their order does not depend on when they were found."""
        groups = sorted(self._next_level, key=lambda group: [it.step.source for it in group[0].nodes()])
        self._next_level = {group: self._next_level[group] for group in groups}

    def run(self) -> None:
        """Reads all queued objects, and everything that is reachable from them."""
        depth = 0
        while self._next_level or self._postponed:
            if not self._next_level:
                postponed, self._postponed = self._postponed, {}
                for path, objects in postponed.items():
                    for batch in batches(objects):
                        self.enqueue(path, batch)
            self._this_level, self._next_level = self._next_level, {}
            while self._this_level:
                level, self._this_level = self._this_level, {}
                self._read(level, depth)
            depth += 1

    def _read(self, level: Level, depth: int) -> None:
        if depth > CHAIN_DEPTH and sum(map(len, level.values())) < CHAIN_WIDTH:
            for (path, reader), objects in level.items():
                if unvisited := self.recorder.unvisited_locally(objects):
                    reader(self, path, unvisited)
            return
        for groups in request_batches(level):
            is_new = self.recorder.unvisited(tuple(chain.from_iterable(batch for _, _, batch in groups)))
            start = 0
            for path, reader, batch in groups:
                mask = is_new[start : start + len(batch)]
                start += len(batch)
                if 1 in mask:
                    reader(self, path, tuple(compress(batch, mask)) if 0 in mask else batch)


def request_batches(level: Level) -> Iterator[list[tuple[Path, Reader, Objects]]]:
    """Empties the level, in lists of groups that are large enough for one request to the binary."""
    groups: list[tuple[Path, Reader, Objects]] = []
    size = 0
    # Of two paths that are equally short, one with names is more useful.
    for path, reader in sorted(level, key=lambda group: group[0].step.source == INSIDE):
        for batch in batches(level.pop((path, reader))):
            groups.append((path, reader, batch))
            size += len(batch)
            if size >= BATCH:
                yield groups
                groups, size = [], 0
    if groups:
        yield groups
