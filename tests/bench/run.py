"""run.py PYTHON: speed and memory beside other programs, as ratios from one run.

PYTHON is the interpreter to compare with: the program itself, not a shim.
Needs a release build, 2 GB of temporary space, and Debian's hyperfine, hexyl,
time, wfrench and wpolish.
"""

import json
import shlex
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


def seconds(*commands, runs):
    """Each command's median time. They take turns, so that a slow spell hits them all."""
    rounds = []
    for _ in range(7):
        with tempfile.NamedTemporaryFile() as report:
            lines = [shlex.join(map(str, command)) for command in commands]
            options = ["-N", "--runs", str(runs), "--export-json", report.name]
            subprocess.run(["hyperfine", *options, *lines], check=True, capture_output=True)
            rounds.append([result["median"] for result in json.load(report)["results"]])
    return [statistics.median(times) for times in zip(*rounds)]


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

    for millions in (1, 10):
        (folder / str(millions)).write_text("😀" * millions * 10**6, encoding="utf-8")
    for form in ("table", "json"):
        small, large = ([OURS, "--file", folder / name, "--format", form] for name in ("1", "10"))
        short, long = seconds(small, large, runs=1)
        print(f"10M emoji as {form}: {long:.2f} s, {long / short:.1f}x 1M, {megabytes(large):.0f} MB")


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
    one_string(Path(name))
    many_strings(Path(name))
