"""A logistic regression on TF-IDF, and its file."""

from dataclasses import dataclass
from math import hypot, log
from pathlib import Path
from typing import Annotated

import msgspec

from kgx.learn import saved
from kgx.learn.linear import logistic
from kgx.learn.relevance.terms import plain_words, terms
from kgx.read.text import read_text

THRESHOLD = 0.5


class Weights(msgspec.Struct, frozen=True):
    bias: saved.Weight
    terms: Annotated[
        dict[str, tuple[Annotated[float, msgspec.Meta(ge=1, le=100)], saved.Weight]],
        msgspec.Meta(min_length=1),
    ]
    """Each with its inverse document frequency, and its weight."""


@dataclass(frozen=True, repr=False)
class Relevance:
    weights: Weights

    def __repr__(self) -> str:
        return f"<Relevance of {len(self.weights.terms):,} terms>"

    def score(self, text: str) -> float:
        """How likely a text is to be relevant, from 0 to 1."""
        values, total, known = [], 0.0, self.weights.terms
        for term, count in terms(plain_words(text)).items():
            if found := known.get(term):
                values.append(value := (1 + log(count)) * found[0])
                total += value * found[1]
        return logistic(self.weights.bias + total / (hypot(*values) or 1))

    def holds(self, text: str) -> bool:
        return self.score(text) >= THRESHOLD

    def save(self, path: str | Path) -> None:
        saved.save(path, saved.RELEVANCE, self.weights)

    @classmethod
    def load(cls, path: Path) -> "Relevance":
        return cls(saved.decode(read_text(path), path, saved.RELEVANCE, Weights))
