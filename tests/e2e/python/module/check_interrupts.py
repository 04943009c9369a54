"""Ctrl-C, which a terminal sends to a whole process group, and a binary that ends early."""

import subprocess
import sys
import unittest

# It stops at the given write to the binary, and not after some time.
PROGRAM = """
import itertools, os, signal, sys
from pystr_inspect import _command, audit, inspect

def write_or_stop(connection, *parts):
    write(connection, *parts)
    if next(writes) == {write}:
        {stop}

def start_and_note():
    children.append(start())
    return children[-1]

writes, children = itertools.count(), []
write, _command.Connection.write = _command.Connection.write, write_or_stop
start, _command.start = _command.start, start_and_note
signal.signal(signal.SIGINT, {handler})
try:
    print({call})
except BaseException as error:
    print(repr(error), [child.returncode is not None for child in children])
"""
CTRL_C = "os.killpg(0, signal.SIGINT)"
ROWS = "audit([[f'text {number}'] for number in range(50_000)]).strings"


def run(call, write, stop=CTRL_C, handler="signal.default_int_handler"):
    words = [sys.executable, "-W", "error", "-c", PROGRAM.format(**locals())]
    done = subprocess.run(words, capture_output=True, text=True, start_new_session=True, timeout=900)
    return done.stdout, done.stderr


class Interrupts(unittest.TestCase):
    def test_ctrl_c_gives_only_a_keyboard_interrupt(self):
        for call, write in (("audit()", 0), ("audit()", 50), (ROWS, 5), ("inspect('text')", 1)):
            with self.subTest(call=call, write=write):
                self.assertEqual(run(call, write), ("KeyboardInterrupt() [True]\n", ""))

    def test_a_program_that_handles_it_gets_its_report(self):
        self.assertEqual(run(ROWS, 5, handler="lambda *_: None"), ("50000\n", ""))

    def test_a_binary_that_is_killed(self):
        found = run(ROWS, 5, stop="children[0].kill(), children[0].wait()")
        self.assertEqual(found, ("ValueError('the command exited unexpectedly.') [True]\n", ""))
