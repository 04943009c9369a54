"""The command, built for Windows and run under wine. Its output must be the same as on Linux."""

import json
import os
import subprocess
from pathlib import Path

import pexpect
import pyte
import pytest

ROOT = Path(__file__).parents[3]
RELEASE = "3.12-win64"
TIMEOUT_SECONDS = 300


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def exe():
    built = subprocess.check_output([ROOT / "tests/scripts/build-windows"], encoding="utf-8")
    return windows_path(built.strip())


@pytest.fixture(scope="module")
def windows_python(builds):
    return windows_path(builds / RELEASE / "root/python.exe")


@pytest.fixture(scope="module")
def missing_dlls(tmp_path_factory):
    """A folder with a DLL that Windows has and wine lacks."""
    folder = tmp_path_factory.mktemp("dlls")
    source, dll = ROOT / "tests/scripts/process_prng.c", folder / "bcryptprimitives.dll"
    subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", source, "-o", dll], check=True)
    return folder


@pytest.fixture(scope="module")
def environment(builds, exe, missing_dlls):
    """Wine's variables, with its services running for as long as the tests do."""
    root = builds / RELEASE / "root"
    variables = {
        "PATH": os.environ["PATH"],
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(builds / ".wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": ";".join(map(windows_path, [root, root / "Library/bin", missing_dlls])),
        "PYTHONPATH": windows_path(ROOT / "src/python"),
        "PYSTR_INSPECT_BINARY": exe,
    }
    # The first program starts those services, and they hold its pipes open until the last has ended.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["wine", "cmd"], env=variables, **pipes) as shell:
        shell.stdout.readline()
        yield variables
        shell.stdin.write(b"exit\r\n")


@pytest.fixture(scope="module")
def wine(environment):
    def wine(*command, stdin=b"", folder=None):
        return subprocess.run(
            ["wine", *command],
            input=stdin,
            capture_output=True,
            cwd=folder,
            env=environment,
            timeout=TIMEOUT_SECONDS,
        )

    return wine


@pytest.fixture(scope="module")
def linux(binary):
    def linux(*arguments, stdin=b""):
        return subprocess.run([binary, *arguments], input=stdin, capture_output=True, env={})

    return linux


def result(done):
    return {"exit": done.returncode, "out": done.stdout.decode(), "error": done.stderr.decode()}


def answers(done):
    assert done.returncode == 0, result(done)
    return [json.loads(line) for line in done.stdout.splitlines()]


def answer(done):
    [only] = answers(done)
    return only


@pytest.mark.parametrize(
    "arguments",
    [
        ["héllo"],
        ["Привет", "你好", "hell😀"],
        ["👍🏽", "--forms"],
        ["", 'say "é"\\', "*.*", "%PATH%", "--json"],
        ["héllo", "--explain", "--color", "always"],
        ["héllo", "--format", "html"],
        ["-c", "a = 'é €'\nb = a[:]\nprint(a is b, a)"],
        ["-c", "'é'[1]"],
        ["-c", "a = ("],
    ],
    ids=lambda arguments: " ".join(arguments)[:30],
)
def test_arguments(wine, linux, exe, arguments):
    expected = result(linux(*arguments))
    assert expected["out"] or expected["error"]
    assert result(wine(exe, *arguments)) == expected


DEEP = {
    "brackets": "a = " + "[" * 30_000 + "]" * 30_000,
    "operators": "a = 'q'\nb = a" + "+a" * 30_000,
    "a notebook's cell": "In [1]:\na = 'q'\nprint(a" + "+a" * 30_000 + ")",
    "endless calls": "def f(s):\n    return ''.join([f(c + '') for c in s])\nf('q')",
    "calls that end": "def f(n):\n    return f(n - 1) + 'q' if n else ''\nprint(len(f(900)))",
    "lists": "a = []\nfor i in range(20000):\n    a = [a]\nprint(a)",
}


@pytest.mark.parametrize("name", DEEP)
def test_deep_code_fits_the_smaller_stack(wine, linux, exe, name):
    code = DEEP[name].encode()
    expected = result(linux("-c", "-", stdin=code))
    assert expected["exit"] in (0, 1, 2)
    assert result(wine(exe, "-c", "-", stdin=code)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("view", [["--json"], ["--lines", "--json"], ["--lines", "--summary", "--json"]])
def test_crlf_in_a_pipe_or_a_file(wine, linux, exe, tmp_path, encoding, view):
    # Ctrl-Z ends a file that is read in the C library's text mode.
    text = "héllo\n\x1a€\n😀\n"
    expected = answers(linux(*view, stdin=text.encode()))
    saved = text.replace("\n", "\r\n").encode(encoding)
    file = tmp_path / "naïve names €.txt"
    file.write_bytes(saved)
    assert answers(wine(exe, *view, stdin=saved)) == expected
    assert answers(wine(exe, *view, "--file", windows_path(file))) == expected


def test_a_snippet_saved_by_notepad(wine, linux, exe):
    code = "s = '''é\n€'''\nfor i in range(2):\n    s += '!'\nprint(len(s))\n"
    saved = code.replace("\n", "\r\n").encode("utf-8-sig")
    assert result(wine(exe, "-c", "-", stdin=saved)) == result(linux("-c", code))


def test_redirection_in_the_shell(wine, linux, exe, tmp_path):
    (tmp_path / "in.txt").write_bytes("héllo".encode())
    wine("cmd", "/c", f"{exe} <in.txt >out.txt", folder=tmp_path)
    assert (tmp_path / "out.txt").read_bytes() == linux("héllo").stdout


READ_ONE_LINE = """
import subprocess, sys
child = subprocess.Popen([sys.argv[1], "é", "--repeat", "100000", "--full"], stdout=subprocess.PIPE)
assert child.stdout.readline()
child.stdout.close()
sys.exit(child.wait())
"""


def test_a_reader_that_stops_early_is_no_error(wine, windows_python, exe):
    # The pipe has to be a Windows one: for a closed Linux pipe, wine reports an error of its own.
    assert result(wine(windows_python, "-c", READ_ONE_LINE, exe)) == {"exit": 0, "out": "", "error": ""}


def test_a_console_shows_the_characters(environment, exe):
    screen = pyte.Screen(90, 60)
    child = pexpect.spawn(
        "wine",
        [exe, "héllo€"],
        env=environment,
        dimensions=(60, 90),
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )
    pyte.Stream(screen).feed(child.read())
    child.close()
    shown = "\n".join(screen.display)
    assert "'héllo€' on CPython" in shown
    assert "─ PyObject ─" in shown


def test_an_argument_that_is_not_unicode(wine, windows_python, exe):
    """A Windows argument is UTF-16 and may hold a lone surrogate. It is mapped as it is, or refused."""
    launch = "import subprocess, sys; sys.exit(subprocess.call([sys.argv[1], '--json', 'a\\ud800']))"
    done = wine(windows_python, "-c", launch, exe)
    if done.returncode == 2:
        assert b"--escapes" in done.stderr
    else:
        assert answer(done)["repr"] == r"'a\ud800'"


@pytest.mark.parametrize("text", ["hello", "héllo", "€", "hell😀"])
def test_live_bytes(wine, windows_python, exe, text):
    found = answer(wine(exe, f"--live={windows_python}", "--json", "--then", "utf8", text))
    assert found["target"]["platform"] == "windows-x86_64"
    assert found["live"]["matches"], found["live"]


def test_live_finds_python_on_the_path(wine, exe):
    assert answer(wine(exe, "héllo", "--json", "--live"))["target"]["python"].startswith("3.12")


@pytest.mark.parametrize("mode", ["script", "repl", "function"])
def test_live_code(wine, windows_python, exe, mode):
    code = "a = 'qzé €😀'\r\nb = a[:]\r\nprint(a)\r\nprint(a is b)\r\n"
    found = answer(wine(exe, f"--live={windows_python}", "--json", "--as", mode, "-c", code))
    assert found["printed"] == ["qzé €😀", "True"]
    assert found["live"]["matches"] and found["live"]["modelled"], found["live"]


def test_live_code_has_standard_input_and_runs_as_main(wine, windows_python, exe):
    code = (
        "import multiprocessing, sys\ndef shout(s):\n    print(s)\n    return s.upper()\n"
        "if __name__ == '__main__':\n    print('to errors', file=sys.stderr)\n"
        "    with multiprocessing.Pool(1) as pool:\n        print(pool.map(shout, [input(), input()]))\n"
        "        pool.close()\n        pool.join()"
    )
    done = wine(exe, f"--live={windows_python}", "--json", "-c", code, stdin=b"qz\r\njv\r\n")
    assert sorted(json.loads(done.stdout)["printed"]) == ["['QZ', 'JV']", "jv", "qz"]
    assert b"to errors" in done.stderr


def test_the_module(wine, windows_python):
    checks = ["-W", "error", "-m", "unittest", "check_basics", "check_paths"]
    done = wine(windows_python, *checks, folder=ROOT / "tests/e2e/python/module")
    assert done.returncode == 0, done.stderr.decode(errors="replace")


def test_the_module_as_a_command(wine, linux, windows_python):
    assert result(wine(windows_python, "-m", "pystr_inspect", "héllo")) == result(linux("héllo"))
    assert wine(windows_python, "-m", "pystr_inspect", "-c", "'é'[1]").returncode == 1
