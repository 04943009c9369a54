"""Readers for numpy, pyarrow and `array`. They import nothing, since the program has imported its own."""

from __future__ import annotations

import sys
from typing import Any

from .batches import BATCH, Objects
from .classes import full_name
from .paths import Path
from .recorder import ArrayType, Buffer
from .walk import Walk

#: How many texts of a StringDType are copied at once, to be measured.
TEXT_BATCH = 256


def read_arrays(walk: Walk, path: Path, arrays: Objects) -> None:
    for array in arrays:
        note_if_part(walk, path, array)
    read_columns(walk, path, arrays)


def read_columns(walk: Walk, path: Path, arrays: Objects) -> None:
    """Reads arrays whose base arrays have already been handled."""
    for array in arrays:
        read_elements(walk, path, plain(array))


def read_records(walk: Walk, path: Path, records: Objects) -> None:
    """Each is a `numpy.void`, which is one row of a structured array."""
    generic = sys.modules["numpy"].generic
    for record in records:
        row = generic.__array__(record)
        walk.keep(row)
        note_if_within(walk, path, record, row.nbytes, sys.modules["numpy"].void.base.__get__(record))
        read_elements(walk, path, row)


def read_elements(walk: Walk, path: Path, array: Any) -> None:
    dtype = array.dtype
    if dtype.names:
        for name in dtype.names:
            read_elements(walk, path.key(str.__str__(name)), array[name])
    elif dtype.kind == "O":
        for start in range(0, array.size, BATCH):
            walk.enqueue(path.items(), array.flat[start : start + BATCH].tolist())
    elif dtype.kind in "UST":
        # A StringDType's name could quote its value for a missing text.
        name = "StringDType()" if dtype.kind == "T" else str(dtype)
        owner, size = owner_of(array), text_bytes(array)
        buffer = Buffer(owner.__array_interface__["data"][0], owner.nbytes + size - array.nbytes)
        walk.recorder.unseen(path, ArrayType("numpy.ndarray", name), size, buffer)


def text_bytes(array: Any) -> int:
    """A StringDType stores a text that does not fit in an item separately, and `nbytes` excludes it."""
    size: int = array.nbytes
    if array.dtype.kind == "T":
        flat = array.reshape(-1)
        for start in range(0, array.size, TEXT_BATCH):
            texts = flat[start : start + TEXT_BATCH].tolist()
            lengths = (len(text.encode()) for text in texts if type(text) is str)
            size += sum(length for length in lengths if length >= array.itemsize)
    return size


def owner_of(array: Any) -> Any:
    """The array that owns the memory of this array."""
    ndarray = sys.modules["numpy"].ndarray
    while issubclass(type(ndarray.base.__get__(array)), ndarray):
        array = ndarray.base.__get__(array)
    return plain(array)


def plain(array: Any) -> Any:
    """A view of type `ndarray`, so that no method of a subclass is called."""
    ndarray = sys.modules["numpy"].ndarray
    return array if type(array) is ndarray else ndarray.view(array, ndarray)


def note_if_part(walk: Walk, path: Path, array: Any) -> None:
    base = sys.modules["numpy"].ndarray.base.__get__(array)
    note_if_within(walk, path, array, plain(array).nbytes, base)


def note_if_within(walk: Walk, path: Path, part: object, nbytes: int, base: Any) -> None:
    """A slice or a row keeps the whole array alive, with all its strings."""
    if not issubclass(type(base), sys.modules["numpy"].ndarray):
        return
    if plain(base).dtype.hasobject and plain(base).nbytes > nbytes:
        if walk.is_whole:
            walk.postpone(path.attribute("base"), [base])
        else:
            walk.recorder.skip("view", path, [part])


def read_character_arrays(walk: Walk, path: Path, arrays: Objects) -> None:
    """Reads arrays of the standard library's `array` module."""
    cls = sys.modules["array"].array
    for array in arrays:
        if cls.typecode.__get__(array) in ("u", "w"):
            address, length = cls.buffer_info(array)
            size = length * cls.itemsize.__get__(array)
            walk.recorder.unseen(path, ArrayType("array.array", "characters"), size, Buffer(address, size))


def read_arrow_arrays(walk: Walk, path: Path, arrays: Objects) -> None:
    for array in arrays:
        if not has_text(array.type):
            continue
        # The rest of a nested type's name has the names of its fields, which may be data.
        array_type = ArrayType(full_name(type(array)), str(array.type).partition("<")[0])
        for chunk in getattr(array, "chunks", [array]):
            address = tuple(buffer.address for buffer in chunk.buffers() if buffer is not None)
            walk.recorder.unseen(
                path, array_type, chunk.nbytes, Buffer(address, chunk.get_total_buffer_size())
            )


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
