"""Decides whether an object belongs to the program or to a library, whose objects advice must not modify."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from . import classes

#: The classes of these modules are generic containers, so they do not show who created their contents.
CONTAINERS = frozenset(
    "_collections _contextvars _functools _queue _thread _weakrefset array asyncio builtins collections "
    "contextvars functools itertools queue threading types weakref".split()
)


def standard_modules() -> frozenset[str]:
    if hasattr(sys, "stdlib_module_names"):
        return frozenset(sys.stdlib_module_names)
    # Python 3.9 has no such list.
    folders = [os.path.dirname(os.__file__), *(it for it in sys.path if it.endswith(("lib-dynload", "DLLs")))]
    files = [file for folder in folders if os.path.isdir(folder) for file in os.listdir(folder)]
    return frozenset([*sys.builtin_module_names, *(file.partition(".")[0] for file in files)])


STANDARD = standard_modules()


def package_of(cls: type) -> str:
    return classes.module_name(cls).partition(".")[0]


def is_container(cls: type) -> bool:
    return package_of(cls) in CONTAINERS


class Libraries:
    def __init__(self, caller: str) -> None:
        """`caller` is the module that asked for the audit. It is part of the program, even if installed."""
        self._own_packages = ("__main__", caller.partition(".")[0])
        self._is_installed: dict[str, bool] = {}
        self._recorded: dict[Path, set[str]] = {}
        self._of_class: dict[int, str | None] = {}

    def of_module(self, name: str) -> str | None:
        package = name.partition(".")[0]
        return package if package in STANDARD or self._installed(name) else None

    def of_class(self, cls: type) -> str | None:
        """The library that creates its instances, or that manages their attributes, as an ORM does."""
        if id(cls) not in self._of_class:
            self._of_class[id(cls)] = next(self._managing_packages(cls), None)
        return self._of_class[id(cls)]

    def _managing_packages(self, cls: type) -> Iterator[str]:
        own = package_of(cls)
        if self.of_module(classes.module_name(cls)):
            yield own
        for base in classes.ancestors(cls):
            package = package_of(base)
            if package in STANDARD:
                continue
            sees_assignments = package != own and "__setattr__" in classes.namespace(base)
            if sees_assignments or self._installed(classes.module_name(base)):
                yield package
            for value in list(classes.namespace(base).values()):
                package = package_of(type(value))
                if package != own and package not in STANDARD and guards_assignment(type(value)):
                    yield package

    def _installed(self, module: str) -> bool:
        if module not in self._is_installed:
            package = module.partition(".")[0]
            folder = None if package in self._own_packages else folder_of(module)
            self._is_installed[module] = folder is not None and (
                folder.name in ("site-packages", "dist-packages") or package in self._recorded_in(folder)
            )
        return self._is_installed[module]

    def _recorded_in(self, folder: Path) -> set[str]:
        """The packages that `pip install --target` installed in this folder, which may be the program's."""
        if folder not in self._recorded:
            names = self._recorded[folder] = set()
            for record in folder.glob("*.dist-info/RECORD"):
                with contextlib.suppress(OSError):
                    lines = record.read_text(encoding="utf-8", errors="replace").splitlines()
                    names.update(line.partition("/")[0].partition(".")[0] for line in lines)
        return self._recorded[folder]


def guards_assignment(descriptor: type) -> bool:
    return classes.lookup(descriptor, "__set__") is not classes.MISSING


def file_of(name: str) -> str | None:
    """The `__file__` of the module with this name."""
    module = sys.modules.get(name)
    if not issubclass(type(module), ModuleType):
        return None
    file = (classes.MODULE_DICT.__get__(module) or {}).get("__file__")
    return file if type(file) is str else None


def folder_of(name: str) -> Path | None:
    """The folder from which a module's top-level package was imported."""
    file = file_of(name)
    if file is None:
        return None
    depth = name.count(".") + (Path(file).stem == "__init__")
    parents = Path(file).parents
    return parents[depth] if depth < len(parents) else None
