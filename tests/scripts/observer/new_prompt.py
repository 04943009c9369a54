"""Gives standard input to the console behind the prompt of 3.13 and later, one entry at a time.

That prompt starts only on a terminal, where typing is too slow for thousands of programs.
`tests/e2e/snippets/test_prompt.py` does type into it.
"""

import sys

from _pyrepl.console import InteractiveColoredConsole  # type: ignore[import-not-found]

console = InteractiveColoredConsole(vars(sys.modules["__main__"]))
entry: list[str] = []
for line in sys.stdin.read().split("\n"):
    entry.append(line)
    source = "\n".join(entry)
    is_complete = console.compile(source, "<stdin>", "single") is not None
    if is_complete:
        console.push(source)
        entry.clear()
