"""Counts the strings that an object, or the whole process, holds."""

from __future__ import annotations

import sys
from contextlib import closing

from ._bill import Bill
from ._command import Conversation, check_interpreter, converse

PROCESS = object()


def audit(root: object = PROCESS, *, samples: bool | None = None) -> Bill:
    """Count each str that is reachable from `root`, once. With no argument, count the whole process.

    Without `samples`, the report has no text that came from data, so it can be shared: it shows no string
    and no dict key, and only those names that loaded code has as identifiers. `samples` is False by
    default for the whole process, and True for a root.
    """
    check_interpreter()
    # These modules need ctypes, so they are imported after the check that it is available.
    from ._search.ledger import Ledger
    from ._search.libraries import Libraries
    from ._search.roots import Process, module_of, walk_from

    caller = module_of(sys._getframe().f_back or sys._getframe())
    if root is not PROCESS:
        with converse("audit") as talk:
            walk_from(root, Ledger(talk, samples is None or bool(samples)), Libraries(caller))
            return receive_bill(talk)
    with closing(Process()) as process, converse("audit") as talk:
        process.walk(Ledger(talk, bool(samples)), Libraries(caller))
        return receive_bill(talk)


def receive_bill(talk: Conversation) -> Bill:
    totals = talk.receive()["totals"]
    return Bill(talk.receive()["done"], totals)
