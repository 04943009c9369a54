"""`--encoding`, compared with `open()` for every name that Python has.

The tests beside `src/host/input/legacy` try each sequence of bytes, valid or not.
"""

import ast
import encodings.aliases
import json
import subprocess

import pytest

CODECS = sorted({*encodings.aliases.aliases.values(), "utf_8_sig", "cp874", "koi8_u"})
# Characters of every script, and more than one chunk of input.
SAMPLE = "".join(map(chr, [*range(0x2700), *range(0x3000, 0xD800, 3), *range(0xE000, 0x10100)])) * 3
MARKS = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]
# With each mark, without a mark, truncated, with a surrogate, and above U+10FFFF.
UTF_32 = [
    bytes.fromhex(digits)
    for digits in [
        "fffe0000 61000000",
        "0000feff 00000061",
        "61000000",
        "0000feff 61",
        "00d80000",
        "00001100",
    ]
]


def ours(binary, name, file):
    """The text, or None if it is refused."""
    done = subprocess.run([binary, "--json", "--encoding", name, "-f", file], capture_output=True)
    return None if done.returncode == 2 else ast.literal_eval(json.loads(done.stdout)["repr"])


def pythons(name, file):
    try:
        return file.read_text(encoding=name)
    except UnicodeError:
        return None


@pytest.fixture(scope="module")
def accepted(binary):
    def is_accepted(name):
        command = [binary, "--encoding", name, "--lines", "--json"]
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0

    names = [name for name in CODECS if is_accepted(name)]
    assert {"utf_8", "utf_16", "utf_32", "cp1252", "shift_jis", "iso2022_jp", "gb18030"} <= set(names)
    return names


def test_a_long_text_is_read_as_python_reads_it(binary, accepted, tmp_path):
    file = tmp_path / "text"
    for name in accepted:
        # These are the forms that the manual says are refused.
        text = SAMPLE.replace("\x1b", "")
        if name == "euc_kr":
            text = "".join(c for c in text if not c.encode(name, "ignore").startswith(b"\xa4\xd4"))
        file.write_bytes(text.encode(name, "ignore"))
        assert ours(binary, name, file) == file.read_text(encoding=name), name


@pytest.mark.parametrize("data", [*(mark + b"ab" for mark in MARKS), b"ab", b"a\x81", b"\x80\r\n\r", *UTF_32])
def test_marks_and_bad_bytes_are_taken_as_python_takes_them(binary, accepted, tmp_path, data):
    file = tmp_path / "text"
    file.write_bytes(data)
    for name in accepted:
        assert ours(binary, name, file) == pythons(name, file), name


def test_each_alias_names_what_it_does_in_python(binary, accepted, tmp_path):
    file = tmp_path / "text"
    for alias, name in encodings.aliases.aliases.items():
        if name in accepted and alias == alias.lower():
            file.write_bytes(SAMPLE[0x80:0x5000:7].encode(name, "ignore"))
            assert ours(binary, alias.replace("_", "-"), file) == pythons(alias, file), alias
