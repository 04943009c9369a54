"""Readers for modules, classes, functions and code objects."""

from __future__ import annotations

import gc
from types import (
    BuiltinFunctionType,
    ClassMethodDescriptorType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from . import classes
from .batches import WORD, Objects, batches
from .containers import read_attribute_dicts
from .paths import Flat, Path, PathTree, Step
from .walk import Walk

#: The types that represent the methods and fields of a class.
DESCRIPTORS = (
    ClassMethodDescriptorType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    WrapperDescriptorType,
    property,
)
DESCRIPTOR_IDS = frozenset(map(id, DESCRIPTORS))


class Code:
    """Reads code, for an audit of the whole process.

    The program has far more functions than variables, and a path for each would be slow and of no
    use. So their names, constants and docstrings all count under one path.
    """

    def __init__(self, tree: PathTree) -> None:
        self.path = tree.root(Step("<code>"), Flat)

    def read_modules(self, walk: Walk, path: Path, modules: Objects) -> None:
        walk.enqueue_same_depth(self.read_namespaces, path, namespaces(modules))
        walk.postpone(self.path, gc.get_referents(*modules))

    def read_classes(self, walk: Walk, path: Path, class_objects: Objects) -> None:
        walk.enqueue_same_depth(self.read_namespaces, path, namespaces(class_objects))
        for cls in class_objects:
            walk.postpone(self.path, classes.ancestors(cls))

    def read_namespaces(self, walk: Walk, path: Path, dicts: Objects) -> None:
        code, names = [], []
        for namespace in dicts:
            for name, value in variables(namespace):
                names.append(name)
                if is_only_code(value):
                    code.append(value)
                elif type(name) is not str:
                    walk.enqueue(path.any_attribute(), [value])
                elif name.startswith("__") and name.endswith("__"):
                    code.append(value)
                elif type(value) is str or walk.reader_for(type(value)):
                    walk.enqueue(path.attribute(name), [value], [name])
        walk.postpone(self.path, code + names)

    def read_functions(self, walk: Walk, path: Path, functions: Objects) -> None:
        read_function_data(walk, path, functions)
        walk.postpone(self.path, gc.get_referents(*functions))

    def read_code_objects(self, walk: Walk, path: Path, codes: Objects) -> None:
        """The garbage collector does not traverse code objects."""
        names: list[str] = []
        others: list[object] = []
        for code in codes:
            names += code.co_names + code.co_varnames + code.co_freevars + code.co_cellvars
            names += code.co_name, getattr(code, "co_qualname", code.co_name)
            others += code.co_consts
            others.append(code.co_filename)
        for batch in (*batches(names), *batches(others)):
            walk.enqueue(self.path, batch)


def namespaces(owners: Objects) -> list[dict[Any, Any]]:
    """The dict of each module, or of each class."""
    is_module = issubclass(type(owners[0]), ModuleType)
    found = map(classes.MODULE_DICT.__get__ if is_module else classes.own_dict, owners)
    return [it for it in found if type(it) is dict]


def variables(namespace: dict[Any, Any]) -> list[tuple[Any, Any]]:
    """Public names come first, so that strings are counted under `rows` and not under the REPL's `_`."""
    pairs = zip(list(namespace), list(namespace.values()))
    return sorted(pairs, key=lambda pair: type(pair[0]) is str and pair[0].startswith("_"))


def is_only_code(value: Any) -> bool:
    """Whether it is a function or a descriptor in which a program can't keep data."""
    cls = type(value)
    if cls is FunctionType:
        has_closure = value.__closure__ and value.__code__.co_freevars != ("__class__",)
        return not (has_closure or own_dict_address(value) or has_container_default(value))
    if cls is classmethod or cls is staticmethod:
        return type(value.__func__) is FunctionType and is_only_code(value.__func__)
    if cls is BuiltinFunctionType:
        return issubclass(type(value.__self__), (ModuleType, type, type(None)))
    return id(cls) in DESCRIPTOR_IDS or cls is CodeType


def has_container_default(function: FunctionType) -> bool:
    positional, by_keyword = function.__defaults__, function.__kwdefaults__
    defaults = [] if positional is None else list(tuple.__iter__(positional))
    defaults += () if by_keyword is None else list(dict.values(by_keyword))
    return any(issubclass(type(value), (dict, list, set)) for value in defaults)


def own_dict_address(function: FunctionType) -> int:
    """Returns 0 if the function has no dict. Reading `__dict__` would create one."""
    return classes.word_at(id(function), FunctionType.__dictoffset__ // WORD)


def read_function_data(walk: Walk, path: Path, functions: Objects) -> None:
    """Reads the closures, defaults and attributes of functions."""
    closed_over: dict[str, list[object]] = {}
    for function in functions:
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            closed_over.setdefault(name, []).append(cell)
    for name, cells in closed_over.items():
        walk.enqueue(path.child(".<closure>").attribute(name), gc.get_referents(*cells))
    for name in ("__defaults__", "__kwdefaults__"):
        walk.enqueue(path.attribute(name), [getattr(function, name) for function in functions])
    if own := [function.__dict__ for function in functions if own_dict_address(function)]:
        walk.enqueue_same_depth(read_attribute_dicts, path, own)


def stop_at_code(walk: Walk, path: Path, objects: Objects) -> None:
    """From a module, a class or a frame, everything in the process can be reached."""
    walk.recorder.skip("code", path, objects)


def read_functions_alone(walk: Walk, path: Path, functions: Objects) -> None:
    """Reads functions without their code or their globals."""
    read_function_data(walk, path, functions)
    stop_at_code(walk, path, functions)


def read_builtin_methods(walk: Walk, path: Path, methods: Objects) -> None:
    """Reads methods such as `rows.append`, which refers to `rows`."""
    walk.enqueue(path.attribute("__self__"), [method.__self__ for method in methods])
