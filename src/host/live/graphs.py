"""The part of the probe that describes names and objects for a picture. It keeps no references."""

import ctypes
import itertools
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pystr_inspect._memory import SINGLETONS

MAX_OBJECTS, MAX_SLOTS, MAX_TEXT = 200, 6, 100
CONTAINERS = (list, tuple, dict, set, frozenset)


def is_a(value: "Any", kinds: "Any") -> bool:
    """Unlike isinstance, this runs none of the user's code."""
    return issubclass(type(value), kinds)


def is_interned(s: str) -> bool:
    """Read the first bits of `state`, which follows the object header, the length and the hash."""
    state = ctypes.string_at(id(s) + object.__basicsize__ + 2 * ctypes.sizeof(ctypes.c_void_p), 1)[0]
    return bool(state & 3 if sys.byteorder == "little" else state >> 6)


class GraphBuilder:
    def __init__(self) -> None:
        self.found = []  # type: list[Any]
        self.indices = {}  # type: dict[int, int]

    def item(self, value: "Any") -> "dict[str, Any]":
        if value is None or type(value) in (bool, float) or type(value) is int and abs(value) < 1 << 64:
            return {"plain": repr(value)}
        is_drawn = is_a(value, (str, bytes) + CONTAINERS)
        if is_drawn and id(value) not in self.indices and len(self.found) < MAX_OBJECTS:
            self.indices[id(value)] = len(self.found)
            self.found.append(value)
        if id(value) in self.indices:
            return {"object": self.indices[id(value)]}
        return {"other": type(value).__name__}

    def content(self, value: "Any") -> "dict[str, Any]":
        if is_a(value, (str, bytes)):
            return {"text": snapshot(value)}
        kind = next(kind for kind in CONTAINERS if is_a(value, kind))  # type: Any
        keys, items = [], []
        if kind is dict:
            for key, item in itertools.islice(dict.items(value), MAX_SLOTS):
                keys.append(self.item(key))
                items.append(self.item(item))
        else:
            items = [self.item(item) for item in itertools.islice(kind.__iter__(value), MAX_SLOTS)]
        container = {"type_name": type(value).__name__, "length": kind.__len__(value)}
        return {"container": dict(container, keys=keys, items=items, is_ordered=kind not in (set, frozenset))}


def snapshot(value: "Any") -> "dict[str, Any]":
    if is_a(value, bytes):
        start, length = list(bytes.__getitem__(value, slice(MAX_TEXT))), bytes.__len__(value)
        is_singleton = length <= 1 and value is bytes(start)
        described = {"is_bytes": True, "is_singleton": is_singleton}  # type: dict[str, Any]
    else:
        start, length = list(map(ord, str.__getitem__(value, slice(MAX_TEXT)))), str.__len__(value)
        described = {"is_interned": is_interned(value), "is_singleton": id(value) in SINGLETONS}
        described["subclass"] = None if type(value) is str else type(value).__name__
    return dict(described, start=start, length=length, getsizeof=sys.getsizeof(value))


def own_names(variables: "Any") -> "list[str]":
    return [name for name in variables if type(name) is str and not name.startswith(("__", "<", "."))]


def graph(frames: "list[tuple[str | None, Any]]", results: "list[Any]") -> "dict[str, Any]":
    """`frames` has each function's name with its variables, and `results` one value or none."""
    builder, described = GraphBuilder(), []
    for function, variables in frames:
        names = [[name, builder.item(variables[name])] for name in own_names(variables)[:MAX_OBJECTS]]
        described.append({"function": function, "names": names})
    result = builder.item(results[0]) if results else None
    # The list grows as the items of containers are visited.
    objects = [builder.content(value) for value in builder.found]
    return {"frames": described, "objects": objects, "result": result}
