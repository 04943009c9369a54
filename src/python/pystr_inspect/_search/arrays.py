"""Readers for numpy and pyarrow. Neither is imported: if the program has an array, it has done so."""

from __future__ import annotations

import sys
from typing import Any

from .batches import BATCH, Objects
from .classes import full_name
from .paths import Path
from .walk import Walk


def read_arrays(walk: Walk, path: Path, arrays: Objects) -> None:
    for array in arrays:
        note_if_part(walk, path, array)
    read_columns(walk, path, arrays)


def read_columns(walk: Walk, path: Path, arrays: Objects) -> None:
    """Arrays whose bases have been seen to."""
    for array in arrays:
        read_elements(walk, path, plain(array))


def read_elements(walk: Walk, path: Path, array: Any) -> None:
    dtype = array.dtype
    if dtype.names:
        for name in dtype.names:
            read_elements(walk, path.key(str.__str__(name)), array[name])
    elif dtype.kind == "O":
        for start in range(0, array.size, BATCH):
            walk.reach(path.items(), array.flat[start : start + BATCH].tolist())
    elif dtype.kind in "UST":
        walk.ledger.unseen(path, f"numpy.ndarray of {dtype}", array.nbytes)


def plain(array: Any) -> Any:
    """A view that has no subclass's methods."""
    ndarray = sys.modules["numpy"].ndarray
    return array if type(array) is ndarray else ndarray.view(array, ndarray)


def note_if_part(walk: Walk, path: Path, array: Any) -> None:
    """A slice keeps the whole array alive, with all its strings."""
    ndarray = sys.modules["numpy"].ndarray
    base = ndarray.base.__get__(array)
    if not issubclass(type(base), ndarray):
        return
    if plain(base).dtype.hasobject and plain(base).nbytes > plain(array).nbytes:
        if walk.is_whole:
            walk.postpone(path.attribute("base"), [base])
        else:
            walk.ledger.skip("view", path, [array])


def read_arrow_arrays(walk: Walk, path: Path, arrays: Objects) -> None:
    for array in arrays:
        if has_text(array.type):
            walk.ledger.unseen(path, f"{full_name(type(array))} of {array.type}", array.nbytes)


def read_arrow_tables(walk: Walk, path: Path, tables: Objects) -> None:
    for table in tables:
        for name, column in zip(table.schema.names, table.columns):
            read_arrow_arrays(walk, path.key(name), [column])


def has_text(arrow_type: Any) -> bool:
    if str(arrow_type) in ("string", "large_string", "string_view"):
        return True
    inner = [arrow_type.field(index).type for index in range(arrow_type.num_fields)]
    inner += [
        getattr(arrow_type, name) for name in ("value_type", "storage_type") if hasattr(arrow_type, name)
    ]
    return any(map(has_text, inner))
