"""The paths from a root to its strings, such as `[*].city`. Many objects share one path."""

from __future__ import annotations

import keyword
from typing import Any, NamedTuple

#: Every item of a container, and every attribute of an object that has too many to name.
ITEMS, ATTRIBUTES = "[*]", ".*"
#: The step to a referent that has no name, as in a cache written in C.
INSIDE = ".<inside>"
#: Any number of steps.
ELLIPSIS = "[...]"

#: A path that exceeds one of these limits is abbreviated, so that data of any shape has few paths.
MAX_STEPS = 16
MAX_REPEATS = 2
MAX_CHILDREN = 2000
MAX_BRANCH_SIZE = 5000

#: What holds the strings at the end of a path, as the JSON of `Place` in `summary/audit/paths.rs`.
Place = Any
FIXED: Place = "fixed"
KEYS: Place = "keys"


class Step(NamedTuple):
    """One step of a path. `redaction.py` uses the last three fields to hide its name."""

    #: How the step is written, such as `['city']`.
    source: str
    kind: str = "other"
    #: Whether `source` contains a dict key or a column label.
    is_key: bool = False
    #: The name of a module, class, variable or attribute that `source` contains.
    name: str | None = None
    #: `source`, with `{}` in place of `name`.
    template: str = "{}"


def named_step(name: str, template: str = "{}", kind: str = "other") -> Step:
    return Step(template.format(name), kind, name=name, template=template)


ANY_ITEM, ANY_ATTRIBUTE = Step(ITEMS, "any_item"), Step(ATTRIBUTES, "any_attribute")


class Path:
    """A node in a tree of paths. A root is a module's name, or empty."""

    def __init__(self, tree: PathTree, step: Step, place: Place, parent: Path | None) -> None:
        self.tree, self.step, self.place, self.parent = tree, step, place, parent
        #: The ancestors that count towards the limits above.
        self.ancestors: tuple[Path, ...] = (*parent.ancestors, parent) if parent else ()
        self.children: dict[str, Path] = {}
        self.descendants = 0
        #: Whether a module or an instance is at this path, and the library that it belongs to, if any.
        self.has_owner = False
        self.library: str | None = None
        tree.paths.append(self)

    def nodes(self) -> list[Path]:
        """The nodes from the root to this one."""
        return [*self.parent.nodes(), self] if self.parent else [self]

    def note_owner(self, library: str | None) -> None:
        self.has_owner = True
        self.library = self.library or library
        if self.parent and self.parent.step.source == ELLIPSIS and self.ancestors:
            # The referents of these objects get paths below the `[...]`, and not below this path.
            self.parent.note_owner(library)

    def holders_library(self) -> str | None:
        """The library of the nearest owner. A list or a dict belongs to the object that holds it."""
        path = self.parent
        while path and not path.has_owner:
            path = path.parent
        return path.library if path else None

    def starts_in_program(self) -> bool:
        """Whether it starts in one of the program's own modules."""
        return self.nodes()[0] in self.tree.own_roots

    def items(self) -> Path:
        is_column = isinstance(self.place, dict) and "column" in self.place and self.step is not ANY_ITEM
        return self._child(ANY_ITEM, self.place if is_column else variable("item"))

    def any_attribute(self) -> Path:
        return self._child(ANY_ATTRIBUTE, FIXED)

    def keys(self) -> Path:
        return self._child(Step(".keys()"), KEYS)

    def position(self, index: int) -> Path:
        return self._child(Step(f"[{index}]", "item"), variable("value"))

    def has_key(self, key: str | int) -> bool:
        """Whether this key or position has been given a path."""
        return f"[{key!r}]" in self.children

    def key(self, key: str) -> Path:
        source = f"[{key!r}]"
        if source in self.children:
            return self.children[source]
        return self._child(Step(source, "item", is_key=True), variable(key))

    def column(self, label: str) -> Path:
        """`label` is Python source."""
        return self._child(Step(f"[{label}]", "item", is_key=True), {"column": {"label": label}})

    def attribute(self, name: str) -> Path:
        source = f".{name}" if name.isidentifier() else f".__dict__[{name!r}]"
        if source in self.children:
            return self.children[source]
        if name.isidentifier():
            step = named_step(name, ".{}", "attribute")
        else:
            step = Step(source, "attribute", is_key=True)
        return self._child(step, FIXED if name.startswith("__") else variable(name))

    def child(self, source: str) -> Path:
        """The child for a step that contains none of the program's text, such as `.<closure>`."""
        return self.children.get(source) or self._child(Step(source), FIXED)

    def class_group(self, class_name: str) -> Path:
        """The path for the instances of a class at any depth below. The limits restart there."""
        ellipsis = self._ellipsis_after()
        if class_name not in ellipsis.children:
            ellipsis.children[class_name] = Path(self.tree, named_step(class_name), FIXED, ellipsis)
            ellipsis.children[class_name].ancestors = ()
        return ellipsis.children[class_name]

    def _child(self, step: Step, place: Place) -> Path:
        if step.source not in self.children:
            if len(self.children) >= MAX_CHILDREN and step not in (ANY_ITEM, ANY_ATTRIBUTE):
                wildcard = ANY_ATTRIBUTE if step.source.startswith(".") else ANY_ITEM
                return self._child(wildcard, variable("value"))
            ellipsis = self._ellipsis_for(step.source)
            self.children[step.source] = (
                ellipsis._child(step, place) if ellipsis else self._new_child(step, place)
            )
        return self.children[step.source]

    def _new_child(self, step: Step, place: Place) -> Path:
        for path in (*self.ancestors, self):
            path.descendants += 1
        return Path(self.tree, step, place, self)

    def _ellipsis_for(self, step: str) -> Path | None:
        """The `[...]` node to continue from, if one more step would exceed a limit."""
        if not self.ancestors or self.step.source == ELLIPSIS:
            return None
        nodes = (*self.ancestors, self)
        steps = [path.step.source for path in nodes[1:]]
        if ELLIPSIS in steps:
            # `[...]` is followed by the last step alone, or by a named step and its items.
            is_kept = steps[-2] == ELLIPSIS and steps[-1] != ITEMS and step == ITEMS
            return None if is_kept else nodes[1 + steps.index(ELLIPSIS)]
        branch = nodes[1]
        if branch.descendants >= MAX_BRANCH_SIZE:
            return branch._ellipsis_after()
        if len(steps) < MAX_STEPS and (step == ITEMS or steps.count(step) < MAX_REPEATS):
            return None
        # The `[...]` begins where the recursion does.
        for before, taken in zip(nodes, steps):
            if taken != ITEMS and steps.count(taken) > 1:
                return before._ellipsis_after()
        return branch._ellipsis_after()

    def _ellipsis_after(self) -> Path:
        if ELLIPSIS not in self.children:
            self.children[ELLIPSIS] = self._new_child(Step(ELLIPSIS), FIXED)
        return self.children[ELLIPSIS]


class Flat(Path):
    """A root that has no children: everything below it is counted under the root itself."""

    def _child(self, step: Step, place: Place) -> Path:
        return self


class PathTree:
    def __init__(self) -> None:
        self.paths: list[Path] = []
        #: The roots in the program's own modules.
        self.own_roots: set[Path] = set()
        self._roots: dict[str, Path] = {}

    def root(self, step: Step, cls: type[Path] = Path) -> Path:
        if step.source not in self._roots:
            self._roots[step.source] = cls(self, step, FIXED, None)
        return self._roots[step.source]

    def close(self) -> None:
        """Breaks its cycles, or the next audit would count it."""
        for path in self.paths:
            path.children.clear()
        self.paths.clear()
        self.own_roots.clear()
        self._roots.clear()


def variable(name: str) -> Place:
    """The place of a value. Advice uses `name` for its variable, if that is a valid variable name."""
    is_usable = name.isidentifier() and not keyword.iskeyword(name) and name != "sys"
    return {"value": {"name": name if is_usable else "value"}}
