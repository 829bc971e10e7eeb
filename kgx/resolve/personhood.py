"""Learn which names are persons', from documents that come with their chains."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgx.errors import UsageError
from kgx.learn.linear import Persons
from kgx.learn.regression import fit
from kgx.model import Document
from kgx.profile import Profile
from kgx.resolve.persons import chain_settings
from kgx.structure.chains import name_reader
from kgx.structure.personhood import features, is_person
from kgx.structure.persons import Name
from kgx.structure.values import worked_out

_COST = 1.0
_FEWEST = 3
"""Documents that a feature must be seen in."""


class Example(NamedTuple):
    document: str
    name: Name
    features: set[str]
    is_person: bool


def examples(document: Document, profile: Profile) -> Iterator[Example]:
    """A name is a person's if its last word is in a chain, and at most its first is not."""
    tokens = profile.lexicon.tokenize(document)
    mentions = worked_out(tokens, profile.lexicon.find(tokens), None, profile)
    reader = name_reader(tokens, mentions, chain_settings(profile), profile)
    spans = [(tokens.index(a), tokens.index(b - 1)) for chain in document.chains for a, b in chain]
    inside = {at for first, last in spans for at in range(first, last + 1)}
    names = [] if reader.is_caseless else reader.names()
    for name, own in zip(names, features(reader, names), strict=True):
        covered = inside.issuperset(range(name.first + name.is_person, name.stop))
        yield Example(document.id, name, own, covered and name.stop - 1 in inside)


def train(found: Sequence[Example]) -> Persons:
    rows, labels = [list(e.features) for e in found], [e.is_person for e in found]
    spread = Counter(f for _, f in {(e.document, f) for e in found for f in e.features})
    kept = sorted(feature for feature, documents in spread.items() if documents >= _FEWEST)
    if not (weights := fit(rows, labels, kept, _COST)):
        raise UsageError('too few names to learn from; give more documents, with their "chains"')
    return Persons(weights)


def is_right(example: Example, model: Persons) -> tuple[bool, bool]:
    """By the cues alone, and with the model."""
    weighed = is_person(example.name, example.features, model.weights)
    return example.name.is_person == example.is_person, weighed == example.is_person
