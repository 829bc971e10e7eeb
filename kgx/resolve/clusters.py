"""Gather the chains of one name into persons, with no number of them given."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import product

import numpy

from kgx.learn.linear import Weights
from kgx.resolve.pairs import MIDDLE, SUFFIX, Member, Pairs, traits

_NEIGHBOURS = 100
"""Only so many of a chain's best pairs are kept, so that memory grows in step with the chains."""
_CELLS = 4_000_000
_BEST = 0.65
"""The share of two groups' best pair in their score. The rest is the mean of their pairs."""
_SURE = 0.8
"""The confidence from which an attribute keeps two chains apart."""


class Scores:
    """The best pairs of each member, and the mean of its others."""

    def __init__(self, pairs: Pairs, weights: Weights) -> None:
        self.count = count = len(pairs.blocks)
        self.rests: list[float] = []
        self._best = []
        for first in range(0, count, step := max(_CELLS // count, 1)):
            rows = slice(first, first + step)
            own = numpy.arange(count)[rows]
            scores = numpy.full((len(own), count), weights.get("", 0), numpy.float32)
            for name, values in pairs.features(rows):
                scores += weights.get(name, 0) * values
            allowed = pairs.blocks[rows, None] == pairs.blocks
            allowed[own - first, own] = False
            kept = min(_NEIGHBOURS, count)
            order = numpy.argpartition(numpy.where(allowed, -scores, numpy.inf), kept - 1)[:, :kept]
            for at, others in enumerate(order):
                others = others[allowed[at, others]]
                self._best.append((others.astype(numpy.int32), scores[at, others]))
                allowed[at, others] = False
            self.rests += ((scores * allowed).sum(1) / numpy.maximum(allowed.sum(1), 1)).tolist()

    def __iter__(self) -> Iterator[tuple[int, int, float]]:
        for one, (others, scores) in enumerate(self._best):
            yield from ((one, *pair) for pair in zip(others.tolist(), scores.tolist(), strict=True))


class _Group:
    def __init__(self, at: int, member: Member, rest: float, exclusive: Collection[str]) -> None:
        self.members, self.rest, self.pages = [at], rest, {id(member.page)}
        own = traits(member.chain)
        self.values = {name: value for name in exclusive if (value := _sure(member, name))}
        self.values |= {name: own[name] for name in (MIDDLE, SUFFIX) if own[name]}
        self.links: dict[int, tuple[float, float, int]] = {}
        """To other groups: the best of their kept pairs, the sum of them, and their number."""

    def score(self, other: "_Group", link: tuple[float, float, int]) -> float:
        best, total, count = link
        sizes = len(self.members), len(other.members)
        rest = (self.rest / sizes[0] + other.rest / sizes[1]) / 2
        mean = rest + (total - rest * count) / (sizes[0] * sizes[1])
        return _BEST * best + (1 - _BEST) * mean

    def conflicts(self, other: "_Group") -> bool:
        """Two chains of one document are two persons."""
        agree = all(_agree(self.values.get(name, v), v) for name, v in other.values.items())
        return not (agree and self.pages.isdisjoint(other.pages))


def _agree(one: str, other: str) -> bool:
    """A year agrees with its days."""
    return f"{one}-".startswith(f"{other}-") or f"{other}-".startswith(f"{one}-")


def cluster(
    members: Sequence[Member], scores: Scores, exclusive: Collection[str], least: float = 0
) -> list[list[int]]:
    """No person has two values of an `exclusive` attribute. All in order of first member.

    A misread value would split a person in two. So a first round ignores the values, and the chains
    that contradict most of their group can only join each other in the second.
    """
    groups = _gather(members, scores, (), least, set())
    strays, is_settled = set[int](), True
    for group, name in product(groups, exclusive):
        values = {at: value for at in group if (value := _sure(members[at], name))}
        counts = Counter(values.values())
        support = {v: sum(n for o, n in counts.items() if _agree(v, o)) for v in counts}
        is_settled &= all(count == len(values) for count in support.values())
        most = max(support.values(), default=0)
        strays.update(at for at, value in values.items() if 2 * support[value] <= most)
    return groups if is_settled else _gather(members, scores, exclusive, least, strays)


def _sure(member: Member, name: str) -> str:
    value, confidence = member.chain.values.get(name, ("", 0))
    return value.lower() if confidence >= _SURE else ""


def _gather(
    members: Sequence[Member],
    scores: Scores,
    exclusive: Collection[str],
    least: float,
    strays: set[int],
) -> list[list[int]]:
    """Merge the two best groups while their score is over `least`."""
    pairs = zip(members, scores.rests, strict=True)
    groups = {at: _Group(at, member, rest, exclusive) for at, (member, rest) in enumerate(pairs)}
    queue = []
    for one, other, score in scores:
        if other not in groups[one].links and (one in strays) == (other in strays):
            groups[one].links[other] = groups[other].links[one] = score, score, 1
            queue += [(-score, one, other)] * (score > least)
    heapify(queue)
    while queue:
        queued, one, other = heappop(queue)
        if one not in groups or other not in groups or groups[one].conflicts(groups[other]):
            continue
        score = groups[one].score(groups[other], groups[one].links[other])
        if score < -queued - 1e-6:  # One of them has grown since.
            if score > least:
                heappush(queue, (-score, one, other))
            continue
        kept, gone = sorted((one, other), key=lambda at: (-len(groups[at].links), at))
        for third in _merge(groups, kept, gone):
            if (score := groups[kept].score(groups[third], groups[kept].links[third])) > least:
                heappush(queue, (-score, kept, third))
    return sorted(sorted(group.members) for group in groups.values())


def _merge(groups: dict[int, _Group], kept: int, gone: int) -> list[int]:
    """Return the groups whose link to the merged one has changed."""
    group, old = groups[kept], groups.pop(gone)
    group.members += old.members
    group.rest += old.rest
    group.pages |= old.pages
    group.values |= {n: max(v, group.values.get(n, v), key=len) for n, v in old.values.items()}
    del group.links[gone], old.links[kept]
    for third, (best, total, count) in old.links.items():
        known = group.links.get(third, (best, 0, 0))
        link = max(best, known[0]), total + known[1], count + known[2]
        group.links[third] = groups[third].links[kept] = link
        del groups[third].links[gone]
    return list(old.links)
