"""Reads the properties of a class without running its metaclass or its descriptors."""

from __future__ import annotations

import ctypes
import functools
import gc
import sys
from collections.abc import Mapping
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from .batches import WORD

#: Bits of `__flags__`.
INLINE_VALUES = 1 << 2
MANAGED_WEAKREF = 1 << 3
MANAGED_DICT = 1 << 4
IMMUTABLE_TYPE = 1 << 8
HEAP_TYPE = 1 << 9
HAS_GC = 1 << 14
#: The maximum number of attributes that an instance stores without a dict.
MAX_INLINE_VALUES = 30
MISSING = object()
MODULE_DICT = vars(ModuleType)["__dict__"]


def field(cls: type, name: str) -> Any:
    """One of the fields that every class has, such as `__mro__`."""
    return type.__dict__[name].__get__(cls)


def has_flag(cls: type, flag: int) -> bool:
    return bool(field(cls, "__flags__") & flag)


def ancestors(cls: type) -> tuple[type, ...]:
    """The class and its bases. One that is still being created has none yet."""
    return field(cls, "__mro__") or ()


def namespace(cls: type) -> Mapping[str, Any]:
    return field(cls, "__dict__") or {}


def own_dict(cls: type) -> object:
    """The dict for which `__dict__` is a proxy. `gc.get_referents` also finds it, but is slower."""
    address = word_at(id(cls), type.__dictoffset__ // WORD)
    if address:
        return ctypes.cast(address, ctypes.py_object).value
    return next(iter(gc.get_referents(field(cls, "__dict__"))), None)


def lookup(cls: type, name: str) -> Any:
    """The class attribute of this name, or MISSING."""
    for base in ancestors(cls):
        value = namespace(base).get(name, MISSING)
        if value is not MISSING:
            return value
    return MISSING


def module_name(cls: type) -> str:
    name = namespace(cls).get("__module__") if has_flag(cls, HEAP_TYPE) else field(cls, "__module__")
    return name if type(name) is str else "builtins"


def full_name(cls: type) -> str:
    name = f"{module_name(cls)}.{str.__str__(field(cls, '__name__'))}"
    return name.removeprefix("builtins.").encode("utf-8", "backslashreplace").decode()


def members(cls: type) -> dict[str, Any]:
    """The descriptors of its slots, and of the fields that a class written in C declares."""
    found = {}
    for base in reversed(ancestors(cls)):
        for value in list(namespace(base).values()):
            if type(value) is MemberDescriptorType and value.__objclass__ is base:
                found[value.__name__] = value
    found.pop("__weakref__", None)
    return found


def has_only_attributes(cls: type) -> bool:
    """Whether its instances have no field but slots, a dict and a list of weak references."""
    pointers = len(members(cls))
    pointers += field(cls, "__dictoffset__") > 0
    pointers += field(cls, "__weakrefoffset__") > 0
    size = object.__basicsize__ + WORD * pointers
    return bool(field(cls, "__basicsize__") == size and field(cls, "__itemsize__") == 0)


def inline_names(cls: type) -> list[str]:
    """The attributes that its instances may keep without a dict, and that no descriptor manages."""
    return [name for name in shared_keys(cls) if not is_computed(lookup(cls, name))]


def is_computed(class_attribute: object) -> bool:
    cls = type(class_attribute)
    return cls is not FunctionType and lookup(cls, "__get__") is not MISSING


class KeysLayout(NamedTuple):
    """Offsets in machine words: of a class's pointer to its table of keys, and of each key in it."""

    pointer: int
    keys: range


def shared_keys(cls: type) -> list[str]:
    """From 3.11 an instance keeps only its values, and their names are in a table of its class.

    Python exposes those names only by creating a permanent `__dict__`, so the table is read from memory.
    """
    layout = keys_layout()
    if not layout or not has_flag(cls, MANAGED_DICT) or not has_flag(cls, HEAP_TYPE):
        return []
    table = word_at(id(cls), layout.pointer)
    names: list[str] = []
    for index in layout.keys if table else ():
        address = word_at(table, index)
        if not address:
            break
        names.append(ctypes.cast(address, ctypes.py_object).value)
    return names


@functools.lru_cache(maxsize=None)
def keys_layout() -> KeysLayout | None:
    """Finds the layout from a sample class with known names. Returns None if there is no such table."""
    cls = type("Sample", (), {"__qualname__": "keys_layout.Sample"})
    table_size = type.__sizeof__(cls) - type.__basicsize__
    if sys.version_info < (3, 11) or table_size <= 0:
        return None
    sample = cls()
    names = [sys.intern(f"name{number}") for number in range(MAX_INLINE_VALUES - 1)]
    for name in names:
        setattr(sample, name, None)

    # The pointer follows the qualified name.
    fields = [word_at(id(cls), index) for index in range(type.__basicsize__ // WORD)]
    pointer = fields.index(id(cls.__qualname__)) + 1
    table = [word_at(fields[pointer], index) for index in range(table_size // WORD)]
    first, second = table.index(id(names[0])), table.index(id(names[1]))
    keys = range(first, len(table), second - first)[:MAX_INLINE_VALUES]
    is_right = [table[index] for index in keys] == [*map(id, names), 0]
    return KeysLayout(pointer, keys) if is_right else None


def word_at(address: int, index: int) -> int:
    return ctypes.c_size_t.from_address(address + index * WORD).value
