"""Signals during `--live -c`. The child interpreter must follow the command."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest

# It reports its process id, and then waits for a line of input.
CODE = "import os\nprint(os.getpid(), file=sys.stderr, flush=True)\nprint(input())"
# It sets the action of each signal, whatever the test runner inherited, and becomes the command.
# A process group of its own, with a parent in the same session, is what a shell gives to a job.
LAUNCH = """
import os, resource, signal, sys
os.setpgid(0, 0)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for name in "SIGHUP SIGINT SIGQUIT SIGTERM SIGTSTP SIGCHLD".split():
    signal.signal(getattr(signal, name), signal.SIG_IGN if name == sys.argv[1] else signal.SIG_DFL)
os.execv(sys.argv[2], sys.argv[2:])
"""
TERMINATING = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"]


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


@pytest.fixture
def start(binary, python, temporary):
    commands = []

    def start(code=CODE, ignored="", options=None, **variables):
        options = options or [f"--live={python('3.12')}"]
        words = [sys.executable, "-c", LAUNCH, ignored, binary, *options, "--json", "-c", code]
        environment = {**os.environ, "TMPDIR": str(temporary), **variables}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        commands.append(subprocess.Popen(words, env=environment, text=True, **pipes))
        return commands[-1]

    yield start
    for command in commands:
        with command:
            command.kill()


def state(pid):
    """The state as `ps` shows it: T if the process is stopped, and Z if it has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("the condition never became true")


def assert_finishes(command):
    printed, errors = command.communicate("done\n")
    assert command.returncode == 0, errors
    assert json.loads(printed)["printed"] == ["done"]


@pytest.mark.parametrize("name", TERMINATING)
def test_a_signal_ends_the_child_and_removes_the_folder(start, temporary, name):
    command = start()
    child = int(command.stderr.readline())
    assert [folder.stat().st_mode & 0o777 for folder in temporary.iterdir()] == [0o700]
    command.send_signal(getattr(signal, name))
    assert command.wait() == -getattr(signal, name)
    wait_until(lambda: state(child) == "Z")
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("name", [*TERMINATING, "SIGTSTP", "SIGCHLD"])
def test_an_ignored_signal_stays_ignored_in_both_processes(start, name):
    check = f"import signal\nassert signal.getsignal(signal.{name}) == signal.SIG_IGN\n"
    command = start(check + CODE, ignored=name)
    assert int(command.stderr.readline())
    command.send_signal(getattr(signal, name))
    assert_finishes(command)


def test_the_child_is_suspended_and_resumed_with_the_command(start):
    command = start()
    child = int(command.stderr.readline())
    # The last pause is longer than the time limit, which must count only the time spent running.
    for seconds in (0, 21):
        command.send_signal(signal.SIGTSTP)
        assert os.WSTOPSIG(os.waitpid(command.pid, os.WUNTRACED)[1]) == signal.SIGTSTP
        wait_until(lambda: state(child) == "T")
        time.sleep(seconds)
        command.send_signal(signal.SIGCONT)
        wait_until(lambda: state(child) != "T")
    assert_finishes(command)


@pytest.mark.parametrize(
    ("code", "options", "message"),
    [
        ("import os\nos._exit(3)", None, "the interpreter exited unexpectedly"),
        ("pass", ["--live=no-such-python"], "no such program"),
    ],
)
def test_a_failure_is_reported_when_sigchld_is_ignored(start, code, options, message):
    command = start(code, ignored="SIGCHLD", options=options)
    _, errors = command.communicate()
    assert command.returncode == 2 and message in errors, errors


def test_a_rejected_interpreter_leaves_no_thread(start, python, tmp_path):
    for name, release in {"python3.12": "3.10", "python3": "3.11", "python": "3.12"}.items():
        (tmp_path / name).write_text(f'#!/bin/sh\nexec "{python(release)}" "$@"\n')
        (tmp_path / name).chmod(0o755)
    direct = start()
    after_two_others = start(options=["--live", "-p", "3.12"], PATH=f"{tmp_path}:{os.environ['PATH']}")

    def threads(command):
        return len(os.listdir(f"/proc/{command.pid}/task"))

    for command in (direct, after_two_others):
        assert int(command.stderr.readline())
    wait_until(lambda: threads(after_two_others) == threads(direct))
    for command in (direct, after_two_others):
        assert_finishes(command)


def test_ctrl_z_and_fg_in_a_shell(binary, python):
    """Here the child reads the terminal, so it is in the command's process group."""
    code = "import os; print('pid', os.getpid(), 'waits'); print(input().upper())"
    environment = {"PATH": os.environ["PATH"], "TERM": "dumb", "HISTFILE": ""}
    with pexpect.spawn("bash", ["--norc", "-i"], env=environment, encoding="utf-8", timeout=120) as shell:
        shell.sendline(shlex.join([binary, f"--live={python('3.12')}", "--json", "-c", code]))
        shell.expect(r"pid (\d+) waits")
        child = int(shell.match[1])
        shell.sendcontrol("z")
        shell.expect_exact("Stopped")
        wait_until(lambda: state(child) == "T")
        shell.sendline("fg")
        wait_until(lambda: state(child) != "T")
        shell.sendline("done")
        shell.expect_exact('"DONE"')
