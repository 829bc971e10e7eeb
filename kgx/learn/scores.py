"""Predictions on labelled examples, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

Row = tuple[str | float | None, ...]


class Prediction(NamedTuple):
    pair: str
    fold: int
    predicted: bool
    score: float
    relation: str
    true: bool


class Name(NamedTuple):
    """One that was found, or labelled, or both. Offsets count characters in its sentence."""

    sentence: str
    fold: int
    start: int
    end: int
    type: str
    text: str
    predicted: bool
    true: bool


@dataclass(frozen=True)
class Scores:
    """Pooled over the folds. Figures are percentages."""

    predictions: Sequence[Prediction]
    columns = ("relation", "candidates", "true", "precision", "recall", "f1", "auc", "baseline")

    @property
    def listing(self) -> list[Row]:
        """The predictions, under a heading."""
        return _listing("pair", self.predictions)

    @property
    def rows(self) -> list[Row]:
        """One a relation, then their mean. `baseline` is the F1 of always saying yes."""
        names = dict.fromkeys(prediction.relation for prediction in self.predictions)
        found = [_figures([p for p in self.predictions if p.relation == name]) for name in names]
        rows: list[tuple[str, Sequence[float | None]]] = list(zip(names, found, strict=True))
        if found[1:]:
            columns = [[v for v in column if v is not None] for column in zip(*found, strict=True)]
            means = [fmean(column) if column else None for column in columns[2:]]
            rows.append(("macro", [*map(sum, columns[:2]), *means]))
        return [(name, *_rounded(values)) for name, values in rows]


@dataclass(frozen=True)
class TextScores:
    """As `Scores`, for relevance."""

    predictions: Sequence[Prediction]
    columns = ("texts", "relevant", "precision", "recall", "f1", "auc", "accuracy", "baseline")

    @property
    def listing(self) -> list[Row]:
        return _listing("id", self.predictions)

    @property
    def rows(self) -> list[Row]:
        """`baseline` is the accuracy of always giving the commoner label."""
        accuracy = fmean(p.predicted == p.true for p in self.predictions)
        share = fmean(p.true for p in self.predictions)
        *figures, _ = _figures(self.predictions)
        return [_rounded([*figures, 100 * accuracy, 100 * max(share, 1 - share)])]


@dataclass(frozen=True)
class NameScores:
    """As `Scores`. A name is right if its start, its end and its type are."""

    predictions: Sequence[Name]
    columns = ("type", "true", "found", "precision", "recall", "f1")

    @property
    def listing(self) -> list[Row]:
        return [Name._fields, *((*n[:-2], int(n.predicted), int(n.true)) for n in self.predictions)]

    @property
    def rows(self) -> list[Row]:
        """One a type, then all the names together."""
        kinds = sorted({name.type for name in self.predictions})
        groups = [(kind, [n for n in self.predictions if n.type == kind]) for kind in kinds]
        groups += [("micro", list(self.predictions))] if kinds[1:] else []
        return [(kind, *_rounded(matches(names))) for kind, names in groups]


def _listing(heading: str, predictions: Sequence[Prediction]) -> list[Row]:
    rows = ((p.pair, p.fold, int(p.predicted), round(p.score, 6)) for p in predictions)
    return [(heading, "fold", "predicted", "score"), *rows]


def _rounded(values: Sequence[float | None]) -> Row:
    return tuple(value and round(value, 1) for value in values)


def matches(predictions: Sequence[Prediction | Name]) -> list[float]:
    """How many are true, and how many were said to be; then precision, recall and F1."""
    true, said = sum(p.true for p in predictions), sum(p.predicted for p in predictions)
    right = sum(p.true and p.predicted for p in predictions)
    shares = (right, said), (right, true), (2 * right, true + said)
    return [true, said, *(100 * part / whole if whole else 0.0 for part, whole in shares)]


def _figures(predictions: Sequence[Prediction]) -> list[float | None]:
    from sklearn.metrics import roc_auc_score

    truths, scores = [p.true for p in predictions], [p.score for p in predictions]
    true, _, *figures = matches(predictions)
    area = 100 * float(roc_auc_score(truths, scores)) if 0 < true < len(truths) else None
    return [len(truths), true, *figures, area, 200 * true / (true + len(truths)) if true else 0.0]
