"""Build strings and run snippets in this interpreter on request, and hand over their bytes.

Each request and each answer is one line of JSON. The probe knows nothing of how a str is laid
out: it gives an address and reads memory where it is told. It is sent after `_memory.py`,
`strings.py`, `scenes.py` and `snippets.py`, as one program, and runs on CPython 3.3 and later.
"""

import json
import os
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

    from pystr_inspect._memory import describe, peek
    from snippets import run
    from strings import build, compile_literal


def serve() -> None:
    warnings.simplefilter("ignore")
    # The pipes get numbers of their own, so that a snippet can't read or write them by chance.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # What the compiler interns for itself is held here, so that it is never counted.
    held = [compile_literal("")]
    box = held[1:]  # type: list[Any]
    answer = describe()  # type: Any
    while True:
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()
        line = requests.readline()
        if not line:
            return
        request = json.loads(line.decode())
        if "peek" in request:
            answer = peek(*request["peek"])
        else:
            answer = (run if "code" in request else build)(request, box)


serve()
