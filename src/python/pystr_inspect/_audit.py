"""The bill for many string objects."""

from __future__ import annotations

import gc
import sys
from dataclasses import dataclass
from inspect import CO_OPTIMIZED
from types import FrameType

from ._command import check_interpreter, converse
from ._picture import Picture
from ._walk import Walk

PROCESS = object()


def audit(root: object = PROCESS) -> Bill:
    """Count each str that `root` leads to, once. With no argument, each one in this process."""
    check_interpreter()
    roots = [root] if root is not PROCESS else whole_process()
    with converse() as talk:
        talk.receive()
        Walk(talk, enters_code=root is PROCESS).start(roots)
        return Bill(talk.receive()["done"])


def whole_process() -> list[object]:
    """The collector lists neither what is frozen nor the locals of running functions."""
    roots = gc.get_objects()
    roots.append(sys.modules)
    for frame in list(sys._current_frames().values()):
        while frame:
            if frame.f_globals is not globals():
                roots += locals_of(frame)
            frame = frame.f_back  # type: ignore[assignment]
    return roots


def locals_of(frame: FrameType) -> list[object]:
    names = frame.f_locals
    values = list(names.values())
    # Through 3.12 that was a copy, which the frame keeps. Unless a debugger has it too, empty it.
    if type(names) is dict and frame.f_code.co_flags & CO_OPTIMIZED and sys.getrefcount(names) == 3:
        names.clear()
    return values


@dataclass(frozen=True)
class KeyBill:
    """The strings that are values under one dict key. Sizes are in bytes."""

    strings: int
    getsizeof: int
    utf8_caches: int
    wstr_caches: int
    widening: int
    #: The size of those that equal a string met earlier.
    copies: int
    #: What UTF-8 bytes would save, on those that are not ASCII and would shrink.
    bytes_saving: int
    #: How many objects there are for the key itself, and the size of all but one.
    key_objects: int
    key_copies: int


class Bill(Picture):
    """What `audit` counted. `to_dict` has the rest."""

    def __init__(self, formats: dict[str, str]) -> None:
        super().__init__(formats.__getitem__)
        record = self.to_dict()
        self.strings: int = record["strings"]
        self.getsizeof: int = record["getsizeof"]
        self.distinct: int = record["distinct"]
        self.utf8_caches: int = record["utf8_caches"]
        self.by_key = {key: KeyBill(**sizes) for key, sizes in record["by_key"].items()}
