"""Types written in C or Rust, which may hold text that the garbage collector doesn't see."""

from __future__ import annotations

import gc
import io

from . import classes
from .batches import WORD, Objects
from .libraries import STANDARD, package_of
from .paths import Path
from .walk import Walk

#: The types of these packages hold numbers, times, handles and bytes. The collector sees all their text.
TEXTLESS = frozenset(
    "_blake2 _bz2 _csv _ctypes _datetime _decimal _hashlib _io _lzma _md5 _random _sha1 _sha2 _sha256 _sha3 "
    "_sha512 _socket _ssl _struct _thread collections ctypes datetime decimal functools itertools mmap "
    "numpy pandas select sys unicodedata zlib zoneinfo".split()
)


def hides_all(cls: type) -> bool:
    """Whether it has fields that could hold text, and reports none of them to the collector."""
    if cls is io.StringIO:
        return True
    if classes.has_flag(cls, classes.HAS_GC) or not undeclared_fields(cls):
        return False
    if package_of(cls) == "builtins":
        # An extension's class that has no module name also appears to be in `builtins`.
        return classes.has_flag(cls, classes.HEAP_TYPE)
    return package_of(cls) not in TEXTLESS


def may_hide_some(cls: type) -> bool:
    """Whether it is an extension's type with fields of its own, and is not a function or a descriptor."""
    if package_of(cls) in STANDARD or package_of(cls) in TEXTLESS:
        return False
    return undeclared_fields(cls) > 0 and classes.lookup(cls, "__get__") is classes.MISSING


def undeclared_fields(cls: type) -> int:
    """The number of machine words that it adds to its base, except those that a class written in Python
    could add.
    """
    base = classes.field(cls, "__base__")
    if base is None:
        return 0

    def added(name: str) -> int:
        return int(classes.field(cls, name) - classes.field(base, name))

    declared = bool(added("__dictoffset__")) + bool(added("__weakrefoffset__"))
    if classes.has_flag(cls, classes.HAS_GC):
        declared += len(classes.members(cls).keys() - classes.members(base).keys())
    return max(0, added("__basicsize__") // WORD - declared)


def stop(walk: Walk, path: Path, objects: Objects) -> None:
    walk.recorder.skip("opaque", path, objects)


def note_if_partly_shown(walk: Walk, path: Path, objects: Objects) -> None:
    """For example, an lxml element reports its document, but not its pointer to the tree with the text."""
    cls = type(objects[0])
    fields = (classes.field(cls, "__basicsize__") - object.__basicsize__) // WORD
    fields -= (classes.field(cls, "__dictoffset__") > 0) + (classes.field(cls, "__weakrefoffset__") > 0)
    if sum(it is not cls for it in gc.get_referents(objects[0])) < fields:
        stop(walk, path, objects)
