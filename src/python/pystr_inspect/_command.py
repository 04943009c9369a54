"""Finds the binary of this wheel, starts it, and exchanges messages with it."""

from __future__ import annotations

import contextlib
import csv
import functools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

from ._memory import describe, obstacle

NAME = "pystr-inspect.exe" if os.name == "nt" else "pystr-inspect"
#: Each write releases the GIL, and acquiring it again is slow. A large buffer reduces the number of writes.
BUFFER = 1 << 16


@functools.lru_cache(maxsize=None)
def find() -> str:
    """The path of the installed binary. PYSTR_INSPECT_BINARY overrides it, for example in a checkout."""
    if os.environ.get("PYSTR_INSPECT_BINARY"):
        return os.environ["PYSTR_INSPECT_BINARY"]
    home = Path(__file__).absolute().parents[1]
    # `pip install --target` moves it into the target, after it has written its list of files.
    places = [home / "bin" / NAME, home / "Scripts" / NAME, *recorded_places(home)]
    for place in places:
        if place.is_file():
            return str(place)
    raise FileNotFoundError(
        f"{NAME} is not beside the module in {home}. `pip install --target` leaves it out if the target "
        "has a bin folder already. Install into an empty folder, or name the binary in PYSTR_INSPECT_BINARY"
    )


def recorded_places(home: Path) -> list[Path]:
    """The binary's paths in the installer's RECORD file, which an editable install stores elsewhere.

    `importlib.metadata` would add dozens of modules to the process that is about to be measured.
    """
    for folder in (home, *map(Path, sys.path)):
        for record in folder.glob("pystr_inspect-*.dist-info/RECORD"):
            rows = csv.reader(record.read_text(encoding="utf-8").splitlines())
            return [folder / file for file, *_ in filter(None, rows) if Path(file).name == NAME]
    return []


def check_interpreter() -> None:
    if obstacle():
        raise NotImplementedError(f"pystr_inspect does not support this Python: {obstacle()}")


class Connection:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], stderr: IO[bytes]) -> None:
        self.requests, self.replies, self.stderr = requests, replies, stderr

    def send(self, message: object, *parts: bytes) -> None:
        self.write(as_line(message), *parts)
        self.requests.flush()

    def write(self, *parts: bytes) -> None:
        """The parts may stay in a buffer until the next `send`."""
        self.requests.writelines(parts)

    def read(self, size: int) -> bytes:
        reply = self.replies.read(size)
        if len(reply) < size:
            raise self.stopped()
        return reply

    def receive(self) -> dict[str, Any]:
        line = self.replies.readline()
        if not line:
            raise self.stopped()
        reply: dict[str, Any] = json.loads(line)
        if "unsupported" in reply:
            raise NotImplementedError(f"pystr_inspect does not support this Python: {reply['unsupported']}")
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply

    def stopped(self) -> ValueError:
        """The error for a binary that has exited, including its stderr."""
        return ValueError(
            f"the command exited unexpectedly. {self.stderr.read().decode(errors='replace')}".strip()
        )


def as_line(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


@contextlib.contextmanager
def connect(job: object) -> Iterator[Connection]:
    with start() as child:
        connection = Connection(
            *(cast("IO[bytes]", pipe) for pipe in (child.stdin, child.stdout, child.stderr))
        )
        try:
            connection.send({"python": describe(), "columns": shutil.get_terminal_size().columns, "job": job})
            yield connection
        except BaseException as error:
            child.kill()
            # Flushing the remaining data would fail, and that error would hide this one.
            with contextlib.suppress(OSError):
                connection.requests.close()
            child.wait()
            if isinstance(error, BrokenPipeError):
                raise connection.stopped() from None
            raise


def start() -> subprocess.Popen[bytes]:
    """Starts the binary in its own process group, so that Ctrl-C reaches only Python, which may handle it."""
    return subprocess.Popen(
        [find(), "--serve"],
        BUFFER,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
