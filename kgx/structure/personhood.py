"""Weigh whether each name is a person's, from its words, its neighbours and its other mentions."""

from collections import defaultdict

from kgx.learn.linear import Weights, likelihood
from kgx.lexicon import shapes as shape
from kgx.structure.persons import Name, NameReader

_KEPT, _ADDED = 0.2, 0.55
"""The least likelihood for a name that the cues call a person's, and for any other."""


def weigh(reader: NameReader, names: list[Name], weights: Weights) -> None:
    for name, own in zip(names, features(reader, names), strict=True):
        name.is_person = is_person(name, own, weights)


def is_person(name: Name, own: set[str], weights: Weights) -> bool:
    """The weights count only where the cues leave a doubt."""
    if name.is_sure or name.is_thing:
        return name.is_person
    return likelihood(weights, sorted(own)) > (_KEPT if name.is_person else _ADDED)


def features(reader: NameReader, names: list[Name]) -> list[set[str]]:
    cues = [_cues(reader, name) for name in names]
    by_word: dict[str, set[str]] = defaultdict(set)
    for name, own in zip(names, cues, strict=True):
        by_word[name.words[-1]].update(f"anywhere {cue}" for cue in own)
    found = [
        {*own, *by_word[name.words[-1]], *_words(reader, name), *_around(reader, name)}
        for name, own in zip(names, cues, strict=True)
    ]
    for at in range(1, len(names)):
        if names[at].first - names[at - 1].stop <= 2:
            found[at].add(f"beside {names[at - 1].is_person}")
            found[at - 1].add(f"beside {names[at].is_person}")
    return found


def _cues(reader: NameReader, name: Name) -> list[str]:
    before, after = reader.kinds.get(name.first - 1), reader.kinds.get(name.stop)
    return [f"cued {name.is_person}", f"thing {name.is_thing}", f"{before} _", f"_ {after}"]


def _words(reader: NameReader, name: Name) -> list[str]:
    """A word is a given name, a common one, an initial, or else rare."""
    sorts = [
        "g" * (word in reader.given) + "c" * (word in reader.common) + "i" * (len(word) == 1) or "r"
        for word in name.words
    ]
    last, is_full = name.words[-1], len(sorts) > 1
    return [
        f"sorts {' '.join(sorts[:4])}",
        f"opens {sorts[0]} {is_full}",
        f"closes {sorts[-1]} {is_full}",
        f"length {min(len(sorts), 5)}",
        f"shapes {reader.tokens.shapes[name.first : name.stop][:4]}",
        f"listed {any(at in reader.listed for at in range(name.first, name.stop))}",
        *(f"ends {last[-3:]}", f"ends {last[-2:]}"),
        *(f"holds {word}" for word in name.words if word in reader.common),
    ]


def _around(reader: NameReader, name: Name) -> list[str]:
    def unit(at: int) -> str:
        if not 0 <= at < reader.tokens.count:
            return "$"
        if at in reader.listed:
            return f"<{reader.listed[at].type}>"
        own = reader.tokens.shapes[at]
        return own if own in shape.CAPITALS + shape.NUMBER else reader.word(at)

    far, left, right, beyond = map(unit, (name.first - 2, name.first - 1, name.stop, name.stop + 1))
    pairs = [f"l {far} {left}", f"r {right} {beyond}"]
    return [f"l {left}", f"r {right}", f"r -{right[-2:]}", *pairs]
