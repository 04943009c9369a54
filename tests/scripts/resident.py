"""resident.py FILE [intern]: by how many bytes holding the file's lines grows this process."""

import os
import sys


def resident():
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


keep = sys.intern if sys.argv[2:] else str
with open(sys.argv[1], encoding="utf-8-sig") as file:
    before = resident()
    lines = [keep(line.rstrip("\n")) for line in file]
    print(resident() - before)
