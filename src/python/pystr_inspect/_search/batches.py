"""Operations on many objects at once.

A loop in Python would take several times as long, so a pass over a batch is one `map` or slice.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any

#: How many objects are handled at once.
BATCH = 4096
WORD = struct.calcsize("P")

Objects = Sequence[Any]


def batches(objects: Objects) -> Iterator[Objects]:
    """Stops at the current length, because another thread could keep appending."""
    for start in range(0, len(objects), BATCH):
        yield tuple(objects[start : start + BATCH])


def addresses(objects: Objects) -> bytes:
    """The addresses of the objects, copied from the item array of a tuple."""
    objects = tuple(objects)
    return ctypes.string_at(id(objects) + tuple.__basicsize__, WORD * len(objects))


def by_type(objects: Objects) -> list[Objects]:
    """One group for each exact type."""
    if len(objects) < 2:
        return [objects] if objects else []
    types = tuple(map(type, objects))
    if addresses(types) == addresses(types[:1]) * len(types):
        return [objects]
    return list(grouped(objects, map(id, types)).values())


def grouped(objects: Objects, labels: Iterator[Any] | Objects) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for label, item in zip(labels, objects):
        if label in groups:
            groups[label].append(item)
        else:
            groups[label] = [item]
    return groups


def in_parts(containers: Objects, length: Callable[[Any], int]) -> Iterator[Objects]:
    """Groups of containers with few enough items to copy. A longer container is a group by itself."""
    if len(containers) == 1 or sum(map(length, containers)) <= 16 * BATCH:
        yield containers
    else:
        middle = len(containers) // 2
        yield from in_parts(containers[:middle], length)
        yield from in_parts(containers[middle:], length)
