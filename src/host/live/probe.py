"""Build strings in this interpreter on request, and hand over their bytes.

Each request and each answer is one line of JSON. The probe knows nothing of
how a str is laid out: it gives an address and reads memory where it is told.
It runs on CPython 3.3 and later, hence the quoted annotations.
"""

import binascii
import json
import sys
import sysconfig
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

if sys.implementation.name != "cpython":
    sys.exit("it is " + sys.implementation.name + ", and only CPython has this layout")
try:
    import ctypes
except ImportError as error:
    sys.exit("it has no working ctypes: " + str(error))

WCHAR = ctypes.sizeof(ctypes.c_wchar)


class S(str):
    pass


def call(name: str, result: "Any", *arguments: "Any") -> "Any":
    function = getattr(ctypes.pythonapi, name)
    function.restype = result
    return function(*arguments)


def runtime(digits: str) -> "Any":
    """Make a string from code points, given as the hex of native 32-bit numbers."""
    points = binascii.unhexlify(digits)
    length = ctypes.c_ssize_t(len(points) // 4)
    return call("PyUnicode_FromKindAndData", ctypes.py_object, 4, points, length)


def legacy(digits: str) -> "Any":
    codec = "utf-" + str(8 * WCHAR) + "-" + sys.byteorder[0] + "e"
    units = runtime(digits).encode(codec, "surrogatepass")
    length = ctypes.c_ssize_t(len(units) // WCHAR)
    s = call("PyUnicode_FromUnicode", ctypes.py_object, None, length)
    wstr = call("PyUnicode_AsUnicode", ctypes.c_void_p, ctypes.py_object(s)) if units else 0
    if wstr:
        ctypes.memmove(wstr, units, len(units))
    return s


def compile_literal(text: str) -> "Any":
    """ascii() escapes the text, so the compiler sees one constant and nothing else."""
    return compile(ascii(text), "<literal>", "eval")


def interned_count() -> int:
    """0 before 3.12, where no interned string is immortal and the refcount tells enough."""
    return int(getattr(sys, "getunicodeinternedsize", int)())


def append(box: "list[Any]", tail: str) -> None:
    s = box.pop()
    s += tail
    box.append(s)


def make(request: "dict[str, Any]", box: "list[Any]") -> bool:
    """Put the only new reference in the box. Return whether the object was there before."""
    origin, digits = request["origin"], request.get("text", "")
    if origin == "new":
        size, maxchar = map(int, request["call"])
        size = max(-sys.maxsize, min(size, sys.maxsize))
        arguments = ctypes.c_ssize_t(size), ctypes.c_uint32(maxchar)
        box.append(call("PyUnicode_New", ctypes.py_object, *arguments))
    elif origin == "literal":
        before = interned_count()
        box.append(eval(compile_literal(runtime(digits))))
        return sys.getrefcount(box[0]) > 2 and interned_count() == before
    elif origin == "legacy":
        box.append(legacy(digits))
    else:
        box.append(S(runtime(digits)) if origin == "subclass" else runtime(digits))
    return False


def apply(step: str, digits: str, box: "list[Any]") -> None:
    address = ctypes.c_void_p(id(box[0]))
    if step == "hash":
        hash(box[0])
    elif step == "intern":
        box[0] = sys.intern(box[0])
    elif step == "utf8":
        call("PyUnicode_AsUTF8", ctypes.c_void_p, address)
    elif step == "wstr":
        call("PyUnicode_AsUnicode", ctypes.c_void_p, address)
    elif step == "ready":
        len(box[0])
    else:
        for _ in range(100):
            append(["warm"], "up")
        append(box, runtime(digits))


def build(request: "dict[str, Any]", box: "list[Any]") -> "dict[str, Any]":
    del box[:]
    try:
        existed = make(request, box)
        for step, digits in request["steps"]:
            address = id(box[0])
            apply(step, digits, box)
            if id(box[0]) != address:
                existed = step == "intern"
    except (SystemError, MemoryError, UnicodeEncodeError, TypeError) as error:
        return {"raised": [type(error).__name__, str(error)]}
    sizes = [str.__sizeof__(box[0]), sys.getsizeof(box[0])]
    return {"built": {"address": id(box[0]), "sizes": sizes, "existed": existed}}


def describe() -> "dict[str, Any]":
    return {
        "release": sys.version.split()[0],
        "minor": sys.version_info[1],
        "patch": sys.version_info[2],
        "free_threaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        "debug": hasattr(sys, "gettotalrefcount"),
        "platform": sysconfig.get_platform(),
        "word": ctypes.sizeof(ctypes.c_void_p),
        "wchar": WCHAR,
        "big_endian": sys.byteorder == "big",
        "head": object.__basicsize__,
        "ignores_seed": bool(sys.flags.ignore_environment),
    }


def answer(value: "Any") -> None:
    sys.stdout.buffer.write(json.dumps(value).encode() + b"\n")
    sys.stdout.buffer.flush()


def serve() -> None:
    warnings.simplefilter("ignore")
    # What the compiler interns for itself is held here, so that it is never counted.
    held = [compile_literal("")]
    box = held[1:]
    answer(describe())
    for line in iter(sys.stdin.buffer.readline, b""):
        request = json.loads(line.decode())
        if "peek" in request:
            address, size = request["peek"]
            answer(binascii.hexlify(ctypes.string_at(address, size)).decode())
        else:
            answer(build(request, box))


serve()
