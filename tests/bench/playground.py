"""playground.py [PYODIDE]: compares a keystroke's time with a frame, and the first answer's with Pyodide's.

PYODIDE is the folder of the npm package `pyodide`. Needs Chromium, Playwright and a built page.
The two pages are loaded alternately, from one local server into a fresh browser profile.
"""

import functools
import http.server
import shutil
import statistics
import sys
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

PAGE = Path(__file__).resolve().parents[2] / "target/playground.html"
PYODIDE = """<script type="module">
import { loadPyodide } from "./pyodide/pyodide.mjs";
(await loadPyodide()).runPython("import sys; sys.getsizeof('h\\\\xe9llo')");
document.dispatchEvent(new Event("answered"));
</script>"""
FIRST = "first = new Promise(done => document.addEventListener('answered', () => done(performance.now())))"
# From the input event until the new answer is laid out.
TYPE = """async ([selector, typed]) => {
  const [box, times] = [document.querySelector(selector), []];
  for (let index = 0; index < 60; index++) {
    await new Promise((done) => setTimeout(done, 60));
    box.value = typed.replace("INDEX", 10 + index);
    const began = performance.now();
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((done) => document.addEventListener("answered", done, { once: true }));
    document.body.offsetHeight;
    times.push(performance.now() - began);
  }
  return times;
}"""
TEXT = ("héllo wörld " * 9)[:98] + "INDEX"
CODE = "a = 'hi there INDEX'\nb = a[:2] + ' you'\nfor i in range(100):\n    b += '!'\nprint(a is b, len(b))"
LONG_TEXT = "zażółć 世界 😀 " * 1000 + "INDEX"
CODE_VIEWS = ["brief", "map", "steps", "releases"]
VIEWS = [*CODE_VIEWS, "forms", "structs", "pool"]
# Each is a link, its box, and what is typed there.
TYPING = [
    *((f"text=a&view={view}", "#text-0", TEXT) for view in VIEWS),
    *((f"text=a&view={view}", "#text-0", LONG_TEXT) for view in VIEWS),
    ("text=a&view=steps&origin=decoded", "#text-0", TEXT),
    *((f"code=1&view={view}", "#code", CODE) for view in CODE_VIEWS),
    ("lesson=4&text=a", "#text-0", TEXT),
]


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def visit(browser, address, script="first", argument=None):
    with browser.new_context() as context:
        context.add_init_script(FIRST)
        page = context.new_page()
        page.goto(address)
        page.evaluate("first")
        return page.evaluate(script, argument)


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    shutil.copy(PAGE, folder)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}"
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

    for link, *typing in TYPING:
        times = sorted(visit(browser, f"{site}/playground.html#{link}", TYPE, typing))
        usual, slow = (times[rank] * 60 / 1000 for rank in (30, 54))
        case = f"{link}, {len(typing[1])} characters"
        print(f"{case}: a keystroke takes {usual:.2f} frames of 60 Hz, and 9 in 10 at most {slow:.2f}")
    print(f"The page has {PAGE.stat().st_size / 1e6:.2f} MB")

    if len(sys.argv) > 1:
        shutil.copytree(sys.argv[1], Path(folder, "pyodide"))
        Path(folder, "pyodide.html").write_text(PYODIDE)
        pages = [f"{site}/{name}.html" for name in ("playground", "pyodide")]
        rounds = [[visit(browser, page) for page in pages] for _ in range(7)]
        ours, theirs = map(statistics.median, zip(*rounds))
        print(f"The first answer comes in {ours:.0f} ms, {theirs / ours:.1f}x faster than Pyodide's")
