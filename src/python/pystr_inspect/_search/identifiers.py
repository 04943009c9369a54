"""Finds the identifiers in loaded code. A report without samples shows only these names.

A name that no code contains may have come from data, as with `setattr(row, header, value)`.
"""

from __future__ import annotations

import io
import linecache
import os
import re
import sys
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress, repeat
from operator import is_
from types import CodeType, FrameType, FunctionType
from typing import Any

from . import classes
from .batches import Objects
from .libraries import STANDARD, Libraries, file_of

#: Names that the interpreter gives to a script and to anonymous code.
INTERPRETER_NAMES = (
    "__main__ <dictcomp> <genexpr> <lambda> <listcomp> <locals> <module> <setcomp> <unnamed>".split()
)
#: The file names in angle brackets that are not generated code: frozen modules and interactive input.
NON_GENERATED_SOURCES = ("<frozen ", "<stdin", "<console>", "<python-input-", "<ipython-input-")


def find_identifiers(wanted: set[str], objects: Objects, libraries: Libraries) -> set[str]:
    """The `wanted` names that loaded code has as identifiers. `objects` includes the live functions."""
    missing = wanted.difference(INTERPRETER_NAMES, STANDARD, names_in_extension_types())
    for code in live_code(objects):
        missing.difference_update(code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
    # The top-level code of a module or a cell is freed after it runs, so only its source has its names.
    for source in program_sources(libraries):
        # Tokenising is slow, so the words of the source are checked first.
        if not missing.isdisjoint(re.findall(r"\w+", source)):
            missing.difference_update(names_in_source(source))
    return wanted - missing


def is_generated(filename: str) -> bool:
    """Whether code was compiled from a string. `namedtuple` does that with field names, which may be data."""
    return filename.startswith("<") and not filename.startswith(NON_GENERATED_SOURCES)


def names_in_extension_types() -> Iterator[str]:
    """The names of immutable types and of their members, which are fixed in compiled code."""
    pending: list[type] = [object]
    visited: set[int] = set()
    while pending:
        cls = pending.pop()
        if id(cls) in visited:
            continue
        visited.add(id(cls))
        if classes.has_flag(cls, classes.IMMUTABLE_TYPE) or not classes.has_flag(cls, classes.HEAP_TYPE):
            yield from classes.full_name(cls).split(".")
            yield from (name for name in list(classes.namespace(cls)) if type(name) is str)
            pending += type.__subclasses__(cls)


def live_code(objects: Objects) -> Iterator[CodeType]:
    """The code of the functions among `objects` and of this thread's frames, with all nested code."""
    functions = compress(objects, map(is_, map(type, objects), repeat(FunctionType)))
    pending = [function.__code__ for function in functions]
    frame: FrameType | None = sys._getframe()
    while frame:
        pending.append(frame.f_code)
        if frame.f_back is None:
            # This is the program itself, even if its file name is `<string>`, as with `python -c`.
            yield from with_nested_code([frame.f_code])
        frame = frame.f_back
    non_generated = {id(code): code for code in pending if not is_generated(str.__str__(code.co_filename))}
    yield from with_nested_code(non_generated.values())


def with_nested_code(codes: Iterable[CodeType]) -> Iterator[CodeType]:
    pending = list(codes)
    while pending:
        code = pending.pop()
        yield code
        pending += [constant for constant in code.co_consts if type(constant) is CodeType]


def program_sources(libraries: Libraries) -> Iterator[str]:
    """The source of the program's own modules, of `python -c`, and of interactive input."""
    for name in list(sys.modules):
        if type(name) is not str or libraries.of_module(name):
            continue
        file = file_of(name)
        if file and not file.endswith((".pyc", ".pyd", ".so")) and os.path.isfile(file):
            with suppress(OSError, SyntaxError, ValueError), tokenize.open(file) as stream:
                yield stream.read()

    arguments = getattr(sys, "orig_argv", [])
    if file_of("__main__") is None and sys.argv[:1] == ["-c"] and "-c" in arguments[:-1]:
        yield arguments[arguments.index("-c") + 1]

    # IPython and the REPL store their input here. Such an entry has no modification time.
    entries: list[Any] = [
        *linecache.cache.copy().values(),
        *getattr(linecache, "_interactive_cache", {}).copy().values(),
    ]
    inputs = {entry[3]: entry[2] for entry in entries if len(entry) == 4 and entry[1] is None}
    for filename, lines in inputs.items():
        if not is_generated(filename):
            yield "".join(lines)


def names_in_source(source: str) -> Iterator[str]:
    """The identifiers up to the first syntax error. Strings and comments contain none."""
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.NAME:
                yield token.string
