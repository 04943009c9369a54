"""The binary that came in the same wheel, and one conversation with it."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import IO, Any, cast

from ._memory import describe, obstacle


@functools.lru_cache(maxsize=None)
def find() -> str:
    """Where the installer put it. PYSTR_INSPECT_BINARY names another, as for a checkout."""
    if os.environ.get("PYSTR_INSPECT_BINARY"):
        return os.environ["PYSTR_INSPECT_BINARY"]
    name = "pystr-inspect.exe" if os.name == "nt" else "pystr-inspect"
    # `pip install --target` moves it here, after it has written its list of files.
    places = [Path(__file__).parents[1] / "bin" / name]
    with contextlib.suppress(metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in metadata.files("pystr-inspect") or [] if file.name == name]
    for place in filter(Path.is_file, places):
        return str(place)
    raise FileNotFoundError(f"{name} was not installed with this module. Install the wheel again")


def check_interpreter() -> None:
    if obstacle():
        raise NotImplementedError(f"pystr_inspect cannot look into this Python: {obstacle()}")


class Conversation:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.requests, self.replies = requests, replies

    def send(self, message: object, *parts: bytes) -> None:
        self.requests.writelines([json.dumps(message).encode(), b"\n", *parts])
        self.requests.flush()

    def receive(self) -> dict[str, Any]:
        reply: dict[str, Any] = json.loads(self.replies.readline() or '{"error": "the command stopped"}')
        if "unsupported" in reply:
            raise NotImplementedError(f"pystr_inspect cannot look into this Python: {reply['unsupported']}")
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply


@contextlib.contextmanager
def converse(**job: object) -> Iterator[Conversation]:
    with subprocess.Popen([find(), "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        talk = Conversation(cast("IO[bytes]", child.stdin), cast("IO[bytes]", child.stdout))
        talk.send({"python": describe(), "columns": shutil.get_terminal_size().columns, **job})
        yield talk
