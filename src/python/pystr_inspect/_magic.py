"""`%%pystr`, which models a notebook's cell as IPython would run it."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
from typing import Any

from ._command import find
from ._memory import describe
from ._picture import Picture

#: With one of these, what the command prints is shown as it is. `--live` must run the cell only once.
TEXT_FLAGS = ("--format", "--json", "--live", "--help", "-h", "--version", "-V")
REFUSED = 2
#: A `%%pystr` cell whose code, after any comments, starts with a prompt.
PASTED_SESSION = re.compile(r"\s*%%pystr\b.*\n(?P<session>(?:\s*#.*\n)*\s*(?:>>>|In \[\d*\]:)(?s:.*))")


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext pystr_inspect` calls this."""
    magic = Magic()
    ipython.events.register("pre_run_cell", magic.note_cell)
    ipython.register_magic_function(magic.pystr, magic_kind="cell")


class Magic:
    """IPython strips prompts before it calls a magic, so a pasted session's output would look like code."""

    def __init__(self) -> None:
        self._session: str | None = None

    def note_cell(self, info: Any) -> None:
        pasted = PASTED_SESSION.match(info.raw_cell or "")
        self._session = pasted["session"] if pasted else None

    def pystr(self, line: str, cell: str) -> Picture | None:
        """Model this cell, without running it. The command's flags, such as --explain, go after %%pystr."""
        session, self._session = self._session, None
        try:
            flags = split(line)
        except ValueError as error:
            print(f"error: the flags after %%pystr can't be read: {error}", file=sys.stderr)
            return None
        if session is None and not has_any(flags, "--as"):
            flags.append("--as=cell")
        return show(flags, session or cell)


def split(line: str) -> list[str]:
    """Splits as a shell does, but a backslash is a plain character, as in a Windows path."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = lexer.escape = ""
    return list(lexer)


def has_any(flags: list[str], *names: str) -> bool:
    return any(flag.partition("=")[0] in names for flag in flags)


def show(flags: list[str], cell: str) -> Picture | None:
    text = run(flags, cell)
    print(text.stderr, end="", file=sys.stderr)
    if text.returncode == REFUSED:
        return None
    if not has_any(flags, *TEXT_FLAGS):
        drawing = run([*flags, "--format=svg"], cell)
        if drawing.returncode != REFUSED:
            return Picture({"table": text.stdout, "svg": drawing.stdout}.__getitem__)
    print(text.stdout, end="")
    return None


def run(flags: list[str], cell: str) -> subprocess.CompletedProcess[str]:
    python = describe()
    release = f"3.{python['minor']}.{python['patch']}{'t' if python['free_threaded'] else ''}"
    # The variable sets the default, which `-p` overrides.
    environment = {**os.environ, "PYSTR_INSPECT_PYTHON": release}
    # A bare `--live` would use the first Python on the PATH.
    flags = [f"--live={sys.executable}" if flag == "--live" else flag for flag in flags]
    words = [find(), "-c", "-", *flags]
    return subprocess.run(words, input=cell, env=environment, capture_output=True, encoding="utf-8")
