"""Removes from a report the names that may have come from data.

Without samples, a report shows no dict key, and shows any other name only if loaded code has it as an
identifier. Every name passes through `Redactor` before it is sent to the binary.
"""

from __future__ import annotations

import hashlib
import os
from typing import Any

from .paths import ATTRIBUTES, ITEMS, Path, Place, Step, variable

#: The key of the hash that identifies a step. No report contains it, so a guess at a hidden name
#: cannot be checked against a report.
STEP_HASH_KEY = os.urandom(16)
HIDDEN = "*"


class Redactor:
    def __init__(self, identifiers: set[str] | None) -> None:
        """`identifiers` are the names that may be shown. With None, every name and key is shown."""
        self._identifiers = identifiers

    def name(self, dotted_name: str) -> str:
        """A name such as `package.module.Class`, with `*` for each hidden part."""
        if self._identifiers is None:
            return encodable(dotted_name)
        return ".".join(part if part in self._identifiers else HIDDEN for part in dotted_name.split("."))

    def step(self, step: Step) -> dict[str, Any]:
        """The JSON of `Step` in `summary/audit/steps.rs`."""
        source, text = encodable(step.source), encodable(self._text_of(step))
        digest = hashlib.blake2b(source.encode(), key=STEP_HASH_KEY, digest_size=6).digest()
        is_hidden = text != source
        return {"id": int.from_bytes(digest, "big"), "kind": step.kind, "text": text, "is_hidden": is_hidden}

    def holder(self, path: Path) -> dict[str, Any]:
        """The JSON of `Holder` in `summary/audit/paths.rs`."""
        library = path.holders_library()
        return {"place": self._place_of(path), "library": library and self.name(library)}

    def _text_of(self, step: Step) -> str:
        if self._identifiers is None:
            return step.source
        if step.is_key:
            return ATTRIBUTES if step.kind == "attribute" else ITEMS
        if step.name is None:
            return step.source
        return step.template.format(self.name(step.name))

    def _place_of(self, path: Path) -> Place:
        """Advice names its variable after the last step, so that name is hidden with the step."""
        if self._identifiers is None or not isinstance(path.place, dict):
            return path.place
        if "column" in path.place:
            return {"column": {"label": "column"}}
        return path.place if self._text_of(path.step) == path.step.source else variable("value")


def encodable(text: str) -> str:
    """Escapes the surrogates in a name, because the binary's JSON parser rejects them."""
    return text.encode("utf-8", "backslashreplace").decode()
