"""Learn the model of identity from documents whose persons are known, and score it."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy
from sklearn.svm import LinearSVC

from kgx.errors import UsageError
from kgx.learn.linear import Identity, Weights
from kgx.profile import Profile
from kgx.resolve.clusters import Scores, cluster
from kgx.resolve.pairs import CONTEXTS, MIDDLE, SUFFIX, Member, Pairs
from kgx.resolve.persons import Sighting

_THRESHOLDS = [step / 10 for step in range(-3, 16)]
_SMOOTHED = 1
"""A threshold is judged with so many on each side, as one merge can swing a score."""
_MOST_DOCUMENTS = 1000

Persons = Mapping[str, frozenset[str]]
"""By document, those of the name that it is about."""


class Block(NamedTuple):
    """One name's documents. Those with no persons are clustered, but not scored."""

    documents: list[str]
    members: list[Member]
    pairs: Pairs
    persons: Persons

    @classmethod
    def of(cls, sightings: Sequence[Sighting], persons: Persons, profile: Profile) -> "Block":
        named = [sighting for sighting in sightings if sighting.page.chains]
        if not 1 < len(named) <= _MOST_DOCUMENTS:
            raise UsageError(
                f"a name needs 2 to {_MOST_DOCUMENTS:,} documents that have it, not {len(named)}"
            )
        members = [Member(0, page, page.chains[0]) for _, page in named]
        return cls(
            [s.document for s in named], members, Pairs(members, profile.common_words), persons
        )


def b_cubed(groups: Sequence[Sequence[str]], persons: Persons) -> float:
    """F1, as a percentage, extended to documents of several persons. One in no group is alone."""
    found = {document: at for at, group in enumerate(groups) for document in group}
    own = numpy.array([found.get(document, -1 - at) for at, document in enumerate(persons)])
    shared = numpy.array([[len(a & b) for b in persons.values()] for a in persons.values()])
    together = own[:, None] == own
    precision = ((together & (shared > 0)).sum(1) / together.sum(1)).mean()
    recall = (
        (together * (shared > 0) / numpy.maximum(shared, 1)).sum(1) / (shared > 0).sum(1)
    ).mean()
    return float(200 * precision * recall / (precision + recall))


def score(block: Block, weights: Weights, exclusive: Sequence[str], least: float = 0) -> float:
    return _curve(block, weights, exclusive, [least])[0]


def _curve(
    block: Block, weights: Weights, exclusive: Sequence[str], thresholds: Sequence[float]
) -> list[float]:
    scores = Scores(block.pairs, weights)
    results = (cluster(block.members, scores, exclusive, least) for least in thresholds)
    return [
        b_cubed([[block.documents[at] for at in g] for g in groups], block.persons)
        for groups in results
    ]


def train(blocks: Sequence[Block], exclusive: Sequence[str], attributes: bool = True) -> Identity:
    """The bias takes the threshold that does best on names left out, or on the only name."""
    weights = _fit(blocks, attributes)
    curves = [
        _curve(block, _fit(others, attributes) if others else weights, exclusive, _THRESHOLDS)
        for block in blocks
        for others in [[other for other in blocks if other is not block]]
    ]
    means = [fmean(scores) for scores in zip(*curves, strict=True)]
    best = max(
        range(len(means)), key=lambda at: fmean(means[max(at - _SMOOTHED, 0) : at + _SMOOTHED + 1])
    )
    return Identity(weights | {"": round(weights[""] - _THRESHOLDS[best], 4)})


def _fit(blocks: Sequence[Block], attributes: bool) -> Weights:
    """Names weigh the same, as do their true and false pairs. A large person's weigh less."""
    features = [dict(block.pairs.features(slice(None))) for block in blocks]
    names = sorted({name for own in features for name in own})
    if not attributes:
        plain = [name for name in CONTEXTS if not name.startswith("titles")]
        names = [name for name in names if name in plain or name.endswith((MIDDLE, SUFFIX))]
    rows, labels, shares = [], [], []
    for block, own in zip(blocks, features, strict=True):
        known = [
            (at, block.persons[d]) for at, d in enumerate(block.documents) if d in block.persons
        ]
        pairs = numpy.array(
            [(a, b, bool(p & q)) for (a, p), (b, q) in combinations(known, 2)], int
        ).reshape(-1, 3)
        one, other, same = pairs[:, 0], pairs[:, 1], pairs[:, 2].astype(bool)
        sizes = 1 + numpy.bincount(pairs[same, :2].ravel(), minlength=len(block.documents))
        share = numpy.where(same, numpy.sqrt(1 / sizes[one] + 1 / sizes[other]), 1.0)
        shares.append(500 * share / numpy.where(same, share[same].sum(), share[~same].sum()))
        rows.append(numpy.stack([own[n][one, other] if n in own else 0.0 * one for n in names], 1))
        labels.append(same)
    if len(set(numpy.concatenate(labels))) < 2:
        raise UsageError("the labels need two documents of one person, and two of two namesakes")
    machine = LinearSVC(dual=False).fit(
        numpy.vstack(rows), numpy.concatenate(labels), numpy.concatenate(shares)
    )
    values = [*machine.intercept_, *machine.coef_[0]]
    return {name: round(float(value), 4) for name, value in zip(["", *names], values, strict=True)}
