"""Prints the allocator calls for the strings that a statement builds, in the interpreter that runs this.

    python trace.py HOOK <cases.json

HOOK is `hook.c`, compiled as a shared library. Each case is a list of two pieces of code: the set-up,
and the statement. They run once, as a script does. This file runs on Python 3.5.
"""

import ctypes
import json
import sys
from typing import Any


class Call(ctypes.Structure):
    _fields_ = [
        ("function", ctypes.c_size_t),
        ("size", ctypes.c_size_t),
        ("is_str", ctypes.c_size_t),
        ("block", ctypes.c_void_p),
        ("frames", ctypes.c_size_t * 12),
    ]


def load_hook(path: str) -> ctypes.PyDLL:
    hook = ctypes.PyDLL(path)
    word = ctypes.sizeof(ctypes.c_void_p)
    hook.configure.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_size_t]
    api = ctypes.pythonapi
    hook.configure(api.PyMem_GetAllocator, api.PyMem_SetAllocator, id(str), object.__basicsize__ - word)
    return hook


def trace(hook: ctypes.PyDLL, set_up: str, statement: str) -> "list[dict[str, Any]]":
    """Each call, with the return addresses on the C stack as offsets from `PyUnicode_New`."""
    code = compile("\n".join([set_up, "start()", statement, "stop()"]), "<case>", "exec")
    exec(code, {"start": hook.start, "stop": hook.stop})
    count = ctypes.c_size_t.in_dll(hook, "count").value
    base = ctypes.cast(ctypes.pythonapi.PyUnicode_New, ctypes.c_void_p).value
    return [
        {
            "call": ["malloc", "realloc", "free"][call.function],
            "size": call.size,
            "frames": [frame - base for frame in call.frames if frame],
        }
        for call in (Call * count).in_dll(hook, "calls")
        if call.is_str
    ]


if __name__ == "__main__":
    hook = load_hook(sys.argv[1])
    cases = json.load(sys.stdin)
    # Before 3.11 the strings of one character are allocated when they are first used.
    singletons = [chr(code) for code in range(256)]
    # Before 3.12 the first call with a keyword creates the names of the function's parameters.
    b"".decode(errors="strict")
    print(json.dumps([trace(hook, set_up, statement) for set_up, statement in cases]))
