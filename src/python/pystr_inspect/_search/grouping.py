"""Groups objects by class when they link to each other in several ways, which makes paths useless.

In a parsed page, the shortest path to a tag may be `.parent.parent.contents[*].previous_element`. After
such a path is found, those objects are grouped by class, as in `soup[...]Tag.name`.
"""

from __future__ import annotations

from . import classes
from .libraries import STANDARD, package_of
from .paths import ELLIPSIS, ITEMS, Path


class ClassGrouping:
    def __init__(self) -> None:
        #: The families of the instances that were read at each path.
        self._families: dict[Path, set[int]] = {}
        #: A path and a family, whose members below that path are grouped by class.
        self._starts: set[tuple[Path, int]] = set()
        #: Cached results by path and class. A long chain needs the same result for each link.
        self._group_paths: dict[tuple[Path, int], Path] = {}

    def enter_instances(self, path: Path, cls: type) -> Path:
        """The path under which to read new instances of this class, which were found at `path`."""
        if (path, id(cls)) not in self._group_paths:
            family = family_of(cls)
            self._families.setdefault(path, set()).add(family)
            start = self._first_with(family, path)
            if start and (start, family) not in self._starts and has_mixed_links(start, path):
                self._starts.add((start, family))
                self._group_paths.clear()
            self._group_paths[path, id(cls)] = self.group_path(path, cls)
        return self._group_paths[path, id(cls)]

    def group_path(self, path: Path, cls: type) -> Path:
        """Like `enter_instances`, for objects that may have been visited, so it never starts a group."""
        family = family_of(cls)
        start = self._first_with(family, path)
        if start and (start, family) in self._starts:
            return start.class_group(str.__str__(classes.field(cls, "__name__")))
        return path

    def _first_with(self, family: int, path: Path) -> Path | None:
        return next((it for it in path.nodes()[:-1] if family in self._families.get(it, ())), None)


def has_mixed_links(start: Path, end: Path) -> bool:
    """Whether the path uses one link twice and also another link. A plain chain needs no grouping."""
    steps = [path.step.source for path in end.nodes()[len(start.nodes()) :]]
    links = [step for step in steps if step not in (ITEMS, ELLIPSIS)]
    return 1 < len(set(links)) < len(links)


def family_of(cls: type) -> int:
    """The id of its furthest base outside the standard library, or else its own."""
    bases = [base for base in classes.ancestors(cls) if package_of(base) not in STANDARD]
    return id(bases[-1] if bases else cls)
