"""The memory that an instance of a subclass of str uses beyond `str.__sizeof__`."""

from __future__ import annotations

import gc
import sys
from typing import Any

from . import classes
from .batches import WORD, Objects


class WithDict(str):
    __slots__ = ("__dict__",)


class WithWeakref(str):
    __slots__ = ("__weakref__",)


class WithSlot(str):
    __slots__ = ("slot",)


def bytes_before(cls: type) -> int:
    """The bytes that `sys.getsizeof` adds. Calling it directly would run the class's `__sizeof__`."""
    if not classes.has_flag(cls, classes.HAS_GC):
        return 0
    if classes.has_flag(cls, classes.MANAGED_DICT):
        sample: str = WithDict()
    elif classes.has_flag(cls, classes.MANAGED_WEAKREF):
        sample = WithWeakref()
    else:
        sample = WithSlot()
    return sys.getsizeof(sample) - str.__sizeof__(sample)


def dict_sizes(strings: Objects) -> list[int]:
    """The size of the `__dict__` of each. They have one class, and none is given a dict."""
    cls = type(strings[0])
    if not classes.field(cls, "__dictoffset__") and not classes.has_flag(cls, classes.MANAGED_DICT):
        return [0] * len(strings)
    slots = list(classes.members(cls).values())
    return [dict_size(s, slots) for s in strings]


def dict_size(s: str, slots: Objects) -> int:
    # The collector visits the slots first, and the class last.
    held = gc.get_referents(s)[sum(is_set(slot, s) for slot in slots) : -1]
    if len(held) == 1 and type(held[0]) is dict:
        return sys.getsizeof(held[0])
    # From 3.14 the values are stored inside the instance, until something asks for the dict.
    return WORD * len(held) if classes.has_flag(type(s), classes.INLINE_VALUES) else 0


def is_set(slot: Any, s: str) -> bool:
    try:
        slot.__get__(s)
    except AttributeError:
        return False
    return True
