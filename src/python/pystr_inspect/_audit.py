"""Counts the strings that an object, or the whole process, holds."""

from __future__ import annotations

import sys
from contextlib import closing

from ._command import Connection, check_interpreter, connect
from ._report import Bill

PROCESS = object()


def audit(root: object = PROCESS, *, samples: bool | None = None) -> Bill:
    """Count each str that is reachable from `root`, once. With no argument, count the whole process.

    Without `samples`, the report has no text that came from data, so it can be shared: it shows no string
    and no dict key, and only those names that loaded code has as identifiers. `samples` is False by
    default for the whole process, and True for a root.
    """
    check_interpreter()
    # These modules need ctypes, so they are imported after the check that it is available.
    from ._search.libraries import Libraries
    from ._search.recorder import Recorder
    from ._search.roots import Process, module_of, walk_from

    caller = module_of(sys._getframe().f_back or sys._getframe())
    if root is not PROCESS:
        with connect("audit") as connection:
            walk_from(root, Recorder(connection, samples is None or bool(samples)), Libraries(caller))
            return receive_report(connection)
    with closing(Process()) as process, connect("audit") as connection:
        process.walk(Recorder(connection, bool(samples)), Libraries(caller))
        return receive_report(connection)


def receive_report(connection: Connection) -> Bill:
    totals = connection.receive()["totals"]
    return Bill(connection.receive()["done"], totals)
