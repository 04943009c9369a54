"""`%%pystr`, which models a notebook's cell as `-c` does."""

from __future__ import annotations

import os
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


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext pystr_inspect` calls this."""
    ipython.register_magic_function(pystr, magic_kind="cell")


def pystr(line: str, cell: str) -> Picture | None:
    """Model this cell, without running it. The command's flags, such as --explain, go after %%pystr."""
    try:
        flags = shlex.split(line)
    except ValueError as error:
        print(f"error: the flags after %%pystr can't be read: {error}", file=sys.stderr)
        return None
    text = run(flags, cell)
    print(text.stderr, end="", file=sys.stderr)
    if text.returncode == REFUSED:
        return None
    if not any(flag.partition("=")[0] in TEXT_FLAGS for flag in flags):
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
    # A bare `--live` would take the first Python on the PATH.
    flags = [f"--live={sys.executable}" if flag == "--live" else flag for flag in flags]
    words = [find(), "-c", "-", *flags]
    return subprocess.run(words, input=cell, env=environment, capture_output=True, encoding="utf-8")
