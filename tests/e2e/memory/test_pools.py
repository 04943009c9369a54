"""`--pool` and `--then free`, compared with what real allocators do with strings."""

import json
import os
import re
import subprocess

import pytest
from releases import DEBUG_BUILD, INSTALLED, is_free_threaded, minor, target_options

# Prints the addresses of enough equal strings to fill whole pools.
ADDRESSES = """
import json, sys
sys._debugmallocstats()
kept = [["".join(letters) for letters in [list(text)] * 3000] for text in json.load(sys.stdin)]
print(json.dumps([sorted(map(id, strings)) for strings in kept]))
"""
TEXTS = ["qz", "qzjvkwx", "qzjvkwxq", "héllo", "q" * 31, "€" * 20, "😀" * 50, "q" * 300, "q" * 430]
WITH_PYMALLOC = [release for release in INSTALLED if not is_free_threaded(release)]
WITH_MIMALLOC = [release for release in INSTALLED if is_free_threaded(release)]
BUILDS = [*WITH_PYMALLOC, "3.11-i386"]


@pytest.fixture
def ask(binary, output):
    return lambda *words: json.loads(output(binary, "--json", *words))


def place(interpreter, texts):
    """For each text the addresses of its copies, and the allocator's statistics."""
    done = subprocess.run(
        [interpreter, "-c", ADDRESSES], input=json.dumps(texts), capture_output=True, text=True, check=True
    )
    return json.loads(done.stdout), done.stderr


def run(interpreter, code, cases):
    command, environment = [interpreter, "-c", code], {**os.environ, "PYTHONHASHSEED": "0"}
    return json.loads(subprocess.check_output(command, input=json.dumps(cases), env=environment, text=True))


def spacing(addresses):
    return min(after - before for before, after in zip(addresses, addresses[1:]))


@pytest.mark.parametrize("build", BUILDS)
def test_the_figures_are_those_of_real_pools(ask, python, build):
    placed, statistics = place(python(build), TEXTS)
    pool_size = int(re.search(r"unused pools \* (\d+) bytes", statistics)[1])
    arena_size = int(re.search(r"(\d+) bytes/arena", statistics)[1])
    for text, addresses in zip(TEXTS, placed, strict=True):
        offsets = {address % pool_size for address in addresses}
        real = {
            "allocator": "pymalloc",
            "block_size": spacing(addresses),
            "blocks_per_pool": len(offsets),
            "pool_size": pool_size,
            "pool_header": min(offsets),
            "arena_size": arena_size,
        }
        pool = ask("--pool", *target_options(build), text)["pool"]
        assert {key: pool[key] for key in real} == real, text


@pytest.mark.parametrize("release", WITH_MIMALLOC)
def test_mimalloc_has_blocks_but_no_pools(ask, python, release):
    texts = [*TEXTS, "q" * 1000]
    for text, addresses in zip(texts, place(python(release), texts)[0], strict=True):
        pool = ask("--pool", "-p", release, text)["pool"]
        assert (pool["allocator"], pool["block_size"], pool["pool_size"]) == (
            "mimalloc",
            spacing(addresses),
            None,
        )


# Whether pymalloc, which counts its blocks by size, has more of any size once the strings are made.
ALLOCATE_MANY = """
import sys
length = int(sys.argv[1])
sys._debugmallocstats()
kept = ["q" * length for _ in range(3000)]
sys._debugmallocstats()
"""


@pytest.mark.parametrize("build", BUILDS)
def test_malloc_takes_over_where_pymalloc_stops(ask, output, python, build):
    longest = 512 - int(output(python(build), "-c", "print('qz'.__sizeof__() - 2)"))
    allocators = []
    for length in (longest, longest + 1):
        command = [python(build), "-c", ALLOCATE_MANY, str(length)]
        statistics = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        used = re.findall(r"bytes in allocated blocks *= *([\d,]+)", statistics)
        before, after = (int(it.replace(",", "")) for it in used)
        allocators.append("pymalloc" if after - before > 3000 * length else "malloc")
        assert ask("--pool", *target_options(build), "q" * length)["pool"]["allocator"] == allocators[-1]
    assert allocators == ["pymalloc", "malloc"]


@pytest.mark.parametrize("build", [*BUILDS, "3.11-s390x"])
def test_a_live_pool_is_consistent(ask, python, build):
    for text in ["qz", "héllo", "q" * 440][: 1 if "s390x" in build else None]:
        answer = ask(f"--live={python(build)}", "--pool", text)
        assert answer["live"]["matches"], answer["live"]
        pool, modelled = answer["pool"], ask("--pool", *target_options(build), text)["pool"]
        assert {key: pool[key] for key in modelled} == modelled
        assert int(pool["address"], 16) % pool["pool_size"] == 0

        # Blocks are first handed out in order, and each of those is then either in use or in the list.
        free, strings = pool["free_list"], pool["strings"]
        touched = pool["used"] + len(free)
        assert pool["block"] in strings
        assert len({*free, *strings}) == len(free) + len(strings)
        assert max(free + strings) < touched <= pool["blocks_per_pool"]


# The block size of each of a class's first instances, from `szidx` in the header of its pool.
INSTANCE_BLOCKS = """
import ctypes, json, sys
class S(str): pass
pool_size = json.load(sys.stdin)
kept = [S("héllo") for _ in range(100)]
print(json.dumps([16 * (ctypes.c_uint.from_address(id(s) - id(s) % pool_size + 36).value + 1) for s in kept]))
"""


@pytest.mark.parametrize("release", [release for release in WITH_PYMALLOC if minor(release) >= 8])
def test_the_block_of_a_subclass_is_that_of_a_later_instance(ask, binary, output, python, release):
    words = ["héllo", "--origin", "subclass", "--pool", f"--live={python(release)}"]
    answer = ask(*words)
    assert answer["live"]["matches"], answer["live"]
    blocks = run(python(release), INSTANCE_BLOCKS, answer["pool"]["pool_size"])
    assert set(blocks[28:]) == {answer["pool"]["block_size"]}
    assert blocks == sorted(blocks, reverse=True)
    assert ("first 29 instances" in " ".join(output(binary, *words).split())) == (blocks[0] > blocks[-1])


@pytest.mark.parametrize("build", WITH_MIMALLOC)
def test_no_pool_is_read_under_mimalloc(ask, python, build):
    answer = ask(f"--live={python(build)}", "--pool", "héllo")
    assert (answer["pool"]["allocator"], answer["pool"].get("used")) == ("mimalloc", None)


RECIPES = [
    ["héllo"],
    ["qz jv", "--then", "hash"],
    ["qz €", "--then", "utf8"],
    ["qz jv", "--then", "intern"],
    ["qz jv", "--origin", "subclass"],
    ["q" * 600],
    ["~"],
]


@pytest.mark.parametrize("build", [*INSTALLED, "3.11-i386", DEBUG_BUILD])
@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: " ".join(recipe)[:30])
def test_live_agrees_on_a_freed_block(ask, python, build, recipe):
    live = ask(f"--live={python(build)}", *recipe, "--then", "free")["live"]
    assert live["matches"] and live["modelled"], live


# The copy is made through views that exist beforehand, so that nothing new can take the freed block.
FREE = """
import ctypes, json, sys
def free(text, interns):
    letters = list(text)
    strings = ["".join(letters) for _ in range(40)]
    if interns:
        strings[20] = sys.intern(strings[20])
    address, size = id(strings[20]), strings[20].__sizeof__()
    memory = memoryview((ctypes.c_char * size).from_address(address)).cast("B")
    copy, everything, later = memoryview(bytearray(size)), slice(None), [None] * 3000
    iterations = iter(range(3000))
    strings[20] = None
    copy[everything] = memory
    for iteration in iterations:
        later[iteration] = "".join(letters)
    return copy.hex(), address in map(id, later)
print(json.dumps([free(*case) for case in json.load(sys.stdin)]))
"""


@pytest.mark.parametrize("build", [*INSTALLED, "3.11-i386", DEBUG_BUILD])
def test_a_freed_block_keeps_these_bytes_and_is_used_again(ask, python, build):
    cases = [(text, False) for text in TEXTS] + [("qz jv kw", True)]
    real = run(python(build), FREE, cases)
    for (text, interns), (left, is_reused) in zip(cases, real, strict=True):
        steps = ["--then=intern", "--then=free"] if interns else ["--then=free"]
        answer = ask(*target_options(build), "--hash-seed=0", text, *steps)
        assert answer["then"][-1]["freed"] == is_reused, text
        block = answer["blocks"][0]
        known = int(block["known"], 16)
        assert len(left) == len(block["bytes"])
        assert f"{int(block['bytes'], 16) & known:x}" == f"{int(left, 16) & known:x}", text
        assert block["known"].endswith("ff"), "the end of the text is left, or filled"


GROW = """
import json, sys
def stays(length, more):
    s = "q" * length
    address = id(s)
    s += more
    return id(s) == address
for _ in range(100):
    stays(2, "z")
print(json.dumps([stays(length, "z" * more) for length, more in json.load(sys.stdin)]))
"""


@pytest.mark.parametrize("build", [*INSTALLED, "3.11-i386"])
def test_a_string_keeps_its_address_just_when_it_is_resized_within_its_class(ask, python, build):
    cases = [(length, more) for length in (3, 100) for more in (3, 4, 5, 11, 12, 13, 20)]
    real = run(python(build), GROW, cases)
    for (length, more), stays in zip(cases, real, strict=True):
        words = ["--pool", *target_options(build), "q" * length]
        before, after = ask(*words), ask(*words, "--then", "append=" + "z" * more)
        (step,) = after["then"]
        is_same_class = before["pool"]["block_size"] == after["pool"]["block_size"]
        assert (step["in_place"] and is_same_class) == stays, (length, more)
        assert ("moves it" in step["note"]) == (step["in_place"] and not stays), step["note"]
