"""The files of the models of people: weights of named features, which need no library to apply."""

from collections.abc import Iterable
from math import tanh
from pathlib import Path
from typing import ClassVar, Self

import msgspec

from kgx.learn import saved
from kgx.read.text import read_text

Weights = dict[str, saved.Weight]


def logistic(odds: float) -> float:
    """The probability that has these log-odds. Unlike `exp`, `tanh` cannot overflow."""
    return (1 + tanh(odds / 2)) / 2


def likelihood(weights: Weights, features: Iterable[str]) -> float:
    """From 0 to 1. The feature "" is the bias."""
    odds = weights.get("", 0.0) + sum([weights.get(feature, 0.0) for feature in features])
    return logistic(odds)


class AttributeModel(msgspec.Struct):
    first: Weights = {}
    """Of a first guess, from patterns and position, which tells a chain's neighbours."""
    final: Weights = {}
    topics: dict[str, Weights] = {}
    """By value, the words of its documents."""


class _Saved(msgspec.Struct):
    kind: ClassVar[str]

    def save(self, path: str | Path) -> None:
        saved.save(path, self.kind, self)

    @classmethod
    def load(cls, path: Path) -> Self:
        return saved.decode(read_text(path), path, cls.kind, cls)


class Persons(_Saved):
    """A logistic regression over names, of whether each is a person's."""

    kind = saved.PERSONS
    weights: Weights


class Attributes(_Saved):
    kind = saved.ATTRIBUTES
    models: dict[str, AttributeModel]
    """By relation."""


class Identity(_Saved):
    """A linear SVM over pairs of chains. Two groups are one person if their score is over 0."""

    kind = saved.IDENTITY
    weights: Weights
