"""The part of the probe that runs a snippet in `__main__`: as a file, function or cell, or at the prompt."""

import ast
import builtins
import io
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from graphs import graph, is_a, own_names
    from hooks import FUNCTION, KEEP, RETURN, SHOW, show_values, watch_returns, wrap_in_function
    from prompt import HAS_NEW_PROMPT, cells, ends_with_semicolon, inputs, is_complete_input, without_warnings
    from pystr_inspect._memory import locate
    from streams import connect, printed_size, redirect_to_null

# This flag is set in the code object of a function, but not in that of a class body.
CO_OPTIMIZED = 1


def codec_error(error: "Any") -> "dict[str, Any] | None":
    """Describe where a codec failed, unless its data is too long to send."""
    if type(error) not in (UnicodeDecodeError, UnicodeEncodeError) or len(error.object) > 100000:
        return None
    is_decoding = type(error) is UnicodeDecodeError
    return {
        "encoding": str(error.encoding),
        "is_decoding": is_decoding,
        "data": list(error.object if is_decoding else map(ord, error.object)),
        "fault": {"start": max(error.start, 0), "end": max(error.end, 0)},
    }


class Runner:
    def __init__(self, request: "dict[str, Any]", send_reply: "Any") -> None:
        self.request, self.send_reply = request, send_reply
        self.mode, self.file = request["as"], request["file"]
        self.scope = vars(sys.modules["__main__"])
        self.names = {} if self.mode == "function" else self.scope
        self.process, self.first_excepthook = os.getpid(), sys.excepthook
        self.code = None  # type: Any
        self.last_line = None  # type: int | None
        self.reset_results()

    def reset_results(self) -> None:
        self.result = []  # type: list[Any]
        self.values = []  # type: list[dict[str, Any]]
        self.calls = {}  # type: dict[str, Any]
        self.raised = []  # type: list[dict[str, Any]]
        self.has_exited = False

    def become_main(self) -> None:
        """Set up `__main__` and `sys` as if the snippet were a file in the current folder."""
        for name in own_names(self.scope):
            del self.scope[name]
        sys.argv[:] = [""]
        if self.mode in ("script", "function"):
            sys.argv[:] = [self.file]
            self.scope.update(__file__=self.file, __loader__=SourceFileLoader("__main__", self.file))
            if sys.version_info < (3, 15):
                self.scope["__cached__"] = None
        if not self.request["has_safe_path"]:
            os.environ.pop("PYTHONSAFEPATH", None)
            sys.path.insert(0, os.getcwd())
        vars(builtins).update(
            {"sys": sys, SHOW: self.show, RETURN: self.record_call, KEEP: self.names.update}
        )

    def show(self, value: "Any") -> None:
        if value is not None:
            self.values.append({"offset": printed_size(), "text": describe_safely(repr, value)})
            if sys._getframe(1).f_lineno == self.last_line:
                self.result = [value]

    def record_call(self, value: "Any") -> "Any":
        frame = sys._getframe(1)
        if frame.f_code.co_name not in self.calls:
            try:
                self.calls[frame.f_code.co_name] = self.describe_call(frame, value)
            except RuntimeError:
                pass  # The recursion limit was reached, so an outer call is recorded instead.
        return value

    def describe_call(self, frame: "Any", value: "Any") -> "dict[str, Any]":
        function, own = frame.f_code.co_name, self.scope
        frames, line = [], None  # type: list[tuple[str | None, Any]], int | None
        while frame:
            name, is_snippet = frame.f_code.co_name, frame.f_code.co_filename == self.file
            if is_snippet and line is None and frames:
                line = frame.f_lineno
            if is_snippet and name == FUNCTION:
                own = variables_of(frame)
            elif is_snippet and not name.startswith("<") and frame.f_code.co_flags & CO_OPTIMIZED:
                frames.insert(0, (name, variables_of(frame)))
            frame = frame.f_back
        frames.insert(0, (None, own))
        return {"function": function, "line": line or 1, "graph": graph(frames, [value])}

    def execute(self, action: "Any", *arguments: "Any") -> bool:
        """Return whether the action finished without an exception."""
        try:
            action(*arguments)
            return True
        except BaseException as error:
            if os.getpid() != self.process:
                raise
            self.has_exited = isinstance(error, SystemExit)
            if not (isinstance(error, SystemExit) and error.code in (None, 0)):
                self.record_exception(error, describe_safely(str, error), line_of(error, self.file))
            if not self.has_exited and sys.excepthook is not self.first_excepthook:
                sys.excepthook(type(error), error, error.__traceback__)
            return False

    def record_exception(self, error: BaseException, message: str, line: "int | None") -> None:
        raised = {"class": type(error).__name__, "message": message, "line": line}
        self.raised.append(dict(raised, codec=codec_error(error)))

    def compile(self, tree: "Any", mode: str) -> "Any":
        return without_warnings(compile, ast.fix_missing_locations(tree), self.file, mode)

    def run(self) -> None:
        self.become_main()
        if self.mode == "function":
            self.run_function()
            return
        connect(self.request, self.send_reply)
        if self.mode == "script":
            self.code = self.compile(self.parse_file(), "exec")
            self.execute(exec, self.code, self.scope)
        elif self.mode == "cell":
            self.run_input(self.request["code"], is_cell=True)
            self.take_last_echo()
        else:
            self.run_at_prompt(self.request["code"], self.request["prompts"], self.request["is_ipython"])

    def parse_file(self) -> "Any":
        """The file is read as bytes, so that an encoding declaration takes effect."""
        with open(self.file, "rb") as file:
            tree = without_warnings(ast.parse, file.read(), self.file)
        body = tree.body
        self.last_line = body[-1].lineno if body and isinstance(body[-1], ast.Expr) else None
        has_docstring = len(body) > 1 and ast.get_docstring(tree, clean=False) is not None
        show_values(body[1:] if has_docstring else body)
        watch_returns(body)
        return tree

    def run_function(self) -> None:
        tree = self.parse_file()
        adds = any(isinstance(node, ast.Add) for node in ast.walk(tree))
        wrap_in_function(tree)
        self.code = self.compile(tree, "exec")
        del tree
        exec(self.code, self.scope)
        if adds and sys.version_info >= (3, 11):
            self.specialise_function()
        connect(self.request, self.send_reply)
        self.execute(self.scope[FUNCTION])

    def specialise_function(self) -> None:
        """Call the function until its `+` is specialised. These calls must not intern strings."""
        redirect_to_null()
        intern = sys.intern
        vars(sys)["intern"] = str.__str__
        for _ in range(8):
            self.execute(self.scope[FUNCTION])
        vars(sys)["intern"] = intern
        self.names.clear()
        self.reset_results()

    def run_at_prompt(self, source: str, prompts: "list[int]", is_ipython: bool) -> None:
        """An exception, including a syntax error, ends only the current input."""
        for typed in cells(source, prompts) if is_ipython else inputs(source, prompts):
            if HAS_NEW_PROMPT and not is_ipython:
                # The new prompt makes this check first, and on 3.13t that interns the input's literals.
                is_complete_input(typed + "\n")
            try:
                self.run_input(typed, is_cell=is_ipython)
            except (SyntaxError, ValueError) as error:
                self.record_exception(
                    error, getattr(error, "msg", str(error)), getattr(error, "lineno", None)
                )
                self.last_line = None
            if self.has_exited:
                break
        self.take_last_echo()

    def take_last_echo(self) -> None:
        if self.last_line and "_" in vars(builtins):
            self.result = [vars(builtins).pop("_")]

    def run_input(self, typed: str, is_cell: bool) -> None:
        """At the prompt, the interpreter itself echoes the value of an expression, in the mode "single"."""
        statements = without_warnings(ast.parse, typed, self.file).body
        watch_returns(statements)
        compiles_separately = HAS_NEW_PROMPT or is_cell
        units = [[it] for it in statements] if compiles_separately else [statements] if statements else []
        del statements
        while units:
            tree = ast.parse("", mode="exec")  # type: Any
            tree.body = units.pop(0)
            is_expression = isinstance(tree.body[-1], ast.Expr)
            echoes = not units and (not is_cell or is_expression and not ends_with_semicolon(typed))
            tree = ast.Interactive(tree.body) if echoes else tree
            code = self.compile(tree, "single" if echoes else "exec")
            printed, tree = printed_size(), None
            has_ended = self.execute(exec, code, self.scope)
            has_echoed = has_ended and is_expression and echoes and printed_size() > printed
            self.last_line, code = 1 if has_echoed else None, None
            if not has_ended:
                break

    def report(self) -> "dict[str, Any]":
        objects = {}  # type: dict[int, Any]
        named = [(name, self.names[name]) for name in own_names(self.names)]  # type: list[Any]
        for name, value in named + [(None, value) for value in self.result]:
            if is_a(value, str) or type(value) is bytes:
                entry = {"names": [], "is_bytes": type(value) is bytes, "located": locate_text(value)}
                objects.setdefault(id(value), entry)["names"] += [name] if name else []
        return {
            "values": self.values,
            "objects": list(objects.values()),
            "raised": self.raised,
            "graph": graph([(None, self.names)], self.result),
            "calls": list(self.calls.values()),
        }


def describe_safely(describe: "Any", value: "Any") -> str:
    """A normal run would not call `describe`, so its output and its exceptions are discarded."""
    output, sys.stdout = sys.stdout, io.StringIO()
    try:
        text = describe(value)  # type: str
    except Exception:
        text = object.__repr__(value)
    finally:
        sys.stdout = output
    return text.encode("utf-8", "backslashreplace").decode()


def variables_of(frame: "Any") -> "dict[str, Any]":
    """Through 3.12 the frame keeps a copy of its variables, which would count as references."""
    own = frame.f_code.co_varnames + frame.f_code.co_cellvars
    live = frame.f_locals
    variables = {name: live[name] for name in own if name in live}
    if type(live) is dict:
        live.clear()
    return variables


def locate_text(value: "Any") -> "dict[str, Any]":
    if type(value) is bytes:
        return {"address": id(value), "sizes": [value.__sizeof__(), sys.getsizeof(value)]}
    return locate(value)


def line_of(error: BaseException, file: str) -> "int | None":
    trace, line = error.__traceback__, None
    while trace:
        if trace.tb_frame.f_code.co_filename == file:
            line = trace.tb_lineno
        trace = trace.tb_next
    return line


def wait_for_threads() -> None:
    """Join the threads now. The interpreter would do it at exit, and it must not happen twice."""
    if "threading" in sys.modules:
        threading = vars(sys.modules["threading"])
        threading["_shutdown"]()
        threading["_shutdown"] = lambda: None


def run(request: "dict[str, Any]", box: "list[Any]", send_reply: "Any") -> "dict[str, Any]":
    """`box` keeps the snippet's objects alive, so that their bytes can be read later."""
    runner = Runner(request, send_reply)
    box.append(runner)
    try:
        runner.run()
    except (SyntaxError, ValueError) as error:
        if os.getpid() != runner.process:
            raise
        line, column = [max(getattr(error, name, 1) or 1, 1) for name in ("lineno", "offset")]
        return {"invalid": {"line": line, "column": column, "message": getattr(error, "msg", str(error))}}
    if os.getpid() != runner.process:
        sys.exit()  # The snippet has forked, and only the first process answers.
    wait_for_threads()
    return {"finished": runner.report()}
