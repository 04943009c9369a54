"""Print the words that some CPython has interned by the time that it runs a first line.

    python3 tests/scripts/startup_words.py PYTHON... > src/snippet/startup_words.txt

No API lists the intern table, so each word in the interpreter's executable and library is tried.
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

WHERE = "import os, sys; print(os.path.realpath(sys.executable), os.path.dirname(os.__file__))"
# These modules are a sample of what a prompt, or the probe of --live, has loaded.
TRY = """
import ast, binascii, ctypes, json, sys, sysconfig, warnings
print(*[_w for _w in sys.stdin.read().split() if sys.intern(_w) is not _w])
"""


def interned(python):
    executable, library = subprocess.check_output([python, "-c", WHERE], text=True).split()
    files = [Path(executable), *Path(library).glob("*.py"), *Path(library).glob("encodings/*.py")]
    words = {word for file in files for word in re.findall(rb"\w{2,}", file.read_bytes())}
    return subprocess.check_output([python, "-c", TRY], input=b" ".join(words)).decode().split()


words = {word for python in sys.argv[1:] for word in interned(python)}
print(textwrap.fill(" ".join(sorted(words)), 200))
