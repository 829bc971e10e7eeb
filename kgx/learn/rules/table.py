"""Examples as bit sets of their nodes, and the most specific clause of each."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgx.learn.rules.background import INPUT, OUTPUT, PAIR, Mode
from kgx.learn.rules.facts import MOST_NODES, WORDS, Facts, Value, Word
from kgx.learn.rules.prolog import Goal, Var

Literals = NDArray[np.int32]
"""A row a literal: its predicate, two variables, and which of them it may bring in.

The second variable of a test on one node is -1. The pair's entities are the variables 0 and 1.
"""
NEW_FIRST, NEW_SECOND = 1, 2
_Key = tuple[str, tuple[Value | None, ...]]


class Predicate(NamedTuple):
    """A goal with its constants, and a mark in the place of each node."""

    name: str
    arguments: tuple[Value | None, ...]
    """None for a variable, and a Word for one of the pair."""

    def goal(self, first: Var, second: Var | None, pair: Sequence[Var]) -> Goal:
        own = iter([first, second or first])
        terms = (
            next(own) if a is None else pair[a.number] if isinstance(a, Word) else a
            for a in self.arguments
        )
        return Goal(self.name, tuple(terms))


def _literals(facts: Facts, modes: Sequence[Mode]) -> dict[tuple[_Key, int, int], int]:
    found: dict[tuple[_Key, int, int], int] = {}
    for recall, name, places in modes:
        tokens = [at for at, place in enumerate(places) if place in (INPUT, OUTPUT)]
        inputs = [at for at in tokens if places[at] == INPUT]
        new = sum(1 << n for n, at in enumerate(tokens) if places[at] == OUTPUT)
        kinds = [place[0] != "#" for place in places]
        marks = [at for at, place in enumerate(places) if place[0] == "#" or place in PAIR]
        used: dict[tuple[Value, ...], int] = {}
        for fact in facts.get(name, ()):
            if [type(value) is Word for value in fact] != kinds:
                continue  # A user's predicate that is not as its mode says.
            if recall is not None:
                given = tuple([fact[at] for at in inputs])
                used[given] = used.get(given, 0) + 1
                if used[given] > recall:
                    continue
            words: list[Any] = [fact[at] for at in tokens] or WORDS[:1]
            marked = tuple([value if at in marks else None for at, value in enumerate(fact)])
            literal = (name, marked), words[0].number, words[1].number if words[1:] else -1
            found[literal] = found.get(literal, 0) | new
    return found


class Table:
    """`nodes[p, e]` is the set of the nodes of example e that pass the predicate p, or that it
    leads from. `targets[rows[p], e, n]` is the set of those that it leads to from the node n."""

    def __init__(self, examples: Iterator[Facts], modes: Sequence[Mode], fewest: int) -> None:
        numbers: dict[_Key, int] = {}
        listed = []
        for facts in examples:
            found = _literals(facts, modes).items()
            rows = [(numbers.setdefault(p, len(numbers)), x, y, new) for (p, x, y), new in found]
            listed.append(np.array(rows, np.int32).reshape(-1, 4))
        counts = np.bincount(np.concatenate([np.unique(rows[:, 0]) for rows in listed]))
        # The rarest come first, as they soonest show that an example is not covered.
        order = np.argsort(counts, kind="stable")[np.sum(counts < fewest) :]
        renumbered, known = np.full(len(counts), -1, np.int32), list(numbers)
        renumbered[order] = np.arange(len(order))
        self.predicates = [Predicate(*known[number]) for number in order]
        self.rarity = np.log(len(listed) / counts[order])
        is_binary = np.array([p.arguments.count(None) == 2 for p in self.predicates], bool)
        self.rows = (np.cumsum(is_binary) - 1).astype(np.int32)
        self.nodes = np.zeros((len(order), len(listed)), np.uint32)
        self.targets = np.zeros((is_binary.sum(), len(listed), MOST_NODES), np.uint32)
        self._literals = []
        for example, literals in enumerate(listed):
            literals[:, 0] = renumbered[literals[:, 0]]
            self._literals.append(literals := literals[literals[:, 0] >= 0])
            p, x, _, _ = literals.T
            np.bitwise_or.at(self.nodes[:, example], p, np.uint32(1) << x.astype(np.uint32))
            p, x, y, _ = literals[literals[:, 2] >= 0].T
            np.bitwise_or.at(
                self.targets, (self.rows[p], example, x), np.uint32(1) << y.astype(np.uint32)
            )

    def bottom(self, example: int, arity: int, depth: int, chance: np.random.Generator) -> Literals:
        """All that the modes can say of an example within `depth` steps of the pair.

        Its variables come by depth. Generalising drops a literal that conflicts with earlier
        ones, so the order within that is drawn at random, with the rarer literals sooner.
        """
        literals = self._literals[example]
        p, x, y, new = literals.T
        is_binary = y >= 0
        depths = np.full(MOST_NODES, depth + 1)
        depths[x[~is_binary & (new > 0)]] = 1
        depths[:arity] = 0
        for _ in range(depth):
            for side, old, fresh in (NEW_SECOND, x, y), (NEW_FIRST, y, x):
                leads = is_binary & (new & side > 0)
                np.minimum.at(depths, fresh[leads], depths[old[leads]] + 1)
        ranks = np.argsort(np.argsort(depths + chance.random(MOST_NODES)))
        other = np.where(is_binary, y, x)
        weights = self.rarity[p] * chance.random(len(p)) + 100 * (~is_binary & (new > 0))
        order = np.lexsort((-weights, np.maximum(ranks[x], ranks[other])))
        return np.asarray(literals[order[np.maximum(depths[x], depths[other])[order] <= depth]])
