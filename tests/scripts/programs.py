"""Seeded random programs in the Python of a first course.

A program is put together from the files in `templates/`. There `$s` and `$t` are names that hold a
str, `$new` is the name being made, `$text` is any expression that gives a str, and `Writer.draw`
has the other blanks. Nothing that a program prints depends on the process, and its words are
invented, so that no interpreter has interned them beforehand.
"""

from __future__ import annotations

import ast
import random
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

MODES = ["script", "repl", "function"]
MODULES = ["codecs", "copy", "io", "string", "sys", "time", "timeit", "unicodedata"]
NOT_IN_A_FUNCTION = "# not in a function\n"
FILES_OF_STATEMENTS = [
    "statements",
    "consumers",
    "changes",
    "annotations",
    "builtin_statements",
    "list_changes",
    "unsure_lists",
]
NOTE = "def note(item):\n    print('note', item)\n    seen.append(item)\n    return item"

# What a word may end in: each width of character, and letters whose case or normal form is special.
ENDINGS = ["", "", "", "_9", "!", " j", "é", "éé", "ÿµ", "Öß", "€k", "😀", "e\u0301", "ﬁ", "ΑΣ", "İǆ", "'k"]
SEPARATORS = [" ", " ", ",", ", ", "\n", "\r\n", "\t", "--", "·", "€"]

# Each blank that is one of a list, as Python source.
CHOICES = {
    "bit": ["0", "1"],
    "k": ["0", "1", "2", "3"],
    "n": ["0", "1", "3", "6", "12", "40"],
    "i": ["0", "1", "2", "4", "-1", "-2", "-5"],
    "j": ["1", "2", "3", "5", "-1", "50"],
    "number": ["0", "7", "42", "255", "(-3)", "(-1234)", "1234567", "3_000_000_000"],
    "real": ["0.0", "0.1", "2.5", "2.675", "3.14159", "(-0.004)", "1234567.891", "1e16", "1.5e-7", "100.0"],
    "code_point": ["10", "126", "160", "233", "255", "256", "8364", "0x1F600"],
    "short": ["''", "'~'", "' '", "'é'", "'€'", "'😀'"],
    "fill": ["'*'", "' '", "'é'", "'·'", "'€'", "'😀'"],
    "sep": [repr(separator) for separator in SEPARATORS],
    "digits": ["'2024'", "'007'", "'-5'", "'3.5'", "''", "'²'", "'½'", "'٤٢'", "'Ⅷ'"],
    "form": ["'NFC'", "'NFD'", "'NFKC'", "'NFKD'"],
    "clock": ["time", "perf_counter", "monotonic", "process_time", "perf_counter_ns", "time_ns"],
    "wrong_arguments": ["", "'~', '~', '~'", "right='~'", "'~', left='~'", "'~', qzk='~'"],
    "percent_int": ["d", "i", "5d", "-5d", "05d", "+d", " d", ".3d", "x", "#X", "#06x", "o", "s", "r"],
    "percent_float": ["f", ".2f", ".0f", "8.3f", "-8.1f", "+08.2f", "e", ".2E", "g", ".3g", "#g", "s"],
    "byte": ["0", "0x41", "0x7E", "0x80", "0x81", "0x9D", "0xA9", "0xC0", "0xC3", "0xE9", "0xF4", "0xFF"],
    "bad_bytes": [
        r"b'\x80'", r"b'\xc0\xaf'", r"b'\xe2\x82'", r"b'\xe0\x80\x80'", r"b'\xed\xa0\x80'",
        r"b'\xf0\x9f\x98'", r"b'\xf4\x90\x80\x80'", r"b'\x00\xd8'", r"b'\xd8\x00'", r"b'\x00\xdc\x00\x00'",
        r"b'\x00\x00\x11\x00'", r"b'\x81\x8d'",
    ],
    "handler": ["'strict'", "'replace'", "'ignore'", "'backslashreplace'", "'surrogateescape'"],
    "codec": [
        "'utf-8'", "'utf-8'", "'utf-8'", "'utf8'", "'UTF-8'", "'utf_8'", "'U8'", "'utf-8-sig'", "'utf_8_sig'",
        "'utf-16'", "'UTF16'", "'utf-16-le'", "'utf-16le'", "'utf-16-be'", "'UTF-16BE'",
        "'utf-32'", "'utf32'", "'utf-32-le'", "'utf_32_be'", "'utf-32-be'",
        "'latin-1'", "'latin1'", "'iso-8859-1'", "'L1'", "'ascii'", "'ascii'", "'us-ascii'",
        "'cp1252'", "'cp1252'", "'windows-1252'",
    ],
    "page": [
        "'cp437'", "'cp850'", "'cp1251'", "'windows-1250'", "'cp1253'", "'koi8-r'", "'mac-roman'", "'cp037'",
        "'iso-8859-2'", "'iso8859_7'", "'latin9'", "'tis-620'", "'gbk'", "'GB2312'",
    ],
    "escape": [r"b'q\\n\\x41\\101'", r"b'\\u20ac\\U0001f600'", r"b'\\N{EURO SIGN}'", r"b'q\\\nz\xe9'"],
    "m": ["0", "1", "2", "3", "4", "5", "7", "8", "9", "11", "12", "13", "16", "17", "31", "40", "100"],
    "keys": ["table", "table", "table.keys()", "reversed(table)", "list(table)"],
    "view": ["keys", "values", "items"],
    "dict_change": [
        "table[key.lower()] = table.pop(key)", "table[key.lower()] = table.pop(key)", "table[key] = 0",
        "table[key.lower()] = 0", "del table[key]", "table[key] = table.pop(key)", "table.clear()",
        "table.setdefault('~', 0)",
    ],
    "elements": ["seen", "seen", "reversed(seen)", "enumerate(seen)", "zip(seen, seen)", "seen[:]"],
    "list_change": [
        "seen.append('~')", "seen.insert(0, '~')", "seen.pop()", "del seen[:1]", "seen.clear()",
        "seen.reverse()", "seen.sort()",
    ],
    "set_change": ["add(item)", "add(item + '~')", "discard(item)", "clear()"],
    "chooser": ["sorted", "min", "max"],
    "annotation": [
        "str", "int", "None", "'List[str]'", "List[str]", "Qzjv", "list[int]", "tuple[str, ...]",
        "str | None", "str[0]", "note('annotation')", "seen[9]",
    ],
    "unknown_number": ["time.time()", "time.time_ns()", "id(a)", "hash(a)", "sys.getrefcount(a)"],
    "unknown_text": ["str(time.time())", "hex(id(a))", "repr(hash(a))"],
}  # fmt: skip

# Each blank that is a format spec, as the choices for each of its parts.
ALIGNMENTS = ["", "", "", "<", ">", "^", "*^", "é<", "€>", "0>"]
SIGNS = ["", "", "", "+", "-", " "]
SPECS = {
    "text_spec": [ALIGNMENTS, ["", "1", "5", "12", "30"], ["", "", ".0", ".1", ".4", ".50"], ["", "", "s"]],
    "int_spec": [
        [*ALIGNMENTS, "=", "*="], SIGNS, ["", "", "#"], ["", "", "4", "08", "012"], ["", "", "", ",", "_"],
        ["", "d", "d", "b", "o", "x", "X", "n"],
    ],
    "float_spec": [
        [*ALIGNMENTS, "="], SIGNS, ["", "", "", "#"], ["", "", "9", "012"], ["", "", ",", "_"],
        ["f", ".0f", ".2f", ".2f", ".3F", "e", ".1E", "g", ".3g", ".10G", "%", ".1%"],
    ],
}  # fmt: skip


@dataclass(frozen=True)
class Program:
    code: str
    mode: str


@dataclass(frozen=True)
class Template:
    code: str
    may_raise: str = ""


def read_templates(name: str) -> list[Template]:
    text = (Path(__file__).parent / "templates" / f"{name}.txt").read_text(encoding="utf-8")
    if name in FILES_OF_STATEMENTS:
        _heading, *groups = text.strip().split("\n\n")
        return [Template(group) for group in groups]
    lines = [line for line in text.splitlines() if line and not line.startswith("#")]
    return [Template(*line.split("  # may raise ")) for line in lines]


class Dealer:
    """Deals each file's templates like cards, so that all are used before any is used again."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.decks: dict[str, list[Template]] = {}

    def deal(self, name: str) -> Template:
        if not self.decks.get(name):
            self.decks[name] = read_templates(name)
            self.rng.shuffle(self.decks[name])
        return self.decks[name].pop()


class Writer:
    """One program, as it is being written."""

    def __init__(self, dealer: Dealer, mode: str) -> None:
        self.dealer = dealer
        self.rng = dealer.rng
        self.mode = mode
        self.words = [self.invent_word(), self.invent_word()]
        self.names: list[str] = []
        self.statements: list[str] = []

    def invent_word(self) -> str:
        return "qz" + "".join(self.rng.choices("jkvwx", k=3)) + self.rng.choice(ENDINGS)

    def invent_line(self) -> str:
        words = self.rng.choices(self.words, k=self.rng.randint(1, 3))
        line = self.rng.choice(SEPARATORS).join(words)
        margin = self.rng.choice(["", "", "", " ", "\n", "\u00a0"])
        return margin + self.rng.choice([line, line, line, line.title(), line.upper()]) + margin

    def draw(self, blank: str) -> str:
        """The source that fills one blank of a template."""
        if blank in CHOICES:
            return self.rng.choice(CHOICES[blank])
        if blank in SPECS:
            return "".join(self.rng.choice(part) for part in SPECS[blank])
        if blank in ("s", "t"):
            return self.rng.choice(self.names)
        if blank == "b":
            return f"{self.rng.choice(self.names)}.encode()"
        if blank == "row":
            return ", ".join(map(str, range(self.rng.choice([1, 2, 3, 4, 5, 6, 8, 9, 17, 30, 31, 45]))))
        if blank == "new":
            return self.next_name()
        if blank == "text":
            safe = [template for template in STRINGS if not template.may_raise]
            return self.as_operand(self.fill(self.rng.choice(safe).code))
        first, second = self.words
        texts = {"w": first, "v": second, "head": first[:3], "tail": first[3:], "part": second[:3]}
        return repr(texts[blank])

    @staticmethod
    def as_operand(expression: str) -> str:
        binds_loosely = isinstance(ast.parse(expression, mode="eval").body, (ast.BoolOp, ast.IfExp))
        return f"({expression})" if binds_loosely else expression

    def next_name(self) -> str:
        return "abcdeg"[len(self.names)]

    def fill(self, code: str) -> str:
        """Fills the blanks. One that appears twice gets the same source both times."""
        blank = re.compile(r"\$([a-z_]+)")
        drawn = {name: self.draw(name) for name in dict.fromkeys(blank.findall(code))}
        return blank.sub(lambda match: drawn[match[1]], code)

    def write(self, code: str) -> None:
        self.statements.append(self.fill(code))

    def write_guarded(self, code: str, may_raise: str, fallback: str = "") -> None:
        """Writes one line, inside `try` if it may raise."""
        if may_raise:
            code = f"try:\n    {code}\nexcept {may_raise} as error:\n    print(error)"
            if fallback:
                code += f"\n    {fallback}"
        self.write(code)

    def write_caught(self, code: str) -> None:
        """Writes statements that may raise anything. Only the class is shown, as a message may vary."""
        classes = "Attribute Index Key Name Runtime Type Value".split()
        handlers = [f"except {name}Error:\n    print('{name}Error')" for name in classes]
        self.write("\n".join(["try:", textwrap.indent(code, "    "), *handlers]))

    def define(self, code: str) -> None:
        """Writes statements that leave a str in `$new`."""
        self.write(code)
        self.names.append(self.next_name())

    def define_by(self, template: Template, fallback: str) -> None:
        self.write_guarded(f"$new = {template.code}", template.may_raise, f"$new = {fallback}")
        self.names.append(self.next_name())

    def show(self, template: Template) -> None:
        self.write_guarded(f"print({template.code})", template.may_raise)

    def echo_at_the_prompt(self, expression: str) -> None:
        if self.mode == "repl":
            self.write(expression)

    def compare_two_names(self) -> None:
        self.write("print({} is {})".format(*self.rng.sample(self.names, 2)))

    def program(self) -> Program:
        code = "\n".join(self.statements)
        modules = [module for module in MODULES if re.search(rf"\b{module}\.", code)]
        if modules:
            code = f"import {', '.join(modules)}\n{code}"
        return Program(as_typed(code) if self.mode == "repl" else code, self.mode)


STRINGS = read_templates("strings")


def as_typed(code: str) -> str:
    """The code with a blank line after each block, as the prompt needs."""
    lines = code.split("\n")
    for statement in reversed(ast.parse(code).body):
        if hasattr(statement, "body") and statement.end_lineno:
            lines.insert(statement.end_lineno, "")
    return "\n".join(lines)


def snippets(writer: Writer) -> None:
    """Literals, folded constants and interning: when are two equal strings one object?"""
    rng = writer.rng
    writer.define(rng.choice(["$new = $w", "$new = $w", "$new = $short", "$new = $head + $tail"]))
    for _ in range(rng.randint(1, 3)):
        writer.define(f"$new = {writer.dealer.deal('constants').code}")
        if rng.random() < 0.3 and not writer.statements[-2].startswith("for"):
            last = writer.statements.pop()
            writer.statements[-1] += f"; {last}"
        if rng.random() < 0.4:
            extras = ["$s += $w", "h = hash($s)", "print($s == $t)", "print(sys.getsizeof($s))"]
            writer.write(rng.choice([*extras, "for i in range(3): $s += $short"]))
    writer.compare_two_names()


def everyday(writer: Writer) -> None:
    """Functions, branches, loops, containers, formatting and str's methods."""
    rng, deal = writer.rng, writer.dealer.deal
    writer.define(rng.choice(["$new = $w", "$new = $w", "$new = $w", "$new = $short"]))
    writer.define(f"$new = {writer.invent_line()!r}")
    for _ in range(rng.randint(2, 3)):
        writer.define_by(deal("strings"), fallback="$s")
    statements = deal("statements").code
    while writer.mode == "function" and statements.startswith(NOT_IN_A_FUNCTION):
        statements = deal("statements").code
    writer.define(statements.replace(NOT_IN_A_FUNCTION, ""))
    writer.show(deal("facts"))
    writer.echo_at_the_prompt(rng.choice(["$s", "$text", "$s; len($t)", "$s\nprint(_ is $s)"]))
    mistake = deal("mistakes")
    if rng.random() < 0.25:
        writer.write(f"print({mistake.code})")
    else:
        writer.show(mistake)
    writer.compare_two_names()


def encodings(writer: Writer) -> None:
    """Text to bytes and back, often with the wrong codec or with damaged bytes."""
    rng, deal = writer.rng, writer.dealer.deal
    middle = rng.choice(["", "", " ", "\u2019", "Ł", "\x81", "\ufeff", "\ud83d", "\udce9", "\udce9\udc80"])
    text = rng.choice([middle.join(writer.words)] * 5 + [middle, "é", "~", "😀"])
    writer.define(f"$new = {text!r}")

    codec = writer.draw("codec")
    arguments = rng.choice(["", codec, codec, f"{codec}, $handler", f"{codec}, errors=$handler"])
    fallback = f"data = a.encode({codec}, 'replace')"
    writer.write_guarded(f"data = a.encode({arguments})", "UnicodeEncodeError", fallback)
    if rng.random() < 0.6:
        writer.write(deal("bytes").code)
    for _ in range(2):
        writer.show(deal("bytes_facts"))
    writer.echo_at_the_prompt("data")

    for _ in range(2):
        reader = rng.choice([codec, "$codec"])
        arguments = rng.choice(["", reader, f"{reader}, $handler", f"encoding={reader}, errors=$handler"])
        caught = rng.choice(["UnicodeDecodeError", "UnicodeDecodeError", "UnicodeError", "ValueError", ""])
        writer.define_by(Template(f"data.decode({arguments})", caught), fallback="a")
    writer.write("print(ascii(b), a == b, b is c)")


def builtins(writer: Writer) -> None:
    """The rarer methods, functions, modules and codecs, with `raise`, `lambda` and `*args`."""
    deal = writer.dealer.deal
    writer.define("$new = $w")
    writer.define(f"$new = {writer.invent_line()!r}")
    for _ in range(2):
        writer.define_by(deal("builtin_strings"), fallback="$s")
    for name in ["builtin_facts"] * 3 + ["builtin_mistakes"] * 2:
        writer.show(deal(name))
    writer.define(deal("builtin_statements").code)
    writer.compare_two_names()


def sizes(writer: Writer) -> None:
    """The sizes of numbers, of tuples, and of lists as they are made and changed."""
    deal = writer.dealer.deal
    writer.define("$new = $w")
    writer.write(f"print(sys.getsizeof({deal('sized').code}))")
    for _ in range(2):
        writer.write(f"items = {deal('lists').code}\nprint(sys.getsizeof(items))")
        for _ in range(3):
            writer.write(f"{deal('list_changes').code}\nprint(sys.getsizeof(items))")


def doubtful(writer: Writer) -> None:
    """Addresses, words that the interpreter may know already, and lone surrogates.

    The model may answer "unknown" here, so these are for `--live` and not for a recording.
    """
    rng, deal = writer.rng, writer.dealer.deal
    writer.words[0] = rng.choice(["k", "name", "qzj\ud800", "qzj\x1c", "qzÖßŉ", "é€😀" * 9])
    writer.define("$new = $w")
    for _ in range(rng.randint(1, 3)):
        writer.define(f"$new = {deal('constants').code}")
        writer.write(deal("addresses").code)
    writer.compare_two_names()


def write_shared_names(writer: Writer) -> None:
    """The names that all edge cases use. A program has one edge case, so a refusal hides no other."""
    writer.define("$new = $w")
    writer.write(f"seen = {writer.rng.sample(['qzj', 'jvq', 'zq', 'kwz'], writer.rng.randint(1, 4))}")
    writer.write(NOTE)


def generators(writer: Writer) -> None:
    """Generators with effects, each given to one of the things that take their items."""
    write_shared_names(writer)
    generator = writer.dealer.deal("generators").code
    writer.write_caught(writer.dealer.deal("consumers").code.replace("$items", f"({generator})"))
    writer.write("print(seen)")


def changes(writer: Writer) -> None:
    """Containers that change while they are looped over or sorted."""
    write_shared_names(writer)
    keys = ["QZJ", "JVQ", "KWZ", "XVQ", "ZJW", "WQX"][: writer.rng.randint(1, 6)]
    writer.write(f"table = {dict.fromkeys(keys, 1)}")
    writer.write_caught(writer.dealer.deal("changes").code)
    writer.write("print(seen, table)")


def annotated(writer: Writer) -> None:
    """Annotations that raise, or have an effect, on the releases that evaluate them."""
    write_shared_names(writer)
    writer.write_caught(writer.dealer.deal("annotations").code)
    writer.write("print(seen)")


def misuses(writer: Writer) -> None:
    """Values that depend on the process, used as their type doesn't allow."""
    writer.define("$new = $w")
    writer.write_caught(f"print({writer.dealer.deal('misuses').code})")


def unsure_sizes(writer: Writer) -> None:
    """Lists that are made in rarer ways, and then changed. A change may make the size sure again."""
    deal = writer.dealer.deal
    writer.define("$new = $w")
    writer.write(writer.rng.choice([deal("unsure_lists").code] * 4 + ["items = [$row]"]))
    for _ in range(2):
        writer.write(f"print(sys.getsizeof(items))\n{deal('list_changes').code}")
    writer.write("print(sys.getsizeof(items))")


def block(rng: random.Random, depth: int, exits: list[str]) -> str:
    """Nested statements that always end. `exits` are those that may leave the block early."""

    def inner(*more_exits: str) -> str:
        return textwrap.indent(block(rng, depth - 1, [*exits, *more_exits]), "    ")

    def condition() -> str:
        return f"len(seen) % {rng.randint(2, 3)} == {rng.randint(0, 1)}"

    def statement() -> str:
        shape = rng.choice(["plain", "if", "elif", "for", "while", "try"]) if depth else "plain"
        otherwise = f"\nelse:\n{inner()}" if depth and rng.random() < 0.3 else ""
        if shape == "if":
            return f"if {condition()}:\n{inner()}{otherwise}"
        if shape == "elif":
            return f"if {condition()}:\n{inner()}\nelif {condition()}:\n{inner()}{otherwise}"
        if shape == "for":
            return f"for i in range({rng.randint(0, 3)}):\n{inner('break', 'continue')}{otherwise}"
        if shape == "while":
            head = f"while len(seen) < {rng.randint(2, 9)}:\n    seen.append(0)"
            return f"{head}\n{inner('break', 'continue')}{otherwise}"
        if shape == "try":
            return f"try:\n{inner('seen[999]')}\nexcept IndexError:\n{inner()}{otherwise}"
        return rng.choice(["seen.append(1)", "seen.append(2)", "print(len(seen))", "note(3)"])

    statements = [statement() for _ in range(rng.randint(1, 2))]
    if exits and rng.random() < 0.4:
        statements.append(f"if {condition()}:\n    {rng.choice(exits)}")
    return "\n".join(statements)


def branching(writer: Writer) -> None:
    """Branches, loops, handlers and calls within one another, for the order in which lines run."""
    writer.write(f"seen = []\n{NOTE}")
    writer.write("def work():\n" + textwrap.indent(block(writer.rng, 2, ["return len(seen)"]), "    "))
    writer.write(block(writer.rng, 1, []))
    writer.write("print(work())")


#: The model may refuse a program of these kinds, or leave a line unknown, but must not answer wrongly.
EDGE_CASES = {kind.__name__: kind for kind in (generators, changes, annotated, misuses, unsure_sizes)}
KINDS = {
    kind.__name__: kind for kind in (snippets, everyday, encodings, builtins, sizes, *EDGE_CASES.values())
}


def generate(
    kind: Callable[[Writer], None], seed: str, count: int, modes: list[str] = MODES
) -> list[Program]:
    dealer = Dealer(random.Random(f"{kind.__name__} {seed}"))
    programs = []
    for index in range(count):
        writer = Writer(dealer, modes[index % len(modes)])
        kind(writer)
        programs.append(writer.program())
    return programs
