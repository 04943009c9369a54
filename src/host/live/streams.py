"""The part of the probe that gives a snippet its standard streams.

Standard input and standard error are the command's. Output goes to a file, which also receives
what other processes write. The command reads that file after this process has exited.
"""

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def inherited_descriptor(inherited_streams: "dict[str, Any]", name: str, flags: int) -> int:
    """A descriptor for one of the command's streams, or for the null device if a wrapper has closed it."""
    try:
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            command = _winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, inherited_streams["process"])
            own, same = _winapi.GetCurrentProcess(), _winapi.DUPLICATE_SAME_ACCESS
            return msvcrt.open_osfhandle(
                _winapi.DuplicateHandle(command, inherited_streams[name], own, 0, True, same), flags
            )
        else:
            os.fstat(inherited_streams[name])
            return int(inherited_streams[name])
    except (OSError, TypeError):
        return os.open(os.devnull, flags)


def move(descriptor: int, number: int) -> None:
    os.dup2(descriptor, number)
    os.close(descriptor)


class TerminalInput(io.RawIOBase):
    """Input from a terminal. Each read first shows the pending output, and pauses the time limit."""

    name = "<stdin>"

    def __init__(self, output: str, send_reply: "Any") -> None:
        self.terminal = io.open(0, "rb", buffering=0, closefd=False)
        self.output, self.send_reply = output, send_reply
        self.shown = 0

    def readable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: "Any") -> "int | None":
        with open(self.output, "rb") as printed:
            printed.seek(self.shown)
            sys.stderr.flush()
            sys.stderr.buffer.write(printed.read())
            sys.stderr.buffer.flush()
            self.shown = printed.tell()
        self.send_reply("waiting_for_input")
        try:
            return self.terminal.readinto(buffer)
        finally:
            self.send_reply("input_received")


def install(name: str, stream: "Any") -> None:
    vars(sys)[name] = vars(sys)["__" + name + "__"] = stream


def open_output() -> None:
    """Open stdout without a buffer, so that it keeps no reference to a printed string."""
    file = io.FileIO(1, "w", closefd=False)  # type: Any
    file.name = "<stdout>"
    install("stdout", io.TextIOWrapper(file, "utf-8", write_through=True))


def redirect_to_null() -> None:
    """Until `connect`, input is empty and output is discarded."""
    for number in (0, 1, 2):
        move(os.open(os.devnull, os.O_RDWR), number)
    open_output()


def connect(request: "dict[str, Any]", send_reply: "Any") -> None:
    move(inherited_descriptor(request["streams"], "input", os.O_RDONLY), 0)
    if request["input"]:
        move(os.open(request["input"], os.O_RDONLY), 0)
    move(os.open(request["output"], os.O_WRONLY | os.O_APPEND), 1)
    move(inherited_descriptor(request["streams"], "errors", os.O_WRONLY), 2)
    if request["stdin_is_terminal"]:
        source = TerminalInput(request["output"], send_reply)  # type: Any
    else:
        source = io.FileIO(0, closefd=False)
        source.name = "<stdin>"
    former = sys.__stdin__  # type: Any
    newline = None if sys.platform == "win32" else "\n"
    install("stdin", io.TextIOWrapper(io.BufferedReader(source), former.encoding, former.errors, newline))
    open_output()


def printed_size() -> int:
    return os.fstat(1).st_size
