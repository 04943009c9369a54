"""run.py PYTHON [one|views|module|loop|million|limits|many]...: speed and memory, as ratios from one run.

PYTHON is the interpreter to compare with: the program itself, not a shim.
Needs a release build, 2 GB of temporary space, and Debian's hyperfine, hexyl,
time, wfrench and wpolish.
"""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OURS = ROOT / "target/release/pystr-inspect"
PYTHON = sys.argv[1]
DUMP = "import ctypes, sys; s = 'héllo'; print(ctypes.string_at(id(s), sys.getsizeof(s)).hex())"
LINE, EACH = r"line.rstrip('\n')", "for line in open(sys.argv[1], encoding='utf-8-sig')"
SUM = f"import sys; print(sum(sys.getsizeof({LINE}) {EACH}))"
COUNTER = f"import collections, sys; print(len(collections.Counter({LINE} {EACH})))"
READ = "import sys; print(sys.getsizeof(open(sys.argv[1], encoding='utf-8').read()))"

VIEWS = [
    "",
    "--brief",
    "--forms",
    "--focus data",
    "--structs",
    "--pool",
    "--explain",
    "--step=1",
    "--origin decoded --explain",
    "--origin literal",
    "--then hash --then utf8 --then append=世",
    "--format svg",
    "--format html",
    "--format slide",
    "--format slide --question",
    "--json",
    "-p 3.11,3.14",
]
# It prints the best time of one call, for ctypes and for each view of the module.
MODULE = """
import ctypes, sys, timeit, pystr_inspect
s = open(sys.argv[1], encoding='utf-8').read()
found = lambda: pystr_inspect.inspect(s)
calls = [
    lambda: ctypes.string_at(id(s), sys.getsizeof(s)).hex(),
    lambda: repr(found()),
    lambda: repr(found().brief()),
    lambda: repr(found().forms()),
    lambda: found()._repr_svg_(),
]
print(*(min(timeit.repeat(call, number=1, repeat=5)) for call in calls))
"""

OVER_A_LIMIT = [
    "while True: pass",
    "def f(): f()\nf()",
    "def f(n): return f(n - 1) + f(n - 1) if n else 1\nf(99)",
    "s = 'ab'\nwhile True: s += s",
    "s = ''\nwhile True: s += 'c'",
    "s = ''\nwhile True: s = 'c' + s",
    "s = 'é' * 10**6\nwhile True: s.upper()",
    "s = 'a ' * 10**5\nwhile True: s.split()",
    "s = '€' * 10**6\nwhile True: s.encode().decode()",
    "s = 'a' * 10**7\nwhile True: s.replace('a', 'b')",
    "while True: f'{1.5:.2f} {7:>5}'",
    "while True: print('x')",
    "a = []\nwhile True: a.append(str(len(a)))",
    "a = []\nwhile True: a.append([0] * 10**6)",
    "a = []\nwhile True: a = [a]",
    "a = {}\nwhile True: a[str(len(a))] = {}",
    "a = list(range(10**6))\nwhile True: sorted(a, reverse=True)",
    "a = ['x' * 10**7 + str(i) for i in range(99)]",
    "import sys\na = [sys.intern(f'item {i}') for i in range(10**6)]",
    "a = []\nwhile True: a.append(f'é{len(a)}')",
    "while True: b'a b c'.split()",
]


def seconds(*commands, runs, rounds=7):
    """Each command's median time. They run alternately, so that a slow period affects them all."""
    medians = []
    for _ in range(rounds):
        with tempfile.NamedTemporaryFile() as report:
            lines = [shlex.join(map(str, command)) for command in commands]
            options = ["-N", "--runs", str(runs), "--export-json", report.name]
            subprocess.run(["hyperfine", *options, *lines], check=True, capture_output=True)
            medians.append([result["median"] for result in json.load(report)["results"]])
    return [statistics.median(times) for times in zip(*medians)]


def megabytes(command):
    words = ["/usr/bin/time", "-f", "%M", *command]
    done = subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(done.stderr) * 1024 / 1e6


def summary(file, *more):
    return [OURS, "--file", file, "--lines", "--summary", "--json", *more]


def one_string(folder):
    (folder / "78").write_bytes(bytes(range(78)))
    ours, hexyl, python = seconds([OURS, "héllo"], ["hexyl", folder / "78"], [PYTHON, "-c", DUMP], runs=60)
    print(f"héllo: {ours * 1e3:.1f} ms, {python / ours:.1f}x as fast as ctypes, {ours / hexyl:.2f}x hexyl")

    # The time to map a program depends on how its file entered the page cache. New copies are alike.
    our_copy, hexyl_copy = (shutil.copy(program, folder) for program in (OURS, shutil.which("hexyl")))
    ours, hexyl = seconds([our_copy, "héllo"], [hexyl_copy, folder / "78"], runs=60)
    print(f"héllo, with a new copy of each program: {ours * 1e3:.1f} ms, {ours / hexyl:.2f}x hexyl")

    for millions in (1, 10):
        (folder / str(millions)).write_text("😀" * millions * 10**6, encoding="utf-8")
    for form in ("table", "json"):
        small, large = ([OURS, "--file", folder / name, "--format", form] for name in ("1", "10"))
        short, long = seconds(small, large, runs=1)
        print(f"10M emoji as {form}: {long:.2f} s, {long / short:.1f}x 1M, {megabytes(large):.0f} MB")


def texts(folder):
    """A file with 6 characters, and one with 3 million of every class."""
    (folder / "short").write_text("wörld!", encoding="utf-8")
    (folder / "long").write_text("zażółć gęślą jaźń, 世界 😀 plain." * 100_000, encoding="utf-8")
    return folder / "short", folder / "long"


def every_view(folder):
    short, long = texts(folder)
    for view in VIEWS:
        small, large = ([OURS, "--file", file, *view.split()] for file in (short, long))
        ours, hexyl = seconds(small, ["hexyl", short], runs=20, rounds=3)
        own, python = seconds(large, [PYTHON, "-c", READ, long], runs=2, rounds=3)
        large_figures = f"{own / python:.1f}x Python's read, {megabytes(large):.0f} MB"
        print(f"{view or 'the map':42} 6 characters: {ours / hexyl:.2f}x hexyl; 3M: {large_figures}")

    (folder / "lines").write_text("".join(f"wörld {number}\n" for number in range(20_000)), encoding="utf-8")
    structs = [OURS, "--file", folder / "lines", "--lines", "--structs", "--python", "all"]
    print(f"--structs -p all, 20,000 strings: {megabytes(structs):.0f} MB")
    large = [OURS, "--file", long, "--structs", "--python", "all"]
    print(f"--structs -p all, 3M characters: {megabytes(large):.0f} MB")


def the_module(folder):
    environment = {"PYTHONPATH": ROOT / "src/python", "PYSTR_INSPECT_BINARY": OURS}
    for file in texts(folder):
        printed = subprocess.check_output([PYTHON, "-c", MODULE, file], env=environment)
        dump, *ours = map(float, printed.split())
        views = zip(["map", "brief", "forms", "svg"], ours)
        times = ", ".join(f"{view} {own * 1e3:.1f} ms ({own / dump:,.1f}x)" for view, own in views)
        print(f"inspect() of the {file.name} text, against ctypes' hex dump: {times}")


def a_loop():
    code = "s = ''\nfor i in range(1_000_000):\n    s += 'c'"
    command = [OURS, "--python", "3.12", "-c", code]
    ours, python = seconds(command, [PYTHON, "-c", code], runs=1, rounds=3)
    print(f"1M iterations: {ours:.2f} s, {python / ours:.0f}x as fast as Python, {megabytes(command):.0f} MB")


def a_million():
    """A million strings of each class: in a list, in a set, and as the keys of a dict."""
    uses = {
        "joined": "a = []\nfor i in range(1_000_000):\n    a.append(TEXT)\nprint(len(','.join(a)))",
        "in a set": "a = set()\nfor i in range(1_000_000):\n    a.add(TEXT)\nprint(len(a))",
        "as keys": "a = {TEXT: i for i in range(1_000_000)}\nprint(len(a))",
    }
    for use, template in uses.items():
        for word in ("item", "córka", "世界", "😀 item"):
            code = template.replace("TEXT", f"f'{word} {{i}}'")
            commands = [OURS, "--python", "3.12", "-c", code], [PYTHON, "-c", code]
            ours, python = seconds(*commands, runs=1, rounds=5)
            own, its = map(megabytes, commands)
            memory = f"{own:.0f} MB, {own / its:.1f}x its memory"
            print(f"1M of {word!r}, {use}: {ours:.2f} s, {ours / python:.1f}x Python, {memory}")


def limits():
    """The slowest and the largest refusal."""
    results = []
    for code in OVER_A_LIMIT:
        words = ["/usr/bin/time", "-f", "%e %M", OURS, "-c", code]
        *refusal, measured = subprocess.run(words, capture_output=True, text=True).stderr.splitlines()
        assert "limit" in refusal[0] or "at most" in refusal[0], (code, refusal)
        elapsed, kilobytes = map(float, measured.split())
        results.append((elapsed, kilobytes * 1024 / 1e6))
        print(f"  {elapsed:.2f} s, {results[-1][1]:3.0f} MB: {code!r}")
    slowest, largest = map(max, zip(*results))
    print(f"{len(results)} refusals: at most {slowest:.2f} s and {largest:.0f} MB")


def many_strings(folder):
    corpus, tenfold = folder / "corpus", folder / "tenfold"
    corpus.write_bytes(subprocess.check_output([PYTHON, ROOT / "tests/scripts/make-corpus", "5000000"]))
    for file in (corpus, Path("/usr/share/dict/polish"), Path("/usr/share/dict/french")):
        ours, wc = seconds(summary(file), ["wc", "-l", file], runs=15)
        again, python = seconds(summary(file), [PYTHON, "-c", SUM, file], runs=1)
        speed = f"{python / again:.0f}x as fast as Python, {ours / wc:.2f}x wc -l"
        print(f"{file.name}: {ours * 1e3:.1f} ms, {speed}, {megabytes(summary(file)):.1f} MB")

    tenfold.write_bytes(corpus.read_bytes() * 10)
    short, long = seconds(summary(corpus), summary(tenfold), runs=3)
    print(f"50M lines: {long / short:.1f}x the time of 5M, {megabytes(summary(tenfold)):.1f} MB")

    commands = summary(corpus, "--duplicates"), [PYTHON, "-c", COUNTER, corpus]
    ours, counter = seconds(*commands, runs=1)
    memory = " MB against ".join(f"{megabytes(command):.0f}" for command in commands)
    print(f"duplicates: {ours:.2f} s, {counter / ours:.1f}x as fast as Counter, {memory} MB")


with tempfile.TemporaryDirectory() as name:
    parts = {
        "one": lambda: one_string(Path(name)),
        "views": lambda: every_view(Path(name)),
        "module": lambda: the_module(Path(name)),
        "loop": a_loop,
        "million": a_million,
        "limits": limits,
        "many": lambda: many_strings(Path(name)),
    }
    for part in sys.argv[2:] or parts:
        parts[part]()
