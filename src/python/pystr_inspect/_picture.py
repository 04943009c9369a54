"""A result that is shown as text in a terminal, and as a drawing in a notebook."""

from __future__ import annotations

import json
import weakref
from collections.abc import Callable
from typing import Any

LIVE_RESULTS: set[weakref.ref[Picture]] = set()


class Picture:
    """`print` gives the text. The drawing has no style sheet, so nothing leaks into a page."""

    def __init__(self, render: Callable[[str], str]) -> None:
        self._render = render
        LIVE_RESULTS.add(weakref.ref(self, LIVE_RESULTS.discard))

    def __repr__(self) -> str:
        return self._render("table").rstrip("\n")

    def _repr_svg_(self) -> str:
        return self._render("svg")

    def to_dict(self) -> dict[str, Any]:
        """The keys of `--json`."""
        record: dict[str, Any] = json.loads(self._render("json"))
        return record


def live_results() -> list[Picture]:
    """Every result that is still alive. An audit excludes their strings."""
    return [picture for reference in LIVE_RESULTS.copy() if (picture := reference())]
