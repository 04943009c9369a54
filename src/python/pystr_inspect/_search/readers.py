"""Which reader takes the objects of a type."""

from __future__ import annotations

import functools
import io
import sys
from collections import deque
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType

from . import arrays, classes, code, containers
from .batches import Objects
from .dataframes import Pandas
from .instances import Instances
from .paths import ITEMS, Path
from .walk import Reader, Walk

#: Their classes are written in C, and hold numbers, times and handles, but no text to speak of.
TEXTLESS_MODULES = {
    "numpy",
    "pandas",
    *getattr(sys, "stdlib_module_names", ()),
    # Python 3.9 has no such list.
    *"_csv _ctypes _random _struct _thread collections ctypes datetime decimal itertools re zoneinfo".split(),
}


def for_root(kind: type) -> Reader | None:
    """The walk from one object stops at code."""
    if issubclass(kind, (type, ModuleType, FrameType, CodeType)):
        return code.stop_at_code
    if kind is FunctionType:
        return code.read_functions_alone
    if issubclass(kind, BuiltinFunctionType):
        return code.read_builtin_methods
    return for_data(kind)


def for_process(program: code.Code, kind: type) -> Reader | None:
    if issubclass(kind, ModuleType):
        return program.read_modules
    if issubclass(kind, type):
        return program.read_classes
    if kind is FunctionType:
        return program.read_functions
    if kind is CodeType:
        return program.read_code_objects
    return for_data(kind)


def for_data(kind: type) -> Reader | None:
    if kind is list:
        return containers.read_lists
    if kind is dict:
        return containers.read_dicts
    if kind is tuple:
        return containers.read_tuples
    if kind is set or kind is frozenset:
        return containers.read_items
    if issubclass(kind, (list, set, frozenset, deque)):
        return Instances(kind, unnamed=ITEMS)
    if issubclass(kind, dict):
        return Instances(kind, containers.read_dicts)
    if issubclass(kind, tuple):
        return for_tuple_subclass(kind)
    return for_package(kind) or for_instance(kind)


def for_tuple_subclass(kind: type) -> Reader:
    fields = classes.lookup(kind, "_fields")
    is_named = type(fields) is tuple and all(type(name) is str for name in fields)
    read_items = functools.partial(containers.read_tuples, names=fields if is_named else ())
    instances = Instances(kind, read_items)
    return instances if instances.has_dict or instances.getters else read_items


def for_package(kind: type) -> Reader | None:
    """By name, so that nothing is imported."""
    for base in classes.ancestors(kind):
        package = classes.module_name(base).partition(".")[0]
        name = str.__str__(classes.field(base, "__name__"))
        if package == "numpy" and name == "ndarray":
            return arrays.read_arrays if kind is base else both(arrays.read_arrays, Instances(kind))
        if package == "pyarrow" and name in ("Array", "ChunkedArray"):
            return arrays.read_arrow_arrays
        if package == "pyarrow" and name in ("Table", "RecordBatch"):
            return arrays.read_arrow_tables
        if package == "pyarrow" and name in ("DataType", "Function"):
            return read_nothing
        if package == "pandas" and name in ("NDFrame", "Index", "ExtensionArray", "ExtensionDtype"):
            return Pandas(kind)
    return None


def for_instance(kind: type) -> Reader | None:
    is_traversed = classes.has_flag(kind, classes.HAS_GC)
    if any(map(is_opaque, classes.ancestors(kind))):
        return both(stop_at_opaque, Instances(kind)) if is_traversed else stop_at_opaque
    return Instances(kind) if is_traversed else None


def is_opaque(kind: type) -> bool:
    """Whether it has fields that the garbage collector doesn't see, and that could hold text."""
    if kind is io.StringIO:
        return True
    if classes.has_flag(kind, classes.HAS_GC) or classes.field(kind, "__basicsize__") <= object.__basicsize__:
        return False
    module = classes.module_name(kind).partition(".")[0]
    if module == "builtins":
        # An extension's class that names no module is here too.
        return classes.has_flag(kind, classes.HEAP_TYPE)
    return module not in TEXTLESS_MODULES


def read_nothing(walk: Walk, path: Path, objects: Objects) -> None:
    """They don't show what they hold, but it is known not to be the program's text."""


def stop_at_opaque(walk: Walk, path: Path, objects: Objects) -> None:
    walk.ledger.skip("opaque", path, objects)


def both(first: Reader, second: Reader) -> Reader:
    def read(walk: Walk, path: Path, objects: Objects) -> None:
        first(walk, path, objects)
        second(walk, path, objects)

    return read
