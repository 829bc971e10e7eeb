"""The candidate values of a chain's attribute, with the features of Garera and Yarowsky's models.

A feature's first letter is its model: p for the patterns around a value, d for its position in the
document, t for transitivity from neighbouring chains, and w for the wider context.
"""

from bisect import bisect_left
from collections import Counter
from math import log, sqrt
from typing import Final, final

from kgx.learn.linear import Weights
from kgx.model import Mention
from kgx.model.mention import BY_POSITION
from kgx.relate.attributes.text import BARRIER, PERSON, Text

MODELS: Final = {"p": "pattern", "d": "position", "t": "transitivity", "w": "context"}
_REACH: Final = 40
"""In tokens, from a mention."""
_MOST_MENTIONS, _MOST_CANDIDATES, _FIRST_VALUES, _NEIGHBOURS = 12, 24, 3, 5
_LONGEST_PATTERN, _LOOKED_BACK = 6, 8


@final
class Candidate:
    def __init__(self, value: str, mention: Mention | None) -> None:
        self.value, self.mention = value, mention
        """With no mention, the text does not state the value."""
        self.own: list[str] = []
        """From patterns and position."""
        self.more: list[str] = []
        """From the neighbours and the wider context."""
        self.is_taken = False
        """Whether the text says it of someone else, or denies it."""

    @property
    def is_stated(self) -> bool:
        """Whether its chain is the nearest before or after it in its sentence."""
        return any(feature[:2] in ("p>", "p<") for feature in self.own)


def _step(number: float, *limits: float) -> int:
    return bisect_left(limits, number)


class Values:
    """The mentions of one type of value in a text."""

    def __init__(self, text: Text, kind: str) -> None:
        self._text, self._mentions = text, text.by_type.get(kind, [])
        self._counts = Counter(mention.label for mention in self._mentions)
        self._first = {mention.label: mention for mention in reversed(self._mentions)}
        self._common = [value for value, _ in self._counts.most_common(_FIRST_VALUES)]
        self.is_dated = any(mention.value("value") for mention in self._mentions[:3])
        self._years = sorted(filter(None, map(_year, self._counts))) if self.is_dated else []

    def candidates(self, label: str) -> list[Candidate]:
        """Those near its first mentions, the text's first ones, and its commonest."""
        mentions, near = self._text.chains[label], dict[Mention, None]()
        for mention in mentions[:_MOST_MENTIONS]:
            span = mention.first - _REACH // 2, mention.stop + _REACH
            low, high = (bisect_left(self._mentions, at, key=BY_POSITION) for at in span)
            near |= dict.fromkeys(self._mentions[low:high])
        found = dict.fromkeys(list(near)[:_MOST_CANDIDATES])
        found |= dict.fromkeys(self._mentions[:_FIRST_VALUES] * (label == self._text.main))
        known = {mention.label for mention in found}
        if not self.is_dated:
            found |= dict.fromkeys(self._first[v] for v in self._common if v not in known)
        candidates = [Candidate(mention.label, mention) for mention in found]
        for candidate, mention in zip(candidates, found, strict=True):
            candidate.own = self._patterns(label, mention) + self._position(label, mention)
            candidate.is_taken = self._is_barred(mention) and not candidate.is_stated
        return candidates

    def _is_barred(self, value: Mention) -> bool:
        at = self._text.unit_of[value.first]
        before = self._text.owners[max(self._text.bounds(value)[0], at - _REACH) : at]
        return next(filter(None, reversed(before)), "") == BARRIER

    def _patterns(self, label: str, value: Mention) -> list[str]:
        text = self._text
        units, owners, at = text.units, text.owners, text.unit_of[value.first]
        low, high = text.bounds(value)
        low, high = max(low, at - _REACH), min(high, at + _REACH // 2)
        before = next((n for n in range(at - 1, low - 1, -1) if owners[n]), None)
        after = next((n for n in range(at + 1, high) if owners[n] not in ("", BARRIER)), None)
        left = ["^", "^", "^", *units[max(low, at - _LOOKED_BACK) : at]]
        right = [*units[at + 1 : min(high, at + 3)], "$", "$"]
        features = []
        for side, end in ((">", before), ("<", after)):
            if end is not None and owners[end] == label:
                between = units[end + 1 : at] if side == ">" else units[at + 1 : end]
                if side == "<" and before is not None and len(between) > 2:
                    continue
                if side == ">" and after is not None and after - at <= 1:
                    features.append("p>next")
                own = [f"l{left[-1]}", f"l{left[-2]} {left[-1]}", f"l{' '.join(left[-3:])}"]
                own += [f"r{right[0]}", f"r{right[0]} {right[1]}", f"c{left[-1]} {right[0]}"]
                own += [f"b{unit}" for unit in between[-12:]] + [f"k{unit}" for unit in left[3:]]
                own += ["", f"n{_step(len(between), 0, 2, 5, 10, 20)}"]
                own += [f"(({between.count('(') > between.count(')')}"]
                own += [f"s{min(between.count(units[at]), 2)}", f"v{self._form(value)}"]
                own += [f"t{' '.join(between)}"] * (len(between) <= _LONGEST_PATTERN)
                features += [f"p{side}{feature}" for feature in own]
        if not features:
            in_sentence, is_other = label in owners[low:high], PERSON in units[low:high]
            state = "shared" if in_sentence else "other" if is_other else "nobody"
            features = [f"p{state}", f"p{state}l{left[-1]}", f"p{state}l{left[-2]} {left[-1]}"]
            features.append(f"p{state}r{right[0]}")
        return list(dict.fromkeys(features))

    def _form(self, value: Mention) -> str:
        """How precise a date is, or whether a name is written as its label."""
        return (
            str(len(value.label))
            if self.is_dated
            else str(value.text.lower() == value.label.lower())
        )

    def _position(self, label: str, value: Mention) -> list[str]:
        text, first = self._text, self._text.chains[label][0]
        ranks = [bisect_left(self._mentions, at.first, key=BY_POSITION) for at in (value, first)]
        apart = text.tokens.sentence_of(value.first) - text.tokens.sentence_of(first.first)
        role = "main" if label == text.main else "minor"
        role = f"{role}{first.first < 10}"
        rank, sentences = (
            _step(ranks[0] - ranks[1], -2, -1, 0, 1, 2, 4),
            _step(apart, -1, 0, 1, 2, 5),
        )
        return [
            f"d{role}",
            f"d{role}r{rank}",
            f"d{role}s{sentences}",
            f"d{role}r{rank}s{sentences}",
            f"d{role}t{_step(value.first - first.first, -6, 0, 8, 16, 40, 100)}",
        ]

    def widen(
        self, label: str, candidates: list[Candidate], guesses: "Guesses", topics: dict[str, float]
    ) -> None:
        """Add the features from the other chains' first guesses, and from the text's topics."""
        text, is_main = self._text, label == self._text.main
        near, main = guesses.around(label), guesses.values.get(text.main)
        ranked = sorted(topics, key=lambda value: -topics[value])
        if is_main and ranked and all(candidate.value != ranked[0] for candidate in candidates):
            candidates.append(Candidate(ranked[0], None))
            candidates[-1].own = ["punstated", "dunstated"]
        for candidate in candidates:
            value, year = candidate.value, _year(candidate.value) if self.is_dated else 0
            votes = _step(near.count(value), 0, 1, 2)
            more = [f"t{is_main}{votes}of{_step(len(near), 0, 2)}"]
            more += [f"tmain{value == main}"] * (main is not None and not is_main)
            share = _step(self._counts[value] / max(len(self._mentions), 1), 0, 0.15, 0.3, 0.6, 0.9)
            more += [f"w{is_main}s{share}", f"w{is_main}n{_step(self._counts[value], 0, 1, 2, 4)}"]
            more += [f"w{is_main}top{self._common[:1] == [value]}"]
            if year:
                gaps = [abs(year - _year(other)) for other in near]
                more += [f"tgap{_step(min(gaps), 0, 10, 30, 60)}"] if gaps else []
                more += [f"w{is_main}first{_step(year - self._years[0], 0, 15, 40, 100)}"]
                more += [f"w{is_main}last{_step(self._years[-1] - year, 0, 15, 40, 100)}"]
            elif topics:
                rank = ranked.index(value) if value in topics else 9
                more += [
                    f"w{is_main}r{_step(rank, 0, 1, 4)}t{_step(topics.get(value, 0), 0.1, 0.2)}"
                ]
            candidate.more = more


def _year(value: str) -> int:
    return int(value[:4]) if value[:4].isdecimal() else 0


class Guesses:
    """A first value for some of a text's chains."""

    def __init__(self, text: Text, values: dict[str, str]) -> None:
        self._text, self.values = text, values
        self._firsts = sorted([text.chains[label][0] for label in values], key=BY_POSITION)

    def around(self, label: str) -> list[str]:
        """The values of the chains that start nearest to one."""
        at = bisect_left(self._firsts, self._text.chains[label][0].first, key=BY_POSITION)
        near = self._firsts[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        return [self.values[mention.label] for mention in near if mention.label != label]


def unit_vector(words: Counter[str]) -> Weights:
    values = {word: 1 + log(count) for word, count in words.items()}
    length = sqrt(sum(value * value for value in values.values())) or 1
    return {word: value / length for word, value in values.items()}


def topic_scores(text: Text, topics: dict[str, Weights]) -> dict[str, float]:
    """How like the text's words are to those of each value's documents."""
    own = unit_vector(text.words) if topics else {}
    scores = {v: sum([own.get(w, 0) * n for w, n in words.items()]) for v, words in topics.items()}
    return {value: score for value, score in scores.items() if score > 0}
