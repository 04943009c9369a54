"""resident.py FILE [intern]: print how many bytes this process grows by when it stores the lines."""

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
