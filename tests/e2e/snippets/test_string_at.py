"""`ctypes.string_at` in a snippet: each byte that the model gives is the one that Python reads."""

import json
import subprocess

import pytest
from releases import MODELLED

# Statements that leave an object in `s`, and the bytes that it ends with on a little-endian machine.
OBJECTS = [
    ("s = 'qz jv'", b"qz jv\0"),
    ("s = 'qzjv_kw'", b"qzjv_kw\0"),
    ("s = 'qz é'.upper()", b"QZ \xc9\0"),
    ("s = 'qz €'.upper()\nh = hash(s)", "QZ €\0".encode("utf-16-le")),
    ("s = sys.intern('qz 😀'.upper())", "QZ 😀\0".encode("utf-32-le")),
    ("s = 'qz jw'.upper()\ntable = {s: 1}", b"QZ JW\0"),
    ("s = 'qz kv'.upper()\ns += '!'", b"QZ KV!\0"),
    ("s = chr(126)", b"~\0"),
    ("s = b'qz jx'", b"qz jx\0"),
    ("s = 'qz è'.encode()\nh = hash(s)", b"qz \xc3\xa8\0"),
]
SHOW = "print(list(ctypes.string_at(id(s), sys.getsizeof(s))))"


@pytest.mark.parametrize("release", MODELLED)
@pytest.mark.parametrize("hash_seed", [None, "7"])
def test_the_known_bytes_are_the_real_ones(binary, output, python, tmp_path, release, hash_seed):
    code = "import ctypes, sys\n" + "".join(f"{making}\n{SHOW}\n" for making, _ in OBJECTS)
    script = tmp_path / "program.py"
    script.write_text(code, encoding="utf-8")
    real = subprocess.check_output([python(release), script], env={"PYTHONHASHSEED": hash_seed or "random"})
    options = ["--hash-seed", hash_seed] if hash_seed else []
    shown = json.loads(output(binary, "--json", "-p", release, *options, "-c", code))["shown"]
    for (making, ending), line, real_line in zip(OBJECTS, shown, real.splitlines(), strict=True):
        ours = [int(byte) if byte.isdigit() else None for byte in line[1:-1].split(", ")]
        theirs = json.loads(real_line)
        assert ours == [None if it is None else byte for it, byte in zip(ours, theirs, strict=True)], making
        assert ours[-len(ending) :] == list(ending), making
        assert None in ours, "the address of the type can't be known"


@pytest.mark.parametrize(
    "read", ["id(s), sys.getsizeof(s) + 1", "id(s) - 1, 2", "id(s) + 8, sys.getsizeof(s)"]
)
def test_reading_outside_the_object_is_refused(binary, read):
    code = f"import ctypes, sys\ns = 'qz jv'\nprint(ctypes.string_at({read}))"
    done = subprocess.run([binary, "--json", "-c", code], capture_output=True)
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["printed"], answer["stopped"]["line"]) == (2, [], 3)
