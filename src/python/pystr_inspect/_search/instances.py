"""The reader for instances of any class.

The garbage collector says what an object holds, and that decides what is counted. Attributes are
read only to give those referents their names.
"""

from __future__ import annotations

import gc
from collections.abc import Callable
from itertools import compress, repeat
from typing import Any

from . import classes
from .batches import WORD, Objects, addresses, batches, by_type
from .classes import MISSING
from .containers import read_attribute_dicts
from .libraries import is_container
from .paths import INSIDE, ITEMS, Path
from .walk import Reader, Walk

#: The values of one attribute in some objects, with MISSING where there is none.
Getter = Callable[[Objects], Objects]


class Instances:
    """Reads the instances of one class."""

    def __init__(self, cls: type, read_items: Reader | None = None, unnamed: str = INSIDE) -> None:
        self.cls = cls
        self.is_container = is_container(cls)
        #: For a subclass of dict or tuple, whose items have names of their own.
        self.read_items = read_items
        #: The step to a referent that is not an attribute.
        self.unnamed = unnamed
        self.getters = {name: inline_getter(cls, name) for name in classes.inline_names(cls)}
        for name, descriptor in classes.members(cls).items():
            if name != "__dict__":
                self.getters[name] = each_getter(descriptor.__get__)
        self.dict_offset: int = classes.field(cls, "__dictoffset__")
        self.has_dict = self.dict_offset != 0 or classes.has_flag(cls, classes.MANAGED_DICT)
        #: No base written in C adds a field, so a referent without a name can only be `__dict__`.
        self.is_plain = classes.has_only_attributes(cls)

    def __call__(self, walk: Walk, path: Path, objects: Objects) -> None:
        if not self.is_container:
            path = walk.enter_instances(path, self.cls)
        if self.read_items:
            self.read_items(walk, path, objects)
        columns, others = self.split(objects)
        for name, column in columns.items():
            walk.enqueue(path.attribute(name), column)
        for group in by_type(others):
            if type(group[0]) is dict and self.has_dict:
                own = self.own_dicts(objects, group)
                walk.enqueue_same_depth(read_attribute_dicts, path, own)
                group = without(group, set(map(id, own))) if len(own) < len(group) else ()
            for batch in batches(group):
                walk.enqueue(path.items() if self.unnamed == ITEMS else path.child(self.unnamed), batch)

    def contents(self, instance: object) -> tuple[dict[str, Any], Objects]:
        """What `vars` would give, with slots too, and the referents that have no name."""
        columns, others = self.split([instance])
        named = {name: column[0] for name, column in columns.items()}
        dicts = self.own_dicts([instance], [it for it in others if type(it) is dict])
        for own in dicts:
            named.update((key, value) for key, value in list(own.items()) if type(key) is str)
        return named, without(others, set(map(id, dicts)))

    def split(self, objects: Objects) -> tuple[dict[str, Objects], Objects]:
        """Splits the referents into the attributes, by name, and all others except the class."""
        referents = gc.get_referents(*objects)
        columns = {name: get(objects) for name, get in self.getters.items()}
        if len(objects) > 1 and len(referents) % len(objects) == 0:
            # Most instances have the same attributes, so each attribute occurs at a fixed stride.
            width = len(referents) // len(objects)
            if len(columns) <= width <= len(columns) + 2:
                stripes = {addresses(it): it for it in (referents[start::width] for start in range(width))}
                named = set(map(addresses, columns.values()))
                if named <= stripes.keys():
                    named.add(addresses([self.cls]) * len(objects))
                    return columns, [it for key in stripes if key not in named for it in stripes[key]]

        # An attribute that is not a referent belongs to the class, or is stored in a `__dict__`.
        candidates = {id(value) for column in columns.values() for value in column}
        held = candidates.intersection(map(id, referents))
        columns = {name: [it for it in column if id(it) in held] for name, column in columns.items()}
        held.add(id(self.cls))
        return {name: column for name, column in columns.items() if column}, without(referents, held)

    def own_dicts(self, objects: Objects, dicts: Objects) -> Objects:
        """The `dicts` that are the `__dict__` of one of the objects."""
        if self.is_plain:
            return dicts
        own = set(map(self.dict_address, objects))
        return tuple(compress(dicts, map(own.__contains__, map(id, dicts))))

    def dict_address(self, instance: object) -> int:
        if self.dict_offset > 0:
            return classes.word_at(id(instance), self.dict_offset // WORD)
        # The collector visits the dict just before the class.
        previous = None
        for referent in gc.get_referents(instance):
            if referent is self.cls:
                break
            previous = referent
        return id(previous)


def read_members(walk: Walk, path: Path, objects: Objects) -> None:
    """Reads a type that the collector does not traverse, but whose fields all have names."""
    for name, descriptor in classes.members(type(objects[0])).items():
        values = each_getter(descriptor.__get__)(objects)
        walk.enqueue(path.attribute(name), [value for value in values if value is not MISSING])


def without(objects: Objects, ids: set[int]) -> Objects:
    return [it for it in objects if id(it) not in ids]


def inline_getter(cls: type, name: str) -> Getter:
    """Neither way of reading gives the instance a `__dict__`."""
    is_usual = classes.lookup(cls, "__getattribute__") is object.__getattribute__
    if is_usual and classes.lookup(cls, "__getattr__") is MISSING:
        return lambda objects: tuple(map(getattr, objects, repeat(name), repeat(MISSING)))
    return each_getter(lambda instance: object.__getattribute__(instance, name))


def each_getter(get: Callable[[object], object]) -> Getter:
    def get_if_set(instance: object) -> object:
        try:
            return get(instance)
        except (AttributeError, TypeError, ValueError):
            return MISSING

    def get_all(objects: Objects) -> Objects:
        try:
            return tuple(map(get, objects))
        except (AttributeError, TypeError, ValueError):
            return tuple(map(get_if_set, objects))

    return get_all
