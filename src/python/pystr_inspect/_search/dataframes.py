"""The reader for pandas.

It reads pandas' private attributes, since the public ones fill caches, convert Arrow text and call a
subclass's methods. An unknown attribute is traversed like any other, so no string is missed.
"""

from __future__ import annotations

import sys
from typing import Any

from . import arrays
from .batches import Objects
from .instances import Instances
from .paths import INSIDE, Path
from .walk import Walk

#: Where an index, a column or a categorical type keeps its values.
STORAGE = ("_data", "_ndarray", "_pa_array", "_levels", "_dtype", "_categories", "_sparse_values")
#: These attributes refer only to objects that are read elsewhere, or to the settings of pandas.
BOOKKEEPING = ("_cache", "_cacher", "_flags", "_is_copy", "_item_cache", "_references", "_storage", "storage")


class Pandas:
    """Reads the instances of one class: frames, series, indexes or extension arrays."""

    def __init__(self, cls: type) -> None:
        self.instances = Instances(cls)

    def __call__(self, walk: Walk, path: Path, objects: Objects) -> None:
        path.note_owner("pandas")
        for each in objects:
            named, unnamed = self.instances.contents(each)
            for name, value in named.items():
                read_attribute(walk, path, name, value)
            for value in unnamed:
                if is_array(walk, value):
                    enter(walk, path, value)
                else:
                    walk.enqueue(path.child(INSIDE), [value])


def read_attribute(walk: Walk, path: Path, name: str, value: Any) -> None:
    if name == "_mgr" and hasattr(value, "blocks"):
        read_manager(walk, path, value)
    elif name == "_levels":
        for level in value:
            enter(walk, path, level)
    elif name in STORAGE and is_array(walk, value):
        enter(walk, path, value)
    elif name not in BOOKKEEPING:
        walk.enqueue(path.attribute(name), [value])


def is_array(walk: Walk, value: object) -> bool:
    reader = walk.reader_for(type(value))
    return isinstance(reader, Pandas) or reader in (arrays.read_arrays, arrays.read_arrow_arrays)


def enter(walk: Walk, path: Path, storage: object) -> None:
    """Reads the values of a column under the column's path, however many objects wrap them."""
    if reader := walk.reader_for(type(storage)):
        walk.enqueue_same_depth(reader, path, [storage])


def read_manager(walk: Walk, path: Path, manager: Any) -> None:
    """A manager has the axes, and the values in blocks. A block has the columns of one type."""
    *columns, index = manager.axes
    walk.enqueue(path.attribute("index"), [index])
    if not columns:
        enter(walk, path, manager.blocks[0].values)
        return
    walk.enqueue(path.attribute("columns"), columns)
    for block in manager.blocks:
        values = block.values
        is_numpy = type(values) is sys.modules["numpy"].ndarray
        if is_numpy and values.dtype.kind not in "OUST":
            continue
        if is_numpy:
            arrays.note_if_part(walk, path, values)
        for row, position in enumerate(block.mgr_locs):
            column = column_path(path, columns[0][position], position)
            if is_numpy:
                view = values[row]
                walk.keep(view)
                walk.enqueue_with_reader(arrays.read_columns, column, [view])
            else:
                walk.enqueue(column, [values])


def column_path(path: Path, label: Any, position: int) -> Path:
    source = as_source(label)
    if not source:
        return path.child(f".iloc[:, {position}]")
    return path.column(source)


def as_source(label: Any) -> str:
    """A label as Python source. It is empty for an unknown type, whose `repr` could run user code."""
    cls = type(label)
    if issubclass(cls, str):
        return str.__repr__(label)
    if cls is int or issubclass(cls, sys.modules["numpy"].integer):
        return str(int(label))
    if cls is tuple and len(label) > 1 and all(map(as_source, label)):
        return f"({', '.join(map(as_source, label))})"
    return ""
