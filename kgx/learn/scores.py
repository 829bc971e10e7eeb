"""Predictions on labelled examples, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple


class Prediction(NamedTuple):
    pair: str
    fold: int
    predicted: bool
    score: float
    relation: str
    true: bool


@dataclass(frozen=True)
class Scores:
    """Pooled over the folds. Figures are percentages."""

    predictions: Sequence[Prediction]
    columns = ("relation", "candidates", "true", "precision", "recall", "f1", "auc", "baseline")

    @property
    def rows(self) -> list[tuple[str | float | None, ...]]:
        """One a relation, then their mean. `baseline` is the F1 of always saying yes."""
        names = dict.fromkeys(prediction.relation for prediction in self.predictions)
        found = [_figures([p for p in self.predictions if p.relation == name]) for name in names]
        rows: list[tuple[str, Sequence[float | None]]] = list(zip(names, found, strict=True))
        if found[1:]:
            columns = [[v for v in column if v is not None] for column in zip(*found, strict=True)]
            means = [fmean(column) if column else None for column in columns[2:]]
            rows.append(("macro", [*map(sum, columns[:2]), *means]))
        return [(name, *(v and round(v, 1) for v in values)) for name, values in rows]


def _figures(predictions: Sequence[Prediction]) -> list[float | None]:
    from sklearn.metrics import roc_auc_score

    truths = [prediction.true for prediction in predictions]
    true, said = sum(truths), sum(prediction.predicted for prediction in predictions)
    right = sum(prediction.true and prediction.predicted for prediction in predictions)
    scores = [prediction.score for prediction in predictions]
    area = 100 * float(roc_auc_score(truths, scores)) if 0 < true < len(truths) else None
    shares = (right, said), (right, true), (2 * right, true + said), (2 * true, true + len(truths))
    *figures, baseline = (100 * part / whole if whole else 0.0 for part, whole in shares)
    return [len(truths), true, *figures, area, baseline]
