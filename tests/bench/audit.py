"""audit.py: `audit()` beside guppy3's `heap() & str`, on four million strings.

Run it with a Python that has guppy3 and this project's wheel. Each figure is a median of five
fresh processes, which take turns. Our memory is that of the interpreter and the binary together.
"""

import json
import statistics
import subprocess
import sys

HEAPS = {
    "records": "[{'id': f'u{i}', 'name': f'né {i}', 'city': f'city {i % 1000}', 'mail': f'u{i}@a.org'}"
    " for i in range(10**6)]",
    "one list": "[f'string {i}' for i in range(4 * 10**6)]",
}
JOBS = [
    ("import pystr_inspect", "pystr_inspect.audit().strings"),
    ("import guppy", "(guppy.hpy().heap() & str).count"),
]
# A child's own peak is read while it lives, since getrusage gives it that of its parent.
PROGRAM = """
import pathlib, subprocess, time
{}
def peak(pid):
    return int(pathlib.Path(f"/proc/{{pid}}/status").read_text().split("VmHWM:")[1].split()[0])
def note_peak(talk, message, *parts):
    if message == ["end", []]:
        children.extend(peak(pid) for pid in pathlib.Path("/proc/thread-self/children").read_text().split())
    send(talk, message, *parts)
children = []
if "pystr_inspect" in globals():
    send, pystr_inspect._command.Conversation.send = pystr_inspect._command.Conversation.send, note_peak
heap = {}
before, start = peak("self"), time.perf_counter()
count = {}
print([count, time.perf_counter() - start, (peak("self") - before + sum(children)) * 1024 / 1e6])
"""

for name, heap in HEAPS.items():
    programs = [[sys.executable, "-c", PROGRAM.format(setup, heap, job)] for setup, job in JOBS]
    rounds = [[json.loads(subprocess.check_output(program)) for program in programs] for _ in range(5)]
    ours, theirs = ([statistics.median(each) for each in zip(*side)] for side in zip(*rounds))
    print(
        f"{name}: {ours[0] / theirs[0]:.2%} of guppy3's count, {theirs[1] / ours[1]:.2f}x as fast "
        f"({ours[1]:.2f} s), {ours[2]:.0f} MB against {theirs[2]:.0f} MB"
    )
