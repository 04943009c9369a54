"""Build strings in this interpreter on request, and hand over their bytes.

Each request and each answer is one line of JSON. The probe knows nothing of
how a str is laid out: it gives an address and reads memory where it is told.
It is sent after `_memory.py`, as one program, and runs on CPython 3.3 and later.
"""

import ast
import binascii
import io
import json
import os
import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pystr_inspect._memory import describe, locate, obstacle, peek

if obstacle():
    sys.exit(obstacle())

import ctypes  # noqa: E402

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
    return {"built": dict(locate(box[0]), existed=existed)}


SHOW = "<show>"


def trees(source: str, mode: str) -> "Any":
    """Parsing interns names, so at the prompt a statement is parsed only when its turn comes."""
    lines, start = source.split("\n"), 0
    for end, line in enumerate(lines if mode == "repl" else []):
        word = line.replace(":", " ").replace("(", " ").replace("*", " ").split(" ")[0]
        if line[:1].strip() in ("", "#") or word in ("elif", "else", "except", "finally"):
            continue
        if lines[end - 1].endswith("\\"):
            continue
        try:
            yield ast.parse("\n" * start + "\n".join(lines[start:end]) + "\n", "<snippet>")
            start = end
        except SyntaxError:
            pass  # The statement goes on, or else the last parse raises this again.
    yield ast.parse("\n" * start + "\n".join(lines[start:]), "<snippet>")


def compile_snippet(tree: "Any", mode: str) -> "Any":
    """Each bare expression becomes a call of SHOW."""
    pending = [tree]
    for node in pending:
        if isinstance(node, ast.Expr):
            node.value = shown_by_call(node.value)
        elif not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            pending.extend(ast.iter_child_nodes(node))

    if mode == "function":
        wrapper = ast.parse("def f():\n try: pass\n finally: f(locals())").body[0]  # type: Any
        wrapper.body[0].body = tree.body or wrapper.body[0].body
        wrapper.name, wrapper.body[0].finalbody[0].value.func.id = "<function>", "<keep>"
        tree.body = [wrapper]
    return compile(ast.fix_missing_locations(tree), "<snippet>", "exec")


def shown_by_call(expression: "Any") -> "Any":
    node = ast.parse("f(0)", mode="eval").body  # type: Any
    node.func.id, node.args = SHOW, [expression]
    ast.copy_location(node.func, expression)
    return ast.copy_location(node, expression)


def run(request: "dict[str, Any]", box: "list[Any]") -> "dict[str, Any]":
    """The box keeps what the snippet left alive, for its bytes to be read."""
    mode, shown = request["as"], []  # type: str, list[Any]
    code = last_line = None

    def show(value: "Any") -> None:
        if value is not None:
            print(repr(value))
            if mode == "repl":
                sys.modules["builtins"].__dict__["_"] = value
            elif sys._getframe(1).f_lineno == last_line:
                shown[:] = [value]

    scope = {"__name__": "__main__", "sys": sys, SHOW: show}  # type: dict[str, Any]
    names = {} if mode == "function" else scope
    scope["<keep>"] = names.update
    raised = None
    try:
        output = capture()
        for tree in trees(request["code"], mode):
            ends_shown = tree.body and isinstance(tree.body[-1], ast.Expr)
            last_line = tree.body[-1].lineno if ends_shown else None
            code = compile_snippet(tree, mode)
            del tree, ends_shown
            exec(code, scope)
            code = None if mode == "repl" else code
        if mode == "function":
            if request["warms_up"]:
                warm_up(scope["<function>"])
            names.clear()
            output = capture()
            scope["<function>"]()
    except BaseException as error:
        if code is None and isinstance(error, (SyntaxError, ValueError)):
            place = [getattr(error, name, 1) or 1 for name in ("lineno", "offset")]
            return {"invalid": place + [getattr(error, "msg", str(error))]}
        raised = [type(error).__name__, str(error), line_of(error)]
    if mode == "repl" and last_line and not raised:
        shown.extend(filter(is_str, [sys.modules["builtins"].__dict__.pop("_", None)]))

    objects = {}  # type: dict[int, Any]
    for name in sorted(names):
        if is_str(names[name]) and not name.startswith("__"):
            objects.setdefault(id(names[name]), [[], locate(names[name])])[0].append(name)
    for value in filter(is_str, shown):
        objects.setdefault(id(value), [[], locate(value)])
    box.extend([names, shown, None if mode == "repl" else code])
    printed = output.getvalue().decode("utf-8", "replace").split("\n")
    printed = printed if printed[-1] else printed[:-1]
    return {"ran": {"printed": printed, "objects": list(objects.values()), "raised": raised}}


def warm_up(function: "Any") -> None:
    """These calls must leave no strings of their own in the intern table."""
    intern = sys.intern
    vars(sys)["intern"] = str.__str__
    for _ in range(10):
        try:
            function()
        except Exception:
            pass  # The real call raises it again.
    vars(sys)["intern"] = intern


def is_str(value: "Any") -> bool:
    return issubclass(type(value), str)


def capture() -> io.BytesIO:
    """Like a terminal, it keeps no reference to a string that was printed."""
    output = io.BytesIO()
    sys.stdout = io.TextIOWrapper(output, "utf-8", newline="\n", write_through=True)
    return output


def line_of(error: BaseException) -> "int | None":
    trace, line = error.__traceback__, None
    while trace:
        if trace.tb_frame.f_code.co_filename == "<snippet>":
            line = trace.tb_lineno
        trace = trace.tb_next
    return line


def serve() -> None:
    warnings.simplefilter("ignore")
    # The pipes get numbers of their own, so that a snippet can't read or write them by chance.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # What the compiler interns for itself is held here, so that it is never counted.
    held = [compile_literal("")]
    box, answer = held[1:], describe()  # type: list[Any], Any
    while True:
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()
        line = requests.readline()
        if not line:
            return
        request = json.loads(line.decode())
        if "peek" in request:
            answer = peek(*request["peek"])
        else:
            answer = (run if "code" in request else build)(request, box)


serve()
