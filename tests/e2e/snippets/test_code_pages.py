"""Each codec that is a table, compared with real Python for every code, in both directions."""

import ast
import json

import pytest
from releases import MODELLED

SINGLE_BYTE = """
import encodings, importlib, pkgutil
for module in pkgutil.iter_modules(encodings.__path__):
    if module.name not in ("mbcs", "oem"):
        if hasattr(importlib.import_module("encodings." + module.name), "decoding_table"):
            print(module.name)
"""
DOUBLE_BYTE = ["gbk", "gb2312"]

# No table has a character beyond U+FFFF, so only one such character is tested. Runs of '?' are shortened.
ENCODE = """
text = ''.join([chr(point) for point in range(0x10001)])
for page in {pages}:
    print(page, text.encode(page, 'replace').replace('?'.encode(page) * 100, b'<100>'))
"""
DECODE_BYTES = """
for page in {pages}:
    print(page, ascii(bytes(range(256)).decode(page, 'backslashreplace')))
"""
DECODE_PAIRS = """
for lead in range(128, 256):
    print(lead, ascii([bytes([lead, trail]).decode({page!r}, 'replace') for trail in range(256)]))
"""

pytestmark = pytest.mark.parametrize("release", [MODELLED[0], MODELLED[-1]])


@pytest.fixture
def pages(output, python, release):
    pages = output(python(release), "-c", SINGLE_BYTE).split()
    assert {"cp437", "koi8_r", "mac_roman", "iso8859_15"} < set(pages)
    # Its table differs between releases, so the model refuses it.
    return [page for page in pages if page != "palmos"]


@pytest.fixture
def compare(binary, output, python, release):
    def compare(code):
        real = output(python(release), "-c", code).splitlines()
        model = json.loads(output(binary, "--json", "-p", release, "-c", code))["printed"]
        assert [theirs.split()[0] for ours, theirs in zip(model, real, strict=True) if ours != theirs] == []

    return compare


def test_every_character_is_encoded(compare, pages):
    for start in range(0, len(pages), 25):
        compare(ENCODE.format(pages=pages[start : start + 25]))
    compare(ENCODE.format(pages=DOUBLE_BYTE))


def test_every_byte_is_decoded(compare, pages):
    compare(DECODE_BYTES.format(pages=pages + DOUBLE_BYTE))


@pytest.mark.parametrize("page", DOUBLE_BYTE)
def test_every_pair_of_bytes_is_decoded(compare, page):
    compare(DECODE_PAIRS.format(page=page))


def test_a_file_is_read_with_the_same_tables(binary, output, python, release, pages, tmp_path):
    # A file's line ends are translated, as by `open()`, so the carriage return is left out.
    code = f"""
import json
texts = {{page: bytes(range(256)).decode(page, 'ignore').replace('\\r', '') for page in {pages}}}
print(json.dumps([[page, text, text.encode(page).hex()] for page, text in texts.items()]))
"""
    file = tmp_path / "text"
    for page, text, digits in json.loads(output(python(release), "-c", code)):
        file.write_bytes(bytes.fromhex(digits))
        read = json.loads(output(binary, "--json", "--encoding", page, "-f", file))["repr"]
        assert ast.literal_eval(read) == text, page
