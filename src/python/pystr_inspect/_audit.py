"""Counts the strings that an object, or the whole process, holds."""

from __future__ import annotations

from contextlib import closing

from ._bill import Bill
from ._command import check_interpreter, converse

PROCESS = object()


def audit(root: object = PROCESS) -> Bill:
    """Count each str that `root` leads to, once. With no argument, each one in this process."""
    check_interpreter()
    # These need ctypes, whose absence the check has just explained.
    from ._search.ledger import Ledger
    from ._search.roots import Process, walk_from

    if root is not PROCESS:
        with converse("audit") as talk:
            walk_from(root, Ledger(talk))
            return Bill(talk.receive()["done"])
    with closing(Process()) as process, converse("audit") as talk:
        process.walk(Ledger(talk))
        return Bill(talk.receive()["done"])
