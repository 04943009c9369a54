"""The part of the probe that builds one string from a recipe, with CPython's own C functions."""

import binascii
import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pystr_inspect._memory import locate, obstacle

if obstacle():
    sys.exit(obstacle())

import ctypes  # noqa: E402

WCHAR = ctypes.sizeof(ctypes.c_wchar)
LARGER_INSTANCES = 29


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


def compile_literal(text: str, needs_escapes: bool) -> "Any":
    """The compiler sees one constant and nothing else. A text without escapes is written as it is."""
    quote = "'" if '"' in text else '"'
    source = ascii(text) if needs_escapes else quote + text + quote
    return compile(source.encode(), "<literal>", "eval")


def write(s: str, size: int, maxchar: int, digits: str) -> None:
    """PyUnicode_WRITE for each code point. The command has checked that they stay inside the block."""
    unit = ctypes.c_uint8 if maxchar < 0x100 else ctypes.c_uint16 if maxchar < 0x10000 else ctypes.c_uint32
    array = unit * (size + 1)
    data = array.from_address(id(s) + s.__sizeof__() - ctypes.sizeof(array))
    for index, point in enumerate(runtime(digits)):
        data[index] = ord(point)


def interned_count() -> int:
    """Return 0 before 3.12, where no interned string is immortal and the refcount is sufficient."""
    return int(getattr(sys, "getunicodeinternedsize", int)())


def empty_attribute_cache() -> None:
    """The cache may hold the last reference to an interned name, and any lookup may evict that."""
    if sys.version_info >= (3, 13):
        sys._clear_internal_caches()
    else:
        sys._clear_type_cache()


def append(box: "list[Any]", tail: str) -> None:
    s = box.pop()
    s += tail
    box.append(s)


def make(request: "dict[str, Any]", box: "list[Any]") -> bool:
    """Put the only new reference in `box`. Return whether the object already existed."""
    origin, digits = request["origin"], request.get("text", "")
    if origin == "new":
        size, maxchar = map(int, request["call"])
        size = max(-sys.maxsize, min(size, sys.maxsize))
        arguments = ctypes.c_ssize_t(size), ctypes.c_uint32(maxchar)
        box.append(call("PyUnicode_New", ctypes.py_object, *arguments))
        if digits:
            write(box[0], size, maxchar, digits)
    elif origin == "decoded":
        box.append(runtime(digits).encode().decode())
    elif origin == "literal":
        # After this only the literal can change the count.
        empty_attribute_cache()
        before = interned_count()
        box.append(eval(compile_literal(runtime(digits), request["escapes"])))
        return sys.getrefcount(box[0]) > 2 and interned_count() == before
    elif origin == "legacy":
        box.append(legacy(digits))
    elif origin == "subclass":
        # From 3.14 the first instances of a class are larger. The model describes a later one.
        for _ in range(LARGER_INSTANCES):
            S()
        box.append(S(runtime(digits)))
    else:
        box.append(runtime(digits))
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
    return {"built": dict(locate(box[0]), existed=existed)}


def free(address: int, size: int, box: "list[Any]") -> str:
    """Free the string and copy the memory, with no allocation in between that could reuse its block."""
    memory = (ctypes.c_char * size).from_address(address)
    copy = io.BytesIO()
    write = copy.write
    write(memory)
    copy.seek(0)
    empty_attribute_cache()
    box[0] = None
    write(memory)
    return binascii.hexlify(copy.getvalue()).decode()
