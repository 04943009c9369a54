"""What the program and the manual say about Python, proved on real interpreters.

A claim in `CLAIMS` is a paragraph. Its first line has the releases and the place: a page of the
manual, or a command, which is run for each release. `--decode` reads what the proof gave to `dump`,
and `-c -` the lines that it gave to `script`, `prompt` or `function`. Where a dump may be of another
type, only the JSON describes the consequences of its fault.
Each line that begins with `>` has words that must be found there. The rest is the proof, which may
use `TOOLS` and runs in its own process.
"""

import functools
import json
import os
import shlex
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest
import releases

ROOT = Path(__file__).parents[3]
# In a claim, `A..B` is a range of these, and either end may be left open.
RELEASES = sorted(releases.ALL, key=releases.is_free_threaded)

TOOLS = r'''
import json, marshal, os, pickle, resource, subprocess, sys, threading, time, traceback, warnings
from ctypes import *
from sys import getrefcount, getsizeof, intern

warnings.simplefilter("ignore")
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
BINARY, RELEASE = sys.argv[1:]
LENGTH, HASH, STATE = (object.__basicsize__ + 8 * word for word in range(3))
ASCII, COMPACT = getsizeof("ab") - 3, getsizeof("éé") - 3
UTF8_LENGTH, UTF8, WSTR_LENGTH = ASCII, ASCII + 8, ASCII + 16
dumped = []

class S(str): pass

def new(text): return "".join(list(text))
def unseen(): return "word_%d" % os.getpid()  # Equal to no literal, so not in the intern table.
def literal(text): return eval(compile(ascii(text), "<literal>", "eval"))
def word(s, offset): return c_ssize_t.from_address(id(s) + offset)
def byte(s, offset): return c_uint8.from_address(id(s) + offset)
def interned(s): return byte(s, STATE).value & 3
def as_utf8(s): return api("PyUnicode_AsUTF8", c_void_p, py_object(s))
def as_wstr(s): return api("PyUnicode_AsUnicode", c_void_p, py_object(s))
def unicode_new(size, top): return api("PyUnicode_New", py_object, c_ssize_t(size), c_uint32(top))
def python(*words): return subprocess.check_output((sys.executable, "-B") + words).decode().strip()

def api(name, result, *arguments):
    function = getattr(pythonapi, name)
    function.restype = result
    return function(*arguments)

def ours(*words):
    return json.loads(subprocess.check_output((BINARY, "--json", "-p", RELEASE) + words).decode())

def raises(kind, function, *arguments):
    try: function(*arguments)
    except kind: return True

def crashes(function):
    return os.WIFSIGNALED(os.waitpid(os.fork() or os._exit(function() and 0), 0)[1])

def built(text, maxchar):
    """As C code would build it, rightly or wrongly."""
    s = unicode_new(len(text), maxchar)
    unit = c_uint8 if maxchar < 256 else c_uint16 if maxchar < 65536 else c_uint32
    points = [ord(it) if isinstance(it, str) else it for it in text]
    (unit * len(text)).from_address(id(s) + (ASCII if maxchar < 128 else COMPACT))[:] = points
    return s

def legacy(text):
    s = api("PyUnicode_FromUnicode", py_object, None, c_ssize_t(len(text)))
    memmove(as_wstr(s), text.encode("utf-32-le"), 4 * len(text))
    return s

def debug_block():
    os.environ["PYTHONMALLOC"] = "debug"
    return python("-c", "from ctypes import *; f = pythonapi.PyObject_Malloc; f.restype = c_void_p\n"
                        "print(string_at(f(64), 64).hex())")

def empty_arenas_kept():
    """How many more arenas a new interpreter has after it fills many and frees them again."""
    fill = "['x' * (200 + n % 2) for n in range(100000)]"
    # `first` uses up any arena that start-up left empty.
    code = ("from sys import _debugmallocstats as stats; first = {0}; second = None; stats()\n"
            "second = {0}; stats(); second = None; stats()").format(fill)
    stats = subprocess.check_output([sys.executable, "-S", "-c", code], stderr=subprocess.STDOUT)
    lines = [it for it in stats.decode().splitlines() if "arenas allocated current" in it]
    before, full, after = [int(it.split()[-1]) for it in lines]
    assert full > before + 10
    return after - before

def is_static(s): return 0 < id(s) - addressof(c_char.in_dll(pythonapi, "_PyRuntime")) < 500000

def dump(address, size):
    dumped.append(hex(address) + ":" + "".join(" %#04x" % it for it in string_at(address, size)))

def run_lines(lines, source, *flags):
    dumped.extend(lines)
    child = subprocess.Popen((sys.executable, "-B") + flags, stdin=-1, stdout=-1, stderr=-1)
    return child.communicate("\n".join(["import sys"] + source + [""]).encode())[0].decode().split()

def script(*lines): return run_lines(lines, list(lines))
def prompt(*lines): return run_lines(lines, list(lines), "-i")
def function(*lines):
    """What the last of many calls prints, which must be one word."""
    return run_lines(lines, ["def f():"] + [" " + it for it in lines] + ["for _ in range(99): f()"])[-1:]

def growth(use, text="héllo"):
    s = new(text)
    before = getsizeof(s)
    use(s)
    return getsizeof(s) - before

def spacing(make, many=2000):
    """The size of a block, from the most common distance between objects."""
    kept = [make() for _ in range(many)]
    at = sorted(map(id, kept))
    gaps = [b - a for a, b in zip(at, at[1:])]
    return max(set(gaps), key=gaps.count)

def append(box, tail):
    s = box.pop()
    s += tail
    box.append(s)

def stays(box, tail):
    """Whether `+=` leaves the box's string where it was. A copy never does."""
    for _ in range(100): append(["warm"], "up")
    before = id(box[0])
    append(box, tail)
    return id(box[0]) == before

def prove(proof):
    try: exec(proof, globals())
    except BaseException: return "%s\n%s" % (traceback.format_exc(), proof)

for proof in json.loads(input()):
    if os.fork() == 0:
        print(json.dumps([prove(proof), "\n".join(dumped)]), flush=True)
        os._exit(0)
    if os.wait()[1]:
        print(json.dumps(["It crashed.", ""]), flush=True)
'''

CLAIMS = r"""
.. | héllo --explain
> So maxchar = 255, the highest code point of Latin-1
> PyUnicode_New(5, 255)
assert getsizeof(unicode_new(5, 255)) == getsizeof(new("héllo")) == ours("héllo")["getsizeof"]

.. | Łódź
> 2 bytes per character, because of 'Ł' at index 0 and 1 other character
assert [getsizeof(it * 3) - getsizeof(it * 2) for it in "Łódź"] == [2, 1, 1, 2]

..3.11 | héllo
> An ASCII string of this length is 24 bytes smaller
assert getsizeof(new("héllo")) - getsizeof("hello") == 24

3.12.0.. | héllo
> An ASCII string of this length is 16 bytes smaller
assert getsizeof(new("héllo")) - getsizeof("hello") == 16

.. | héllo --explain
> hash = -1, which means "not computed yet"
> length = 5. It counts code points, not bytes
> data[5] = 0. That is 1 zero byte
> The UTF-8 copy is created only when C code requests it
s = unicode_new(5, 255)
assert [word(s, at).value for at in (HASH, LENGTH, UTF8)] == [-1, 5, 0] and byte(s, COMPACT + 5).value == 0

.. | héllo --explain
> which is not cleared
every_other = [built("é" * 300, 255) for _ in range(1000)][::2]
assert b"\xe9" in [string_at(id(s) + COMPACT + 100, 1) for s in [unicode_new(300, 255) for _ in range(1000)]]

.. | --new 0,1114112 --explain
> size == 0? Yes, so maxchar is ignored
> CPython keeps one empty string
assert unicode_new(0, 0x110000) is "" is new("ab")[:0] is b"".decode()

.. | --new 1,1114112 --explain
> Raise SystemError
assert raises(SystemError, unicode_new, 1, 0x110000) and raises(SystemError, unicode_new, -1, 65)

.. | --new 9223372036854775807,65 --explain
> Raise MemoryError
assert raises(MemoryError, unicode_new, sys.maxsize, 65)

3.7..3.15 | abc --debug-build --explain
> The debug allocator fills it with cd
assert debug_block() == "cd" * 64

3.13t.. | abc --debug-build --explain
> The debug allocator fills all but its start with cd
block = debug_block()
assert block[48:] == "cd" * 40 and block[32:48] != "cd" * 8

.. | é --explain
> one character below U+0100. CPython keeps one object for each of these 256
> It is a singleton: chr, indexing and decoding return this one shared object
for n in range(256):
    assert chr(n) is chr(n) is (chr(n) + "€")[0] is chr(n).encode().decode() is bytes([n]).decode("latin-1")
assert chr(256) is not chr(256)

3.12.0.. | é
> 'é' is larger than 'éé'
> its UTF-8 cache is pre-filled
assert getsizeof(chr(0xe9)) > getsizeof(new("éé")) and word(chr(0xe9), UTF8).value

3.11.. | a
> It is static, so nothing is allocated
assert is_static(chr(97))

3.12.. | é --origin literal --explain
> The singleton is interned already
assert all(interned(chr(n)) == 3 for n in range(256))

3.12.0..3.12.3 | é --then intern
> added to the intern table. It is static, so it is immortal
assert interned(chr(0xe9)) == 0 and interned(intern(chr(0xe9))) == 3

.. | 'a b' --origin literal --explain
> The compiler uses its constants as keys of a dict, which hashes them
s = literal(unseen() + " ")
assert word(s, HASH).value != -1

..3.15 | 'a b' --origin literal --explain
> It has more than ASCII letters, digits and _, so the compiler doesn't intern it
assert not any(interned(literal(unseen() + other)) for other in " -é")

.. | 123 --origin literal --explain
> It has only the characters that names have: ASCII letters, digits and _
assert interned(literal("123" + unseen())) and interned(literal(unseen() * 1000))

3.13t.. | 'a b' --origin literal --explain
> A free-threaded build interns every string constant of an imported module
import string
assert interned(string.punctuation) == 2

..3.6 | q --repeat 21 --origin literal
> The compiler folds 'a' * n only up to 20 characters
assert ["a" * n in compile("'a' * %d" % n, "", "eval").co_consts for n in (20, 21)] == [True, False]

3.7.. | q --repeat 4097 --origin literal
> The compiler folds 'a' * n only up to 4,096 characters
assert ["a" * n in compile("'a' * %d" % n, "", "eval").co_consts for n in (4096, 4097)] == [True, False]

.. | hello --origin subclass --explain
> S(...) copies a plain str into a PyUnicodeObject and a second block
> A subclass may put fields right after the struct
> ASCII is valid UTF-8 as it is, so utf8 points to the data
s = S("hello")
data = word(s, COMPACT).value
assert string_at(data) == b"hello" and not 0 <= data - id(s) < str.__basicsize__
assert word(s, UTF8).value == data
assert type("T", (str,), {"__slots__": ["x"]}).__basicsize__ == str.__basicsize__ + 8

.. | hello --origin subclass
> If it receives a literal, it copies the literal's cached hash
made, spelled = S(new("hello")), S("hello")
assert word(made, HASH).value == -1 and word(spelled, HASH).value == hash("hello")

.. | hello --origin subclass --then intern --explain
> Raise TypeError
assert raises(TypeError, intern, S("hello"))

..3.15 3.14t | hello --origin subclass --then append=!
> + returns a plain str, even for a subclass
assert {type(S(left) + right) for left in ("", "ab") for right in ("", "!", S(""))} == {str}

..3.11 | héllo --origin legacy --explain
> length = 0, hash = -1 and data = NULL
> the text is only in wstr
s = legacy("héllo")
assert [word(s, at).value for at in (LENGTH, HASH, COMPACT)] == [0, -1, 0] and byte(s, STATE).value == 0

..3.11 | héllo --origin legacy --then ready
> almost any use of a legacy string does this, even len(s)
> The text is copied into a data block, and the wstr block is freed
for use in len, hash, repr, str.upper, str.encode, lambda s: s + "!", lambda s: s[0]:
    s = legacy("héllo")
    use(s)
    assert string_at(word(s, COMPACT).value) == b"h\xe9llo" and word(s, STATE + 8).value == 0

..3.11 | a😀 --origin legacy --then ready
> the wstr block becomes the data
s = legacy("a😀")
wstr = as_wstr(s)
assert len(s) == 2 and word(s, COMPACT).value == wstr

..3.11 | héllo --origin legacy --then ready --then wstr --then append=!
> resizes a legacy string's wstr, but leaves the old text in it
> id(s) is the same
box = [legacy("héllo")]
len(box[0]), as_wstr(box[0])
assert stays(box, "!") and word(box[0], WSTR_LENGTH).value == 6
assert wstring_at(as_wstr(box[0]), 6) == "héllo\0"

..3.10 | a€ --then hash
> SipHash-2-4 of the stored bytes, with PYTHONHASHSEED=0
assert sys.hash_info.algorithm == "siphash24" and hash("a€") == hash("a€".encode("utf-16-le"))

3.11.. | a€ --then hash
> SipHash-1-3 of the stored bytes, with PYTHONHASHSEED=0
assert sys.hash_info.algorithm == "siphash13" and hash("a€") == hash("a€".encode("utf-16-le"))

.. | héllo --then hash
> hash(s) does this, and so does using s as a dict key or in a set
fields = ours("héllo", "--then", "hash")["blocks"][0]["fields"]
[said] = [it["value"] for it in fields if it["name"] == "hash"]
for use in hash, lambda s: {s: 1}, lambda s: {s}:
    s = new("héllo")
    use(s)
    assert word(s, HASH).value == int(said)

.. | héllo --then intern
> sys.intern(s) does this, and so does setattr with s as the name
> It is hashed and added to the intern table
one, other, holder = unseen() + "é", unseen() + "è", S()
intern(one), setattr(holder, other, 1)
assert interned(one) and interned(other) and word(one, HASH).value != -1 and intern(new(one)) is one

..3.11 3.12..3.15 | héllo --then intern
> the table's references do not count, so it is freed when no other reference is left
> interned, can be freed
s = unseen()
assert getrefcount(s) == getrefcount(intern(s))
del s
s = unseen()
assert intern(s) is s

3.12.0..3.12.3 3.13t.. | héllo --then intern
> that makes it immortal, so it is never freed
first = id(intern(unseen()))
s = unseen()
assert id(intern(s)) == first != id(s)

.. | héllo --then utf8
> pickle.dumps and sqlite3 fill the UTF-8 cache; str.encode doesn't
> encoded into a new block of 6 bytes and a terminator, which the string keeps
import sqlite3
select = lambda s: sqlite3.connect(":memory:").execute("select ?", [s])
assert [growth(use) for use in (as_utf8, pickle.dumps, select, str.encode)] == [7, 7, 7, 0]

.. | hello --then utf8
> ASCII is valid UTF-8 as it is, so no copy is needed
s = new("hello")
assert as_utf8(s) == id(s) + ASCII and growth(as_utf8, "hello") == 0

.. | -e 'a\ud800' --then utf8 --explain
> UTF-8 has no form for a surrogate, so the cache stays empty
s = new("a\ud800")
assert raises(UnicodeEncodeError, as_utf8, s) and word(s, UTF8).value == 0

..3.11 | héllo --then wstr
> Through 3.7, so do time.strftime and ctypes.c_wchar_p
> copied into a new block, at 4 bytes for each wchar_t, which the string keeps
assert growth(as_wstr) == 6 * 4
assert growth(time.strftime) == growth(c_wchar_p) == (6 * 4 if sys.version_info < (3, 8) else 0)

..3.11 | a😀 --then wstr
> The characters are as wide as a wchar_t, so wstr shares them already
s = new("a😀")
assert word(s, STATE + 8).value == as_wstr(s) == id(s) + COMPACT

..3.15 3.14t | héllo --then 'append=!!'
> The object stays where it is, so id(s) is the same
assert stays([new("héllo")], "!!")

..3.15 3.14t | héllo --then 'append=!!!'
> realloc moves it to a block of another size, so id(s) changes
assert not stays([new("héllo")], "!!!")

..3.15 3.14t | a --repeat 9 --then append=b
> The string is resized, because nothing else refers to it
for length in list(range(2, 40)) + list(range(100, 120)) + list(range(430, 456)):
    said = subprocess.check_output([BINARY, "a" * length, "--then=append=b", "-p", RELEASE]).split()
    assert (b"stays where" in b" ".join(said)) == stays([new("a" * length)], "b"), length

3.13t | héllo --then append=!
> here the bytecode calls PyUnicode_Concat, and not PyUnicode_Append
assert not stays([new("héllo")], "!")

3.13t | docs/layout.md
> `+=` always copies, though `PyUnicode_Append` can still resize
s = c_void_p(api("PyUnicode_FromString", c_void_p, "héllo".encode()))
before = s.value
api("PyUnicode_Append", None, byref(s), py_object("!"))
assert s.value == before and cast(s, py_object).value == "héllo!"

..3.15 3.14t | héllo --then hash --then append=!
> its hash is cached
box = [new("héllo")]
hash(box[0])
assert not stays(box, "!")

..3.15 3.14t | héllo --then intern --then append=!
> an interned string is shared
box = [intern(unseen().ljust(17, "é"))]
word(box[0], HASH).value = -1
assert not stays(box, "!")

..3.15 | héllo --origin literal --then append=!
> something else refers to the string
s = new("héllo")
assert not stays([s], "!") and s == "héllo"

..3.15 3.14t | a --then append=b
> a singleton is shared
assert not stays([chr(97)], "b")

..3.15 3.14t | hello --then append=é
> 'é' is not ASCII, so the result needs a larger header
box = [new("hello")]
assert not stays(box, "é") and getsizeof(box[0]) == COMPACT + 7

..3.15 3.14t | héllo --then append=€
> '€' widens every character from 1 to 2 bytes
box = [new("héllo")]
assert not stays(box, "€") and getsizeof(box[0]) == COMPACT + 7 * 2

.. | '' --then append=héllo --then append=
> The string was empty, so the result is the appended string itself
> Nothing is appended, so the result is the same object
s, box = new("héllo"), [""]
stays(box, s)
assert box[0] is s and stays(box, "")

..3.15 3.14t | héllo --then utf8 --then append=!
> It loses the utf8 cache
box = [new("héllo")]
as_utf8(box[0])
assert stays(box, "!") and word(box[0], UTF8).value == 0

.. | --decode
> Strings of two kinds are never equal, so s == the same text as a literal is False. Pass 127 as maxchar
s = built("abc", 0xffff)
dump(id(s), getsizeof(s))
assert list(s) == list("abc") and s != "abc" and built("abc", 127) == "abc"

.. | --decode
> s.encode() then returns the stored bytes unchanged, and they are not the UTF-8 of the text. Pass 255
s = built("aé", 127)
dump(id(s), getsizeof(s))
assert s.encode() == b"a\xe9" and built("aé", 255).encode() == b"a\xc3\xa9"

3.7.. | --decode
> s.isascii() is False. Pass 127
s = built("abc", 255)
dump(id(s), getsizeof(s))
assert s == "abc" and not s.isascii()

.. | --decode
> Indexing that character raises SystemError
s = built([0x1f600, 0x110000], 0x10ffff)
dump(id(s), getsizeof(s))
assert s[0] == "😀" and raises(SystemError, lambda: s[1])

.. | --decode
> C code that reads up to a zero reads past the end
s = new("abc")
memmove(id(s) + ASCII, b"abcd\0", 5)
dump(id(s), getsizeof(s))
assert s == "abc" and string_at(as_utf8(s)) == b"abcd"

.. | --decode
> s.encode() and pickle give the old text
s = new("héllo")
cache = as_utf8(s)
byte(s, COMPACT).value = ord("j")
dump(id(s), COMPACT + 6), dump(cache, 7)
assert s == "jéllo" and s.encode().decode() == pickle.loads(pickle.dumps(s)) == "héllo"

.. | --decode
> C code that asks for UTF-8, as pickle does, can get the wrong bytes
s = new("héllo")
as_utf8(s)
word(s, UTF8_LENGTH).value = 3
dump(id(s), COMPACT + 6)
assert pickle.loads(pickle.dumps(s)) == "hé"

..3.11 | --decode
> C code that asks for wchar_t can get the wrong number of them
s, size = new("a😀"), c_ssize_t()
word(s, WSTR_LENGTH).value = 9
dump(id(s), COMPACT + 12)
api("PyUnicode_AsUnicodeAndSize", c_void_p, py_object(s), byref(size))
assert size.value == 9

.. | --decode --json
> len(s) raises SystemError, or on older releases is negative
s = new("abc")
word(s, LENGTH).value = -5
dump(id(s), ASCII + 4)
assert raises(SystemError, len, s) or sys.version_info < (3, 7) and len(s) == -5

.. | --decode
> If its length is wrong, Python reads past its end
s = new("abc")
word(s, LENGTH).value = 5
dump(id(s), ASCII + 4)
assert s[3] == "\0" and ord(s[4]) == byte(s, ASCII + 4).value

.. | --decode --json
> data is NULL
> Python may then read memory that the string doesn't own, and crash
s = S("héllo")
word(s, COMPACT).value = 0
dump(id(s), COMPACT + 8)
assert crashes(lambda: s[0])

3.12.3.. | --decode --json
> sys.intern treats it as interned, so an equal string may be another object
s = unseen()
byte(s, STATE).value |= 3
dump(id(s), getsizeof(s))
assert intern(s) is not intern(unseen())

.. | --decode --hash-seed 0
> a set or dict won't find it by its text
s = new("hello")
found_in = {s}
byte(s, ASCII).value = ord("j")
dump(id(s), getsizeof(s))
assert s == "jello" and "jello" not in found_in and "hello" not in found_in

3.13t.. | --decode
> >> 2 = 3 from other threads
s, held = new("héllo"), []
other = threading.Thread(target=lambda: held.extend([s] * 3))
other.start(), other.join()
dump(id(s), getsizeof(s))

.. | hello héllo 'crème brûlée à côté' --summary
> Each is decoded from UTF-8 on its own
for text in "hello", "héllo", "crème brûlée à côté", "Привет, мир", "中文" * 9, "a" * 30 + "😀", "😀" * 20:
    utf8, said = text.encode(), ours(text.encode(), "--summary")
    [what_if] = [it for it in said["what_ifs"] if it["id"] == "decoded_from_utf8"]
    assert spacing(lambda: utf8.decode()) == what_if["allocated"], ascii(text)
    assert spacing(lambda: new(text)) == said["allocated"], ascii(text)

.. | héllo --summary
> Keep UTF-8 bytes in place of str
> Every UTF-8 cache gets filled
said = {it["id"]: it for it in ours("crème brûlée".encode(), "--summary")["what_ifs"]}
kept = [new("crème brûlée") for _ in range(2000)]
assert spacing(lambda: kept[0].encode()) == said["utf8_bytes"]["allocated"]
at = sorted(map(as_utf8, kept))
assert min(b - a for a, b in zip(at, at[1:])) == -said["utf8_caches"]["saving"]
assert "a".encode() is "a".encode()

.. | a a --summary
> That sum includes 2 singletons, although a singleton needs only a pointer
rows = "a a".split()
assert rows[0] is rows[1] and sum(map(getsizeof, rows)) == ours("a", "a", "--summary")["getsizeof"]

.. | ab cd --summary --duplicates
> An intern table for every string needs
words, table = ["w%d" % n for n in range(3000)], {}
for it in words: table[it] = it
assert 0 <= getsizeof(table) - ours("--summary", "--duplicates", *words)["intern_table"] < 200

3.12.0..3.12.3 3.13t.. | ab ab --summary --duplicates
> On this build an interned string is never freed
before = sys.getunicodeinternedsize()
for n in range(1000): intern("%s_%d" % (unseen(), n))
assert sys.getunicodeinternedsize() - before == 1000

3.12..3.15 | docs/summary.md
> Elsewhere it is freed with its last reference
before = sys.getunicodeinternedsize()
for n in range(1000): intern("%s_%d" % (unseen(), n))
assert sys.getunicodeinternedsize() == before

.. | docs/summary.md
> `json.loads` creates new keys for each line
[one], [other] = (json.loads('{"name": 1}') for _ in "12")
[first], [second] = json.loads('[{"name": 1}, {"name": 2}]')
assert one is not other and first is second

.. | docs/command-line.md
> `\ud83d\ude00` has length 2
> CRLF and CR become LF, and only those end a line
import io
assert len("\ud83d\ude00") == 2
file = io.TextIOWrapper(io.BytesIO("a\r\nb\rc\v\f\x1c\x85\u2028\n".encode()), "utf-8")
assert list(file) == ["a\n", "b\n", "c\v\f\x1c\x85\u2028\n"]

.. | docs/layout.md
> A compact string is one block of `struct + (length + 1) * kind` bytes
> `kind` is 1 below U+0100, 2 below U+10000, and otherwise 4
for point, kind in (0xff, 1), (0x100, 2), (0xffff, 2), (0x10000, 4):
    assert getsizeof(chr(point) * 9) == COMPACT + 10 * kind

.. | docs/layout.md
> | `PyASCIIObject` | 48 (24) | 40 (20) | 56 (32) |
> | `PyCompactUnicodeObject` | 72 (36) | 56 (28) | 72 (40) |
> | `PyUnicodeObject` | 80 (40) | 64 (32) | 80 (44) |
column = (56, 72, 80) if "t" in RELEASE else (48, 72, 80) if sys.version_info < (3, 12) else (40, 56, 64)
assert (ASCII, COMPACT, str.__basicsize__) == column

3.5..3.15 | docs/layout.md
> The compiler's test for a name no longer stops at a NUL
assert not interned(literal(unseen() + "\0 "))

3.5..3.11 | docs/layout.md
> Resizing in place resets `wstr_length` when it frees `wstr`
box = [new("héllo")]
as_wstr(box[0])
assert stays(box, "!") and word(box[0], WSTR_LENGTH).value == 0

3.12.0.. | docs/layout.md
> `wstr` and legacy strings are removed
assert not hasattr(pythonapi, "PyUnicode_AsUnicode") and not hasattr(pythonapi, "PyUnicode_FromUnicode")

3.12..3.15 | docs/layout.md
> A name in code stays immortal, and so does a literal equal to one
assert interned(literal(unseen())) == 1
assert interned(compile(unseen(), "", "eval").co_names[0]) == 2 and interned(literal(unseen())) == 2

3.14..3.15 | docs/layout.md
> The refcount's word splits into a count and flags
assert word(chr(97), 0).value >> 48 == 5 and getrefcount(chr(97)) >> 32 == 0

..3.15 | docs/layout.md
> the next multiple of 16, or of 8 on 32-bit and before 3.7.4
step = 8 if sys.version_info < (3, 7, 4) else 16
for size in 65, 73, 81, 497, 512:
    assert spacing(lambda: unicode_new(size - ASCII - 1, 127)) == -(-size // step) * step

..3.15 | docs/layout.md
> the request and one word, rounded up to 16
for length in 500, 1000, 1015:
    assert spacing(lambda: unicode_new(length, 127)) == ours("a" * length)["allocated"]

3.13t.. | docs/layout.md
> then four classes for each doubling, up to 128 KiB
> whole slices of 64 KiB, and eight at a time above 512 KiB
for length in 9, 72, 104, 300, 5000, 100000, 140000, 600000:
    said = ours("a", "--repeat", str(length), "--summary")["allocated"]
    assert spacing(lambda: unicode_new(length, 127), 2000 if length < 9999 else 60) == said, length

.. | docs/real-bytes.md
> `s.__sizeof__()` counts the caches too, so it can reach past the object
s = "é" * 99
as_utf8(s)
assert s.__sizeof__() > ours(s.encode())["allocated"]

..3.8 | hello --pool
> pymalloc returns an arena to the system when none of its blocks is in use
assert empty_arenas_kept() == 0

3.9..3.15 | hello --pool
> pymalloc keeps one empty arena for reuse, and returns any other empty arena to the system
assert empty_arenas_kept() == 1

..3.15 | docs/glossary.md
> from 3.9 pymalloc keeps one empty arena for reuse
assert empty_arenas_kept() == (sys.version_info >= (3, 9))

..3.15 | hello --pool
> one string that is still in use keeps its whole arena allocated
code = "import sys; kept = ['x' * (200 + n %% 2) for n in range(100000)][::%d]; sys._debugmallocstats()"
def arenas(step):
    stats = subprocess.check_output([sys.executable, "-c", code % step], stderr=subprocess.STDOUT).decode()
    return int(stats.split("arenas allocated current")[1].split()[1])
assert arenas(500) >= arenas(1) - 1 > arenas(100000) + 10

.. | docs/glossary.md
> Through 3.10, every `s += t` on two plain strings calls `PyUnicode_Append`
> From 3.11 it does so only for a local variable in specialised code, and on 3.13t it never does
lines = "s = 'qz'; s += 'j'", "for i in range(3):", " old = id(s)", " s += 'k'", "print(old == id(s))"
assert script(*lines) == [str(sys.version_info < (3, 11))]
assert function(*lines) == [str(RELEASE != "3.13t")]

3.11..3.15 3.14t | docs/glossary.md
> `s += t` can resize a string in place only after this has happened
def keeps_its_address(s):
    s = s + "j"
    old = id(s)
    s += "k"
    return old == id(s)
results = [keeps_its_address("qz") for _ in range(99)]
assert not results[0] and results[-1]

3.11 | docs/glossary.md
> Most targets, which are combinations of a release and a platform, have such a layout
records = subprocess.check_output([BINARY, "a", "--json", "-p", "all", "--platform", "all"]).splitlines()
assert len(records) / 2 < sum(b"derived from headers" in it for it in records) < len(records)

.. | docs/glossary.md
> A string literal is stored there once, so each evaluation of that literal returns the same object
def f(): return "a b"
assert f() is f() and [it is f() for it in f.__code__.co_consts].count(True) == 1

.. | docs/glossary.md
> For str it is the size of a `PyUnicodeObject`, which subclass instances use
assert str.__basicsize__ == COMPACT + 8 == S("ab").__sizeof__() - 3 > "ab".__sizeof__()

.. | docs/glossary.md
> Each chooses the smallest kind that fits
wide = api("PyUnicode_FromKindAndData", py_object, 4, "abc".encode("utf-32-le"), c_ssize_t(3))
assert getsizeof(wide) == getsizeof(api("PyUnicode_FromString", py_object, b"abc")) == ASCII + 4

.. | docs/glossary.md
> `PyUnicode_GetLength` first checks that its argument is a str
> the functions `PyUnicode_ReadChar` and `PyUnicode_WriteChar` do
assert raises(TypeError, api, "PyUnicode_GetLength", c_ssize_t, py_object(b"ab"))
assert raises(IndexError, api, "PyUnicode_ReadChar", c_uint32, py_object("ab"), c_ssize_t(2))
assert raises(IndexError, api, "PyUnicode_WriteChar", c_int, py_object("ab"), c_ssize_t(2), 65)

..3.11 | docs/glossary.md
> a legacy string that is not ready has the kind `PyUnicode_WCHAR_KIND`, which is 0
s = legacy("héllo")
assert byte(s, STATE).value >> 2 & 7 == 0 and len(s) == 5 and byte(s, STATE).value >> 2 & 7 == 1

3.8.. | docs/glossary.md
> its kind is the smallest that fits its characters. It aborts the process if one is violated
check = lambda s: api("_PyUnicode_CheckConsistency", c_int, py_object(s), 1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
assert check(built("abc", 127)) and crashes(lambda: check(built("abc", 0xffff)))

..3.15 | docs/glossary.md
> From 3.6, the environment variable `PYTHONMALLOC` selects CPython's allocator
is_filled = debug_block() in ("cb" * 64, "cd" * 64)
os.environ["PYTHONMALLOC"] = "malloc"
stats = subprocess.check_output([sys.executable, "-c", "import sys; sys._debugmallocstats()"], stderr=-2)
assert is_filled == (b"arenas" not in stats) == (sys.version_info >= (3, 6))

3.11.. | docs/glossary.md
> From 3.11 the singletons are static, and so are many common names
assert is_static("__init__") and interned("__init__")

.. | docs/verification.md
> a literal of one letter, such as `'a'`, on 3.11 and early 3.12
assert (literal("a") is not chr(97)) == (RELEASE in ("3.11", "3.12.0", "3.12.3"))

.. | docs/verification.md
> `"A".lower()`, a slice with a step
assert "A".lower() is not chr(97) and new("aby")[1::5] is not chr(98)

..3.15 | docs/verification.md
> a literal loaded from a `.pyc` | may be unhashed, or interned differently
load = lambda text: eval(marshal.loads(marshal.dumps(compile(ascii(text), "", "eval"))))
s = load(unseen() + " ")
assert word(s, HASH).value == -1

3.13t | docs/verification.md
> a literal that is not a name, in the main script of 3.13t | doesn't intern it
assert python("-c", "import sys; print(sys._is_interned('a b c'))") == "False"

3.14..3.15 3.14t | docs/verification.md
> the first 29 instances of a subclass, from 3.14 | gives them more room for attributes
import tracemalloc
def cost():
    before = tracemalloc.get_traced_memory()[0]
    s = Young("ab")
    return tracemalloc.get_traced_memory()[0] - before
Young = type("Young", (str,), {})
tracemalloc.start()
costs = [cost() for _ in range(60)]
assert costs[2] > costs[-1] + 100

3.8.. | -c -
> a is b? True: the compiler lets equal literals in one file
> a is c? True: the compiler computes 'hi' + '!' in advance
> a is d? False: a[:2] + '!' on line 2 builds a new object at run time
> d is e? True: both are the object from a[:2] + '!' on line 2
> because assigning, passing and storing an object
> d is d[:]? True: d[:] on line 3 has nothing to change, so it returns the same object
lines = "a = 'hi!'; b = 'hi!'; c = 'hi' + '!'", "d = a[:2] + '!'; e = d"
said = script(*lines, "print(a is b, a is c, a is d, d is e, d is d[:])")
assert said == ["True", "True", "False", "True", "True"]

3.8.. | -c - --as function
> the compiler lets equal literals in one function
assert function("a = 'hi!'", "b = 'hi!'", "print(a is b)") == ["True"]

3.13..3.13t | -c - --as repl
> b is c? False: each statement at the prompt is compiled separately
> d is e? True: a literal that contains only ASCII letters, digits and _ is interned
lines = "b = 'hi!'", "c = 'hi!'", "d = 'qz_9'", "e = 'qz_9'"
assert prompt(*lines, "print(b is c, d is e)") == ["False", "True"]

3.8..3.12 | -c - --as repl
> a is b? False: each line at the prompt is compiled separately
> b is c? True: the compiler lets equal literals in one line at the prompt
> d is e? True: a literal that contains only ASCII letters, digits and _ is interned
lines = "a = 'hi!'", "b = 'hi!'; c = 'hi!'", "d = 'qz_9'", "e = 'qz_9'"
assert prompt(*lines, "print(a is b, b is c, d is e)") == ["False", "True", "True"]

3.14t | -c - --as repl
> a is b? True: this build interns every literal
assert prompt("a = 'hi!'", "b = 'hi!'", "a is b") == ["True"]

3.8.. | -c -
> CPython keeps one shared object for '' and for each character below U+0100
> returns the object that was already interned for this text
lines = "a = 'qz~'; b = sys.intern(a + '!'); c = sys.intern(a + '!')", "print(a[2] is chr(126), b is c)"
assert script(*lines) == ["True", "True"]

3.8..3.15 3.14t | -c - --as function --explain
> the string was resized within its memory block
> PyUnicode_Append resizes the string, because nothing else refers to it. Its address stays the same
assert function("s = 'qz'", "s += 'j'", "old = id(s)", "s += 'k'", "print(old == id(s))") == ["True"]

3.8.. | -c - --as function
> + put the result in another memory block while the old block was still in use
assert function("s = 'qz'", "s += 'j'", "old = id(s)", "s += 'k' * 99", "print(old == id(s))") == ["False"]

3.8..3.15 | -c -
> after an object is freed or moved, another object may reuse its address
assert script("a = 'qz' * 99", "print(id(a + 'x') == id(a + 'y'))") == ["True"]

3.8..3.10 | -c - --explain
> s += 'v': PyUnicode_Append resizes the string
assert script("s = 'qz'; s += 'j'; old = id(s)", "s += 'k'", "s += 'v'", "print(old == id(s))") == ["True"]

3.11..3.15 3.14t | -c - --explain
> on this release += tries to resize only a local variable, inside a function
lines = "s = 'qz'; s += 'j'", "for i in range(99):", " old = id(s)", " s += 'k'", " print(old == id(s))"
assert set(script(*lines)) == {"False"}

3.13t | -c - --as function --explain
> this build never resizes for +
lines = "s = 'qz'; s += 'j'", "for i in range(3):", " old = id(s)", " s += 'k'", "print(old == id(s))"
assert function(*lines) == ["False"]

3.13..3.15 | -c - --as function --explain
> += cannot resize when the next statement on its line starts with a local variable
lines = "s = 'qz'; s += 'j'", "for i in range(3):", " old = id(s)", " s += 'k'; n = i", "print(old == id(s))"
assert function(*lines) == ["False"]

3.8..3.13t | -c - --explain
> did not intern it, because it has characters other than ASCII letters, digits and _
lines = "a = 'qz!'; b = a[:2] + '!'", "print(sys.intern(b) is a)"
assert script(*lines) == ["False"]

3.8.. | -c "a = 'qz'; b = a + '!'; h = hash(b); c = b; del b; del c" --explain
> caches the result in that field
> one more name for the same object. Nothing is copied
> the name is deleted, but something else still refers to the object
> that was the last reference, so the object is freed
b = new("qz!")
assert word(b, HASH).value == -1 and hash(b) == word(b, HASH).value
c = b
assert getrefcount(c) == 3
del b
assert getrefcount(c) == 2

3.8..3.11 | -c "'crème brûlée à côté'.encode().decode()" --explain
> PyUnicode_New(25, 127) allocates
> Widen to Latin-1
> realloc changes the size from 98 to 92 bytes
> keeps the block of 112 bytes, although 96 would be enough
data = "crème brûlée à côté".encode()
assert (len(data), getsizeof(data.decode()), spacing(data.decode)) == (25, 92, 112)

3.14..3.15 | -c "'crème brûlée à côté'.encode().decode()" --explain
> It first scans the input, to count the characters
> PyUnicode_New(19, 255) allocates 76 bytes
data = "crème brûlée à côté".encode()
assert (getsizeof(data.decode()), spacing(data.decode)) == (76, 80)

3.8.. | -c "a = 'qz'; b = a + '!'; b == 'qz!'; b == 'qz世'; hash(b); hash(b)" --explain
> It does not look at the hashes
> Equal texts always have equal kinds, so no character is read
> the hash is already cached in the object, so it is reused and not computed
a, b, wide = new("qz!"), new("qz!"), unicode_new(3, 0xFFFF)
word(a, HASH).value, word(b, HASH).value = 1, 2
assert a == b and hash(a) == 1
memmove(id(wide) + COMPACT, "qz!".encode("utf-16-le"), 6)
assert list(wide) == list(a) and wide != a and not wide < a and not a < wide

3.11 | docs/snippets.md
> `is` on a text that the interpreter may have interned before the snippet began, such as `'name'`
> or `'k' is chr(107)` on 3.11
assert script("a = 'na'; b = a + 'me'", "print(sys.intern(b) is b, 'k' is chr(107))") == ["False", "False"]

3.8 3.11 | docs/snippets.md
> the same for a name made of such words
said = script("a = 'utf-8'; b = 'os.path'", "print(sys.intern(a) is a, sys.intern(b) is b)")
assert said == (["False", "True"] if RELEASE == "3.8" else ["True", "False"])

3.8.. | docs/snippets.md
> a hash, unless `--hash-seed` is given
assert ours("-c", "hash('qz')", "--hash-seed", "0")["values"] == [str(hash("qz"))]
del os.environ["PYTHONHASHSEED"]
assert script("print(hash('qz'))") != script("print(hash('qz'))")
"""

Claim = namedtuple("Claim", "releases place words proof")


def parse(paragraph):
    head, *lines = paragraph.split("\n")
    runs, place = head.split(" | ")
    named = []
    for run in runs.split():
        first, dots, last = run.partition("..")
        last = (last or RELEASES[-1]) if dots else first
        named += RELEASES[RELEASES.index(first or RELEASES[0]) : RELEASES.index(last) + 1]
    words = tuple(line[2:] for line in lines if line.startswith("> "))
    return Claim(tuple(named), place, words, "\n".join(lines[len(words) :]))


ALL = [parse(paragraph) for paragraph in CLAIMS.strip().split("\n\n")]
RUNS = [
    pytest.param(claim, release, id=f"{release}-{claim.words[0][:50]}")
    for claim in ALL
    for release in claim.releases
    if release in releases.INSTALLED or Path(os.environ["PYTHON_BUILDS"], release).exists()
]


@pytest.fixture(scope="module")
def results(binary, python, tmp_path_factory):
    """For a release: each claim's error or None, and its dump. One interpreter forks for them all."""
    script = tmp_path_factory.mktemp("claims") / "tools.py"
    script.write_text(TOOLS, encoding="utf-8")

    @functools.lru_cache(None)
    def run(release):
        claims = [claim for claim in ALL if release in claim.releases]
        lines = subprocess.check_output(
            [python(release), script, binary, release],
            input=json.dumps([claim.proof for claim in claims]),
            env={"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8"},
            encoding="utf-8",
        ).splitlines()
        assert len(lines) == len(claims)
        return dict(zip(claims, map(json.loads, lines)))

    return run


def test_every_claim_has_words_and_an_installed_release():
    assert [
        claim for claim in ALL if not claim.words or set(claim.releases).isdisjoint(releases.INSTALLED)
    ] == []


@pytest.mark.parametrize(("claim", "release"), RUNS)
def test_the_claim_is_made_and_is_true(claim, release, binary, results):
    error, dump = results(release)[claim]
    assert error is None, error
    if claim.place.endswith(".md"):
        said = (ROOT / claim.place).read_text(encoding="utf-8")
    else:
        command = [binary, "-p", release, *shlex.split(claim.place)]
        done = subprocess.run(command, input=dump, env={}, capture_output=True, encoding="utf-8")
        said = done.stdout + done.stderr
    for words in claim.words:
        assert words in " ".join(said.split())
