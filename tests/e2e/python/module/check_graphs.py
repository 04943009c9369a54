"""`audit` of random graphs, compared with a slow and simple traversal. SEED gives other graphs."""

import collections
import dataclasses
import gc
import os
import random
import re
import types

from common import Case
from pystr_inspect import audit

SEED = int(os.environ.get("SEED", 1))
NAMES = ["a", "b", "c", "d"]


class Plain:
    pass


class Slots:
    __slots__ = NAMES


class SlotsAndDict(Slots):
    pass


class Defaults:
    a = b = "a default of the class"


@dataclasses.dataclass(eq=False)
class Data:
    a: object = None
    b: object = None


class Text(str):
    pass


class Items(list):
    pass


class Table(dict):
    pass


class Failure(Exception):
    pass


Pair = collections.namedtuple("Pair", "first second")
INSTANCES = [Plain, Slots, SlotsAndDict, Defaults, Data, Items, Table, types.SimpleNamespace, Failure]


def closure(held):
    return lambda: held


class Graph:
    """Random objects, and a record of which one was put into which."""

    def __init__(self, rng, size):
        self.rng, self.children, self.strings, self.nodes = rng, {}, [], []
        kinds = [*INSTANCES, list, dict, set, collections.deque, collections.OrderedDict]
        kinds = rng.sample(kinds, rng.choice([1, 3, len(kinds)]))
        mutable = [rng.choice(kinds)() for _ in range(size)]
        self.nodes += mutable
        for _ in range(size // 3):
            self.nodes.append(self.immutable())
        is_regular = rng.random() < 0.5
        for node in mutable:
            self.fill(node, NAMES[:2] if is_regular else rng.sample(NAMES, rng.randrange(5)))
        self.root = rng.sample(self.nodes, rng.choice([1, 1 + size // 2]))
        self.children[id(self.root)] = self.root

    def string(self):
        rng = self.rng
        if self.strings and rng.random() < 0.2:
            return rng.choice(self.strings)
        tail = rng.choice(["", "", "", "é", "€", "😀", "\0", "\ud800", "x" * 300])
        text = f"s{rng.randrange(10**4)}{tail}"
        self.strings.append(Text(text) if rng.random() < 0.03 else text)
        return self.strings[-1]

    def value(self):
        draw = self.rng.random()
        if draw < 0.1:
            return self.rng.choice([None, 1.5, 10**20, b"bytes"])
        return self.string() if draw < 0.6 else self.rng.choice(self.nodes)

    def immutable(self):
        held = [self.value() for _ in range(self.rng.choice([1, 2, 2, 12]))]
        if len(held) == 1:
            node = closure(*held)
        else:
            node = Pair(*held) if len(held) == 2 and self.rng.random() < 0.5 else tuple(held)
        self.children[id(node)] = held
        return node

    def fill(self, node, names):
        held = self.children[id(node)] = []
        if isinstance(node, (list, collections.deque)):
            node.extend(self.value() for _ in names)
            held += node
        elif isinstance(node, set):
            node.update(self.string() for _ in names)
            held += node
        elif isinstance(node, dict):
            node.update((self.rng.choice([name, name, self.string(), 7]), self.value()) for name in names)
            held += [*node, *node.values()]
        if type(node) in INSTANCES:
            for name in names:
                held.append(self.value())
                setattr(node, name, held[-1])
            if self.rng.random() < 0.1:
                getattr(node, "__dict__", None)

    def depths(self):
        """How many steps lead to each string that was put in."""
        depths, level, seen, depth = {}, [self.root], {id(self.root)}, 0
        while level:
            depth += 1
            found = {id(it): it for node in level for it in self.children.get(id(node), [])}
            level = [it for key, it in found.items() if key not in seen]
            seen.update(found)
            depths.update((id(it), depth) for it in level if isinstance(it, str))
        return depths


def plain_walk(root):
    seen, pending = {}, [root]
    while pending:
        node = pending.pop()
        if id(node) in seen or isinstance(node, type):
            continue
        seen[id(node)] = node
        if isinstance(node, types.FunctionType):
            pending += node.__closure__
        else:
            pending += gc.get_referents(node)
        if isinstance(node, dict):
            pending += dict.keys(node)
    return [it for it in seen.values() if isinstance(it, str)]


def steps(path):
    return len(re.findall(r"\[.*?\]|\.", path.replace(".<closure>", "")))


class Graphs(Case):
    def test_count_and_size(self):
        rng = random.Random(SEED)
        for number, size in enumerate([1, 3, 10, 30, 100, 300] * 12 + [6000] * 3):
            with self.subTest(seed=SEED, graph=number):
                graph = Graph(rng, size)
                expected = plain_walk(graph.root)
                report = audit(graph.root)
                self.assert_counts(report, expected)
                self.assertLessEqual(graph.depths().keys(), set(map(id, expected)))
                self.assertEqual(report.distinct, len(set(expected)))
                self.assertEqual(sum(it.getsizeof for it in report.by_path.values()), report.getsizeof)
                self.assertEqual(len(plain_walk(graph.root)), len(expected), "an instance grew a dict")

    def test_each_path_is_a_shortest_one(self):
        rng, compared = random.Random(SEED), 0
        for number in range(80):
            graph = Graph(rng, rng.choice([5, 20, 60]))
            by_path = audit(graph.root).by_path
            if any("[...]" in path for path in by_path):
                continue
            # A name can be a key and an attribute's name at once, so the names are left out.
            names = {id(name) for name in NAMES}
            expected = collections.Counter(it for key, it in graph.depths().items() if key not in names)
            found = collections.Counter()
            for path, it in by_path.items():
                found[steps(path)] += it.strings
            with self.subTest(seed=SEED, graph=number):
                self.assertEqual(expected - found, {})
                self.assertLessEqual(sum((found - expected).values()), len(NAMES))
            compared += 1
        self.assertGreater(compared, 30)
