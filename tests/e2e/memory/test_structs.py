"""`--structs`, held against each release's headers, against compilers, and against real strings."""

import json
import re
import subprocess

import pytest
from releases import FOREIGN, INSTALLED, OPTIONAL, target_options

WINDOWS = [build for build in FOREIGN if build.endswith("win64")]
# The other builds come without headers.
WITH_HEADERS = INSTALLED + WINDOWS
COMPILERS = {
    "linux-x86_64": ["gcc"],
    "linux-i686": ["gcc", "-m32", "-ffreestanding"],
    # Its types have the sizes that they have on x86-64.
    "linux-s390x": ["gcc", "-fsso-struct=big-endian"],
    "windows-x86_64": ["x86_64-w64-mingw32-gcc"],
}
every_build = pytest.mark.parametrize("build", [*INSTALLED, *FOREIGN])


@pytest.fixture
def ask(binary, output, build):
    return lambda *words: output(binary, *target_options(build), *words)


@pytest.fixture
def structs(ask):
    structs = json.loads(ask("--structs", "--json"))["structs"]
    assert [it["name"] for it in structs] == ["PyASCIIObject", "PyCompactUnicodeObject", "PyUnicodeObject"]
    return structs


def fields_of(structs):
    """Every field, since the last struct inherits those of the others."""
    return [field for field in structs[-1]["fields"] if field["c_type"]]


def bits_of(structs):
    return next(field["bits"] for field in fields_of(structs) if field["name"] == "state")


def check_with_a_compiler(declarations, structs, build, folder, *options):
    """Nothing is run, so the compiler may be for any platform. The bits are read in its object file."""
    facts = [f"sizeof({it['name']}) == {it['size']}" for it in structs]
    for field in fields_of(structs):
        facts.append("offsetof({struct}, {name}) == {offset}".format(**field))
        facts.append("sizeof((({struct} *)0)->{name}) == {size}".format(**field))
    lines = [declarations, "#include <stddef.h>", *(f'_Static_assert({it}, "{it}");' for it in facts)]
    for bit in bits_of(structs):
        name, ones = bit["name"], 2 ** bit["width"] - 1
        value = f'{{"<{name}>", {{.state = {{.{name} = {ones}}}}}}}'
        lines.append(f"struct {{ char label[32]; PyASCIIObject object; }} only_{name} = {value};")
    source, compiled = folder / "check.c", folder / "check.o"
    source.write_text("\n".join(lines) + "\n")
    compiler = COMPILERS[FOREIGN.get(build, "linux-x86_64")]
    subprocess.run([*compiler, "-std=c11", *options, "-c", source, "-o", compiled], check=True)

    for bit in bits_of(structs):
        label = f"<{bit['name']}>".encode().ljust(32, b"\0")
        real = compiled.read_bytes().split(label)[1][: structs[0]["size"]]
        assert {offset: byte for offset, byte in enumerate(real) if byte} == {bit["byte"]: bit["mask"]}
        assert bit["mask"] == 2 ** bit["width"] - 1 << bit["shift"]


@pytest.mark.parametrize("build", WITH_HEADERS)
def test_the_offsets_and_bits_are_those_of_the_headers(builds, build, structs, tmp_path):
    (header,) = [
        *builds.glob(f"{build}/include/python*/Python.h"),
        *builds.glob(f"{build}/root/include/Python.h"),
    ]
    options = ["-I", header.parent]
    if build.endswith("t-win64"):
        # On Windows it is left to the extension's build to say so.
        options.append("-DPy_GIL_DISABLED=1")
    check_with_a_compiler("#include <Python.h>", structs, build, tmp_path, *options)


@every_build
def test_the_c_has_those_offsets_and_bits(ask, build, structs, tmp_path):
    check_with_a_compiler(ask("--structs=c"), structs, build, tmp_path, "-Wall", "-Wextra", "-Werror")


@every_build
@pytest.mark.parametrize("language", ["c", "rust", "ctypes"])
def test_the_comments_give_those_offsets_and_bits(ask, structs, language):
    source = ask(f"--structs={language}")
    comments = [f"offset {it['offset']}" for it in fields_of(structs)]
    comments += ["byte {byte}, mask {mask:#04x}, shift {shift}".format(**it) for it in bits_of(structs)]
    for part, comment in zip(fields_of(structs) + bits_of(structs), comments):
        assert re.search(rf"\b{part['name']}\b.* {comment}$", source, re.MULTILINE), part


# The layouts of other 64-bit platforms can be tried here too.
@pytest.mark.parametrize("build", [build for build in [*INSTALLED, *FOREIGN] if not build.endswith("i386")])
def test_the_rust_has_those_offsets_and_bits(ask, structs, tmp_path):
    checks = [f"assert_eq!(size_of::<{it['name']}>(), {it['size']});" for it in structs]
    checks += [
        "assert_eq!(offset_of!({struct}, {name}), {offset});".format(**it) for it in fields_of(structs)
    ]
    for bit in bits_of(structs):
        checks.append(f"let mut bytes = [0u8; {structs[0]['size']}]; bytes[{bit['byte']}] = {bit['mask']};")
        checks.append("let object: PyASCIIObject = unsafe { transmute(bytes) };")
        for other in bits_of(structs):
            ones = 2 ** bit["width"] - 1 if other is bit else 0
            checks.append(f"assert_eq!(object.{other['name']}(), {ones});")
    source = tmp_path / "check.rs"
    source.write_text(ask("--structs=rust") + "use std::mem::*;\nfn main() {\n" + "\n".join(checks) + "\n}\n")
    subprocess.run(["rustc", "--edition=2021", "-Dwarnings", source, "--out-dir", tmp_path], check=True)
    subprocess.run([tmp_path / "check"], check=True)


# For each string: its bytes, what the declarations read, and what Python itself says.
READ = r"""
import json, sys

class Subclass(str): pass

def new(text): return "".join(list(text))

def read(s, is_interned=False):
    widest, is_compact = max(map(ord, s)), type(s) is str
    true = {"length": len(s), "hash": hash(s), "text": list(map(ord, s)), "type": id(type(s))}
    true_bits = {
        "interned": is_interned,
        "kind": 1 if widest < 0x100 else 2 if widest < 0x10000 else 4,
        "compact": is_compact,
        "ascii": widest < 0x80,
        "ready": True,
        "statically_allocated": len(s) == 1,
    }
    head = PyASCIIObject.from_address(id(s))
    if head.state.compact:
        start = id(s) + ctypes.sizeof(PyASCIIObject if head.state.ascii else PyCompactUnicodeObject)
    else:
        start = PyUnicodeObject.from_address(id(s)).data.any
    unit = {1: Py_UCS1, 2: Py_UCS2, 4: Py_UCS4}[head.state.kind]
    text = list((unit * head.length).from_address(start))
    return {
        "true": true,
        "read": {"length": head.length, "hash": head.hash, "text": text, "type": head.ob_base.ob_type},
        "true_bits": true_bits,
        "read_bits": {name: getattr(head.state, name, None) for name in true_bits},
        "bytes": list(ctypes.string_at(id(s), ctypes.sizeof(PyASCIIObject))),
    }

texts = ["qz jv", "qz \xe9", "qz \u20ac", "qz \U0001f600"]
strings = [read(make(text)) for text in texts for make in (new, Subclass)]
strings += [read(sys.intern(new("qz jv kw")), True), read(sys.intern(chr(126)), True)]
sizes = [ctypes.sizeof(it) for it in (PyASCIIObject, PyCompactUnicodeObject, PyUnicodeObject)]
print(json.dumps([strings, sizes]))
"""


@every_build
def test_real_strings_are_read_through_ctypes_and_through_the_masks(ask, python, build, structs):
    code = ask("--structs=ctypes") + READ
    strings, sizes = json.loads(subprocess.check_output([python(build), "-"], input=code, text=True))
    assert sizes == [it["size"] for it in structs]
    for string in strings:
        assert string["read"] == string["true"]
        for bit in bits_of(structs):
            name, value = bit["name"], (string["bytes"][bit["byte"]] & bit["mask"]) >> bit["shift"]
            assert string["read_bits"][name] == value, name
            assert (bool(value) if name == "interned" else value) == string["true_bits"][name], name


@every_build
def test_a_map_has_the_same_masks(ask, structs):
    def places(bits):
        return [[bit[key] for key in ("name", "byte", "mask", "shift")] for bit in bits]

    fields = json.loads(ask("--json", "héllo"))["blocks"][0]["fields"]
    bits = next(field["bits"] for field in fields if field["name"] == "state")
    assert places(bit for bit in bits if "mask" in bit) == places(bits_of(structs))


def declarations_in(source):
    """The preprocessed declarations of the structs of `str`, as lists of tokens."""
    # This alignment repeats the type's own, so it changes nothing.
    source = re.sub(r"_Alignas\((char|uintptr_t|struct \w+)\)|__extension__", "", source)
    text = " ".join(re.findall(r"\w+|\S", source))
    found = {}
    for start in re.finditer(r"(typedef )struct (?:\w+ )?\{|struct (\w+) \{", text):
        end, depth = start.end(), 1
        while depth:
            depth += {"{": 1, "}": -1}.get(text[end], 0)
            end += 1
        end = text.index(";", end)
        name = text[:end].split()[-1] if start[1] else start[2]
        found[name] = text[start.start() : end]
    for typedef in re.finditer(r"typedef struct (_object|_typeobject) \w+ ;", text):
        found[typedef[1] + " typedef"] = typedef[0]
    return found


@pytest.mark.parametrize("build", [*WITH_HEADERS, *(it for it in OPTIONAL if it != "3.4")])
def test_the_c_declares_what_the_header_declares(builds, build, ask):
    headers = [
        *builds.glob(f"{build}/include/python*/Python.h"),
        *builds.glob(f"{build}/root/include/Python.h"),
    ]
    if not headers and build in OPTIONAL:
        pytest.skip("this optional release is not installed")
    preprocess = [*COMPILERS[FOREIGN.get(build, "linux-x86_64")], "-std=c11", "-E", "-P", "-"]
    options = ["-I", headers[0].parent, *["-DPy_GIL_DISABLED=1"] * build.endswith("t-win64")]
    real = declarations_in(
        subprocess.check_output([*preprocess, *options], input="#include <Python.h>", text=True)
    )
    own = declarations_in(re.sub(r"//.*|#include.*", "", ask("--structs=c")))

    assert len(own) >= 4
    for name, declaration in own.items():
        assert declaration == real[name]
    for name in ["_object typedef", "_typeobject typedef", "_PyUnicodeObject_state"]:
        assert (name in own) == (name in real), name
