"""Build strings and run snippets in this interpreter on request, and hand over their bytes.

Each request and each answer is one line of JSON. The probe knows nothing of how a str is laid
out: it gives an address and reads memory where it is told. It is sent after its parts, which
`child.rs` lists, as one program, and runs on CPython 3.3 and later.
"""

import json
import os
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pystr_inspect._memory import describe, peek
    from snippets import run
    from strings import build, compile_literal, free


def serve() -> None:
    # The pipes get numbers of their own, so that a snippet can't read or write them by chance.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # A snippet may change the module, but not these.
    encode, decode = json.JSONEncoder().encode, json.JSONDecoder().decode

    def tell(answer: "Any") -> None:
        answers.write(encode(answer).encode() + b"\n")
        answers.flush()

    # What the compiler interns for itself is held here, so that it is never counted.
    held = [compile_literal("")]
    box = held[1:]  # type: list[Any]
    tell(describe())
    for line in iter(requests.readline, b""):
        request = decode(line.decode())
        if "peek" in request:
            tell(peek(*request["peek"]))
        elif "free" in request:
            tell(free(request["free"][0], request["free"][1], box))
        elif "code" in request:
            tell(run(request, box, tell))
        else:
            warnings.simplefilter("ignore")
            tell(build(request, box))
    requests.close()
    answers.close()


serve()
