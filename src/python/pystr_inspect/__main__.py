"""`python -m pystr_inspect` is the command."""

import os
import subprocess
import sys

from ._command import find

if __name__ == "__main__":
    words = [find(), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)
