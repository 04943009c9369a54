"""What only happens on a terminal, in a real pseudo-terminal."""

import contextlib
import json
import os
import re
import signal
import termios
import time

import pexpect
import pyte
import pytest

RIGHT, LEFT, END = "\x1b[C", "\x1b[D", "\x1b[F"


def spawn(*words, **variables):
    env = {"PATH": os.environ["PATH"], "TERM": "xterm", **variables}
    return pexpect.spawn(
        words[0], list(words[1:]), env=env, encoding="utf-8", dimensions=(24, 80), timeout=10
    )


class Screen:
    def __init__(self, child):
        self.child, self.screen = child, pyte.Screen(80, 24)
        self.stream = pyte.Stream(self.screen)

    def after(self, keys, words):
        """Presses keys, and returns the screen once it shows the words and has settled."""
        self.child.send(keys)
        while words not in "\n".join(self.screen.display):
            self.stream.feed(self.child.read_nonblocking(1 << 16))
        with contextlib.suppress(pexpect.TIMEOUT):
            while True:
                self.stream.feed(self.child.read_nonblocking(1 << 16, timeout=0.2))
        return "\n".join(self.screen.display)


def test_memory_fills_in_forwards_and_empties_backwards(binary):
    screen = Screen(spawn(binary, "héllo", "--step"))
    first = screen.after("", "Step 1 of")
    assert "PyUnicode_New(size, maxchar)" in first and "Offset" not in first
    empty = screen.after(RIGHT * 5, "Step 6 of")
    assert "16  ?? ?? ?? ??" in empty
    assert "▸    16  05 00 00 00" in screen.after("  ", "Step 8 of")
    assert any(cell.reverse for row in screen.screen.buffer.values() for cell in row.values())
    assert screen.after(LEFT * 2, "Step 6 of") == empty
    assert "▸    73  e9" in screen.after(END, "Copy the characters")


@pytest.mark.parametrize("key", ["q", "\x03"])
def test_the_terminal_is_restored(binary, key):
    child = spawn("sh", "-c", 'printf hi | "$0" --step; echo "exit $?"; sleep 5', binary)
    child.expect("quit")
    cooked = termios.ICANON | termios.ECHO
    assert termios.tcgetattr(child.child_fd)[3] & cooked == 0
    child.send(key)
    child.expect_exact("\x1b[?25h\x1b[?1049l")
    child.expect("exit 0")
    assert termios.tcgetattr(child.child_fd)[3] & cooked == cooked


def test_the_terminal_is_restored_after_a_signal(binary):
    child = spawn(binary, "hi", "--step")
    child.expect("quit")
    child.kill(signal.SIGTERM)
    child.expect_exact("\x1b[?25h\x1b[?1049l")


def test_a_dumb_terminal_is_told_to_use_explain(binary):
    assert "--explain" in spawn(binary, "x", "--step", TERM="dumb").read()


def test_colour_follows_the_environment(binary):
    assert "\x1b[" in spawn(binary, "x").read()
    assert "\x1b[" not in spawn(binary, "x", NO_COLOR="1").read()
    assert "\x1b[" not in spawn(binary, "x", TERM="dumb").read()


def test_no_input_gives_the_short_help(binary):
    assert "Examples:" in spawn(binary).read()


def test_json_is_indented(binary):
    text = spawn(binary, "x", "--json").read()
    assert text.count("\n") > 20
    assert json.loads(text)["length"] == 1


def test_long_work_shows_progress(binary):
    slow = 'for i in 1 2 3 4 5; do echo abc; sleep 0.2; done | "$0" --lines --summary >/dev/null'
    assert re.search(r"Read \d+ B", spawn("sh", "-c", slow, binary).read())


def test_ctrl_c_leaves_no_interpreter_behind(binary, tmp_path):
    stuck = tmp_path / "python"
    stuck.write_text("#!/bin/sh\ntrap '' HUP\necho $$ >/dev/tty\nexec sleep 60\n")
    stuck.chmod(0o755)
    child = spawn(binary, f"--live={stuck}", "x")
    pid = int(child.readline())
    child.sendintr()
    child.wait()
    time.sleep(0.5)
    assert pexpect.run(f"ps -o stat= -p {pid}").strip()[:1] in (b"", b"Z")


def lines_on_a_terminal(binary, height, *words):
    env = {"TERM": "xterm", "NO_COLOR": "1"}
    child = pexpect.spawn(binary, list(words), env=env, encoding="utf-8", dimensions=(height, 80))
    return child.read().splitlines()


def bytes_in_map(lines):
    rows = (re.match(r" +\d+  ((?:[0-9a-f*?]{2} )+)", line) for line in lines)
    return [byte for row in rows if row for byte in row[1].split()]


@pytest.mark.parametrize("release", ["3.11", "3.14"])
def test_the_map_fits_a_short_terminal_with_every_field_and_byte(binary, output, release):
    words = ["héllo", "--python", release]
    piped = output(binary, *words).splitlines()
    record = json.loads(output(binary, *words, "--json"))
    fields = [it["name"] for it in record["blocks"][0]["fields"] if it["c_type"] and it["struct"]]
    assert len(bytes_in_map(piped)) == record["getsizeof"] and "length" in fields
    # The command itself and the next prompt take two more lines.
    for height in range(24, len(piped) + 2):
        lines = lines_on_a_terminal(binary, height, *words)
        assert len(lines) + 2 <= height and max(map(len, lines)) <= 80
        assert bytes_in_map(lines) == bytes_in_map(piped)
        screen = "\n".join(lines)
        assert [name for name in fields if f" {name} " not in screen] == []
        for name, value in record["state"].items():
            assert re.search(rf" {name}(=| +){value}\b", screen), screen
    assert lines_on_a_terminal(binary, len(piped) + 2, *words) == piped
