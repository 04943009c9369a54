"""Where objects link to each other in several ways, a path to one of them tells the reader nothing.

In a parsed page, the shortest way to a tag may be `.parent.parent.contents[*].previous_element`. So
once a path is seen to wander, those objects are gathered by class, as in `soup[...]Tag.name`.
"""

from __future__ import annotations

from . import classes
from .libraries import STANDARD, package_of
from .paths import GAP, ITEMS, Path


class Wandering:
    def __init__(self) -> None:
        #: The families of the instances that were read at each path.
        self._families: dict[Path, set[int]] = {}
        #: A path and a family, whose members further down are gathered.
        self._starts: set[tuple[Path, int]] = set()
        #: By path and class. A long chain asks the same at each link.
        self._homes: dict[tuple[Path, int], Path] = {}

    def arrive(self, path: Path, kind: type) -> Path:
        """The path under which to read new instances of this class, which were found at `path`."""
        if (path, id(kind)) not in self._homes:
            family = family_of(kind)
            self._families.setdefault(path, set()).add(family)
            start = self._first_with(family, path)
            if start and (start, family) not in self._starts and wanders(start, path):
                self._starts.add((start, family))
                self._homes.clear()
            self._homes[path, id(kind)] = self.home(path, kind)
        return self._homes[path, id(kind)]

    def home(self, path: Path, kind: type) -> Path:
        """The same for objects that may have been met before, and so are no evidence."""
        family = family_of(kind)
        start = self._first_with(family, path)
        if start and (start, family) in self._starts:
            return start.gathering(str.__str__(classes.field(kind, "__name__")))
        return path

    def _first_with(self, family: int, path: Path) -> Path | None:
        return next((it for it in path.way()[:-1] if family in self._families.get(it, ())), None)


def wanders(start: Path, end: Path) -> bool:
    """Whether it takes one link twice, and another one too. A plain chain reads well as it is."""
    steps = [path.step.source for path in end.way()[len(start.way()) :]]
    links = [step for step in steps if step not in (ITEMS, GAP)]
    return 1 < len(set(links)) < len(links)


def family_of(kind: type) -> int:
    """The id of its furthest base outside the standard library, or else its own."""
    bases = [base for base in classes.ancestors(kind) if package_of(base) not in STANDARD]
    return id(bases[-1] if bases else kind)
