"""The ways from a root to its strings, such as `[*].city`. Many objects share one path."""

from __future__ import annotations

import keyword
from typing import Any

#: Every item of a container, and every attribute of an object that has too many to name.
ITEMS, ATTRIBUTES = "[*]", ".*"
#: What an object holds under no name, as a cache written in C does.
INSIDE = ".<inside>"
#: Any number of steps.
GAP = "[...]"

#: Past any of these a path is folded, so that data of any shape has few paths.
MOST_STEPS = 16
MOST_REPEATS = 2
MOST_CHILDREN = 2000
MOST_IN_BRANCH = 5000

#: What holds the strings at the end of a path, as the core's `Holder` has it.
Holder = Any
FIXED: Holder = "fixed"
KEYS: Holder = "keys"


class Path:
    """A node in a tree of paths. A root is a module's name, or empty."""

    __slots__ = ("ancestors", "children", "descendants", "holder", "number", "step", "text", "tree")

    def __init__(self, tree: PathTree, step: str, holder: Holder, ancestors: tuple[Path, ...]) -> None:
        self.tree, self.step, self.holder, self.ancestors = tree, step, holder, ancestors
        self.text: str = ancestors[-1].text + step if ancestors else step
        self.children: dict[str, Path] = {}
        self.descendants = 0
        #: What the binary calls this path, once it has been told of it.
        self.number: int | None = None
        tree.paths.append(self)

    def items(self) -> Path:
        is_column = isinstance(self.holder, dict) and "column" in self.holder
        return self.child(ITEMS, self.holder if is_column else variable("item"))

    def keys(self) -> Path:
        return self.child(".keys()", KEYS)

    def position(self, index: int) -> Path:
        return self.child(f"[{index}]", variable("value"))

    def has_key(self, key: str | int) -> bool:
        """Whether this key or position has been given a path."""
        return f"[{key!r}]" in self.children

    def key(self, key: str) -> Path:
        return self.child(f"[{key!r}]", variable(key))

    def column(self, label: str) -> Path:
        return self.child(f"[{label}]", {"column": {"label": label}})

    def attribute(self, name: str) -> Path:
        step = f".{name}" if name.isidentifier() else f".__dict__[{name!r}]"
        if step in self.children:
            return self.children[step]
        return self.child(step, FIXED if name.startswith("__") else variable(name))

    def child(self, step: str, holder: Holder = FIXED) -> Path:
        if step not in self.children:
            if len(self.children) >= MOST_CHILDREN and step not in (ITEMS, ATTRIBUTES):
                return self.child(ATTRIBUTES if step.startswith(".") else ITEMS, variable("value"))
            gap = self._gap_for(step)
            self.children[step] = gap.child(step, holder) if gap else self._new_child(step, holder)
        return self.children[step]

    def _new_child(self, step: str, holder: Holder) -> Path:
        way = (*self.ancestors, self)
        for path in way:
            path.descendants += 1
        return Path(self.tree, step, holder, way)

    def _gap_for(self, step: str) -> Path | None:
        """Where to go on from, if one more step would make this path too long or too rare."""
        if not self.ancestors or self.step == GAP:
            return None
        way = (*self.ancestors, self)
        steps = [path.step for path in way[1:]]
        if GAP in steps:
            # A gap is followed by the last step alone, or by a named one and its items.
            is_kept = steps[-2] == GAP and self.step != ITEMS and step == ITEMS
            return None if is_kept else way[1 + steps.index(GAP)]
        branch = way[1]
        if branch.descendants >= MOST_IN_BRANCH:
            return branch._gap_after()
        if len(steps) < MOST_STEPS and (step == ITEMS or steps.count(step) < MOST_REPEATS):
            return None
        # The gap begins where the recursion does.
        for before, taken in zip(way, steps):
            if taken != ITEMS and steps.count(taken) > 1:
                return before._gap_after()
        return branch._gap_after()

    def _gap_after(self) -> Path:
        if GAP not in self.children:
            self.children[GAP] = self._new_child(GAP, FIXED)
        return self.children[GAP]


class Flat(Path):
    """A root that stands for all that lies below it."""

    __slots__ = ()

    def child(self, step: str, holder: Holder = FIXED) -> Path:
        return self


class PathTree:
    def __init__(self) -> None:
        self.paths: list[Path] = []
        self._roots: dict[str, Path] = {}

    def root(self, name: str, kind: type[Path] = Path) -> Path:
        if name not in self._roots:
            self._roots[name] = kind(self, name, FIXED, ())
        return self._roots[name]

    def close(self) -> None:
        """Breaks its cycles, or the next audit would count it."""
        for path in self.paths:
            path.children.clear()
        self.paths.clear()
        self._roots.clear()


def variable(name: str) -> Holder:
    """Advice calls the string by this name, if a variable can have it."""
    is_usable = name.isidentifier() and not keyword.iskeyword(name) and name != "sys"
    return {"value": {"name": name if is_usable else "value"}}
