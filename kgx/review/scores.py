"""Count what is right, wrong and missed, over all documents."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kgx.model import STATUSES
from kgx.model.score import Score
from kgx.profile import Profile
from kgx.review.facts import Fact, Names, Sheet, families
from kgx.review.matching import Matcher

_PRESENT = STATUSES[0]


@dataclass
class Accuracy:
    right: int = 0
    labelled: int = 0

    @property
    def percent(self) -> float:
        return 100 * self.right / (self.labelled or 1)


class Mistake(NamedTuple):
    type: str
    document: str
    error: Literal["wrong", "missed", "differs"]
    fact: str


@dataclass
class Evaluation:
    scores: dict[str, Score] = field(default_factory=dict)
    """By type, with a total after the types that are scored together."""
    accuracies: dict[str, Accuracy] = field(default_factory=dict)
    """By header field and attribute."""
    mistakes: list[Mistake] = field(default_factory=list)
    documents: int = 0
    without_input: list[str] = field(default_factory=list)
    without_labels: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """On the lines of labels that could not be scored."""


class Scorer:
    def __init__(self, profile: Profile, matcher: Matcher) -> None:
        self._matcher, self._families = matcher, families(profile.settings)
        self._scores: dict[str, Score] = defaultdict(Score)
        self._accuracies: dict[str, Accuracy] = defaultdict(Accuracy)
        self._mistakes: list[Mistake] = []
        self._documents = 0

    def add(self, extracted: Sheet, labels: Sheet) -> None:
        self._documents += 1
        for name, wanted in labels.header.items():
            if wanted:
                got = extracted.header[name]
                wanted = wanted if name == "regions" else wanted[:1]
                right = self._plain(got) == self._plain(wanted)
                self._check(name, labels, right, _contrast(", ".join(got), ", ".join(wanted)))
        for total, types in self._families.items():
            if not labels.types.isdisjoint(extracted.types.intersection(types)):
                self._compare(total, types, extracted, labels)

    def result(self) -> Evaluation:
        order = (name for total, types in self._families.items() for name in (*types, total))
        scores = {name: self._scores[name] for name in order if name in self._scores}
        return Evaluation(scores, dict(self._accuracies), sorted(self._mistakes), self._documents)

    def _compare(self, total: str, types: list[str], extracted: Sheet, labels: Sheet) -> None:
        found = [fact for fact in extracted.facts if fact.type in types]
        wanted = [fact for fact in labels.facts if fact.type in types]
        if labels.matching != "label":
            wanted = self._matcher.distinct(wanted, labels.matching)
        if labels.matching == "loose":
            found = self._matcher.distinct(found, labels.matching)
        pairs = self._matcher.pairs(found, wanted, labels.matching)
        self._scores.setdefault(total, Score())
        for index, fact in enumerate(wanted):
            for name in {fact.type, total}:
                score = self._scores[name]
                score.labelled += 1
                score.right += index in pairs
                score.found += index in pairs
            if index in pairs:
                self._check_attributes(found[pairs[index]], fact, labels)
            else:
                self._mistakes.append(Mistake(fact.type, labels.id, "missed", str(fact)))
        for index in set(range(len(found))).difference(pairs.values()):
            fact = found[index]
            for name in {fact.type, total}:
                self._scores[name].found += 1
            self._mistakes.append(Mistake(fact.type, labels.id, "wrong", str(fact)))

    def _check_attributes(self, found: Fact, wanted: Fact, labels: Sheet) -> None:
        for name, value in wanted.attributes.items():
            if value is not None:
                got = found.attributes.get(name)
                about = f"{wanted}: {_contrast(got, value)}"
                self._check(name, labels, got == value, about)
                if name == "status" and value != _PRESENT:
                    self._check("no false presence", labels, got != _PRESENT, about)

    def _check(self, name: str, labels: Sheet, right: bool, about: str) -> None:
        self._accuracies[name].labelled += 1
        self._accuracies[name].right += right
        if not right:
            self._mistakes.append(Mistake(name, labels.id, "differs", about))

    def _plain(self, values: Names) -> set[tuple[str, ...]]:
        return {self._matcher.words(value.lstrip("0")) for value in values}


def _contrast(got: object, wanted: object) -> str:
    return f"found {got or 'nothing'}, labelled {wanted}"
