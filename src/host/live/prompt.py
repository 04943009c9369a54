"""The part of the probe that splits a snippet into the inputs that the REPL would read."""

import ast
import codeop
import io
import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# From 3.13 the REPL is written in Python, and compiles each statement of an input separately.
HAS_NEW_PROMPT = sys.version_info >= (3, 13)


def without_warnings(action: "Any", *arguments: "Any") -> "Any":
    """The compiler warns about `is` with a literal, which many snippets use on purpose."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return action(*arguments)


def typed_lines(lines: "list[str]", start: int, end: int) -> str:
    """The source of these lines, after blank lines that preserve their line numbers."""
    return "\n" * start + "\n".join(lines[start:end]) + "\n"


def cells(source: str, first_lines: "list[int]") -> "list[str]":
    lines = source.split("\n")
    starts = [0] + [line - 1 for line in first_lines if line > 1]
    return [typed_lines(lines, start, end) for start, end in zip(starts, starts[1:] + [len(lines)])]


def inputs(source: str, prompts: "list[int]") -> "Any":
    """Yield each input. A syntax error ends an input early. `prompts` lists the lines with `>>>`."""
    lines, start = source.split("\n"), 0
    while start < len(lines):
        end = end_of_input(lines, start, prompts)
        yield typed_lines(lines, start, end)
        start = end


def end_of_input(lines: "list[str]", start: int, prompts: "list[int]") -> int:
    for end in range(start + 1, len(lines) + 1):
        if end < len(lines) and may_continue_statement(lines, end):
            continue
        if is_valid(typed_lines(lines, start, end)):
            return end
        if has_syntax_error(typed_lines(lines, start, end)):
            break
    # There is a syntax error before `end`.
    if prompts:
        return min([line - 1 for line in prompts if line - 1 > start] + [len(lines)])
    return next((it for it in range(start + 1, end) if is_complete_input(typed_lines(lines, start, it))), end)


def may_continue_statement(lines: "list[str]", index: int) -> bool:
    """Whether this line may belong to the statement above it."""
    line = lines[index]
    word = line.replace(":", " ").replace("(", " ").replace("*", " ").split(" ")[0]
    is_clause = word in ("elif", "else", "except", "finally")
    return is_clause or line[:1].strip() in ("", "#") or lines[index - 1].endswith("\\")


def is_valid(typed: str) -> bool:
    try:
        without_warnings(ast.parse, typed)
    except (SyntaxError, ValueError):
        return False
    return True


def has_syntax_error(typed: str) -> bool:
    """Whether no further line could make it valid."""
    try:
        without_warnings(codeop.compile_command, typed[:-1], "<input>", "exec")
    except (SyntaxError, ValueError):
        return True
    return False


def is_complete_input(typed: str) -> bool:
    """Whether the REPL runs or rejects these lines, without asking for more."""
    try:
        return (
            without_warnings(codeop.compile_command, typed[:-1].lstrip("\n"), "<input>", "single") is not None
        )
    except (SyntaxError, ValueError):
        return True


def ends_with_semicolon(typed: str) -> bool:
    """IPython does not show the value of an input that ends with a semicolon."""
    if ";" not in typed:
        return False
    import tokenize  # This import is delayed because it interns names.

    tokens = tokenize.generate_tokens(io.StringIO(typed).readline)
    return [it.string for it in tokens if it.string.strip() and it.type != tokenize.COMMENT][-1] == ";"
