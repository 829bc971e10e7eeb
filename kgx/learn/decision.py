"""From raw scores to probabilities and a threshold, on examples that a model has not seen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.int64]


class Decision(NamedTuple):
    slope: float
    intercept: float
    threshold: float
    """On the raw scores."""


def sigmoid(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def decide(scores: Floats, truths: Flags, otherwise: Decision) -> Decision:
    """Platt's curve, and the cut with the best expected F1 under it, which is steadier on a small
    corpus than the cut with the best F1 on the labels themselves."""
    from sklearn.linear_model import LogisticRegression

    if min(truths.sum(), (~truths).sum()) < 2 or not np.ptp(scores):
        return otherwise
    spread = scores.std()
    curve = LogisticRegression(C=10).fit(scores[:, None] / spread, truths)
    slope, intercept = float(curve.coef_[0, 0] / spread), float(curve.intercept_[0])
    if slope <= 0:
        return otherwise
    chances = sigmoid(slope * np.sort(scores)[::-1] + intercept)
    best = (2 * chances.cumsum() / (np.arange(1, len(scores) + 1) + chances.sum())).max()
    # At the best cut, the probability is half of the best F1 (Lipton et al. 2014).
    return Decision(slope, intercept, float((np.log(best / (2 - best)) - intercept) / slope))
