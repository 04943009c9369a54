"""The part of the probe that runs a snippet: as a file, at the prompt, or as a function.

It adds calls of its own to the code, under names that no program can have. They show the value of
a bare expression, and picture a function's first call as it returns.
"""

import ast
import codeop
import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pystr_inspect._memory import locate
    from scenes import is_a, own_names, scene

FILE = "<snippet>"
# The flag of a function's code, which the body of a class lacks.
CO_OPTIMIZED = 1
SHOW, RETURN, KEEP, FUNCTION = "<show>", "<return>", "<keep>", "<function>"
# From 3.13 the prompt is written in Python, and compiles each statement of an input by itself.
HAS_NEW_PROMPT = sys.version_info >= (3, 13)


def called(name: str, expression: "Any") -> "Any":
    node = ast.parse("f(0)", mode="eval").body  # type: Any
    node.func.id, node.args = name, [expression]
    ast.copy_location(node.func, expression)
    return ast.copy_location(node, expression)


def own_nodes(statements: "list[Any]") -> "list[Any]":
    """The statements and all within them, but for the insides of functions and classes."""
    nodes = list(statements)
    for node in nodes:
        if not isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.expr)):
            nodes.extend(ast.iter_child_nodes(node))
    return nodes


def show_values(statements: "list[Any]") -> None:
    for node in own_nodes(statements):
        if isinstance(node, ast.Expr):
            node.value = called(SHOW, node.value)


def watch_returns(statements: "list[Any]") -> None:
    for function in own_nodes(statements):
        if isinstance(function, ast.FunctionDef):
            watch_returns(function.body)
            if not any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function)):
                function.body.append(ast.copy_location(ast.Return(None), function.body[-1]))
                for node in own_nodes(function.body):
                    if isinstance(node, ast.Return):
                        nothing = ast.copy_location(ast.parse("None", mode="eval").body, node)
                        node.value = called(RETURN, node.value or nothing)


def inputs(source: str, cells: "list[int] | None") -> "Any":
    """Each input's source, on the lines where it stood. IPython's cells start at known lines."""
    lines, start = source.split("\n"), 0
    for end, line in enumerate(lines):
        word = line.replace(":", " ").replace("(", " ").replace("*", " ").split(" ")[0]
        goes_on = line[:1].strip() in ("", "#") or word in ("elif", "else", "except", "finally")
        if goes_on or lines[end - 1].endswith("\\") or cells is not None and end + 1 not in cells:
            continue
        typed = "\n" * start + "\n".join(lines[start:end]) + "\n"
        try:
            ast.parse(typed, FILE)
        except SyntaxError:
            continue  # The statement goes on, or else the last parse raises this again.
        yield typed
        start = end
    yield "\n" * start + "\n".join(lines[start:]) + "\n"


class Runner:
    def __init__(self, mode: str) -> None:
        self.mode = mode
        self.scope = {"__name__": "__main__", "sys": sys}  # type: dict[str, Any]
        self.names = {} if mode == "function" else self.scope
        self.scope.update({SHOW: self.show, RETURN: self.picture_call, KEEP: self.names.update})
        self.code = None  # type: Any
        self.last_line = None  # type: int | None
        self.start()

    def start(self) -> None:
        """Like a terminal, the output keeps no reference to a string that was printed."""
        self.output = io.BytesIO()
        sys.stdout = io.TextIOWrapper(self.output, "utf-8", newline="\n", write_through=True)
        self.result = []  # type: list[Any]
        self.values = []  # type: list[int]
        self.calls = {}  # type: dict[str, Any]
        self.raised = []  # type: list[dict[str, Any]]
        if self.mode == "function":
            self.names.clear()

    def show(self, value: "Any") -> None:
        if value is not None:
            self.values.append(self.output.getvalue().count(b"\n"))
            print(repr(value))
            if sys._getframe(1).f_lineno == self.last_line:
                self.result = [value]

    def picture_call(self, value: "Any") -> "Any":
        frame = sys._getframe(1)  # type: Any
        function = frame.f_code.co_name
        if function not in self.calls:
            frames, line = [], None  # type: list[tuple[str | None, Any]], int | None
            own = self.scope
            while frame:
                name, is_snippet = frame.f_code.co_name, frame.f_code.co_filename == FILE
                if is_snippet and line is None and frames:
                    line = frame.f_lineno
                if is_snippet and name == FUNCTION:
                    own = variables_of(frame)
                elif is_snippet and not name.startswith("<") and frame.f_code.co_flags & CO_OPTIMIZED:
                    frames.insert(0, (name, variables_of(frame)))
                frame = frame.f_back
            frames.insert(0, (None, own))
            pictured = scene(frames, [value])
            self.calls[function] = {"function": function, "line": line or 1, "scene": pictured}
        return value

    def execute(self, action: "Any", *arguments: "Any") -> bool:
        """Returns whether it ran to its end."""
        try:
            action(*arguments)
            return True
        except BaseException as error:
            message = str(error).encode("utf-8", "backslashreplace").decode()
            self.raised.append({"class": type(error).__name__, "message": message, "line": line_of(error)})
            return False

    def run_at_prompt(self, source: str, cells: "list[int] | None") -> None:
        """The value of an expression is echoed by the interpreter itself, in the mode "single"."""
        builtins = vars(sys.modules["builtins"])
        for typed in inputs(source, cells):
            if HAS_NEW_PROMPT and cells is None:
                is_complete(typed)
            statements = ast.parse(typed, FILE).body  # type: Any
            watch_returns(statements)
            are_apart = HAS_NEW_PROMPT or cells is not None
            units = [[it] for it in statements] if are_apart else [statements] if statements else []
            del statements
            while units:
                is_expression = isinstance(units[0][-1], ast.Expr)
                echoes = len(units) == 1 and (cells is None or is_expression)
                tree = ast.parse("", mode="exec")  # type: Any
                tree.body = units.pop(0)
                tree = ast.Interactive(tree.body) if echoes else tree
                mode = "single" if echoes else "exec"
                code = compile(ast.fix_missing_locations(tree), FILE, mode)  # type: Any
                printed, tree = self.output.tell(), None
                has_ended = self.execute(exec, code, self.scope)
                has_echoed = has_ended and is_expression and self.output.tell() > printed
                self.last_line, code = 1 if has_echoed else None, None
                if not has_ended:
                    break
        if self.last_line and "_" in builtins:
            self.result = [builtins.pop("_")]

    def run_whole(self, source: str) -> None:
        tree = ast.parse(source, FILE)  # type: Any
        body = tree.body
        self.last_line = body[-1].lineno if body and isinstance(body[-1], ast.Expr) else None
        has_docstring = len(body) > 1 and ast.get_docstring(tree, clean=False) is not None
        adds = any(isinstance(node, ast.Add) for node in ast.walk(tree))
        show_values(body[1:] if has_docstring else body)
        watch_returns(body)
        if self.mode == "function":
            wrapper = ast.parse("def f():\n try: pass\n finally: f(locals())").body[0]  # type: Any
            wrapper.body[0].body = body or wrapper.body[0].body
            wrapper.name, wrapper.body[0].finalbody[0].value.func.id = FUNCTION, KEEP
            tree.body = [wrapper]
            del wrapper
        self.code = compile(ast.fix_missing_locations(tree), FILE, "exec")
        del tree, body
        self.execute(exec, self.code, self.scope)
        if self.mode == "function":
            if adds and sys.version_info >= (3, 11):
                self.warm_up()
            self.execute(self.scope[FUNCTION])

    def warm_up(self) -> None:
        """Only + depends on it. These calls must leave no strings of their own in the intern table."""
        intern = sys.intern
        vars(sys)["intern"] = str.__str__
        for _ in range(8):
            self.execute(self.scope[FUNCTION])
        vars(sys)["intern"] = intern
        self.start()

    def report(self) -> "dict[str, Any]":
        objects = {}  # type: dict[int, Any]
        named = [(name, self.names[name]) for name in own_names(self.names)]  # type: list[Any]
        for name, value in named + [(None, value) for value in self.result]:
            if is_a(value, str) or type(value) is bytes:
                entry = {"names": [], "is_bytes": type(value) is bytes, "located": locate_text(value)}
                objects.setdefault(id(value), entry)["names"] += [name] if name else []
        printed = self.output.getvalue().decode("utf-8", "replace").split("\n")
        return {
            "printed": printed if printed[-1] else printed[:-1],
            "values": self.values,
            "objects": list(objects.values()),
            "raised": self.raised,
            "scene": scene([(None, self.names)], self.result),
            "calls": list(self.calls.values()),
        }


def is_complete(typed: str) -> bool:
    """The new prompt asks this before it runs an input. On 3.13t that interns the input's literals."""
    try:
        return codeop.compile_command(typed.lstrip("\n"), FILE, "single") is not None
    except (SyntaxError, ValueError):
        return False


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


def line_of(error: BaseException) -> "int | None":
    trace, line = error.__traceback__, None
    while trace:
        if trace.tb_frame.f_code.co_filename == FILE:
            line = trace.tb_lineno
        trace = trace.tb_next
    return line


def run(request: "dict[str, Any]", box: "list[Any]") -> "dict[str, Any]":
    """The box keeps what the snippet left alive, for its bytes to be read."""
    runner = Runner(request["as"])
    box.append(runner)
    try:
        if runner.mode == "repl":
            runner.run_at_prompt(request["code"], request["cells"])
        else:
            runner.run_whole(request["code"])
    except (SyntaxError, ValueError) as error:
        line, column = [getattr(error, name, 1) or 1 for name in ("lineno", "offset")]
        return {
            "invalid": {"line": line, "column": max(column, 1), "message": getattr(error, "msg", str(error))}
        }
    return {"ran": runner.report()}
