"""Predictions on labelled examples, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from kgx.model.score import Score

Row = tuple[str | float | None, ...]
_SHARES = "precision", "recall", "f1"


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
    """What every method gives, pooled over the folds. Figures are percentages."""

    columns: tuple[str, ...]
    rows: list[Row]
    listing: list[Row] = field(repr=False)
    """What was scored, under a heading."""
    predictions: Sequence[Prediction | Name] = field(default=(), repr=False)

    @classmethod
    def of_relations(cls, predictions: Sequence[Prediction]) -> "Scores":
        """A row a relation, then their mean. `baseline` is the F1 of always saying yes."""
        names = dict.fromkeys(prediction.relation for prediction in predictions)
        found = [_figures([p for p in predictions if p.relation == name]) for name in names]
        named: list[tuple[str, Sequence[float | None]]] = list(zip(names, found, strict=True))
        if found[1:]:
            known = [[v for v in column if v is not None] for column in zip(*found, strict=True)]
            means = [fmean(column) if column else None for column in known[2:]]
            named.append(("macro", [*map(sum, known[:2]), *means]))
        columns = "relation", "candidates", "true", *_SHARES, "auc", "baseline"
        rows: list[Row] = [(name, *_rounded(values)) for name, values in named]
        return cls(columns, rows, _listing("pair", predictions), predictions)

    @classmethod
    def of_texts(cls, predictions: Sequence[Prediction]) -> "Scores":
        """`baseline` is the accuracy of always giving the commoner label."""
        accuracy = fmean(p.predicted == p.true for p in predictions)
        share = fmean(p.true for p in predictions)
        *figures, _ = _figures(predictions)
        columns = "texts", "relevant", *_SHARES, "auc", "accuracy", "baseline"
        row = _rounded([*figures, 100 * accuracy, 100 * max(share, 1 - share)])
        return cls(columns, [row], _listing("id", predictions), predictions)

    @classmethod
    def of_names(cls, names: Sequence[Name]) -> "Scores":
        """A row a type, then all together. A name is right if its start, end and type are."""
        kinds = sorted({name.type for name in names})
        scores = [(kind, score_of([n for n in names if n.type == kind])) for kind in kinds]
        scores += [("micro", score_of(names))] if kinds[1:] else []
        rows: list[Row] = [(kind, s.labelled, s.found, *_rounded(_shares(s))) for kind, s in scores]
        listed = ((*name[:-2], int(name.predicted), int(name.true)) for name in names)
        return cls(("type", "true", "found", *_SHARES), rows, [Name._fields, *listed], names)


def score_of(predictions: Sequence[Prediction | Name]) -> Score:
    return Score(
        right=sum(p.true and p.predicted for p in predictions),
        found=sum(p.predicted for p in predictions),
        labelled=sum(p.true for p in predictions),
    )


def _listing(heading: str, predictions: Sequence[Prediction]) -> list[Row]:
    rows = ((p.pair, p.fold, int(p.predicted), round(p.score, 6)) for p in predictions)
    return [(heading, "fold", "predicted", "score"), *rows]


def _rounded(values: Sequence[float | None]) -> Row:
    return tuple(value and round(value, 1) for value in values)


def _shares(score: Score) -> list[float]:
    return [score.precision, score.recall, score.f1]


def _figures(predictions: Sequence[Prediction]) -> list[float | None]:
    from sklearn.metrics import roc_auc_score

    truths, scores = [p.true for p in predictions], [p.score for p in predictions]
    score = score_of(predictions)
    count, true = len(predictions), score.labelled
    area = 100 * float(roc_auc_score(truths, scores)) if 0 < true < count else None
    return [count, true, *_shares(score), area, Score(true, count, true).f1]
