"""Fit the weights that `kgx.learn.linear` applies."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from kgx.learn.linear import Weights

_NEGLIGIBLE = 0.01


def fit(
    rows: Sequence[Sequence[str]], labels: Sequence[bool], names: Sequence[str], cost: float
) -> Weights:
    """A logistic regression on the features that `names` lists. Empty if nothing can be learned."""
    if len(set(labels)) < 2 or not names:
        return {}
    matrix = CountVectorizer(analyzer=list, vocabulary=names, binary=True).transform(rows)
    machine = LogisticRegression(C=cost, solver="liblinear", random_state=0).fit(matrix, labels)
    pairs = zip(names, machine.coef_[0], strict=True)
    kept = [("", machine.intercept_[0]), *(pair for pair in pairs if abs(pair[1]) >= _NEGLIGIBLE)]
    return {name: round(float(weight), 3) for name, weight in kept}
