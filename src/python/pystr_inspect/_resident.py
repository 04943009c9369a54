"""The resident memory of this process."""

from __future__ import annotations

import ctypes
import mmap
import os
import subprocess
import sys


def resident_bytes() -> int | None:
    """Returns None if the operating system does not report it."""
    try:
        if sys.platform == "win32":
            return from_windows()
        return from_proc() if sys.platform == "linux" else from_ps()
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def from_proc() -> int:
    with open("/proc/self/statm", "rb") as file:
        _, resident_pages, *_ = file.read().split()
    return int(resident_pages) * mmap.PAGESIZE


def from_ps() -> int:
    return 1024 * int(subprocess.check_output(["/bin/ps", "-o", "rss=", "-p", str(os.getpid())]))


if sys.platform == "win32":

    class MemoryCounters(ctypes.Structure):
        """PROCESS_MEMORY_COUNTERS."""

        _fields_ = (
            ("size", ctypes.c_uint32),
            ("page_faults", ctypes.c_uint32),
            ("peak_working_set", ctypes.c_size_t),
            ("working_set", ctypes.c_size_t),
            ("pools_and_page_file", ctypes.c_size_t * 6),
        )

    def from_windows() -> int | None:
        counters, this_process = MemoryCounters(), ctypes.c_void_p(-1)
        ask = ctypes.WinDLL("kernel32").K32GetProcessMemoryInfo
        is_known = ask(this_process, ctypes.byref(counters), ctypes.sizeof(counters))
        return int(counters.working_set) if is_known else None
