"""Reports the strings that a program leaves, as the interpreter exits.

Python imports this by itself when its folder is on PYTHONPATH, so the program needs no change.
The report goes to the file that OBSERVER_REPORT names, as a Python literal.
"""

from __future__ import annotations

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

# What a program that was wrapped in a function calls that function, and its result.
FUNCTION, FUNCTION_LOCALS = "snippet", "snippet_locals"
LONGEST_TEXT = 79

first_exception: dict[str, str] = {}


def note_exception(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if not first_exception:
        first_exception.update(raises=kind.__name__, message=str(error))
    called = traceback.tb_next if traceback else None
    if called and called.tb_frame.f_code.co_name == FUNCTION:
        setattr(sys.modules["__main__"], FUNCTION_LOCALS, dict(called.tb_frame.f_locals))


def describe(string: str) -> list[object]:
    """Its text, its size, how it is interned, and whether its hash is cached."""
    import ctypes

    text = string if len(string) <= LONGEST_TEXT else None
    is_singleton = string is "".join([]) or (len(string) == 1 and string is chr(ord(string)))
    if is_singleton:
        return [text, sys.getsizeof(string), None, None]
    word = ctypes.sizeof(ctypes.c_ssize_t)
    hash_address = id(string) + object.__basicsize__ + word
    is_hashed = ctypes.c_ssize_t.from_address(hash_address).value != -1
    interned = ctypes.c_ubyte.from_address(hash_address + word).value & 0b11
    return [text, sys.getsizeof(string), interned, is_hashed]


def report() -> None:
    scope = vars(sys.modules["__main__"])
    scope = scope.get(FUNCTION_LOCALS, scope)
    names: dict[str, int] = {}
    places: dict[int, int] = {}
    objects: list[list[object]] = []
    for name, value in sorted(scope.items()):
        if type(value) is not str or name.startswith("__"):
            continue
        if id(value) not in places:
            places[id(value)] = len(objects)
            objects.append(describe(value))
        names[name] = places[id(value)]
    with open(os.environ["OBSERVER_REPORT"], "wb") as file:
        file.write(ascii({"names": names, "objects": objects, **first_exception}).encode())


sys.excepthook = note_exception
atexit.register(report)
