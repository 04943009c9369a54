"""audit.py: compares `audit()` with guppy3's `heap() & str`, and measures how it scales. Linux only.

    pip install guppy3 .    # or set PYTHONPATH and PYSTR_INSPECT_BINARY to a checkout's release build
    python tests/bench/audit.py             # about two minutes
    python tests/bench/audit.py --scaling   # about two minutes, and needs no guppy3

Each figure is a median of fresh processes, which run alternately. Our memory and processor time are those of
the interpreter and the binary together.
"""

import argparse
import json
import statistics
import subprocess
import sys

FIELDS = "f'u{i}', f'né {i}', f'city {i % 1000}', f'u{i}@a.org'"
HEAPS = {
    "a million dicts": f"[record({FIELDS}) for i in range(10**6)]",
    "a million instances": f"[Row({FIELDS}) for i in range(10**6)]",
    "a million tuples": f"[({FIELDS}) for i in range(10**6)]",
    "one list": "[f'string {i}' for i in range(4 * 10**6)]",
}
SHAPES = {
    "a linked list": "linked({size})",
    "cycles": "[cycle(f'text {{i}}') for i in range({size})]",
    "one dict of different keys": "{{f'key {{i}}': f'text {{i}}' for i in range({size})}}",
    "dicts with a key each": "[{{f'key {{i}}': f'text {{i}}'}} for i in range({size})]",
}
OURS = ("import pystr_inspect", "pystr_inspect.audit().strings")
GUPPY = ("import guppy", "(guppy.hpy().heap() & str).count")

PROGRAM = """
import json, os, time
{setup}

def record(id, name, city, mail):
    return {{'id': id, 'name': name, 'city': city, 'mail': mail}}

class Row:
    def __init__(self, id, name, city, mail):
        self.id, self.name, self.city, self.mail = id, name, city, mail

class Node:
    def __init__(self, value, next):
        self.value, self.next = value, next

def linked(size):
    head = None
    for i in range(size):
        head = Node(f'text {{i}}', head)
    return head

def cycle(text):
    node = Node(text, None)
    node.next = Node(None, node)
    return node

def peak(pid):
    with open(f"/proc/{{pid}}/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6

# The binary's peak is read while it lives, since getrusage gives it that of its parent.
def send_and_note_peak(connection, message, *parts):
    if "end" in message:
        with open("/proc/thread-self/children") as children:
            peaks.extend(map(peak, children.read().split()))
    send(connection, message, *parts)

peaks = []
if "pystr_inspect" in globals():
    Connection = pystr_inspect._command.Connection
    send, Connection.send = Connection.send, send_and_note_peak

heap = {heap}
memory, processor, start = peak("self"), sum(os.times()[:4]), time.perf_counter()
count = {job}
seconds, processor = time.perf_counter() - start, sum(os.times()[:4]) - processor
memory = peak("self") - memory + sum(peaks)
print(json.dumps(dict(count=count, seconds=seconds, processor=processor, memory=memory)), flush=True)
os._exit(0)
"""


def medians(runs, rounds):
    """For each pair of a heap and a tool, the median of each figure."""
    programs = [PROGRAM.format(heap=heap, setup=setup, job=job) for heap, (setup, job) in runs]
    results = [[] for _ in programs]
    for _ in range(rounds):
        for program, result in zip(programs, results):
            result.append(json.loads(subprocess.check_output([sys.executable, "-c", program])))
    return [{name: statistics.median(run[name] for run in each) for name in each[0]} for each in results]


def compare(rounds):
    for name, heap in HEAPS.items():
        ours, theirs = medians([(heap, OURS), (heap, GUPPY)], rounds)
        print(
            f"{name}: {ours['count'] / theirs['count']:.2%} of guppy3's count, "
            f"{theirs['seconds'] / ours['seconds']:.2f}x as fast ({ours['seconds']:.2f} s), "
            f"{theirs['processor'] / ours['processor']:.2f}x by processor time ({ours['processor']:.2f} s), "
            f"{ours['memory']:.0f} MB against {theirs['memory']:.0f} MB"
        )


def scale(rounds):
    for name, shape in SHAPES.items():
        small, large = medians([(shape.format(size=size), OURS) for size in (250_000, 10**6)], rounds)
        print(
            f"{name}: a million take {large['seconds']:.1f} s and {large['memory']:.0f} MB, which is "
            f"{large['seconds'] / small['seconds']:.1f}x the time and "
            f"{large['memory'] / small['memory']:.1f}x the memory of a quarter as many"
        )


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--scaling", action="store_true", help="measure awkward shapes at two sizes")
parser.add_argument("--rounds", type=int, help="runs of each; 5 by default, or 1 with --scaling")
options = parser.parse_args()
if options.scaling:
    scale(options.rounds or 1)
else:
    compare(options.rounds or 5)
