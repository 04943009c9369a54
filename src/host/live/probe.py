"""Build strings and run snippets in this interpreter on request, and return their bytes.

Each request and each answer is one line of JSON. The probe does not decode the layout of
a str: it reports an address, and reads the memory that is requested. `child.rs` concatenates the
probe's files, with this one last, and sends them as one program. It runs on CPython 3.3 and later.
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
    # The pipes move to new descriptors, so that a snippet cannot use them by accident.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # These bound methods keep working if a snippet modifies the json module.
    encode, decode = json.JSONEncoder().encode, json.JSONDecoder().decode

    def send_reply(answer: "Any") -> None:
        answers.write(encode(answer).encode() + b"\n")
        answers.flush()

    # This keeps alive the strings that the compiler itself interns, so they never change the count.
    held = [compile_literal("", False)]
    box = held[1:]  # type: list[Any]
    send_reply(describe())
    for line in iter(requests.readline, b""):
        request = decode(line.decode())
        if "peek" in request:
            send_reply(peek(*request["peek"]))
        elif "free" in request:
            send_reply(free(request["free"][0], request["free"][1], box))
        elif "code" in request:
            send_reply(run(request, box, send_reply))
        else:
            warnings.simplefilter("ignore")
            send_reply(build(request, box))
    requests.close()
    answers.close()


serve()
