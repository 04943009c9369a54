"""Every view as a slide and as SVG, on each distinct layout, measured in headless Chromium."""

import itertools
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

# Each layout differs from the others in its fields, word size, byte order or allocator.
LAYOUTS_WITH_WSTR = [
    "-p 3.11",
    "-p 3.5 --debug-build",
    "-p 3.11 --platform win64",
    "-p 3.11 --platform linux-i686",
]
LAYOUTS = [
    *LAYOUTS_WITH_WSTR,
    "-p 3.12",
    "-p 3.13t",
    "-p 3.14t --platform win64",
    "-p 3.15",
    "-p 3.15 --debug-build",
    "-p 3.15 --platform linux-s390x",
    "-p 3.15 --platform wasm32",
    "-p 3.15t --platform linux-i686",
]
# Snippets are modelled from 3.8, and their figures do not show the fields.
SNIPPET_LAYOUTS = ["-p 3.11", "-p 3.14t", "-p 3.15", "-p 3.15 --platform wasm32"]

SHORT = "héllo"
LONG = "The quick brown fox jumps over the lazy dog. " * 30
WIDE = "WWWé世界のテキスト😀👨‍👩‍👧שלוםWM@%" * 2
STRINGS = [SHORT, LONG, WIDE]
EDGE_STRINGS = ["", "a", "hé世😀", "W" * 40, "\t\x1b\x7f\u200b\u0301"]

FIELDS = """_ob_next ob_tid _padding ob_flags ob_mutex ob_gc_bits ob_ref_local ob_ref_shared ob_refcnt
ob_overflow ob_type length hash interned kind compact ascii ready statically_allocated wstr utf8_length
utf8 wstr_length""".split()

VIEWS_OF_A_STRING = [
    "",
    "--brief",
    "--brief --explain",
    "--brief --then append=世",
    "--forms",
    "--forms --explain",
    "--explain",
    "--focus header",
    "--focus state",
    "--focus data",
    "--pool",
    "--pool --then free",
    "--pool --then append=世",
    "--structs",
    "--then free",
    "--then hash --then intern",
    "--then utf8",
    "--then append=世 --explain",
    "--origin literal",
    "--origin subclass",
    "--origin subclass --then utf8 --explain",
    "--origin subclass --focus state",
    "--origin subclass --pool",
    "--origin decoded --explain",
]
VIEWS_WITH_WSTR = [
    "--origin legacy",
    "--origin legacy --explain",
    "--origin legacy --then ready --explain",
    "--then utf8 --then wstr",
    "--then utf8 --then wstr --focus state",
]
VIEWS_OF_A_LAYOUT = [
    "--structs",
    "--structs=c",
    "--structs=rust",
    "--structs=ctypes",
    "--new 5,233",
    "--new 1000,1114111 --explain",
    "--new 5,1114112 --explain",
    "--new 5,255 héllo",
    "--new 5,127 héllo",
    "--new 8,65535 hello",
    "--new 2,255 hé世😀",
    "hello héllo hell😀",
    "hello héllo hell😀 --brief",
    "hello héllo hell世 hell😀",
    "a bb ccc é 世 😀",
    *(f"héllo --focus {field}" for field in FIELDS),
]
COMPARISONS = [
    "-p 3.11,3.12",
    "-p 3.13,3.14",
    "-p 3.14,3.14t",
    "-p 3.11,3.13t,3.15",
    "-p all",
    "-p 3.15 --platform linux-x86_64,linux-i686",
    "-p 3.15 --platform linux-x86_64,linux-s390x",
    "-p 3.14t --platform linux-x86_64,win64",
    "-p 3.15 --platform all",
]
TEN_LINES = """\
def shout(name):
    loud = name.upper()
    return loud + '!'
names = ['Ann', 'Alexandra', 'Zoë']
line = ''
for name in names:
    line += shout(name)
    print(len(line), line)
words = line.split('!')
print(words)"""
SNIPPETS = [
    "a = 'hi you'\nb = a[:2] + ' you'\nprint(a is b)",
    f"a_long_name = b = {WIDE!r}\nc = '語' * len(b)\nd = b + c\nprint(b is c, d)",
    f"import sys\ns = {LONG[:200]!r}\nt = sys.intern(s)\nprint(sys.getsizeof(s), t is s)",
    "s = ''\nfor i in range(1000):\n    s += 'ab'\nt = ''.join(['ab'] * 1000)",
    "data = 'héllo wörld'.encode()\nprint(data.decode('ascii'))",
    "d = {'name': 'Zoë', 'city': 'Kraków'}\nparts = 'a,bb,ccc'.split(',')\nprint(d, parts[1:])",
    TEN_LINES,
]

# Source code, and a field that the target does not have, have nothing to leave blank.
NO_QUESTION = re.compile("(source code of the structs|so that field) can't be shown as a question")
MIN_SLIDE_FONT_SIZE = 24
# The number of drawings that are in the page at one time.
BATCH_SIZE = 50

# Returns the faults of each drawing. A text's box is the box of its ink, and not of its line.
FIND_FAULTS = """drawings => {
  const canvas = document.createElement('canvas').getContext('2d');
  const metrics = new Map();
  const inkOf = text => {
    const attribute = name => text.getAttribute(name) ?? '';
    const size = Number(attribute('font-size'));
    const font = `${attribute('font-weight')} ${size}px ${attribute('font-family')}`;
    const words = text.textContent;
    if (!metrics.has(font + words)) {
      canvas.font = font;
      metrics.set(font + words, canvas.measureText(words));
    }
    const ink = metrics.get(font + words), line = text.getBBox(), y = Number(attribute('y'));
    return {
      words, size, left: line.x, right: line.x + line.width,
      top: y - ink.actualBoundingBoxAscent, bottom: y + ink.actualBoundingBoxDescent,
    };
  };
  const boxOf = shape => {
    const { x, y, width, height } = shape.getBBox();
    return { left: x, right: x + width, top: y, bottom: y + height };
  };
  const intersect = (a, b) =>
    a.left < b.right - 0.5 && b.left < a.right - 0.5 && a.top < b.bottom - 0.5 && b.top < a.bottom - 0.5;
  const contains = (a, b) =>
    a.left <= b.left + 0.5 && b.right <= a.right + 0.5 && a.top <= b.top + 0.5 && b.bottom <= a.bottom + 0.5;

  const faultsOf = svg => {
    const picture = { left: 0, top: 0, right: svg.viewBox.baseVal.width, bottom: svg.viewBox.baseVal.height };
    const faults = [], texts = [], edges = [];
    // The first rectangle is the background.
    const shapes = [...svg.querySelectorAll(':scope > :is(rect, path, text)')].slice(1);
    for (const shape of shapes) {
      if (shape.tagName === 'text') {
        if (shape.textContent.trim()) texts.push(inkOf(shape));
        continue;
      }
      const box = boxOf(shape);
      if (!contains(picture, box)) faults.push('a shape leaves the picture');
      if (shape.tagName === 'rect' || box.left === box.right || box.top === box.bottom) edges.push(box);
      if (shape.tagName === 'rect' && shape.getAttribute('fill') !== 'none') {
        for (const text of texts) if (contains(box, text)) faults.push(`a box covers "${text.words}"`);
      }
    }
    texts.forEach((text, index) => {
      if (!contains(picture, text)) faults.push(`"${text.words}" leaves the picture`);
      if (edges.some(box => intersect(box, text) && !contains(box, text))) {
        faults.push(`"${text.words}" crosses the edge of a box`);
      }
      for (let other = 0; other < index; other++) {
        if (intersect(texts[other], text)) faults.push(`"${texts[other].words}" overlaps "${text.words}"`);
      }
    });
    const hasFigure = shapes.some(shape => shape.tagName !== 'text');
    return { faults, hasFigure, smallestFont: Math.min(...texts.map(text => text.size)) };
  };
  // Each drawing has its own size here, so that its text is measured without scaling.
  document.body.innerHTML = drawings.join('');
  for (const svg of document.body.children) svg.removeAttribute('style');
  return [...document.body.children].map(faultsOf);
}"""


class Drawing(NamedTuple):
    words: list
    status: int
    svg: str
    error: str


def commands(*choices):
    """Each combination of one item from every list. An item is a list of words, or a line of options."""
    for combination in itertools.product(*choices):
        yield [word for item in combination for word in (item.split() if isinstance(item, str) else item)]


def texts(strings):
    return [[string] for string in strings]


def faults_of(drawing, measured):
    is_slide = 'viewBox="0 0 1920 1080"' in drawing.svg
    faults = list(measured["faults"])
    if is_slide and not measured["hasFigure"]:
        faults.append("the slide has no figure")
    if is_slide and measured["smallestFont"] < MIN_SLIDE_FONT_SIZE:
        faults.append("the slide has text that is too small")
    return faults


@pytest.fixture(scope="module")
def draw(binary):
    def draw(words, stdin=""):
        done = subprocess.run([binary, *words], input=stdin, capture_output=True, encoding="utf-8")
        return Drawing(words, done.returncode, done.stdout, done.stderr.strip())

    return draw


@pytest.fixture(scope="module")
def find_faults(browser):
    """Lists the faults of some drawings, each with the words of its command."""
    page = browser.new_page()

    def find_faults(drawings):
        faults, distinct = [], {}
        for drawing in drawings:
            # The exit status is 1 for a string that is not valid, which is still drawn.
            if drawing.status in (0, 1) and drawing.svg:
                distinct.setdefault(drawing.svg, drawing)
            elif not NO_QUESTION.search(drawing.error):
                faults.append((drawing.words, f"it is refused: {drawing.error}"))
        drawings = list(distinct.values())
        for start in range(0, len(drawings), BATCH_SIZE):
            batch = drawings[start : start + BATCH_SIZE]
            for drawing, measured in zip(batch, page.evaluate(FIND_FAULTS, [it.svg for it in batch])):
                faults += [(drawing.words, fault) for fault in faults_of(drawing, measured)]
        return faults

    yield find_faults
    page.close()


@pytest.fixture(scope="module")
def sweep(draw, find_faults):
    """Draws each command as a slide and as SVG, with and without `--question` if it has one."""

    def sweep(cases, stdin="", has_question=True):
        questions = ["", "--question"] if has_question else [""]
        cases = list(commands(list(cases), questions, ["--format slide", "--format svg"]))
        with ThreadPoolExecutor(2) as pool:
            drawings = list(pool.map(lambda words: draw(words, stdin), cases))
        assert any(drawing.svg for drawing in drawings), drawings[0].error
        faults = [f"{fault}, in: {words}" for words, fault in find_faults(drawings)]
        if faults:
            pytest.fail("\n".join(faults), pytrace=False)

    return sweep


def steps_of(draw, words):
    """An option for each step that a command has."""
    total = int(re.search(r"Step 1 of (\d+)", draw([*words, "--step=1"]).svg)[1])
    return [f"--step={number}" for number in range(1, total + 1)]


@pytest.mark.parametrize("view", VIEWS_OF_A_STRING)
def test_one_string(sweep, view):
    on_every_layout = commands(texts(STRINGS), [view], LAYOUTS)
    sweep([*on_every_layout, *commands(texts(EDGE_STRINGS), [view], ["-p 3.11", "-p 3.15"])])


@pytest.mark.parametrize("view", VIEWS_WITH_WSTR)
def test_one_string_with_wstr(sweep, view):
    sweep(commands(texts(STRINGS), [view], LAYOUTS_WITH_WSTR))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_structs_fields_calls_and_several_strings(sweep, layout):
    sweep(commands([*VIEWS_OF_A_LAYOUT, STRINGS, [*STRINGS, "--brief"]], [layout]))


@pytest.mark.parametrize("targets", COMPARISONS)
def test_a_comparison_of_targets(sweep, targets):
    views = ["", "--brief", "--then intern"]
    sweep([*commands(texts(STRINGS), views, [targets]), *commands(["--structs"], [targets])])


def test_a_summary(sweep):
    strings = [*texts(STRINGS), STRINGS]
    sweep(commands(strings, ["--summary"], [*LAYOUTS, *COMPARISONS]), has_question=False)


def test_a_comparison_of_the_buffers(sweep):
    targets = ["-p 3.13,3.14", "-p 3.11,3.15", "-p 3.15 --platform linux-x86_64,win64"]
    strings = [*STRINGS, *EDGE_STRINGS, LONG + "é世😀"]
    sweep(commands(texts(strings), ["--origin decoded --explain"], targets))


@pytest.mark.parametrize("layout", ["-p 3.11", "-p 3.14t", "-p 3.15", "-p 3.15 --platform wasm32"])
def test_each_step_of_building_a_string(sweep, draw, layout):
    cases = commands(texts([SHORT, WIDE]), ["", "--origin decoded"], [layout])
    steps = (step for words in cases for step in commands([words], steps_of(draw, words)))
    sweep(steps, has_question=False)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_dump(sweep, draw, layout):
    for words in commands([[SHORT], [WIDE], "--new 5,127 héllo"], [layout]):
        blocks = json.loads(draw([*words, "--json"]).svg)["blocks"]
        views = commands(["--decode", "--decode --focus state"], [layout])
        sweep(views, stdin=blocks[0]["bytes"], has_question=False)


@pytest.mark.parametrize("code", SNIPPETS, ids=range(len(SNIPPETS)))
def test_a_snippet(sweep, code):
    views = ["", "--brief", "--explain", "--maps", "--as repl"]
    sweep([*commands([["-c", code]], views, SNIPPET_LAYOUTS), ["-c", code, "-p", "3.8,3.11,3.15"]])


@pytest.mark.parametrize("code", [it for it in SNIPPETS if "1000" not in it], ids=itertools.count())
def test_each_step_of_a_snippet(sweep, draw, code):
    words = ["-c", code, "-p", "3.15"]
    sweep(commands([words], steps_of(draw, words), ["", "--brief"]), has_question=False)


def text(words, x=100, y=100, size=24):
    return f'<text x="{x}" y="{y}" font-family="monospace" font-size="{size}">{words}</text>'


def box(x=90, y=60, width=200, height=60):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#eee"></rect>'


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        (box() + text("fits"), []),
        (box() + text("one") + text("two", x=120), ['"one" overlaps "two"']),
        (box(width=40) + text("wide"), ['"wide" crosses the edge of a box']),
        (box(height=32) + text("low"), ['"low" crosses the edge of a box']),
        ('<path d="M120 60v60"></path>' + text("cell"), ['"cell" crosses the edge of a box']),
        (text("below") + box(), ['a box covers "below"']),
        (box() + text("right", x=1900), ['"right" leaves the picture']),
        (box(y=1050) + text("fits"), ["a shape leaves the picture"]),
        (text("alone"), ["the slide has no figure"]),
        (box() + text("small", size=23), ["the slide has text that is too small"]),
    ],
)
def test_each_check_can_fail(find_faults, shapes, expected):
    background = box(0, 0, 1920, 1080)
    svg = f'<svg width="1920" height="1080" viewBox="0 0 1920 1080">{background}{shapes}</svg>'
    assert [fault for _, fault in find_faults([Drawing([], 0, svg, "")])] == expected


def test_a_refusal_is_a_fault(draw, find_faults):
    too_much = draw([*"abcdefghijkl", "--maps", "--format", "slide"])
    [(_, fault)] = find_faults([too_much])
    assert "too much for one slide" in fault
