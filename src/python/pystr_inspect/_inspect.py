"""One string object, as it is at this moment."""

from __future__ import annotations

import ast
import functools
import sys
from typing import Any

from ._command import check_interpreter, connect
from ._memory import locate, peek
from ._picture import Picture


def inspect(s: str) -> Found:
    """Map this object. The object is not modified, and the result holds no reference to it."""
    if not issubclass(type(s), str):
        raise TypeError(f"inspect() takes a str, not {type(s).__name__}")
    check_interpreter()
    box = [s]
    del s
    return Found(locate(box[0]))


def references_held() -> int:
    """How many references a call such as `inspect(s)` holds. That varies with the release."""

    def like_inspect(s: object) -> int:
        box = [s]
        del s
        return sys.getrefcount(box[0])

    control = [object()]
    return like_inspect(control[0]) - sys.getrefcount(control[0])


class Found(Picture):
    """The result of `inspect`. It is a snapshot, so later changes to the string do not affect it."""

    def __init__(self, located: dict[str, Any]) -> None:
        super().__init__(self._draw)
        self._object = {"located": located, "held": references_held()}
        # The first job reads the object while it is alive. Each rendering reuses those bytes.
        self._peek = functools.lru_cache(maxsize=None)(peek)
        record = self._run({"attributes": self._object})
        self._repr: str | None = record["repr"]
        self.getsizeof: int = record["getsizeof"]
        self.kind: int = record["kind"]
        #: Each of CPython's invariants that the object breaks.
        self.faults: list[str] = record["faults"]

    @property
    def text(self) -> str | None:
        """The text, decoded from the object's bytes. None if they hold no valid text: see `faults`."""
        if self._repr is None:
            return None
        try:
            return str(ast.literal_eval(self._repr))
        except SyntaxError:
            # No literal can have a code point above U+10FFFF.
            return None

    def brief(self) -> Picture:
        """The beginner's view."""
        return Picture(functools.partial(self._draw, brief=True))

    def forms(self) -> Picture:
        """The text as graphemes, code points, UTF-8, UTF-16 and UTF-32."""
        return Picture(functools.partial(self._draw, forms=True))

    def _draw(self, format: str, brief: bool = False, forms: bool = False) -> str:
        request = {"object": self._object, "format": format, "brief": brief, "forms": forms}
        return str(self._run({"draw": request}))

    def _run(self, job: dict[str, Any]) -> Any:
        with connect(job) as connection:
            while "done" not in (reply := connection.receive()):
                connection.send(
                    self._peek(*reply["peek"]) if "peek" in reply else hash(bytes.fromhex(reply["hash"]))
                )
        return reply["done"]
