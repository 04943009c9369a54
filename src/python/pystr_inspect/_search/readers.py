"""Chooses the reader for the objects of each type."""

from __future__ import annotations

import functools
from collections import deque
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType

from . import arrays, classes, code, containers, opaque
from .batches import Objects
from .dataframes import Pandas
from .instances import Instances, read_members
from .libraries import package_of
from .paths import ITEMS, Path
from .walk import Reader, Walk

#: All fields of these types have names, but on some releases the collector does not traverse them.
NAMED_FIELDS = ("nt.DirEntry", "posix.DirEntry", "re.Match", "re.Pattern")


def for_root(cls: type) -> Reader | None:
    """The walk from one object stops at code."""
    if issubclass(cls, (type, ModuleType, FrameType, CodeType)):
        return code.stop_at_code
    if cls is FunctionType:
        return code.read_functions_alone
    if issubclass(cls, BuiltinFunctionType):
        return code.read_builtin_methods
    return for_data(cls)


def for_process(program: code.Code, cls: type) -> Reader | None:
    if issubclass(cls, ModuleType):
        return program.read_modules
    if issubclass(cls, type):
        return program.read_classes
    if cls is FunctionType:
        return program.read_functions
    if cls is CodeType:
        return program.read_code_objects
    return for_data(cls)


def for_data(cls: type) -> Reader | None:
    if cls is list:
        return containers.read_lists
    if cls is dict:
        return containers.read_dicts
    if cls is tuple:
        return containers.read_tuples
    if cls is set or cls is frozenset:
        return containers.read_items
    if issubclass(cls, (list, set, frozenset, deque)):
        return Instances(cls, unnamed=ITEMS)
    if issubclass(cls, dict):
        return Instances(cls, containers.read_dicts)
    if cls is containers.FROZENDICT:
        return containers.read_frozendicts
    if containers.FROZENDICT and issubclass(cls, containers.FROZENDICT):
        return Instances(cls, containers.read_frozendicts)
    if issubclass(cls, tuple):
        return for_tuple_subclass(cls)
    return for_package(cls) or for_instance(cls)


def for_tuple_subclass(cls: type) -> Reader:
    fields = classes.lookup(cls, "_fields")
    is_named = type(fields) is tuple and all(type(name) is str for name in fields)
    read_items = functools.partial(containers.read_tuples, names=fields if is_named else ())
    instances = Instances(cls, read_items)
    return instances if instances.has_dict or instances.getters else read_items


def for_package(cls: type) -> Reader | None:
    """Recognises the types of packages by name, so that nothing is imported."""
    for base in classes.ancestors(cls):
        package = package_of(base)
        name = str.__str__(classes.field(base, "__name__"))
        if package == "numpy" and name == "ndarray":
            return arrays.read_arrays if cls is base else both(arrays.read_arrays, Instances(cls))
        if package == "numpy" and name == "void":
            return arrays.read_records
        if package == "numpy" and name in ("broadcast", "flatiter", "nditer"):
            return opaque.stop
        if package == "array" and name == "array":
            return both(arrays.read_character_arrays, Instances(cls))
        if package == "pyarrow" and name in ("Array", "ChunkedArray"):
            return arrays.read_arrow_arrays
        if package == "pyarrow" and name in ("Table", "RecordBatch"):
            return arrays.read_arrow_tables
        if package == "pyarrow" and name in ("DataType", "Function"):
            return read_nothing
        if package == "pandas" and name in ("NDFrame", "Index", "ExtensionArray", "ExtensionDtype"):
            return Pandas(cls)
    return None


def for_instance(cls: type) -> Reader | None:
    is_traversed = classes.has_flag(cls, classes.HAS_GC)
    if not is_traversed and classes.full_name(cls) in NAMED_FIELDS:
        return read_members
    if any(map(opaque.hides_all, classes.ancestors(cls))):
        return both(opaque.stop, Instances(cls)) if is_traversed else opaque.stop
    if not is_traversed:
        return None
    if any(map(opaque.may_hide_some, classes.ancestors(cls))):
        return both(opaque.note_if_partly_shown, Instances(cls))
    return Instances(cls)


def read_nothing(walk: Walk, path: Path, objects: Objects) -> None:
    """For opaque objects that are known to hold none of the program's text."""


def both(first: Reader, second: Reader) -> Reader:
    def read(walk: Walk, path: Path, objects: Objects) -> None:
        first(walk, path, objects)
        second(walk, path, objects)

    return read
