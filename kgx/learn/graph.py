"""A sentence as seen from a candidate: each entity one node, and the path between the pair."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from kgx.learn import syntax
from kgx.learn.sentences import Arc, Candidate, Entity, Sentence, Token

NEXT = "next"
"""The type of a step of a path that no dependency makes."""
_COST_OF_NEXT = 4


class Node(NamedTuple):
    """The word of an entity is its type, so that no model learns particular names."""

    word: str
    lemma: str
    stem: str
    tag: str
    shape: str
    entity: str = ""
    wording: str = ""
    """Of an entity, for users' own predicates alone."""

    @property
    def general(self) -> str:
        return "noun" if self.entity else syntax.CLASSES.get(self.tag, "")


class Step(NamedTuple):
    arc: str
    is_down: bool
    """From a head to its dependent."""
    node: int


def shape_of(word: str) -> str:
    if not any(map(str.isalpha, word)):
        return "number" if any(map(str.isdigit, word)) else "sign"
    if word.islower() or word.isupper():
        return "lower" if word.islower() else "upper"
    return "title" if word.istitle() else "mixed"


@lru_cache(10_000)
def _word(text: str, lemma: str, tag: str, language: str) -> Node:
    lemma = lemma or text.lower()
    return Node(text.lower(), lemma, syntax.stemmer(language)(lemma), tag, shape_of(text))


def node_of(token: Token, sentence: Sentence, language: str) -> Node:
    return _word(sentence.words(token.start, token.end), token.lemma, token.tag, language)


class Graph:
    """`first` and `second` are nodes. They are the same for a candidate of a class."""

    def __init__(self, candidate: Candidate, language: str, reduced: bool) -> None:
        sentence = candidate.sentence
        pair = list(filter(None, (candidate.first, candidate.second)))
        others = [entity for entity in sentence.entities if entity not in pair]
        units: dict[tuple[int, int, int], Entity | int] = {}
        """Entities and the tokens outside them, under keys that sort as they stand."""
        owners: dict[int, tuple[int, int, int]] = {}
        by_size = [*sorted(pair, key=_size), *sorted(others, key=_size, reverse=True)]
        for rank, entity in enumerate(by_size if candidate.second else []):
            covered = _covered(sentence.tokens, entity)
            if entity in pair or (covered and owners.keys().isdisjoint(covered)):
                units[key := (entity.start, entity.end, rank)] = entity
                owners |= {n: key for n in covered if n not in owners}
        for number, token in enumerate(sentence.tokens):
            if number not in owners:
                units[owners.setdefault(number, (token.start, token.end, -number - 1))] = number
        places = {key: place for place, key in enumerate(sorted(units))}
        self.nodes = []
        for key in places:
            if isinstance(unit := units[key], Entity):
                name, text = f"<{unit.type}>", sentence.words(*key[:2])
                node = Node(name, name, name, "", shape_of(text), unit.type, text.lower())
            else:
                node = node_of(sentence.tokens[unit], sentence, language)
            self.nodes.append(node)
        if candidate.second:
            found = {unit: places[key] for key, unit in units.items()}
            self.first, self.second = (found[entity] for entity in pair)
        else:  # A class is what is to be found, so its entity keeps its words and has no type.
            self.first = self.second = max(p for k, p in places.items() if k[0] < pair[0].end)
        arcs = (Arc(kind, places[owners[a]], places[owners[b]]) for kind, a, b in sentence.arcs)
        self.arcs = sorted({arc for arc in arcs if arc.head != arc.dependent})
        self.is_repeated = len({sentence.text[e.start : e.end].lower() for e in pair}) == 1
        """Whether the pair is one name, twice."""
        if reduced:
            self._reduce()
        self.path = self._shortest_path()

    @property
    def between(self) -> range:
        return range(min(self.first, self.second) + 1, max(self.first, self.second))

    def _reduce(self) -> None:
        """Drop the arcs of function words, and let the pair's entities stand for their phrases."""
        pair = {self.first, self.second}
        arcs = {a for a in self.arcs if a.type not in syntax.DROPPED or a.dependent in pair}
        lifted = set()
        for end in pair:
            waiting, met = [(end, True)], set(pair)
            for node, is_equal in waiting:
                for kind, head, dependent in self.arcs:
                    is_beside = syntax.family(kind) in syntax.BESIDE
                    is_name = kind in syntax.MODIFIERS and self.nodes[head].entity
                    if dependent == node and head not in met and (is_beside or is_name):
                        met.add(head)
                        waiting.append((head, is_equal and is_beside))
                        if self.nodes[head].general == "noun":
                            lifted |= _inherited(arcs, head, end, is_equal and is_beside)
        self.arcs = sorted(arcs | lifted)

    def _shortest_path(self) -> list[Step]:
        """Where the parse is broken or missing, it goes from word to word."""
        if not self.arcs:
            way = 1 if self.first < self.second else -1
            return [Step(NEXT, way > 0, n + way) for n in range(self.first, self.second, way)]
        steps: list[list[tuple[int, Step]]] = [[] for _ in self.nodes]
        links = [(1, *arc) for arc in self.arcs]
        links += [(_COST_OF_NEXT, NEXT, *pair) for pair in pairwise(range(len(self.nodes)))]
        for cost, kind, head, dependent in links:
            steps[head].append((cost, Step(kind, True, dependent)))
            steps[dependent].append((cost, Step(kind, False, head)))
        waiting: list[tuple[int, int, list[Step]]] = [(0, self.first, [])]
        done = set()
        while True:
            total, node, path = heappop(waiting)
            if node == self.second:
                return path
            if node not in done:
                done.add(node)
                for cost, step in steps[node]:
                    if step.node not in done:
                        heappush(waiting, (total + cost, step.node, [*path, step]))


def _inherited(arcs: set[Arc], giver: int, taker: int, with_dependents: bool) -> set[Arc]:
    own = {arc for arc in arcs if syntax.family(arc.type) not in syntax.BESIDE}
    found = {arc._replace(dependent=taker) for arc in own if arc.dependent == giver}
    below = (arc for arc in own if arc.head == giver and arc.type not in syntax.MODIFIERS)
    found |= {arc._replace(head=taker) for arc in below if with_dependents}
    return {arc for arc in found if arc.head != arc.dependent}


def _size(entity: Entity) -> int:
    return entity.end - entity.start


def _covered(tokens: list[Token], entity: Entity) -> range:
    first = bisect_right(tokens, entity.start, key=attrgetter("end"))
    return range(first, bisect_left(tokens, entity.end, key=attrgetter("start")))
