"""Write the texts that some CPython has interned by the time that it runs a first line.

    python3 tests/scripts/startup_texts.py PYTHONS >src/cpython/objects/startup_texts.bin

PYTHONS is the folder that install-pythons filled. No API lists the intern table, so the memory of a
waiting interpreter is searched for strings, and the interpreter then checks each one.
This needs 64-bit Linux.

The texts take 400 kB, so the file has only their hashes, in ascending order. Each is a four-byte
little-endian number: four times the difference from the previous hash, plus flags that say which
interpreters intern the text.
"""

import re
import struct
import subprocess
import sys
from pathlib import Path

from releases import MODELLED, is_free_threaded, minor

ONLY_FREE_THREADED, ONLY_AT_THE_NEW_PROMPT = 1, 2
# The modules that a snippet can import, and those that the probe of --live has loaded.
SNIPPET_IMPORTS = "import codecs, copy, ctypes, io, string, sys, time, timeit, unicodedata"
IMPORTS = SNIPPET_IMPORTS + ", ast, binascii, codeop, json, sysconfig, warnings"
NEW_PROMPT_IMPORTS = IMPORTS + ", _pyrepl.main, _pyrepl.simple_interact, _pyrepl.unix_console"
# No text has this character, so it can separate the texts in the pipe.
SEPARATOR = "\U0010ffff"
WAIT_AND_ANSWER = """
import sys
print(id(str), object.__basicsize__, sys.getsizeof('') - 1, sys.getsizeof(chr(233) * 2) - 3, end=' ')
print(sys.prefix, flush=True)
texts = sys.stdin.buffer.read().decode().split(chr(0x10ffff))
sys.stdout.buffer.write(chr(0x10ffff).join([text for text in texts if sys.intern(text) is not text]).encode())
"""
# mimalloc reserves a gigabyte, and fills it from the start.
MAX_REGION_SIZE = 1 << 26


def writable_memory(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            addresses, permissions = line.split()[:2]
            if permissions.startswith("rw"):
                start, end = (int(address, 16) for address in addresses.split("-"))
                memory.seek(start)
                yield memory.read(min(end - start, MAX_REGION_SIZE))


def candidates(region, str_type, head, ascii_size, compact_size):
    """Yield the texts of possible interned strings. The offset of `kind` varies, so every kind is tried."""
    readings = [(ascii_size, 1, "ascii"), (compact_size, 1, "latin-1")]
    readings += [(compact_size, 2, "utf-16-le"), (compact_size, 4, "utf-32-le")]
    for found in re.finditer(re.escape(struct.pack("Q", str_type)), region[:-compact_size]):
        length, _, state = struct.unpack_from("qqB", region, found.end())
        if state & 3 and 1 < length < 100_000:
            for size, kind, codec in readings:
                start = found.end() - head + size
                yield region[start : start + length * kind].decode(codec, "ignore")


def interned(python, imports):
    """The texts of two characters or more, except the paths of this installation."""
    command = [python, "-c", imports + WAIT_AND_ANSWER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        *layout, prefix = child.stdout.readline().decode().split(maxsplit=4)
        found = {text for it in writable_memory(child.pid) for text in candidates(it, *map(int, layout))}
        answer, _ = child.communicate(SEPARATOR.join(found).encode())
    return {text for text in answer.decode().split(SEPARATOR) if len(text) > 1 and prefix.strip() not in text}


def hash_of(text):
    """FNV-1a, folded to 40 bits."""
    value = 0xCBF29CE484222325
    for character in text:
        value = (value ^ ord(character)) * 0x100000001B3 % 2**64
    return (value ^ (value >> 24)) % 2**40


def main(builds):
    conditions = {}
    for release in MODELLED:
        build = ONLY_FREE_THREADED if is_free_threaded(release) else 0
        starts = [(IMPORTS, build)]
        if minor(release) >= 13:
            starts.append((NEW_PROMPT_IMPORTS, build | ONLY_AT_THE_NEW_PROMPT))
        for imports, condition in starts:
            for value in map(hash_of, interned(builds / release / "bin/python", imports)):
                conditions[value] = conditions.get(value, condition) & condition
    previous = 0
    for value, condition in sorted(conditions.items()):
        sys.stdout.buffer.write(((value - previous) << 2 | condition).to_bytes(4, "little"))
        previous = value


if __name__ == "__main__":
    main(Path(sys.argv[1]))
