"""playground.py PYODIDE: the playground's first answer beside Pyodide's, and a keystroke beside a frame.

PYODIDE is the folder of the npm package `pyodide`. Needs Chromium, Playwright and a built page.
Both come from one local server into a fresh browser profile, by turns.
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
TYPE = """async () => {
  const [box, times] = [document.querySelector("textarea"), []];
  for (let turn = 0; turn < 60; turn++) {
    await new Promise((done) => setTimeout(done, 60));
    box.value = "héllo wörld ".repeat(9).slice(0, 98) + (10 + turn);
    const start = performance.now();
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((done) => document.addEventListener("answered", done, { once: true }));
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  return times;
}"""


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def visit(browser, address, script="first"):
    with browser.new_context() as context:
        context.add_init_script(FIRST)
        page = context.new_page()
        page.goto(address)
        page.evaluate("first")
        return page.evaluate(script)


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    shutil.copy(PAGE, folder)
    shutil.copytree(sys.argv[1], Path(folder, "pyodide"))
    Path(folder, "pyodide.html").write_text(PYODIDE)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}"
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

    rounds = [[visit(browser, f"{site}/{name}.html") for name in ("playground", "pyodide")] for _ in range(7)]
    ours, theirs = map(statistics.median, zip(*rounds))
    size = PAGE.stat().st_size / 1e6
    print(f"{size:.2f} MB, first answer in {ours:.0f} ms, {theirs / ours:.1f}x as soon as Pyodide")
    for view in ("brief", "map", "steps", "forms", "releases"):
        times = sorted(visit(browser, f"{site}/playground.html#text=a&view={view}", TYPE))
        usual, slow = (times[rank] * 60 / 1000 for rank in (30, 54))
        print(f"{view}: a keystroke takes {usual:.2f} frames of 60 Hz, and 9 in 10 at most {slow:.2f}")
