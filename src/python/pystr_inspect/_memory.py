"""Describes this interpreter, locates a string, and reads its bytes.

Nothing here knows how a str is laid out. The probe of --live begins with this file, so it
runs on CPython 3.3 and later, hence the quoted annotations.
"""

import binascii
import os
import sys
import sysconfig

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def obstacle() -> str:
    """The reason why this interpreter is unsupported, or an empty string."""
    if sys.implementation.name != "cpython":
        return "it is " + sys.implementation.name + ", and only CPython has this layout"
    try:
        import ctypes  # noqa: F401
    except ImportError as error:
        return "it has no working ctypes: " + str(error)
    return ""


def has_default_allocator() -> bool:
    """Without pymalloc or mimalloc, the interpreter counts no blocks."""
    is_changed = os.environ.get("PYTHONMALLOC", "") not in ("", "default")
    counts_blocks = getattr(sys, "getallocatedblocks", lambda: 1)() > 0
    return counts_blocks and not is_changed and not getattr(sys.flags, "dev_mode", False)


def describe() -> "dict[str, Any]":
    import ctypes

    return {
        "release": sys.version.split()[0],
        "minor": sys.version_info[1],
        "patch": sys.version_info[2],
        "free_threaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        "debug": hasattr(sys, "gettotalrefcount"),
        "platform": sysconfig.get_platform(),
        "machine": os.uname().machine if sys.platform != "win32" else "",
        "word": ctypes.sizeof(ctypes.c_void_p),
        "wchar": ctypes.sizeof(ctypes.c_wchar),
        "big_endian": sys.byteorder == "big",
        "head": object.__basicsize__,
        "ignores_seed": bool(sys.flags.ignore_environment),
        "has_default_allocator": has_default_allocator(),
    }


def locate(s: str) -> "dict[str, Any]":
    """The address and sizes of a string. This does not hash it, encode it or make it ready."""
    kind, sizes = type(s), [str.__sizeof__(s), sys.getsizeof(s)]
    located = {"address": id(s), "sizes": sizes}  # type: dict[str, Any]
    if kind is not str:
        before, after = sizes[1] - s.__sizeof__(), kind.__basicsize__ - str.__basicsize__
        located["subclass"] = {"name": kind.__name__, "before": before, "after": after}
    located["is_singleton"] = id(s) in SINGLETONS
    return located


def peek(address: int, size: int) -> str:
    import ctypes

    return binascii.hexlify(ctypes.string_at(address, size)).decode()


SINGLETONS = frozenset(map(id, [""] + list(map(chr, range(256)))))
