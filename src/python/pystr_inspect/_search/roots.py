"""Where a walk starts: at one object, or at all the roots of the process."""

from __future__ import annotations

import _thread
import functools
import gc
import sys
from contextlib import closing, suppress
from inspect import CO_OPTIMIZED
from itertools import chain, compress, repeat, starmap
from operator import is_not
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from .._memory import describe
from .._picture import live_results
from .._resident import resident_bytes
from . import classes, code, containers, readers
from .batches import Objects, batches, by_type
from .identifiers import find_identifiers
from .libraries import Libraries
from .paths import Path, PathTree, Step, named_step
from .recorder import Recorder
from .redaction import Redactor
from .walk import Walk

PACKAGE = __name__.partition(".")[0]
#: Only the interpreter's table of interned strings has this key.
INTERNED_MARK = sys.intern("pystr_inspect: the mark of the interned strings")


def walk_from(root: object, recorder: Recorder, libraries: Libraries) -> None:
    with closing(PathTree()) as tree:
        walk, path = Walk(recorder, readers.for_root, libraries), tree.root(Step(""))
        # The walk skips classes, modules, frames and code objects, unless the root itself is one.
        if issubclass(type(root), (type, ModuleType)):
            walk.enqueue_with_reader(read_namespaces, path, [root])
        elif type(root) is FrameType:
            walk.enqueue_with_reader(read_calls, path, [snapshot_of(root)])
        elif type(root) is CodeType:
            walk.enqueue_with_reader(code.Code(tree).read_code_objects, path, [root])
        else:
            walk.enqueue(path, [root])
        walk.run()
        objects = [] if recorder.has_samples or unreadable_threads() else tracked_objects()
        recorder.close(redactor_for(recorder, objects, libraries))
        objects.clear()


def redactor_for(recorder: Recorder, objects: Objects, libraries: Libraries) -> Redactor:
    return Redactor(None if recorder.has_samples else find_identifiers(recorder.names(), objects, libraries))


def unreadable_threads() -> int:
    """The number of other threads on a free-threaded build, where their objects cannot be read safely."""
    return _thread._count() if describe()["free_threaded"] else 0


def read_namespaces(walk: Walk, path: Path, owners: Objects) -> None:
    walk.enqueue_same_depth(containers.read_attribute_dicts, path, code.namespaces(owners))


class Process:
    """The roots of the process. They are listed before the walk exists, so it never visits itself."""

    def __init__(self) -> None:
        self.memory = resident_bytes()
        if describe()["free_threaded"]:
            # Reading the frame of a thread that is running can crash the interpreter.
            self.calls = calls_from(sys._getframe())
        else:
            self.calls = list(chain.from_iterable(map(calls_from, sys._current_frames().values())))
        self.unread_threads = unreadable_threads()
        # The frames are read first, so that `tracked` holds no temporary copy of their locals. Without
        # a GIL, it stays empty if other threads exist, because it would hold their unfinished objects.
        self.tracked = [] if self.unread_threads else tracked_objects()
        self.left_out = [self, self.tracked, *parts_of(live_results())]

    def close(self) -> None:
        """The lists refer to themselves, and would keep the whole process alive until a collection."""
        self.tracked.clear()
        self.left_out.clear()

    def walk(self, recorder: Recorder, libraries: Libraries) -> None:
        with closing(PathTree()) as tree:
            program = code.Code(tree)
            walk = Walk(recorder, functools.partial(readers.for_process, program), libraries, is_whole=True)
            recorder.mark_visited(self.left_out)
            for name, module in modules():
                walk.enqueue(root_in(walk, tree, name), [module])
            read_call = functools.partial(read_calls_and_globals, program)
            for call in self.calls:
                path = root_in(walk, tree, call.module, call.function)
                walk.enqueue_with_reader(read_call, path, [call])
            walk.run()
            self.enqueue_remaining(walk, tree)
            walk.run()
            redactor = redactor_for(recorder, self.tracked, libraries)
            recorder.close(redactor, self.unread_threads, self.memory, immortal_interned())

    def enqueue_remaining(self, walk: Walk, tree: PathTree) -> None:
        """The remaining objects are held by C code, by a thread whose frames were not read, or by nothing."""
        for batch in batches(self.tracked):
            for group in by_type(batch):
                cls = type(group[0])
                path = tree.root(named_step(classes.full_name(cls), "<other {}>"))
                if cls is list:
                    # A list that C code is still filling has NULL items, which only the collector skips.
                    walk.enqueue_with_reader(containers.read_items, path, group)
                elif cls is dict:
                    walk.enqueue_with_reader(read_other_dicts, path, group)
                else:
                    walk.enqueue(path, group)
        # The collector's order varies. Sorting gives a shared string the same path in every audit.
        walk.sort_by_path()


def root_in(walk: Walk, tree: PathTree, module: str, function: str | None = None) -> Path:
    """The root for the globals of a module, or for the locals of one of its functions."""
    root = tree.root(named_step(f"{module}.{function}", "{}.<locals>") if function else named_step(module))
    root.note_owner(walk.libraries.of_module(module))
    if root.library is None:
        tree.own_roots.add(root)
    return root


def immortal_interned() -> int | None:
    """How many interned strings will never be freed. No walk finds one that only the table holds."""
    count = getattr(sys, "getunicodeinternedsize", None)
    if count is None:
        return None
    if not describe()["free_threaded"]:
        # A release that lacks this argument makes them all immortal, as a free-threaded build does.
        with suppress(TypeError):
            return int(count(_only_immortal=True))
    return int(count())


def read_other_dicts(walk: Walk, path: Path, dicts: Objects) -> None:
    """Reads all dicts except the table of interned strings, which the collector lists from 3.14.

    That table keeps no string alive, and its contents vary with the interpreter's attribute cache.
    """
    if holders := [it for it in dicts if it.get(INTERNED_MARK) is not INTERNED_MARK]:
        containers.read_dicts(walk, path, holders)


def modules() -> list[tuple[str, object]]:
    """The modules in import order. `__main__` comes late, because it imports what others define."""
    named = [(name, module) for name, module in sys.modules.copy().items() if type(name) is str]
    order = {"__main__": 1, "builtins": 2}
    return sorted(named, key=lambda pair: order.get(pair[0], 0))


def tracked_objects() -> list[object]:
    """All objects that the garbage collector tracks, except tuples.

    A call of `tuple(items)` that is in progress would fail if this list referred to its unfinished result.
    """
    everything: list[object] = []
    # These iterators are lazy. One call runs all three, so with the GIL no other thread can interrupt.
    fill = map(everything.extend, starmap(gc.get_objects, [()]))
    non_tuples = compress(everything, map(is_not, map(type, everything), repeat(tuple)))
    clear = starmap(everything.clear, [()])
    return list(chain(fill, non_tuples, clear))


def parts_of(results: Objects) -> list[object]:
    """The containers inside this module's own results."""
    parts: dict[int, object] = {}
    level = results
    while level:
        new = {id(it): it for it in level if not issubclass(type(it), (str, type, ModuleType, FunctionType))}
        level = gc.get_referents(*(it for key, it in new.items() if key not in parts))
        parts.update(new)
    return list(parts.values())


class FrameSnapshot(NamedTuple):
    """The name and the variables of a function that is running."""

    module: str
    function: str
    variables: list[tuple[Any, Any]]
    globals: dict[str, Any]


def read_calls(walk: Walk, path: Path, calls: Objects) -> None:
    """Locals are read at the same depth as globals, so that a global is preferred for a shared object."""
    walk.enqueue_same_depth(read_variables, path, [call.variables for call in calls])


def read_calls_and_globals(program: code.Code, walk: Walk, path: Path, calls: Objects) -> None:
    """A script that a profiler or `exec` runs has globals, but no module."""
    for call in calls:
        if type(call.globals) is dict:
            walk.enqueue_same_depth(
                program.read_namespaces, root_in(walk, path.tree, call.module), [call.globals]
            )
    read_calls(walk, path, calls)


def read_variables(walk: Walk, path: Path, lists: Objects) -> None:
    for name, value in chain.from_iterable(lists):
        walk.enqueue(path.attribute(name) if type(name) is str else path.any_attribute(), [value])


def calls_from(frame: FrameType | None) -> list[FrameSnapshot]:
    """This frame and its callers, the outermost first."""
    calls = []
    while frame:
        if module_of(frame).partition(".")[0] != PACKAGE:
            calls.append(snapshot_of(frame))
        frame = frame.f_back
    return calls[::-1]


def snapshot_of(frame: FrameType) -> FrameSnapshot:
    function = getattr(frame.f_code, "co_qualname", frame.f_code.co_name)
    return FrameSnapshot(module_of(frame), function, variables_of(frame), frame.f_globals)


def module_of(frame: FrameType) -> str:
    name = dict.get(frame.f_globals, "__name__")
    return name if type(name) is str else "<unnamed>"


def variables_of(frame: FrameType) -> list[tuple[Any, Any]]:
    names = frame.f_locals
    if not frame.f_code.co_flags & CO_OPTIMIZED:
        # The body of a module or a class, whose namespace may be any mapping.
        return code.variables(names) if type(names) is dict and names is not frame.f_globals else []
    variables = list(names.items())
    # Through 3.12, `f_locals` is a copy that the frame keeps, so it would keep the values alive.
    # Clear it, unless a debugger also refers to it.
    if type(names) is dict and sys.getrefcount(names) == 3:
        names.clear()
    return variables
