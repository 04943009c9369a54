"""The part of the probe that inserts calls of hooks into a snippet's syntax tree.

The hooks show the value of an expression statement, and record a function's first call as it returns.
They are built-ins whose names are not valid identifiers, so no program can use them.
"""

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHOW, RETURN, KEEP, FUNCTION = "<show>", "<return>", "<keep>", "<function>"
# These are compared by name, because `ast.AsyncFunctionDef` does not exist before 3.5.
DEFINITIONS = ("FunctionDef", "AsyncFunctionDef", "ClassDef")


def hook_call(name: str, expression: "Any") -> "Any":
    node = ast.parse("f(0)", mode="eval").body  # type: Any
    node.func.id, node.args = name, [expression]
    ast.copy_location(node.func, expression)
    return ast.copy_location(node, expression)


def own_nodes(statements: "list[Any]") -> "list[Any]":
    """The statements and their descendants, without entering functions, classes or expressions."""
    nodes = list(statements)
    for node in nodes:
        if type(node).__name__ not in DEFINITIONS and not isinstance(node, ast.expr):
            nodes.extend(ast.iter_child_nodes(node))
    return nodes


def show_values(statements: "list[Any]") -> None:
    for node in own_nodes(statements):
        if isinstance(node, ast.Expr):
            node.value = hook_call(SHOW, node.value)


def watch_returns(statements: "list[Any]") -> None:
    for function in own_nodes(statements):
        if isinstance(function, ast.FunctionDef):
            watch_returns(function.body)
            if not any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function)):
                function.body.append(ast.copy_location(ast.Return(None), function.body[-1]))
                for node in own_nodes(function.body):
                    if isinstance(node, ast.Return):
                        nothing = ast.copy_location(ast.parse("None", mode="eval").body, node)
                        node.value = hook_call(RETURN, node.value or nothing)


def wrap_in_function(tree: "Any") -> None:
    """Wrap the program in a function that passes its local variables to a hook when it ends."""
    wrapper = ast.parse("def f():\n try: pass\n finally: f(locals())").body[0]  # type: Any
    wrapper.body[0].body = tree.body or wrapper.body[0].body
    wrapper.name, wrapper.body[0].finalbody[0].value.func.id = FUNCTION, KEEP
    tree.body = [wrapper]
